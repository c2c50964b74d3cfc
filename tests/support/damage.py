"""What loggers, exports, forums and people do to a report. Each takes a text and a Random."""

import csv
import html
import io
import json
import re
import textwrap

HEADING = re.compile(r"\*\*\* ")
FIELD = re.compile(r" ?\d+: (len|SQL)")
SERVER_LINE = re.compile(
    r"(.*\*\*\* |TRANSACTION |mysql tables|(LOCK WAIT )?\d+ lock struct|M\w+ thread id"
    r"|RECORD LOCKS|TABLE LOCK|Record lock| \d+: )"
)
PROSE = [
    "Here is the part that I do not understand.",
    "Note that the second one's lock is on the same row:",
    "下面是第二个事务持有的锁。",
    "여기서 잠금을 기다린다.",
]


def lines(text):
    return text.removesuffix("\n").split("\n")


def each_line(text, change):
    return "".join(change(line) + "\n" for line in lines(text))


def stamps(rng):
    """Times that run on, over the end of a day with one digit."""
    second = rng.randrange(40, 60)
    while True:
        second += rng.random() < 0.3
        day, clock = (9, f"23:59:{second}") if second < 60 else (10, f"00:00:{second % 60:02}")
        yield day, clock, f"2027-01-{day:02}T{clock}.{rng.randrange(10**9):09}Z"


def prefixed(template, other=None):
    def wrap(text, rng):
        out = []
        for line, (day, clock, iso) in zip(lines(text), stamps(rng)):
            names = {"day": day, "clock": clock, "iso": iso, "n": len(out) + 1}
            out.append(template.format(**names) + line)
            if other and rng.random() < 0.1:
                out.append(other.format(**names))
        return "\n".join(out) + "\n"

    return wrap


def events(text):
    """CloudWatch starts an event at each line that has a time."""
    return [event.rstrip("\n") for event in re.split(r"(?m)^(?=\d{4}-\d\d-\d\d)", text) if event]


def docker_json(text, rng):
    entries = zip(lines(text), stamps(rng))
    return "".join(
        json.dumps({"log": line + "\n", "stream": "stderr", "time": iso}, separators=(",", ":"))
        .replace("<", "\\u003c")
        .replace(">", "\\u003e")
        + "\n"
        for line, (_, _, iso) in entries
    )


def cloudwatch_json(text, rng):
    entries = [{"timestamp": 1799 + n, "message": event} for n, event in enumerate(events(text))]
    return json.dumps({"events": entries, "nextToken": "f/1"}, indent=rng.choice([None, 4]))


def cloudwatch_csv(text, rng):
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(["timestamp", "message", "logStreamName"])
    for n, event in enumerate(rng.choice([events, lines])(text)):
        writer.writerow([1799000000000 + n, event, "db-1"])
    return out.getvalue()


def cloud_sql(text, rng):
    entries = [
        {"insertId": f"s=1;i={n}", "textPayload": line, "resource": {"type": "db"}, "time": iso}
        for n, (line, (_, _, iso)) in enumerate(zip(lines(text), stamps(rng)))
    ]
    return json.dumps(entries[:: rng.choice([1, -1])], indent=2, ensure_ascii=False)


def html_page(text, rng):
    escaped = html.escape(text)
    return rng.choice(
        [
            f"<html><body><p>Help!</p><pre><code>{escaped}</code></pre></body></html>",
            escaped.replace("\n", "<br>"),
            escaped.replace("\n", "<br />\n").replace("  ", " &nbsp;"),
            "".join(f'<div class="line"><span>{line}</span></div>' for line in lines(escaped)),
            each_line(escaped, lambda line: f"<p>{line}</p>"),
        ]
    )


WRAPPERS = {
    "syslog": prefixed(
        "Jan {day:2} {clock} db1 mysqld[812]: ", "Jan {day:2} {clock} db1 CRON[9]: (root) CMD (x)"
    ),
    "journald": prefixed("{iso} db1.example.net mariadbd[77]: "),
    "docker": prefixed("{iso} "),
    "compose": prefixed("db-1   | ", "web-1  | GET /health 200"),
    "kubectl": prefixed("[pod/mysql-0/mysql] {iso} "),
    "containerd": prefixed("{iso} stderr F "),
    "numbered": prefixed("{n:6}\t"),
    "quoted": prefixed("> "),
    "quoted twice": prefixed("> > "),
    "indented": prefixed("    "),
    "bullets": prefixed("- "),
    "docker json": docker_json,
    "cloudwatch json": cloudwatch_json,
    "cloudwatch csv": cloudwatch_csv,
    "cloud sql": cloud_sql,
    "json string": lambda text, rng: json.dumps({"level": "error", "innodb": text}),
    "python repr": lambda text, rng: f"DEBUG {[('InnoDB', '', text)]!r}\n",
    "python bytes": lambda text, rng: f"{text.encode()!r}\n",
    "exception": lambda text, rng: f"Error: {json.dumps(text)[1:-1]}\n\tat a.B.c(B.java:7)\n",
    "rsyslog": lambda text, rng: "Jan  9 10:00:00 db1 app: " + text.replace("\n", "#012") + "\n",
    "fence": lambda text, rng: f"It happened again:\n\n```sql\n{text}```\n\nAny idea?\n",
    "markdown": lambda text, rng: re.sub(r"([\\`*_\[\]])", r"\\\1", text),
    "html": html_page,
    "crlf": lambda text, rng: text.replace("\n", "\r\n"),
}


def notes(text, rng):
    mark = rng.choice(["#", "//"])

    def annotate(line):
        noted = SERVER_LINE.match(line) and rng.random() < 0.3
        return f"{line}   {mark} {rng.choice(PROSE)}" if noted else line

    return each_line(text, annotate)


def prose(text, rng):
    def introduce(line):
        chosen = HEADING.search(line) and not line.startswith("*** (1) T") and rng.random() < 0.5
        return f"\n{rng.choice(PROSE)}\n\n{line}" if chosen else line

    return each_line(text, introduce)


def on_server_lines(change):
    return lambda text, rng: each_line(
        text, lambda line: change(line) if SERVER_LINE.match(line) else line
    )


def wrapped(text, rng):
    width = rng.randrange(60, 120)
    options = {"break_long_words": False, "break_on_hyphens": False}
    return each_line(text, lambda line: "\n".join(textwrap.wrap(line, width, **options)))


def folded(text, rng):
    width = rng.choice([72, 80, 100])
    return each_line(
        text, lambda line: "\n".join(line[at : at + width] for at in range(0, len(line), width))
    )


def interrupted(text, rng):
    """Another thread's message, anywhere in the lines that the server writes piece by piece."""
    message = "2027-01-09T10:00:00.000001Z 5 [Warning] [MY-010055] [Server] IP not resolved\n"

    def interrupt(line):
        if not SERVER_LINE.match(line) or HEADING.search(line) or rng.random() > 0.2:
            return line
        at = rng.randrange(len(line) + 1)
        return line[:at] + message + line[at:]

    return each_line(text, interrupt)


# These lose nothing but spacing.
RESPACINGS = {
    "notes": notes,
    "prose": prose,
    "no asterisks": on_server_lines(lambda line: line.replace("*** ", "")),
    "no backticks": on_server_lines(lambda line: line.replace("`", "")),
    "smart quotes": on_server_lines(lambda line: re.sub(r"`([^`]*)`", r"‘\1’", line)),
    "no-break spaces": lambda text, rng: text.replace(" ", "\u00a0"),
    "double spaces": on_server_lines(lambda line: line.replace(" ", "  ")),
    "single spaces": lambda text, rng: each_line(text, lambda line: " ".join(line.split())),
    "blank lines": lambda text, rng: text.replace("\n", "\n\n"),
    "no blank lines": lambda text, rng: re.sub(r"\n+", "\n", text),
    "trailing spaces": lambda text, rng: text.replace("\n", "  \n"),
    "one line": lambda text, rng: " ".join(text.split()),
    "some joined": lambda text, rng: re.sub("\n", lambda _: rng.choice(" \n\n"), text),
    "wrapped": wrapped,
    "folded": folded,
    "interrupted": interrupted,
}


def without(pattern, filler=""):
    """Takes out one line of that kind."""

    def remove(text, rng):
        line = rng.choice(list(re.finditer(rf"(?m)^{pattern}.*\n", text)) or [None])
        return text[: line.start()] + filler + text[line.end() :] if line else text

    return remove


# These lose a part, but never an awaited lock or a statement.
LOSSES = {
    "no start": lambda text, rng: text[text.index("\nTRANSACTION ") + 1 :],
    "no end": lambda text, rng: re.sub(r"(?s)[^\n]*\*\*\* WE ROLL BACK.*", "", text),
    "no member heading": without(r".*\*\*\* \(\d+\) TRANSACTION"),
    "no lock heading": without(r".*\*\*\* (\(\d+\) )?(HOLDS|WAITING|CONFLICTING)"),
    "no transaction line": without(r"TRANSACTION \d+,", "...\n"),
    "no counters": without(r"(LOCK WAIT )?\d+ lock struct"),
    "elided fields": lambda text, rng: re.sub(r"(?m)(^ [1-9]\d*: .*\n)+", "...\n", text),
}
