"""Seeded properties: a wrapped or damaged report reads as the clean one does."""

import json
import random
import re
from pathlib import Path

import pytest

from support.damage import LOSSES, RESPACINGS, WRAPPERS

LAB = Path(__file__).parent.parent / "testdata" / "lab"
# Once spacing or quoting is lost, nothing tells these names and literals from the report itself.
AMBIGUOUS = ("row-markers-in-literal", "table-order-odd-names")
ROUNDS = 12


def clean_reports():
    for log in sorted(LAB.glob("*/*/error.log")):
        name = f"{log.parent.parent.name}/{log.parent.name}"
        yield f"{name}/error.log", log.read_text(errors="replace")
        status = log.with_name("input.txt").read_text(errors="replace")
        section = re.search(r"(?s)-+\nLATEST DETECTED DEADLOCK\n.*ROLL BACK.*?\)\n(?=-)", status)
        if section:
            yield f"{name}/input.txt", section[0]


REPORTS = dict(clean_reports())
PLAIN = [name for name in REPORTS if not name.startswith(AMBIGUOUS)]


def read(deadlens, text):
    done = deadlens("show", "--format", "jsonl", stdin=text)
    return [json.loads(line) for line in done.stdout.split("\n") if line]


def facts(deadlock):
    """All that was parsed and concluded, but for spacing and where it was found."""
    for member in deadlock["transactions"]:
        for name in ("statement", "normalised", "statement_cut"):
            member[name] = " ".join(member[name].split()) if name == "statement" else None
    return {
        name: deadlock[name] for name in ("time", "complete", "victim", "transactions", "edges")
    }


def essentials(deadlock):
    names = ("schema", "table", "index", "mode", "scope")
    return [
        (
            member["id"],
            member["thread_id"],
            member["statement"],
            [member["waits"][n] for n in names],
        )
        for member in deadlock["transactions"]
    ]


def trials(seed, names=PLAIN, rounds=ROUNDS):
    rng = random.Random(seed)
    for name in rng.sample(names, min(rounds, len(names))):
        yield name, REPORTS[name], rng


@pytest.mark.parametrize("kind", WRAPPERS)
def test_a_wrapper_changes_nothing(deadlens, kind):
    for name, text, rng in trials(kind):
        [clean], [got] = read(deadlens, text), read(deadlens, WRAPPERS[kind](text, rng))
        assert facts(got) == facts(clean), name
        assert got["fingerprint"] == clean["fingerprint"], name


@pytest.mark.parametrize("kind", WRAPPERS)
def test_odd_names_and_headings_in_a_literal_survive_a_wrapper(deadlens, kind):
    for name, text, rng in trials(kind, [name for name in REPORTS if name not in PLAIN], 4):
        [clean], [got] = read(deadlens, text), read(deadlens, WRAPPERS[kind](text, rng))
        assert facts(got) == facts(clean), name


@pytest.mark.parametrize("kind", RESPACINGS)
def test_damage_that_loses_nothing_changes_nothing(deadlens, kind):
    for name, text, rng in trials(kind):
        [clean], [got] = read(deadlens, text), read(deadlens, RESPACINGS[kind](text, rng))
        assert facts(got) == facts(clean), name


@pytest.mark.parametrize("kind", LOSSES)
def test_what_is_left_after_a_loss_is_recovered(deadlens, kind):
    for name, text, rng in trials(kind):
        [clean], [got] = read(deadlens, text), read(deadlens, LOSSES[kind](text, rng))
        assert essentials(got) == essentials(clean), name


@pytest.mark.parametrize("kind", ["no end", "no transaction line", "no counters", "elided fields"])
def test_a_loss_is_named(deadlens, kind):
    text = REPORTS["fk-comment-count/mysql-8.4/error.log"]
    [got] = read(deadlens, LOSSES[kind](text, random.Random(kind)))
    assert got["complete"] is False and got["missing"]


@pytest.mark.parametrize("seed", range(10))
def test_combined_damage(deadlens, seed):
    for name, text, rng in trials(seed):
        kinds = [rng.choice(list(table)) for table in (LOSSES, RESPACINGS, WRAPPERS)]
        damaged = text
        for kind in kinds:
            damaged = {**LOSSES, **RESPACINGS, **WRAPPERS}[kind](damaged, rng)
        [clean], [got] = read(deadlens, text), read(deadlens, damaged)
        assert essentials({**got, **facts(got)}) == essentials({**clean, **facts(clean)}), (
            name,
            kinds,
        )
