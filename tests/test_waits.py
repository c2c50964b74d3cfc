"""deadlens waits, against connections that really wait."""

import pytest

from support.outputs import unwrapped, validate, width
from support.scenario import Player, Scenario
from support.servers import MYSQL, MYSQL_57, MYSQL_84, query
from support.waiting import wait_until

on_mysql8 = pytest.mark.parametrize("server", MYSQL[1:], indirect=True)

TABLES = """-- schema: tickets

CREATE TABLE seats (id INT PRIMARY KEY, day DATE, owner VARCHAR(20), KEY by_day (day));
INSERT INTO seats (id, day) VALUES (70001, '2024-03-15'), (70002, '2024-03-16'), (70003, NULL);
"""
HOLD = "SELECT * FROM seats WHERE id = 70001 FOR UPDATE"
CHAIN = f"""
A: {HOLD};
B: UPDATE seats SET owner = 'bea' WHERE id = 70002;
C: UPDATE seats SET owner = 'cai' WHERE id = 70003;
B: UPDATE seats SET owner = 'bea' WHERE id = 70001;
C: UPDATE seats SET owner = 'cai' WHERE id = 70002;
D: UPDATE seats SET owner = 'dov' WHERE id = 70003;
"""
MIGRATION = """
A: SELECT * FROM seats;
B: ALTER TABLE seats ADD price INT;
C: SELECT * FROM seats;
"""
NAMED = """
A: SELECT GET_LOCK('seats:70001', 0);
B: SELECT GET_LOCK('seats:70001', 500);
"""


def playing(server, steps):
    return Player(server, Scenario.parse(TABLES + steps))


def waits(deadlens, *args):
    document = deadlens.json("waits", *args)
    validate("waits", document)
    return document


def tree(document, player):
    """Each session as its name, depth and blockers."""
    names = {thread: name for name, thread in player.thread_ids.items()} | {None: "?"}

    def blockers(session):
        found = session["waits"]["blocked_by"] if session["waits"] else []
        return "".join(sorted(names[blocker["thread_id"]] for blocker in found))

    return [(names[s["thread_id"]], s["depth"], blockers(s)) for s in document["sessions"]]


def key(session):
    return [(part["column"], part["value"]) for part in session["waits"]["key"]]


def test_nobody_waits(deadlens, server):
    with playing(server, f"A: {HOLD};"):
        document = waits(deadlens, *server.args)
        assert "No connection is waiting" in deadlens("waits", *server.args).stdout
    assert (document["waiting"], document["sessions"], document["kill"]) == (0, [], None)


def test_idle_holder_behind_a_chain_of_three(deadlens, server):
    with playing(server, CHAIN) as player:
        document = waits(deadlens, *server.args)
        text = deadlens("waits", *server.args).stdout
        assert not any(player.clients[name].is_idle() for name in "BCD")  # nothing was killed
    assert tree(document, player) == [("A", 0, ""), ("B", 1, "A"), ("C", 2, "B"), ("D", 3, "C")]
    root, first = document["sessions"][:2]
    assert root["idle"] and root["transaction"]["age_seconds"] >= 0
    assert root["last_statements"] == (None if server.is_mariadb else [HOLD])
    assert key(first) == [("id", "70001")]
    wait = first["waits"]
    assert wait["timeout_assumed"] == (server.name not in MYSQL[1:])
    assert wait["waited_seconds"] + wait["seconds_left"] == (50 if wait["timeout_assumed"] else 200)
    kill = f"KILL {player.thread_ids['A']};"
    assert (document["kill"]["statement"], document["kill"]["frees"]) == (kill, 3)
    assert kill in text and "idle for" in text and "`seats` row `id = 70001`" in unwrapped(text)
    assert max(map(width, text.splitlines())) <= 80


def test_a_pile_up_hangs_under_its_holder(deadlens, server):
    with playing(server, f"A: {HOLD};\nT[1..12]: {HOLD};") as player:
        document = waits(deadlens, *server.args)
        assert "and 7 more" in deadlens("waits", *server.args).stdout
    assert [place[1:] for place in tree(document, player)] == [(0, "")] + [(1, "A")] * 12


def test_a_gap_with_a_typed_key(deadlens, server):
    steps = """
A: SELECT * FROM seats FORCE INDEX (by_day) WHERE day = '2024-03-01' FOR UPDATE;
B: INSERT INTO seats (id, day) VALUES (5, '2024-03-02');"""
    with playing(server, steps):
        waiter = waits(deadlens, *server.args)["sessions"][1]
    assert waiter["waits"]["scope"] == "insert-intention"
    assert key(waiter) == [("day", "2024-03-15"), ("id", "70001")]


def test_a_waiter_that_has_only_read(deadlens, server):
    steps = f"A: {HOLD};\nB: SELECT * FROM seats WHERE id = 70001 LOCK IN SHARE MODE;"
    with playing(server, steps) as player:
        document = waits(deadlens, *server.args)
    assert tree(document, player) == [("A", 0, ""), ("B", 1, "A")]
    wait = document["sessions"][1]["waits"]
    assert (wait["table"], wait["mode"], wait["key"][0]["value"]) == ("seats", "S", "70001")


def test_two_sharers(deadlens, server):
    share = "SELECT * FROM seats WHERE id = 70001 LOCK IN SHARE MODE"
    with playing(server, f"A: {share};\nB: {share};\nC: {HOLD};") as player:
        document = waits(deadlens, *server.args)
    assert ("C", 1, "AB") in tree(document, player)
    if server.is_mariadb:  # both have the id 0, as any bystander that has only read would
        assert document["kill"] is None
    else:
        assert set(document["kill"]["thread_ids"]) == {player.thread_ids[name] for name in "AB"}


def test_named_lock(deadlens, server):
    with playing(server, NAMED) as player:
        document = waits(deadlens, *server.args)
    assert tree(document, player) == [("A", 0, ""), ("B", 1, "A")]
    wait = document["sessions"][1]["waits"]
    assert (wait["kind"], wait["name"]) == ("named", "seats:70001")
    assert wait["waited_seconds"] + wait["seconds_left"] == 500


@on_mysql8
def test_a_reader_queues_behind_a_blocked_alter(deadlens, server):
    with playing(server, MIGRATION) as player:
        document = waits(deadlens, *server.args)
    assert tree(document, player) == [("A", 0, ""), ("B", 1, "A"), ("C", 2, "B")]
    alter, reader = (session["waits"] for session in document["sessions"][1:])
    assert (alter["kind"], alter["name"], alter["mode"]) == ("metadata", "seats", "EXCLUSIVE")
    assert reader["blocked_by"][0]["queued"]


def test_with_many_holders_it_is_the_alter_that_should_go(deadlens, mysql84):
    with playing(mysql84, "Z: SELECT * FROM seats;" + MIGRATION) as player:
        kill = waits(deadlens, *mysql84.args)["kill"]
    assert kill["statement"] == f"KILL QUERY {player.thread_ids['B']};"


def test_the_advice_for_unseen_metadata_locks_works(deadlens, new_server):
    server = new_server(MYSQL_57)
    with playing(server, MIGRATION) as player:
        document = waits(deadlens, *server.args)
    assert sorted(tree(document, player)) == [("B", 0, ""), ("C", 0, "")]
    server.sql(document["notes"][0].partition("after: ")[2])
    with playing(server, MIGRATION) as player:
        assert tree(waits(deadlens, *server.args), player)[0] == ("A", 0, "")


def test_a_cycle_that_the_server_does_not_break(deadlens, mysql84):
    steps = f"A: {HOLD};\nB: SELECT GET_LOCK('x', 0);\nA: SELECT GET_LOCK('x', 500);\nB: {HOLD};"
    with playing(mysql84, steps) as player:
        document = waits(deadlens, *mysql84.args)
        assert "in a cycle" in deadlens("waits", *mysql84.args).stdout
    assert {(name, by) for name, _, by in tree(document, player)} == {("A", "B"), ("B", "A")}
    assert document["kill"]["frees"] == 1


def test_a_prepared_transaction_with_no_connection(deadlens, new_server):
    server = new_server(MYSQL_84)
    with playing(server, "") as player:
        with server.connect("tickets") as owner:
            for sql in ["XA START 'x'", "DELETE FROM seats", "XA END 'x'", "XA PREPARE 'x'"]:
                query(owner, sql)
        player.step("B", HOLD)
        wait_until(lambda: "XA RECOVER" in unwrapped(deadlens("waits", *server.args).stdout), "XA")
        document = waits(deadlens, *server.args)
    assert tree(document, player) == [("?", 0, ""), ("B", 1, "?")] and document["kill"] is None


def test_process_alone_gives_the_waiters_and_the_grant(deadlens, mysql84):
    login = mysql84.create_user("lean", "pw", "PROCESS ON *.*")
    with playing(mysql84, CHAIN):
        document = waits(deadlens, *login)
    assert document["waiting"] == 3 and document["kill"] is None
    assert "GRANT SELECT ON performance_schema.* TO 'lean'@'%';" in " ".join(document["notes"])


@pytest.mark.parametrize("form", ["text", "json"])
def test_redaction(deadlens, mysql84, form):
    login = mysql84.create_user("lean", "pw", "PROCESS ON *.*", "SELECT ON performance_schema.*")
    secrets = ["7000", "bea", "lean", "root", "localhost", "127.0.0.1"]
    with playing(mysql84, CHAIN + NAMED.replace("A:", "E:").replace("B:", "F:")):
        shown = deadlens("waits", *login, "--format", form).stdout
        hidden = deadlens("waits", *login, "--format", form, "--redact").stdout
    assert all(secret in shown for secret in secrets) and "KILL" in hidden
    assert [secret for secret in secrets if secret in hidden] == []


def test_terminal_escapes_stay_text(deadlens, mariadb):
    with playing(mariadb, f"A: {HOLD};\nB: UPDATE seats SET owner = '\x1b[2J' WHERE id = 70001;"):
        text = deadlens("waits", *mariadb.args).stdout
    assert "\x1b" not in text and "\\x1b[2J" in text
