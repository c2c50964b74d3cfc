"""The files in examples/ work as they stand, with only their folders moved."""

import os
import re
import shlex
import shutil
import subprocess

import pytest

from support import ROOT
from support.collecting import Collector, append, reports, run_logrotate
from support.scenario import Player, Scenario
from support.servers import MARIADB, MYSQL_57, MYSQL_84
from support.waiting import wait_until

EXAMPLES = ROOT / "examples"


@pytest.fixture
def collector(deadlens, tmp_path):
    return Collector(deadlens, tmp_path)


def moved(name, folder):
    text = (EXAMPLES / name).read_text()
    for place in ("/var/log/mysql", "/var/lib/deadlens", "/etc/deadlens"):
        text = text.replace(place, str(folder))
    return text


def use_unit(name, collector):
    text = moved(name, collector.folder).replace("\\\n", "")
    (line,) = [line for line in text.splitlines() if line.startswith("ExecStart=")]
    program, *collector.args = shlex.split(line.removeprefix("ExecStart="))
    assert program == "deadlens" and "--follow" in collector.args


def create_account(server, folder):
    """Gives the option file, which names the server's socket as a default installation would."""
    lines = (EXAMPLES / "grants.sql").read_text().splitlines()
    statements = [line for line in lines if line and not line.startswith("--")]
    server.sql("DROP USER IF EXISTS deadlens@localhost", *statements)
    path = folder / "client.cnf"
    path.write_text(moved("client.cnf", folder) + f"socket = {server.socket}\n")
    path.chmod(0o600)
    return path


def test_the_cron_line_collects_silently_across_the_logrotate_rule(collector):
    *_, line = moved("deadlens.cron", collector.folder).splitlines()
    *schedule, user, command = line.split(maxsplit=6)
    assert (schedule, user) == (["*"] * 5, "mysql") and "%" not in command
    rule = collector.folder / "rule"
    rule.write_text(moved("deadlens.logrotate", collector.folder))
    rule.chmod(0o644)
    env = collector.deadlens.env | {"PATH": str(collector.deadlens.path.parent)}
    for number in range(3):
        append(collector.log, reports([number]))
        done = subprocess.run(["/bin/sh", "-c", command], env=env, capture_output=True)
        assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
        run_logrotate(rule)
    assert collector.numbers() == [0, 1, 2]
    assert (collector.folder / "history.jsonl.3.gz").exists()


def test_the_log_unit_follows_the_log(collector):
    use_unit("deadlens-log.service", collector)
    append(collector.log, b"")
    with collector.following():
        append(collector.log, reports([0]))
        wait_until(lambda: collector.metric("collected_total") == 1, "the metrics")
    assert collector.numbers() == [0] and collector.errors.read_text() == ""


def test_the_poll_unit_needs_no_more_than_the_grants(collector, server):
    create_account(server, collector.folder)
    use_unit("deadlens-poll.service", collector)
    with Player(server, Scenario.lab("fk-comment-count")) as player:
        player.await_victim()
        with collector.following():
            collector.await_lines(1)
    (record,) = collector.records()
    member = record["transactions"][0]
    assert member["waits"]["records"][0]["key"][0]["column"] == "id"
    assert server.is_mariadb or member["earlier_statements"]
    assert collector.errors.read_text() == ""


@pytest.mark.parametrize("name", ["deadlens-log.service", "deadlens-poll.service"])
def test_systemd_accepts_the_unit(deadlens, tmp_path, name):
    unit = tmp_path / name
    unit.write_text((EXAMPLES / name).read_text().replace("=deadlens c", f"={deadlens.path} c"))
    done = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert done.returncode == 0 and name not in done.stderr, done.stderr


@pytest.mark.parametrize("name", [MYSQL_57, MYSQL_84, MARIADB])
def test_the_settings_turn_on_whole_reports(collector, new_server, name):
    lines = (EXAMPLES / "deadlock-logging.cnf").read_text().splitlines()
    settings = ["--" + line.replace(" ", "") for line in lines if "=" in line and line[0] != "#"]
    defaults = ["--innodb-print-all-deadlocks=OFF", "--loose-log-error-verbosity=2"]
    server = new_server(name, *defaults, *settings)
    with Player(server, Scenario.lab("fk-comment-count")) as player:
        player.await_victim()
    os.symlink(server.error_log, collector.log)
    collector.run_silently()
    (record,) = collector.records()
    assert record["time"] and record["printed_victim"]


def test_prometheus_accepts_the_alerts_and_their_metrics_exist(collector):
    if not shutil.which("promtool"):
        pytest.skip("promtool is not installed")
    subprocess.run(["promtool", "check", "rules", EXAMPLES / "alerts.yml"], check=True)
    append(collector.log, reports([0]))
    collector.run_silently()
    names = re.findall(r"deadlens_\w+", (EXAMPLES / "alerts.yml").read_text())
    assert names and all(f"\n{name}{{" in collector.metrics.read_text() for name in names)
