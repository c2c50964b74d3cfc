"""See scripts/bench. Every figure is the best of several runs, with the input in the page cache."""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Callable, Iterable, Iterator

import bench_inputs as inputs
from support import servers
from support.binary import default_path
from support.samples import LAB, renumbered
from support.scenario import Player, Scenario
from support.storm import Storm

parser = argparse.ArgumentParser(prog="scripts/bench")
parser.add_argument("material", type=Path)
parser.add_argument("--megabytes", type=int, default=1000)
parser.add_argument("--repeats", type=int, default=3)
parser.add_argument("--only", nargs="+", default=[], help="the sections to run")
options = parser.parse_args()

DEADLENS = default_path()
STORM = options.material / "corpus" / "storm"
ONE_CORE, TWO_CORES = (",".join(map(str, sorted(os.sched_getaffinity(0))[:n])) for n in (1, 2))
scratch = tempfile.TemporaryDirectory(prefix="deadlens-bench-")
WORK = Path(scratch.name)


@dataclass
class Cost:
    cpu: float
    wall: float


def once(command: Iterable[object], cores: str) -> Cost:
    started = time.perf_counter()
    with (WORK / "errors").open("w+") as errors:
        child = subprocess.Popen(
            list(map(str, command)),
            stdout=subprocess.DEVNULL,
            stderr=errors,
            preexec_fn=lambda: os.sched_setaffinity(0, map(int, cores.split(","))),
        )
        _, status, used = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        assert child.returncode in (0, 1), (child.args, (WORK / "errors").read_text())
    return Cost(used.ru_utime + used.ru_stime, time.perf_counter() - started)


def best(
    *command: object, cores: str = ONE_CORE, before: Callable[[], None] = lambda: None
) -> Cost:
    costs = []
    for _ in range(options.repeats):
        before()
        costs.append(once(command, cores))
    return Cost(min(cost.cpu for cost in costs), min(cost.wall for cost in costs))


def output(*command: object) -> bytes:
    return subprocess.run(list(map(str, command)), capture_output=True, check=True).stdout


def write(name: str, parts: Iterable[str]) -> Path:
    with (WORK / name).open("w") as file:
        file.writelines(parts)
    return WORK / name


@cache
def storm(name: str, megabytes: int = 0) -> Path:
    path = WORK / f"{name}-{megabytes}.log"
    with path.open("wb") as file:
        grow = [options.material / "tools" / "grow-log", str(megabytes)]
        log = output("zstd", "-dc", STORM / f"{name}.log.zst")
        subprocess.run(grow if megabytes else ["cat"], input=log, stdout=file, check=True)
    return path


def big() -> Path:
    return storm("mysql-8.4", options.megabytes)


def count(*paths: Path) -> int:
    return int(
        json.loads(output(DEADLENS, "summary", "--format", "json", "--top", 1, *paths))["total"]
    )


def baseline(log: Path) -> float:
    """The CPU seconds that pt-parse takes for a deadlock of this log."""
    return best(options.material / "tools" / "pt-parse", log).cpu / count(log)


def parser_alone(log: Path) -> float:
    """The same, without the driver that cuts the log into status texts."""
    command = [options.material / "tools" / "pt-parse", "--time", log]
    runs = (
        subprocess.run(command, capture_output=True, check=True) for _ in range(options.repeats)
    )
    return min(float(run.stderr.split()[-2]) for run in runs) / count(log)


def row(work: str, figure: str, target: str = "") -> None:
    print(f"| {work} | {figure} | {target} |", flush=True)


def against(
    peer: float, work: str, target: str, log: Path, *args: object, **how: Callable[[], None]
) -> None:
    each = best(DEADLENS, *args, log, before=how.get("before", lambda: None)).cpu / count(log)
    row(work, f"{peer / each:.0f}× pt-parse ({each * 1e6:.1f} µs a deadlock)", target)


def commands() -> None:
    peer = baseline(storm("mysql-8.4"))
    alone = parser_alone(storm("mysql-8.4"))
    row(
        "pt-parse, the 8.4 storm",
        f"{peer * 1e6:.0f} µs a deadlock, {alone * 1e6:.0f} in its parser",
    )
    plan = json.loads((STORM / "plan.json").read_text())
    schema = write("schema.sql", (statement + ";\n" for statement in plan["setup"]))
    against(peer, "`summary`", "70×", big(), "summary")
    against(peer, "`check`", "50×", big(), "check")
    against(peer, "`summary --schema`", "50×", big(), "summary", "--schema", schema)
    against(peer, "`show --format jsonl`", "25×", big(), "show", "--format", "jsonl")
    against(peer, "`show` as text", "25×", big(), "show")

    def forget() -> None:
        for file in WORK.glob("*history*"):
            file.unlink()

    history = WORK / "history.jsonl"
    against(
        peer,
        "First `collect`",
        "25×",
        big(),
        "collect",
        "--output",
        history,
        "--error-log",
        before=forget,
    )
    against(peer, "`summary` of that history", "15×", history, "summary")
    forget()
    part = storm("mysql-8.4", options.megabytes // 10).read_text()
    for name, wrap in (("journald", inputs.journald), ("a JSON export", inputs.json_export)):
        against(peer, f"`summary` of {name}", "15×", write("wrapped", [wrap(part)]), "summary")
    headless = storm("mysql-8.4-default-verbosity", options.megabytes // 4)
    against(peer, "`summary`, default verbosity", "50×", headless, "summary")
    for name in ("mysql-5.7", "mariadb-10.11"):
        grown = storm(name, options.megabytes // 4)
        against(baseline(storm(name)), f"`summary`, {name}", "50×", grown, "summary")


def streaming() -> None:
    one, two = (best(DEADLENS, "summary", big(), cores=cores) for cores in (ONE_CORE, TWO_CORES))
    texts = {output("taskset", "-c", n, DEADLENS, "summary", big()) for n in (ONE_CORE, TWO_CORES)}
    same = "identical" if len(texts) == 1 else "DIFFERENT"
    row(
        "`summary` on two cores",
        f"{one.wall / two.wall:.2f}× its speed on one, {same} output",
        "1.7×",
    )
    peak = WORK / "peak"
    output("time", "-o", peak, "-f", "%M", DEADLENS, "summary", big())
    row("Its peak memory", f"{int(peak.read_text()) / 1024:.0f} MB", "64 MB")
    for tool in ("gzip", "zstd"):
        packed = WORK / "packed"
        packed.write_bytes(output(tool, "-c", big()))
        unpack = best(tool, "-dc", packed, cores=TWO_CORES)
        wall = best(DEADLENS, "summary", packed, cores=TWO_CORES).wall
        row(
            f"`summary` of {tool} input",
            f"{wall / max(unpack.wall, two.wall):.2f}× the slower of `{tool} -dc` and the plain run"
            f" ({wall:.2f} s; {unpack.wall:.2f} s and {two.wall:.2f} s)",
            "≤ 1.3×",
        )
    quiet = write("quiet", inputs.quiet_log(options.megabytes * 10**6))
    # Into a file: writing to /dev/null, grep stops at the first match.
    grep = best("sh", "-c", f"grep -c 'deadlock detected' {quiet} >{WORK}/count", cores=TWO_CORES)
    wall = best(DEADLENS, "summary", quiet, cores=TWO_CORES).wall
    row("A log with only 100 deadlocks", f"{wall / grep.wall:.2f}× the time of `grep -c`", "≤ 2×")
    quiet.unlink()


def quickest(*command: object, runs: int) -> float:
    result = WORK / "hyperfine.json"
    output("hyperfine", "-N", "--runs", runs, "--export-json", result, " ".join(map(str, command)))
    return float(json.loads(result.read_text())["results"][0]["median"])


def start_up() -> None:
    needed = [
        line.split("[")[1][:-1]
        for line in output("readelf", "-d", DEADLENS).decode().splitlines()
        if "NEEDED" in line
    ]
    source = write("empty.c", ["int main(void) { return 0; }\n"])
    output(
        "cc",
        "-O2",
        source,
        "-o",
        WORK / "empty",
        "-Wl,--no-as-needed",
        *(f"-l:{name}" for name in needed),
    )
    capture = LAB / "fk-comment-count" / "mysql-8.4" / "input.txt"
    empty, show = quickest(WORK / "empty", runs=500), quickest(DEADLENS, "show", capture, runs=500)
    row(
        "`show` of one capture",
        f"{show / empty:.2f}× an empty program ({show * 1e3:.1f} ms)",
        "≤ 1.5×",
    )


@contextmanager
def deadlocked(name: str, tables: int = 0) -> Iterator[servers.Server]:
    with servers.Server(name) as server:
        server.sql("CREATE DATABASE many", "USE many", *inputs.tables(tables))
        with Player(server, Scenario.lab("fk-comment-count")) as player:
            player.await_victim()
            yield server


def fetch(server: servers.Server) -> list[object]:
    return [DEADLENS, "fetch", "--no-defaults", *server.address, "-u", "root"]


def beside_tables(name: str) -> None:
    """Two servers take turns, because one server's times drift by more than the difference."""
    tables = 10 * options.megabytes
    with deadlocked(name) as empty, deadlocked(name, tables) as full:
        turns = [[once(fetch(s), TWO_CORES).wall for s in (empty, full)] for _ in range(200)]
    few, many = (statistics.median(turn[side] for turn in turns) for side in (0, 1))
    row(
        f"`fetch` beside {tables:,} tables, {name}",
        f"{many / few:.2f}× the time without them ({(many - few) * 1e3:+.1f} ms)",
        "no slower",
    )


def live() -> None:
    with deadlocked(servers.MYSQL_84) as server:
        peer = quickest(
            "pt-deadlock-logger --iterations 1",
            f"h=127.0.0.1,P={server.port},u=root,F=/dev/null",
            runs=10,
        )
        ours = quickest(*fetch(server), runs=50)
        row("`fetch`", f"{peer / ours:.1f}× pt-deadlock-logger ({ours * 1e3:.1f} ms)", "4×")
    beside_tables(servers.MYSQL_84)
    beside_tables(servers.MARIADB)
    with servers.Server(servers.MYSQL_84, "--log-error-verbosity=3") as server:
        with Storm(server, connections=16) as fresh:
            fresh.await_deadlocks(2000)
        log = server.error_log.read_text()
    grown = write("fresh", (renumbered(log, n) for n in range(20)))
    against(baseline(write("fresh-once", [log])), "`summary` of a new storm", "", grown, "summary")


def untuned() -> None:
    shapes: tuple[tuple[str, Callable[[int], str], int], ...] = (
        ("3,000-byte statements", inputs.long_statement, 10_000),
        ("locks of 600 records", inputs.wide_lock, 400),
        ("200-member cycles", inputs.ring, 300),
        ("100,000 distinct kinds", inputs.own_kind, 100_000),
    )
    for name, report, copies in shapes:
        peer = baseline(write("sample", inputs.copies(report, copies // 20)))
        log = write("untuned", inputs.copies(report, copies))
        figures = [
            f"`{command}` {peer * copies / best(DEADLENS, *command.split(), log).cpu:.0f}×"
            for command in ("summary", "check", "show", "show --format jsonl")
        ]
        row(name, ", ".join(figures) + " pt-parse")
    peer, part = baseline(storm("mysql-8.4")), storm("mysql-8.4", options.megabytes // 10)
    for name, change in (
        ("Windows line ends", inputs.windows),
        ("other messages between reports", inputs.noisy),
        ("comments, JSON and URLs in statements", inputs.with_json),
    ):
        log = write("untuned", [change(part.read_text())])
        against(peer, f"`summary`, {name}", "", log, "summary")
    for form in ("json", "tsv", "dot", "markdown"):
        against(peer, f"`show --format {form}`", "", part, "show", "--format", form)
    files = [write(f"small-{n}", [renumbered(inputs.REPORT, n)]) for n in range(10_000)]
    row("10,000 small files", f"{best(DEADLENS, 'summary', *files).cpu * 1e3:.0f} ms")
    dump = write("dump.sql", inputs.tables(10_000))
    row(
        "A dump of 10,000 tables",
        f"{best(DEADLENS, 'show', '--schema', dump, files[0]).cpu * 1e3:.0f} ms",
    )


print("| Work | Measured | Target |\n| --- | --- | --- |")
for section in (commands, streaming, start_up, live, untuned):
    if not options.only or section.__name__ in options.only:
        section()
