"""`id` names an event, and `fingerprint` names its kind."""

import re
from collections import defaultdict

import pytest

from support import TESTDATA

LAB = TESTDATA / "lab"
CASES = sorted(path.parent for path in LAB.glob("*/*/error.log"))
UPDATE = "UPDATE accounts SET balance = balance + 5 WHERE id = 1"
DELETE = "DELETE FROM accounts WHERE id = 2"


def member(n, statement=UPDATE, **changes):
    parts = dict(id=100 + n, thread=n, handle=9000 + n, query=500 + n, active=0, heap=n + 2)
    parts |= dict(table="`bank`.`accounts`", index="PRIMARY", mode="X locks rec but not gap")
    return """*** (#) TRANSACTION:
TRANSACTION {id}, ACTIVE {active} sec starting index read
LOCK WAIT 3 lock struct(s), heap size 1128, 2 row lock(s)
MySQL thread id {thread}, OS thread handle {handle}, query id {query} localhost app updating
{statement}
*** (#) WAITING FOR THIS LOCK TO BE GRANTED:
RECORD LOCKS space id 2 page no 4 n bits 72 index {index} of table {table} \
trx id {id} lock_mode {mode} waiting
Record lock, heap no {heap}
""".format(
        statement=statement, **(parts | changes)
    )


@pytest.fixture
def identify(deadlens):
    def run(*members, time="2024-05-06 07:08:09"):
        text = "".join(text.replace("(#)", f"({n})") for n, text in enumerate(members, 1))
        report = f"LATEST DETECTED DEADLOCK\n{time} 0x7f\n{text}*** WE ROLL BACK TRANSACTION (1)\n"
        (deadlock,) = deadlens.deadlocks("show", stdin=report)
        return deadlock

    return run


def test_the_hashes_are_pinned(identify):
    """Users' baselines and histories hold these."""
    deadlock = identify(member(1), member(2, DELETE))
    assert [each["normalised"] for each in deadlock["transactions"]] == [
        "update accounts set balance = balance + ? where id = ?",
        "delete from accounts where id = ?",
    ]
    assert (deadlock["id"], deadlock["fingerprint"]) == ("b81988c473d7f376", "62bfc15136afefa9")


@pytest.mark.parametrize(
    "members",
    [
        [member(3, DELETE), member(4)],
        [member(1), member(2, DELETE), member(3), member(4, DELETE), member(5)],
        [member(1, "/* job 7 */ " + UPDATE.replace("5", "-0.25")), member(2, DELETE)],
        [member(1, UPDATE.replace("acc", "b2.acc"), table="`b2`.`accounts`"), member(2, DELETE)],
        [member(1, table="`bank`.`accounts` /* Partition `p1` */"), member(2, DELETE)],
        [member(1, mode="X"), member(2, DELETE)],
    ],
    ids=["order", "repeats", "literals", "database", "partition", "scope"],
)
def test_the_same_kind(identify, members):
    first, second = identify(member(1), member(2, DELETE)), identify(*members)
    assert first["fingerprint"] == second["fingerprint"]


def test_other_kinds(identify):
    others = [
        member(2),
        member(2, DELETE),
        member(2, UPDATE.replace("+", "-")),
        member(2, UPDATE.replace("id", "owner")),
        member(2, table="`bank`.`ledger`"),
        member(2, index="by_owner"),
        member(2, mode="S"),
    ]
    assert len({identify(member(1), other)["fingerprint"] for other in others}) == len(others)


def test_the_servers_cut_makes_no_new_kind(identify):
    def kind(statement):
        room = 1023 - len(member(1).splitlines(True)[3])  # what the thread line leaves
        members = [member(n, statement[:room]) for n in (1, 2)]
        return identify(*members)["fingerprint"]

    update = "UPDATE notes SET title = '{}', body = '{}', seen = seen + 1, at = NOW() WHERE id = 1"
    assert len({kind(update.format("t" * n, "b" * 860)) for n in range(10, 100, 7)}) == 1
    rows = ("(" + "7" * digits + ", 'x')" for digits in range(1, 9))
    inserts = ["INSERT INTO notes VALUES " + ",".join([row] * n) for row in rows for n in (1, 200)]
    assert len(set(map(kind, inserts))) == 1


def test_an_id_ignores_what_differs_between_two_prints_of_one_event(identify):
    first = identify(member(1, "SELECT 'é😀' FOR UPDATE"), member(2))
    again = identify(
        member(2, active=1), member(1, "SELECT 'é????' FOR UPDATE"), time="2024-05-06 16:08:09"
    )
    assert first["id"] == again["id"]


def test_reused_transaction_ids_give_new_event_ids(identify):
    changes = [{}, {"thread": 8}, {"handle": 8}, {"query": 8}, {"heap": 8}]
    changes += [{"statement": UPDATE + "0"}]
    ids = {identify(member(1), member(2, **change))["id"] for change in changes}
    assert len(ids) == len(changes)


def test_pastes_without_ids_are_told_apart(identify):
    def sparse(statement, **options):
        members = [re.sub(r"query id \d+", "query id ...", member(n, statement)) for n in (1, 2)]
        return identify(*members, **options)["id"]

    ids = [
        sparse(UPDATE),
        sparse(UPDATE.replace("5", "6")),
        sparse(UPDATE, time="2024-05-07 1:02:03"),
    ]
    assert len(set(ids)) == 3


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.parent.name}-{case.name}")
def test_the_status_and_both_forms_of_the_log_agree(deadlens, case):
    log = (case / "error.log").read_bytes()
    headless = re.sub(rb"(?m)^\S+Z \d+ \[Note\] \[MY-.*\n", b"", log)
    texts = [(case / "input.txt").read_bytes(), log, headless]
    reports = [deadlock for text in texts for deadlock in deadlens.deadlocks("show", stdin=text)]
    assert len(reports) == 3
    assert len({(report["id"], report["fingerprint"]) for report in reports}) == 1


def test_a_kind_is_the_same_on_every_server_and_with_a_schema(deadlens):
    kinds = defaultdict(list)
    for case in (LAB / "fk-comment-count").glob("*/"):
        for options in ([], ["--schema", case / "schema.sql"]) if case.is_dir() else ():
            (deadlock,) = deadlens.deadlocks("show", case / "input.txt", *options)
            kinds[deadlock["fingerprint"]].append(case.name)
    assert [len(servers) for servers in kinds.values()] == [10]
