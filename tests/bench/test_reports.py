"""What runs, sweeps and data sets say and draw."""

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb

import minelab as ml
from minelab.views.tournaments import COLOURS


def test_a_replay_takes_the_overwrite_that_its_error_advises(tmp_path):
    run, path = ml.benchmark("safest", "beginner", 2), tmp_path / "game.jsonl"
    run.replay("safest", 0, record=path)
    with pytest.raises(ml.AlreadyExists, match="overwrite=True"):
        run.replay("safest", 1, record=path)
    run.replay("safest", 1, record=path, overwrite=True)
    assert ml.load_recording(path).final == run.replay("safest", 1).final != run.replay("safest", 0).final


def test_a_count_of_one_has_a_singular_noun(tmp_path, capsys):
    for _ in range(2):
        ml.benchmark("safest", "beginner", 1, out=tmp_path / "run")
        data = ml.arrays.dataset("beginner", positions=1, out=tmp_path / "data")
    reused = ["safest: reused 1 of 1 game", "safest: reused 1 game, with 1 of 1 position"]
    assert [line for line in capsys.readouterr().err.splitlines() if "reused" in line] == reused
    assert "of 1 position:" in repr(data)
    assert "from 1 game)" in repr(ml.win_chance(ml.Game(9, 9, 10).board, seed=1, games=1))


def test_a_difference_has_one_sign_in_the_table_and_the_figure():
    run = ml.benchmark(["safest", "random"], "9x9/16", 60)
    difference = run.pairs["difference"].item()
    axes = run.draw().axes[1]
    assert difference > 0 and f"{difference:+.2%}" in repr(run)
    assert [text.get_text() for text in axes.texts] == [f"{difference:+.2%}"]
    assert axes.get_title("left").startswith("safest minus each")


def test_tied_curves_both_show():
    figure = ml.sweep({"a": "safest", "b": "safest"}, ["9x9/10", "9x9/20"], games=20).draw()
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    pixels = np.asarray(canvas.buffer_rgba())[::-1, :, :3] / 255
    for axes in figure.axes:
        x, y = axes.transData.transform(axes.lines[0].get_xydata().mean(axis=0)).astype(int)
        middle = pixels[y - 8 : y + 8, x - 8 : x + 8]
        for colour in COLOURS[:2]:
            assert (abs(middle - to_rgb(colour)).max(axis=2) < 0.1).any()


def test_a_sweep_draws_the_wrong_claims():
    def hasty(board):
        return board.find(".")[:1], []

    sweep = ml.sweep({"hasty": ml.Player([hasty]), "sound": "safest"}, ["9x9/10", "9x9/20"], games=5)
    wrong, figure = sweep.summary["wrong"].xs("hasty", level="strategy"), sweep.draw()
    assert figure.axes[2].lines[0].get_ydata().tolist() == (wrong / 5).tolist() and wrong.sum() > 1
    names = [text.get_text() for text in figure.legends[0].get_texts()]
    assert names[:2] == [f"hasty\n({wrong.sum()} wrong claims)", "sound"]
