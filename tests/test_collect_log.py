"""`deadlens collect --error-log`: what it writes, and what it refuses."""

import json
import os
import random
import re
import shutil
import socket
import stat
import subprocess
from datetime import datetime, timezone

import pytest

from support import TESTDATA
from support.collecting import LAYOUTS, Collector, append, reports
from support.waiting import wait_until

NOTE = b"2027-01-02T16:58:00.000001Z 9 [Warning] [MY-010055] [Server] IP address unresolved.\n"


@pytest.fixture
def collector(deadlens, tmp_path):
    return Collector(deadlens, tmp_path)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_run_appends_what_show_finds_in_the_new_text(collector, deadlens, layout):
    for numbers in (range(3), [], range(3, 200), [200]):
        append(collector.log, reports(numbers, layout) + NOTE)
        collector.run_silently("--name", "db1")
    records = collector.records()
    for record in records:
        assert record.pop("server") == "db1"
        assert record.pop("missed") is None
        collected = datetime.fromisoformat(record.pop("collected_at").replace("Z", "+00:00"))
        assert abs((datetime.now(timezone.utc) - collected).total_seconds()) < 3600
    assert records == deadlens.deadlocks("show", collector.log)
    assert collector.numbers() == list(range(201))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_report_written_piece_by_piece_is_taken_once_and_whole(collector, deadlens, layout):
    text = reports(range(2), layout) + reports([2], layout, "row-ring-of-three")
    for start in range(0, len(text), 149):
        append(collector.log, text[start : start + 149])
        collector.run_silently()
    expected = deadlens.deadlocks("show", collector.log)
    assert len(expected) == 3
    assert [(r["id"], r["victim"], r["transactions"]) for r in collector.records()] == [
        (r["id"], r["victim"], r["transactions"]) for r in expected
    ]


def test_a_history_of_several_commits_has_each_deadlock_once(collector):
    append(collector.log, reports(range(16_000)))
    collector.run_silently()
    collector.run_silently()
    assert collector.history.stat().st_size > 64 << 20
    assert collector.numbers() == list(range(16_000))


def test_a_fresh_headless_report_is_taken_by_the_same_run(collector):
    append(collector.log, reports(range(2), "headless"), age=0)
    collector.run_silently()
    assert collector.numbers() == [0, 1]


def test_a_headless_report_is_taken_from_a_log_that_is_never_quiet(collector):
    append(collector.log, reports([0], "headless"), age=-3600)
    with collector.following():
        collector.await_lines(1)
    assert collector.numbers() == [0]


@pytest.mark.parametrize("server", ["mysql-5.7", "mysql-8.4", "mariadb-10.11"])
def test_a_status_in_the_log_does_not_repeat_its_deadlock(collector, server):
    case = TESTDATA / "lab" / "fk-comment-count" / server
    append(collector.log, (case / "error.log").read_bytes())
    for _ in range(3):
        collector.run_silently()
        append(collector.log, (case / "input.txt").read_bytes() + b"\n")
    assert len(collector.records()) == 1


def test_a_run_reads_only_what_is_new(collector):
    append(collector.log, reports(range(2000)))
    collector.run_silently()
    append(collector.log, reports([2000]))
    trace = collector.folder / "trace"
    command = ["strace", "-o", trace, "-y", "-e", "read,pread64", collector.deadlens.path]
    subprocess.run([*command, *collector.args], check=True, env={"ASAN_OPTIONS": "detect_leaks=0"})
    sizes = re.findall(r"(?m)^\w+\(\d+<.*(?:\.log|\.jsonl)>.* = (\d+)$", trace.read_text())
    assert 0 < sum(map(int, sizes)) < 200_000 < collector.log.stat().st_size / 20
    assert collector.numbers() == list(range(2001))


def test_follow_takes_reports_as_they_come_and_stops_on_sigterm(collector):
    append(collector.log, b"")
    with collector.following("--interval", "5ms"):
        for number in range(5):
            append(collector.log, reports([number]), age=0)
            collector.await_lines(number + 1)
    assert collector.errors.read_text() == ""
    assert collector.metric("collected_total") == 5
    collector.run_silently()
    assert collector.numbers() == list(range(5))


def test_overlapping_runs_write_each_deadlock_once(collector):
    append(collector.log, reports(range(1500)))
    runs = [collector.start() for _ in range(6)]
    assert [run.wait(120) for run in runs] == [0] * 6
    assert collector.errors.read_text() == ""
    assert collector.numbers() == list(range(1500))


def test_a_second_follower_waits_and_then_takes_over(collector):
    append(collector.log, reports([0]))
    with collector.following():
        collector.run_silently()
        second = collector.start("--follow")
        wait_until(lambda: "waiting for the other" in collector.errors.read_text(), "the message")
    try:
        append(collector.log, reports([1]))
        collector.await_lines(2)
    finally:
        second.terminate()
    assert second.wait(60) == 0
    assert collector.numbers() == [0, 1]


def test_the_collectors_of_two_servers_share_a_history(deadlens, tmp_path):
    logs = {"db1": tmp_path / "db1.log", "db2": tmp_path / "db2.log"}
    both = [Collector(deadlens, tmp_path, "--error-log", p, "--name", n) for n, p in logs.items()]
    for start in (0, 2000):
        append(logs["db1"], reports(range(start, start + 1000)))
        append(logs["db2"], reports(range(start + 1000, start + 2000)))
        runs = [one.start("--metrics", tmp_path / str(n)) for n, one in enumerate(both)]
        assert [run.wait(120) for run in runs] == [0, 0]
    found = {(r["server"], r["transactions"][0]["query_id"]) for r in both[0].records()}
    assert found == {(f"db{1 + n // 1000 % 2}", n) for n in range(4000)}
    assert len(both[0].records()) == 4000


def test_without_its_state_a_run_adds_only_what_the_history_lacks(collector):
    append(collector.log, reports(range(400)))
    collector.run_silently()
    collector.state.unlink()
    append(collector.log, reports([400]))
    collector.run_silently()
    assert collector.numbers() == list(range(401))
    assert collector.metric("collected_total") == 401


def test_a_history_that_show_began_is_continued(collector, deadlens):
    append(collector.log, reports(range(3)))
    shown = deadlens("show", "--format", "jsonl", collector.log).stdout
    collector.history.write_text(shown.rstrip("\n"))
    append(collector.log, reports([3]))
    collector.run_silently()
    assert collector.history.read_text().startswith(shown)
    assert collector.numbers() == [0, 1, 2, 3]


def test_the_same_log_by_another_path_is_the_same_source(collector, deadlens):
    append(collector.log, reports([0]))
    collector.run_silently()
    deadlens("collect", "--error-log", "error.log", "-o", "./history.jsonl", cwd=collector.folder)
    assert collector.numbers() == [0]
    assert collector.state.exists()


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: b"\xef\xbb\xbf" + text,
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: text.decode().encode("utf-16"),
        lambda text: text.rstrip() if b"ROLL BACK" in text else text,
    ],
    ids=["bom", "crlf", "utf-16", "no-final-newline"],
)
@pytest.mark.parametrize("layout", ["mysql-8.4", "headless"])
def test_a_log_that_is_downloaded_again_and_again(collector, encode, layout):
    for count in (2, 30, 31):
        append(collector.folder / "download", encode(reports(range(count), layout)))
        (collector.folder / "download").rename(collector.log)
        collector.run_silently()
        assert collector.numbers() == list(range(count))


def test_an_unreadable_report_is_an_error_once_and_the_rest_is_collected(collector):
    opening = reports([1]).splitlines(keepends=True)[0]
    append(collector.log, reports([0]) + opening + NOTE + reports([2]))
    line = reports([0]).count(b"\n") + 1
    assert f"error.log:{line}: " in collector.run(status=2)
    collector.run_silently()
    assert collector.numbers() == [0, 2]
    assert collector.metric("unreadable_total") == 1


@pytest.mark.parametrize(
    "text, message",
    [
        (b"SELECT * FROM posts;\n" * 1000, "a MySQL error log"),
        (
            b'{ "prio" : 3, "err_code" : 12468, "msg" : "Transactions deadlock detected, dumping '
            b'detailed information.", "time" : "2027-01-02T16:57:54.649461Z" }\n'
            b'{ "prio" : 3, "err_code" : 12469, "msg" : " *** (1) TRANSACTION: " }\n'
            b'{ "prio" : 3, "err_code" : 12469, "msg" : "*** WE ROLL BACK TRANSACTION (2) " }\n',
            "only the headings",
        ),
    ],
    ids=["another kind of file", "the JSON sink"],
)
def test_the_wrong_file_is_not_taken_for_a_log_without_deadlocks(collector, text, message):
    append(collector.log, text)
    assert message in collector.run(status=2)


def test_only_the_metrics_are_for_others_to_read(collector):
    append(collector.log, reports([0]))
    assert collector.start(umask=0).wait(120) == 0
    modes = [stat.S_IMODE(p.stat().st_mode) for p in (collector.history, collector.state)]
    assert modes == [0o600, 0o600]
    assert stat.S_IMODE(collector.metrics.stat().st_mode) == 0o644
    assert collector.records()[0]["server"] == socket.gethostname()


def test_redact_keeps_values_and_users_out_of_every_file(collector):
    append(collector.log, reports([0]))
    collector.run_silently("--redact", "--full-rows")
    assert collector.records()[0]["diagnosis"]["pattern"] == "fk-parent-upgrade"
    assert re.fullmatch("server-[0-9a-f]{8}", collector.records()[0]["server"])
    for path in (collector.history, collector.metrics, collector.state):
        assert not re.search(r'\b38352\b|127\.0\.0\.1|"app"', path.read_text())


def test_metrics_count_by_pattern_and_table_and_pass_promtool(collector):
    if not shutil.which("promtool"):
        pytest.skip("promtool is not installed")
    odd = reports([3], case="row-ring-of-three")
    odd = re.sub(rb"(?<=of table )\S+", lambda _: b'`a"b\\c`.`x\x1b\xff}`', odd)
    append(collector.log, reports(range(2)) + odd)
    collector.run_silently("--name", 'db"1\n')
    append(collector.log, reports([2]) + odd.replace(b"query id 3", b"query id 4"))
    collector.run_silently("--name", 'db"1\n')
    text = collector.metrics.read_text()
    labels = r'server="db\"1\n",pattern="fk-parent-upgrade",schema="sns",table="posts"'
    assert f"deadlens_deadlocks_total{{{labels}}} 3\n" in text
    assert 'schema="a\\"b\\\\c",table="x\\\\x1b\ufffd}"} 2\n' in text
    assert collector.metric("last_success_timestamp_seconds") > 0
    subprocess.run(["promtool", "check", "metrics"], input=text.encode(), check=True)


def test_metrics_stay_small_when_tables_are_endless(collector):
    tables = (reports([n]).replace(b"`posts`", b"`t%d`" % n) for n in range(1200))
    append(collector.log, b"".join(tables))
    collector.run_silently()
    assert 'table="(other)"} 200\n' in collector.metrics.read_text()
    assert collector.metric("deadlocks_total") == 1200


def test_a_failed_run_is_no_success_in_the_metrics(collector):
    assert "@@log_error" in collector.run(status=2)
    assert "deadlens_last_success" in collector.metrics.read_text()
    assert collector.metric("last_success_timestamp_seconds") == 0


@pytest.mark.parametrize(
    "text, message",
    [
        (b"my notes", "not a history"),
        (b"\x1f\x8b\x08\x00", "not a history"),
        (b'{"format_version": 1, "deadlocks": []}\n', "not a history"),
        (b'{\n\t"format_version":\t1,\n\t"deadlocks":\t[]\n}\n', "not a history"),
        (b'{"format_version":7,"id":"a"}\n', "format_version 7"),
    ],
)
def test_a_file_that_is_not_our_history_is_left_alone(collector, text, message):
    append(collector.log, reports([0]))
    collector.history.write_bytes(text)
    assert message in collector.run(status=2)
    assert collector.history.read_bytes() == text


def test_an_unended_line_of_someone_elses_is_kept(collector):
    append(collector.log, reports([0]))
    collector.run_silently()
    append(collector.history, b"checked up to here")
    append(collector.log, reports([1]))
    collector.run_silently()
    first, note, second = collector.history.read_text().splitlines()
    assert note == "checked up to here" and json.loads(first)["id"] != json.loads(second)["id"]


def test_half_a_record_of_unknown_origin_is_set_aside(collector):
    append(collector.log, reports([0]))
    collector.run_silently()
    half = collector.history.read_bytes()[:500]
    append(collector.history, half)
    append(collector.log, reports([1]))
    scraps = collector.run().split()[-1]
    assert open(scraps, "rb").read() == half + b"\n"
    assert collector.numbers() == [0, 1]


@pytest.mark.parametrize(
    "spoil, message",
    [
        (lambda text: text.replace('"format_version":1', '"format_version":2'), "format_version 2"),
        (lambda text: text[:100], "damaged"),
        (lambda text: text.replace('"offset":', '"offset":-1'), "damaged"),
        (lambda text: "", "damaged"),
    ],
)
def test_a_newer_or_damaged_state_is_refused_by_name(collector, spoil, message):
    append(collector.log, reports([0]))
    collector.run_silently()
    spoilt = spoil(collector.state.read_text())
    collector.state.write_text(spoilt)
    said = collector.run(status=2)
    assert message in said and collector.state.name in said
    assert collector.state.read_text() == spoilt


def test_no_change_to_the_state_makes_a_run_crash(collector):
    append(collector.log, reports(range(10)))
    collector.run_silently()
    text = collector.state.read_text()
    values = [match.span(1) for match in re.finditer(r':("[^"]*"|\w+)', text)]
    rng = random.Random(1)
    for start, end in values * 2:
        value = rng.choice(["null", "true", "-1", "1e17", "1e99", "0.5", '""', '"z"', "[]", "{}"])
        collector.state.write_text(text[:start] + value + text[end:])
        said = collector.run(status=None)
        assert said == "" or said.startswith("deadlens: ")
    assert collector.numbers()[:10] == list(range(10))


@pytest.mark.parametrize(
    "options, message",
    [
        ("--error-log error.log", "needs --output"),
        ("--error-log error.log -o -", "regular file"),
        ("--error-log pipe -o h", "regular file"),
        ("--error-log . -o h", "regular file"),
        ("--error-log error.log -o ./error.log", "same file"),
        ("--error-log error.log -o h --metrics error.log", "same file"),
        ("--error-log error.log -o h --metrics ./h", "same file"),
        ("--error-log error.log -o nowhere/h", "No such file"),
        ("--error-log error.log -o nowhere/h --follow", "No such file"),
        ("--error-log error.log -o h --rotated-dir nowhere", "No such file"),
        ("--error-log error.log -o h --schema nowhere --follow", "No such file"),
        ("--error-log error.log -o h --interval 1", "without --follow"),
        ("--error-log error.log -o h --follow --interval 0", "from 1ms"),
        ("--error-log error.log -o h --follow --interval soon", "from 1ms"),
    ],
)
def test_bad_usage_is_explained_and_touches_nothing(collector, deadlens, options, message):
    append(collector.log, reports([0]))
    os.mkfifo(collector.folder / "pipe")
    assert message in deadlens("collect", *options.split(), cwd=collector.folder, status=2).stderr
    assert sorted(os.listdir(collector.folder)) == ["error.log", "pipe"]
    assert collector.log.read_bytes() == reports([0])
