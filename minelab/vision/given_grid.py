"""This module reads a grid that a person has marked in a picture, by its box and its columns and rows."""

from itertools import product
from typing import Any

import numpy as np
from PIL import Image

from minelab.cells import UNSEEN, Region
from minelab.core import checks
from minelab.errors import UsageError
from minelab.vision.boards import Found
from minelab.vision.cells import read_cells
from minelab.vision.extent import MOST_CELLS
from minelab.vision.finding import even_mean, likely_counts, merits, refitted
from minelab.vision.lattice import SIDES, Box, Lattice, clipped, patches
from minelab.vision.network import classify
from minelab.vision.pictures import LONGEST_SIDE
from minelab.vision.threads import one_thread

_LEAST_PITCH = 6  # pixels
_LEAST_FITTED = 3  # Fewer columns or rows than this have too few edges to fit a lattice to.
_SAMPLE = 12  # A lattice is judged by at most this many columns and rows.
_SLIVER = 0.25  # The picture's edge may cut this share off a cell that is still read.


def checked_box(box: Any, picture_size: tuple[int, int]) -> Box:
    """Return a box that holds some of the picture. It may reach beyond the picture's edges."""
    if not isinstance(box, tuple | list | np.ndarray) or len(box) != 4:
        raise UsageError(f"box is four numbers of pixels, (left, top, right, bottom), not {box!r}")
    (left, top), (right, bottom) = checks.cell(tuple(box[:2]), "box"), checks.cell(tuple(box[2:]), "box")
    width, height = picture_size
    if max(left, 0) >= min(right, width) or max(top, 0) >= min(bottom, height):
        raise UsageError(
            f"(left, top, right, bottom) holds nothing of this {width}x{height} picture", argument="box"
        )
    return left, top, right, bottom


def given_lattice(box: Box, size: Any, least_pitch: int = _LEAST_PITCH) -> Lattice:
    """Return the lattice that fills a box with `size` columns and rows."""
    if not isinstance(size, tuple | list | np.ndarray) or len(size) != 2:
        raise UsageError(f"is two numbers, the columns and the rows, not {size!r}", argument="size")
    columns, rows = (checks.whole(count, "the number of columns or rows", 1) for count in size)
    _check_count(columns, rows)
    lattice = Lattice.filling(box, columns, rows)
    if min(lattice.pitch) < least_pitch or max(lattice.pitch) > LONGEST_SIDE:
        raise UsageError(
            f"{columns}x{rows} cells in this box would be {lattice.pitch[0]:,.1f} by {lattice.pitch[1]:,.1f} "
            "pixels each, which cannot be read",
            remedies=("check the box, the columns and the rows",),
        )
    return lattice


@one_thread()
def likely_size(image: Image.Image, box: Box) -> tuple[int, int]:
    """Guess how many columns and rows a box holds. The guess is for a person to check."""
    counts = likely_counts(image.crop(clipped(box, image.size)))
    sizes = [(columns, rows) for columns, rows in product(*counts) if columns * rows <= MOST_CELLS]
    return max(
        sizes, key=lambda size: _merit(image, snapped(image, Lattice.filling(box, *size))), default=(1, 1)
    )


@one_thread()
def snapped(image: Image.Image, lattice: Lattice) -> Lattice:
    """Move a lattice onto the cells' edges, since a box that is drawn by hand is a few pixels off."""
    if min(lattice.pitch) < _LEAST_PITCH or min(_inside(image, lattice)[2:]) < _LEAST_FITTED:
        return lattice
    better = refitted(image, lattice)
    moves = abs(np.subtract(better.box, lattice.box)) / np.tile(lattice.pitch, 2)
    return max(lattice, better, key=lambda each: _merit(image, each)) if moves.max() < 0.5 else lattice


def read_grid(image: Image.Image, lattice: Lattice) -> Found:
    """Read a grid's cells. Those outside the picture are in doubt, and no side is taken for a wall."""
    _check_count(lattice.columns, lattice.rows)
    codes, cut, fatal = np.full((lattice.rows, lattice.columns), UNSEEN, np.uint8), "", None
    whole = Region(0, 0, lattice.columns, lattice.rows)
    if (inside := _inside(image, lattice)).area:
        cells = read_cells(image, lattice.part(inside))
        codes[inside.within(whole)], cut = cells.codes, cells.cut if inside == whole else ""
        fatal = cells.fatal and (cells.fatal[0] + inside.x, cells.fatal[1] + inside.y)
    return Found(lattice, codes, cut, SIDES, fatal)


def _check_count(columns: int, rows: int) -> None:
    if columns * rows > MOST_CELLS:
        raise UsageError(
            f"at most {MOST_CELLS:,} cells are read from a picture, and {columns}x{rows} is more"
        )


def _inside(image: Image.Image, lattice: Lattice) -> Region:
    """Return the lattice's cells that the picture holds."""
    start = np.ceil(np.negative(lattice.origin) / lattice.pitch - _SLIVER)
    end = np.floor(np.subtract(image.size, lattice.origin) / lattice.pitch + _SLIVER)
    return Region.between(*map(int, (*start, *end))).overlap(Region(0, 0, lattice.columns, lattice.rows))


def _merit(image: Image.Image, lattice: Lattice) -> float:
    sample = Region(0, 0, min(lattice.columns, _SAMPLE), min(lattice.rows, _SAMPLE))
    sample = sample._replace(x=(lattice.columns - sample.width) // 2, y=(lattice.rows - sample.height) // 2)
    cells = merits(classify(patches(image, lattice.part(sample))))
    return even_mean(cells) if min(cells.shape) > 1 else float(cells.mean())
