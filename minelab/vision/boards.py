"""This module finds the boards in a picture, and tells them from other things that are drawn in squares.

It starts from seeds, which are small grids that may be part of a board. A merit scores how much a grid looks
like Minesweeper cells. Both come from `finding`.
"""

from typing import NamedTuple

import numpy as np
from PIL import Image

from minelab.cells import FLAG, HIDDEN, MINE, UNSEEN, Cell, Codes, Region, beside, is_clue
from minelab.vision.cells import Cells
from minelab.vision.extent import Extent, extent
from minelab.vision.finding import refitted, seeds
from minelab.vision.lattice import Box, Lattice, patches
from minelab.vision.looks import colours
from minelab.vision.loss import loss
from minelab.vision.network import BLANK_HIDDEN
from minelab.vision.threads import one_thread

_LEAST_MERIT = 0.3  # A seed with less merit is not grown.
_MOST_TRIED = 5  # At most this many seeds are grown.
_MOST_IN_DOUBT = 0.3  # At most this share of a board's cells may be in doubt.
_FREE_DOUBTS, _DOUBTS_PER_GLYPH = (
    2,
    0.5,
)  # A board may have two doubts, and one more for two clues, flags or mines.


class Found(NamedTuple):
    """A board that was found has a place in the picture, a code for each cell, and sides that may not be walls."""

    lattice: Lattice
    codes: Codes  # A cell in doubt is UNSEEN. Only a lost game has MINE.
    cut: str  # The board goes on beyond these sides.
    unknown: str  # The picture does not tell whether these other sides are walls.
    fatal: Cell | None = (
        None  # The picture marks the mine in this column and row as the one that was clicked.
    )


@one_thread()
def find_boards(image: Image.Image) -> list[Found]:
    """Return the boards in an RGB image, with the best first."""
    extents: list[Extent] = []
    tried = 0
    for merit, seed in seeds(image):
        if merit < _LEAST_MERIT or tried == _MOST_TRIED:
            break
        if any(_shared(seed.box, other.lattice.box) > 0.3 and other.merit > 20 for other in extents):
            continue
        tried += 1
        if reach := extent(image, seed):
            extents.append(_improved(image, seed, reach))
    boards: list[Found] = []
    for lattice, cells, unknown, _ in sorted(extents, key=lambda reach: -reach.merit):
        if all(_shared(lattice.box, other.lattice.box) < 0.2 for other in boards) and _is_minesweeper(cells):
            codes = loss(cells.codes, patches(image, lattice), cells.cut + unknown).codes
            boards.append(Found(lattice, codes, cells.cut, unknown))
    return boards


def _improved(image: Image.Image, seed: Lattice, reach: Extent) -> Extent:
    """Grow the board again on a refitted lattice if the first has drifted from the cells, and return the better."""
    lattice = reach.lattice
    better = refitted(image, lattice)
    if not 0.06 < abs(np.subtract(better.box, lattice.box)).max() / lattice.pitch[0] < 0.5:
        return reach
    x, y = np.rint(np.subtract(seed.origin, lattice.origin) / lattice.pitch).astype(int).tolist()
    again = extent(image, better.part(Region(x, y, seed.columns, seed.rows)))
    return again if again and again.merit > reach.merit else reach


def _shared(one: Box, other: Box) -> float:
    """Return the share of the smaller box that lies in the other."""
    sides = np.minimum(one[2:], other[2:]) - np.maximum(one[:2], other[:2])
    return float(
        np.maximum(sides, 0).prod() / min(np.subtract(box[2:], box[:2]).prod() for box in (one, other))
    )


def _is_minesweeper(cells: Cells) -> bool:
    """Say whether the cells show Minesweeper.

    The numbers of many other puzzles also fit as clues. So there must be something that only this game has:
    an opening, flags beside numbers, or raised hidden cells.
    """
    codes = cells.codes
    doubts, hidden = np.count_nonzero(codes == UNSEEN), codes == HIDDEN
    numbers = is_clue(codes) & (codes > 0)
    marks = np.isin(codes, (FLAG, MINE))
    allowed = _FREE_DOUBTS + _DOUBTS_PER_GLYPH * np.count_nonzero(is_clue(codes) | marks)
    if doubts > _MOST_IN_DOUBT * codes.size or doubts > allowed:
        return False
    if cells.conflicts > np.count_nonzero(numbers) / 15:
        return False
    zeros = codes == 0
    has_opening = np.count_nonzero(numbers & beside(zeros)) >= 3 and beside(hidden)[zeros].mean() < 0.35
    has_opening &= np.count_nonzero(zeros) >= doubts / 10
    has_flags = np.count_nonzero((codes == FLAG) & beside(numbers)) >= 2 and numbers.sum() >= 4 + 3 * doubts
    if has_opening or has_flags:
        return bool((hidden | marks).any())
    return min(codes.shape) >= 5 and hidden.mean() > 0.5 and bool(doubts <= 2) and _are_raised(cells, hidden)


def _are_raised(cells: Cells, hidden: np.ndarray) -> bool:
    """Say whether the hidden cells are buttons that are lit from one side, unlike the empty squares of a table."""
    shades = colours(cells.looks)
    steps = abs(np.diff(shades, axis=1)).max(axis=-1)[hidden[:, 1:] & hidden[:, :-1]]
    if not len(steps) or np.quantile(steps, 0.9) > 20:  # Neighbours differ on a chessboard or a crossword.
        return False
    look = np.median(cells.looks[hidden], axis=0).mean(axis=-1)
    lopsided = abs(look - look[::-1, ::-1])[1:-1, 1:-1].mean()
    return bool(np.median(cells.chances[hidden][:, BLANK_HIDDEN]) > 0.85 or lopsided > 3)
