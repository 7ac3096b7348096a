"""This module cuts a picture into cells of the site's usual size, and reads each cell by itself."""

from typing import NamedTuple

import numpy as np

from minelab.cells import Codes
from minelab.vision.pictures import Pixels
from minelab.vision.thousand_mines import colours
from minelab.vision.thousand_mines.faces import SIDE, read_faces
from minelab.vision.thousand_mines.grid import Grid

_CELLS_AT_ONCE = 4000  # bounds the memory that a huge picture takes


class Survey(NamedTuple):
    faces: Codes
    zero_grey: np.ndarray  # the share of each cell that has it
    crossed: np.ndarray  # open cells through which a grey line runs


def survey(pixels: Pixels, grid: Grid, framed: np.ndarray, wanted: np.ndarray) -> Survey:
    """Read the `wanted` cells, and leave zeros in the arrays for the others.

    The palette is chosen from the `framed` cells alone, so that the rest of the page cannot affect it.
    """
    # Picking pixels, not blending them, keeps the colours as pure as the picture has them.
    xs, ys = (axis.pixels_at(axis.places(np.arange(SIDE) + 0.5)) for axis in grid)
    rows, columns = (index[:_CELLS_AT_ONCE] for index in np.nonzero(framed))
    sample = pixels[ys[rows, 2::4, None], xs[columns, None, 2::4]]
    palette = colours.palette_of(colours.packed(sample.reshape(len(rows), -1, 3)))
    found = Survey(*(np.zeros(framed.shape, kind) for kind in (np.uint8, float, bool)))
    step = max(1, _CELLS_AT_ONCE // len(xs))
    rows, columns = np.flatnonzero(wanted.any(axis=1)), np.flatnonzero(wanted.any(axis=0))
    for top in range(0, len(rows), step):
        some = rows[top : top + step]
        used = xs[columns].ravel()
        band = colours.packed(pixels[ys[some].ravel(), used[0] : used[-1] + 1]).take(used - used[0], axis=1)
        j, i = np.nonzero(wanted[np.ix_(some, columns)])
        cells, places = band.reshape(-1, SIDE, len(columns), SIDE)[j, :, i], (some[j], columns[i])
        tones = palette.tones(cells)
        found.faces[places], found.crossed[places] = read_faces(cells, palette), _crossed(tones)
        found.zero_grey[places] = colours.count_true(tones & colours.ZERO_GREY != 0) / SIDE**2
    return found


def _crossed(tones: np.ndarray) -> np.ndarray:
    crossed = colours.count_true(tones & colours.ROUGH_GREY != 0) >= 0.25 * SIDE**2
    line = tones[crossed] & colours.LINE != 0
    longest = np.maximum(line.sum(axis=1), line.sum(axis=2))[:, 3:-3].max(axis=1)
    crossed[crossed] = longest >= 0.85 * SIDE
    return crossed
