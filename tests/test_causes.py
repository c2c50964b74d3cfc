"""Each scenario is played on real servers, and its cause is named from three kinds of evidence.

`pattern` is what a scenario was built to do. `also-fits` names the look-alikes that the bare report
cannot rule out, and `undecided` the one that even the schema cannot. Both are model-labelled."""

from dataclasses import replace

import pytest

from support import TESTDATA, servers
from support.scenario import Player, Scenario, Step, play

SCENARIOS = {path.stem: Scenario.load(path) for path in (TESTDATA / "scenarios").glob("*.sql")}
IGNORING = "INSERT IGNORE INTO"
PLAYS = [
    (server, name)
    for server in servers.ALL
    for name in sorted(SCENARIOS)
    if server not in SCENARIOS[name].headers.get("skip", "")
]


def definitions(server, schema):
    tables = server.sql("SHOW FULL TABLES WHERE Table_type = 'BASE TABLE'", database=schema)
    shown = (server.sql(f"SHOW CREATE TABLE `{row[0]}`", database=schema) for row in tables)
    return "".join(f"{rows[0][1]};\n" for rows in shown)


def assert_names(diagnosis, pattern, look_alikes):
    assert diagnosis["pattern"] in (pattern, *look_alikes.split(", ")), diagnosis
    assert diagnosis["pattern"] == pattern or diagnosis["confidence"] != "confirmed", diagnosis


@pytest.mark.parametrize("server, name", PLAYS, indirect=["server"])
def test_the_cause_is_named(deadlens, server, name, tmp_path):
    scenario = SCENARIOS[name]
    with Player(server, scenario) as player:
        victim = player.await_victim()
        status = server.sql("SHOW ENGINE INNODB STATUS")[0][2]
        (fetched,) = deadlens.deadlocks("fetch", *server.args)
    (tmp_path / "schema.sql").write_text(definitions(server, player.schema))
    (bare,) = deadlens.deadlocks("show", stdin=status)
    (informed,) = deadlens.deadlocks("show", "--schema", tmp_path / "schema.sql", stdin=status)

    pattern, undecided = scenario.header("pattern", server), scenario.header("undecided", server)
    assert_names(bare["diagnosis"], pattern, scenario.header("also-fits", server))
    assert_names(informed["diagnosis"], pattern, undecided)
    assert_names(fetched["diagnosis"], pattern, undecided)
    assert bare["transactions"][bare["victim"] - 1]["thread_id"] == victim
    assert_sql_remedies_cure(server, scenario, fetched["diagnosis"]["remedies"])


def assert_sql_remedies_cure(server, scenario, remedies):
    """READ COMMITTED and a new index are offered only where they help."""
    sql = {remedy["id"]: remedy.get("sql") for remedy in remedies}
    if "read-committed" in sql:
        headers = scenario.headers | {"isolation": "READ COMMITTED"}
        # With no gap locked, a second insert of one key becomes a duplicate to handle.
        steps = [replace(s, sql=s.sql.replace("INSERT INTO", IGNORING)) for s in scenario.steps]
        assert not play(server, replace(scenario, headers=headers, steps=steps)).victims
    if sql.get("add-index"):
        setup = [*scenario.setup, sql["add-index"]]
        assert not play(server, replace(scenario, setup=setup)).victims


def comment_or_share(first_step):
    """The comment counter's tables and updates, after another first step."""
    scenario = Scenario.lab("fk-comment-count")
    scenario.setup.append("CREATE TABLE copies (content TEXT)")
    for step in scenario.steps[:2]:
        step.sql = first_step or step.sql
    return scenario


@pytest.mark.parametrize("server", servers.MYSQL, indirect=True)
@pytest.mark.parametrize(
    "first_step, pattern",
    [
        (None, "fk-parent-upgrade"),
        ("SELECT * FROM posts WHERE id = 38352 LOCK IN SHARE MODE", "shared-upgrade"),
        ("INSERT INTO copies SELECT content FROM posts WHERE id = 38352", "source-read"),
        ("INSERT IGNORE INTO posts VALUES (38352, 0, 0, '', NOW(), 1)", "duplicate-key"),
    ],
)
def test_earlier_statements_confirm_one_of_four_look_alikes(deadlens, server, first_step, pattern):
    scenario = comment_or_share(first_step)
    with Player(server, scenario) as player:
        player.await_victim()
        (deadlock,) = deadlens.deadlocks("fetch", *server.args)
    diagnosis = deadlock["diagnosis"]
    assert (diagnosis["pattern"], diagnosis["confidence"]) == (pattern, "confirmed")
    assert diagnosis["alternatives"] == []
    took = [
        s["statement"]
        for t in deadlock["transactions"]
        for s in t["earlier_statements"]
        if s["took_lock"]
    ]
    assert sorted(took) == sorted(step.sql for step in scenario.steps[:2])


def test_a_child_of_another_parent_is_not_blamed(deadlens, mysql84):
    scenario = comment_or_share("SELECT * FROM posts WHERE id = 38352 FOR SHARE")
    other_post = "INSERT INTO comments (content, post_id, user_id) VALUES ('38352', 38351, 1)"
    scenario.steps[:0] = [Step(name, other_post) for name in "AB"]
    with Player(mysql84, scenario) as player:
        player.await_victim()
        (deadlock,) = deadlens.deadlocks("fetch", *mysql84.args)
    assert deadlock["diagnosis"]["pattern"] == "shared-upgrade"
    for transaction in deadlock["transactions"]:
        assert [s["took_lock"] for s in transaction["earlier_statements"]] == [False, True]
