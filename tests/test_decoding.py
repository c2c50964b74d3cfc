"""Rows in real servers, locked, printed in a deadlock and decoded again."""

import random
import uuid
from dataclasses import dataclass

import pytest

from support.scenario import Scenario, Step, play
from support.servers import MARIADB, MYSQL_57, MYSQL_80, MYSQL_84, MYSQL_96, query

ROWS = 12
ALPHABETS = {
    "utf8mb4": "aZ9 ;'\\é한茶😀",
    "utf8": "aZ ;ñ한",
    "ascii": "aZ9 ;'",
    "latin1": "aZ é€ÿ\x81",
    "latin2": "aŁő",
    "cp1251": "aЖя",
    "koi8r": "aЖя",
    "greek": "aΩλ",
    "gbk": "a茶中",
    "big5": "a茶中",
    "sjis": "aソ表ｱ",
    "ujis": "aあ表",
    "euckr": "a한글",
    "ucs2": "aé한 ",
    "utf16": "aé😀 ",
    "utf16le": "aé😀",
    "utf32": "a한😀 ",
}


@dataclass
class Column:
    type: str
    values: list
    shown: str = "{}"  # SQL that gives what deadlens should print
    prefix: int = 0  # a length that an index may use, or must
    large: bool = False


def with_ends(rng, low, high):
    """Both ends, and numbers of every magnitude between."""
    middle = (rng.randint(low, high) >> rng.randrange(high.bit_length()) for _ in range(ROWS))
    return [low, high, *(max(low, n) for n in middle)]


def integer(rng):
    sizes = {"TINYINT": 8, "SMALLINT": 16, "MEDIUMINT": 24, "INT": 32, "BIGINT": 64}
    name, bits = rng.choice(list(sizes.items()))
    sign = rng.choice(["", "", " UNSIGNED", " ZEROFILL", "(7) ZEROFILL"])
    low = 0 if sign else -(2 ** (bits - 1))
    return Column(name + sign, with_ends(rng, low, low + 2**bits - 1))


def bit(rng):
    bits = rng.randint(1, 64)
    return Column(f"BIT({bits})", with_ends(rng, 0, 2**bits - 1), "{} + 0")


def decimal(rng):
    digits = rng.randint(1, 65)
    scale = rng.randint(0, min(digits, 30))
    numbers = with_ends(rng, 1 - 10**digits, 10**digits - 1)
    split = ((n, *divmod(abs(n), 10**scale)) for n in numbers)
    values = [f"{'-' * (n < 0)}{whole}.{part:0{scale}}" for n, whole, part in split]
    return Column(f"DECIMAL({digits},{scale})", values)


def real(rng):
    name = rng.choice(["FLOAT", "DOUBLE", "FLOAT(30)", "FLOAT(9,3)", "DOUBLE(15,4)"])
    powers = (-4, 5) if "," in name else (-20, 22)
    mantissas = (round(rng.uniform(-9, 9), rng.randint(0, 16)) for _ in range(ROWS))
    return Column(name, [0, *(m * 10.0 ** rng.randint(*powers) + 0.0 for m in mantissas)])


def temporal(rng):
    def day(first, last):
        return f"{rng.randint(first, last):04}-{rng.randint(1, 12)}-{rng.randint(1, 28)}"

    def clock(hours):
        return f"{rng.randrange(hours)}:{rng.randrange(60)}:{rng.randrange(59) + rng.random():.6f}"

    scale = rng.randint(0, 6)
    name, zero, make = rng.choice(
        [
            ("DATE", "0000-00-00", lambda: day(1, 9999)),
            ("YEAR", "0000", lambda: rng.randint(1901, 2155)),
            (f"DATETIME({scale})", "0000-00-00", lambda: f"{day(1, 9999)} {clock(24)}"),
            (f"TIMESTAMP({scale})", "0000-00-00", lambda: f"{day(1971, 2037)} {clock(24)}"),
            (f"TIME({scale})", "-0:0:0.5", lambda: rng.choice(["", "-"]) + clock(838)),
        ]
    )
    return Column(name, [zero, *(make() for _ in range(ROWS))])


def choice(rng):
    kind, count = rng.choice([("ENUM", 3), ("ENUM", 300), ("SET", 5), ("SET", 20), ("SET", 64)])
    members = ",".join(f"'it''s {n}'" for n in range(count))
    high = count if kind == "ENUM" else 2 ** min(count, 63) - 1
    return Column(f"{kind}({members})", with_ends(rng, 1, high))


def text(rng):
    charset, length = rng.choice(list(ALPHABETS)), rng.randint(2, 40)
    name = rng.choice([f"CHAR({length})", f"VARCHAR({length})", "TEXT"])
    values = [
        "".join(rng.choices(ALPHABETS[charset], k=rng.randint(0, length))) for _ in range(ROWS)
    ]
    return Column(f"{name} CHARACTER SET {charset}", values, "{}", length // 2, name == "TEXT")


def binary(rng):
    length = rng.randint(2, 40)
    name = rng.choice([f"BINARY({length})", f"VARBINARY({length})", "BLOB"])
    values = [rng.randbytes(rng.randint(0, length)) for _ in range(ROWS)]
    return Column(name, values, "CONCAT('0x', HEX({}))", length // 2, name == "BLOB")


def mariadb_only(rng):
    def any_uuid():
        digits = uuid.UUID(bytes=rng.randbytes(16), version=4).hex
        return digits[:12] + rng.choice("1467") + digits[13:]

    name, make = rng.choice(
        [
            ("UUID", any_uuid),
            ("INET4", lambda: ".".join(str(byte) for byte in rng.randbytes(4))),
            ("INET6", lambda: f"2001:db8::{rng.getrandbits(16):x}:{rng.getrandbits(16):x}"),
        ]
    )
    return Column(name, [make() for _ in range(ROWS)])


def lock_all(server, setup, scan):
    """A deadlock in which one member holds all that `scan` locks. Gives the status."""
    gate = ["CREATE TABLE gate (id INT PRIMARY KEY)", "INSERT INTO gate VALUES (1)"]
    pass_gate = "SELECT * FROM gate FOR UPDATE"
    steps = [Step("A", scan), Step("B", pass_gate), Step("B", scan), Step("A", pass_gate)]
    session = "SET sql_mode = '', time_zone = '+00:00'"
    assert play(server, Scenario({"schema": "decoding"}, [session, *gate, *setup], steps)).victims
    with server.connect(use_unicode=False) as connection:
        query(connection, "SET character_set_results = binary")
        return query(connection, "SHOW ENGINE INNODB STATUS")[0][2]


@pytest.fixture
def decode(deadlens, tmp_path):
    """The held records of table `t`."""

    def run(status, ddl, *options):
        if ddl is not None:
            (tmp_path / "schema.sql").write_text(ddl, encoding="utf-8")
            options += ("--schema", tmp_path / "schema.sql")
        (deadlock,) = deadlens.deadlocks("show", *options, stdin=status)
        locks = [lock for member in deadlock["transactions"] for lock in member["holds"]]
        records = [r for lock in locks if lock["table"] == "t" for r in lock["records"]]
        return [record for record in records if not record["supremum"]]

    return run


def shown_table(server):
    return server.sql("SHOW CREATE TABLE decoding.t")[0][1]


def pairs(values):
    return [(value["column"], value["value"]) for value in values]


class RandomTable:
    """Column `n` tells the rows apart, and `one` lets a scan take any index."""

    def __init__(self, seed, server):
        rng = self.rng = random.Random(seed)
        kinds = [integer, bit, decimal, real, temporal, temporal, choice, text, text, text, binary]
        kinds += [mariadb_only] * server.is_mariadb
        self.columns = {f"c{at}": kind(rng) for at, kind in enumerate(kinds)}
        self.clustering = ["PRIMARY KEY", "UNIQUE KEY uk", "PRIMARY KEY", None][seed % 4]
        self.key = self.parts(3, prefixes=self.clustering == "PRIMARY KEY") + [("n", 0)]
        self.index = self.parts(6, prefixes=True) + [("n", 0)]
        if self.clustering is None:
            self.key = []
        self.required = {name for name, _ in self.key}
        self.row_format = rng.choice(["DYNAMIC", "COMPACT", "REDUNDANT"])

    def parts(self, count, prefixes):
        usable = [(n, c) for n, c in self.columns.items() if prefixes or not c.large]
        return [
            (name, column.prefix * (prefixes and (column.large or self.rng.random() < 0.5)))
            for name, column in self.rng.sample(usable, count)
        ]

    def ddl(self):
        def listed(parts):
            return ", ".join(f"{n}({p})" if p else n + " DESC" * (n < "c3") for n, p in parts)

        lines = ["n INT NOT NULL", "one TINYINT NOT NULL DEFAULT 1"]
        for name, column in self.columns.items():
            lines += [f"{name} {column.type} {'NOT ' * (name in self.required)}NULL"]
        lines += [f"KEY second (one, {listed(self.index)})"]
        lines += [f"{self.clustering} ({listed(self.key)})"] if self.clustering else []
        return f"CREATE TABLE t ({', '.join(lines)}) ROW_FORMAT={self.row_format}"

    def insert(self, connection):
        def value(name, n):
            null = name not in self.required and self.rng.random() < 0.1
            item = None if null else self.columns[name].values[n]
            return f"X'{item.hex()}'" if isinstance(item, bytes) else connection.escape(item)

        rows = (", ".join([str(n), "1", *(value(c, n) for c in self.columns)]) for n in range(ROWS))
        return "INSERT INTO t VALUES " + ", ".join(f"({row})" for row in rows)

    def select(self, parts):
        def shown(name, prefix):
            column = self.columns.get(name, Column("", []))
            stored = f"LEFT({name}, {prefix})" if prefix else name
            padded = prefix and column.type.startswith("CHAR")
            return column.shown.format(f"RTRIM({stored})" if padded else stored)

        return f"SELECT {', '.join(shown(*part) for part in parts)} FROM t ORDER BY n"


def assert_rows(connection, table, records, parts):
    """`parts` are the expected columns of a record's key and then of its row."""
    expected = query(connection, table.select(parts))
    assert len(records) == ROWS
    for record in records:
        assert not record.get("schema_mismatch"), (record, table.ddl())
        values = [v for v in record["key"] + record.get("row", []) if v["column"] != "DB_ROW_ID"]
        row = expected[int(dict(pairs(values))["n"])]
        for value, (name, _), wanted in zip(values, parts, row, strict=True):
            if value["column"] is None and row[-1] is None and value not in record["key"]:
                continue  # it could be a row from before an instant ADD COLUMN
            assert value["column"] == name
            if value.get("cut"):
                wanted = wanted[: len(value["value"])]
            assert value["value"] == wanted, table.columns[value["column"]].type[:60]


@pytest.mark.parametrize("seed", range(8))
def test_random_rows_decode_to_what_the_client_prints(server, decode, seed):
    table = RandomTable(seed + 100 * len(server.name) + 1000 * ord(server.name[6]), server)
    whole = [(name, 0) for name in ["n", "one", *table.columns]]
    secondary = [("one", 0), *table.index]
    layouts = {
        "IGNORE INDEX (second)": table.key + [part for part in whole if part not in table.key],
        "FORCE INDEX (second) WHERE one = 1": secondary
        + [part for part in table.key if (part[0], 0) not in secondary],
    }
    with server.connect(conv={}) as connection, server.connect() as quoting:
        setup = [table.ddl(), table.insert(quoting)]
        for access, parts in layouts.items():
            status = lock_all(server, setup, f"SELECT * FROM t {access} FOR UPDATE")
            query(connection, "USE decoding")
            query(connection, "SET time_zone = '+00:00'")
            for ddl in (shown_table(server), table.ddl()):
                assert_rows(connection, table, decode(status, ddl, "--full-rows"), parts)
            named, guessed = (decode(status, ddl) for ddl in (table.ddl(), None))
            for with_schema, without in zip(named, guessed):
                assert "row" not in with_schema and "row" not in without
                assert 0 < len(without["key"]) <= len(with_schema["key"])


SCAN = "SELECT * FROM t FOR UPDATE"
SECOND = "SELECT * FROM t FORCE INDEX (second) WHERE one = 1 FOR UPDATE"


def test_guesses_without_a_schema(mysql84, decode):
    columns = {
        "BIGINT": "38352",
        "INT": "-5",
        "INT UNSIGNED": "7",
        "TINYINT": "-3",
        "VARCHAR(9)": "pear",
        "CHAR(9)": "개발",
        "DATE": "2024-03-15",
        "DATETIME": "2024-03-15 10:20:30",
        "DATETIME(6)": "1999-12-31 23:59:59.000250",
    }
    names = [f"c{at}" for at in range(len(columns))]
    definitions = ", ".join(map(" ".join, zip(names, columns)))
    setup = [
        f"CREATE TABLE t ({definitions}, b BINARY(5), pin INT, PRIMARY KEY ({','.join(names)}, b))",
        f"INSERT INTO t VALUES {(*columns.values(), 'ab', 1234)}",
    ]
    (record,) = decode(lock_all(mysql84, setup, SCAN), None)
    assert pairs(record["key"]) == [(None, v) for v in [*columns.values(), "0x6162000000"]]
    assert all(value["guessed"] for value in record["key"])


STORED = "CREATE TABLE t (id INT, code VARCHAR(9), note VARCHAR(9), PRIMARY KEY (id, code))"


@pytest.fixture(scope="module")
def stored(shared_server):
    setup = [STORED, "INSERT INTO t VALUES (7, 'abcd', 'private')"]
    return lock_all(shared_server(MYSQL_84), setup, SCAN)


@pytest.mark.parametrize(
    "old, new",
    [
        ("id INT", "id BIGINT"),
        ("id INT", "id VARCHAR(9) CHARSET latin1"),
        ("id INT", "id VARCHAR(9)"),
        ("id INT", "id DATE"),
        ("code VARCHAR(9)", "code VARCHAR(3)"),
        ("code VARCHAR(9)", "code CHAR(9)"),
        ("code VARCHAR(9)", "code DECIMAL(12)"),
        ("code VARCHAR(9)", "code ENUM('abcd')"),
        ("(id, code)", "(id)"),
        ("(id, code)", "(id, code, note)"),
        ("PRIMARY KEY", "KEY"),
    ],
)
def test_a_wrong_schema_is_said_so_and_not_believed(stored, decode, old, new):
    (record,) = decode(stored, STORED.replace(old, new))
    assert "schema does not match" in record["schema_mismatch"]
    assert pairs(record["key"]) == [(None, "7"), (None, "abcd")]


@pytest.mark.parametrize(
    "actual, declared", [("INT UNSIGNED", "INT"), ("BIGINT", "BIGINT UNSIGNED")]
)
def test_a_counter_of_the_other_signedness_is_noticed(mysql84, decode, actual, declared):
    ddl = "CREATE TABLE t (id {} AUTO_INCREMENT PRIMARY KEY)"
    status = lock_all(mysql84, [ddl.format(actual), "INSERT INTO t VALUES (7)"], SCAN)
    (record,) = decode(status, ddl.format(declared))
    assert record["schema_mismatch"] and pairs(record["key"]) == [(None, "7")]


@pytest.mark.parametrize("ddl", [None, STORED])
@pytest.mark.parametrize("lost", [[2], [3], [2, 3], [1, 2, 3], [0, 1, 2, 3]])
def test_a_paste_with_fields_left_out_shows_no_other_column(stored, decode, ddl, lost):
    starts = tuple(b" %d: len" % field for field in lost)
    lines = [line for line in stored.splitlines(True) if not line.startswith(starts)]
    (record,) = decode(b"".join(lines), ddl)
    assert [value["value"] for value in record["key"] or []] == ["7", "abcd"][: lost[0]]


@pytest.mark.parametrize("server", [MYSQL_80, MYSQL_84, MYSQL_96, MARIADB], indirect=True)
@pytest.mark.parametrize(
    "change, row",
    [
        ("ADD x INT AFTER id", "2, 9, 10, 20"),
        ("DROP a", "2, 20"),
        ("DROP a, ADD x INT", "2, 20, 9"),
    ],
)
def test_an_instant_alter_never_puts_a_value_under_another_column(server, decode, change, row):
    setup = [
        "CREATE TABLE t (id INT PRIMARY KEY, a INT DEFAULT 10, b INT DEFAULT 20)",
        "INSERT INTO t (id) VALUES (1)",
        f"ALTER TABLE t {change}, ALGORITHM=INSTANT",
        f"INSERT INTO t VALUES ({row})",
    ]
    records = decode(lock_all(server, setup, SCAN), shown_table(server), "--full-rows")
    assert [pairs(record["key"]) for record in records] == [[("id", "1")], [("id", "2")]]
    for record in records:
        assert "20" in [value["value"] for value in record["row"]]
        assert all(value["guessed"] for value in record["row"])


@pytest.mark.parametrize(
    "last, names", [("DATE", ["a", "b", "c", "d"]), ("INT", ["a", "b", None, None])]
)
def test_a_last_null_unnames_only_values_that_could_have_shifted(mysql84, decode, last, names):
    setup = [
        f"CREATE TABLE t (id INT KEY, a INT NOT NULL, b BIGINT, c INT, d {last})",
        "INSERT INTO t VALUES (1, 2, 3, 4, NULL)",
    ]
    (record,) = decode(lock_all(mysql84, setup, SCAN), shown_table(mysql84), "--full-rows")
    assert pairs(record["row"]) == list(zip(names, ["2", "3", "4", None]))


@pytest.mark.parametrize("row_format", ["DYNAMIC", "COMPACT"])
def test_an_off_page_value_is_cut(server, decode, row_format):
    setup = [
        f"CREATE TABLE t (id INT KEY, body LONGTEXT, FULLTEXT (body)) ROW_FORMAT={row_format}",
        "INSERT INTO t VALUES (1, REPEAT('x', 20000))",
    ]
    (record,) = decode(lock_all(server, setup, SCAN), shown_table(server), "--full-rows")
    assert pairs(record["row"]) == [("body", "" if row_format == "DYNAMIC" else "x" * 30)]
    assert record["row"][0]["cut"]


@pytest.mark.parametrize(
    "server, definition, key",
    [
        (
            MYSQL_84,
            "KEY second (one, (lower(mail))))",
            [("one", "1"), ("(lower(`mail`))", "ann"), ("id", "5")],
        ),
        (
            MYSQL_57,
            "twice BIGINT AS (id * 2), KEY second (one, twice))",
            [("one", "1"), ("twice", "10"), ("id", "5")],
        ),
        (
            MARIADB,
            "KEY second (one)) WITH SYSTEM VERSIONING",
            [("one", "1"), ("id", "5"), ("row_end", "2038-01-19 03:14:07.999999")],
        ),
    ],
    indirect=["server"],
)
def test_keys_with_computed_parts(server, decode, definition, key):
    setup = [
        f"CREATE TABLE t (id INT PRIMARY KEY, one INT, mail VARCHAR(9), {definition}",
        "INSERT INTO t (id, one, mail) VALUES (5, 1, 'Ann')",
    ]
    (record,) = decode(lock_all(server, setup, SECOND), shown_table(server))
    assert pairs(record["key"]) == key


def test_a_long_unique_key_is_a_hash(mariadb, decode):
    setup = ["CREATE TABLE t (id INT PRIMARY KEY, n BIGINT, UNIQUE KEY u (n) USING HASH)"]
    status = lock_all(mariadb, setup, "INSERT INTO t VALUES (CONNECTION_ID(), 5)")
    record, *_ = decode(status, shown_table(mariadb))
    assert [value["column"] for value in record["key"]] == ["DB_ROW_HASH", "id"]


def test_temporal_formats_before_mysql_56(new_server, decode):
    server = new_server(MARIADB, "--mysql56-temporal-format=OFF")
    setup = [
        "CREATE TABLE t (at DATETIME, took TIME, PRIMARY KEY (at, took))",
        "INSERT INTO t VALUES ('2024-03-15 10:20:30', '-110:20:30')",
    ]
    (record,) = decode(lock_all(server, setup, SCAN), shown_table(server))
    assert pairs(record["key"]) == [("at", "2024-03-15 10:20:30"), ("took", "-110:20:30")]
