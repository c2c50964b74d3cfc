"""Things for a client to meet on loopback: certificates, and a relay that listens or stalls."""

import select
import socket
import subprocess
import threading
from pathlib import Path


def make_certificate(folder: Path, name: str, issuer: str | None = None) -> None:
    """Writes NAME.pem and NAME.key: a CA, or with `issuer` a certificate for 127.0.0.1."""
    command = f"openssl req -x509 -newkey rsa:2048 -nodes -days 2 -keyout {name}.key".split()
    command += ["-out", f"{name}.pem", "-subj", f"/CN={name}"]
    if issuer is not None:
        command += ["-CA", f"{issuer}.pem", "-CAkey", f"{issuer}.key"]
        command += ["-addext", "basicConstraints=CA:FALSE"]
        command += ["-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


class Relay:
    """Passes one connection on to a test server's port, and keeps what the client sent.
    It falls silent once the client has sent `stall_at`; with b"" it never speaks.
    `last_words` are sent to the client at that point, in place of the server's answer."""

    def __init__(self, port: int, stall_at: bytes | None = None, last_words: bytes = b"") -> None:
        self.sent = b""
        self._target = ("127.0.0.1", port)
        self._stall_at = stall_at
        self._last_words = last_words
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._listener.settimeout(60)
        self.address = ["-h", "127.0.0.1", "-P", str(self._listener.getsockname()[1])]
        self._thread = threading.Thread(target=self._relay, daemon=True)

    def __enter__(self) -> "Relay":
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._thread.join(60)
        self._listener.close()

    def _relay(self) -> None:
        with self._listener.accept()[0] as client, socket.create_connection(self._target) as server:
            try:
                while self._pass_on(client, server):
                    pass
            except ConnectionError:
                pass

    def _pass_on(self, client: socket.socket, server: socket.socket) -> bool:
        source = select.select([client, server], [], [])[0][0]
        data = source.recv(65536)
        if source is client:
            self.sent += data
        if self._stall_at is None or self._stall_at not in self.sent:
            (server if source is client else client).sendall(data)
        else:
            client.sendall(self._last_words)
            self._last_words = b""
        return bool(data)
