"""The gate: its rules, its baseline, its formats, and the recipe in docs/ci.md."""

import json
import os
import re
import subprocess
import sys
from urllib.parse import unquote

import attr
import junitparser
import pytest
import sarif_om

from support import ROOT
from support.outputs import LOGS, as_jsonl, capture, unwrapped, validate, width
from support.servers import MARIADB, MYSQL_84

FORMATS = ["text", "json", "junit", "sarif", "github"]
RING, GAP = capture("row-ring-of-three"), capture("gap-check-then-insert")
RING_AGAIN = capture("row-ring-of-three", "mysql-8.0")
QUIET = "2027-01-02T16:57:54.649461Z 0 [System] [MY-010931] [Server] ready for connections.\n"

SARIF_CLASSES = {
    "runs": "Run",
    "driver": "ToolComponent",
    "rules": "ReportingDescriptor",
    "shortDescription": "MultiformatMessageString",
    "toolExecutionNotifications": "Notification",
    "invocations": "Invocation",
    "results": "Result",
    "locations": "Location",
}


def sarif_object(name, value):
    """In Microsoft's object model, which refuses an unknown or a missing member."""
    if isinstance(value, list):
        return [sarif_object(name, item) for item in value]
    if not isinstance(value, dict) or name == "partialFingerprints":
        return value
    kind = getattr(sarif_om, SARIF_CLASSES.get(name, name[0].upper() + name[1:]))
    names = {field.metadata["schema_property_name"]: field.name for field in attr.fields(kind)}
    return kind(**{names[key]: sarif_object(key, item) for key, item in value.items()})


def sarif_run(text):
    log = sarif_object("sarifLog", json.loads(text))
    [run] = log.runs
    assert log.version == "2.1.0"
    assert {r.rule_id for r in run.results} <= {rule.id for rule in run.tool.driver.rules}
    return run


def junit_suite(text):
    [suite] = junitparser.JUnitXml.fromstring(text.encode())
    claimed = (suite.tests, suite.failures, suite.errors)
    suite.update_statistics()
    assert claimed == (suite.tests, suite.failures, suite.errors)
    return suite


def verdict(form, text):
    """What the usual reader of each format would conclude."""
    if form == "json":
        validate("check", json.loads(text))
        return json.loads(text)["verdict"]
    if form == "junit":
        suite = junit_suite(text)
        return "error" if suite.errors else "fail" if suite.failures else "pass"
    if form == "sarif":
        run = sarif_run(text)
        failed = any(result.level == "error" for result in run.results)
        return (
            "pass" if not failed else "fail" if run.invocations[0].execution_successful else "error"
        )
    if form == "github":
        assert all(line.startswith("::") for line in text.splitlines())
        return "error" if "::error title=" in text else "fail" if "::error " in text else "pass"
    [word] = re.findall(r"^(Passed|Failed|No verdict):", text, re.M)
    return {"Passed": "pass", "Failed": "fail", "No verdict": "error"}[word]


def assert_verdict(deadlens, wanted, *args, **options):
    status = ["pass", "fail", "error"].index(wanted)
    for form in FORMATS:
        done = deadlens("check", "--format", form, *args, status=status, **options)
        assert verdict(form, done.stdout) == wanted, form


@pytest.fixture
def baseline(deadlens, tmp_path):
    """It accepts the ring."""
    deadlens("check", RING, "--write-baseline", tmp_path / "baseline.json")
    return tmp_path / "baseline.json"


@pytest.mark.parametrize(
    "options, wanted",
    [
        ("", "fail"),
        ("--max 2", "fail"),
        ("--max 3", "pass"),
        ("--fail-on gap-insert", "fail"),
        ("--fail-on upsert", "pass"),
        ("--fail-on upsert,row-order", "fail"),
        ("--fail-on upsert --max 2", "fail"),
        ("--fail-on gap-insert --max 9", "fail"),
        ("--pattern row-order --max 2", "pass"),
    ],
)
def test_limits(deadlens, options, wanted):
    assert_verdict(deadlens, wanted, RING, RING_AGAIN, GAP, *options.split())


def test_a_quiet_log_passes_and_says_what_was_read(deadlens):
    assert_verdict(deadlens, "pass", stdin=QUIET)
    for form in FORMATS:
        assert "an error log" in deadlens("check", "--format", form, stdin=QUIET).stdout


@pytest.mark.parametrize(
    "text",
    [
        None,
        "",
        "\n\n",
        "ERROR 1227 (42000) at line 1: Access denied; you need the PROCESS privilege\n",
        "All 212 tests passed.\n",
        "".join(line for line in RING.read_text().splitlines(True) if "[Note]" in line),
        '{"format_version":1,"id":"torn',
    ],
    ids=["missing", "empty", "blank", "client error", "prose", "headings", "torn history"],
)
def test_unreadable_input_never_passes_nor_writes_a_baseline(deadlens, tmp_path, baseline, text):
    bad, before = tmp_path / "bad.log", baseline.read_text()
    if text is not None:
        bad.write_text(text)
    assert_verdict(deadlens, "error", bad)
    assert_verdict(deadlens, "error", GAP, bad, "--max", 9, "--write-baseline", baseline)
    assert baseline.read_text() == before
    assert "not seen" not in deadlens("check", bad, "--baseline", baseline, status=2).stdout


def test_allow_empty_allows_only_an_empty_input(deadlens, tmp_path):
    assert_verdict(deadlens, "pass", "--allow-empty")
    deadlens("check", "--allow-empty", stdin="prose\n", status=2)
    deadlens("check", "--allow-empty", tmp_path / "absent.log", status=2)


def test_with_a_baseline_only_new_kinds_fail(deadlens, baseline):
    assert_verdict(deadlens, "pass", RING_AGAIN, "--baseline", baseline)
    assert_verdict(deadlens, "pass", RING, "--baseline", baseline, "--fail-on", "row-order")
    assert_verdict(deadlens, "pass", RING, RING_AGAIN, GAP, "--baseline", baseline, "--max", 1)
    result = deadlens.json("check", RING, RING_AGAIN, GAP, "--baseline", baseline, status=1)
    assert [(kind["standing"], kind["pattern"], kind["count"]) for kind in result["kinds"]] == [
        ("failing", "gap-insert", 1),
        ("accepted", "row-order", 2),
    ]


@pytest.mark.parametrize("form", FORMATS)
def test_an_entry_that_is_no_longer_seen_is_reported(deadlens, baseline, form):
    [entry] = json.loads(baseline.read_text())["accepted"]
    text = deadlens("check", "--format", form, "--baseline", baseline, stdin=QUIET).stdout
    assert entry["fingerprint"] in text
    assert ("unseen" if form == "json" else "no longer seen") in unwrapped(text)


def test_a_baseline_is_sorted_and_does_not_depend_on_order_or_counts(deadlens, tmp_path):
    logs = [log for log in LOGS if "mysql-8.4" in str(log)]
    deadlens("check", *logs, "--write-baseline", tmp_path / "a")
    deadlens("check", RING_AGAIN, *reversed(logs), "--write-baseline", tmp_path / "b")
    assert (tmp_path / "a").read_text() == (tmp_path / "b").read_text()
    document = json.loads((tmp_path / "a").read_text())
    validate("baseline", document)
    prints = [entry["fingerprint"] for entry in document["accepted"]]
    assert prints == sorted({deadlock["fingerprint"] for deadlock in deadlens.deadlocks(*logs)})


def test_a_baseline_is_replaced_in_one_step_and_keeps_its_notes(deadlens, baseline):
    document = json.loads(baseline.read_text())
    document["accepted"][0]["note"] = "retried by the caller"
    baseline.write_text(json.dumps(document))
    link = baseline.with_name("link.json")
    link.symlink_to(baseline)
    with open(baseline) as reader:
        deadlens("check", RING, GAP, "--write-baseline", link)
        assert json.load(reader) == document
    assert document["accepted"][0] in json.loads(baseline.read_text())["accepted"]
    assert link.is_symlink() and len(os.listdir(baseline.parent)) == 2


def test_both_options_extend_a_baseline_and_judge_by_the_old_one(deadlens, baseline):
    deadlens("check", GAP, "--baseline", baseline, "--write-baseline", baseline, status=1)
    deadlens("check", GAP, RING, "--baseline", baseline)


@pytest.mark.parametrize("text", [QUIET, '{"format_version": 2, "accepted": []}', '{"a": 1}'])
def test_only_a_baseline_is_overwritten(deadlens, tmp_path, text):
    (tmp_path / "precious").write_text(text)
    deadlens("check", "--write-baseline", tmp_path / "precious", RING, status=2)
    assert (tmp_path / "precious").read_text() == text


@pytest.mark.parametrize(
    "text, message",
    [
        (None, "No such file"),
        ("", "not a baseline"),
        ('{"format_version": 2, "kinds": []}', "format_version 2"),
        ('{"format_version": 1, "deadlocks": []}', "not a baseline"),
        ('{"format_version": 1, "accepted": [{}]}', "entry 1 has no fingerprint"),
        ('{"format_version": 1, "accepted": [\n<<<<<<< HEAD\n', "merge conflict"),
    ],
)
def test_a_baseline_that_cannot_be_read_never_passes(deadlens, tmp_path, text, message):
    path = tmp_path / "baseline.json"
    if text is not None:
        path.write_text(text)
    assert message in deadlens("check", "--baseline", path, stdin=QUIET, status=2).stderr
    assert_verdict(deadlens, "error", "--baseline", path, stdin=QUIET)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_baseline_saved_on_windows(deadlens, baseline, encoding):
    baseline.write_bytes(baseline.read_text().replace("\n", "\r\n").encode(encoding))
    deadlens("check", RING, "--baseline", baseline)


def test_every_format_gives_file_and_line(deadlens, tmp_path):
    name = "db 1,a:b%.log"
    (tmp_path / name).write_text(QUIET * 2 + RING.read_text())
    out = {f: deadlens("check", "-f", f, name, cwd=tmp_path, status=1).stdout for f in FORMATS}
    assert out["text"].startswith(f"{name}:3: row-order on ")
    assert json.loads(out["json"])["kinds"][0]["source"] == {"name": name, "line": 3}
    assert out["github"].startswith("::error file=db 1%2Ca%3Ab%25.log,line=3,title=row-order on ")
    assert list(junit_suite(out["junit"]))[1].result[0].text.startswith(f"{name}:3\n")
    place = sarif_run(out["sarif"]).results[0].locations[0].physical_location
    assert re.fullmatch(r"[\w.%]+", place.artifact_location.uri)
    assert (unquote(place.artifact_location.uri), place.region.start_line) == (name, 3)


def test_a_storm_of_kinds_gives_a_short_report_and_a_whole_baseline(deadlens, tmp_path):
    [record] = deadlens.deadlocks("show", stdin=RING.read_text())
    storm = as_jsonl([record | {"id": str(n), "fingerprint": f"{n:016x}"} for n in range(1500)])
    out = {f: deadlens("check", "-f", f, stdin=storm, status=1).stdout for f in FORMATS}
    assert {verdict(form, text) for form, text in out.items()} == {"fail"}
    assert out["text"].count("\n") < 400 and out["github"].count("\n") == 21
    assert max(map(width, out["text"].split("\n"))) <= 80
    assert "1,480 more kinds" in out["text"] and "500 more kinds" in out["sarif"]
    assert json.loads(out["json"])["failing"] == 1500
    deadlens("check", "--write-baseline", tmp_path / "all.json", stdin=storm)
    deadlens("check", "--baseline", tmp_path / "all.json", stdin=storm)


SUITE = """#!{python}
import os, sys
sys.path.insert(0, {tests!r})
from support.scenario import Scenario, play
from support.servers import Server
server = Server.__new__(Server)
server.name, server.socket = {name!r}, {socket!r}
for scenario in os.environ["SCENARIOS"].split():
    assert play(server, Scenario.lab(scenario)).victims
"""


@pytest.mark.parametrize("name", [MARIADB, MYSQL_84])
def test_the_recipe_in_the_docs(deadlens, new_server, tmp_path, name):
    verbosity = [] if name == MARIADB else ["--log-error-verbosity=2"]
    server = new_server(name, "--innodb-print-all-deadlocks=OFF", *verbosity)
    page = (ROOT / "docs" / "ci.md").read_text()
    recipe, accept = re.findall(r"```sh\n(.*?)```", page, re.S)[:2]
    scripts = {
        "run-tests": SUITE.format(
            python=sys.executable, tests=str(ROOT / "tests"), name=name, socket=str(server.socket)
        ),
        "mysql": f'#!/bin/sh\nexec mariadb --no-defaults -S {server.socket} -u root "$@"\n',
        "deadlens": f'#!/bin/sh\nexec {deadlens.path} "$@"\n',
    }
    for script, text in scripts.items():
        (tmp_path / script).write_text(text)
        (tmp_path / script).chmod(0o755)

    def run(commands, scenarios=""):
        env = deadlens.env | {"PATH": f"{tmp_path}:{os.environ['PATH']}", "SCENARIOS": scenarios}
        return subprocess.run(["sh", "-ec", commands], cwd=tmp_path, env=env).returncode

    assert run(recipe, "row-ring-of-three") == 2  # there is no baseline yet
    assert run(accept) == 0
    assert run(recipe, "row-ring-of-three") == 0
    assert run(recipe, "gap-check-then-insert") == 1
    suite = junit_suite((tmp_path / "deadlocks.xml").read_text())
    assert [case.name.split()[0] for case in suite if case.result] == ["gap-insert"]
