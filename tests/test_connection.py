"""The CONNECTION options and their safe defaults, with both client libraries."""

import os
import pty
import random
import signal
import subprocess
from pathlib import Path

import pytest

from support.binary import Binary
from support.peers import Relay, make_certificate
from support.servers import MARIADB, MYSQL_84, free_port, query
from support.waiting import wait_until

PASSWORD = "s3cr#t 'pw\""
QUOTED = r'"s3cr#t \'pw\""'
STATUS = "INNODB MONITOR OUTPUT"


@pytest.fixture(params=["system library", "Oracle's library"])
def client(request, deadlens):
    if request.param == "system library":
        return deadlens
    if "DEADLENS_ORACLE" not in os.environ:
        pytest.skip("DEADLENS_ORACLE does not name a build with Oracle's client library")
    return Binary(deadlens.home, Path(os.environ["DEADLENS_ORACLE"]).resolve())


def with_dba(server):
    server.create_user("dba", PASSWORD, "PROCESS ON *.*")
    return server


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    folder = tmp_path_factory.mktemp("certificates")
    for name, issuer in [("ca", None), ("other", None), ("server", "ca"), ("client", "ca")]:
        make_certificate(folder, name, issuer)
    return folder


@pytest.fixture(params=[MYSQL_84, MARIADB])
def secure(request, shared_server, certificates):
    files = {"ca": "ca.pem", "cert": "server.pem", "key": "server.key"}
    options = (f"--ssl-{option}={certificates / name}" for option, name in files.items())
    return with_dba(shared_server(request.param, *options))


@pytest.fixture(params=[(MYSQL_84, "--tls-version="), (MARIADB, "--skip-ssl")], ids=lambda p: p[0])
def plain(request, shared_server):
    return with_dba(shared_server(*request.param))


def option_file(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    path.chmod(0o600)
    return path


def login_lines(server):
    return f"host = 127.0.0.1\nport = {server.port}\nuser = dba\npassword = {QUOTED}\n"


def raw(client, *args, **options):
    return client("fetch", "--raw", *args, **options)


def as_dba(address):
    return ["--no-defaults", *address, "-u", "dba", f"-p{PASSWORD}"]


@pytest.mark.parametrize("mode", ["DISABLED", "PREFERRED"])
def test_logs_in_with_a_password(client, server, mode):
    assert STATUS in raw(client, *as_dba(with_dba(server).address), "--ssl-mode", mode).stdout


def test_socket_and_environment(client, mariadb):
    env = {"MYSQL_PWD": PASSWORD, "MYSQL_UNIX_PORT": str(with_dba(mariadb).socket)}
    assert STATUS in raw(client, "--no-defaults", "-u", "dba", env=env).stdout


def test_a_port_alone_means_tcp_and_a_socket_alone_the_socket(client, mariadb, tmp_path):
    nowhere = f"[client]\nuser=root\nsocket={tmp_path}/none\n"
    path = option_file(tmp_path / "a.cnf", nowhere)
    assert STATUS in raw(client, "--defaults-file", path, "-P", mariadb.port).stdout
    option_file(path, f"{nowhere}host=127.0.0.1\nport={free_port()}\n")
    assert STATUS in raw(client, "--defaults-file", path, "-S", mariadb.socket).stdout


def test_refused_connection(client):
    port = free_port()
    error = raw(client, "--no-defaults", "-h", "127.0.0.1", "-P", port, status=2).stderr
    assert f"cannot connect to 127.0.0.1:{port}" in error and "is the server running" in error


def test_wrong_password_is_not_shown(client, server):
    done = raw(client, *as_dba(with_dba(server).address), "-pwr0ng", status=2)
    assert "Access denied" in done.stderr and "help: check the user and the password" in done.stderr
    assert "wr0ng" not in done.stderr and done.stdout == ""


@pytest.mark.parametrize("command", ["fetch", "waits"])
def test_missing_process_gives_a_grant_that_works(deadlens, server, command):
    login = server.create_user("nosy", "pw")
    grant = "GRANT PROCESS ON *.* TO 'nosy'@'%';"
    assert grant in deadlens(command, *login, status=2).stderr
    server.sql(grant)
    deadlens(command, *login)


@pytest.mark.parametrize("stall_at", [b"", b"SHOW ENGINE"], ids=["greeting", "query"])
def test_silent_server(client, mariadb, stall_at):
    with Relay(mariadb.port, stall_at) as relay:
        options = ["--no-defaults", "-uroot", "--ssl-mode=DISABLED", "--connect-timeout=2"]
        done = client("fetch", *relay.address, *options, status=2, timeout=60)
    assert "--connect-timeout" in done.stderr and done.stdout == ""


@pytest.mark.parametrize(
    "flags, lines",
    [
        (["--ssl-mode=REQUIRED"], ""),
        (["--ssl-mode=verify_ca", "--ssl-ca=ca.pem"], ""),
        (["--ssl-mode=VERIFY_IDENTITY", "--ssl-ca=ca.pem"], ""),
        (["--ssl-ca=ca.pem"], "ssl-mode=PREFERRED"),
        ([], "ssl-mode=REQUIRED"),
        ([], "[mysql]\nloose_ssl_mode = 'required' # policy"),
        ([], "ssl-mode=REQUIRED\nskip-ssl"),
        ([], "ssl-mode=DISABLED\nssl"),
        ([], "ssl-ca=ca.pem"),
        ([], "ssl-ca=ca.pem\nssl-verify-server-cert"),
    ],
)
def test_required_tls_refuses_before_the_login(client, plain, certificates, tmp_path, flags, lines):
    path = option_file(tmp_path / "my.cnf", f"[client]\n{login_lines(plain)}{lines}\n")
    with Relay(plain.port) as relay:
        args = ["--defaults-file", path, *relay.address, *flags]
        assert "offers no TLS" in raw(client, *args, status=2, cwd=certificates).stderr
    assert b"dba" not in relay.sent


@pytest.mark.parametrize("mode", [[], ["--ssl-mode=REQUIRED"]], ids=["default", "required"])
def test_tls_is_used_when_offered(client, secure, mode):
    with Relay(secure.port) as relay:
        assert STATUS in raw(client, *as_dba(relay.address), *mode).stdout
    assert relay.sent and b"dba" not in relay.sent and b"SHOW" not in relay.sent


@pytest.mark.parametrize(
    "host, mode, ca, status",
    [
        ("127.0.0.1", "VERIFY_IDENTITY", "ca.pem", 0),
        ("localhost", "VERIFY_IDENTITY", "ca.pem", 2),
        ("localhost", "VERIFY_CA", "ca.pem", 0),
        ("127.0.0.1", "VERIFY_CA", "other.pem", 2),
        ("127.0.0.1", "VERIFY_CA", "absent.pem", 2),
        ("127.0.0.1", "VERIFY_IDENTITY", "other.pem", 2),
    ],
)
def test_verification(client, secure, certificates, host, mode, ca, status):
    args = [*as_dba(secure.address), "-h", host, "--ssl-mode", mode, "--ssl-ca", ca]
    done = raw(client, *args, status=status, cwd=certificates)
    assert STATUS in done.stdout if status == 0 else "--ssl-ca" in done.stderr


@pytest.mark.parametrize("mode", ["VERIFY_CA", "VERIFY_IDENTITY"])
def test_verification_without_a_ca_fails(client, secure, mode):
    assert "--ssl-ca" in raw(client, *as_dba(secure.address), "--ssl-mode", mode, status=2).stderr


def test_client_certificate(client, secure, certificates):
    secure.sql("ALTER USER dba REQUIRE X509")
    raw(client, *as_dba(secure.address), status=2)
    files = ["--ssl-cert=client.pem", "--ssl-key=client.key"]
    assert STATUS in raw(client, *as_dba(secure.address), *files, cwd=certificates).stdout


def test_init_command_and_local_infile_are_not_obeyed(client, mariadb, tmp_path):
    text = "[client]\ninit-command=CREATE DATABASE planted\nlocal-infile=1\n"
    path = option_file(tmp_path / "my.cnf", text)
    request = b"\xfb" + bytes(path)
    packet = len(request).to_bytes(3, "little") + b"\x01" + request
    with Relay(mariadb.port, b"SHOW ENGINE", last_words=packet) as relay:
        args = ["--defaults-file", path, "--ssl-mode=DISABLED", "--connect-timeout=2", "-uroot"]
        client("fetch", *args, *relay.address, status=2)
    assert b"SHOW ENGINE" in relay.sent and b"planted" not in relay.sent


def test_values_are_read_as_the_mariadb_client_reads_them(deadlens, mariadb, tmp_path):
    rng = random.Random(1)
    pieces = ["a", "b c", " ", "#", ";", "=", "'", '"', "\\s", "\\\\", "\\d", "\\'"]
    for _ in range(60):
        quote = rng.choice(["", "'", '"'])
        value = quote + "u" + "".join(rng.choices(pieces, k=4)) + quote + rng.choice(["", " # no"])
        option_file(tmp_path / "my.cnf", f"[client]\nuser = {value}\n")
        path = f"--defaults-file={tmp_path}/my.cnf"
        theirs = subprocess.check_output(["mariadb", path, "--print-defaults"], text=True)
        user = theirs.partition("--user=")[2].removesuffix(" \n")
        error = raw(deadlens, path, *mariadb.address, "-px", status=2).stderr
        assert f"for user '{user}'@" in error, value


def test_later_sources_override_earlier_ones(deadlens, mariadb, tmp_path):
    def user_tried(*args):
        env = {"MYSQL_HOME": str(tmp_path)}
        error = raw(deadlens, *mariadb.address, "-px", *args, env=env, status=2).stderr
        return error.split("'")[1]

    def naming(path):
        return option_file(path, f"[client]\nuser={path.stem}\n")

    naming(tmp_path / "my.cnf")
    extra = ["--defaults-extra-file", naming(tmp_path / "extra.cnf")]
    assert (user_tried(), user_tried(*extra)) == ("my", "extra")
    naming(deadlens.home / ".my.cnf")
    assert user_tried(*extra) == ".my"
    assert user_tried("--defaults-file", extra[1]) == "extra"
    assert user_tried(*extra, "-u", "flag") == "flag"


def test_includes_and_groups(deadlens, mariadb, tmp_path):
    option_file(tmp_path / "d" / "1.cnf", "[client]\nuser=wrong\npassword=wrong")
    option_file(tmp_path / "d" / "2.cnf", f"!include {tmp_path}/login\n[mysqld]\nuser=wrong")
    option_file(tmp_path / "d" / "3.cnf.bak", "[client]\nuser=wrong")
    option_file(tmp_path / "login", f"; note\n[ Deadlens ]\n{login_lines(with_dba(mariadb))}")
    path = option_file(tmp_path / "my.cnf", f"[mysqldump]\n!includedir {tmp_path}/d\nuser=wrong\n")
    assert STATUS in raw(deadlens, "--defaults-file", path).stdout


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_option_file_as_windows_saves_it(deadlens, mariadb, tmp_path, encoding):
    text = f"[client]\n{login_lines(with_dba(mariadb))}\n\n".replace("\n", "\r\n")
    path = option_file(tmp_path / "my.ini", text.encode(encoding))
    assert STATUS in raw(deadlens, "--defaults-file", path).stdout


@pytest.mark.parametrize(
    "text, message",
    [
        ("password=hunter2", "my.cnf:1: an option stands before any group"),
        ("[client\npassword=hunter2", "my.cnf:1: this is not a [group]"),
        ("[client]\n\nssl-mode=REQUIERD", "my.cnf:3: ssl-mode has no such value"),
        ("[client]\nssl-fp=00:11", "ssl-fp is not supported"),
        ("[client]\nport=hunter2", "port needs a whole number"),
        ("!include my.cnf", "does a file include itself?"),
        ("!include absent.cnf", "absent.cnf"),
        ("!includedir absent", "cannot read absent"),
        ("#" * 2_000_000, "my.cnf"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_option_file(deadlens, mariadb, tmp_path, text, message):
    option_file(tmp_path / "my.cnf", text)
    args = ["--defaults-file=my.cnf", *mariadb.args]
    error = raw(deadlens, *args, status=2, cwd=tmp_path).stderr
    assert message in error and "hunter2" not in error


def test_missing_or_world_writable_option_file(deadlens, mariadb, tmp_path):
    args = ["--defaults-extra-file", tmp_path / "my.cnf", *mariadb.args]
    assert "No such file" in raw(deadlens, *args, status=2).stderr
    option_file(tmp_path / "my.cnf", "[client]\n").chmod(0o666)
    assert "chmod o-w" in raw(deadlens, *args, status=2).stderr


def test_password_is_wiped_from_the_command_line(deadlens, mariadb):
    with Relay(mariadb.port, stall_at=b"dba") as relay:
        process = deadlens.start("fetch", *as_dba(relay.address), "--connect-timeout=100")
        try:
            wait_until(lambda: relay.sent, "the login")
            command_line = Path(f"/proc/{process.pid}/cmdline").read_bytes()
        finally:
            process.send_signal(signal.SIGKILL)
            process.wait()
    assert b"--connect-timeout" in command_line and b"s3cr" not in command_line


def test_prompt_does_not_echo(deadlens, mariadb):
    ours, theirs = pty.openpty()
    args = ["fetch", "--raw", "--no-defaults", *with_dba(mariadb).address, "-udba", "-p"]
    process = deadlens.start(
        *args, stdin=theirs, stderr=theirs, stdout=subprocess.PIPE, start_new_session=True
    )
    shown = b""
    while b"Enter password: " not in shown:
        shown += os.read(ours, 100)
    os.write(ours, PASSWORD.encode() + b"\n")
    assert STATUS.encode() in process.communicate(timeout=60)[0] and process.returncode == 0
    assert os.read(ours, 1000).strip() == b""
    os.close(ours)
    os.close(theirs)


def test_odd_server_defaults_change_nothing(deadlens, new_server):
    server = new_server(MARIADB, "--sql-mode=ANSI,NO_BACKSLASH_ESCAPES", "--autocommit=0")
    with server.connect() as connection:
        query(connection, "SET GLOBAL sql_select_limit = 0")
    assert deadlens.json("waits", *server.args)["sessions"] == []
