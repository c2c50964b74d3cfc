"""Throwaway MySQL and MariaDB servers, on loopback, each in a folder of its own."""

import fcntl
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import pymysql

from .waiting import wait_until

MYSQL = ["mysql-5.7.20", "mysql-8.0.33", "mysql-8.4.2", "mysql-9.6.0"]
MARIADB = "mariadb"
MYSQL_57, MYSQL_80, MYSQL_84, MYSQL_96 = MYSQL
ALL = [*MYSQL, MARIADB]

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "deadlens"

COMMON_OPTIONS = [
    "--innodb-buffer-pool-size=32M",
    "--innodb-flush-log-at-trx-commit=0",
    "--innodb-use-native-aio=0",
    "--character-set-server=utf8mb4",
    "--max-connections=300",
    *(["--user=root"] if os.geteuid() == 0 else []),
]


def program(name: str) -> Path:
    if name == MARIADB:
        return Path(shutil.which("mariadbd") or "/usr/sbin/mariadbd")
    return CACHE / name / "bin" / "mysqld"


def is_installed(name: str) -> bool:
    return program(name).exists()


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def version_options(name: str) -> list[str]:
    if name == MARIADB:
        return ["--innodb-log-file-size=16M"]
    common = [f"--basedir={CACHE / name}", "--log-error-verbosity=3"]
    if name == MYSQL_57:
        messages = CACHE / name / "share" / "mysql"
        return [*common, f"--lc-messages-dir={messages}", "--innodb-log-file-size=8M"]
    return [*common, "--mysqlx=OFF", "--skip-log-bin", "--innodb-redo-log-capacity=16M"]


def initialise(name: str, data: Path, scratch: Path) -> None:
    if name == MARIADB:
        command = ["mariadb-install-db", "--no-defaults", "--skip-test-db"]
        command += ["--auth-root-authentication-method=normal"]
    else:
        command = [str(program(name)), "--no-defaults", "--initialize-insecure"]
    command += [f"--datadir={data}", f"--tmpdir={scratch}"]
    command += COMMON_OPTIONS + version_options(name)
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    if done.returncode != 0:
        raise RuntimeError(f"cannot initialise {name}:\n{done.stdout}{done.stderr}")


def empty_data(name: str) -> Path:
    """A new data folder to copy, kept between runs: initialising takes seconds."""
    build = int(program(name).stat().st_mtime)
    template = CACHE / "empty-data" / f"{name}-{build}"
    template.parent.mkdir(parents=True, exist_ok=True)
    with open(template.parent / f"{name}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not template.exists():
            with tempfile.TemporaryDirectory(dir=template.parent) as scratch:
                initialise(name, Path(scratch, "data"), Path(scratch))
                Path(scratch, "data").rename(template)
    return template


class Server:
    """`with Server(MYSQL_84, "--log-error-verbosity=2") as server: ...`

    Every deadlock goes to `error_log`, at full verbosity unless an option lowers it.
    root has no password."""

    def __init__(self, name: str, *options: str) -> None:
        self.name = name
        self.options = list(options)
        self.is_mariadb = name == MARIADB
        self.folder = Path(tempfile.mkdtemp(prefix="deadlens-"))
        self.data = self.folder / "data"
        self.socket = self.folder / "socket"
        self.error_log = self.folder / "error.log"
        self.port = free_port()
        self.process: "subprocess.Popen[bytes] | None" = None

    def __enter__(self) -> "Server":
        try:
            shutil.copytree(empty_data(self.name), self.data)
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        shutil.rmtree(self.folder)

    def __repr__(self) -> str:
        return self.name

    @property
    def address(self) -> list[str]:
        return ["-h", "127.0.0.1", "-P", str(self.port)]

    @property
    def args(self) -> list[str]:
        """The connection options of deadlens, or of the mysql client, for root."""
        return ["--no-defaults", *self.address, "-u", "root"]

    def start(self) -> None:
        # setpriv: the server dies with the thread that started it, however that ends.
        command = ["setpriv", "--pdeathsig=KILL", str(program(self.name))]
        command += [
            "--no-defaults",
            f"--datadir={self.data}",
            f"--tmpdir={self.folder}",
            f"--socket={self.socket}",
            f"--pid-file={self.folder / 'pid'}",
            f"--log-error={self.error_log}",
            "--bind-address=127.0.0.1",
            f"--port={self.port}",
            "--secure-file-priv=",
            "--innodb-print-all-deadlocks=ON",
        ]
        command += COMMON_OPTIONS + version_options(self.name) + self.options
        with open(self.error_log, "ab") as log:
            self.process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        wait_until(self._answers, f"{self.name} to start")

    def _answers(self) -> bool:
        if self.process is None or self.process.poll() is not None:
            log = self.error_log.read_text(errors="replace")
            raise RuntimeError(f"{self.name} did not start:\n{log[-3000:]}")
        try:
            self.connect().close()
        except pymysql.OperationalError:
            return False
        return True

    def stop(self) -> None:
        """A clean shutdown, but a bounded one: MySQL 5.7 can hang in it."""
        if self.process is not None:
            self.process.terminate()
            try:
                self.process.wait(30)
            except subprocess.TimeoutExpired:
                pass
        self.kill()

    def kill(self) -> None:
        if self.process is not None:
            self.process.kill()
            self.process.wait()
            self.process = None

    def restart(self) -> None:
        """With the same port, data and error log."""
        self.stop()
        self.start()

    def connect(self, database: str | None = None, **options: Any) -> Any:
        """A PyMySQL connection, as root and with autocommit unless told otherwise."""
        defaults = dict(user="root", autocommit=True, read_timeout=300)
        return pymysql.connect(
            unix_socket=str(self.socket), database=database, **(defaults | options)
        )

    def sql(self, *statements: str, database: str | None = None) -> list[Any]:
        """Runs the statements on one new connection; gives the rows of the last."""
        with self.connect(database) as connection:
            return [query(connection, statement) for statement in statements][-1]

    def create_user(self, user: str, password: str, *grants: str) -> list[str]:
        """Grants are like "PROCESS ON *.*". Gives the user's connection options."""
        account = f"'{user}'@'%'"
        secret = pymysql.converters.escape_string(password)
        self.sql(
            f"DROP USER IF EXISTS {account}",
            f"CREATE USER {account} IDENTIFIED BY '{secret}'",
            *(f"GRANT {grant} TO {account}" for grant in grants),
        )
        return ["--no-defaults", *self.address, "-u", user, f"--password={password}"]


def query(connection: Any, statement: str) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(statement)
        return list(cursor.fetchall())
