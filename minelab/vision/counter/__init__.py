"""This module reads the number of mines from the classic counter.

That counter has three red digits of seven segments each, and the clock is to its right.
"""

from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy import ndimage

from minelab.cells import FLAG, UNSEEN, Codes
from minelab.core.levels import LEVELS
from minelab.vision.lattice import Lattice

USUAL_TOTALS = {(width, height): mines for width, height, mines in LEVELS.values()} | {
    (8, 8): 10,
    (16, 30): 99,
    (10, 8): 10,
    (18, 14): 40,
    (24, 20): 99,
}

# Where each segment lies in a digit, as x and y from 0 to 1, and which are lit for 0 to 9.
_SEGMENTS = dict(
    a=(0.5, 0.06), b=(0.87, 0.27), c=(0.87, 0.73), d=(0.5, 0.94), e=(0.13, 0.73), f=(0.13, 0.27), g=(0.5, 0.5)
)
_DIGITS = ("abcdef", "bc", "abdeg", "abcdg", "bcfg", "acdfg", "acdefg", "abc", "abcdefg", "abcdfg")
_HEADER = 4  # The counter lies within this many cells above the board.


class Total(NamedTuple):
    """What the counter says of the number of mines in the whole game.

    `mines` is that number, if there is evidence for it. Otherwise `offered` may hold the likeliest number, for
    a user to accept. At most one of the two is set.
    """

    mines: int | None = None
    offered: int | None = None


def total(image: Image.Image, lattice: Lattice, codes: Codes, may_be_cut: bool = False) -> Total:
    """Read the total of the board that `lattice` places in an RGB image, and whose cells are `codes`.

    `may_be_cut` says that the picture does not show the edge of some side. `mines` is then given only if the
    evidence also shows that the board is whole.
    """
    left = _mines_left(image, lattice)
    if left is None:
        return Total()
    mines = left + int(np.count_nonzero(codes == FLAG))
    if not 0 < mines <= np.count_nonzero(codes > 8):
        return Total()
    usual = USUAL_TOTALS.get((lattice.columns, lattice.rows))
    is_near_miss = usual is not None and abs(mines - usual) <= 2
    if mines == usual or not (is_near_miss or may_be_cut or (codes == UNSEEN).any()):
        return Total(mines)
    return Total(offered=mines)


def _mines_left(image: Image.Image, lattice: Lattice) -> int | None:
    (left, top, right, _), pitch = lattice.box, lattice.pitch[1]
    header = np.asarray(image.crop((left, top - round(_HEADER * pitch), right, top)), np.int16)
    redness = header[..., 0] - header[..., 1:].max(axis=-1)
    lit = redness > max(100, 0.66 * redness.max())
    joined = ndimage.maximum_filter(lit, (round(pitch / 4) | 1, round(pitch) | 1))
    displays = [
        (place[1].start, number)
        for place in ndimage.find_objects(ndimage.label(joined)[0])
        if (number := _number(lit[place])) is not None
    ]
    is_classic = len(displays) == 2 and min(displays)[0] < (right - left) / 4 < max(displays)[0]
    return min(displays)[1] if is_classic else None


def _number(lit: np.ndarray) -> int | None:
    rows = np.flatnonzero(lit.any(axis=1))
    lit = lit[rows[0] : rows[-1] + 1]
    digits = [_digit(lit[:, run]) for (run,) in ndimage.find_objects(ndimage.label(lit.any(axis=0))[0])]
    if len(lit) < 14 or len(digits) != 3 or not all(digit in _DIGITS for digit in digits):
        return None
    return int("".join(str(_DIGITS.index(digit)) for digit in digits))


def _digit(lit: np.ndarray) -> str:
    """Return the letters of the segments that are lit, or an empty string if they are unclear."""
    height, width = lit.shape
    if width < height / 4:
        return "bc" if lit.any(axis=1).mean() > 0.6 else ""
    near = ndimage.uniform_filter(lit.astype(float), 3)
    levels = {name: near[int(y * height), int(x * width)] for name, (x, y) in _SEGMENTS.items()}
    if any(0.1 < level < 0.4 for level in levels.values()):
        return ""
    return "".join(name for name, level in levels.items() if level >= 0.4)
