"""This module shows a player's mines on each board of a game, at a cost that depends only on what has changed."""

from collections.abc import Collection, Iterable

import numpy as np

from minelab.cells import FLAG, HIDDEN, Cell, as_arrays, as_cells
from minelab.core.board import Board


class Beliefs:
    """Beliefs holds the covered cells that a player takes for mines, and draws them on the game's boards.

    With `hides_other_flags`, a flag on any other cell is drawn as a hidden cell.
    """

    def __init__(self, hides_other_flags: bool, mines: Iterable[Cell] = ()) -> None:
        self.mines = set(mines)
        self._hides_other_flags = hides_other_flags
        # For each code that mines are drawn as, this holds the latest board, its drawing, and the cells on
        # which the player has changed its mind since.
        self._drawn: dict[int, tuple[Board, Board, set[Cell]]] = {}

    def add(self, cells: Collection[Cell]) -> None:
        self._note_change(cells)
        self.mines.update(cells)

    def discard(self, cells: Collection[Cell]) -> None:
        self._note_change(cells)
        self.mines.difference_update(cells)

    def on(self, board: Board, mines_as: int) -> Board:
        """Return the board with the player's mines drawn as `mines_as`. A mine that has opened is forgotten."""
        earlier, drawn, changed = self._drawn.get(mines_as) or (board, board, {*self.mines, *board.find("F")})
        codes = {cell: board.code(cell) for cell in changed}
        if board is not earlier:
            xs, ys, new_codes = board.tiles.differences(earlier.tiles)
            codes.update(zip(as_cells(xs, ys), new_codes.tolist(), strict=True))
        for cell, code in codes.items():
            if code not in (HIDDEN, FLAG):
                self.mines.discard(cell)
            elif cell in self.mines:
                codes[cell] = mines_as
            elif self._hides_other_flags:
                codes[cell] = HIDDEN
        if codes or board is not earlier:
            drawn = drawn.changed(*as_arrays(codes), np.array([*codes.values()], np.uint8), board.standing)
        self._drawn[mines_as] = board, drawn, set()
        return drawn

    def _note_change(self, cells: Collection[Cell]) -> None:
        for _, _, changed in self._drawn.values():
            changed.update(cells)
