"""Inputs for the speed benchmark that are unlike the storms it was tuned on."""

import json
import re
from typing import Callable, Iterator

from support.samples import capture, renumbered

REPORT = capture()
UPDATE = re.compile(r"(?m)^update posts.*")
NOISE = (
    "2027-01-02T10:{:02}:00.123456Z {} [Note] [MY-010914] [Server] Aborted connection {} to db: "
    "'shop' user: 'app' host: '10.0.0.7' (Got an error reading communication packets).\n"
)


def journald(log: str) -> str:
    return re.sub(r"(?m)^(?=.|\n)", "Jan 02 16:39:00 db1 mysqld[812]: ", log)


def json_export(log: str) -> str:
    entry = {"insertId": "s=5c1e;i=1000", "timestamp": "2027-01-02T16:39:00.700000Z"}
    return "".join(json.dumps({"textPayload": line, **entry}) + "\n" for line in log.splitlines())


def windows(log: str) -> str:
    return log.replace("\n", "\r\n")


def noisy(log: str) -> str:
    """Two other messages after each report."""
    return re.sub(r"WE ROLL BACK.*\n", lambda line: line[0] + NOISE.format(1, 2, 3) * 2, log)


def with_json(log: str) -> str:
    """Each UPDATE gains a comment, brackets and a URL, as an application's have."""
    test = " AND JSON_EXTRACT(doc, '$.links[0]') = 'https://example.com/é'"
    return re.sub(r"(?im)^update .*", lambda sql: f"/* app='shop' */ {sql[0]}{test}", log)


def quiet_log(size: int) -> Iterator[str]:
    """Other messages, with 100 deadlocks among them."""
    block = "".join(NOISE.format(n % 60, n, n) for n in range(size // 100 // len(NOISE)))
    for n in range(100):
        yield block + renumbered(REPORT, n)


def copies(report: Callable[[int], str], count: int) -> Iterator[str]:
    return (renumbered(report(n), n) for n in range(count))


def long_statement(n: int) -> str:
    rows = ", ".join(f"({n + row}, 'note {row}', NOW())" for row in range(200))
    return UPDATE.sub(f"insert into posts (id, body, at) values {rows}"[:3000], REPORT)


def wide_lock(_: int) -> str:
    record = REPORT[REPORT.index("Record lock") : REPORT.index("\n\n") + 2]
    others = "".join(re.sub(r"heap no \d+", f"heap no {n}", record) for n in range(100, 700))
    return REPORT.replace(record, others + record, 1)


def own_kind(n: int) -> str:
    return UPDATE.sub(f"update posts set column_{n} = 1 where id = 38352", REPORT)


def ring(_: int) -> str:
    size = 200
    opening, member, _rest = re.split(r"(?m)^(?=.*\*\*\* \(\d\) TRANSACTION)", REPORT)
    head, holds, waits = re.split(r"(?m)^(?=.*\*\*\* \(1\) (?:HOLDS|WAITING))", member)
    text = opening
    for k in range(1, size + 1):
        held = re.sub(r"heap no \d+", f"heap no {k + 1}", holds).replace(
            "lock mode S", "lock_mode X"
        )
        awaited = re.sub(r"heap no \d+", f"heap no {k % size + 2}", waits)
        one = (head + held + awaited).replace("*** (1)", f"*** ({k})")
        text += re.sub(r"(\nTRANSACTION | trx id | thread id )\d+", rf"\g<1>{5000 + k}", one)
    return text + REPORT.splitlines(keepends=True)[-1]


def tables(count: int) -> Iterator[str]:
    for n in range(count):
        yield (
            f"CREATE TABLE `t{n}` (\n  `id` bigint NOT NULL,\n  `parent` bigint DEFAULT NULL,\n"
            "  `name` varchar(80) NOT NULL DEFAULT '',\n  PRIMARY KEY (`id`),\n"
            f"  KEY `p` (`parent`),\n  CONSTRAINT `fk{n}` FOREIGN KEY (`parent`)"
            f" REFERENCES `t{n // 2}` (`id`)\n) ENGINE=InnoDB;\n"
        )
