"""The measuring behind scripts/bench-polling. Both tools watch the same storm."""

import argparse
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import Callable, Iterator

from support import servers
from support.binary import Binary
from support.collecting import Collector
from support.servers import Server
from support.storm import Storm
from support.waiting import wait_until

GRANTS = ["PROCESS, REFERENCES ON *.*", "SELECT ON performance_schema.*"]
ROW = "{:<13}{:>9}{:>10}{:>7}{:>17}{:>13}{:>7}{:>12}{:>11}"


@contextmanager
def pt_deadlock_logger(server: Server, output: Path) -> Iterator[None]:
    server.create_user("percona", "bench", *GRANTS)
    dsn = f"F=/dev/null,h=127.0.0.1,P={server.port},u=percona,p=bench"
    command = ["pt-deadlock-logger", "--config", "/dev/null", "--no-version-check"]
    command += ["--interval", "1", "--columns", "thread", "--tab", dsn]
    with open(output, "w") as lines, subprocess.Popen(
        command, stdout=lines, stderr=lines
    ) as process:
        try:
            wait_until(lambda: thread_of(server, "percona"), "pt-deadlock-logger to connect")
            yield
            time.sleep(1.5)  # for its last poll
        finally:
            process.terminate()


def thread_of(server: Server, user: str) -> int | None:
    """The operating system's id of the server thread that serves the user."""
    rows = server.sql(
        f"SELECT TID FROM information_schema.PROCESSLIST WHERE USER = '{user}'"
        if server.is_mariadb
        else f"SELECT THREAD_OS_ID FROM performance_schema.threads WHERE PROCESSLIST_USER='{user}'"
    )
    return int(rows[0][0]) if rows else None


def cpu_meter(thread: int | None) -> Callable[[], float]:
    """The share of one core that the thread has used since this call."""

    def used() -> float:
        return int(Path(f"/proc/{thread}/schedstat").read_text().split()[0]) / 1e9

    used_before, started = used(), time.monotonic()
    return lambda: (used() - used_before) / (time.monotonic() - started)


def measure(server: Server, folder: Path, interval: str, seconds: float, pause: float) -> str:
    collector = Collector(Binary(folder), folder, *server.create_user("lens", "bench", *GRANTS))
    storm = Storm(server, pause=pause)
    with collector.following("--interval", interval), pt_deadlock_logger(server, folder / "pt"):
        meter = cpu_meter(thread_of(server, "lens"))
        time.sleep(3)
        idle_cost = meter()
        meter = cpu_meter(thread_of(server, "lens"))
        with storm:
            time.sleep(seconds)
            storm_cost = meter()
    records = collector.records()
    missed = sum(record["missed"] for record in records)
    # It prints a line for each of two transactions.
    by_pt = sum(line.strip().isdigit() for line in (folder / "pt").read_text().splitlines()) // 2
    return ROW.format(
        server.name,
        interval,
        storm.deadlocks,
        f"{storm.deadlocks / storm.seconds:.0f}",
        f"{len(records)} + {missed}",
        f"{len(records) / storm.deadlocks:.1%}",
        f"{by_pt / storm.deadlocks:.1%}",
        f"{idle_cost:.1%}",
        f"{storm_cost:.1%}",
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench-polling")
    parser.add_argument("--seconds", type=float, default=20, help="of each storm")
    parser.add_argument("--pause", type=float, default=0.004, help="between transactions")
    parser.add_argument("--intervals", nargs="+", default=["100ms", "10ms", "1ms"])
    options = parser.parse_args()
    headings = "server|interval|deadlocks|per s|caught + missed|deadlens|pt|idle cost|in storm"
    print(ROW.format(*headings.split("|")))
    for name in filter(servers.is_installed, [servers.MYSQL_84, servers.MARIADB]):
        for interval in options.intervals:
            quiet = "--innodb-print-all-deadlocks=OFF"
            with Server(name, quiet) as server, tempfile.TemporaryDirectory() as folder:
                row = measure(server, Path(folder), interval, options.seconds, options.pause)
                print(row, flush=True)
    print("A cost is the CPU of the server's thread for deadlens, as a share of one core.")


if __name__ == "__main__":
    main()
