"""This module asks a SAT solver whether some layout of mines fits the clues that were read."""

from collections.abc import Iterable
from itertools import combinations
from types import TracebackType

import numpy as np
from pysat.solvers import Solver

from minelab.cells import Codes, is_clue
from minelab.vision.lattice import BORDERS

_CONFLICTS = 20_000  # If the SAT solver needs more conflicts than this, a layout is assumed to exist.


class ClueSolver:
    """A clue solver answers questions about a reading's clues, and can drop those that conflict.

    The board may go on past every side, unless a question names that side as a wall. A flag proves nothing,
    and neither does a cell that looks like a mine.
    """

    def __init__(self, codes: Codes) -> None:
        self._mines = 1 + np.arange((codes.shape[0] + 2) * (codes.shape[1] + 2)).reshape(
            np.add(codes.shape, 2)
        )
        self._solver = Solver(name="glucose4")
        self._clues: dict[int, tuple[int, int]] = {}  # The key is the variable that switches the clue on.
        free = np.pad(~is_clue(codes), 1, constant_values=True)
        for switch, (row, column) in enumerate(np.argwhere(is_clue(codes)).tolist(), self._mines.size + 1):
            block = np.s_[row : row + 3, column : column + 3]
            around, clue = self._mines[block][free[block]].tolist(), int(codes[row, column])
            self._clues[switch] = row, column
            for some in combinations([-mine for mine in around], clue + 1):
                self._solver.add_clause([-switch, *some])
            for some in combinations(around, max(0, len(around) - clue + 1)):
                self._solver.add_clause([-switch, *some])

    def __enter__(self) -> "ClueSolver":
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self._solver.delete()

    def allow(self, walls: str = "") -> bool:
        """Say whether some layout fits the clues, and has no mine beyond the sides in `walls`."""
        return self._fits(self._clues, self._empty(walls))

    def allow_mines(self, mines: np.ndarray, walls: str) -> bool:
        """Say whether some such layout also has a mine on each cell of the mask."""
        return self._fits(self._clues, [*self._mines[1:-1, 1:-1][mines].tolist(), *self._empty(walls)])

    def allow_safe(self, safe: np.ndarray) -> bool:
        """Say whether some layout has no mine on the cells of the mask."""
        return self._fits(self._clues, (-self._mines[1:-1, 1:-1][safe]).tolist())

    def drop_conflict(self, walls: str = "") -> list[tuple[int, int]]:
        """Drop a minimal set of clues that cannot all hold, and return their rows and columns.

        The list is empty if all the clues can hold.
        """
        empty = self._empty(walls)
        if self._fits(self._clues, empty):
            return []
        core = [switch for switch in self._solver.get_core() or () if switch in self._clues]
        for switch in list(core):
            rest = [other for other in core if other != switch]
            if not self._fits(rest, empty):
                core = rest
        return [self._clues.pop(switch) for switch in core]

    def _empty(self, walls: str) -> list[int]:
        return [-mine for side in walls for mine in self._mines[BORDERS[side]].tolist()]

    def _fits(self, switches: Iterable[int], empty: list[int]) -> bool:
        self._solver.conf_budget(_CONFLICTS)
        return self._solver.solve_limited([*empty, *switches]) is not False
