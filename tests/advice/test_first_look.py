"""The quick answer on positions that are hard to count."""

import numpy as np
import pytest

import minelab as ml
from minelab.advice import advising
from minelab.advice.advising import first_look
from minelab.advice.seen import Seen
from minelab.cells import HIDDEN, count_around


def lattice(density):
    """A board with a clue on every other cell of every other row, and its mines."""
    is_open = np.zeros((25, 25), bool)
    is_open[1::2, 1::2] = True
    mined = (np.random.default_rng(1).random(is_open.shape) < density) & ~is_open
    return ml.Board(np.where(is_open, count_around(mined), HIDDEN), int(mined.sum())), mined


def test_an_ordinary_position_needs_no_first_look():
    assert not any(first_look(Seen(board)) for board in ml.data.positions("expert")[::10])


@pytest.mark.parametrize("kind", ["total", "no total", "endless"])
@pytest.mark.parametrize(("density", "proved"), [(0.4, "safe"), (0.65, "mines")])
def test_what_a_first_look_proves_is_true(kind, density, proved):
    board, mined = lattice(density)
    if kind != "total":
        board = board.with_total() if kind == "no total" else ml.Board(board.codes, density=0.3)
    first = first_look(Seen(board))
    assert not first.is_exact and len(getattr(first, proved)) > 10
    assert not any(mined[y, x] for x, y in first.safe) and all(mined[y, x] for x, y in first.mines)


def test_advice_that_gives_up_keeps_what_the_first_look_proved(monkeypatch):
    board, _ = lattice(0.4)
    monkeypatch.setattr("minelab.solver.sat.backbone.CONFLICTS", 0)
    monkeypatch.setattr("minelab.solver.methods.plan_tree", lambda *_: None)
    advice = ml.advise(board)
    assert not advice.is_exact and advice.safe >= first_look(Seen(board)).safe


def test_where_counting_is_slow_the_first_guess_is_the_safest_cell(monkeypatch):
    monkeypatch.setattr(advising, "_SLOW_COUNT", 0)
    board = ml.data.positions("expert")[0]
    first = first_look(Seen(board))
    assert first.state == "guess" and first.move.risk == pytest.approx(
        np.nanmin(ml.probabilities(board).array)
    )


def test_quick_chances_agree_with_the_full_ones():
    board = ml.Game(9, 9, 10).board
    full, quick = (ml.win_chance(board, 1, games=100, cells=[], quick=quick) for quick in (False, True))
    assert full.low < quick.value < full.high
