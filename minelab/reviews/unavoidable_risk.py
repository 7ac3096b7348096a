"""Whether a risk could have been avoided by opening the safe cells first."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

import numpy as np

from minelab.cells import MINE, UNREAD, Cell, as_arrays, as_cells, beside, is_clue, neighbours
from minelab.core.board import Board
from minelab.errors import ImpossibleBoard
from minelab.solver.methods import deduce_or_raise
from minelab.solver.odds import Odds, probabilities
from minelab.solver.state.knowledge import Knowledge

MOST_CELLS = 64  # of a sealed group
MOST_POSITIONS = 300  # that safe play is followed to
_MOST_CELLS_COUNTED = 300_000  # in all those positions, so that a move costs no more on a larger board
_ROUNDING = 1e-12


def is_unavoidable(odds: Odds, targets: Sequence[Cell]) -> bool:
    """True only if opening the safe cells first is proved to do nothing for this move. May raise TooHard."""
    if odds.board.endless:  # there, safe play may lead anywhere
        return False
    position = _Position(odds.board, odds.array)
    cells = position.undecided(targets)
    return (
        position.is_half_of_a_pair(cells) or position.is_sealed(cells) or position.outlasts_safe_play(cells)
    )


class _Position:
    """A walled board. How its cells bear on each other is read from the risks given that one is a mine."""

    def __init__(self, board: Board, risks: np.ndarray) -> None:
        self._board, self._risks = board, risks
        self._given: dict[Cell, np.ndarray] = {}

    def is_half_of_a_pair(self, cells: set[Cell]) -> bool:
        """One cell, and whenever it is a mine, a twin could as well be, and no number can ever tell which."""
        if len(cells) != 1:
            return False
        given = self._given_mine(*cells)
        for twin in self._cells((given == 0) & (self._risks > 0)):
            tellers = (self._around(cells) ^ self._around([twin])) - cells - {twin}
            if all(self._at(given, teller) == 1 for teller in tellers):
                return True
        return False

    def is_sealed(self, cells: set[Cell]) -> bool:
        """Whether the cells belong to a group of which nothing can be learnt until a guess is made in it."""
        group = set(cells)
        while self._add_dependents(group):
            tellers = {
                cell
                for cell in self._around(group) - group
                if self._at(self._risks, cell) != 1 and self._varies(group & self._around([cell]))
            }
            if not tellers:
                return not self._varies(group)
            if tellers != self.undecided(tellers):
                return False
            group |= tellers
        return False

    def outlasts_safe_play(self, cells: set[Cell]) -> bool:
        """Whether the cells keep their risks whatever the safe cells show, and those that they prove safe."""
        futures = self._futures()
        most = min(MOST_POSITIONS, _MOST_CELLS_COUNTED // self._risks.size)
        unchanged = all(
            abs(self._at(risks, cell) - self._at(self._risks, cell)) <= _ROUNDING
            for risks in islice(futures, most)
            for cell in cells
        )
        return unchanged and next(futures, None) is None

    def undecided(self, cells: Iterable[Cell]) -> set[Cell]:
        return {cell for cell in cells if 0 < self._at(self._risks, cell) < 1}

    def _futures(self) -> Iterator[np.ndarray]:
        """The risks in each position that safe play can lead to."""
        waiting = [self]
        while waiting:
            for board in waiting.pop()._openings():
                with suppress(ImpossibleBoard):  # `probabilities` would look for the clues to blame
                    deduce_or_raise(knowledge := Knowledge.of(board), "count")
                    is_open = is_clue(board.codes) | (board.codes == UNREAD)
                    waiting.append(
                        _Position(board, np.where(is_open, np.nan, knowledge.risks_in(board.region)))
                    )
                    yield waiting[-1]._risks

    def _openings(self) -> list[Board]:
        """The board with each number that one safe cell might show; none if no safe cell has anything to tell."""
        tellers = self._cells((self._risks == 0) & beside((self._risks > 0) & (self._risks < 1)), most=1)
        around = self._around(tellers)
        mines, room = sum(self._at(self._risks, cell) == 1 for cell in around), len(self.undecided(around))
        return [self._with(safe, mines + more) for safe in tellers for more in range(room + 1)]

    def _add_dependents(self, group: set[Cell]) -> bool:
        """Add the cells whose risks depend on the group's. False if that makes it too large."""
        done: set[Cell] = set()
        while group != done and len(group) <= MOST_CELLS:
            done.add(cell := min(group - done))
            dependents = abs(self._given_mine(cell) - self._risks) > _ROUNDING
            group.update(self._cells(dependents, MOST_CELLS + 1))
        return len(group) <= MOST_CELLS

    def _varies(self, cells: Collection[Cell]) -> bool:
        """Whether the number of mines among these undecided cells differs between layouts."""
        # Its variance sums its covariances with the cells, so it is constant if no mine among them moves its mean.
        means = (sum(self._at(self._given_mine(mine), cell) for cell in cells) for mine in cells)
        mean = sum(self._at(self._risks, cell) for cell in cells)
        return any(abs(moved - mean) > _ROUNDING * len(cells) for moved in means)

    def _given_mine(self, cell: Cell) -> np.ndarray:
        if cell not in self._given:
            self._given[cell] = probabilities(self._with(cell, MINE)).array
        return self._given[cell]

    def _with(self, cell: Cell, code: int) -> Board:
        return self._board.changed(*as_arrays([cell]), np.array([code], np.uint8))

    def _around(self, cells: Iterable[Cell]) -> set[Cell]:
        return {other for cell in cells for other in neighbours(cell) if self._board.holds(other)}

    def _at(self, risks: np.ndarray, cell: Cell) -> float:
        x, y = self._board.origin
        return float(risks[cell[1] - y, cell[0] - x])

    def _cells(self, where: np.ndarray, most: int | None = None) -> list[Cell]:
        (x, y), (rows, columns) = self._board.origin, np.nonzero(where)
        return as_cells(columns[:most] + x, rows[:most] + y)
