"""Logs without headings split into the reports that the server made."""

import re

import pytest

from support import TESTDATA, servers
from support.collecting import Collector, append
from support.samples import capture, headless, renumbered
from support.storm import Storm

STORMS = TESTDATA / "storms"


def members(deadlock):
    return tuple((member["id"], member["query_id"]) for member in deadlock["transactions"])


def reports(deadlens, log):
    return [members(deadlock) for deadlock in deadlens.deadlocks("show", stdin=log)]


def ids(deadlens, log):
    return [deadlock["id"] for deadlock in deadlens.deadlocks("show", stdin=log)]


@pytest.mark.parametrize("path", sorted(STORMS.glob("*.log")), ids=lambda path: path.stem)
def test_members_that_fit_several_splits(deadlens, path):
    log = path.read_text()
    headed = reports(deadlens, log)
    assert len(headed) == log.count("WE ROLL BACK")
    assert reports(deadlens, headless(log)) == headed


def test_a_lost_lock_line_loses_no_deadlock(deadlens):
    log = (STORMS / "one-survivor.log").read_text()
    head, _, rest = headless(log).rpartition("RECORD LOCKS")
    found = deadlens.deadlocks("show", stdin=head + rest[rest.index("`") :])
    assert [members(deadlock) for deadlock in found] == reports(deadlens, log)
    assert [deadlock["complete"] for deadlock in found] == [True] * (len(found) - 1) + [False]


def test_collect_waits_for_the_last_member_rather_than_split_wrongly(deadlens, tmp_path):
    log = (STORMS / "one-survivor.log").read_text()
    head, line, rest = headless(log).rpartition("\nTRANSACTION ")
    collector = Collector(deadlens, tmp_path)
    for text in (head, line + rest):
        append(collector.log, text.encode())
        collector.run_silently()
    assert [members(record) for record in collector.records()] == reports(deadlens, log)


def test_a_pair_stands_though_its_lightest_member_was_spared(deadlens):
    log = (STORMS / "one-survivor.log").read_text()
    survivor = reports(deadlens, log)[-1][0][0]
    light = re.sub(rf"(TRANSACTION {survivor},.*\n.*\nLOCK WAIT) \d+", r"\1 1", log)
    assert light != log
    assert reports(deadlens, headless(light)) == reports(deadlens, log)


def test_the_split_regains_step_after_damage(deadlens):
    kinds = [capture(), capture(case="fk-korean-names")]
    texts = [headless(renumbered(kinds[n % 2], n)) for n in range(40)]
    wanted = ids(deadlens, "".join(texts[:20] + texts[21:]))
    texts[20] = texts[20][: texts[20].index("\nTRANSACTION ") + 1]
    found = deadlens.deadlocks("show", stdin="".join(texts))
    assert [d["id"] for d in found if d["complete"]] == wanted
    assert len(found) == 40 and len(found[20]["transactions"]) == 1


@pytest.mark.parametrize("name", [servers.MYSQL_57, servers.MYSQL_84, servers.MYSQL_96])
def test_a_real_storm_splits_without_headings_as_it_does_with_them(deadlens, new_server, name):
    server = new_server(name, "--log-error-verbosity=3")
    with Storm(server) as storm:
        storm.await_deadlocks(1000)
    server.stop()
    log = server.error_log.read_text()
    headed, bare = ids(deadlens, log), ids(deadlens, headless(log))
    assert len(bare) == len(headed) == storm.deadlocks
    assert len(set(bare) & set(headed)) >= len(headed) - 3  # a tie can move a member
