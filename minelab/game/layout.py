"""Layout: where a walled board's mines are, and what follows from that alone."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from minelab.cells import MAX_CELLS, Cell, Region, count_around
from minelab.core.board import Board
from minelab.errors import FormatError
from minelab.game.game import Game


@dataclass(frozen=True)
class Layout:
    mined: np.ndarray  # boolean, [row, column]
    first_click: Cell | None = None

    def game(self) -> Game:
        game = Game.from_layout(self.mined)
        if self.first_click:
            game.open(self.first_click)
        return game

    @property
    def board(self) -> Board:
        """What the player faces at the start."""
        if self.first_click:
            return self.game().board
        height, width = self.mined.shape
        return Board.blank(Region(0, 0, width, height), int(self.mined.sum()))


def check_size(width: int, height: int, line: int | None = None) -> None:
    """Call it before making any array of a size that a file claims."""
    if not width * height:
        raise FormatError(f"a board of {width}x{height} has no cells", line)
    if width * height > MAX_CELLS:
        raise FormatError(f"{width:,}x{height:,} is over the limit of {MAX_CELLS:,} cells", line)


def from_cells(width: int, height: int, mines: Iterable[Cell]) -> np.ndarray:
    check_size(width, height)
    mined = np.zeros((height, width), bool)
    for x, y in mines:
        if not (0 <= x < width and 0 <= y < height):
            raise FormatError(f"the mine at {(x, y)} is outside the {width}x{height} board")
        if mined[y, x]:
            raise FormatError(f"the mine at {(x, y)} is listed twice")
        mined[y, x] = True
    return mined


def from_bits(width: int, height: int, bits: np.ndarray) -> np.ndarray:
    """From a bit for each cell, row by row, and zeros after the last."""
    if bits[width * height :].any():
        raise FormatError(f"there are mines beyond the last cell of the {width}x{height} board")
    return bits[: width * height].reshape(height, width).astype(bool)


def not_a_layout(cause: str = "") -> FormatError:
    return FormatError(f"this is a position, not a layout: {cause or 'it does not say where every mine is'}")


def zeros_of(mined: np.ndarray) -> np.ndarray:
    return (count_around(mined) == 0) & ~mined


def lone_numbers(mined: np.ndarray) -> np.ndarray:
    """The numbers that no opening uncovers."""
    zeros = zeros_of(mined)
    return ~mined & ~zeros & (count_around(zeros) == 0)


def bbbv(mined: np.ndarray, opened: np.ndarray | None = None) -> int:
    """3BV: the openings, plus the numbers that none of them uncovers. With `opened`, the part that is done."""
    from scipy import ndimage

    done = ~mined if opened is None else opened & ~mined
    zeros = zeros_of(mined)
    labels, openings = ndimage.label(zeros, np.ones((3, 3)))
    unfinished = len(np.unique(labels[zeros & ~done]))
    return int(openings - unfinished + (done & lone_numbers(mined)).sum())
