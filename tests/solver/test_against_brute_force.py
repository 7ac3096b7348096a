import brute
import pytest

import minelab as ml
from minelab.solver import methods
from minelab.solver.sat import backbone
from minelab.solver.sat.search import search_quickly
from minelab.solver.state.arrays import ESTIMATED
from minelab.solver.state.components import active_clues
from minelab.solver.state.knowledge import Knowledge

BOARDS = [(board, brute.risks(board)) for board in map(brute.small_board, range(1200))]
POSSIBLE = [(board, risks) for board, risks in BOARDS if risks is not None]
IMPOSSIBLE = [board for board, risks in BOARDS if risks is None]


def certain(risks):
    return {cell for cell, p in risks.items() if p == 0}, {cell for cell, p in risks.items() if p == 1}


def test_the_sample_has_every_kind_of_board():
    assert len(IMPOSSIBLE) > 150
    assert sum(board.endless for board, _ in POSSIBLE) > 50


def test_probabilities():
    for board, risks in POSSIBLE:
        odds = ml.probabilities(board)
        window, region = odds.window(odds.region), odds.region
        for (x, y), p in risks.items():
            assert odds[x, y] == window[y - region.y, x - region.x] == pytest.approx(p, abs=1e-12), board


def test_counting_along_a_tree():
    for board, risks in POSSIBLE:
        knowledge = Knowledge.of(board)
        knowledge.reduce()
        knowledge.known.marks[active_clues(knowledge.known)] |= ESTIMATED  # as if a quick count had failed
        methods._count_carefully(knowledge)
        assert {cell: knowledge.risk(cell) for cell in risks} == pytest.approx(risks, abs=1e-12), board


@pytest.mark.parametrize("method", ["sat", "count"])
def test_complete_methods(method):
    for board, risks in POSSIBLE:
        found = ml.deduce(board, method)
        assert (found.safe, found.mines) == certain(risks), board


def test_sat_needs_no_help_from_counting_with_the_total():
    for board, risks in POSSIBLE:
        if not board.endless:
            knowledge = Knowledge.of(board)
            backbone.solve_whole(knowledge)
            assert knowledge.take_found() == certain(risks), board


def test_reduction_and_subsets_are_sound_and_ordered():
    gained = 0
    for board, risks in POSSIBLE:
        safe, mines = certain(risks)
        reduction, subset = ml.deduce(board, "reduction"), ml.deduce(board, "subset")
        assert reduction.safe <= subset.safe <= safe and reduction.mines <= subset.mines <= mines
        gained += subset != reduction
    assert gained > 10


@pytest.mark.parametrize("call", [ml.probabilities, ml.deduce, lambda board: ml.solve(board, bypass_at=1)])
def test_a_conflict_is_real_and_minimal(call):
    for board in IMPOSSIBLE:
        with pytest.raises(ml.ImpossibleBoard) as caught:
            call(board)
        clues, total = caught.value.clues, caught.value.uses_total
        if (
            len({o for clue in clues for o in brute.around(clue) if board.holds(o) and board[o] in ".F"})
            <= 14
        ):
            assert not len(brute.layouts(board, clues, total)[1]), board
            assert all(len(brute.layouts(board, clues - {clue}, total)[1]) for clue in clues), board
        assert not total or len(brute.layouts(board, use_total=False)[1])


def test_trusted_flags_are_known_mines():
    board = ml.Board.from_text("F.\n1.", mines=1)
    assert not ml.deduce(board).safe
    assert ml.deduce(board, trust_flags=True).safe == {(1, 0), (1, 1)}
    assert ml.probabilities(board, trust_flags=True)[1, 0] == 0


def test_the_quick_search_finds_the_certain_cells_by_itself():
    for board, risks in POSSIBLE:
        knowledge = Knowledge.of(board)
        assert search_quickly(knowledge.known, knowledge.has_total), board
        assert knowledge.take_found() == certain(risks), board
    for board in IMPOSSIBLE:
        knowledge = Knowledge.of(board)
        assert not search_quickly(knowledge.known, knowledge.has_total), board


def test_minisat_needs_no_help_from_the_quick_search():
    for board, risks in POSSIBLE:
        if board.endless:
            knowledge = Knowledge.of(board)
            backbone.solve_changed(knowledge)
            assert knowledge.take_found() == certain(risks), board
