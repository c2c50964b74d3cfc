"""Values stay out of what is redacted, and hostile text stays text."""

import json
import re
import xml.etree.ElementTree as xml

import pytest

from support.outputs import LOGS, capture, records, unwrapped, validate
from support.scenario import Player, Scenario
from support.servers import MARIADB, MYSQL_57, MYSQL_84

FORMATS = {
    "show": ["text", "json", "jsonl", "tsv", "html", "markdown", "dot"],
    "summary": ["text", "json", "markdown", "csv", "html"],
    "check": ["text", "json", "junit", "sarif", "github"],
}
MARK = re.compile(r"(?i)zqx|7a7178|918273\d|enF4")  # as text, hex, a number and base64

MARKED = f"""-- schema: marked

CREATE TABLE posts (id INT, slug VARCHAR(40), n INT, body TEXT, PRIMARY KEY (id, slug));
CREATE TABLE replies (post INT, slug VARCHAR(40), FOREIGN KEY (post, slug) REFERENCES posts (id, slug));
INSERT INTO posts VALUES (9182731, 'zqx-key', 9182732, 'zqx-row');

A: INSERT /* zqx-earlier */ INTO replies VALUES (9182731, 'zqx-key');
B: INSERT INTO replies VALUES (9182731, "zqx-key");
A: /* zqx-block */ UPDATE posts SET n = -9182733.5e0, -- zqx-line
   body = CONCAT('it''s zqx', 'a\\' zqx', x'7a7178', 0x7a7178, _utf8mb4'zqx', N'zqx') # zqx-hash
   WHERE id = 9182731 AND slug = 'zqx-key';
B: UPDATE posts SET n = 1 WHERE id = 9182731 AND slug = 'zqx-key' AND body <> '{"zqx-cut " * 500}';
"""  # noqa: E501


@pytest.mark.parametrize("name", [MYSQL_57, MYSQL_84, MARIADB])
def test_no_planted_value_gets_into_redacted_output_or_a_gate(
    deadlens, shared_server, tmp_path, name
):
    server = shared_server(name)
    weak = server.create_user("zqx_reader", "secret", "PROCESS ON *.*")
    logged = server.error_log.stat().st_size
    with Player(server, Scenario.parse(MARKED)) as player:
        player.await_victim()
        history = deadlens("fetch", *server.args, "--full-rows", "--format", "jsonl").stdout
        for login in (server.args, weak):
            for form in FORMATS["show"]:
                text = deadlens("fetch", *login, "--redact", "--full-rows", "-f", form).stdout
                assert "posts" in text and not MARK.search(text) and "127.0.0.1" not in text
    assert all(mark in history for mark in ["zqx-key", "zqx-row", "zqx-block", "zqx-cut"])
    log = server.error_log.read_bytes()[logged:].replace(b" root ", b" zqx_user ")
    for source in (log, history.replace('"root"', '"zqx_user"')):
        for command, forms in FORMATS.items():
            for form in forms:
                options = [] if command == "check" else ["--redact"]
                options += ["--full-rows", "--format", form]
                done = deadlens(command, *options, stdin=source, status=int(command == "check"))
                assert "posts" in done.stdout
                assert not MARK.findall(done.stdout + done.stderr), (command, form)
        deadlens("check", "--write-baseline", tmp_path / "baseline.json", stdin=source)
        assert not MARK.search((tmp_path / "baseline.json").read_text())


def test_redaction_keeps_the_diagnosis_and_the_fingerprint(deadlens):
    history = deadlens("show", "--format", "jsonl", *LOGS).stdout

    def kept(deadlock):
        diagnosis = deadlock["diagnosis"]
        verdict = [diagnosis["pattern"], diagnosis["confidence"], diagnosis["remedies"][0]["id"]]
        return [deadlock["id"], deadlock["fingerprint"], deadlock["edges"], *verdict]

    for redacted in (
        deadlens.deadlocks("--redact", *LOGS),
        deadlens.deadlocks("--redact", stdin=history),
    ):
        assert list(map(kept, redacted)) == list(map(kept, records(history)))


def test_placeholders_tell_which_values_are_the_same(deadlens):
    def values(*options):
        [ring] = deadlens.deadlocks(*options, capture("row-ring-of-five"))
        locks = [lock for t in ring["transactions"] for lock in [t["waits"], *t["holds"]]]
        return [part["value"] for lock in locks for part in lock["records"][0]["key"]]

    plain, hidden = values(), values("--redact")
    assert all(re.fullmatch(r"\?\d+", value) for value in hidden)
    assert len(set(zip(plain, hidden))) == len(set(plain)) == len(set(hidden)) > 2


def test_redaction_hides_the_server_and_accounts_in_notes(deadlens):
    [record] = deadlens.deadlocks(capture())
    record |= {"server": "zqx-db", "source": {"name": "zqx-db:3306", "line": None}}
    record["notes"] = ["GRANT SELECT ON a.* TO 'zqx''s'@'zqx.example'", "to `zqx`@`%`, zqx@zqx"]
    text = deadlens("--redact", stdin=json.dumps(record)).stdout
    assert "GRANT SELECT ON a.* TO" in text and not MARK.search(text)


HOSTILE = "</script><b>&]]>\"'\x1b]0;t\x07\x1b[2J\x9b\u202e\uffff%0A{0}[a](b)\r::error::x\t\\"


@pytest.fixture
def hostile():
    log = capture().read_text().replace("`posts`", f"`{HOSTILE}`").replace(" app ", " a\x1b[5mpp ")
    log = log.replace("update posts", f"update `{HOSTILE}\n::stop-commands::x\n`")
    return log.encode().replace(b"comment_count=", b"comment_\xff\xc3count=")


@pytest.mark.parametrize(
    "command, form",
    [("show", "text"), ("show", "tsv"), ("check", "text"), ("check", "junit"), ("check", "github")],
)
def test_no_control_character_gets_through(deadlens, hostile, command, form):
    text = deadlens(command, "--format", form, stdin=hostile, status=int(command == "check")).stdout
    assert "x1b" in text
    assert not re.search("[\0-\x08\x0b-\x1f\x7f-\x9f\u202e\udc80-\udcff]", text)


def test_hostile_text_survives_json(deadlens, hostile):
    document = json.loads(deadlens("show", "--format", "json", stdin=hostile).stdout.encode())
    validate("deadlock", document)
    assert HOSTILE in document["deadlocks"][0]["transactions"][0]["statement"]
    assert document["deadlocks"][0]["transactions"][0]["waits"]["table"] == HOSTILE
    for form in ("json", "sarif"):
        json.loads(deadlens("check", "--format", form, stdin=hostile, status=1).stdout.encode())


def test_hostile_text_adds_no_element_row_or_workflow_command(deadlens, hostile):
    junit = xml.fromstring(deadlens("check", "-f", "junit", stdin=hostile, status=1).stdout)
    assert {e.tag for e in junit.iter()} == {
        "testsuites",
        "testsuite",
        "testcase",
        "failure",
        "system-out",
    }
    assert "</script><b>&]]>" in unwrapped(junit.find(".//failure").get("message"))
    rows = deadlens("show", "-f", "tsv", stdin=hostile).stdout.splitlines()
    assert [row.count("\t") for row in rows] == [15, 15, 15]
    commands = deadlens("check", "-f", "github", stdin=hostile, status=1).stdout.splitlines()
    assert [command.split()[0] for command in commands] == ["::error", "::notice"]
    assert "%250A" in commands[0]
