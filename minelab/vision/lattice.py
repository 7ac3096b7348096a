"""This module says where the cells of a board lie in a picture, and cuts them out as patches.

A patch is the picture of one cell, scaled to a fixed size, with a thin margin of its neighbours.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from minelab.cells import Cell, Region

Box = tuple[int, int, int, int]  # left, top, right, bottom, in pixels

SIDES = "LTRB"
# These index the outermost row or column of an array, for each side.
BORDERS: dict[str, Any] = dict(
    zip(SIDES, (np.s_[:, 0], np.s_[0, :], np.s_[:, -1], np.s_[-1, :]), strict=True)
)
CELL, MARGIN = 28, 2  # A patch gives this many pixels to its cell, and to each neighbour.
PATCH = CELL + 2 * MARGIN


class Lattice(NamedTuple):
    """A lattice is a regular grid of cells in a picture.

    `origin` is the top-left corner of the first cell, and `pitch` is a cell's width and height. Both are in
    pixels.
    """

    origin: tuple[float, float]
    pitch: tuple[float, float]
    columns: int
    rows: int

    @classmethod
    def filling(cls, box: tuple[float, float, float, float], columns: int, rows: int) -> "Lattice":
        left, top, right, bottom = box
        return cls((left, top), ((right - left) / columns, (bottom - top) / rows), columns, rows)

    @property
    def box(self) -> Box:
        (left, top), (right, bottom) = self.origin, self.point(self.columns, self.rows)
        return round(left), round(top), round(right), round(bottom)

    @property
    def framed(self) -> Box:
        """This is the box with one more cell on every side, so that it includes the board's frame."""
        return self.part(Region(0, 0, self.columns, self.rows).grown(1)).box

    def moved(self, x: float, y: float) -> "Lattice":
        return self._replace(origin=(self.origin[0] + x, self.origin[1] + y))

    def point(self, x: float, y: float) -> tuple[float, float]:
        """Return the pixel that lies `x` cells right of the origin and `y` cells below it."""
        return self.origin[0] + x * self.pitch[0], self.origin[1] + y * self.pitch[1]

    def middle(self, cell: Cell) -> tuple[float, float]:
        return self.point(cell[0] + 0.5, cell[1] + 0.5)

    def part(self, region: Region) -> "Lattice":
        """Return the lattice of a region of cells. The region may reach beyond this lattice."""
        return Lattice(self.point(region.x, region.y), self.pitch, region.width, region.height)


def clipped(box: Box | np.ndarray, picture_size: tuple[int, int]) -> Box:
    """Return the part of a box that lies in a picture. The result has Python's integers, as Pillow refuses NumPy's."""
    left, top, right, bottom = np.clip(box, 0, picture_size * 2).tolist()
    return left, top, right, bottom


def patches(image: Image.Image, lattice: Lattice) -> np.ndarray:
    """Cut an RGB image into one patch for each cell, as [row, column, y, x, channel]."""
    return cut_up(resampled(image, lattice))


def cut_up(scaled: np.ndarray) -> np.ndarray:
    """Return the patches of a picture that `resampled` made."""
    return sliding_window_view(scaled, (PATCH, PATCH, 3))[::CELL, ::CELL, 0]


def resampled(image: Image.Image, lattice: Lattice) -> np.ndarray:
    """Return the lattice's part of an RGB image, with CELL pixels to a cell and MARGIN more all round.

    Where it reaches beyond the image, the image's edge is repeated.
    """
    size = np.array([lattice.columns, lattice.rows]) * CELL + 2 * MARGIN
    step = np.array(lattice.pitch) / CELL
    start = np.array(lattice.origin) - MARGIN * step
    first = np.clip(np.ceil(-start / step), 0, size - 1).astype(int)
    last = np.clip(np.floor((image.size - start) / step), first + 1, size).astype(int)
    low = np.clip(start + first * step, 0, np.array(image.size) - 1)
    high = np.clip(start + last * step, low + 0.01, image.size)
    width, height = (last - first).tolist()
    scaled = np.asarray(image.resize((width, height), Image.Resampling.BILINEAR, (*low, *high)))
    if first.any() or (last < size).any():
        scaled = np.pad(scaled, [*zip(first[::-1], (size - last)[::-1], strict=True), (0, 0)], "edge")
    return scaled


def interiors(patches: np.ndarray) -> np.ndarray:
    """Return the patches without their margins, which show the neighbouring cells."""
    return patches[..., MARGIN:-MARGIN, MARGIN:-MARGIN, :]
