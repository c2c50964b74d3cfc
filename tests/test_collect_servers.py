"""`deadlens collect` against real servers and real storms."""

import random
import re
import time
from collections import Counter

import pytest

from support.collecting import Collector, rotate, stopped
from support.scenario import Player, Scenario
from support.servers import MARIADB, MYSQL_57, MYSQL_84
from support.storm import Storm
from support.waiting import wait_until

COUNTER = "SELECT `COUNT` FROM information_schema.INNODB_METRICS WHERE NAME = 'lock_deadlocks'"


def make_deadlocks(server, count=1):
    """Gives the last victim's connection."""
    for _ in range(count):
        with Player(server, Scenario.lab("fk-comment-count")) as player:
            victim = player.await_victim()
    return victim


def victim_of(record):
    return next(t["thread_id"] for t in record["transactions"] if t["number"] == record["victim"])


def accounted(records):
    return sum(1 + record["missed"] for record in records)


def await_quiet(server):
    """Until the transactions that a storm's last connections left have been rolled back."""
    busy = "SELECT 1 FROM information_schema.PROCESSLIST WHERE db IS NOT NULL"
    wait_until(lambda: not server.sql(busy), "the storm's connections to close")


@pytest.mark.parametrize("name", [MYSQL_84, MARIADB])
def test_a_storm_with_fifty_kills_and_both_rotations(deadlens, new_server, tmp_path, name):
    server = new_server(name, *(["--log-error-verbosity=2"] if name == MYSQL_84 else []))
    collector = Collector(deadlens, tmp_path, "--error-log", server.error_log)
    rng = random.Random(6)
    with Storm(server) as storm:
        for kill in range(50):
            process = collector.start(*(["--follow", "--interval", "5ms"] if kill % 3 else []))
            if kill % 10 == 3:
                rotate(server.error_log)
                time.sleep(rng.random() / 20)
                # A server drops parts of the lines that it prints while it reopens its log.
                with storm.held():
                    server.sql("FLUSH ERROR LOGS")
            if kill % 10 == 8:
                # The server is held still, mid-report or not, so that the rotation drops nothing.
                with stopped(server.process):
                    rotate(server.error_log, copytruncate=True)
            storm.await_deadlocks(storm.deadlocks + rng.randrange(30))
            time.sleep(rng.random() ** 3 / 2)
            process.kill()
            process.wait()
        storm.await_deadlocks(2000)
    collector.run_silently()
    records = collector.records()
    assert collector.errors.read_text() == ""
    assert len(records) == len({record["id"] for record in records}) == storm.deadlocks
    assert collector.metric("collected_total") == storm.deadlocks
    members = Counter(t["thread_id"] for record in records for t in record["transactions"])
    assert Counter(storm.victims) <= members
    if name == MARIADB:
        assert Counter(map(victim_of, records)) == Counter(storm.victims)


@pytest.mark.parametrize("name", [MYSQL_84, MARIADB])
def test_polled_plus_missed_is_the_counter_through_kills(deadlens, new_server, tmp_path, name):
    server = new_server(name)
    collector = Collector(deadlens, tmp_path, *server.args, "--name", "db1")
    with Storm(server) as storm:
        for _ in range(5):
            lines = collector.count_lines()
            process = collector.start("--follow", "--interval", "5ms")
            collector.await_lines(lines + 20)
            process.kill()
            process.wait()
            storm.await_deadlocks(storm.deadlocks + 50)
    await_quiet(server)
    collector.run_silently()
    records = collector.records()
    assert collector.errors.read_text() == ""
    assert len({record["id"] for record in records}) == len(records)
    assert accounted(records) == server.sql(COUNTER)[0][0] == storm.deadlocks
    assert collector.metric("missed_total") == storm.deadlocks - len(records) > 0
    logged = {record["id"] for record in deadlens.deadlocks("show", server.error_log)}
    assert {record["id"] for record in records} <= logged


def test_runs_repeat_nothing_and_count_what_they_missed(deadlens, server, tmp_path):
    collector = Collector(deadlens, tmp_path, *server.args)
    make_deadlocks(server)
    collector.run_silently()
    collector.run_silently()
    victim = make_deadlocks(server, 3)
    collector.run_silently()
    collector.run_silently()
    _, record = collector.records()
    assert victim_of(record) == victim
    assert record["missed"] == (None if server.name == MYSQL_57 else 2)
    assert record["transactions"][0]["waits"]["records"][0]["key"][0]["column"] == "id"
    assert re.search(r"(Z|[-+]\d\d:\d\d)$", record["time"])
    assert record["server"].endswith(f":{server.port}")


def test_lost_state_makes_no_repeat_and_invents_no_misses(deadlens, mariadb, tmp_path):
    collector = Collector(deadlens, tmp_path, *mariadb.args)
    make_deadlocks(mariadb, 2)
    collector.run_silently()
    collector.state.unlink()
    collector.run_silently()
    make_deadlocks(mariadb)
    collector.run_silently()
    assert [record["missed"] for record in collector.records()[1:]] == [0]


@pytest.mark.parametrize("name", [MYSQL_84, MARIADB])
def test_a_follower_reconnects_and_counts_anew_after_a_restart(
    deadlens, new_server, tmp_path, name
):
    server = new_server(name)
    collector = Collector(deadlens, tmp_path, *server.args)
    make_deadlocks(server, 2)
    with collector.following("--interval", "10ms") as process:
        collector.await_lines(1)
        # A server's lives are told apart by the second in which they began.
        wait_until(lambda: int(server.sql("SHOW STATUS LIKE 'Uptime'")[0][1]) > 0, "a later second")
        server.stop()
        wait_until(collector.errors.read_text, "word of the lost connection")
        with stopped(process):
            server.start()
            make_deadlocks(server, 4)
        collector.await_lines(2)
        make_deadlocks(server)
        collector.await_lines(3)
    assert [record["missed"] for record in collector.records()] == [1, 3, 0]


def test_a_counter_that_is_reset_or_off_gives_no_false_count(deadlens, new_server, tmp_path):
    server = new_server(MYSQL_84)
    collector = Collector(deadlens, tmp_path, *server.args)
    for change in ([], ["disable"], ["reset_all", "enable"], []):
        for action in change:
            server.sql(f"SET GLOBAL innodb_monitor_{action} = 'lock_deadlocks'")
        make_deadlocks(server, 2)
        collector.run_silently()
    assert [record["missed"] for record in collector.records()] == [1, None, None, 1]


def test_an_idle_follower_asks_for_the_counter_and_not_the_status(deadlens, mariadb, tmp_path):
    def count(name):
        return int(mariadb.sql(f"SHOW GLOBAL STATUS LIKE '{name}'")[0][1])

    make_deadlocks(mariadb)
    collector = Collector(deadlens, tmp_path, *mariadb.args)
    with collector.following("--interval", "1ms"):
        collector.await_lines(1)
        statuses, questions = count("Com_show_engine_status"), count("Questions")
        wait_until(lambda: count("Questions") > questions + 500, "many polls")
        assert count("Com_show_engine_status") == statuses


@pytest.mark.parametrize("from_log", [False, True])
def test_the_server_adds_schema_and_earlier_statements(deadlens, new_server, tmp_path, from_log):
    server = new_server(MYSQL_84)
    log = ["--error-log", server.error_log] if from_log else []
    collector = Collector(deadlens, tmp_path, *server.args, *log)
    with collector.following(), Player(server, Scenario.lab("fk-comment-count")) as player:
        victim = player.await_victim()
        collector.await_lines(1)
    (record,) = collector.records()
    assert victim_of(record) == victim
    assert record["source"]["name"].endswith("error.log") == from_log
    for member in record["transactions"]:
        assert "insert into comments" in str(member["earlier_statements"]).lower()
        assert member["waits"]["records"][0]["key"][0]["column"] == "id"


def test_the_log_is_collected_while_its_server_is_down(deadlens, new_server, tmp_path):
    server = new_server(MARIADB)
    make_deadlocks(server, 2)
    server.stop()
    collector = Collector(deadlens, tmp_path, *server.args, "--error-log", server.error_log)
    assert str(server.port) in collector.run(status=2)
    assert len(collector.records()) == 2


@pytest.mark.parametrize("follow", [[], ["--follow"]])
def test_a_refusal_ends_the_run_with_its_remedy(deadlens, mariadb, tmp_path, follow):
    options = mariadb.create_user("no_process", "s3cret-word")
    assert "GRANT PROCESS" in Collector(deadlens, tmp_path, *options).run(*follow, status=2)
    said = Collector(deadlens, tmp_path, *options, "--password=wr0ng").run(*follow, status=2)
    assert "no_process" in said and "wr0ng" not in said
    assert not any("s3cret" in path.read_text() for path in tmp_path.iterdir())


def test_a_follower_waits_for_a_server_that_is_not_up_yet(deadlens, new_server, tmp_path):
    server = new_server(MARIADB)
    server.stop()
    collector = Collector(deadlens, tmp_path, *server.args)
    assert str(server.port) in collector.run(status=2)
    with collector.following():
        server.start()
        make_deadlocks(server)
        collector.await_lines(1)
