"""What the formats of positions share."""

from typing import NamedTuple

import numpy as np

from minelab.board import Board
from minelab.cells import SYMBOLS, Codes
from minelab.errors import UsageError
from minelab.formats.layout import first_cell

_STAND_INS = {"F": "'.'", "*": "'F'", "+": "'.'"}


class Total(NamedTuple):
    """The caller's mine total or density, which overrides a file's."""

    mines: int | None = None
    density: float | None = None

    def imposed_on(self, board: Board) -> Board:
        if self.mines is None and self.density is None:
            return board
        return Board(board.codes, self.mines, self.density, board.origin, board.standing)


def writable_codes(board: Board, format: str, symbols: str) -> Codes:
    """The cells of a board that `format` can hold in full. Besides clues and '.', it has `symbols`."""
    if board.mines is None or board.origin != (0, 0) or not board.region.area:
        raise UsageError(f"the format {format!r} holds only a whole walled board, with its origin at (0, 0)")
    for symbol, stand_in in _STAND_INS.items():
        found = board.codes == SYMBOLS.index(symbol)
        if symbol not in symbols and found.any():
            raise UsageError(
                f"the format {format!r} cannot hold the {symbol!r} at {first_cell(found)}: "
                f"use 'text', or replace each {symbol!r} by {stand_in}"
            )
    return board.codes


def spelled(codes: np.ndarray, alphabet: str) -> list[str]:
    """A string for each row; `alphabet` has a character for each code."""
    return [row.tobytes().decode() for row in np.frombuffer(alphabet.encode(), np.uint8)[codes]]
