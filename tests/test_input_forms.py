"""What is read from each form of report, and from pastes that lack parts."""

import json
import re

import pytest

from support.samples import LAB, capture, headless, renumbered

FIELD = LAB.with_name("field")
CASES = sorted(path.parent for path in LAB.glob("*/*/expected.json"))
LOG = capture()
STATUS = capture("mysql-5.7", "input.txt")
[REPORT] = re.findall(r"(?s)\*\*\* \(1\) TRANSACTION.*ROLL BACK TRANSACTION \(\d\)\n", STATUS)
UPDATE = re.findall(r"(?m)^update posts.*", REPORT)[0]


def only(deadlens, text):
    [deadlock] = deadlens.deadlocks("show", stdin=text)
    return deadlock


def first(deadlens, text):
    return only(deadlens, text)["transactions"][0]


def assert_fits(member, label):
    for name in label.keys() - {"statement", "waits"}:
        assert member[name] == label[name]
    if "statement" in label:
        assert member["statement"].split() == label["statement"].split()
    for name in label.get("waits", {}).keys() - {"key", "supremum"}:
        assert member["waits"][name] == label["waits"][name]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.parent.name}/{case.name}")
def test_status_and_log_give_the_labelled_fields_and_one_id(deadlens, case):
    [wanted] = json.loads((case / "expected.json").read_text())["deadlocks"]
    log = (case / "error.log").read_bytes()
    forms = [(case / "input.txt").read_bytes(), log]
    if b"MY-012469" in log:
        forms.append(re.sub(rb"(?m)^\S+ 0 \[Note\] \[MY-01246.*\n", b"", log))
    found = [only(deadlens, form) for form in forms]
    assert len({deadlock["id"] for deadlock in found}) == 1
    for deadlock in found:
        assert deadlock["complete"]
        assert len(deadlock["transactions"]) == len(wanted["transactions"])
        for member, label in zip(deadlock["transactions"], wanted["transactions"]):
            assert_fits(member, label)


@pytest.mark.parametrize("case", sorted(FIELD.iterdir()), ids=lambda case: case.name)
def test_a_paste_gives_the_labelled_fields(deadlens, case):
    labels = json.loads((case / "expected.json").read_text())["deadlocks"]
    found = deadlens.deadlocks("show", case / "input.txt", status=None)
    assert len(found) == len(labels)
    for deadlock, wanted in zip(found, labels):
        assert deadlock["printed_victim"] == wanted["victim"]
        members = {member["number"]: member for member in deadlock["transactions"]}
        for label in wanted["transactions"]:
            assert_fits(members[label["number"]], label)


@pytest.mark.parametrize("server", ["mysql-5.7", "mysql-8.0", "mysql-8.4", "mariadb-10.11"])
def test_a_statement_at_the_servers_limit_is_marked_cut(deadlens, server):
    for name in ("error.log", "input.txt"):
        member = first(deadlens, capture(server, name, "upsert-long-batch"))
        assert member["statement_cut"]
    assert not first(deadlens, capture(server)).get("statement_cut")


@pytest.mark.parametrize(
    "client, host, ip, user, state",
    [
        ("localhost 127.0.0.1 my app updating", "localhost", "127.0.0.1", "my app", "updating"),
        ("localhost root Sending data", "localhost", None, "root", "Sending data"),
        ("localhost ::1 root update", "localhost", "::1", "root", "update"),
        ("192.0.2.7 statistics updating", "192.0.2.7", "192.0.2.7", "statistics", "updating"),
        ("192.0.2.7 app", "192.0.2.7", "192.0.2.7", "app", None),
        (
            "db.example.net app doing something new",
            "db.example.net",
            None,
            "app",
            "doing something new",
        ),
        ("System lock", None, None, None, "System lock"),
        (
            "Update_rows_log_event::ha_update_row(7)",
            None,
            None,
            None,
            "Update_rows_log_event::ha_update_row(7)",
        ),
    ],
)
def test_the_thread_line_is_split(deadlens, client, host, ip, user, state):
    member = first(deadlens, re.sub(r"(query id \d+) .*", rf"\1 {client}", REPORT))
    assert [member.get(name) for name in ("host", "ip", "user", "state")] == [host, ip, user, state]
    assert member["statement"] == UPDATE


@pytest.mark.parametrize(
    "statement",
    [
        "update t set a = 1 # the usual case",
        "update t\n# first the counter\nset a = 1\n-- then nothing",
        "update t set a = 'x\n\n...\nThis is a sentence.\n// no note'",
        "update t set a = 'one\\n*** (2) TRANSACTION:\\nRECORD LOCKS' where b = '<br>&amp;\\_'",
        "update t set a = '\n2027-01-02T10:00:00.000000Z 5 [Warning] [MY-1] [Server] hi\n'",
        "update t\r\nset a = '\u00a0'\r\nwhere b = 1",
        "update t /*\n*** WE ROLL BACK TRANSACTION (1)\n*/ set a = 1",
        "update t set a = '\nLATEST DETECTED DEADLOCK\n*** (1) HOLDS THE LOCK(S):\n"
        "RECORD LOCKS space id 1 page no 3 n bits 8"
        " index i of table `a`.`b` trx id 5 lock_mode X\n'",
    ],
)
def test_no_repair_touches_what_a_server_printed(deadlens, statement):
    for text in (STATUS, LOG, headless(LOG), capture("mariadb-10.11")):
        deadlock = only(deadlens, re.sub(r"(?m)^update posts.*", lambda _: statement, text))
        assert deadlock["complete"]
        assert [member["statement"] for member in deadlock["transactions"]] == [statement] * 2


def test_a_report_quoted_by_a_running_statement_is_none(deadlens):
    running = "---TRANSACTION 7, ACTIVE 1 sec\nMySQL thread id 4, query id 9 localhost a update\n"
    quoted = f"\nLATEST DETECTED DEADLOCK\n{renumbered(REPORT, 1)}"
    quoting = f"{running}insert into tickets values ('{quoted}')\n"
    text = STATUS.replace("EACH SESSION:\n", f"EACH SESSION:\n{quoting}")
    assert text != STATUS
    assert only(deadlens, text)["id"] == only(deadlens, STATUS)["id"]


def test_headings_that_name_their_source_line(deadlens):
    text = re.sub(r"(?m)(\[MY-01246.*)$", r"\1 (lock0lock.cc:6496)", LOG)
    assert only(deadlens, text) == only(deadlens, LOG)


def test_an_old_servers_ids_names_and_time(deadlens):
    text = re.sub(r"(TRANSACTION|trx id) (\d+)", r"\1 0 \2", REPORT).replace("`.`", "/")
    deadlock = only(deadlens, "090521  9:08:44\n" + text.replace("PRIMARY", "`PRIMARY`"))
    member = deadlock["transactions"][0]
    assert deadlock["time"] == "2009-05-21T09:08:44"
    assert re.fullmatch(r"0 \d+", member["id"])
    assert [member["waits"][name] for name in ("schema", "table", "index")] == [
        "sns",
        "posts",
        "PRIMARY",
    ]


@pytest.mark.parametrize("in_its_place", ["", "...\n", "MySQL thread id 7, ...\n"])
def test_a_statement_outlives_its_thread_line(deadlens, in_its_place):
    deadlock = only(deadlens, re.sub(r"MySQL thread id.*\n", in_its_place, REPORT))
    assert [(m["statement"], m["user"]) for m in deadlock["transactions"]] == [(UPDATE, None)] * 2
    assert "the thread line of (1)" in deadlock["missing"]


def test_a_missing_first_member_is_not_invented(deadlens):
    deadlock = only(deadlens, REPORT[REPORT.index("*** (2) TRANSACTION") :])
    assert [member["number"] for member in deadlock["transactions"]] == [2]
    assert not deadlock["complete"]


def test_an_article_that_quotes_its_report_again_holds_one_deadlock(deadlens):
    second = REPORT[REPORT.index("*** (2) HOLDS") : REPORT.index("*** WE ROLL")]
    text = (
        f"Look at this:\n{second}\nIt is from\n{REPORT}\nSo (2) HOLDS THE LOCK(S), as in\n{second}"
    )
    assert only(deadlens, text)["complete"]


@pytest.mark.parametrize(
    "old, new",
    [
        ("`sns`.`posts`", "sns`.`posts"),
        (r"\* \(\d\) ", "* "),
        (r"\* \((\d)\) ", r"* （\1）"),
        ("127.0.0.1", "db1 10.x.x.7"),
    ],
)
def test_small_slips_of_editors_and_people(deadlens, old, new):
    members = only(deadlens, re.sub(old, new, REPORT))["transactions"]
    found = [(m["number"], m["user"], m["waits"]["schema"], m["waits"]["table"]) for m in members]
    assert found == [(1, "app", "sns", "posts"), (2, "app", "sns", "posts")]


@pytest.mark.parametrize("end", ["```", "{code}", "-----"])
def test_a_statement_ends_with_its_quotation(deadlens, end):
    text = REPORT[: REPORT.index("*** (1) WAITING")] + f"{end}\nany idea why\n"
    assert first(deadlens, text)["statement"] == UPDATE


def test_a_lock_line_cut_in_its_flags_has_no_scope(deadlens):
    text = REPORT[: REPORT.index("but not gap waiting")]
    assert (first(deadlens, text)["waits"]["mode"], first(deadlens, text)["waits"]["scope"]) == (
        "X",
        None,
    )


@pytest.mark.parametrize("line_end", ["¶", "\r", "\r\r\n"])
def test_other_line_ends(deadlens, line_end):
    assert only(deadlens, STATUS.replace("\n", line_end))["id"] == only(deadlens, STATUS)["id"]


def test_one_odd_space_does_not_put_a_lock_into_the_statement(deadlens):
    text = headless(LOG)
    assert only(deadlens, text.replace("RECORD LOCKS", "RECORD\u00a0LOCKS", 1)) == only(
        deadlens, text
    )


def test_the_line_of_a_wrapped_report_is_that_in_the_file(deadlens):
    lines = ["noise"] * 7 + LOG.splitlines()
    text = "".join(json.dumps({"log": line + "\n"}) + "\r\n" for line in lines)
    assert only(deadlens, text)["source"] == {"name": "standard input", "line": 8}


def locked_records(deadlock):
    """In the order in which a report of two members prints them."""
    locks = (lock for t in deadlock["transactions"] for lock in (t["holds"][0], t["waits"]))
    return [(r["heap_no"], r["key"][0]["value"]) for lock in locks for r in lock["records"]]


def replace_nth(text, old, new, position):
    parts = text.split(old)
    return old.join(parts[: position + 1]) + new + old.join(parts[position + 1 :])


@pytest.mark.parametrize("position", range(4))
def test_a_record_that_only_looks_like_the_others_keeps_its_own_key(deadlens, position):
    wanted = [(3, "38352")] * 4
    wanted[position] = (3, "38353")
    assert locked_records(only(deadlens, replace_nth(LOG, "95d0", "95d1", position))) == wanted


@pytest.mark.parametrize("position", range(4))
def test_more_records_may_follow_a_repeated_one(deadlens, position):
    record = re.search(r"Record lock.*\n( \d+: .*\n)+\n", LOG)[0]
    other = record.replace("heap no 3", "heap no 4").replace("95d0", "95d1")
    wanted = [(3, "38352")] * 4
    wanted.insert(position + 1, (4, "38353"))
    text = replace_nth(LOG, record, record + other, position)
    assert locked_records(only(deadlens, text)) == wanted


def test_equal_bytes_in_another_table_are_decoded_by_its_own_schema(deadlens, tmp_path):
    schema = tmp_path / "schema.sql"
    schema.write_text(
        "CREATE TABLE posts (id bigint PRIMARY KEY); CREATE TABLE drafts (no bigint PRIMARY KEY);"
    )
    text = LOG.replace("`posts` trx id 138831", "`drafts` trx id 138831")
    [deadlock] = deadlens.deadlocks("show", "--schema", schema, stdin=text)
    for member, column in zip(deadlock["transactions"], ["id", "no"]):
        for lock in (member["holds"][0], member["waits"]):
            assert lock["records"][0]["key"][0]["column"] == column


def test_a_log_message_after_a_statement_with_brackets_is_no_part_of_it(deadlens):
    statement = "update posts set tags = '[1, [2]]' where id = 38352"
    message = "2027-01-02T16:57:54.649500Z 9 [Warning] [MY-010055] [Server] IP unresolved"
    for after in ("", "\n" + message, message):
        text = re.sub(r"(?m)^update posts.*", statement + after, LOG)
        assert [t["statement"] for t in only(deadlens, text)["transactions"]] == [statement] * 2
