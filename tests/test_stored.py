"""What is stored survives failed writes, is refused when damaged, and opens in every later release."""

import hashlib
import json
import os
import random
import shutil
import signal
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

import minelab as ml
from minelab.core import sources
from minelab.fitting import batches
from minelab.game_sets import version as engine

RELEASES = {path.name: path for path in sorted(Path(__file__).with_name("stored").glob("version-*"))}
EVERY_BIT = bool(os.environ.get("MINELAB_EVERY_BIT"))


def sha256(*boards):
    return hashlib.sha256("".join(board.to_text() for board in boards).encode()).hexdigest()


def expected(release, name):
    return json.loads((RELEASES[release] / "index.json").read_text())[name]


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize("name", ["walled.jsonl", "endless.jsonl"])
def test_a_released_recording_opens(release, name):
    steps = ml.load_recording(RELEASES[release] / name)
    assert expected(release, name) == {
        "steps": len(steps),
        "actions": sum(len(step.plan.actions) for step in steps),
        "boards_sha256": sha256(*(step.board for step in steps), steps.final),
    }


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize("name", ["run-walled", "run-endless"])
def test_a_released_run_opens(release, name):
    run = ml.load_run(RELEASES[release] / name)
    assert expected(release, name) == {
        "rows": len(run.games),
        "wins": run.summary.wins.sum(),
        "score": run.games.score.sum(),
        "last_board_of_best_game_1_sha256": sha256(run.replay("best", 1).final),
    }


def test_a_released_sweep_opens():
    runs = ml.load_sweep(RELEASES["version-2"] / "sweep").runs
    found = {board: {"rows": len(run.games), "wins": run.summary.wins.sum()} for board, run in runs.items()}
    assert found == expected("version-2", "sweep")
    assert len({tuple(run.strategies) for run in runs.values()}) == 1


def test_a_released_sweep_takes_another_board(tmp_path):
    folder = shutil.copytree(RELEASES["version-2"] / "sweep", tmp_path / "sweep")
    before = ml.load_sweep(folder).runs
    ml.sweep("safest", "5x5/3", 2, next(iter(before.values())).game_set.seed, folder)
    after = ml.load_sweep(folder).runs
    assert list(after) == [*before, "5x5/3"] and all(
        len(after[b].games) == len(before[b].games) for b in before
    )


def test_a_released_data_set_opens_and_its_call_still_gives_it(tmp_path):
    folder = shutil.copytree(RELEASES["version-2"] / "dataset", tmp_path / "dataset")
    for data in (ml.arrays.load_dataset(folder), ml.arrays.dataset("beginner", 200, out=folder)):
        assert expected("version-2", "dataset") == {
            "rows": len(data),
            "hidden": (data.positions == 10).sum(),
            "mines": data.layouts.sum(),
            "chances": pytest.approx(np.nansum(data.probabilities**2)),
        }


def test_a_released_run_takes_a_new_player_and_loses_nothing(tmp_path):
    def batches():
        return {path.read_bytes() for path in folder.rglob("games-*")}

    folder = shutil.copytree(RELEASES["version-2"] / "run-walled", tmp_path / "run")
    before, old = batches(), ml.load_run(folder).games
    ml.benchmark("safest", "beginner", 30, out=folder)
    games = ml.load_run(folder).games
    assert games[games.strategy != "safest"].to_dict("list") == old.to_dict("list") and len(games) == 90
    assert before < batches() and not list(folder.glob("_earlier/*.parquet"))


@contextmanager
def disk_full_at(size):
    """No file can grow past this size."""
    resource = pytest.importorskip("resource", reason="only POSIX limits the size of files")
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_save_that_fails_at_any_byte_leaves_the_old_file_or_none(tmp_path):
    board = ml.Board.from_text("01..\n01..\n01..", mines=2)
    (tmp_path / "old.txt").write_text("old")
    for size in range(len(board.to_text())):
        for name in ("old.txt", "new.txt"):
            with pytest.raises(ml.UsageError, match=f"cannot write .*{name}"), disk_full_at(size):
                ml.save(board, tmp_path / name, overwrite=True)
        assert contents(tmp_path) == {"old.txt": b"old"}


@pytest.mark.skipif(os.name != "posix", reason="uses POSIX modes and links")
def test_a_save_keeps_the_mode_and_the_link_of_what_it_replaces(tmp_path):
    board, private, link = ml.Board.from_text("1.", mines=1), tmp_path / "private.txt", tmp_path / "link.txt"
    private.touch(0o600)
    link.symlink_to(private)
    ml.save(board, link, overwrite=True)
    assert link.is_symlink() and private.stat().st_mode & 0o777 == 0o600 and ml.load(private) == board


def test_a_header_that_fails_says_so_and_spares_the_old_recording(tmp_path):
    ml.Session(ml.Game(9, 9, 10, 1), tmp_path / "old.jsonl").run()
    before = contents(tmp_path)
    for name in ("old.jsonl", "new.jsonl"):
        with pytest.raises(ml.UsageError, match="cannot write"), disk_full_at(40):
            ml.Session(ml.Game(9, 9, 10, 2), tmp_path / name, overwrite=name == "old.jsonl")
    assert contents(tmp_path) == before


def test_a_session_records_again_after_a_full_disk(tmp_path):
    path, game = tmp_path / "game.jsonl", ml.Game.endless(seed=1, lives=None)
    session, heard = ml.Session(game, path, strategy="safest"), []
    session.listeners.append(heard.append)
    for extra in range(0, 300, 7):
        session.run(steps=1)
        before = path.read_bytes()
        for _ in range(2):
            with pytest.raises(ml.UsageError, match="the step is kept"), disk_full_at(len(before) + extra):
                session.run()
        assert path.read_bytes() == before
    session.run(steps=0)
    steps = ml.load_recording(path)
    assert [step.plan for step in steps] == [step.plan for step in heard] and steps.final == game.board


def flips(path, count):
    """Flips one bit at a time: a seeded sample, and all those at the two ends."""
    whole = path.read_bytes()
    bits = range(8 * len(whole))
    for bit in bits if EVERY_BIT else [*random.Random(0).sample(bits, count), *bits[:16], *bits[-16:]]:
        damaged = bytearray(whole)
        damaged[bit // 8] ^= 1 << bit % 8
        path.write_bytes(damaged)
        yield
    path.write_bytes(whole)


def test_a_flipped_bit_in_a_recording_changes_nothing_or_is_refused(tmp_path):
    def read():
        steps = ml.load_recording(path)
        return steps.settings, steps.final, [(step.board, step.plan, step.result.safe) for step in steps]

    path = tmp_path / "game.jsonl"
    ml.Session(ml.Game(9, 9, 10, 1), path).run(steps=3)
    right = read()
    for _ in flips(path, 1000):
        try:
            assert read() == right
        except ml.FormatError:
            pass


def test_a_flipped_bit_in_a_run_changes_nothing_or_is_refused(tmp_path):
    def read():
        run = ml.load_run(folder)
        return run.settings, run.complete, run.games.to_dict(), run.wins.to_dict(), run.game_set.layouts

    folder = tmp_path / "run"
    (tmp_path / "layouts.csv").write_text("layout,other_won\n010,1\n008,0\n")
    ml.benchmark("safest", tmp_path / "layouts.csv", size="3x3", out=folder)
    right = read()
    for path in folder.glob("[!.]*"):
        for _ in flips(path, 150):
            try:
                assert read() == right
            except ml.FormatError:
                pass
    (batch,) = folder.glob("games-*")
    assert pq.read_table(batch, page_checksum_verification=True).num_rows == len(pd.read_parquet(folder)) == 2


def test_an_old_run_does_not_condemn_the_files_of_a_new_one(tmp_path):
    for games in (10, 7):
        old = ml.benchmark("safest", "beginner", 10, out=tmp_path / "run")
        shutil.rmtree(tmp_path / "run")
        ml.benchmark("safest", "beginner", games, seed=1, out=tmp_path / "run")
        with pytest.raises(ml.FormatError, match="has changed since this run was opened: open it again"):
            repr(old)
        shutil.rmtree(tmp_path / "run")


@pytest.mark.parametrize("part", ["game", "solver", "strategies"])
def test_runs_and_fits_are_not_resumed_by_another_engine(part, tmp_path, monkeypatch):
    def kept():
        with batches.fit_checkpoints(tmp_path / "fit", 1) as checkpoints:
            return checkpoints.keep("samples", random.random)

    def first_hidden(board):
        return board.find(".")[0]

    from minelab.bench.workers.versions import version_of

    before = kept(), version_of("safest"), version_of(first_hidden)
    assert kept() == before[0]
    shutil.copytree(sources.PACKAGE, tmp_path / "copy", ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "copy" / part / "__init__.py").write_text("RULE = 2")
    monkeypatch.setattr(sources, "PACKAGE", tmp_path / "copy")
    engine.engine_version.cache_clear()
    try:
        assert not {kept(), version_of("safest"), version_of(first_hidden)} & set(before)
    finally:
        engine.engine_version.cache_clear()


def test_names_in_stored_files_stay_text(tmp_path):
    def strategy(board):
        return board.find(".")[0]

    strategy.__name__ = "\x1b]0;title\x07"
    ml.Session(ml.Game(9, 9, 10, 1), tmp_path / "game.jsonl", strategy=strategy).run()
    steps = ml.load_recording(tmp_path / "game.jsonl")
    assert "\x1b" not in f"{steps.settings['strategy']} {steps[0].plan} {steps[0].result}"

    ml.benchmark({"=1+1": "safest"}, "beginner", 5, out=tmp_path / "run")
    run = ml.load_run(tmp_path / "run")
    for table in (run.games, run.summary, run.wins):
        assert "'=1+1" in table.to_csv() and "=1+1" not in table.to_csv().replace("'=", "")
    assert len(run.replay("=1+1", 0)) == len(run.replay("'=1+1", 0))
