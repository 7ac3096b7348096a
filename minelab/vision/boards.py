"""Finds the boards in a picture, and tells them from other things that are drawn in squares."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from minelab.cells import FLAG, HIDDEN, MINE, UNSEEN, Codes, Region, beside, is_clue
from minelab.vision.cells import Cells
from minelab.vision.extent import Extent, extent
from minelab.vision.finding import refitted, seeds
from minelab.vision.lattice import Box, Lattice
from minelab.vision.looks import colours
from minelab.vision.network import BLANK_HIDDEN
from minelab.vision.threads import one_thread

_LEAST_MERIT = 0.3
_MOST_TRIED = 5
_MOST_IN_DOUBT = 0.3


class Found(NamedTuple):
    lattice: Lattice
    codes: Codes  # UNSEEN where in doubt
    cut: str  # the sides on which the board goes on
    unknown: str  # the others of which the picture does not tell


@one_thread()
def find_boards(image: Image.Image) -> list[Found]:
    """Those of an RGB image, the best first."""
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
            boards.append(Found(lattice, cells.codes, cells.cut, unknown))
    return boards


def _improved(image: Image.Image, seed: Lattice, reach: Extent) -> Extent:
    """Grown again on a better fit, if the first has drifted from the cells."""
    lattice = reach.lattice
    better = refitted(image, lattice)
    if not 0.06 < abs(np.subtract(better.box, lattice.box)).max() / lattice.pitch[0] < 0.5:
        return reach
    x, y = np.rint(np.subtract(seed.origin, lattice.origin) / lattice.pitch).astype(int).tolist()
    again = extent(image, better.part(Region(x, y, seed.columns, seed.rows)))
    return again if again and again.merit > reach.merit else reach


def _shared(one: Box, other: Box) -> float:
    """The share of the smaller box that lies in the other."""
    sides = np.minimum(one[2:], other[2:]) - np.maximum(one[:2], other[:2])
    return float(
        np.maximum(sides, 0).prod() / min(np.subtract(box[2:], box[:2]).prod() for box in (one, other))
    )


def _is_minesweeper(cells: Cells) -> bool:
    """The numbers of many puzzles fit as clues, so there must also be something that only this game has."""
    codes = cells.codes
    doubts, hidden = np.count_nonzero(codes == UNSEEN), codes == HIDDEN
    numbers = is_clue(codes) & (codes > 0)
    marks = np.isin(codes, (FLAG, MINE))
    if doubts > _MOST_IN_DOUBT * codes.size or doubts > 2 + 0.5 * np.count_nonzero(is_clue(codes) | marks):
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
    """Whether the hidden cells are buttons, lit from one side, and not the empty squares of a table."""
    shades = colours(cells.looks)
    steps = abs(np.diff(shades, axis=1)).max(axis=-1)[hidden[:, 1:] & hidden[:, :-1]]
    if not len(steps) or np.quantile(steps, 0.9) > 20:  # a chessboard or a crossword
        return False
    look = np.median(cells.looks[hidden], axis=0).mean(axis=-1)
    lopsided = abs(look - look[::-1, ::-1])[1:-1, 1:-1].mean()
    return bool(np.median(cells.chances[hidden][:, BLANK_HIDDEN]) > 0.85 or lopsided > 3)
