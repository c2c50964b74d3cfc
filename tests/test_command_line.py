"""--help, the manual and the completions stay in step, and a slip gets a suggestion."""

import os
import pty
import re
import select
import subprocess

import pytest

from support import ROOT
from support.waiting import wait_until

COMMANDS = ["show", "fetch", "summary", "check", "collect", "waits", "explain"]
MANUAL = ROOT / "man" / "deadlens.1"


def options_in_help(deadlens, *command):
    """Long name to letter, or to None."""
    text = deadlens(*command, "--help").stdout
    found = re.findall(r"(?m)^  (?:-(\w), |    )?(--[\w-]+)", text)
    return {name: letter or None for letter, name in found}


def manual_text():
    page = subprocess.check_output(["mandoc", "-Tascii", "-Owidth=1000", MANUAL], text=True)
    return re.sub(r".\x08", "", page)


def complete_in_bash(script, line, cwd):
    program = """source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                 _deadlens; printf '%s\\n' "${COMPREPLY[@]}" """
    words = line.replace("=", " = ").split(" ")
    command = ["bash", "--norc", "-c", program, "bash", script, *words]
    return subprocess.check_output(command, text=True, cwd=cwd).split()


def complete_in_fish(script, line, cwd):
    program = "source $argv[1]; complete --do-complete=$argv[2]"
    command = ["fish", "--no-config", "-c", program, script, line]
    env = {"PATH": os.environ["PATH"], "HOME": str(script.parent)}
    lines = subprocess.check_output(command, text=True, cwd=cwd, env=env).splitlines()
    return [line.split("\t")[0].rstrip("=").split("=")[-1] for line in lines]


ZSHRC = r"""
fpath=($ZDOTDIR $fpath); autoload -U compinit; compinit -u -D
compadd() {
    local -a found
    [[ ${@[1,(i)(-|--)]} == *-(O|A|D)\ * ]] || builtin compadd -A found "$@"
    print -rl -- $found >>$ZDOTDIR/found
    builtin compadd "$@"
}
finish() { zle complete-word; print done >$ZDOTDIR/done }
zle -N finish; bindkey '^I' finish; unsetopt autolist; PS1='ready>'
"""


def complete_in_zsh(script, line, cwd):
    """Its completion system runs only in an interactive shell, on a terminal."""
    home = script.parent
    (home / ".zshrc").write_text(ZSHRC)
    (home / "found").write_text("")
    (home / "done").unlink(missing_ok=True)
    ours, theirs = pty.openpty()
    env = {"PATH": os.environ["PATH"], "HOME": str(home), "ZDOTDIR": str(home), "TERM": "dumb"}
    terminal = dict(stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True)
    screen = bytearray()

    def shows(text):
        while select.select([ours], [], [], 0)[0]:
            screen.extend(os.read(ours, 65536))
        return text in screen

    with subprocess.Popen(["zsh", "-d", "-i"], env=env, cwd=cwd, **terminal) as shell:
        try:
            wait_until(lambda: shows(b"ready>"), "the prompt")
            os.write(ours, line.encode() + b"\t")
            wait_until(lambda: shows(b"") and (home / "done").exists(), "the completion")
        finally:
            shell.kill()
            os.close(ours)
            os.close(theirs)
    return (home / "found").read_text().split()


@pytest.fixture(params=["bash", "zsh", "fish"])
def complete(request, deadlens, tmp_path):
    """What the real shell offers for a line, in a folder that holds only status.txt."""
    script = deadlens.home / "_deadlens"
    script.write_text(deadlens("--completion", request.param).stdout)
    (tmp_path / "status.txt").touch()
    shell = {"bash": complete_in_bash, "zsh": complete_in_zsh, "fish": complete_in_fish}
    return lambda line: set(shell[request.param](script, line, tmp_path))


def test_the_overview_lists_every_command(deadlens):
    commands = deadlens("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    assert re.findall(r"(?m)^  (\w+)", commands) == COMMANDS


@pytest.mark.parametrize("command", COMMANDS)
def test_help_fits_a_terminal(deadlens, command):
    text = deadlens(command, "--help").stdout
    assert text == deadlens("help", command).stdout
    assert text.startswith(f"Usage: deadlens {command} ")
    assert max(map(len, text.splitlines())) <= 80


def test_the_manual_describes_exactly_the_options_of_help(deadlens):
    taken = options_in_help(deadlens)
    for command in COMMANDS:
        taken |= options_in_help(deadlens, command)
    manual = manual_text()
    headings = "\n".join(re.findall(r"(?m)^ +(-[-\w].*?)(?:  |$)", manual))
    assert set(re.findall(r"--[a-z][\w-]*", headings)) == taken.keys()
    for name, letter in taken.items():
        assert letter is None or re.search(
            rf"(?m)^-{letter}\b.*{name}|{name}.* -{letter}", headings
        )


@pytest.mark.parametrize("command", COMMANDS)
def test_the_manual_has_each_command_and_its_formats(deadlens, command):
    manual = manual_text()
    assert f"deadlens {command}" in manual.split("DESCRIPTION")[0]
    for name in formats_in_help(deadlens, command):
        assert re.search(rf"\b{name}\b", manual)


def formats_in_help(deadlens, command):
    found = re.search(r"--format FORMAT[^(]*\(([^)]*)\)", deadlens(command, "--help").stdout)
    return set(re.findall(r"\w+", found[1])) if found else set()


def test_shells_offer_exactly_the_options_and_formats_of_help(deadlens, complete):
    assert complete("deadlens --") == options_in_help(deadlens).keys()
    for command in COMMANDS:
        assert complete(f"deadlens {command} --") == options_in_help(deadlens, command).keys()
        if formats := formats_in_help(deadlens, command):
            assert complete(f"deadlens {command} --format ") == formats


def test_shells_offer_commands_files_and_values(complete):
    assert complete("deadlens ") >= {*COMMANDS, "status.txt"}
    assert complete("deadlens summary ") == {"status.txt"}
    assert complete("deadlens collect --error-log ") == {"status.txt"}
    assert complete("deadlens collect --name ") == set()
    assert complete("deadlens show --format=js") >= {"json", "jsonl"}
    assert complete("deadlens status.txt --red") == {"--redact"}
    assert complete("deadlens explain gap") == {"gap-insert"}
    assert complete("deadlens --completion ") == {"bash", "zsh", "fish"}


@pytest.mark.parametrize(
    "line, suggestion",
    [
        ("sumary x.log", "deadlens summary"),
        ("fecth", "deadlens fetch"),
        ("colect --follow", "deadlens collect"),
        ("wait", "deadlens waits"),
        ("show --shema s.sql", "--schema"),
        ("--formt json", "--format"),
        ("collect --errorlog e.log", "--error-log"),
        ("check --write_baseline b", "--write-baseline"),
        ("fetch --pasword=s3cret", "--password"),
        ("show --format josn", "json"),
        ("show --format markdwon", "markdown"),
        ("explain gap-insret", "gap-insert"),
    ],
)
def test_a_slip_gets_a_suggestion(deadlens, tmp_path, line, suggestion):
    done = deadlens(*line.split(), cwd=tmp_path, status=2)
    assert f"did you mean {suggestion}?" in done.stderr
    assert done.stdout == "" and "s3cret" not in done.stderr


@pytest.mark.parametrize("line", ["show --xylophone", "no-such-file.txt", "--completion csh"])
def test_a_word_that_is_near_nothing_gets_no_wild_guess(deadlens, tmp_path, line):
    said = deadlens(*line.split(), cwd=tmp_path, status=2).stderr
    assert said.startswith("deadlens: ") and "did you mean" not in said
