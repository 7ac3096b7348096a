"""Helpers for writing positions, which several formats share."""

import numpy as np

from minelab.cells import CODES, SYMBOLS, Codes, first_cell
from minelab.core.board import Board
from minelab.errors import UsageError

_STAND_INS = {"F": "'.'", "*": "'F'", "+": "'.'"}


def writable_codes(board: Board, format: str, symbols: str, has_total: bool = True) -> Codes:
    """Return a board's cell codes, or raise UsageError if `format` cannot hold them all.

    `symbols` are the cells that the format has besides clues and hidden cells.
    """
    if board.endless or board.is_part or board.origin != (0, 0) or not board.region.area:
        raise UsageError(f"the format {format!r} holds only a whole walled board, with its origin at (0, 0)")
    if has_total and board.mines is None:
        raise UsageError(f"the format {format!r} needs a mine total, which this board lacks: use 'text'")
    for symbol, stand_in in _STAND_INS.items():
        found = board.codes == CODES[symbol]
        if symbol not in symbols and found.any():
            raise UsageError(
                f"the format {format!r} cannot hold the {symbol!r} at {first_cell(found)}: "
                f"use 'text', or replace each {symbol!r} by {stand_in}"
            )
    return board.codes


def spelled(codes: np.ndarray, letters: dict[str, str]) -> list[str]:
    """Return a string for each row, with `letters` in place of the symbols of board text."""
    alphabet = SYMBOLS.translate(str.maketrans(letters))
    return [row.tobytes().decode() for row in np.frombuffer(alphabet.encode(), np.uint8)[codes]]
