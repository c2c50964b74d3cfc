"""The filters that show, summary and check share."""

import json
from datetime import datetime, timedelta, timezone

import pytest

from support.outputs import as_jsonl, capture, unwrapped

DEADLOCKS = {
    "a": ("2027-01-01T23:59:59.500000Z", "shop", "orders", "web", "row-order", "aa11"),
    "b": ("2027-01-02T00:30:00+09:00", "shop", "stock", "cron", "gap-insert", "aa22"),
    "c": ("2027-01-02T12:00:30", "blog", "orders", "web", "gap-insert", "bb33"),
    "d": ("2027-01-03T00:00:00Z", "blog", "posts", "Web", "unknown", "cc44"),
}


def variant(record, name, time, database, table, user, pattern, fingerprint):
    text = json.dumps(record).replace('"sns"', f'"{database}"').replace('"posts"', f'"{table}"')
    record = json.loads(text) | {"id": name, "time": time, "fingerprint": fingerprint * 4}
    record["transactions"][1]["user"] = user
    record["diagnosis"]["pattern"] = pattern
    return record


@pytest.fixture
def history(deadlens):
    [record] = deadlens.deadlocks("show", capture())
    return [variant(record, name, *facts) for name, facts in DEADLOCKS.items()]


def kept(deadlens, history, *options, **keywords):
    found = deadlens.deadlocks("show", *options, stdin=as_jsonl(history), **keywords)
    return "".join(deadlock["id"] for deadlock in found)


@pytest.mark.parametrize(
    "options, wanted",
    [
        ("--since 2027-01-02", "bcd"),
        ("--since 2027-01-02T00:00Z", "cd"),
        ("--until 2027-01-01T16:00:00Z", "b"),
        ("--until 2027-01-01", "a"),
        ("--until 2027-01-02T12:00", "abc"),
        ("--until 2027-01-02T12:00:29", "ab"),
        ("--since 2027-01-02 --until 2027-01-02", "bc"),
        ("--database shop", "ab"),
        ("--table ORDERS", "ac"),
        ("--table blog.orders", "c"),
        ("--table stock --table posts", "bd"),
        ("--table orders --database shop", "a"),
        ("--user web", "ac"),
        ("--user web --redact", "ac"),
        ("--pattern gap-insert,unknown", "bcd"),
        ("--fingerprint aa", "ab"),
        ("--fingerprint aa --pattern gap-insert", "b"),
        ("--table order", ""),
    ],
)
def test_every_command_keeps_the_same_deadlocks(deadlens, history, options, wanted):
    assert kept(deadlens, history, *options.split()) == wanted
    for command in ("summary", "check"):
        status = int(command == "check" and wanted != "")
        result = deadlens.json(command, *options.split(), stdin=as_jsonl(history), status=status)
        assert result["total"] == len(wanted)


def test_an_age_counts_back_from_now(deadlens, history):
    now = datetime.now(timezone(timedelta(hours=9)))
    for deadlock, hours, zoned in zip(history, [1, 3, 1, 3], [True, True, False, False]):
        time = now - timedelta(hours=hours)
        deadlock["time"] = (
            time.astimezone(timezone.utc) if zoned else time.replace(tzinfo=None)
        ).isoformat()
    assert kept(deadlens, history, "--since", "2h", env={"TZ": "KST-9"}) == "ac"


@pytest.mark.parametrize("command", ["show", "summary", "check"])
def test_a_deadlock_with_no_time_is_kept_and_mentioned(deadlens, history, command):
    history[0]["time"] = None
    done = deadlens(command, "--since", "2030-01-01", stdin=as_jsonl(history), status=None)
    assert "kept 1 deadlock with no time" in done.stderr
    assert "row-order" in done.stdout and "gap-insert" not in done.stdout


def test_a_redacted_deadlock_is_kept_by_a_filter_on_users_and_mentioned(deadlens):
    redacted = deadlens("show", "--redact", "--format", "jsonl", capture()).stdout
    assert "kept 1 redacted" in deadlens("check", "--user", "x", stdin=redacted, status=1).stderr


def test_filtered_out_is_not_told_as_no_deadlock(deadlens, history):
    said = deadlens("show", "--table", "none", stdin=as_jsonl(history)).stdout
    assert unwrapped(said).startswith("None of the 4 deadlocks in standard input")


@pytest.mark.parametrize(
    "options, message",
    [
        (["--since", "01/02/2027"], "--since cannot be '01/02/2027'"),
        (["--until", "2027-01-02 noon"], "--until cannot be"),
        (["--since", "2027-02-30"], "--since cannot be"),
        (["--since", "99999999999999999w"], "--since cannot be"),
        (["--since", "2027-01-03", "--until", "2027-01-02"], "later than --until"),
        (["--pattern", "gap-insrt"], "did you mean gap-insert?"),
        (["--fingerprint", "xyz"], "--fingerprint cannot be"),
        (["--table", ""], "--table needs a value"),
    ],
)
def test_a_filter_that_could_match_nothing_is_an_error(deadlens, options, message):
    assert message in deadlens("check", capture(), *options, status=2).stderr
