"""Many connections that deadlock as fast as they can, counting every error 1213."""

import random
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Callable, Iterable, Iterator

import pymysql

from .scenario import DEADLOCK, Scenario
from .servers import Server, query
from .waiting import wait_until

Workload = Callable[[random.Random], Iterable[str]]


def comment_on_a_post(rng: random.Random) -> Iterable[str]:
    """One transaction on the tables of the fk-comment-count scenario."""
    post = rng.choice([38351, 38352, 38353])
    yield f"INSERT INTO comments (content, post_id, user_id) VALUES ('hi', {post}, 2)"
    yield f"UPDATE posts SET comment_count = comment_count + 1 WHERE id = {post}"


class Storm:
    """Runs in the background while the `with` block does; the counts are final after it.

    with Storm(server) as storm:
        storm.await_deadlocks(2000)

    `workload` gives the statements of one transaction on the tables that `scenario`
    sets up. `pause` is the seconds between a connection's transactions."""

    def __init__(
        self,
        server: Server,
        connections: int = 8,
        workload: Workload = comment_on_a_post,
        scenario: Scenario | None = None,
        pause: float = 0,
    ) -> None:
        self.server = server
        self.connections = connections
        self.workload = workload
        self.pause = pause
        self.schema = (scenario or Scenario.lab("fk-comment-count")).set_up(server)
        self.victims: list[int] = []  # a thread id for each error 1213
        self.commits = 0
        self.seconds = 0.0
        self._counting = threading.Lock()
        self._stopping = threading.Event()
        self._holding = threading.Event()
        self._gate = threading.Barrier(connections + 1, timeout=120)
        self._pool = ThreadPoolExecutor(connections)
        self._clients: list[Future[None]] = []

    def __enter__(self) -> "Storm":
        self._started = time.monotonic()
        for seed in range(self.connections):
            self._clients.append(self._pool.submit(self._client, random.Random(seed)))
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._pool.shutdown()
        self.seconds = time.monotonic() - self._started
        for client in self._clients:
            client.result()

    @property
    def deadlocks(self) -> int:
        return len(self.victims)

    def await_deadlocks(self, count: int, timeout: float = 300) -> None:
        def enough_or_broken() -> bool:
            return self.deadlocks >= count or any(c.done() for c in self._clients)

        wait_until(enough_or_broken, f"{count} deadlocks", timeout)

    @contextmanager
    def held(self) -> Iterator[None]:
        """No transaction is open during the `with` block, so no report is being written."""
        self._holding.set()
        self._gate.wait()
        try:
            yield
        finally:
            self._holding.clear()
            self._gate.wait()

    def _client(self, rng: random.Random) -> None:
        with self.server.connect(self.schema, autocommit=False) as connection:
            while not self._stopping.wait(self.pause):
                if self._holding.is_set():
                    self._gate.wait()
                    self._gate.wait()
                try:
                    for statement in self.workload(rng):
                        query(connection, statement)
                    connection.commit()
                    with self._counting:
                        self.commits += 1
                except pymysql.MySQLError as error:
                    if error.args[0] != DEADLOCK:
                        raise
                    self.victims.append(connection.thread_id())
