"""What `deadlens explain` prints is played on real servers: it deadlocks, and its cure does not."""

import re

import pytest

from support import servers
from support.scenario import Player, Scenario, play
from support.servers import MARIADB, MYSQL_57

EVERYWHERE = [
    "fk-parent-upgrade",
    "shared-upgrade",
    "duplicate-key",
    "upsert",
    "source-read",
    "fk-check-order",
    "unindexed-scan",
    "gap-insert",
    "index-order",
    "table-order",
    "row-order",
]
SERVERS = {
    **dict.fromkeys(EVERYWHERE, servers.ALL),
    "auto-inc": [MYSQL_57, MARIADB],
    "table-lock": [MYSQL_57, MARIADB],
    "queued-waiter": [MYSQL_57],
    "search-too-deep": [MYSQL_57],
}
PLAYS = [(server, pattern) for pattern in SERVERS for server in SERVERS[pattern]]


def entry(deadlens, pattern):
    return deadlens.json("explain", pattern)["patterns"][0]


def scenario(reproduction, steps):
    return Scenario.parse(f"-- schema: remedies\n\n{reproduction['setup']}\n{reproduction[steps]}")


def test_every_pattern_is_played(deadlens):
    catalogue = deadlens.json("explain")["patterns"]
    assert {each["id"] for each in catalogue} == set(SERVERS)
    limited = {each["id"] for each in catalogue if each["reproduction"]["needs"]}
    assert limited == set(SERVERS) - set(EVERYWHERE)


@pytest.mark.parametrize("server, pattern", PLAYS, indirect=["server"])
def test_the_first_remedy_cures_the_reproduction(deadlens, server, new_server, pattern):
    described = entry(deadlens, pattern)
    reproduction, first = described["reproduction"], described["remedies"][0]
    with Player(server, scenario(reproduction, "steps")) as player:
        player.await_victim()
        diagnosis = deadlens.deadlocks("fetch", *server.args)[0]["diagnosis"]
    assert diagnosis["pattern"] == pattern
    assert diagnosis["remedies"][0]["id"] == first["id"]

    if reproduction["cured"] is None:
        name, value = re.search(r"Set (\w+) = (\w+)", first["text"]).groups()
        cured = play(new_server(server.name, f"--{name}={value}"), scenario(reproduction, "steps"))
    else:
        cured = play(server, scenario(reproduction, "cured"))
    assert cured.victims == {}


def test_optimistic_locking_does_not_cure_the_parent_upgrade(deadlens, mysql84):
    reproduction = entry(deadlens, "fk-parent-upgrade")["reproduction"]
    versioned = scenario(reproduction, "steps")
    versioned.setup.append("ALTER TABLE posts ADD version INT NOT NULL DEFAULT 0")
    for step in versioned.steps[2:]:
        step.sql = step.sql.replace(" WHERE ", ", version = 1 WHERE version = 0 AND ")
    assert len(play(mysql84, versioned).victims) == 1


@pytest.mark.parametrize("server", [servers.MYSQL_84, MARIADB], indirect=True)
def test_suggested_sql_runs_whatever_the_names_and_values(deadlens, server):
    table, column, key = "`a``; DROP TABLE b; --`", "`it's ``x`", r"'o''; \\ --'"
    awkward = Scenario.parse(
        f"-- schema: remedies\n\nCREATE TABLE {table} ({column} VARCHAR(20) PRIMARY KEY, n INT);\n"
        f"INSERT INTO {table} VALUES ({key}, 0), ('other', 0);\n"
        f"T[1..2]: SELECT n FROM {table} WHERE {column} = {key} LOCK IN SHARE MODE;\n"
        f"T[1..2]: UPDATE {table} SET n = 1 WHERE {column} = {key};\n"
    )
    play(server, awkward)
    remedies = deadlens.deadlocks("fetch", *server.args)[0]["diagnosis"]["remedies"]
    sql = {remedy["id"]: remedy.get("sql") for remedy in remedies}
    assert server.sql(sql["lock-for-update"], database="remedies") == [(1,)]
    server.sql(sql["optimistic-locking"], f"SELECT version FROM {table}", database="remedies")


@pytest.mark.parametrize("server", [MYSQL_57, servers.MYSQL_84, MARIADB], indirect=True)
def test_the_suggested_index_cures_the_scan(deadlens, server):
    scan = scenario(entry(deadlens, "unindexed-scan")["reproduction"], "steps")
    assert play(server, scan).victims
    scan.setup.append(
        deadlens.deadlocks("fetch", *server.args)[0]["diagnosis"]["remedies"][0]["sql"]
    )
    assert play(server, scan).victims == {}
