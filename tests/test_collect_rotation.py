"""`deadlens collect` follows the log, and its own history, through rotation."""

import gzip
import lzma
import os
import random
import shutil
import time

import pytest

from support.collecting import LAYOUTS, Collector, append, reports, rotate

WAYS = {
    "rename": {},
    "copytruncate": {"copytruncate": True},
    "rename-gzip": {"compress": "gzip"},
    "copytruncate-zstd": {"copytruncate": True, "compress": "zstd"},
}
ways = pytest.mark.parametrize("way", WAYS.values(), ids=WAYS.keys())


@pytest.fixture
def collector(deadlens, tmp_path):
    """It has taken reports 0 to 9, which are enough to be trusted without a look around."""
    collector = Collector(deadlens, tmp_path)
    append(collector.log, reports(range(10)), age=100)
    collector.run_silently()
    return collector


@ways
@pytest.mark.parametrize("layout", ["mysql-8.4", "headless"])
def test_an_unread_tail_and_a_report_split_over_two_files(collector, way, layout):
    split = reports([12], layout)
    append(collector.log, reports([10, 11], layout) + split[:1500])
    rotate(collector.log, **way)
    collector.run_silently()
    # Without headings, how the last few members pair up depends on the half that is to come.
    assert collector.numbers() in [
        list(range(n)) for n in ((10, 11, 12) if layout == "headless" else (12,))
    ]
    append(collector.log, split[1500:] + reports(range(13, 40), layout))
    collector.run_silently()
    assert collector.numbers() == list(range(40))
    assert len(collector.records()[12]["transactions"]) == 2


@ways
def test_several_rotations_between_two_runs(collector, way):
    for start in range(10, 1000, 330):
        append(collector.log, reports(range(start, start + 330)), age=2000 - start)
        rotate(collector.log, **way)
    append(collector.log, reports([1000]))
    collector.run_silently()
    collector.run_silently()
    assert collector.numbers() == list(range(1001))


@ways
def test_a_log_that_was_empty_at_the_last_run(collector, way):
    for number in (10, 11, 12):
        rotate(collector.log, **way)
        collector.run_silently()
        append(collector.log, reports([number]))
    rotate(collector.log, **way)
    collector.run_silently()
    assert collector.numbers() == list(range(13))


def test_the_server_writes_to_the_renamed_file_until_it_reopens(collector):
    rotate(collector.log)
    for number in (10, 11):
        collector.run_silently()
        append(collector.folder / "error.log.1", reports([number]))
    append(collector.log, reports([12]))
    collector.run_silently()
    assert collector.numbers() == list(range(13))


def test_a_rotated_file_that_was_read_may_be_deleted(collector):
    collector.log.rename(collector.folder / "error.log.1")
    collector.run_silently()
    (collector.folder / "error.log.1").unlink()
    append(collector.log, reports([10]))
    collector.run_silently()
    assert collector.numbers() == list(range(11))


@pytest.mark.parametrize(
    "names",
    [
        ("error.log-20270103", "error.log-20270104"),
        ("error.log.2027-01-03.23", "error.log.2027-01-04.0"),
        ("error-20270103.log", "error-20270104.log"),
        ("error.log.1", "error.log.2"),
        ("kept-by-hand", "error.log-old"),
    ],
)
def test_other_ways_to_name_rotated_files(collector, names):
    for number, name in zip((10, 11), names):
        append(collector.log, reports([number]), age=50 - number)
        collector.log.rename(collector.folder / name)
    append(collector.log, reports([12]))
    collector.run_silently()
    assert collector.numbers() == list(range(13))


def test_neighbours_are_not_taken_for_rotated_files(collector):
    for name in ("error.log.00.json", "error-2.log", "error.log2", "error.log.db2", "slow.log"):
        append(collector.folder / name, reports([999]))
    rotate(collector.log)
    append(collector.log, reports([10]))
    collector.run_silently()
    assert collector.numbers() == list(range(11))


def test_rotation_into_another_folder(collector):
    old = collector.folder / "old"
    old.mkdir()
    append(collector.log, reports([10]))
    collector.log.rename(old / "error.log.1")
    append(collector.log, reports([11]))
    collector.run_silently("--rotated-dir", old)
    assert collector.numbers() == list(range(12))


def test_a_first_run_takes_the_rotated_files_too(deadlens, tmp_path):
    collector = Collector(deadlens, tmp_path)
    for number in range(3):
        append(collector.log, reports([number]), age=50 - number)
        rotate(collector.log, compress="gzip")
    collector.run_silently()
    assert collector.numbers() == [0, 1, 2]


def test_a_run_between_the_copy_and_the_truncation(collector):
    append(collector.log, reports(range(10, 400)))
    shutil.copy(collector.log, collector.folder / "error.log.1")
    append(collector.log, reports([400]))  # the rotation drops this one
    collector.run_silently()
    os.truncate(collector.log, 0)
    append(collector.log, reports([401]))
    collector.run_silently()
    assert collector.numbers() == list(range(402))


def test_a_run_while_the_rotated_file_is_being_compressed(collector):
    append(collector.log, reports(range(10, 400)))
    rotate(collector.log)
    plain, packed = collector.folder / "error.log.1", collector.folder / "error.log.1.gz"
    whole = gzip.compress(plain.read_bytes())
    for size in (10, len(whole) // 2, len(whole)):
        packed.write_bytes(whole[:size])
        collector.run_silently()
    plain.unlink()
    append(collector.log, reports([400]))
    rotate(collector.log, compress="gzip")
    collector.run_silently()
    assert collector.numbers() == list(range(401))


def test_copytruncate_under_a_writer_that_does_not_append(collector):
    with open(collector.log, "r+b", buffering=0) as log:
        log.seek(0, os.SEEK_END)
        for start in (10, 310, 610):
            log.write(reports(range(start, start + 150)))
            rotate(collector.log, copytruncate=True)
            log.write(reports(range(start + 150, start + 300)))
            collector.run_silently()
    assert collector.numbers() == list(range(910))


def test_files_that_begin_with_the_same_banner(deadlens, tmp_path):
    collector = Collector(deadlens, tmp_path)
    banner = b"mysqld: ready for connections.\n" * 20
    for number in range(3):
        append(collector.log, banner)
        collector.run_silently()
        append(collector.log, reports([number]), age=50 - number)
        rotate(collector.log, copytruncate=True)
    append(collector.log, banner + reports([3]))
    collector.run_silently()
    assert collector.numbers() == [0, 1, 2, 3]


@pytest.mark.parametrize("lose", [lambda log: os.truncate(log, 0), os.unlink])
def test_loss_is_said_once_and_collecting_goes_on(collector, lose):
    append(collector.log, reports([10]))
    lose(collector.log)
    append(collector.log, reports(range(11, 40)))
    lines = reports(range(10)).count(b"\n")
    assert f"after line {lines} of it are lost" in collector.run()
    collector.run_silently()
    assert collector.numbers() == [*range(10), *range(11, 40)]
    assert collector.metric("log_gaps_total") == 1


def test_more_rotations_than_are_kept(collector):
    for number in (10, 11, 12):
        append(collector.log, reports([number]), age=50 - number)
        rotate(collector.log, keep=2)
    assert "lost" in collector.run()
    assert collector.numbers() == [*range(10), 11, 12]


@pytest.mark.parametrize(
    "name, pack",
    [("error.log.1.xz", lzma.compress), ("error.log.1.gz", lambda t: gzip.compress(t)[:-900])],
)
def test_an_archive_that_cannot_be_read_is_named_once(collector, name, pack):
    append(collector.log, reports(range(10, 300)))
    append(collector.folder / name, pack(collector.log.read_bytes()))
    collector.log.unlink()
    append(collector.log, reports([300]))
    said = collector.run(status=None)
    assert name in said and "lost" in said
    rotate(collector.log, copytruncate=True, compress="zstd")
    collector.run_silently()
    assert collector.numbers()[-1] == 300
    assert len(set(collector.numbers())) == len(collector.numbers())


def test_a_follower_keeps_the_tail_of_a_deleted_log(collector):
    with collector.following(), open(collector.log, "ab", buffering=0) as old:
        collector.log.unlink()
        old.write(reports([10]))
        append(collector.log, reports([11]))
        collector.await_lines(12)
    assert collector.numbers() == list(range(12))


@pytest.mark.parametrize("copytruncate", [False, True])
def test_a_follower_races_a_writer_through_many_small_files(deadlens, tmp_path, copytruncate):
    collector = Collector(deadlens, tmp_path)
    append(collector.log, b"")
    rng = random.Random(1)
    with collector.following("--interval", "1ms"):
        for start in range(0, 120, 3):
            with open(collector.log, "ab", buffering=0) as log:
                for line in reports(range(start, start + 3), "mariadb-10.11").splitlines(True):
                    log.write(line)
                    time.sleep(rng.random() / 10_000)
            rotate(collector.log, copytruncate=copytruncate)
        collector.await_lines(120)
    assert collector.errors.read_text() == ""
    assert collector.numbers() == list(range(120))


@ways
def test_a_follower_moves_on_to_the_new_history(collector, way):
    with collector.following("--interval", "5ms"):
        for number in (10, 11, 12):
            rotate(collector.history, **way)
            append(collector.log, reports([number]))
            collector.await_lines(1)
    assert collector.numbers() == list(range(13))
    assert collector.errors.read_text() == ""


def test_a_history_that_was_taken_away_is_not_written_again(collector):
    collector.history.unlink()
    append(collector.log, reports([10]))
    collector.run_silently()
    assert collector.numbers() == [10]
    assert collector.metric("collected_total") == 11


@pytest.mark.parametrize("seed", range(8))
def test_any_mix_of_writes_rotations_and_runs(deadlens, tmp_path, seed):
    rng = random.Random(seed)
    collector = Collector(deadlens, tmp_path)
    text = reports(range(600), LAYOUTS[seed % len(LAYOUTS)])
    compress = rng.choice(["", "gzip", "zstd"])
    written = 0
    while written < len(text):
        size = rng.choice([rng.randrange(1, 3000), rng.randrange(1, 100_000)])
        append(collector.log, text[written : written + size], age=0)
        written += size
        for path in (collector.log, collector.history):
            if rng.random() < 0.3:
                rotate(path, copytruncate=rng.random() < 0.5, compress=compress)
        if rng.random() < 0.5:
            collector.run_silently()
    collector.run_silently()
    assert collector.numbers() == list(range(600))
