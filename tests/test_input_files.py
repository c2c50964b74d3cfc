"""Archives, encodings, long logs, near misses and limits."""

import gzip
import json
import os
import pty
import random
import re
import select
import subprocess

import pytest

from support.damage import RESPACINGS, WRAPPERS
from support.samples import capture, headless, renumbered, repeated

LOG = capture()
KOREAN = capture(case="fk-korean-names")
STATUS = capture("mysql-5.7", "input.txt")
QUIET_STATUS = re.sub(
    r"(?s)-+\nLATEST DETECTED DEADLOCK.*ROLL BACK TRANSACTION \(\d\)\n", "", STATUS
)
NOISE = "2027-01-02T10:00:00.000000Z 9 [Warning] [MY-010055] [Server] IP could not be resolved\n"
MIXED = "".join(
    renumbered(capture(case=case), n)
    for n, case in enumerate(
        random.Random(1).choices(
            ["fk-comment-count", "row-ring-of-three", "gap-procedure", "row-markers-in-literal"],
            k=600,
        )
    )
)


def zstd(data):
    return subprocess.run(["zstd", "-qc"], input=data, capture_output=True, check=True).stdout


def ids(deadlens, data, *args, status=0):
    done = deadlens("show", "--format", "jsonl", *args, stdin=data, status=status)
    return [json.loads(line)["id"] for line in done.stdout.split("\n") if line]


SAVED = {
    "gzip": lambda text: gzip.compress(text.encode()),
    "two gzip members": lambda text: gzip.compress(text.encode()[:999])
    + gzip.compress(text.encode()[999:]),
    "zstd": lambda text: zstd(text.encode()),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "PowerShell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16BE in gzip": lambda text: gzip.compress(("\ufeff" + text).encode("utf-16-be")),
    "hole after copytruncate": lambda text: bytes(700_000) + text.encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_saved_file_reads_as_the_plain_one(deadlens, tmp_path, form):
    text, path = repeated(KOREAN, 200), tmp_path / "log"
    path.write_text(text)
    plain = deadlens.deadlocks("show", path)
    path.write_bytes(SAVED[form](text))
    assert len(plain) == 200
    assert deadlens.deadlocks("show", path) == plain


def test_invalid_utf8_makes_valid_json(deadlens):
    done = deadlens(
        "show", "--format", "json", stdin=LOG.encode().replace(b"posts", b"p\xe9\xff\xc3")
    )
    [deadlock] = json.loads(done.stdout.encode(errors="surrogateescape").decode())["deadlocks"]
    assert "\ufffd" in deadlock["transactions"][0]["statement"]


def test_one_event_in_several_inputs_counts_once(deadlens, tmp_path):
    (tmp_path / "status").write_text(STATUS * 3)
    (tmp_path / "log").write_text(capture("mysql-5.7") + LOG)
    assert len(ids(deadlens, "", tmp_path / "status", tmp_path / "log")) == 2


@pytest.mark.parametrize(
    "kind", ["syslog", "docker json", "cloud sql", "cloudwatch csv", "crlf", "interrupted"]
)
@pytest.mark.parametrize("strip", [str, headless], ids=["headed", "headless"])
def test_a_long_log_loses_nothing_between_its_pieces(deadlens, kind, strip):
    text = MIXED if kind != "interrupted" else repeated(LOG, 600)
    wanted = ids(deadlens, text)
    assert len(wanted) == 600
    damaged = {**WRAPPERS, **RESPACINGS}[kind](strip(text), random.Random(kind))
    assert sorted(ids(deadlens, damaged)) == sorted(wanted)


@pytest.mark.parametrize("most", [1, 3, 300])
def test_other_messages_between_reports_change_only_line_numbers(deadlens, most):
    choose = random.Random(most)
    text = re.sub(
        r"(?m)^(?=.*deadlock detected, dumping)", lambda _: NOISE * choose.randint(0, most), MIXED
    )
    found, lines = deadlens.deadlocks("show", stdin=text), text.split("\n")
    assert all("deadlock detected" in lines[d.pop("source")["line"] - 1] for d in found)
    plain = deadlens.deadlocks("show", stdin=MIXED)
    assert found == [{name: d[name] for name in d.keys() - {"source"}} for d in plain]


def test_a_live_pipe_is_explained_while_it_is_open(deadlens):
    terminal, other_end = pty.openpty()
    with deadlens.start("show", stdin=subprocess.PIPE, stdout=other_end) as process:
        process.stdin.write(LOG.encode())
        process.stdin.flush()
        assert select.select([terminal], [], [], 60)[0]
        assert b"standard input" in os.read(terminal, 100)
    os.close(terminal)
    os.close(other_end)
    assert process.returncode == 0


def test_long_reports_cross_pieces_whole(deadlens):
    record = re.search(r"Record lock.*\n( \d+: .*\n)+\n", LOG)[0]
    others = "".join(re.sub(r"heap no \d+", f"heap no {n}", record) for n in range(100, 700))
    found = deadlens.deadlocks("show", stdin=repeated(LOG.replace(record, record + others), 5))
    assert [len(d["transactions"][1]["holds"][0]["records"]) for d in found] == [601] * 5


def test_output_is_the_same_on_one_core(deadlens, tmp_path):
    path = tmp_path / "log"
    path.write_text(MIXED + NOISE * 9000 + headless(repeated(KOREAN, 400)))
    cores = os.sched_getaffinity(0)
    several = deadlens.deadlocks("show", path)
    os.sched_setaffinity(0, {min(cores)})
    try:
        assert deadlens.deadlocks("show", path) == several
    finally:
        os.sched_setaffinity(0, cores)
    lines = path.read_text().split("\n")
    assert len(several) == 1000
    for deadlock in several:
        assert re.search("deadlock detected|^TRANSACTION", lines[deadlock["source"]["line"] - 1])


SINK = "".join(
    json.dumps({"err_code": 12469, "msg": line.split("[InnoDB] ")[1], "time": line.split()[0]})
    + "\n"
    for line in LOG.splitlines()
    if "[InnoDB]" in line
)
TABLE_DUMP = "".join(
    f"{line[:10]} {line[11:26]}\t0\tNote\tMY-012469\tInnoDB\t{line.split('[InnoDB] ')[1]}\n"
    for line in LOG.splitlines()
    if "[InnoDB]" in line
)
TIMEOUT = "ERROR 1205 (HY000): Lock wait timeout exceeded; try restarting transaction\n"
GALERA = "*** Priority TRANSACTION:\n" + LOG.split("TRANSACTION: \n")[1].split("2027-")[0]


@pytest.mark.parametrize(
    "text, status, words",
    [
        (
            "SQLException: Deadlock found when trying to get lock; try again\n",
            2,
            "innodb_print_all_deadlocks",
        ),
        (TIMEOUT, 2, "no deadlock.*deadlens waits"),
        (QUIET_STATUS + TIMEOUT, 0, "no deadlock.*deadlens waits"),
        (NOISE + GALERA, 0, "Galera"),
        (
            "ERROR:  deadlock detected\nDETAIL:  Process 7 waits for ShareLock on transaction 9\n",
            2,
            "PostgreSQL",
        ),
        (SINK, 2, "only the headings.*log_error"),
        (TABLE_DUMP, 2, "only the headings.*log_error"),
        ("ERROR 1045 (28000): Access denied for user 'a'@'b'\n", 2, "mysql client"),
        ("2027-01-02 10:00:00 INFO started\n", 2, "not a whole InnoDB status"),
        (STATUS[: STATUS.index("LATEST DETECTED")], 2, "not a whole InnoDB status"),
        (STATUS[: STATUS.index("*** (1)")], 2, "no transaction that can be read"),
        (NOISE + LOG.split("\n")[0] + "\n", 2, ":2: .*cut off"),
        (QUIET_STATUS, 0, "^$"),
        (NOISE, 0, "^$"),
    ],
    ids=range(14),
)
def test_input_without_a_readable_deadlock_gets_its_own_message(deadlens, text, status, words):
    done = deadlens("show", stdin=text, status=status)
    assert re.search(words, done.stderr, re.S)
    assert ("no deadlock" in done.stdout.lower()) == (status == 0)


def corrupt(data):
    return data[:-6] + bytes(byte ^ 0xFF for byte in data[-6:])


@pytest.mark.parametrize("pack", [gzip.compress, zstd])
@pytest.mark.parametrize(
    "harm, words", [(lambda data: data[:-2], "cut short"), (corrupt, "corrupt")]
)
def test_a_broken_archive_is_an_error_and_the_rest_is_read(deadlens, tmp_path, pack, harm, words):
    path = tmp_path / "log.z"
    path.write_bytes(harm(pack(MIXED.encode())))
    done = deadlens("show", "--format", "jsonl", path, "-", stdin=KOREAN, status=2)
    assert re.search(rf"{path}: .*{words}.* byte \d+", done.stderr)
    assert done.stdout.count("\n") > 500 and '"standard input"' in done.stdout


@pytest.mark.parametrize(
    "data",
    [random.Random(1).randbytes(3_000_000), bytes(5000), LOG.encode("utf-16-le")],
    ids=range(3),
)
def test_binary_input_is_refused(deadlens, data):
    assert "binary" in deadlens("show", stdin=data, status=2).stderr


def test_an_empty_file_is_an_error_unless_it_can_be_a_new_log_or_history(deadlens, tmp_path):
    log, history = tmp_path / "error.log", tmp_path / "history.jsonl"
    log.touch()
    history.touch()
    assert "empty" in deadlens("summary", log, status=2).stderr
    assert deadlens("summary", log, "-", stdin=LOG).stderr == ""
    assert "No deadlock" in deadlens("summary", history).stdout
    deadlens("check", log, "-", stdin=NOISE, status=2)
    deadlens("check", history, status=2)


@pytest.mark.parametrize(
    "line, status",
    [
        ("2027-01-03  1:39:13 0 [Note] Starting MariaDB", 0),
        ("140610 10:45:19 [Note] mysqld: ready for connections.", 0),
        ("140610 10:45:19  InnoDB: Started", 0),
        ("Jan  2 10:00:00 db1 mysqld[7]: " + NOISE, 0),
        ('{ "prio" : 0, "err_code" : 10931, "source_line" : 7, "msg" : "ready" }', 0),
        ("2027-01-02 10:00:00 [Warning] the cache is cold", 2),
        ("2027-01-02 10:00:00 7 [ERROR] could not bind", 2),
        ("2027-01-02 10:00:00+00:00 [Note] [Entrypoint]: Starting", 2),
    ],
)
def test_only_a_servers_log_counts_as_quiet(deadlens, line, status):
    deadlens("check", stdin=line + "\n", status=status)


def test_status_dumps_between_headless_reports_add_nothing(deadlens):
    status = capture(name="input.txt")
    text = NOISE + headless(LOG) + status + headless(repeated(KOREAN, 3)) + status + NOISE
    assert ids(deadlens, text) == ids(deadlens, LOG + repeated(KOREAN, 3))


def test_a_missing_file_does_not_stop_the_others(deadlens, tmp_path):
    assert len(ids(deadlens, LOG, tmp_path / "absent", tmp_path, "-", status=2)) == 1


def test_a_line_past_the_limit_is_named_and_skipped(deadlens):
    done = deadlens(
        "show", "--format", "jsonl", stdin=LOG + "x" * 70_000_000 + "\n" + KOREAN, status=2
    )
    assert f"input:{LOG.count(chr(10)) + 1}: a line longer than 64 MiB" in done.stderr
    lines = [json.loads(line)["source"]["line"] for line in done.stdout.splitlines()]
    assert lines == [1, LOG.count("\n") + 2]


def test_too_many_members_are_refused(deadlens):
    member = (
        "*** ({0}) TRANSACTION:\nTRANSACTION {0}, ACTIVE 1 sec\n2 lock struct(s), heap size 8\n"
    )
    text = "".join(member.format(n) for n in range(1, 10_002))
    assert "more than 10000 transactions" in deadlens("summary", stdin=text, status=2).stderr


def test_wrapping_past_the_limit_is_refused(deadlens):
    text = LOG.replace("\n", "\r" * 40 + "\n")
    assert "more than 16 times" in deadlens("show", stdin=text, status=2).stderr


def test_a_report_of_a_megabyte_is_read_whole(deadlens):
    record = re.search(r"Record lock.*\n( \d+: .*\n)+\n", LOG)[0]
    others = "".join(re.sub(r"heap no \d+", f"heap no {n}", record) for n in range(100, 4100))
    [deadlock] = deadlens.deadlocks("show", stdin=LOG.replace(record, record + others, 1))
    assert len(others) > 1 << 20 and deadlock["complete"]
    assert len(deadlock["transactions"][0]["holds"][0]["records"]) == 4001
