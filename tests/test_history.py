"""deadlens's own JSON: what it writes, and that it reads all of it back."""

import json
import random
import subprocess

import pytest

from support import TESTDATA
from support.outputs import CASES, LOGS, STATUSES, as_jsonl, capture, records, validate


@pytest.fixture
def history(deadlens):
    return deadlens("show", "--format", "jsonl", *LOGS).stdout


@pytest.fixture
def record(deadlens):
    return deadlens.deadlocks("show", capture())[0]


def reread(deadlens, text, *options, **keywords):
    return deadlens("show", "--format", "jsonl", *options, stdin=text, **keywords)


def copies(record, count):
    return [record | {"id": f"{n:016x}"} for n in range(count)]


def test_every_record_and_document_fits_the_schema(deadlens, history):
    assert len(records(history)) == len(CASES)
    for record in records(history):
        validate("deadlock", record)
    validate("deadlock", deadlens.json("show", "--redact", *STATUSES))


@pytest.mark.parametrize("case", CASES[::3], ids=lambda case: f"{case.parent.name}-{case.name}")
def test_decoded_rows_fit_the_schema_and_come_back(deadlens, case):
    options = ["--full-rows", "--schema", case / "schema.sql"]
    written = reread(deadlens, (case / "input.txt").read_bytes(), *options).stdout
    validate("deadlock", json.loads(written))
    assert reread(deadlens, written, "--full-rows").stdout == written


def test_a_history_of_version_1_stays_readable(deadlens):
    stored = (TESTDATA / "history" / "version-1.jsonl").read_text()
    assert records(reread(deadlens, stored, "--full-rows").stdout) == records(stored)


def test_what_a_report_does_not_say_is_null(deadlens):
    lines = capture().read_text().splitlines(keepends=True)
    [bare] = deadlens.deadlocks("show", stdin="".join(x for x in lines if "[Note]" not in x))
    first = bare["transactions"][0]
    assert [bare["time"], bare["printed_victim"]] == [None, None]
    assert [first["earlier_statements"], first["waits"]["partition"]] == [None, None]


@pytest.mark.parametrize("form", ["text", "json", "jsonl", "tsv", "markdown", "html", "dot"])
def test_a_history_shows_as_its_log_did(deadlens, history, form):
    direct = deadlens("show", "--format", form, *LOGS).stdout
    assert deadlens("show", "--format", form, stdin=history).stdout == direct


def test_what_a_live_server_and_the_collector_add_comes_back(deadlens, record):
    record |= {"server": "db1", "collected_at": "2027-01-02T17:00:00Z", "missed": 0}
    record["notes"] = ["A note."]
    earlier = [
        {"statement": "insert into comments values (1)", "error": 0, "took_lock": True},
        {"statement": None, "error": 1062, "took_lock": False},
    ]
    record["transactions"][0] |= {"earlier_statements": earlier, "isolation": "SERIALIZABLE"}
    record["transactions"][1] |= {"earlier_statements": [], "earlier_partial": True}
    validate("deadlock", record)
    assert deadlens.deadlocks("show", stdin=json.dumps(record)) == [record]


@pytest.mark.parametrize(
    "program",
    [
        ["."],
        ["-S", "."],
        ["-c", "."],
        ["--tab", "."],
        ["-a", ".deadlocks"],
        [".deadlocks[]"],
        ["-S", "-c", ".deadlocks[]"],
        ['.deadlocks[] | .ticket = {"id": [1]}'],
    ],
    ids=" ".join,
)
def test_jq_may_reshape_a_document(deadlens, history, program):
    document = deadlens("show", "--format", "json", stdin=history).stdout.encode()
    reshaped = subprocess.run(["jq", *program], input=document, capture_output=True, check=True)
    assert reread(deadlens, reshaped.stdout).stdout == history


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_history_saved_on_windows(deadlens, history, encoding):
    saved = ("\n" + history + "\n\n").replace("\n", "\r\n").encode(encoding)
    assert reread(deadlens, saved).stdout == history


def test_documents_and_lines_can_be_joined(deadlens, record):
    a, b, c, d = copies(record, 4)
    documents = [json.dumps({"format_version": 1, "deadlocks": x}) for x in ([a], [], [b, a])]
    joined = "\n".join(documents) + "\ufeff" + as_jsonl([c]) + json.dumps(d, indent=2)
    assert deadlens.deadlocks("show", stdin=joined) == [a, b, c, d]


@pytest.mark.parametrize("indent", [None, 2])
def test_a_document_may_be_larger_than_any_limit_on_a_line(deadlens, record, indent):
    record["notes"] = ["padding " * 4000]
    document = json.dumps({"format_version": 1, "deadlocks": copies(record, 2200)}, indent=indent)
    assert len(document) > 64 * 1024 * 1024
    assert deadlens.json("check", stdin=document, status=1)["total"] == 2200


def test_a_document_with_no_deadlock_is_a_quiet_history(deadlens):
    said = deadlens("show", stdin='{"format_version":1,"deadlocks":[]}\n').stdout
    assert said.startswith("No deadlock in standard input (a deadlens history")


def test_a_cut_document_is_an_error_wherever_it_ends(deadlens, record):
    document = deadlens("show", "--format", "json", stdin=as_jsonl(copies(record, 2))).stdout
    ends = [at for at, c in enumerate(document[:-3]) if c == "\n"]
    cuts = {end + step for end in ends for step in (-2, -1, 0, 1, 2)} | set(range(1, 9000, 613))
    for cut in sorted(cut for cut in cuts if cut < len(document) - 2):
        assert "No deadlock" not in deadlens("show", stdin=document[:cut], status=2).stdout


def test_a_torn_line_is_named_and_costs_no_other_record(deadlens, record):
    a, b, c = (as_jsonl([copy]) for copy in copies(record, 3))
    done = reread(deadlens, a + b[:700] + "\n" + c + b[:300], status=2)
    assert records(done.stdout) == records(a + c)
    assert "standard input:2: this is not valid JSON" in done.stderr
    assert "standard input:4: the last record is cut short" in done.stderr


@pytest.mark.parametrize("first_line", ["```json", "# from db1", '"hold":0}]}'])
def test_text_before_a_history_is_named_as_the_fault(deadlens, record, first_line):
    done = reread(deadlens, f"{first_line}\n{as_jsonl([record])}", status=2)
    assert records(done.stdout) == [record]
    assert "standard input:1: this is not valid JSON" in done.stderr


def test_a_document_of_unreadable_input_does_not_pass_for_a_quiet_one(deadlens, tmp_path):
    document = deadlens.json("show", tmp_path / "absent.log", status=2)
    validate("deadlock", document)
    assert "could not be read" in deadlens("check", stdin=json.dumps(document), status=2).stderr


@pytest.mark.parametrize("shape", ["line", "document", "sorted document"])
def test_a_newer_version_is_refused_by_name(deadlens, record, shape):
    newer = {"format_version": 2, "deadlocks": []}
    newer = record | {"format_version": 2} if shape == "line" else newer
    done = reread(deadlens, json.dumps(newer, sort_keys="sorted" in shape), status=2)
    assert done.stdout == ""
    assert "format_version 2" in done.stderr


def test_other_json_of_deadlens_is_named(deadlens, tmp_path):
    baseline = tmp_path / "baseline.json"
    results = {
        "a result of check": deadlens.json("check", capture(), "--write-baseline", baseline),
        "a baseline": json.loads(baseline.read_text()),
        "a summary": deadlens.json("summary", capture()),
    }
    for kind, document in results.items():
        assert f"this is {kind}," in reread(deadlens, json.dumps(document), status=2).stderr


@pytest.mark.parametrize(
    "path, value",
    [
        (["edges", 0, "blocker"], 3),
        (["edges", 0, "waiter"], -1),
        (["edges", 0, "waiter"], None),
        (["edges", 0, "hold"], 1),
        (["transactions"], []),
        (["transactions"], [1]),
        (["transactions", 0, "thread_id"], 1e300),
        (["transactions", 0, "waits"], "X"),
        (["transactions", 0, "waits", "mode"], "Z"),
        (["diagnosis", "confidence"], "sure"),
        (["diagnosis", "pattern"], None),
        (["time"], "yesterday"),
        (["time"], "2027-01-02 16:57:54 CET"),
        (["fingerprint"], 7),
        (["format_version"], "1"),
    ],
    ids=str,
)
def test_a_wrong_member_is_named(deadlens, record, path, value):
    parent = record
    for step in path[:-1]:
        parent = parent[step]
    parent[path[-1]] = value
    assert (
        f'"{path[-1]}" is missing or wrong' in reread(deadlens, as_jsonl([record]), status=2).stderr
    )


def test_stored_rows_come_out_only_when_asked_for(deadlens):
    schema = capture().with_name("schema.sql")
    full = reread(deadlens, capture().read_bytes(), "--full-rows", "--schema", schema).stdout
    for form in ("text", "jsonl", "html", "markdown"):
        assert "오늘의" not in deadlens("show", "--format", form, stdin=full).stdout
    assert "오늘의" in deadlens("show", "--full-rows", stdin=full).stdout


def mutate(value, chance):
    """The same JSON with a few members dropped or blanked."""
    if isinstance(value, dict):
        return {k: mutate(v, chance) for k, v in value.items() if chance.random() > 0.01}
    if isinstance(value, list):
        return [mutate(item, chance) for item in value if chance.random() > 0.03]
    return value if chance.random() > 0.03 else chance.choice([None, None, type(value)()])


def test_records_with_holes_never_crash_a_command(deadlens, history):
    chance = random.Random(5)
    damaged = as_jsonl(
        [mutate(r, chance) | {"id": str(chance.random())} for r in records(history) * 12]
    )
    kept = reread(deadlens, damaged, status=2).stdout
    assert len(records(kept)) > 200
    assert reread(deadlens, kept).stdout == kept
    for command, forms in {
        "show": ["text", "tsv", "html", "markdown", "dot"],
        "summary": ["text", "json", "html"],
        "check": ["text", "sarif"],
    }.items():
        for form in forms:
            for redact in ([], ["--redact"]):
                deadlens(
                    command, "--format", form, *redact, stdin=kept, status=int(command == "check")
                )


@pytest.mark.parametrize(
    "in_record, in_key",
    [
        ({"heap_no": 9999}, {}),
        ({"supremum": True}, {}),
        ({"delete_marked": True}, {}),
        ({"schema_mismatch": ""}, {}),
        ({"row": [{"column": "a", "value": "1", "guessed": False}]}, {}),
        ({}, {"column": ""}),
        ({}, {"value": None}),
        ({}, {"cut": True}),
    ],
)
def test_records_that_differ_in_one_member_stay_apart(deadlens, record, in_record, in_key):
    awaited = record["transactions"][0]["waits"]["records"][0]
    other = awaited | in_record | {"key": [value | in_key for value in awaited["key"]]}
    record["transactions"][1]["waits"]["records"] = [other]
    assert records(reread(deadlens, as_jsonl([record]), "--full-rows").stdout) == [record]


@pytest.mark.parametrize("character", ['"', "\\", "\x1f", "\x7f", "é"])
def test_a_character_to_escape_is_found_wherever_it_stands(deadlens, record, character):
    record["notes"] = [
        "a" * before + character + "b" * after for before in range(36) for after in range(20)
    ]
    assert records(reread(deadlens, as_jsonl([record])).stdout) == [record]


def test_a_record_does_not_depend_on_those_before_it(deadlens, history):
    assert records(history) == [deadlens.deadlocks("show", log)[0] for log in LOGS]
