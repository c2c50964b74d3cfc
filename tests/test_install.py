"""deadlens installs outside the checkout, from its Debian package and from a clone."""

import os
import re
import shutil
import subprocess

import pytest

from support import ROOT, TESTDATA
from support.binary import Binary
from support.scenario import Player, Scenario


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, f"{command}\n{done.stdout[-3000:]}\n{done.stderr[-3000:]}"
    return done.stdout


def clone(folder):
    """Of what is committed, so it also shows that no needed file is left out of git."""
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    run("git", "clone", "--quiet", "--depth=1", ROOT.as_uri(), folder / "deadlens")
    return folder / "deadlens"


def from_package(folder):
    source = clone(folder)
    env = os.environ | {"DEB_BUILD_OPTIONS": "nocheck"}  # meson's tests have just run
    run("dpkg-buildpackage", "--build=binary", "--no-sign", "--jobs=auto", cwd=source, env=env)
    (package,) = folder.glob("deadlens_*.deb")
    assert "libpcre2" in run("dpkg-deb", "--field", package, "Depends")
    run("dpkg-deb", "--extract", package, folder / "root")
    shutil.rmtree(source)
    return folder / "root" / "usr"


def from_clone(folder):
    source = clone(folder)
    run("meson", "setup", "build", f"--prefix={folder / 'prefix'}", cwd=source)
    run("meson", "install", "-C", "build", cwd=source)
    shutil.rmtree(source)
    return folder / "prefix"


@pytest.fixture(scope="module", params=[from_package, from_clone])
def prefix(request, tmp_path_factory):
    return request.param(tmp_path_factory.mktemp("install"))


@pytest.fixture
def installed(prefix, tmp_path):
    return Binary(tmp_path, prefix / "bin" / "deadlens")


def test_it_explains_a_capture(installed, tmp_path):
    capture = TESTDATA / "lab" / "fk-comment-count" / "mysql-8.4" / "input.txt"
    text = installed(stdin=capture.read_bytes(), cwd=tmp_path).stdout
    assert "fk-parent-upgrade" in text and "38352" in text
    assert "<svg" in installed("--format", "html", capture, cwd=tmp_path).stdout


def test_it_fetches_from_a_server(installed, mariadb, tmp_path):
    with Player(mariadb, Scenario.lab("fk-comment-count")) as player:
        player.await_victim()
        (deadlock,) = installed.deadlocks("fetch", *mariadb.args, cwd=tmp_path)
    assert deadlock["diagnosis"]["pattern"] == "fk-parent-upgrade"


def test_man_finds_the_manual_from_the_path(prefix):
    page = run("man", "deadlens", env={"PATH": f"{prefix / 'bin'}:/usr/bin:/bin"})
    assert page.startswith("DEADLENS(1)") and "EXIT STATUS" in page


def test_completions_schema_and_examples_are_in_their_places(prefix, installed):
    places = {
        "bash": "bash-completion/completions/deadlens",
        "zsh": "zsh/*/_deadlens",
        "fish": "fish/vendor_completions.d/deadlens.fish",
    }
    for shell, place in places.items():
        (script,) = (prefix / "share").glob(place)
        assert script.read_text() == installed("--completion", shell).stdout
    assert list((prefix / "share" / "deadlens" / "json-schema").glob("*.json"))
    assert (prefix / "share" / "doc" / "deadlens" / "examples" / "deadlens.cron").exists()


def test_the_package_has_the_version_of_the_program(deadlens):
    version = re.match(r"deadlens \((.*?)\)", (ROOT / "debian" / "changelog").read_text())
    assert deadlens("--version").stdout == f"deadlens {version[1]}\n"


def test_the_package_is_built_from_the_libraries_that_the_scripts_install():
    listed = (ROOT / "scripts" / "lib" / "packages.txt").read_text().splitlines()
    build = " ".join(line for line in listed if line.startswith("build "))
    control = (ROOT / "debian" / "control").read_text()
    needed = set(re.findall(r"\S+-dev\b", build)) - {"libc6-dev"}
    assert set(re.findall(r"(?m)^ (\S+-dev),$", control)) == needed
