"""`deadlens collect` is killed, or meets a full disk, at every step of its commit."""

import itertools
import resource
import shutil
import subprocess

import pytest

from support.collecting import Collector, append, reports, rotate
from support.waiting import wait_until

STEPS = ["write", "fsync", "fdatasync", "rename", "flock", "unlink"]


def run_with_fault(collector, call, fault, when):
    """The exit status and messages of a run whose `when`th such system call meets the fault."""
    calls = f"/^{call}(at2?)?$"
    trace = collector.folder / "trace"
    command = ["strace", "-o", trace, "-e", f"inject={calls}:{fault}:when={when}"]
    command += [collector.deadlens.path, *collector.args]
    # LeakSanitizer cannot work under a tracer.
    env = collector.deadlens.env | {"ASAN_OPTIONS": "detect_leaks=0:exitcode=99"}
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)
    return done.returncode, done.stderr


def prepared(deadlens, folder, first_run):
    """With 200 reports in all, which take several writes."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    collector = Collector(deadlens, folder)
    append(collector.log, reports(range(10)), age=9)
    if not first_run:
        collector.run_silently()
    append(collector.log, reports(range(10, 100)), age=8)
    rotate(collector.log)
    append(collector.log, reports(range(100, 200)))
    return collector


def assert_exactly_once(collector, count):
    collector.run_silently()
    assert collector.numbers() == list(range(count))
    assert collector.metric("deadlocks_total") == count


@pytest.mark.parametrize("first_run", [True, False])
@pytest.mark.parametrize("then_rotate", [None, "", "gzip"])
def test_a_kill_before_each_step(deadlens, tmp_path, first_run, then_rotate):
    kills = 0
    for call in STEPS:
        for when in itertools.count(1):
            collector = prepared(deadlens, tmp_path / "run", first_run)
            if run_with_fault(collector, call, "signal=KILL", when)[0] == 0:
                break
            kills += 1
            if then_rotate is not None:
                rotate(collector.history, compress=then_rotate)
                rotate(collector.log, copytruncate=True)
            assert_exactly_once(collector, 200)
            assert len(list(collector.folder.glob(".history*"))) == 2, "a draft was left behind"
    assert kills >= 15


@pytest.mark.parametrize("call", ["write", "fsync"])
def test_runs_that_are_killed_one_after_another_still_get_there(deadlens, tmp_path, call):
    collector = prepared(deadlens, tmp_path / "run", first_run=False)
    for when in itertools.count(1):
        if run_with_fault(collector, call, "signal=KILL", when)[0] == 0:
            break
    assert when > 2
    assert_exactly_once(collector, 200)


@pytest.mark.parametrize("cut", [1, 2, 700, -5])
@pytest.mark.parametrize("then_rotate", [False, True])
def test_a_kill_inside_a_write(deadlens, tmp_path, cut, then_rotate):
    collector = prepared(deadlens, tmp_path / "run", first_run=False)
    assert run_with_fault(collector, "fdatasync", "signal=KILL", 1)[0] != 0
    *whole, last = collector.history.read_bytes().splitlines(keepends=True)
    assert len(whole) > 10
    collector.history.write_bytes(b"".join(whole) + last[:-cut])
    if then_rotate:
        rotate(collector.history)
    assert_exactly_once(collector, 200)


def test_a_crash_and_then_a_history_out_of_sight_warns_of_repeats(deadlens, tmp_path):
    collector = prepared(deadlens, tmp_path / "run", first_run=False)
    run_with_fault(collector, "fdatasync", "signal=KILL", 1)
    collector.history.unlink()
    assert "may be written again" in collector.run()
    assert collector.numbers() == list(range(10, 200))


@pytest.mark.parametrize("call", ["write", "fdatasync", "rename"])
def test_a_full_disk_at_each_step(deadlens, tmp_path, call):
    for when in itertools.count(1):
        collector = prepared(deadlens, tmp_path / "run", first_run=False)
        status, said = run_with_fault(collector, call, "error=ENOSPC", when)
        assert_exactly_once(collector, 200)
        if "INJECTED" not in (collector.folder / "trace").read_text():
            break
        assert status == 2 and "No space left on device" in said
    assert when > 1


def limit_file_size(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def test_a_disk_that_fills_in_the_middle_of_a_record(deadlens, tmp_path):
    collector = prepared(deadlens, tmp_path / "run", first_run=True)
    counts = []
    for size in (100_000, 100_001, 333_333):
        assert collector.start(preexec_fn=limit_file_size(size)).wait(120) == 2
        counts.append(len(collector.records()))
    assert 0 < counts[0] < counts[2] < 200
    assert "make room" in collector.errors.read_text()
    assert_exactly_once(collector, 200)


def test_a_follower_says_once_that_the_disk_is_full_and_waits_for_room(deadlens, tmp_path):
    collector = Collector(deadlens, tmp_path)
    append(collector.log, reports([0]))
    with collector.following(preexec_fn=limit_file_size(100_000)) as process:
        append(collector.log, reports(range(1, 200)))
        wait_until(collector.errors.read_text, "the message")
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        collector.await_lines(200)
    assert collector.errors.read_text().count("cannot write") == 1
    assert_exactly_once(collector, 200)
