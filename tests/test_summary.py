"""`deadlens summary`: what it counts, how it ranks, and that its memory is bounded."""

import csv
import io
import os
import random
import subprocess
from collections import Counter
from datetime import datetime, timedelta

import pytest

from support.outputs import LAB, LOGS, as_jsonl, validate
from support.synthetic import START, Member, pair, report

FORMATS = ("text", "json", "markdown", "csv", "html")
COMMENTS = LAB / "fk-comment-count" / "mysql-8.4"


def log(cycles):
    return "".join(report(serial, members, serial) for serial, members in enumerate(cycles))


def counts(entries, name):
    return {entry[name]: entry["count"] for entry in entries}


def tables(summary):
    return [group["indexes"][0]["table"] for group in summary["groups"]]


@pytest.fixture
def summarise(deadlens):
    def run(*args, **options):
        summary = deadlens.json("summary", *args, **options)
        validate("summary", summary)
        return summary

    return run


def history(deadlens, text, changes):
    """The deadlocks of a log as JSON Lines, each updated with one of `changes`."""
    records = deadlens.deadlocks("show", stdin=text)
    for record, change in zip(records, changes, strict=True):
        record["diagnosis"]["pattern"] = change.pop("pattern", "row-order")
        record.update(change)
    return as_jsonl(records)


def test_agrees_with_show_on_every_capture(deadlens, summarise):
    deadlocks = deadlens.deadlocks("show", *LOGS)
    summary = summarise(*LOGS)
    assert summary["total"] == len(deadlocks) == len(LOGS)
    assert counts(summary["groups"], "fingerprint") == Counter(d["fingerprint"] for d in deadlocks)
    patterns = Counter(d["diagnosis"]["pattern"] for d in deadlocks)
    assert counts(summary["patterns"], "pattern") == patterns
    by_id = {d["id"]: d for d in deadlocks}
    for group in summary["groups"]:
        example = by_id[group["example"].pop("id")]
        assert example["source"] == group["example"]
        assert example["fingerprint"] == group["fingerprint"]
        assert example["diagnosis"]["pattern"] == group["pattern"]
        assert example["diagnosis"]["remedies"][0]["text"] == group["remedy"]["text"]


def test_a_history_gives_the_summary_of_its_log(deadlens, summarise):
    stored = deadlens("show", "--format", "jsonl", *LOGS).stdout
    assert summarise(stdin=stored) == summarise(*LOGS)


def test_ranks_by_count_and_joins_longer_cycles(summarise):
    ring = [Member(f"UPDATE big SET n = n + 1 WHERE id = {k}", k, "big") for k in range(5)]
    text = log([pair("small"), ring, pair("middle"), pair("big"), pair("middle"), pair("big")])
    summary = summarise(stdin=text)
    assert tables(summary) == ["big", "middle", "small"]
    big = summary["groups"][0]
    assert (big["count"], big["share"]) == (3, 0.5)
    assert (big["fewest_members"], big["most_members"]) == (2, 5)
    assert counts(big["statements"], "statement") == {"update big set n = n + ? where id = ?": 3}
    assert counts(big["keys"], "key") == {"1": 3, "2": 3, "0": 1, "3": 1, "4": 1}
    assert counts(summary["tables"], "table") == {"big": 3, "middle": 2, "small": 1}
    assert (big["first_time"][:19], big["last_time"][:19]) == (
        "2026-03-01T12:00:01",
        "2026-03-01T12:00:05",
    )
    assert big["trend"] == [0, 1, 0, 1, 0, 1]
    example = text.splitlines()[big["example"]["line"] - 1]
    assert example.startswith("2026-03-01T12:00:03"), "the shortest cycle is the example"


def test_says_which_statement_loses_and_who_runs_it(deadlens, summarise):
    members = [Member("DELETE FROM a WHERE id = 1", 1, user="cron"), Member(key=2)]
    text = "".join(report(n, members, victim=1 if n else 2) for n in range(4))
    (group,) = summarise(stdin=text)["groups"]
    assert group["usual_victim"] == "delete from a where id = ?"
    assert sorted(s["rolled_back"] for s in group["statements"]) == [1, 3]
    assert counts(group["users"], "user") == {"app": 4, "cron": 4}
    assert "rolled back 3 times (75.0%)" in deadlens("summary", stdin=text).stdout


@pytest.mark.parametrize("span", [0, 1, 59, 61, 5_000, 900_000, 400_000_000])
def test_trends_are_exact_for_times_in_any_order(summarise, span):
    rng = random.Random(span)
    events = [("early", rng.randint(0, span // 50)) for _ in range(40)]
    events += [("all", rng.randint(0, span)) for _ in range(150)] + [("once", span // 2)]
    rng.shuffle(events)
    summary = summarise(stdin="".join(report(n, pair(t), at) for n, (t, at) in enumerate(events)))
    start = datetime.fromisoformat(summary["trend_start"][:19])
    step = timedelta(seconds=summary["trend_step_seconds"])
    for table, group in zip(tables(summary), summary["groups"]):
        moments = [START + timedelta(seconds=at) for t, at in events if t == table]
        expected = Counter((moment - start) // step for moment in moments)
        assert {i: n for i, n in enumerate(group["trend"]) if n} == expected
    assert summary["trend"] == [sum(n) for n in zip(*(g["trend"] for g in summary["groups"]))]


def test_deadlocks_with_no_time_are_counted_and_named(deadlens, summarise):
    text = history(deadlens, log([pair()] * 3), [{}, {"time": None}, {}])
    summary = summarise(stdin=text)
    assert (summary["total"], summary["untimed"], summary["trend"]) == (3, 1, [1, 0, 1])
    assert "1 deadlock with no time" in deadlens("summary", stdin=text).stdout


def test_a_kind_goes_under_its_usual_pattern(deadlens, summarise):
    patterns = ["upsert", "unknown", "row-order", "unknown", "row-order", "unknown"]
    text = history(deadlens, log([pair()] * 6), [{"pattern": p} for p in patterns])
    summary = summarise(stdin=text)
    (group,) = summary["groups"]
    assert group["pattern"] == "row-order"
    assert counts(group["patterns"], "pattern") == Counter(patterns)
    assert counts(summary["patterns"], "pattern") == Counter(patterns)


def test_servers_and_missed_counts(deadlens, summarise):
    seen = [("db1", 4), ("db1", 1200), ("db2", None), ("db3", 0)]
    text = history(deadlens, log([pair()] * 4), [{"server": s, "missed": m} for s, m in seen])
    summary = summarise(stdin=text)
    assert summary["missed"] == 1204
    assert [tuple(s.values()) for s in summary["servers"]] == [
        ("db1", 2, 1204),
        ("db2", 1, None),
        ("db3", 1, 0),
    ]
    assert "`db1` (1,204 missed)" in deadlens("summary", stdin=text).stdout
    assert summarise(stdin=log([pair()]))["missed"] is None
    hidden = summarise("--redact", stdin=text)
    assert (hidden["missed"], hidden["servers"]) == (1204, [])


def test_filters_apply_before_counting(summarise):
    text = log([pair("a"), pair("b"), pair("b", user="cron"), pair("a")])
    assert summarise("--table", "a", stdin=text)["total"] == 2
    assert summarise("--user", "cron", stdin=text)["total"] == 1
    assert summarise("--since", "2026-03-01T12:00:01Z", stdin=text)["total"] == 3
    assert summarise("--table", "c", stdin=text)["groups"] == []


def test_a_schema_names_the_columns_of_hot_keys(summarise):
    summary = summarise(COMMENTS / "error.log", "--schema", COMMENTS / "schema.sql")
    assert counts(summary["keys"], "key") == {"id = 38352": 1}
    assert summary["groups"][0]["pattern"] == "fk-parent-upgrade"
    assert not summary["guessed_keys"] and summarise(COMMENTS / "error.log")["guessed_keys"]


def test_top_shortens_the_list_and_says_so(deadlens, summarise):
    text = log(pair(f"t{n}") for n in range(30))
    shown = deadlens("summary", stdin=text).stdout
    assert "\n20. " in shown and "\n21. " not in shown
    assert "Not shown: 10 smaller kinds with 10 deadlocks" in shown
    assert "\n30. " in deadlens("summary", "--top", 0, stdin=text).stdout
    assert len(summarise(stdin=text)["groups"]) == 30
    short = summarise("--top", 2, stdin=text)
    assert (short["kinds"], len(short["groups"])) == (30, 2)
    assert "--top" in deadlens("summary", "--top", "many", stdin=text, status=2).stderr


def test_every_kind_shown_has_an_example_however_late_it_rose(deadlens):
    rng = random.Random(1)
    names = [n for n in range(400) for _ in range(1 + (n > 350) * rng.randint(0, 3))]
    shown = deadlens("summary", "--format", "markdown", stdin=log(pair(f"t{n}") for n in names))
    assert shown.stdout.count("```mermaid") == 20


def test_hot_keys_stand_out_among_too_many_to_count(deadlens, summarise):
    keys = [(7 if n % 10 == 9 else 100 + n, 100_000 + n) for n in range(4000)]
    text = log(pair(keys=k) for k in keys)
    summary = summarise(stdin=text)
    for part in summary, summary["groups"][0]:
        assert part["approximate"] == ["keys"]
        assert part["keys"][0]["key"] == "7" and 390 <= part["keys"][0]["count"] <= 400
        assert part["keys"][1]["count"] == 1, "a count is never too high"
    assert "approximate" in deadlens("summary", stdin=text).stdout
    assert summarise(stdin=log(pair(keys=k) for k in keys[:100]))["approximate"] == []


def peak_kilobytes(deadlens, path):
    # The quarantine of AddressSanitizer would count as the program's own memory.
    asan = deadlens.env.get("ASAN_OPTIONS", "") + ":quarantine_size_mb=0"
    command = ["time", "-f", "%M", deadlens.path, "summary", path]
    env = deadlens.env | {"ASAN_OPTIONS": asan}
    return int(subprocess.run(command, env=env, capture_output=True, check=True).stderr)


def test_distinct_keys_users_and_times_take_no_more_memory(deadlens, tmp_path):
    """Kept one by one, they would take over 40 MB."""
    peaks = []
    for variety in 1, 40_000:
        with open(tmp_path / "storm.log", "w") as storm:
            for n in range(40_000):
                v = n % variety
                members = [Member(key=f"{side}{v:029}", user=f"{side}{v:031}") for side in "ab"]
                storm.write(report(n, members, v * 997))
        peaks.append(peak_kilobytes(deadlens, storm.name))
    os.remove(storm.name)
    assert peaks[1] - peaks[0] < 12_000


def test_one_core_and_all_cores_give_the_same_bytes(deadlens, tmp_path):
    rng = random.Random(2)
    cycles = (pair(f"t{rng.randint(0, 60)}", (rng.randint(1, 9000), 0)) for _ in range(6000))
    (tmp_path / "storm.log").write_text(log(cycles))
    for name in "json", "html":
        args = ["summary", tmp_path / "storm.log", "--format", name]
        pinned = ["taskset", "-c", str(min(os.sched_getaffinity(0))), deadlens.path, *args]
        one = subprocess.run(pinned, env=deadlens.env, capture_output=True, check=True, text=True)
        assert one.stdout == deadlens(*args).stdout


def read_csv(text):
    return list(csv.DictReader(io.StringIO(text, newline=""), strict=True))


def test_csv_has_the_figures_of_json(deadlens, summarise):
    rows = read_csv(deadlens("summary", "--format", "csv", *LOGS).stdout)
    for row, group in zip(rows, summarise(*LOGS)["groups"], strict=True):
        assert None not in row and None not in row.values()
        assert (row["fingerprint"], row["pattern"]) == (group["fingerprint"], group["pattern"])
        assert (int(row["count"]), float(row["share"])) == (group["count"], group["share"])
        assert row["statements"].splitlines() == [s["statement"] for s in group["statements"]]


@pytest.mark.parametrize("start", ["=", "+", "-", "@"])
def test_no_csv_cell_runs_as_a_formula(deadlens, tmp_path, start):
    attack = f'{start}cmd|"a",b'
    members = [Member(f"{start}sum(a1)", k, attack, attack, attack) for k in (1, 2)]
    (tmp_path / f"{start}x.log").write_text(log([members]))
    shown = deadlens("summary", "--format", "csv", "--", f"{start}x.log", cwd=tmp_path)
    (row,) = read_csv(shown.stdout)
    assert attack in row["users"] and attack in row["indexes"]
    assert [cell for cell in row.values() if cell.lstrip().startswith(tuple("=+-@"))] == []


@pytest.mark.parametrize("name", FORMATS)
def test_redaction_leaves_no_value(deadlens, name):
    statement = "UPDATE t /* SECRETNOTE */ SET a = 'SECRETTEXT' WHERE id = 777123"
    text = log([[Member(statement, f"SECRETKEY{k}", user="SECRETUSER") for k in (1, 2)]])
    stored = history(deadlens, text, [{"server": "SECRETHOST"}])
    plain = deadlens("summary", "--format", name, stdin=stored).stdout
    assert all(mark in plain for mark in ("SECRETKEY", "SECRETUSER", "SECRETHOST"))
    for source in text, stored:
        hidden = deadlens("summary", "--redact", "--format", name, stdin=source).stdout
        assert "update t set a = ? where id = ?" in hidden and "row-order" in hidden
        assert not any(mark in hidden.upper() for mark in ("SECRET", "777123", "10.0.0.1"))


@pytest.mark.parametrize("name", FORMATS)
def test_no_deadlock_is_said_only_when_known(deadlens, tmp_path, name):
    quiet = "2026-03-01T12:00:00.000000Z 0 [System] [MY-010931] [Server] ready for connections.\n"
    known = deadlens("summary", "--format", name, stdin=quiet)
    assert "No deadlock" in known.stdout + known.stderr
    unknown = deadlens("summary", "--format", name, tmp_path / "absent.log", status=2)
    assert "No deadlock" not in unknown.stdout + unknown.stderr


def test_an_unreadable_input_is_an_error_but_the_rest_is_counted(deadlens, summarise, tmp_path):
    inputs = COMMENTS / "error.log", tmp_path / "absent.log"
    summary = summarise(*inputs, status=2)
    assert (summary["total"], summary["unreadable_input"]) == (1, True)
    assert "could not be read" in deadlens("summary", *inputs, status=2).stdout
