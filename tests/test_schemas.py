"""What the DDL reader makes of each kind of schema file."""

import subprocess

import pytest

from support import TESTDATA
from support.binary import Binary, default_path
from support.servers import MYSQL_57, program

SCHEMAS = TESTDATA / "schemas"
DUMP = (SCHEMAS / "dump.sql").read_text()
MIGRATIONS = (SCHEMAS / "migrations.sql").read_text()
CASE = TESTDATA / "lab" / "fk-comment-count" / "mysql-8.4"

PLAIN = "CREATE TABLE t (id INT NOT NULL, a CHAR(2) COMMENT 'x', PRIMARY KEY (id));"
PLAIN_MODEL = ["column id integer(4)", "column a text(2) null", "clustered PRIMARY: id"]


@pytest.fixture
def describe(tmp_path):
    tool = Binary(tmp_path, default_path().parent / "tests" / "schema" / "describe-schema")
    return lambda ddl, *tables: tool("-", *tables, stdin=ddl).stdout.splitlines()


def client(server, *options, script):
    command = ["mariadb", "--no-defaults", f"--socket={server.socket}", "-uroot", *options]
    return subprocess.run(command, input=script.encode(), capture_output=True, check=True).stdout


def migrate(server):
    statements = [statement for statement in MIGRATIONS.split(";\n") if statement.strip()]
    server.sql("DROP DATABASE IF EXISTS ddl", "CREATE DATABASE ddl", "USE ddl", *statements)
    return ["people", "posts", "tags", "copied"]


def test_hand_written_ddl_gives_what_the_server_makes_of_it(server, describe):
    tables = migrate(server)
    shown = ";".join(server.sql(f"SHOW CREATE TABLE ddl.{table}")[0][1] for table in tables)
    for table in tables:
        expected = describe(shown, f"ddl.{table}")
        actual = describe(MIGRATIONS, f"ddl.{table}")
        assert len(expected) > 3 and sorted(actual) == sorted(expected)
        columns = [line for line in expected if line.startswith("column")]
        assert actual[: len(columns)] == columns
    assert describe(MIGRATIONS, "ddl.gone", "ddl.scratch", "ddl.authors") == []


@pytest.mark.parametrize(
    "options",
    [
        ["--batch"],
        ["--batch", "--skip-column-names"],
        ["--batch", "--raw"],
        ["--vertical"],
        ["--table"],
        ["--table", "-vvv"],
        ["--batch", "--init-command=SET sql_mode = 'ANSI_QUOTES'"],
        ["--batch", "--init-command=SET sql_quote_show_create = 0"],
    ],
    ids=" ".join,
)
def test_show_create_table_as_the_client_prints_it(mariadb, describe, options):
    tables = migrate(mariadb)
    script = "".join(f"SHOW CREATE TABLE ddl.{table};" for table in tables)
    names = [f"ddl.{table}" for table in tables]
    printed = client(mariadb, *options, script=script)
    assert sorted(describe(printed, *names)) == sorted(describe(MIGRATIONS, *names))


@pytest.mark.parametrize("server", [MYSQL_57], indirect=True)
@pytest.mark.parametrize("option", ["--opt", "--compact", "--databases", "--skip-quote-names"])
def test_what_mysqldump_writes(server, describe, option):
    names = [f"ddl.{table}" for table in migrate(server)]
    server.sql(
        "INSERT INTO people (mail, bio) VALUES ('it''s', ';\\nDROP TABLE people; \\\\')",
        "CREATE VIEW mails AS SELECT mail FROM people",
        "CREATE TRIGGER t BEFORE INSERT ON tags FOR EACH ROW BEGIN SET NEW.a = 1; END",
        "CREATE PROCEDURE p() BEGIN\nDO 1;\nDROP TABLE people;\nEND",
        database="ddl",
    )
    mysqldump = program(server.name).with_name("mysqldump")
    dump = subprocess.check_output([mysqldump, *server.args, "--routines", option, "ddl"])
    assert sorted(describe(dump, *names, "ddl.mails")) == sorted(describe(MIGRATIONS, *names))


def test_a_dump_with_data_routines_views_and_two_databases(describe):
    assert describe(DUMP, "shop.lines") == [
        "column order integer(4)",
        "column user integer(4) null",
        "column note text(200) latin1 null",
        "index order: order",
        "index user: user",
        "from of_order: lines order -> orders id",
        "from of_user: lines user -> orders ref",
    ]
    assert describe(DUMP, "shop.orders") == [
        "column id integer(4)",
        "clustered PRIMARY: id",
        "to of_order: lines order -> orders id",
    ]
    assert describe(DUMP, "crm.orders") == [
        "column ref integer(4)",
        "clustered ref: ref",
        "to of_user: lines user -> orders ref",
    ]
    assert describe(DUMP, "shop.recent") == []


@pytest.mark.parametrize(
    "ddl",
    [
        PLAIN,
        PLAIN.rstrip(";"),
        PLAIN.lower(),
        PLAIN.replace("'x'", "‘it’s, x’"),
        PLAIN.replace(" ", "\N{NO-BREAK SPACE}"),
        PLAIN.replace("(id))", "(id),\n)"),
        PLAIN.replace("INT NOT NULL,", "INT NOT NULL,,"),
        PLAIN.replace("'x',", "'x'\n"),
        PLAIN.replace("'x',", "'x',\n...\n"),
        PLAIN.replace("'x',", "'x',\n…\n"),
        PLAIN.replace(", PRIMARY KEY (id)", "").replace("NOT NULL", "KEY"),
        PLAIN.replace(", PRIMARY KEY (id));", ")\nALTER TABLE t ADD PRIMARY KEY (id)"),
        "mysql> use db\nDatabase changed\nmysql> " + PLAIN.replace(", ", ",\n    -> "),
        f"Here's the table:\n```sql\n{PLAIN[:-1]}\n```\nIt's small.",
        f"Use this one\n{PLAIN}",
        f"/* CREATE TABLE t (no INT); */ SET x = 1; {PLAIN} CREATE TEMPORARY TABLE t (no INT);",
        f"{PLAIN}\n-- \tCREATE TABLE t (no INT);",
        ("\N{BYTE ORDER MARK}" + PLAIN.replace(", ", ",\r\n")).encode(),
        PLAIN.encode("utf-16"),
    ],
)
def test_ddl_as_people_write_and_paste_it(describe, ddl):
    assert describe(ddl, "db.t") == PLAIN_MODEL


# Each tool's way to write the same table.
TOOLS = {
    "hibernate": """
    create table c (
        id bigint not null auto_increment,
        p bigint,
        primary key (id)
    ) engine=InnoDB

    alter table c
       add constraint fk
       foreign key (p)
       references t (id)

    create table t (id bigint not null, primary key (id)) engine=InnoDB
    """,
    "phpmyadmin": """
START TRANSACTION;
CREATE TABLE `c` (`id` bigint(20) NOT NULL, `p` bigint(20) DEFAULT NULL) ENGINE=InnoDB;
ALTER TABLE `c`
  ADD PRIMARY KEY (`id`),
  ADD KEY `fk` (`p`) USING BTREE;
ALTER TABLE `c`
  MODIFY `id` bigint(20) NOT NULL AUTO_INCREMENT, AUTO_INCREMENT=5;
ALTER TABLE `c`
  ADD CONSTRAINT `fk` FOREIGN KEY (`p`) REFERENCES `t` (`id`);
COMMIT;
    """,
    "workbench": """
CREATE SCHEMA IF NOT EXISTS `db` DEFAULT CHARACTER SET utf8 ;
USE `db` ;
CREATE TABLE IF NOT EXISTS `db`.`c` (
  `id` BIGINT NOT NULL AUTO_INCREMENT,
  `p` BIGINT NULL,
  PRIMARY KEY (`id`),
  INDEX `fk` (`p` ASC) VISIBLE,
  CONSTRAINT `fk`
    FOREIGN KEY (`p`)
    REFERENCES `db`.`t` (`id`)
    ON DELETE NO ACTION
    ON UPDATE NO ACTION)
ENGINE = InnoDB
DEFAULT CHARACTER SET = utf8;
    """,
}


@pytest.mark.parametrize("tool", TOOLS)
def test_ddl_as_tools_write_it(describe, tool):
    assert describe(TOOLS[tool], "db.c") == [
        "column id integer(8) auto",
        "column p integer(8) null",
        "clustered PRIMARY: id",
        "index fk: p id",
        "from fk: c p -> t id",
    ]


def test_an_inline_reference_is_a_foreign_key(describe):
    ddl = PLAIN + "CREATE TABLE c (p INT REFERENCES T ON DELETE SET NULL NOT NULL);"
    key = "from c_ibfk_1: c p -> t id, on delete"
    assert describe(ddl, "db.c") == ["column p integer(4)", "index p: p", key]


def test_a_foreign_key_needs_neither_of_its_tables(describe):
    ddl = "ALTER TABLE c ADD CONSTRAINT fk FOREIGN KEY (p) REFERENCES t (id);"
    assert describe(ddl, "db.t") == ["to fk: c p -> t id"]


@pytest.mark.parametrize(
    "ddl, wanted, column",
    [
        ("CREATE TABLE t (x INT)", "any.t", "x"),
        ("CREATE TABLE T (x INT)", "any.t", "x"),
        ("CREATE TABLE T (x INT); CREATE TABLE t (y INT)", "any.T", "x"),
        ("CREATE TABLE Ab (x INT); CREATE TABLE aB (y INT)", "any.ab", None),
        ("CREATE TABLE t (x INT); CREATE TABLE a.t (y INT)", "a.t", "y"),
        ("CREATE TABLE t (x INT); CREATE TABLE a.t (y INT)", "b.t", "x"),
        ("CREATE TABLE A.t (x INT); CREATE TABLE b.t (y INT)", "a.t", "x"),
        ("CREATE TABLE staging.t (x INT)", "live.t", "x"),
        ("CREATE TABLE a.t (x INT); CREATE TABLE b.t (y INT)", "live.t", None),
        ("CREATE TABLE a.t (x INT); CREATE TABLE live.u (y INT)", "live.t", None),
        (
            "-- Host: h    Database: a\nCREATE TABLE t (x INT);\n"
            "-- Host: h    Database: b\nDROP TABLE IF EXISTS t; CREATE TABLE t (y INT);",
            "a.t",
            "x",
        ),
    ],
)
def test_which_table_a_name_means(describe, ddl, wanted, column):
    assert describe(ddl, wanted) == [f"column {column} integer(4) null"] * bool(column)


def test_ten_thousand_tables(describe):
    child = "CREATE TABLE c{} (p INT, FOREIGN KEY (p) REFERENCES t (id));\n"
    model = describe(PLAIN + "".join(map(child.format, range(10_000))), "db.t")
    assert len(model) == 3 + 10_000 and model[-1] == "to c9999_ibfk_1: c9999 p -> t id"


@pytest.mark.parametrize(
    "ddl, message",
    [
        ("", "no CREATE TABLE"),
        ("mysqldump: Got error: 1045: Access denied", "no CREATE TABLE"),
        (PLAIN + "\n\nCREATE TABLE u (id INT,\n b", "line 3 ends before its closing parenthesis"),
        (f"CREATE TABLE t ({','.join(f'c{n} INT' for n in range(5000))})", "4096 columns"),
        (f"CREATE TABLE t (a INT{', KEY (a)' * 600})", "512 indexes"),
    ],
    ids=lambda text: text[:20],
)
def test_a_file_that_cannot_be_used_is_an_error(deadlens, tmp_path, ddl, message):
    path = tmp_path / "schema.sql"
    path.write_text(ddl)
    done = deadlens("show", "--schema", path, CASE / "input.txt", status=2)
    assert str(path) in done.stderr and message in done.stderr and done.stdout == ""
