import json
import shutil

import pandas as pd
import pytest

import minelab as ml
from minelab.bench.run_folder import claim_folder


def play(folder, **changes):
    return ml.benchmark(**{"strategies": "safest", "board": "beginner", "games": 30, "out": folder} | changes)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_run_is_extended_and_cut_without_changing_a_game(tmp_path):
    first = play(tmp_path).games
    longer = play(tmp_path, games=50)
    pd.testing.assert_frame_equal(longer.games[:30], first)  # the seconds too: nothing was played again
    pd.testing.assert_frame_equal(play(tmp_path, games=10).games, first[:10])
    pd.testing.assert_frame_equal(ml.load_run(tmp_path).games, longer.games)
    assert longer.games.score.equals(play(None, games=50).games.score)
    assert pd.read_parquet(tmp_path).game.tolist() == list(range(50))


def test_an_unfinished_run_opens_and_its_gap_is_filled(tmp_path):
    whole = [play(tmp_path, games=games) for games in (10, 20, 30)][-1].games
    sorted(tmp_path.glob("games-*"))[1].unlink()
    part = ml.load_run(tmp_path)
    assert not part.complete and "20 of 30 games" in repr(part)
    with pytest.raises(ml.UsageError, match="not been played"):
        part.replay("safest", 15)
    assert play(tmp_path).games.score.equals(whole.score)


def test_a_run_with_no_games_yet_prints_and_draws(tmp_path):
    play(tmp_path, board="endless", games=1, max_score=10, strategies=["safest", "safest"])
    next(tmp_path.glob("games-*")).unlink()
    run = ml.load_run(tmp_path)
    assert "0 of 1" in repr(run) and run.games.empty and run.only_lost_by("safest") == []
    assert run._repr_png_()


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"seed": 1}, "seed=0, not 1"),
        ({"board": "9x9/11"}, "mines=10, not 11"),
        ({"board": "endless"}, "kind='walled'"),
        ({"first_click": "any"}, "first_click='safe'"),
    ],
)
def test_other_settings_are_refused(tmp_path, changes, cause):
    play(tmp_path)
    before = contents(tmp_path)
    with pytest.raises(ml.AlreadyExists, match=cause):
        play(tmp_path, games=60, **changes)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["notes.txt", "_run.json", "_layouts.parquet"])
def test_a_folder_of_other_files_is_left_alone(tmp_path, name):
    (tmp_path / name).write_text("[1]")
    for folder in (tmp_path, tmp_path / name):
        with pytest.raises(ml.MinelabError):
            play(folder)
    assert contents(tmp_path) == {name: b"[1]"}


def test_only_one_run_writes_to_a_folder(tmp_path):
    run = play(tmp_path)
    with claim_folder(run.folder, run._store):
        with pytest.raises(ml.AlreadyExists, match="another run is writing"):
            play(tmp_path, games=40)
    assert play(tmp_path, games=40).complete


def test_foreign_damaged_and_newer_files_are_named(tmp_path):
    play(tmp_path / "a"), play(tmp_path / "b", seed=1)
    batch = next((tmp_path / "a").glob("games-*"))
    shutil.copy(tmp_path / "b" / batch.name, batch)
    with pytest.raises(ml.FormatError, match="belongs to another run"):
        repr(ml.load_run(tmp_path / "a"))
    batch.write_bytes(batch.read_bytes()[:100])
    with pytest.raises(ml.FormatError, match=f"{batch.name}.*remove it"):
        repr(ml.load_run(tmp_path / "a"))
    manifest = tmp_path / "b" / "_run.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"version": 4}))
    with pytest.raises(ml.FormatError, match="version 4"):
        ml.load_run(tmp_path / "b")
