"""Estimates the risks of a position that is too hard to count, by counting small parts of it alone."""

from itertools import islice

import numpy as np

from minelab.cells import HIDDEN, UNREAD, Cell, Region, as_cells, is_clue
from minelab.core.board import Board
from minelab.jobs.cancelling import safe_point
from minelab.solver.methods import count_components
from minelab.solver.state.knowledge import Knowledge

_SIDE = 3  # The board is split into squares of this size.
_MARGIN = 3  # A square is counted with the clues that lie within this distance of it.
_MOST_SQUARES = 200


def local_risks(board: Board, knowledge: Knowledge) -> dict[Cell, float]:
    """Return a risk for the cells whose components were too hard to count, from the clues near each.

    Every layout of the board also fits those few clues, so a risk of 0 or 1 is a proof. On a large board, only some
    of the cells get a risk.
    """
    frontier = as_cells(*knowledge.plane.coordinates(knowledge.frontier_indices()))
    corners = dict.fromkeys(
        (x - x % _SIDE, y - y % _SIDE) for x, y in frontier if knowledge.is_estimated((x, y))
    )
    risks: dict[Cell, float] = {}
    for corner in islice(corners, _MOST_SQUARES):
        safe_point()
        square = Region(*corner, _SIDE, _SIDE)
        part, inside = square.grown(_MARGIN + 1), square.grown(_MARGIN)
        if not board.endless:
            square, part, inside = (each.overlap(board.region) for each in (square, part, inside))
        codes = knowledge.codes_in(part)
        undecided = [cell for cell in square.cells() if codes[cell[1] - part.y, cell[0] - part.x] == HIDDEN]
        # A clue on the rim counts cells beyond the part, so its number is left out.
        kept = np.where(is_clue(codes), np.uint8(UNREAD), codes)
        kept[inside.within(part)] = codes[inside.within(part)]
        nearby = Knowledge.within(part, kept, None, knowledge.interior_risk)
        count_components(nearby)
        risks |= {cell: nearby.risk(cell) for cell in undecided}
    return risks
