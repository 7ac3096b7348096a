import numpy as np
import pytest

import minelab as ml


def test_it_picks_the_lowest_risk():
    for board in ml.data.positions("expert")[::3]:
        pick, odds = ml.guess(board, "safest"), ml.probabilities(board)
        assert pick.risk == pytest.approx(np.nanmin(odds.array), abs=1e-9) == odds[pick.cell]
        assert tuple(pick.candidates.loc[0, ["x", "y"]]) == pick.cell


def test_on_an_endless_board_it_leaves_a_frontier_that_is_riskier_than_the_unknown():
    assert ml.guess(ml.Board.from_text("1", density=0.31), "safest").risk == pytest.approx(1 / 8)
    pick = ml.guess(ml.Board.from_text("5", density=0.31), "safest")
    assert (pick.cell, pick.risk) == ((0, -2), 0.31)


def test_a_protected_first_click_has_no_risk():
    assert ml.guess(ml.Game(9, 9, 10).board, "safest").risk == 0
    assert ml.guess(ml.Game(9, 9, 10, first_click="any").board, "safest").risk == pytest.approx(10 / 81)
