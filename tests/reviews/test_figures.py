"""A player's figures in reviews, their trend, and the pictures."""

from itertools import combinations
from pathlib import Path

import pytest
from IPython.core.formatters import DisplayFormatter
from matplotlib.text import Text
from replay_files import evf, random_game, rawvf

import minelab as ml
from minelab.cli import main
from minelab.reviews.trend import by_period
from minelab.views.fonts import legible

MINED = [[0, 0, 0, 1], [0, 0, 0, 0], [0, 0, 0, 1]]
RASH = [("open", (0, 0)), ("flag", (3, 1)), ("chord", (2, 0))]


@pytest.fixture
def folder(tmp_path):
    """Its files' order is not that of their dates."""
    for seed, date in enumerate(["2024-03-05", "2024-01-09", "2024-01-20", "?"]):
        game = rawvf(random_game(seed, lose=seed == 2))
        (tmp_path / f"{seed}.rawvf").write_bytes(f"Timestamp: {date}T10:00:00\n".encode() + game)
    return tmp_path


def test_a_review_has_the_figures_of_its_replay():
    replay = ml.Replay.from_moves(MINED, RASH)
    review = ml.review(replay)
    assert review.stats.equals(replay.stats)
    assert "3BV/s 0.50; efficiency 33%; clicks 3 (left 1, right 1, chords 1); ZiNi 2" in review.summary
    assert "nan" not in ml.review(ml.Replay.from_moves(MINED, [])).summary
    assert ml.review(ml.data.recording("beginner-won")).stats is None


def test_a_folder_has_figures_and_a_trend(folder):
    games, replays = ml.review(folder), ml.load_replays(folder)
    assert games.loc[1, replays[1].stats.index].tolist() == replays[1].stats.tolist()
    periods = by_period(games)[["when", "games", "won"]].to_numpy().tolist()
    assert periods == [["2024-01", 2, 1], ["2024-03", 1, 1], ["no date", 1, 1]]
    figure = ml.views.trend(games)
    assert "without 1 undated" in figure.get_suptitle()
    speeds = figure.axes[0].collections[0].get_offsets()[:, 1]
    assert speeds.tolist() == games["bbbv_per_second"][[1, 0]].tolist()  # not that of the quick loss
    assert ml.views.png(ml.views.trend(replays.stats[3:])) and ml.views.png(ml.views.trend(games[:0]))
    with pytest.raises(ml.UsageError, match="a row for each game"):
        ml.views.trend(ml.review(replays[0]))


def test_the_command_prints_and_draws_the_trend(folder, capsys):
    with pytest.raises(SystemExit) as ended:
        main(["review", str(folder), "--plot", str(folder / "trend.svg")])
    out = capsys.readouterr().out
    assert ended.value.code == 0 and "3BV/s" in out and " 2024-01 " in out and "NaN" not in out
    assert Path(folder, "trend.svg").stat().st_size


def test_pictures_show_themselves(monkeypatch):
    shown = []
    monkeypatch.setattr("IPython.display.display", lambda *figures: shown.extend(figures))
    pictures = ml.review(ml.Replay.from_moves(MINED, RASH)).pictures()
    DisplayFormatter().format(pictures)
    assert shown == [pictures[2]]


def test_the_labels_of_a_crowded_chart_do_not_collide():
    figure = ml.review(ml.load_replay(evf(random_game(3, 16, 16, 50)))).draw()
    figure.draw_without_rendering()
    boxes = [label.get_window_extent() for label in figure.axes[0].texts]
    assert len(boxes) > 6 and not any(one.overlaps(other) for one, other in combinations(boxes, 2))


@pytest.mark.filterwarnings("error")
def test_names_in_any_script_draw_no_boxes():
    name = "の扫雷"  # Matplotlib has the first, but not in its usual font
    replay = ml.Replay.from_moves(MINED, RASH, player=name)
    player = ml.Player(name=name)
    board = ml.load("1.\n..", mines=1)

    def stage(board):
        return [], []

    stage.__name__ = name
    run = ml.benchmark(["safest", player], "3x3/1", 2, workers=1, progress=False)
    figures = [replay.draw(), ml.review(replay).draw(), run.draw(), board.draw(title=name)]
    for figure in [*figures, ml.compare([board], [stage]).draw()]:
        ml.views.png(figure)
        assert any("の" in text.get_text() for text in figure.findobj(Text))
    assert legible("Ж\u0378") == "Ж\\u0378"  # which is no character, and so in no font
