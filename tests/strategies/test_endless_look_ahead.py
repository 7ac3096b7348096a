import brute
import numpy as np
import pytest
from endless_knowledge import weighed

import minelab as ml
from minelab.cells import HIDDEN
from minelab.strategies.endless.networks import FEATURES
from minelab.strategies.endless.player import EndlessPlayer, fitted_policy


def positions():
    """Small endless positions, at densities on both sides of a half, with every frontier cell's neighbours."""
    for seed in range(900):
        board = brute.small_board(seed)
        if board.endless and not board.find("+") and board.find("012345678"):
            if len(brute.layouts(board)[0]) <= 10 and brute.risks(board):
                yield board


def outcomes(board, cell):
    """For each number that the cell could show: its chance, and how many cells it would prove safe."""
    hidden, bits = brute.layouts(board)
    fresh = [other for other in brute.around(cell) if other not in hidden and board[other] in ".F"]
    more = (np.arange(1 << len(fresh))[:, None] >> np.arange(len(fresh))) & 1
    bits = np.hstack([np.repeat(bits, len(more), axis=0), np.tile(more, (len(bits), 1))])
    hidden += fresh
    doubtful = bits.any(axis=0) & np.array([other != cell for other in hidden])
    bits = bits[bits[:, hidden.index(cell)] == 0]
    weights = (board.density / (1 - board.density)) ** bits.sum(axis=1)
    numbers = bits[:, [other in brute.around(cell) for other in hidden]].sum(axis=1)
    exploded = sum(board[other] == "*" for other in brute.around(cell))
    return [
        (
            n + exploded,
            weights[numbers == n].sum() / weights.sum(),
            (doubtful & ~bits[numbers == n].any(axis=0)).sum(),
        )
        for n in np.unique(numbers)
    ]


def test_each_numbers_chance_and_proofs_agree_with_brute_force():
    columns, checked = [FEATURES["safe"].index(name) for name in ("number", "chance", "root_freed")], 0
    for board in positions():
        knowledge = weighed(board)
        player = EndlessPlayer(fitted_policy(), board.density, True, True)
        player.choose(knowledge, board.standing)
        before = [
            array.copy() for array in (knowledge.known.cells, knowledge.known.marks, knowledge.known.risk)
        ]
        for cell, risk in brute.risks(board).items():
            if 0 < risk < 1:
                rows = player.appraise(knowledge, cell).safe_rows[:, columns]
                np.testing.assert_allclose(
                    rows[rows[:, 1] > 0] ** [1, 1, 2], outcomes(board, cell), atol=1e-9
                )
                checked += 1
        np.testing.assert_equal(before, [knowledge.known.cells, knowledge.known.marks, knowledge.known.risk])
    assert checked > 100


def test_a_cell_too_hard_to_look_into_teaches_nothing():
    game, field = ml.Game.endless(seed=4, lives=None), ml.Region(100, 100, 44, 44)
    mined = game.layout(field)
    for x, y in field.cells():
        if x % 2 == y % 2 == 0 and not mined[y - field.y, x - field.x]:
            game.reveal((x, y))
    knowledge = weighed(game.board)
    player = EndlessPlayer(fitted_policy(), 0.31, True, True)
    player.choose(knowledge, game.standing)
    cell = next(
        cell for cell in field.cells() if knowledge.code(cell) == HIDDEN and knowledge.is_estimated(cell)
    )
    evaluator = player.appraise(knowledge, cell)
    assert evaluator.safe_rows[:, FEATURES["safe"].index("chance")].tolist() == [1] + [0] * 8
    assert evaluator.safe_rows[0, FEATURES["safe"].index("progress")] == 0
    assert evaluator.indices == pytest.approx(np.clip(evaluator.indices, 1, 1e6))
