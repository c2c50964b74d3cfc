"""A collector in a folder of its own, and error logs made of numbered copies of real reports."""

import json
import os
import re
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Iterator

from . import TESTDATA
from .binary import Binary, assert_no_sanitizer_report
from .waiting import wait_until

LAYOUTS = ["mysql-8.4", "headless", "mysql-5.7", "mariadb-10.11"]
QUERY_ID = re.compile(rb"(?<=query id )\d+")
TRANSACTION_ID = re.compile(rb"(?:(?<=\nTRANSACTION )|(?<=trx id ))\d+")


def reports(numbers: Any, layout: str = "mysql-8.4", case: str = "fk-comment-count") -> bytes:
    """Each report has its number as its query ids. "headless" is 8.4 at default verbosity."""
    server = "mysql-8.4" if layout == "headless" else layout
    model = (TESTDATA / "lab" / case / server / "error.log").read_bytes()

    def numbered(number: int) -> bytes:
        text = QUERY_ID.sub(b"%d" % number, model)
        text = TRANSACTION_ID.sub(lambda old: b"%d%s" % (number + 1, old[0]), text)
        text = re.sub(rb"(?<=:\d\d\.)\d{6}(?=Z)", b"%06d" % (number % 10**6), text)
        return re.sub(rb"(?m)^\d{4}-.*\n", b"", text) if layout == "headless" else text

    return b"".join(map(numbered, numbers))


def append(path: Path, text: bytes, age: float = 5) -> None:
    """By default the file then looks quiet, which saves the collector a wait."""
    with open(path, "ab") as file:
        file.write(text)
    os.utime(path, (time.time() - age,) * 2)


def text_of(path: Path) -> bytes:
    unpack = {".gz": "gzip", ".zst": "zstd"}.get(path.suffix)
    return subprocess.check_output([unpack, "-dc", path]) if unpack else path.read_bytes()


def rotate(path: Path, copytruncate: bool = False, compress: str = "", keep: int = 99) -> None:
    """By logrotate itself. `compress` is "gzip" or "zstd"."""
    rules = [f"rotate {keep}", "copytruncate" if copytruncate else "create", "missingok"]
    if compress:
        extension = {"gzip": ".gz", "zstd": ".zst"}[compress]
        rules += ["compress", f"compresscmd {compress}", f"compressext {extension}"]
    settings = path.parent / "logrotate.conf"
    settings.write_text("\n".join([f'"{path}" {{', *rules, "}\n"]))
    settings.chmod(0o644)
    run_logrotate(settings)


def run_logrotate(settings: Path) -> None:
    status = settings.with_suffix(".status")
    subprocess.run(["/usr/sbin/logrotate", "--force", "--state", status, settings], check=True)


@contextmanager
def stopped(process: "subprocess.Popen[Any]") -> Iterator[None]:
    process.send_signal(signal.SIGSTOP)
    os.waitid(os.P_PID, process.pid, os.WSTOPPED)
    try:
        yield
    finally:
        process.send_signal(signal.SIGCONT)


class Collector:
    """`source` is the options that name a log or a server; by default `log`."""

    def __init__(self, deadlens: Binary, folder: Path, *source: object) -> None:
        self.deadlens = deadlens
        self.folder = folder
        self.log = folder / "error.log"
        self.history = folder / "history.jsonl"
        self.metrics = folder / "deadlens.prom"
        self.errors = folder / "stderr"
        self.args = ["collect", *(source or ["--error-log", self.log]), "--output", self.history]
        self.args += ["--metrics", self.metrics]

    def run(self, *options: object, status: int | None = 0) -> str:
        """Gives the messages."""
        done = self.deadlens(*self.args, *options, status=status)
        assert done.stdout == ""
        return done.stderr

    def run_silently(self, *options: object) -> None:
        assert self.run(*options) == ""

    def start(self, *options: object, **popen: Any) -> "subprocess.Popen[Any]":
        with open(self.errors, "ab") as errors:
            return self.deadlens.start(*self.args, *options, stderr=errors, **popen)

    @contextmanager
    def following(self, *options: object, **popen: Any) -> Iterator["subprocess.Popen[Any]"]:
        """Ends with SIGTERM, which must give status 0. Messages go to `errors`."""
        self.metrics.unlink(missing_ok=True)
        process = self.start("--follow", *options, **popen)
        try:
            wait_until(lambda: self.metrics.exists() or process.poll() is not None, "a first round")
            yield process
            process.send_signal(signal.SIGTERM)
            assert process.wait(60) == 0, self.errors.read_text()
            assert_no_sanitizer_report(self.errors.read_text())
        finally:
            process.kill()
            process.wait()

    @property
    def state(self) -> Path:
        (state,) = self.folder.glob(".history.jsonl.*.state")
        return state

    def records(self) -> list[Any]:
        """Of the history and its rotated files, oldest first. Every line must be whole."""
        rotated = self.folder.glob("history.jsonl.*")
        files = sorted(rotated, key=lambda path: -int(path.name.split(".")[2]))
        texts = [text_of(path) for path in [*files, self.history] if path.exists()]
        assert all(text.endswith(b"\n") for text in texts if text)
        return [json.loads(line) for line in b"".join(texts).splitlines()]

    def numbers(self) -> list[int]:
        return [record["transactions"][0]["query_id"] for record in self.records()]

    def count_lines(self) -> int:
        return self.history.read_bytes().count(b"\n") if self.history.exists() else 0

    def await_lines(self, count: int) -> None:
        wait_until(lambda: self.count_lines() >= count, f"{count} records")

    def metric(self, name: str) -> int:
        """Summed over its labels."""
        pattern = rf"(?m)^deadlens_{name}{{.*}} (\d+)$"
        return sum(map(int, re.findall(pattern, self.metrics.read_text())))
