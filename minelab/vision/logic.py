"""This module asks a SAT solver whether some layout of mines fits the clues that were read."""

from collections.abc import Iterable
from itertools import combinations
from types import TracebackType

import numpy as np
from pysat.solvers import Solver

from minelab.cells import Codes, beside, is_clue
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
        self._free = free = np.pad(~is_clue(codes), 1, constant_values=True)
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

    def allow(self, safe: np.ndarray | None = None, walls: str = "") -> bool:
        """Say whether some layout has no mine on the `safe` cells, and none beyond the sides in `walls`."""
        return self._fits(self._clues, self._empty(safe, walls))

    def allow_zeros(self, zeros: np.ndarray, safe: np.ndarray | None = None) -> bool:
        """Say whether these cells can all be zeros while `safe` holds no mine.

        The neighbours of a zero must be free of mines even if they lie outside the picture.
        """
        padded = np.pad(zeros, 1)
        return self._fits(
            self._clues, [*(-self._mines[padded | beside(padded)]).tolist(), *self._empty(safe, "")]
        )

    def forced(self, row: int, column: int, safe: np.ndarray, walls: str) -> np.ndarray:
        """Return the 3x3 block around a cell, with 1 for a certain mine, 0 for certainly none, and NaN elsewhere."""
        block, empty = np.s_[row : row + 3, column : column + 3], self._empty(safe, walls)
        found = np.zeros((3, 3))
        for place in zip(*np.nonzero(self._free[block]), strict=True):
            mine = int(self._mines[block][place])
            if self._fits(self._clues, [mine, *empty]):
                found[place] = np.nan if self._fits(self._clues, [-mine, *empty]) else 1
        return found

    def drop_conflict(self, safe: np.ndarray | None = None, walls: str = "") -> list[tuple[int, int]]:
        """Drop a minimal set of clues that cannot all hold, and return their rows and columns.

        The list is empty if all the clues can hold.
        """
        empty = self._empty(safe, walls)
        if self._fits(self._clues, empty):
            return []
        core = [switch for switch in self._solver.get_core() or () if switch in self._clues]
        for switch in list(core):
            rest = [other for other in core if other != switch]
            if not self._fits(rest, empty):
                core = rest
        return [self._clues.pop(switch) for switch in core]

    def _empty(self, safe: np.ndarray | None, walls: str) -> list[int]:
        cells = [] if safe is None else self._mines[1:-1, 1:-1][safe].tolist()
        return [-mine for mine in cells + [m for side in walls for m in self._mines[BORDERS[side]].tolist()]]

    def _fits(self, switches: Iterable[int], empty: list[int]) -> bool:
        self._solver.conf_budget(_CONFLICTS)
        return self._solver.solve_limited([*empty, *switches]) is not False
