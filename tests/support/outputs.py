"""Captures to feed to deadlens, and readers for what it writes."""

import json
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

import jsonschema

from . import ROOT, TESTDATA

LAB = TESTDATA / "lab"
CASES = sorted(path.parent for path in LAB.glob("*/*/expected.json"))
STATUSES = [case / "input.txt" for case in CASES]
LOGS = [case / "error.log" for case in CASES]


def capture(scenario: str = "fk-comment-count", server: str = "mysql-8.4") -> Path:
    """The error log of one lab deadlock."""
    return LAB / scenario / server / "error.log"


def records(jsonl: str) -> list[Any]:
    return [json.loads(line) for line in jsonl.split("\n") if line]


def as_jsonl(deadlocks: list[Any]) -> str:
    return "".join(json.dumps(deadlock) + "\n" for deadlock in deadlocks)


def width(line: str) -> int:
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in line)


def unwrapped(text: str) -> str:
    return " ".join(text.split())


def _closed(schema: Any) -> Any:
    if not isinstance(schema, dict):
        return schema
    closed = {name: _closed(part) for name, part in schema.items()}
    return closed | {"additionalProperties": False} if "properties" in closed else closed


@cache
def _validator(name: str) -> Any:
    schema = json.loads((ROOT / "json-schema" / f"{name}.schema.json").read_text())
    jsonschema.Draft202012Validator.check_schema(schema)
    return jsonschema.Draft202012Validator(_closed(schema))


def validate(name: str, document: Any) -> None:
    """Against json-schema/NAME.schema.json; here an undocumented member fails too."""
    _validator(name).validate(document)
