"""A bot's folder and its table, with games from the simulator."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from itertools import islice
from pathlib import Path

import psutil
import pytest
from bots import assert_agrees, begin_game, simulated
from matplotlib.text import Text

import minelab as ml
from minelab.bot import handle
from minelab.bot.folder import Launch
from minelab.bot.skimming import last_totals, spaced_totals
from minelab.bot.supervisor import pause_after, unplayed_seeds

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")


@pytest.fixture
def killed(tmp_path):
    """The folder of a bot that died once, and was killed in its second game."""
    with simulated(tmp_path / "night") as folder:
        begin_game(folder, 0).run()
        folder.end_game(folder.game(0), "stop")
        begin_game(folder, 1).run(steps=5)
        bot = ml.Bot(folder.path)
        assert bot.running and bot.ended_by is None and bot.games.ended_by.tolist() == ["death", None]
    return folder


def test_a_killed_bot_says_so_and_agrees_with_its_recordings(killed):
    bot = ml.Bot(killed.path)
    assert not bot.running and bot.ended_by == "killed" and "was killed after" in repr(bot)
    assert bot.games[["ended_by", "seed"]].to_numpy().tolist() == [["death", 0], ["killed", 1]]
    assert bot.games.lives_lost[0] == 2 and bot.games.steps[1] == 5
    assert_agrees(bot)


def test_a_recording_that_is_cut_anywhere_agrees_with_its_row(killed):
    bot, path = ml.Bot(killed.path), killed.recording(1)
    data = path.read_bytes()
    header = data.index(b"\n") + 1
    for size in (len(data) - 1, len(data) - 2, len(data) // 2, header + 9, header):
        path.write_bytes(data[:size])
        assert_agrees(bot)


def test_skimming_gives_the_totals_of_real_steps(killed, monkeypatch):
    path = killed.recording(0)
    scores = ml.load_recording(path).progress.score.tolist()
    assert [each.score for each in spaced_totals(path, 10 * len(scores))[1:]] == scores
    few = spaced_totals(path, 4)[1:]
    assert len(few) == 4 and all(each.score == scores[each.steps - 1] for each in few)
    monkeypatch.setattr("minelab.bot.skimming._FIRST_TAIL", 7)  # The last line is longer than the first read.
    assert last_totals(path).score == scores[-1]


class Scoreless(ml.Game):
    def look(self, regions):
        return replace(super().look(regions), score=None)


@pytest.mark.parametrize("kind", [ml.Game, Scoreless])
def test_a_walled_game_has_a_score_even_if_its_page_shows_none(kind, tmp_path):
    with simulated(tmp_path) as folder:
        outcome = begin_game(folder, 0, kind(9, 9, 6, seed=2, first_click="opening")).run()
    bot = ml.Bot(tmp_path)
    assert outcome.won and bot.games.loc[0, ["score", "ended_by"]].tolist() == [outcome.score, "win"]
    scores, _ = bot.draw().axes
    assert list(scores.lines[0].get_ydata()[[0, -2]]) == [0, outcome.score]


def test_a_removed_recording_keeps_its_row_and_a_removed_note_its_game(killed):
    bot = ml.Bot(killed.path)
    before = bot.games
    killed.recording(0).unlink()
    (killed.path / "_games/game-00001.json").unlink()
    assert bot.games.score.tolist() == before.score.tolist()
    assert bot.games.recording[0] is None and bot.games.ended_by[1] == "unknown"
    assert bot._repr_png_()


def test_a_game_that_never_began_has_no_row(tmp_path):
    with simulated(tmp_path) as folder:
        folder.begin_game(0, 1, 0.0)
    bot = ml.Bot(tmp_path)
    assert bot.games.empty and "score" in bot.games and bot._repr_png_()


@pytest.mark.parametrize("name", ["_bot.json", "_games/game-00000.json"])
def test_an_edited_or_newer_file_is_refused(killed, name):
    path = killed.path / name
    record = json.loads(path.read_text())
    for text in (
        json.dumps(record).replace('"started": 1', '"started": 2'),
        json.dumps(record | {"version": 2}),
        "[]",
    ):
        path.write_text(text)
        with pytest.raises(ml.FormatError, match=path.name):
            ml.Bot(killed.path).games  # noqa: B018


def test_a_folder_without_a_bot_is_refused_and_left_alone(tmp_path):
    with pytest.raises(ml.FormatError, match="holds no bot"):
        ml.Bot(tmp_path)
    assert not list(tmp_path.iterdir())


def test_the_figure_shows_score_lives_and_points_an_hour(killed):
    bot = ml.Bot(killed.path)
    figure = bot.draw()
    words = " ".join(text.get_text() for text in figure.findobj(Text))
    assert all(word in words for word in ("Score", "Lives", "Points an hour", "death (1)", "failure (1)"))
    assert set(bot.games.score) <= set(figure.axes[0].lines[0].get_ydata())
    assert bot.points_an_hour == pytest.approx(3600 * bot.games.score.sum() / bot.status.seconds)


def test_a_process_that_has_the_bots_old_id_is_never_signalled(tmp_path, monkeypatch):
    monkeypatch.setattr(handle, "_SECONDS_TO_STOP", 0)
    monkeypatch.setattr(handle, "_SECONDS_TO_EXIT", 0)
    command = [sys.executable, "-S", "-c", "input()", "minelab.jobs.detached"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as other:
        with simulated(tmp_path) as folder:
            born = psutil.Process(other.pid).create_time() - 60
            folder.write_launches([Launch(other.pid, born, "best", 0, born)])
            with pytest.raises(ml.MinelabError, match="does not stop"):
                ml.Bot(tmp_path).stop()
        assert not ml.Bot(tmp_path).stop().running and other.poll() is None
        other.communicate(b"\n")


@posix
def test_the_folder_is_closed_to_other_users_but_a_foreign_one_is_not_touched(tmp_path):
    for name in ("empty", "other"):
        (tmp_path / name).mkdir()
        (tmp_path / name).chmod(0o777)
    (tmp_path / "other/thesis.txt").touch()
    for name in ("empty", "new/night"):
        with simulated(tmp_path / name) as folder:
            assert folder.path.stat().st_mode & 0o777 == 0o700
    with pytest.raises(ml.AlreadyExists, match="other files"), simulated(tmp_path / "other"):
        pass
    assert (tmp_path / "other").stat().st_mode & 0o777 == 0o777


@posix
def test_another_users_folder_and_request_to_stop_are_refused(killed, monkeypatch):
    killed.ask_to_stop()
    assert killed.is_asked_to_stop
    stranger = os.geteuid() + 1
    monkeypatch.setattr(os, "geteuid", lambda: stranger)
    assert not killed.is_asked_to_stop
    with pytest.raises(ml.UsageError, match="another user"), killed.claim():
        pass


def test_a_stored_folder_opens(tmp_path):
    bot = ml.Bot(shutil.copytree(Path(__file__).with_name("version-1"), tmp_path / "night"))
    assert bot.games[["seed", "ended_by"]].to_numpy().tolist() == [[1, "max score"], [2, "max score"]]
    assert_agrees(bot)


def test_the_pause_doubles_up_to_five_minutes():
    assert [pause_after(failures) for failures in (1, 2, 3, 4, 11, 5000)] == [0, 1, 2, 4, 300, 300]


@pytest.mark.parametrize(
    ("first", "played", "seeds"),
    [
        (1, [], [1, 2]),
        (1, [1, 2], [3, 4]),
        (None, [7, 8], [9, 10]),
        (0, [1], [0, 2]),
        (2**53 - 1, [], [2**53 - 1, 0]),
    ],
)
def test_no_seed_is_played_twice_in_a_folder(first, played, seeds):
    assert list(islice(unplayed_seeds(first, played), 2)) == seeds


@pytest.mark.parametrize(
    "arguments",
    [
        *({"seconds": value} for value in (0, -1, "8h", True, float("nan"))),
        {"player": "bets"},
        {"lives": 0},
        {"sede": 1},
        {"site": "nowhere"},
        {"max_score": 0},
        {"memory": None},
        {"pace": 0},
        {"player": lambda board, held=(each for each in ()): (0, 0)},
    ],
)
def test_a_wrong_argument_raises_before_anything_is_written(arguments, tmp_path):
    with pytest.raises(ml.UsageError):
        ml.Bot.start(tmp_path / "night", **{"seconds": 5} | arguments)
    assert not list(tmp_path.iterdir())


def test_likely_mistakes_are_named(killed, tmp_path):
    with pytest.raises(ml.UsageError, match="as player="):
        ml.Bot.start(tmp_path / "other", strategy="safest")
    with pytest.raises(ml.UsageError, match="name two folders"):
        ml.Bot.start(tmp_path / "other", profile=tmp_path / "other")
    with killed.claim(), pytest.raises(ml.AlreadyExists, match="stop it first"), killed.claim():
        pass


def test_a_bot_can_be_reviewed(killed):
    assert (
        ml.review(ml.Bot(killed.path), samples=2)["score"].tolist()
        == ml.Bot(killed.path).games.score.tolist()
    )
