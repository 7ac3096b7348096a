"""A game under the rules of Windows Minesweeper and its clones, which records each move.

These rules differ from those of `Game`. A flood fill goes around flags, a click on a number never places flags, and
a mine opens nothing else.
"""

from array import array
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from minelab.cells import FLAG, HIDDEN, MINE, Cell, Region, count_around, neighbours
from minelab.core.board import Board, Standing


class Move(NamedTuple):
    """A click that changed the board."""

    seconds: float
    action: str  # "open", "chord", "flag" or "unflag"
    cell: Cell
    targets: tuple[Cell, ...] = ()  # the cells that it opened, without those of a flood fill
    hit: bool = False  # one of them was a mine


class ClassicGame:
    """A layout, the cells that are shown, and the moves so far."""

    def __init__(self, mined: np.ndarray, first_click: str, floods_clear_flags: bool = False) -> None:
        self.mined, self.first_click = mined, first_click
        self._flooded = (HIDDEN, FLAG) if floods_clear_flags else (HIDDEN,)
        self.state = "playing"
        self.moves: list[Move] = []
        self.shown = np.full(mined.shape, HIDDEN, np.uint8)
        self._walls = Region(0, 0, mined.shape[1], mined.shape[0])
        self._truth = np.where(mined, MINE, count_around(mined))
        self._safe_left = int(np.count_nonzero(~mined))
        self._not_hidden = 0
        # Every change in order, and how many there had been by each move.
        self._places, self._codes, self._ends = array("q"), array("B"), [0]

    def board(self, moves: int) -> Board:
        """Return the position after this many moves."""
        codes, end = np.full(self.mined.shape, HIDDEN, np.uint8), self._ends[moves]
        codes.flat[np.asarray(self._places[:end])] = np.asarray(self._codes[:end])
        return Board(codes, int(self.mined.sum()), standing=Standing(self.first_click))

    def boards(self) -> Iterator[Board]:
        """Yield the position before each move. Each shares its unchanged tiles with the one before."""
        board = self.board(0)
        ys, xs = np.divmod(np.array(self._places, np.int64), self._walls.width)
        codes = np.array(self._codes, np.uint8)
        for start, end in pairwise(self._ends):
            yield board
            board = board.changed(xs[start:end], ys[start:end], codes[start:end])

    def code(self, cell: Cell) -> int | None:
        return self.shown.item(cell[1], cell[0]) if self._walls.holds(cell) else None

    @property
    def is_blank(self) -> bool:
        return not self._not_hidden

    @property
    def seconds(self) -> float:
        """The time from the first opened cell to the last move."""
        start = next((move.seconds for move in self.moves if move.targets), None)
        return 0.0 if start is None else max(0.0, round(self.moves[-1].seconds - start, 3))

    def chord_targets(self, cell: Cell) -> tuple[Cell, ...]:
        around = {other: self.code(other) for other in neighbours(cell)}
        is_satisfied = self.code(cell) == list(around.values()).count(FLAG)
        return tuple(other for other, code in around.items() if code == HIDDEN and is_satisfied)

    def open(self, seconds: float, cell: Cell) -> None:
        if self.code(cell) == HIDDEN:
            self._uncover(Move(seconds, "open", cell, (cell,)))

    def chord(self, seconds: float, cell: Cell) -> None:
        if targets := self.chord_targets(cell):
            self._uncover(Move(seconds, "chord", cell, targets))

    def right_click(self, seconds: float, cell: Cell) -> None:
        (self.unflag if self.code(cell) == FLAG else self.flag)(seconds, cell)

    def flag(self, seconds: float, cell: Cell) -> None:
        if self.code(cell) == HIDDEN:
            self._show(cell, FLAG)
            self._keep(Move(seconds, "flag", cell))

    def unflag(self, seconds: float, cell: Cell) -> None:
        if self.code(cell) == FLAG:
            self._show(cell, HIDDEN)
            self._keep(Move(seconds, "unflag", cell))

    def _uncover(self, move: Move) -> None:
        waiting, hit = list(move.targets), False
        while waiting:
            x, y = cell = waiting.pop()
            if self.code(cell) in self._flooded:
                self._show(cell, code := self._truth.item(y, x))
                hit |= code == MINE
                self._safe_left -= code != MINE
                if code == 0:
                    waiting += neighbours(cell)
        if hit and not any(earlier.targets for earlier in self.moves):
            self.first_click = "any"  # The first click hit a mine, so it was not protected.
        self.state = "lost" if hit else "playing" if self._safe_left else "won"
        self._keep(move._replace(hit=hit))

    def _show(self, cell: Cell, code: int) -> None:
        x, y = cell
        self._not_hidden += (code != HIDDEN) - (self.shown.item(y, x) != HIDDEN)
        self.shown[y, x] = code
        self._places.append(y * self._walls.width + x)
        self._codes.append(code)

    def _keep(self, move: Move) -> None:
        self.moves.append(move)
        self._ends.append(len(self._places))
