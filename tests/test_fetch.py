"""deadlens fetch, against deadlocks made on real servers."""

import time
from contextlib import contextmanager
from datetime import datetime

import pytest

from support import TESTDATA
from support.outputs import unwrapped, validate
from support.peers import Relay
from support.scenario import Player, Scenario, Step, play
from support.servers import MARIADB, MYSQL, MYSQL_57, MYSQL_84, query

on_mysql = pytest.mark.parametrize("server", MYSQL, indirect=True)
on_mysql8 = pytest.mark.parametrize("server", MYSQL[1:], indirect=True)

INSERT = "insert into comments (content,post_id,user_id) values ('nice',38352,2)"
UPDATE = "update posts set comment_count = comment_count + 1 where id = 38352"
SHARE = "select id from posts where id = 38352 lock in share mode"
LIKE = "update users set nickname = concat(nickname, '!') where id = {n}"
FAKE_REPORT = """
------------------------
LATEST DETECTED DEADLOCK
------------------------
*** (1) TRANSACTION:
TRANSACTION 999, ACTIVE 3 sec inserting
*** WE ROLL BACK TRANSACTION (1)
------------
TRANSACTIONS
------------
Trx id counter 1000
"""


def on_posts(*before):
    """Two connections each run those statements, and then both update post 38352."""
    scenario = Scenario.lab("fk-comment-count")
    scenario.steps = [
        Step(f"T{n}", sql.replace("{n}", str(n))) for sql in [*before, UPDATE] for n in (1, 2)
    ]
    return scenario


@contextmanager
def deadlocked(server, scenario):
    with Player(server, scenario) as player:
        player.await_victim()
        yield player


def fetch(deadlens, *args):
    document = deadlens.json("fetch", *args)
    validate("deadlock", document)
    (deadlock,) = document["deadlocks"]
    return deadlock


def earlier(deadlock):
    lists = [member["earlier_statements"] for member in deadlock["transactions"]]
    return [found and [item["statement"] for item in found] for found in lists]


def verdict(deadlock):
    return deadlock["diagnosis"]["pattern"], deadlock["diagnosis"]["confidence"]


def awaited_key(deadlock):
    (part,) = deadlock["transactions"][0]["waits"]["records"][0]["key"]
    return part["column"], part["value"], part["guessed"]


def notes(deadlock):
    return " ".join(deadlock.get("notes") or [])


def test_names_the_cause_the_row_and_the_victim(deadlens, server):
    with deadlocked(server, Scenario.lab("fk-comment-count")) as player:
        deadlock = fetch(deadlens, *server.args)
        text = unwrapped(deadlens("fetch", *server.args).stdout)
    assert deadlock["diagnosis"]["pattern"] == "fk-parent-upgrade"
    assert awaited_key(deadlock) == ("id", "38352", False)
    (victim,) = [t for t in deadlock["transactions"] if t["number"] == deadlock["victim"]]
    assert [victim["thread_id"]] == list(player.victims.values())
    assert "fk_comments_post" in text and "`id = 38352`" in text


@on_mysql
@pytest.mark.parametrize(
    "before, pattern", [([INSERT], "fk-parent-upgrade"), ([LIKE, SHARE], "shared-upgrade")]
)
def test_earlier_statements_tell_the_look_alikes_apart(deadlens, server, before, pattern):
    with deadlocked(server, on_posts(*before)):
        deadlock = fetch(deadlens, *server.args)
    assert verdict(deadlock) == (pattern, "confirmed")
    for member in deadlock["transactions"]:
        took = [item["statement"] for item in member["earlier_statements"] if item["took_lock"]]
        assert took == before[-1:]


def test_earlier_statements_on_mariadb_with_performance_schema(deadlens, new_server):
    consumers = (
        f"--performance-schema-consumer-events-statements-{c}=ON" for c in ("current", "history")
    )
    server = new_server(MARIADB, "--performance-schema=ON", *consumers)
    with deadlocked(server, on_posts(INSERT)):
        assert earlier(fetch(deadlens, *server.args)) == [[INSERT]] * 2


@on_mysql
@pytest.mark.parametrize("boundary", [["COMMIT"], ["ROLLBACK"], ["SET autocommit = 1", "BEGIN"]])
def test_only_statements_of_the_same_transaction(deadlens, server, boundary):
    with deadlocked(server, on_posts(SHARE, *boundary, INSERT)) as player:
        for connection in player.clients:
            player.step(connection, "COMMIT")
            player.step(connection, SHARE)
        deadlock = fetch(deadlens, *server.args)
    assert earlier(deadlock) == [[INSERT]] * 2
    assert verdict(deadlock) == ("fk-parent-upgrade", "confirmed")


@on_mysql8
def test_isolation_level(deadlens, server):
    scenario = on_posts(INSERT)
    scenario.headers["isolation"] = "READ COMMITTED"
    with deadlocked(server, scenario):
        members = fetch(deadlens, *server.args)["transactions"]
    assert [member["isolation"] for member in members] == ["READ COMMITTED"] * 2


@on_mysql
def test_a_member_that_still_waits(deadlens, server):
    with deadlocked(server, Scenario.lab("row-ring-of-three")):
        assert {len(found) for found in earlier(fetch(deadlens, *server.args))} == {1}


@on_mysql
def test_statements_inside_a_procedure(deadlens, server):
    with deadlocked(server, Scenario.lab("gap-procedure")):
        for statements in earlier(fetch(deadlens, *server.args)):
            assert [text.split()[0] for text in statements[-2:]] == ["UPDATE", "CALL"]


@on_mysql
def test_a_wait_inside_a_triggers_set(deadlens, server):
    with deadlocked(server, Scenario.load(TESTDATA / "scenarios" / "source-read-in-trigger.sql")):
        assert None not in earlier(fetch(deadlens, *server.args))


def test_a_search_that_went_too_deep(deadlens, new_server):
    server = new_server(MYSQL_57)
    with deadlocked(server, Scenario.lab("too-deep-update-chain")):
        (statements,) = earlier(fetch(deadlens, *server.args))
    assert [text.partition(" WHERE")[0] for text in statements] == ["UPDATE links SET n = 1"]


@on_mysql
def test_a_history_without_its_start_confirms_nothing(deadlens, server):
    with deadlocked(server, on_posts(SHARE, *["select 1"] * 10, INSERT)):
        deadlock = fetch(deadlens, *server.args)
    assert verdict(deadlock)[1] != "confirmed"
    assert "The earlier statements of (1), (2) are" in notes(deadlock)


@on_mysql
def test_a_later_run_of_the_same_statements_is_not_attached(deadlens, server):
    with deadlocked(server, on_posts(SHARE)) as player:
        for client in sorted(player.clients.values(), key=lambda client: client.is_victim):
            for sql in ["COMMIT", "BEGIN", INSERT, UPDATE, "COMMIT"] * 3:
                query(client.connection, sql)
        deadlock = fetch(deadlens, *server.args)
    assert earlier(deadlock) == [None, None]


def test_closed_connections_are_said_to_be_gone(deadlens, server):
    play(server, on_posts(INSERT))
    deadlock = fetch(deadlens, *server.args)
    assert earlier(deadlock) == [None, None]
    assert verdict(deadlock) == ("fk-parent-upgrade", "likely")
    assert ("is off" if server.is_mariadb else "are gone") in notes(deadlock)


def test_each_suggested_grant_adds_what_it_promises(deadlens, server):
    login = server.create_user("lean", "pw", "PROCESS ON *.*")
    grants = ["GRANT REFERENCES ON `sns`.* TO 'lean'@'%';"]
    if not server.is_mariadb:
        grants.append("GRANT SELECT ON performance_schema.* TO 'lean'@'%';")
    with deadlocked(server, on_posts(INSERT)):
        before = fetch(deadlens, *login)
        server.sql(*grants)
        after = fetch(deadlens, *login)
    assert all(grant in notes(before) for grant in grants) and "GRANT" not in notes(after)
    assert awaited_key(before) == (None, "38352", True)
    assert awaited_key(after) == ("id", "38352", False)
    assert "fk_comments_post" in before["diagnosis"]["headline"]
    assert server.is_mariadb or earlier(after) == [[INSERT]] * 2


def test_a_child_that_the_account_cannot_see_is_still_named(deadlens, server):
    play(server, on_posts(INSERT))
    login = server.create_user("lean", "pw", "PROCESS ON *.*", "SELECT ON sns.posts")
    assert "fk_comments_post" in fetch(deadlens, *login)["diagnosis"]["headline"]


def test_names_that_need_quoting(deadlens, server):
    play(server, Scenario.lab("fk-korean-names"))
    assert "소속" in fetch(deadlens, *server.args)["diagnosis"]["headline"]
    play(server, Scenario.lab("table-order-odd-names"))
    for member in fetch(deadlens, *server.args)["transactions"]:
        assert not any(part["guessed"] for part in member["waits"]["records"][0]["key"])


def test_a_dropped_table(deadlens, server):
    play(server, on_posts(INSERT))
    server.sql("DROP DATABASE sns")
    deadlock = fetch(deadlens, *server.args)
    assert awaited_key(deadlock) == (None, "38352", True) and "no longer exists" in notes(deadlock)


def test_reads_only_the_tables_involved(deadlens, server):
    play(server, on_posts(INSERT))
    with Relay(server.port) as relay:
        fetch(deadlens, *server.args, *relay.address, "--ssl-mode=DISABLED")
    assert relay.sent.count(b"SHOW CREATE TABLE") == 2 and b"users" not in relay.sent


@pytest.mark.parametrize("name", [MYSQL_57, MYSQL_84, MARIADB])
def test_a_new_server_in_another_zone(deadlens, new_server, monkeypatch, name):
    monkeypatch.setenv("TZ", "XYZ-5:30")
    server = new_server(name, "--default-time-zone=-03:00")
    quiet = "No deadlock since the server started.\n"
    assert deadlens("fetch", *server.args).stdout == quiet
    assert deadlens.deadlocks("fetch", *server.args) == []

    pasted = on_posts()
    pasted.steps = [
        Step("A", f"insert into comments values (1, '{FAKE_REPORT}', 404, 1)", error=1452),
        Step("A", UPDATE),
        Step("B", f"update posts set content = '{FAKE_REPORT}' where id = 38352"),
    ]
    with Player(server, pasted):
        assert deadlens("fetch", "--raw", *server.args).stdout.count("DETECTED DEADLOCK") == 2
        assert deadlens("fetch", *server.args).stdout == quiet

    start = int(time.time())
    with deadlocked(server, on_posts(INSERT)):
        deadlock = fetch(deadlens, *server.args)
    assert deadlock["time"].endswith("+05:30") and len(deadlock["transactions"]) == 2
    assert start <= datetime.fromisoformat(deadlock["time"]).timestamp() <= time.time()
    assert server.is_mariadb or earlier(deadlock) == [[INSERT]] * 2


def test_raw_is_the_same_event_and_keeps_every_byte(deadlens, server):
    scenario = on_posts(INSERT)
    scenario.steps[-1].sql = "update posts set content = '🙂' where id = 38352"
    play(server, scenario)
    status = deadlens("fetch", "--raw", *server.args).stdout
    assert "'🙂'" in status
    assert deadlens.deadlocks("show", stdin=status)[0]["id"] == fetch(deadlens, *server.args)["id"]


@pytest.mark.parametrize("form", ["text", "json", "jsonl", "tsv", "html", "markdown", "dot"])
def test_every_format_and_its_redaction(deadlens, mysql84, form):
    login = mysql84.create_user("watcher", "pw", "PROCESS ON *.*", "SELECT ON performance_schema.*")
    with deadlocked(mysql84, on_posts(INSERT)):
        assert "38352" in deadlens("fetch", *login, "--format", form).stdout
        hidden = deadlens("fetch", *login, "--format", form, "--redact").stdout
    assert "posts" in hidden
    assert [x for x in ("38352", "nice", "watcher", "127.0.0.1", "localhost") if x in hidden] == []


def test_raw_refuses_to_pretend(deadlens, mariadb):
    for extra in (["--redact"], ["--format", "json"]):
        done = deadlens("fetch", "--raw", *mariadb.args, *extra, status=2)
        assert done.stdout == "" and "--raw" in done.stderr


def test_a_failed_fetch_leaves_the_output_file(deadlens, mariadb, tmp_path):
    path = tmp_path / "report.txt"
    path.write_text("yesterday")
    deadlens("fetch", *mariadb.args, "-pwrong", "--output", path, status=2)
    assert path.read_text() == "yesterday"
