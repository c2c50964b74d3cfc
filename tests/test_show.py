"""The text and TSV reports of show."""

import json
import re
import stat
import subprocess

import pytest

from support.outputs import LOGS, STATUSES, capture, unwrapped, width
from support.scenario import Scenario, play

COLOUR = re.compile(r"\x1b\[[\d;]+m")


@pytest.fixture
def record(deadlens):
    return deadlens.deadlocks("show", stdin=capture().read_bytes())[0]


def shown(deadlens, record, *options):
    return deadlens("show", *options, stdin=json.dumps(record)).stdout


def test_the_report_tells_cause_cycle_victim_and_fix_in_that_order(deadlens):
    case = capture().parent
    text = deadlens("error.log", "--schema", "schema.sql", cwd=case).stdout
    assert text.startswith("error.log:1: fk-parent-upgrade (likely)\n")
    parts = [
        "fk_comments_post",
        "(1) app@127.0.0.1, connection 47, transaction 138830",
        "holds a shared lock on `posts` row `id = 38352`",
        "wants an exclusive lock on the same row, blocked by (2)",
        "runs update posts p1_0 set comment_count",
        "(2) rolled back",
        "victim: (2) was rolled back: ",
        "evidence: ",
        "help: 1. ",
        "Cost: ",
        "deadlens explain fk-parent-upgrade",
    ]
    assert re.search(".*".join(map(re.escape, parts)), unwrapped(text))


def test_reports_fit_80_columns_and_use_no_innodb_notation(deadlens):
    for path in STATUSES:
        text = deadlens("show", "--schema", path.with_name("schema.sql"), stdin=path.read_bytes())
        for line in text.stdout.split("\n"):
            assert width(line) <= 80 and line == line.rstrip(), (path, line)
        if "markers" not in str(path):
            assert not re.search(r"\block.mode|heap no|rec but not gap|supremum", text.stdout)


@pytest.mark.parametrize("word", ["x" * 300, "한글" * 90, "a한" * 100, "ab " * 100, "\x1b" * 60])
def test_wrapping_loses_nothing(deadlens, record, word):
    record["transactions"][0]["statement"] = f"select {word} from t"
    text = shown(deadlens, record)
    assert max(map(width, text.split("\n"))) <= 80
    assert "".join(f"select{word}fromt".replace("\x1b", r"\x1b").split()) in "".join(text.split())


def test_colour_changes_nothing_else(deadlens):
    plain = deadlens("show", *LOGS).stdout
    coloured = deadlens("show", "--color=always", *LOGS).stdout
    assert "\x1b" not in plain and COLOUR.search(coloured)
    assert [x.rstrip() for x in COLOUR.sub("", coloured).split("\n")] == plain.split("\n")


def test_what_is_inferred_missing_or_guessed_is_said(deadlens):
    old = capture(server="mysql-5.7").read_text()
    text = unwrapped(deadlens("show", stdin=re.sub(".*WE ROLL BACK.*", "", old)).stdout)
    assert "holds a shared lock on `posts` row `38352` (inferred)" in text
    assert "the input lacks the victim line" in text
    assert "Keys are guessed" in text


def test_a_request_that_only_queues_is_not_told_as_a_holder(deadlens):
    assert "queued behind" in unwrapped(deadlens(capture("row-order-through-queue")).stdout)


def test_earlier_statements_point_at_the_one_that_took_the_lock(deadlens, record):
    record["transactions"][0]["earlier_statements"] = [
        {"statement": f"insert into t{n} values (1)", "error": 0, "took_lock": n == 1}
        for n in range(9)
    ]
    text = unwrapped(shown(deadlens, record))
    assert "insert into t1 values (1) ^ this took the lock ran 2 more" in text
    assert "insert into t8 values (1) runs update posts" in text


def test_a_cycle_of_205_shows_its_ends_and_its_victim(deadlens, record):
    record["transactions"] = [record["transactions"][0] | {"number": n + 1} for n in range(205)]
    record["edges"] = [{"waiter": n + 1, "blocker": (n + 1) % 205 + 1} for n in range(205)]
    text = shown(deadlens, record | {"victim": 100})
    headings = re.findall(r"^\(\d+\)(?: to \(\d+\)| rolled back)?", text, re.M)
    assert headings == ["(1)", "(2) to (99)", "(100) rolled back", "(101) to (204)", "(205)"]


def test_a_lock_of_600_records_shows_the_contested_one(deadlens, record):
    held = record["transactions"][0]["holds"][0]["records"]
    held[:0] = [{"heap_no": n, "key": [{"value": str(n)}]} for n in range(10, 609)]
    assert "row `38352`, and on 599 more rows" in unwrapped(shown(deadlens, record))


def test_a_long_statement_keeps_both_ends(deadlens, record):
    record["transactions"][0]["statement"] = "update t set " + "a = '한', " * 250 + "where id = 7"
    text = unwrapped(shown(deadlens, record))
    assert re.search(r"update t set a = .* more bytes in --format json .* where id = 7", text)
    assert "\\x" not in text


def test_no_deadlock_is_said_only_when_it_is_known(deadlens, tmp_path):
    quiet = tmp_path / "quiet.log"
    quiet.write_text("2027-01-02T16:57:54.649461Z 0 [System] [MY-010931] [Server] ready\n")
    assert deadlens("quiet.log", cwd=tmp_path).stdout == (
        "No deadlock in quiet.log (an error log, 1 line).\n"
    )
    assert deadlens("show", "--format", "jsonl", quiet).stdout == ""
    assert deadlens("show", quiet, tmp_path / "absent.log", status=2).stdout == ""


def test_an_output_file_is_private(deadlens, tmp_path):
    report = tmp_path / "report.txt"
    deadlens("show", capture(), "--output", report)
    assert report.read_text() == deadlens("show", capture()).stdout
    assert stat.S_IMODE(report.stat().st_mode) == 0o600


def tsv_rows(text):
    header, *rows = (line.split("\t") for line in text.rstrip("\n").split("\n"))
    assert all(len(row) == len(header) for row in rows)
    return [dict(zip(header, row)) for row in rows]


@pytest.mark.parametrize(
    "printed, number", [("138830", 138830), ("1 5", 2**32 + 5), ("2A8F", 0x2A8F), ("0x7fc48a", 0)]
)
def test_tsv_gives_any_transaction_id_as_a_number(deadlens, record, printed, number):
    record["transactions"][0]["id"] = printed
    assert tsv_rows(shown(deadlens, record, "--format", "tsv"))[0]["txn_id"] == str(number)


def test_tsv_has_the_values_of_pt_deadlock_logger(deadlens, new_server):
    server = new_server("mysql-5.7.20")
    play(server, Scenario.lab("fk-comment-count"))
    dsn = f"h=127.0.0.1,P={server.port},u=root,F=/dev/null"
    command = ["pt-deadlock-logger", "--config", "/dev/null", "--no-version-check"]
    command += ["--tab", "--iterations", "1", dsn]
    logged = subprocess.run(command, env=deadlens.env, capture_output=True, text=True, check=True)
    theirs = tsv_rows(logged.stdout)
    ours = tsv_rows(deadlens("fetch", *server.args, "--format", "tsv").stdout)
    assert len(ours) == 2 and list(ours[0]) == list(theirs[0])
    # It reads only the ids of MySQL 5.0, and writes 0 for any other.
    assert [row | {"txn_id": "0", "server": "127.0.0.1"} for row in ours] == theirs
    assert ours[0]["server"] == server.sql("SELECT @@hostname")[0][0]


PT_TABLE = """CREATE TABLE deadlocks (
    server CHAR(20) NOT NULL, ts TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP,
    thread INT UNSIGNED NOT NULL, txn_id BIGINT UNSIGNED NOT NULL,
    txn_time SMALLINT UNSIGNED NOT NULL, user CHAR(16) NOT NULL, hostname CHAR(20) NOT NULL,
    ip CHAR(15) NOT NULL, db CHAR(64) NOT NULL, tbl CHAR(64) NOT NULL, idx CHAR(64) NOT NULL,
    lock_type CHAR(16) NOT NULL, lock_mode CHAR(1) NOT NULL, wait_hold CHAR(1) NOT NULL,
    victim TINYINT UNSIGNED NOT NULL, query TEXT NOT NULL)"""


def test_tsv_loads_into_the_table_of_pt_deadlock_logger(deadlens, mariadb, record, tmp_path):
    record["transactions"][0]["statement"] = "select '\\N\\',\n\t'한'"
    record["time"] = None
    (tmp_path / "odd.jsonl").write_text(json.dumps(record))
    deadlens("show", "--format", "tsv", tmp_path / "odd.jsonl", *LOGS, "-o", tmp_path / "rows.tsv")
    rows = mariadb.sql(
        "CREATE OR REPLACE DATABASE percona_schema",
        "USE percona_schema",
        PT_TABLE,
        f"LOAD DATA INFILE '{tmp_path}/rows.tsv' IGNORE INTO TABLE deadlocks IGNORE 1 LINES",
        "SELECT thread, txn_id, tbl, victim, query FROM deadlocks",
    )
    assert len(rows) == len(tsv_rows((tmp_path / "rows.tsv").read_text()))
    assert rows[0] == (
        47,
        138830,
        "posts",
        0,
        "select '\\N\\', '한'",
    )
