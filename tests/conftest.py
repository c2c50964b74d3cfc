"""Fixtures: the built binary, and real servers that start when first asked for."""

import os
from contextlib import ExitStack
from functools import cache

import pytest

from support import servers
from support.binary import Binary


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    """In CI a skip is a failure: everything that a test needs is installed there."""
    report = (yield).get_result()
    in_ci = os.environ.get("CI", "").lower() in ("true", "1")
    if in_ci and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"a skip is a failure in CI: {report.longrepr[2]}"


@pytest.fixture
def deadlens(tmp_path_factory):
    """The binary named by $DEADLENS, or build/deadlens, with an empty home folder."""
    return Binary(tmp_path_factory.mktemp("home"))


def start(stack, name, *options):
    if not servers.is_installed(name):
        pytest.skip(f"{name} is not installed at {servers.program(name)}")
    return stack.enter_context(servers.Server(name, *options))


@pytest.fixture(scope="session")
def shared_server():
    """`shared_server(name)`: one for the whole run. Leave its settings as they were."""
    with ExitStack() as stack:
        yield cache(lambda name, *options: start(stack, name, *options))


@pytest.fixture
def new_server():
    """`new_server(name, *options)`: one for this test alone, to restart or rotate."""
    with ExitStack() as stack:
        yield lambda name, *options: start(stack, name, *options)


@pytest.fixture(params=servers.ALL)
def server(request, shared_server):
    """Each shared server in turn. To choose:
    `@pytest.mark.parametrize("server", [MYSQL_84, MARIADB], indirect=True)`."""
    return shared_server(request.param)


@pytest.fixture
def mariadb(shared_server):
    return shared_server(servers.MARIADB)


@pytest.fixture
def mysql84(shared_server):
    return shared_server(servers.MYSQL_84)
