"""Run the built binary, away from the user's option files and environment."""

import json
import os
import re
import subprocess
from pathlib import Path
from typing import Any

from . import ROOT

SANITIZER_REPORT = re.compile(r"\w+Sanitizer|: runtime error: ")
INHERITED = re.compile(r"PATH|TMPDIR|LLVM_PROFILE_FILE|GCOV_\w+|[A-Z]+SAN_\w+")


def default_path() -> Path:
    return Path(os.environ.get("DEADLENS", ROOT / "build" / "deadlens")).resolve()


def assert_no_sanitizer_report(stderr: str) -> None:
    assert not SANITIZER_REPORT.search(stderr), stderr


class Binary:
    """`deadlens("show", path)` runs to the end and checks the exit status."""

    def __init__(self, home: Path, path: Path | None = None) -> None:
        self.path = path or default_path()
        self.home = home
        self.env = {k: v for k, v in os.environ.items() if INHERITED.fullmatch(k)}
        self.env.update(HOME=str(home), LC_ALL="C.UTF-8", TZ="UTC")

    def __call__(
        self,
        *args: object,
        stdin: str | bytes = b"",
        status: int | None = 0,
        env: dict[str, str] | None = None,
        timeout: float = 120,
        cwd: Path | None = None,
    ) -> "subprocess.CompletedProcess[str]":
        """Output comes back as text, with CRs kept and invalid UTF-8 as surrogates.
        `status=None` accepts any exit status, but not a death by signal."""
        raw = subprocess.run(
            [str(self.path), *map(str, args)],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True,
            env=self.env | (env or {}),
            timeout=timeout,
            cwd=cwd,
            start_new_session=True,  # no prompt can reach the developer's terminal
        )
        out, err = (b.decode(errors="surrogateescape") for b in (raw.stdout, raw.stderr))
        assert_no_sanitizer_report(err)
        expected = raw.returncode >= 0 and status in (None, raw.returncode)
        assert expected, f"exit status {raw.returncode} from {raw.args}\n{err}"
        return subprocess.CompletedProcess(raw.args, raw.returncode, out, err)

    def json(self, *args: object, **options: Any) -> Any:
        """Adds `--format json` and parses the output."""
        return json.loads(self(*args, "--format", "json", **options).stdout)

    def deadlocks(self, *args: object, **options: Any) -> Any:
        return self.json(*args, **options)["deadlocks"]

    def start(self, *args: object, **options: Any) -> "subprocess.Popen[Any]":
        """In the background. The caller ends it and checks its standard error."""
        options.setdefault("stdin", subprocess.DEVNULL)
        env = self.env | options.pop("env", {})
        return subprocess.Popen([str(self.path), *map(str, args)], env=env, **options)
