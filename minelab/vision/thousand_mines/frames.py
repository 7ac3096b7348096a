"""This module finds which sides of each cell have their grid line. Anything that lies over a board hides some."""

from typing import NamedTuple

import numpy as np

from minelab.vision.pictures import Pixels
from minelab.vision.thousand_mines.colours import LINE_GREY
from minelab.vision.thousand_mines.faces import PITCH
from minelab.vision.thousand_mines.grid import Axis, Grid

_ALONG = np.arange(3.5, 22, 2.5)  # the points of a side that are looked at
_DARKEST, _LIGHTEST, _MOST_TINT = 40, 172, 30


class Frames(NamedTuple):
    """The lines around each cell. Each array is [side, row, column], with the sides left, right, top and bottom."""

    drawn: np.ndarray
    sharp: np.ndarray  # unbroken, and of the line's exact grey
    unknowable: np.ndarray  # beyond the picture's edge, or lost in shrinking it

    @property
    def closed(self) -> np.ndarray:
        """The cells that have a line on every side that can be seen, and on at least two."""
        return (self.drawn | self.unknowable).all(axis=0) & (self.drawn.sum(axis=0) >= 2)


def find_frames(pixels: Pixels, grid: Grid) -> Frames:
    vertical = _vertical_sides(pixels, grid.across, grid.down)
    horizontal = _vertical_sides(pixels.transpose(1, 0, 2), grid.down, grid.across)
    return Frames(
        *(
            np.stack([u[:, :-1], u[:, 1:], v.T[:-1], v.T[1:]])
            for u, v in zip(vertical, horizontal, strict=True)
        )
    )


def _vertical_sides(pixels: Pixels, across: Axis, down: Axis) -> tuple[np.ndarray, ...]:
    middles = across.places(np.array([-0.5]), across.cells + 1)
    xs = across.pixels_at(middles + np.array([-1, 0, 1]) * max(1, across.pitch / PITCH / 2))
    ys = down.pixels_at(down.places(_ALONG))
    picked = pixels[ys[..., None], xs.T[:, None, None]]
    red, green, blue = np.moveaxis(picked, -1, 0).astype(np.int16, order="C")
    tint = np.maximum(abs(red - green), abs(blue - green))  # [pixel across the line, row, point, line]
    grey = (tint <= _MOST_TINT) & (green >= _DARKEST) & (green <= _LIGHTEST)
    drawn = grey.any(axis=0).mean(axis=1) >= 0.6
    sharp = ((tint <= 2) & (abs(green - LINE_GREY) <= 3)).any(axis=0).all(axis=1)
    outside = (middles[:, 0] < 0.5) | (middles[:, 0] > across.pixels - 0.5)
    # Shrinking without smoothing drops whole columns of pixels; the lines that are left stay sharp.
    dropped = (across.pitch < PITCH) & ~sharp.any(axis=0) & (sharp.sum() > 0.4 * drawn.sum())
    return drawn, sharp, np.broadcast_to(outside | dropped, drawn.shape)
