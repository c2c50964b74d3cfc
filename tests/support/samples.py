"""Captured reports, and longer logs made from them."""

import re

from . import TESTDATA

LAB = TESTDATA / "lab"


def capture(
    server: str = "mysql-8.4", name: str = "error.log", case: str = "fk-comment-count"
) -> str:
    return (LAB / case / server / name).read_text(errors="replace")


def renumbered(log: str, copy: int) -> str:
    """The same report as another event."""
    return re.sub(r"(\nTRANSACTION | trx id | query id )", rf"\g<1>{1000 + copy}", log)


def repeated(log: str, copies: int) -> str:
    return "".join(renumbered(log, copy) for copy in range(copies))


def headless(log: str) -> str:
    """As a server writes it when notes are not logged."""
    return re.sub(r"(?m)^(\S+ \d+ \[Note\] .*|\*\*\* \(1\) TRANSACTION:(?=\n\n))\n", "", log)
