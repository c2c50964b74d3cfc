"""The wait graph and the victim, on captures and on the traps that reports set."""

import json
import re

import pytest

from support.samples import LAB, capture, headless
from support.synthetic import Member, report

MARIADB = "mariadb-10.11"
MARIADB_CASES = sorted(path.parent.name for path in LAB.glob(f"*/{MARIADB}"))


def only(deadlens, text):
    (deadlock,) = deadlens.deadlocks("show", stdin=text)
    return deadlock


def edges(deadlock):
    return {(edge["waiter"], edge["blocker"]): edge for edge in deadlock["edges"]}


def holds(deadlock):
    members = deadlock["transactions"]
    return [[(lock["mode"], lock["inferred"]) for lock in each["holds"]] for each in members]


def true_victim(case, server):
    return json.loads((LAB / case / server / "expected.json").read_text())["deadlocks"][0]["victim"]


@pytest.mark.parametrize("server", ["mysql-8.4", MARIADB])
def test_each_upgrader_holds_its_shared_lock_once(deadlens, server):
    deadlock = only(deadlens, capture(server))
    assert holds(deadlock) == [[("S", False)], [("S", False)]]
    assert set(edges(deadlock)) == {(1, 2), (2, 1)}


def test_the_old_layouts_missing_hold_is_inferred(deadlens):
    deadlock = only(deadlens, capture("mysql-5.7"))
    assert holds(deadlock) == [[("S", True)], [("S", False)]]
    assert [edge.get("inferred", False) for edge in deadlock["edges"]] == [False, True]


@pytest.mark.parametrize("server, queuer", [("mysql-8.4", 1), (MARIADB, 2)])
def test_a_queued_request_is_no_hold(deadlens, server, queuer):
    deadlock = only(deadlens, capture(server, case="row-order-through-queue"))
    assert holds(deadlock)[queuer - 1] == []
    assert [edge["blocker"] for edge in deadlock["edges"] if edge.get("queued")] == [queuer]
    assert len(deadlock["edges"]) == 3


def test_two_members_of_a_longer_cycle_are_not_closed_into_one(deadlens):
    deadlock = only(deadlens, capture("mysql-5.7", case="row-order-through-queue"))
    assert set(edges(deadlock)) == {(1, 2)}
    assert any("third transaction" in note for note in deadlock["notes"])


def test_a_bystanders_lock_goes_to_nobody(deadlens):
    text = capture(MARIADB)
    lock = re.search(r"RECORD LOCKS [^\n]* lock mode S.*?\n\n", text, re.S)[0]
    stranger = re.sub(r"trx id \d+ lock mode S[^\n]*", "trx id 7 lock mode S", lock)
    deadlock = only(deadlens, text.replace(lock, stranger + lock))
    assert holds(deadlock) == [[("S", False)], [("S", False)]]


def test_trx_id_0_is_the_blocker_that_has_no_id(deadlens):
    text = capture(MARIADB)
    reader = re.search(r"TRANSACTION (\d+)", text)[1]
    text = text.replace(f"TRANSACTION {reader}", "TRANSACTION (0x7fc4873ff680)")
    deadlock = only(deadlens, text.replace(f"trx id {reader}", "trx id 0"))
    assert holds(deadlock) == [[("S", False)], [("S", False)]]


def test_mariadbs_basic_report_still_shows_an_upgrade(deadlens):
    basic = re.sub(r"(?s)[^\n]*CONFLICTING WITH:.*?\n\n(?=20)", "", capture(MARIADB))
    deadlock = only(deadlens, basic)
    assert holds(deadlock) == [[("S", True)], [("S", True)]]
    assert deadlock["diagnosis"]["pattern"] == "fk-parent-upgrade"


@pytest.mark.parametrize("case", MARIADB_CASES)
@pytest.mark.parametrize("release", ["always 0", "one too high"])
@pytest.mark.parametrize("form", ["error log", "status"])
def test_mariadbs_wrong_victim_number_is_corrected(deadlens, case, release, form):
    text, victim = capture(MARIADB, case=case), true_victim(case, MARIADB)
    if form == "status":  # which does not name the connection that closed the cycle
        text = re.sub(r"(?m)^\S+ +\S+ \d+ \[Note\] InnoDB: (Transactions deadlock.*)?", "", text)
    members = len(only(deadlens, text)["transactions"])
    printed = 0 if release == "always 0" else victim % members + 1
    head, line, _ = text.rpartition("ROLL BACK TRANSACTION ")
    deadlock = only(deadlens, f"{head}{line}({printed})\n")
    assert (deadlock["victim"], deadlock["printed_victim"]) == (victim, printed or None)


def test_a_headless_report_has_a_victim_only_where_the_weights_settle_it(deadlens):
    assert only(deadlens, headless(capture()))["victim"] is None
    case = "autoinc-copy-waits-for-row"
    deadlock = only(deadlens, headless(capture(case=case)))
    assert deadlock["victim"] == true_victim(case, "mysql-8.4")
    assert "deduced" in deadlock["victim_reason"]


def test_a_cut_report_gets_no_closing_edge_and_no_victim(deadlens):
    text = capture(name="error.log", case="row-ring-of-five")
    deadlock = only(deadlens, text[: text.rindex("\n", 0, text.index("(4) TRANSACTION"))])
    assert set(edges(deadlock)) == {(1, 2), (2, 3)}
    assert deadlock["victim"] is None


def test_a_ring_of_205(deadlens):
    deadlock = only(deadlens, report(1, [Member(key=key) for key in range(205)]))
    assert set(edges(deadlock)) == {(n, n % 205 + 1) for n in range(1, 206)}
    assert deadlock["diagnosis"]["pattern"] == "row-order"
    assert len(deadlock["diagnosis"]["headline"]) < 300
