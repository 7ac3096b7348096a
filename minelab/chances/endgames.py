"""The exact chance to win after each move of an endgame."""

from collections.abc import Sequence

import numpy as np

from minelab.cells import Cell, neighbours
from minelab.kernels.jit import interruptibly
from minelab.solver.state.components import in_clue_order
from minelab.solver.state.knowledge import Knowledge
from minelab.strategies.walled.endgame import MOST_CELLS, list_layouts, search

MOST_LAYOUTS = 20_000
MOST_WORK = 1_000_000_000


def search_moves(
    knowledge: Knowledge, informative: Sequence[Cell], first_click: str
) -> dict[Cell, float] | None:
    """Return the chance to win with perfect play after each move, or None if the search is too large.

    The moves are the undecided cells and the `informative` ones. Those are safe cells whose numbers, which
    count undecided cells, have not been seen yet. `first_click` is the rule that protects this move, or "any".
    """
    if knowledge.undecided + len(informative) > MOST_CELLS:
        return None
    return interruptibly(_search_moves, knowledge, informative, first_click, limit=MOST_WORK)


def _search_moves(
    knowledge: Knowledge, informative: Sequence[Cell], first_click: str, meter: np.ndarray
) -> dict[Cell, float] | None:
    known, plane, mines = knowledge.known, knowledge.plane, knowledge.mines_left
    undecided = in_clue_order(known, knowledge.undecided_indices())
    layouts = list_layouts(known, undecided, mines, mines, MOST_LAYOUTS, meter)
    if not len(layouts):
        return None
    indices = np.array([*undecided, *map(plane.index, informative)], np.int64)
    cells = [plane.cell(index) for index in indices.tolist()]
    is_protected = first_click != "any"
    # One search serves most moves. It skips those that teach nothing, and all guesses while a cell is safe.
    shared = (
        np.full(len(cells), -1) if is_protected else search(known, indices, layouts, MOST_CELLS, True, meter)
    )
    chances = {}
    for cell, wins in zip(cells, shared.tolist(), strict=True):
        clear = [cell, *neighbours(cell)] if first_click == "opening" else [cell]
        bits = sum(1 << i for i, other in enumerate(cells) if other in clear)
        survived = layouts[layouts.view(np.uint64) & np.uint64(bits) == 0]
        if cell in informative:
            wins = int(shared.max())
        elif wins < 0:
            wins = int(search(known, indices, survived, MOST_CELLS, False, meter).max())
        if wins < 0:
            return None
        chances[cell] = wins / len(survived if is_protected else layouts)
    return chances
