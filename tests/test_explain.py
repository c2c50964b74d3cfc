"""The words of a diagnosis, and the catalogue."""

import json
import random
import re

import pytest

from support.outputs import CASES, as_jsonl, unwrapped, width
from support.samples import LAB, capture
from support.synthetic import Member, report

COMMENTS = LAB / "fk-comment-count" / "mysql-8.4"


def diagnose(deadlens, *args, **options):
    return deadlens.deadlocks("show", *args, **options)[0]["diagnosis"]


def with_schema(case):
    return case / "input.txt", "--schema", case / "schema.sql"


def test_the_headline_names_child_constraint_row_and_statement(deadlens):
    diagnosis = diagnose(deadlens, *with_schema(COMMENTS))
    assert diagnosis["confidence"] == "likely"
    assert diagnosis["headline"] == (
        "Both transactions inserted into `comments`. The check of `fk_comments_post` took a shared "
        "lock on `posts` row `id = 38352`. Each then needed that row exclusively for "
        "`update posts p1_0 set comment_count…`, so each waited for the other. "
        "Update `posts` before the insert."
    )
    assert diagnosis["alternatives"] == ["shared-upgrade", "source-read"]
    assert [remedy["id"] for remedy in diagnosis["remedies"]] == [
        *("update-parent-first", "lock-parent-first", "counter-table", "sharded-counter"),
        *("outbox", "message-queue", "redis-deltas", "named-lock", "retry"),
    ]
    assert "`posts:38352`" in diagnosis["remedies"][7]["text"]


def test_what_rules_the_foreign_key_out(deadlens, tmp_path):
    assert diagnose(deadlens, stdin=capture())["confidence"] == "possible"
    unwritten = capture().replace(", undo log entries 1", "")
    assert diagnose(deadlens, stdin=unwritten)["pattern"] == "shared-upgrade"
    (tmp_path / "keyless.sql").write_text("CREATE TABLE posts (id BIGINT PRIMARY KEY)")
    keyless = diagnose(deadlens, "--schema", tmp_path / "keyless.sql", stdin=capture())
    assert keyless["pattern"] == "shared-upgrade"


def test_a_schema_that_does_not_fit_rules_nothing_out(deadlens, tmp_path):
    (tmp_path / "stale.sql").write_text("CREATE TABLE posts (a INT, b INT, PRIMARY KEY (a, b))")
    diagnosis = diagnose(deadlens, "--schema", tmp_path / "stale.sql", stdin=capture())
    assert (diagnosis["pattern"], diagnosis["confidence"]) == ("fk-parent-upgrade", "possible")


def test_too_little_gives_unknown(deadlens):
    text = capture(case="row-ring-of-three")
    diagnosis = diagnose(deadlens, stdin=text[: text.index("(1) WAITING")])
    assert (diagnosis["pattern"], diagnosis["confidence"]) == ("unknown", "possible")


def test_every_capture_gets_its_pattern_and_keeps_its_story_when_stored_and_redacted(deadlens):
    for case in CASES:
        expected = json.loads((case / "expected.json").read_text())["deadlocks"][0]
        (deadlock,) = deadlens.deadlocks("show", *with_schema(case))
        first = deadlock["diagnosis"]
        again = diagnose(deadlens, "--redact", stdin=as_jsonl([deadlock]))
        assert first["pattern"] == again["pattern"] == expected["pattern"], case
        assert first["evidence"] and again["evidence"], case
        assert first["remedies"][0]["id"] == again["remedies"][0]["id"], case
        assert first["headline"].split()[-1] == again["headline"].split()[-1], case
        assert not re.search(r"[{}]", first["headline"]), case
        assert "38352" not in json.dumps(again)


@pytest.mark.parametrize("server, remedy", [("new", "skip-locked"), ("old", "claim-and-commit")])
def test_skip_locked_is_offered_only_where_it_exists(deadlens, server, remedy):
    text = capture({"new": "mysql-8.4", "old": "mysql-5.7"}[server], case="row-ring-of-three")
    poll = "SELECT * FROM tally WHERE id > 0 ORDER BY id LIMIT 1 FOR UPDATE"
    remedies = diagnose(deadlens, stdin=re.sub(r"UPDATE tally.*", poll, text))["remedies"]
    assert {"skip-locked", "claim-and-commit"} & {each["id"] for each in remedies} == {remedy}


def test_any_statement_can_be_read(deadlens):
    """Seeded word salad, in reports that make the rules read it."""
    words = """SELECT UPDATE DELETE INSERT REPLACE LOAD INTO FROM JOIN USING ON WHERE SET VALUES AS
        OR AND NOT IN IS LIKE FOR LIMIT accounts id a.id a.b. ( ( ) ) , = > - 1 'x' '% " ` ? x'1'"""
    rng = random.Random(1)

    def salad():
        return " ".join(rng.choices(words.split(), k=rng.choice([3, 12, 200]))) + "(" * 70

    log = "".join(report(n, [Member(salad(), 1), Member(salad(), 2)]) for n in range(400))
    log = log.replace("starting index read", "fetching rows").replace("in use 1", "in use 2")
    for mode in ("lock_mode X", "lock mode S", "lock_mode X insert intention"):
        text = log.replace("lock_mode X locks rec but not gap waiting", f"{mode} waiting")
        deadlocks = deadlens.deadlocks("show", stdin=text)
        assert len(deadlocks) == 400
        assert all(each["diagnosis"]["remedies"][-1]["id"] == "retry" for each in deadlocks)


def test_the_catalogue_fits_80_columns_and_says_what_the_json_says(deadlens):
    patterns = deadlens.json("explain")["patterns"]
    listing = deadlens("explain").stdout
    assert len(patterns) == 15
    for pattern in patterns:
        page = deadlens("explain", pattern["id"]).stdout
        assert max(map(width, (listing + page).splitlines())) <= 80
        assert f"{pattern['id']} {pattern['summary']}" in unwrapped(listing)
        assert pattern["mechanism"] in unwrapped(page)
        for line in pattern["reproduction"]["steps"].splitlines():
            assert f" {line.strip()}\n" in page
        for remedy in pattern["remedies"]:
            assert remedy["text"] in unwrapped(page) and remedy["cost"] in unwrapped(page)


def test_a_mistyped_pattern_gets_a_suggestion(deadlens):
    assert "did you mean gap-insert?" in deadlens("explain", "gap-insret", status=2).stderr
    assert "lists the patterns" in deadlens("explain", "unknown", status=2).stderr
    assert "deadlens show" in deadlens("explain", "a.log", "b.log", status=2).stderr
