"""This module decides when to search an endgame, and how widely."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from minelab.kernels.jit import interruptibly
from minelab.solver.state.components import in_clue_order
from minelab.solver.state.knowledge import Knowledge
from minelab.strategies.walled.endgame import MOST_CELLS, list_layouts, search
from minelab.strategies.walled.fifty_fifties import sealed_regions

_UNWATCHED_WORK = 100_000_000  # A search on a larger budget runs on a thread, so that Ctrl-C can stop it.
_NARROW_WORK = 1000  # This much work is allowed for each layout of the budget.
# Each pair gives a number of layouts, and how many guesses are tried at each turn with up to that many.
_BREADTHS = (
    (5000, 3),
    (15_000, 2),
    (math.inf, 1),
)


class Budget(NamedTuple):
    """A Budget gives the most layouts for an exact search, the most work for it, and the most for a narrow one."""

    exact: int
    work: int
    narrow: int


class Searched(NamedTuple):
    """Searched holds the guesses that a search evaluated, with their chances to win."""

    cells: np.ndarray  # The best cell comes first.
    chances: np.ndarray


def exact_endgame(
    knowledge: Knowledge, log_layouts: float, budget: Budget, thorough: bool
) -> Searched | None:
    """Search every way to finish the game. Return None if that is beyond the budget."""
    if not _within_reach(knowledge, log_layouts, budget.exact):
        return None
    return _search(
        knowledge, *_all_layouts(knowledge, log_layouts, budget.work), MOST_CELLS, budget.work, thorough
    )


def narrow_endgame(
    knowledge: Knowledge, log_layouts: float, budget: Budget, thorough: bool
) -> Searched | None:
    """Search every first guess, but only the safest few after it. The resulting chances are lower bounds."""
    if not _within_reach(knowledge, log_layouts, budget.narrow):
        return None
    work = _NARROW_WORK * budget.narrow
    cells, layouts = _all_layouts(knowledge, log_layouts, work)
    breadth = next(breadth for most, breadth in _BREADTHS if len(layouts) <= most)
    return _search(knowledge, cells, layouts, breadth, work, thorough)


def sealed_region(knowledge: Knowledge, budget: Budget, thorough: bool) -> Searched | None:
    """Search a closed-off region that has a fixed number of mines, if there is one.

    Nothing outside such a region can help inside it, so it is a game of its own.
    """
    found = sealed_regions(knowledge.known, MOST_CELLS if budget.exact else 0)
    for region in np.split(found, np.flatnonzero(found < 0) + 1)[:-1] if len(found) else ():
        cells = in_clue_order(knowledge.known, region[:-1])
        layouts = _run(budget.work, list_layouts, knowledge.known, cells, 0, len(cells), budget.exact)
        fixed = len({(layout % 2**64).bit_count() for layout in layouts.tolist()}) == 1
        if fixed and (searched := _search(knowledge, cells, layouts, MOST_CELLS, budget.work, thorough)):
            return searched
    return None


def _within_reach(knowledge: Knowledge, log_layouts: float, most: int) -> bool:
    return knowledge.undecided <= MOST_CELLS and log_layouts < math.log(most + 0.5)


def _all_layouts(knowledge: Knowledge, log_layouts: float, work: int) -> tuple[np.ndarray, np.ndarray]:
    cells, mines = in_clue_order(knowledge.known, knowledge.undecided_indices()), knowledge.mines_left
    return cells, _run(
        work, list_layouts, knowledge.known, cells, mines, mines, round(math.exp(log_layouts)) + 1
    )


def _search(
    knowledge: Knowledge, cells: np.ndarray, layouts: np.ndarray, breadth: int, work: int, thorough: bool
) -> Searched | None:
    if not len(layouts):
        return None
    wins = _run(work, search, knowledge.known, cells, layouts, breadth, False)
    winner = wins.argmax()
    if wins[winner] < 0:
        return None
    if thorough:
        wins = np.maximum(wins, _run(10 * work, search, knowledge.known, cells, layouts, breadth, True))
    order = sorted(np.flatnonzero(wins > 0).tolist(), key=lambda i: (i != winner, -wins[i], cells[i]))
    return Searched(cells[order], wins[order] / len(layouts))


def _run(work: int, kernel: Callable[..., np.ndarray], *arguments: object) -> np.ndarray:
    if work > _UNWATCHED_WORK:
        return interruptibly(kernel, *arguments, limit=work)
    return kernel(*arguments, np.array([0, work]))
