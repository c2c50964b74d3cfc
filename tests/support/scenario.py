"""Step files, which make a deadlock on a real server.

    -- schema: shop                     dropped and created anew; may be a list
    -- isolation: READ COMMITTED        optional, as are the next three
    -- requires: innodb_autoinc_lock_mode < 2
    -- skip: mysql-5.7.20, mariadb
    -- pattern mariadb: row-order       overrides a header for one server

    CREATE TABLE ...;                   setup, with autocommit

    A: UPDATE ...;                      on connection A, with autocommit off
    A!1062: INSERT ...;                 must fail with that error
    T[1..205]: UPDATE ... {n};          on connections T1 to T205

A step starts once the steps before it have ended or wait for a lock.
"""

import re
import time
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import pymysql

from . import TESTDATA
from .servers import Server, query
from .waiting import wait_until

DEADLOCK = 1213

HEADER = re.compile(r"-- ([\w-]+(?: \S+?)?): *(.*)")
# A statement ends at a semicolon that no indented line follows, as one does in a routine.
STATEMENT_END = re.compile(r";[ \t]*(?:\n(?![ \t]+\S)|\Z)")
LEADING_COMMENTS = re.compile(r"\A(?:\s|--(?: .*)?\n)*")
STEP = re.compile(r"(\w+)(?:\[(\d+)\.\.(\d+)\])?(?:!(\d+))?: (.*)", re.S)
LOCK_WAITER = re.compile(rb"^LOCK WAIT .*\n\w+ thread id (\d+)", re.M)
WAITING_TRANSACTIONS = (
    "SELECT trx_mysql_thread_id FROM information_schema.INNODB_TRX WHERE trx_state = 'LOCK WAIT'"
)


@dataclass
class Step:
    connection: str
    sql: str
    error: int | None = None


@dataclass
class Scenario:
    headers: dict[str, str]
    setup: list[str]
    steps: list[Step]

    @classmethod
    def parse(cls, text: str) -> "Scenario":
        head, _, body = text.lstrip().partition("\n\n")
        scenario = cls(dict(HEADER.findall(head)), [], [])
        for piece in STATEMENT_END.split(body):
            if statement := LEADING_COMMENTS.sub("", piece):
                scenario._add(statement)
        return scenario

    @classmethod
    def load(cls, path: Path) -> "Scenario":
        return cls.parse(path.read_text(encoding="utf-8"))

    @classmethod
    def lab(cls, name: str) -> "Scenario":
        return cls.load(TESTDATA / "lab" / name / "scenario.sql")

    def _add(self, statement: str) -> None:
        step = STEP.fullmatch(statement)
        if step is None:
            self.setup.append(statement)
            return
        name, first, last, code, sql = step.groups()
        error = int(code) if code else None
        if first is None:
            self.steps.append(Step(name, sql, error))
            return
        for n in range(int(first), int(last) + 1):
            self.steps.append(Step(f"{name}{n}", sql.replace("{n}", str(n)), error))

    def header(self, name: str, server: Server) -> str:
        return self.headers.get(f"{name} {server.name}", self.headers.get(name, ""))

    def applies_to(self, server: Server) -> bool:
        if server.name in re.split(r"[, ]+", self.header("skip", server)):
            return False
        condition = self.header("requires", server)
        return not condition or bool(server.sql(f"SELECT @@{condition}")[0][0])

    def set_up(self, server: Server) -> str:
        """Creates the schemas and tables anew; gives the default schema."""
        schemas = self.header("schema", server).split(", ")
        quoted = ["`" + name.replace("`", "``") + "`" for name in schemas]
        server.sql(
            "SET foreign_key_checks = 0",
            *(f"DROP DATABASE IF EXISTS {name}" for name in quoted),
            *(f"CREATE DATABASE {name}" for name in quoted),
            "SET foreign_key_checks = 1",
            f"USE {quoted[0]}",
            *self.setup,
        )
        return schemas[0]


class Client:
    """One connection of a scenario. Its steps queue behind one that waits."""

    def __init__(self, server: Server, schema: str, isolation: str) -> None:
        self.connection = server.connect(schema, autocommit=False)
        self.thread_id: int = self.connection.thread_id()
        self.is_victim = False
        self.worker = ThreadPoolExecutor(1)
        self.sent: list[Future[None]] = []
        query(self.connection, "SET innodb_lock_wait_timeout = 200")
        if isolation:
            level = f"SET SESSION TRANSACTION ISOLATION LEVEL {isolation}"
            query(self.connection, level)

    def send(self, step: Step) -> None:
        self.sent.append(self.worker.submit(self._execute, step))

    def has_returned(self) -> bool:
        return all(step.done() for step in self.sent)

    def is_idle(self) -> bool:
        """Raises what an ended step raised."""
        while self.sent and self.sent[0].done():
            self.sent.pop(0).result()
        return not self.sent

    def _execute(self, step: Step) -> None:
        if self.is_victim:
            return  # its transaction is gone, and the rest of its steps with it
        try:
            query(self.connection, step.sql)
        except pymysql.MySQLError as error:
            self.is_victim = error.args[0] == DEADLOCK
            if not self.is_victim and error.args[0] != step.error:
                raise AssertionError(f"{step}: {error}") from error
        else:
            assert step.error is None, f"{step} did not fail"


class Player:
    """Plays a scenario and keeps its connections open until the `with` block ends.

    with Player(server, Scenario.lab("fk-comment-count")) as player:
        victim = player.await_victim()
        ...  # the members' statements are still in performance_schema
    """

    def __init__(self, server: Server, scenario: Scenario) -> None:
        self.server = server
        self.scenario = scenario
        self.clients: dict[str, Client] = {}
        self.schema = scenario.set_up(server)
        self.monitor = server.connect(use_unicode=False)
        self._quiet_since = 0.0

    def __enter__(self) -> "Player":
        try:
            for step in self.scenario.steps:
                self.step(step.connection, step.sql, step.error)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        """Closing a free connection frees others. KILL is the last resort, one at a time:
        MySQL 5.7 can hang when many waiters are killed at once."""
        left = list(self.clients.values())
        for client in left:
            client.worker.shutdown(wait=False, cancel_futures=True)
        while left:
            try:
                free = wait_until(lambda: [c for c in left if c.has_returned()], "locks", 2)
            except TimeoutError:
                query(self.monitor, f"KILL {left[0].thread_id}")
                left[0].worker.shutdown()
                continue
            for client in free:
                left.remove(client)
                if client.connection.open:
                    client.connection.close()
        ours = set(self.thread_ids.values())
        wait_until(lambda: not ours & self._states().keys(), "connections to close")
        self.monitor.close()

    @property
    def thread_ids(self) -> dict[str, int]:
        return {name: client.thread_id for name, client in self.clients.items()}

    @property
    def victims(self) -> dict[str, int]:
        """The connections that got error 1213 so far: name to thread id."""
        return {n: c.thread_id for n, c in self.clients.items() if c.is_victim}

    def step(self, name: str, sql: str, error: int | None = None) -> None:
        """Returns when every connection is idle or waits for a lock."""
        if name not in self.clients:
            isolation = self.scenario.header("isolation", self.server)
            self.clients[name] = Client(self.server, self.schema, isolation)
        self.clients[name].send(Step(name, sql, error))
        self._quiet_since = time.monotonic()
        wait_until(self._is_still, f"{name}: {sql[:80]}")

    def await_victim(self) -> int:
        """The thread id of a connection that got error 1213."""
        return min(wait_until(lambda: self.victims, "a deadlock", 60).values())

    def finish(self) -> None:
        """Commits and disconnects each connection once it is free. After this,
        no victims means no deadlock: only an error 1213 can end a cycle."""
        left = list(self.clients.values())
        while left:
            for client in wait_until(lambda: [c for c in left if c.is_idle()], "locks"):
                try:
                    client.connection.commit()
                except pymysql.MySQLError:
                    pass  # an XA transaction: disconnecting rolls it back
                client.connection.close()
                left.remove(client)

    def _states(self) -> dict[int, bytes]:
        return {row[0]: row[6] or b"" for row in query(self.monitor, "SHOW PROCESSLIST")}

    def _is_still(self) -> bool:
        busy = {c.thread_id for c in self.clients.values() if not c.is_idle()}
        if not busy:
            return True
        status = query(self.monitor, "SHOW ENGINE INNODB STATUS")[0][2]
        listed = status.partition(b"\nLIST OF TRANSACTIONS FOR EACH SESSION:")[2]
        waiting = {int(thread) for thread in LOCK_WAITER.findall(listed)}
        for thread, state in self._states().items():
            if re.fullmatch(rb"Waiting for .* lock|User lock", state):
                waiting.add(thread)
        # MySQL's status leaves out a transaction that has only read. INNODB_TRX has it, but is
        # a cache that is refreshed only after a tenth of a second without a reader.
        if not busy <= waiting and time.monotonic() - self._quiet_since > 0.15:
            waiting |= {row[0] for row in query(self.monitor, WAITING_TRANSACTIONS)}
            self._quiet_since = time.monotonic()
        return busy <= waiting


def play(server: Server, scenario: Scenario) -> Player:
    """Plays to the end and disconnects. See `victims` and `thread_ids` of the result."""
    with Player(server, scenario) as player:
        player.finish()
    return player
