"""This module reads a canvas's own pixels, where the grid is known and nothing lies over the cells."""

import numpy as np

from minelab.cells import MAX_CELLS, UNSEEN, Codes, Region, count_around
from minelab.core import checks
from minelab.errors import UsageError
from minelab.vision.thousand_mines.colours import packed, palette_of
from minelab.vision.thousand_mines.digits import BARE
from minelab.vision.thousand_mines.faces import ART, PITCH, SIDE, read_faces


def read_cells(pixels: np.ndarray, offset: tuple[int, int], columns: int, rows: int) -> Codes:
    """Read cells in the colours of 1000mines.com, from a picture whose grid is known.

    Args:
        pixels: A uint8 array of RGB or RGBA pixels, in which cells are 25 pixels apart.
        offset: The pixel `(x, y)` at which the interior of the first cell begins.
        columns: The number of columns to read.
        rows: The number of rows to read.

    Returns:
        The cell codes, as `[row, column]`. A cell that is unclear, or not wholly in the picture, is UNSEEN.
    """
    is_picture = isinstance(pixels, np.ndarray) and pixels.ndim == 3 and pixels.shape[2] in (3, 4)
    if not is_picture or pixels.dtype != np.uint8:
        raise UsageError("pixels must be a uint8 array of shape (height, width, 3 or 4)")
    x, y = checks.cell(offset, "offset")
    asked = Region(0, 0, checks.whole(columns, "columns"), checks.whole(rows, "rows"))
    checks.whole(asked.area, "columns times rows", most=MAX_CELLS)
    height, width = pixels.shape[:2]
    right, bottom = (width - SIDE - x) // PITCH + 1, (height - SIDE - y) // PITCH + 1
    shown = asked.overlap(Region.between(-(x // PITCH), -(y // PITCH), right, bottom))
    codes = np.full((rows, columns), UNSEEN, np.uint8)
    if shown.area:
        left, top = x + PITCH * shown.x, y + PITCH * shown.y
        part = packed(pixels[top : top + PITCH * shown.height, left : left + PITCH * shown.width])
        windows = np.lib.stride_tricks.sliding_window_view(part, (SIDE, SIDE))
        cells = windows[::PITCH, ::PITCH].reshape(-1, SIDE, SIDE)
        faces = read_faces(cells, palette_of(cells[:, 2::4, 2::4].copy()))
        faces[faces == BARE] = UNSEEN
        codes[shown.within(asked)] = _with_decor_as_zeros(faces.reshape(shown.height, shown.width))
    return codes


def _with_decor_as_zeros(faces: Codes) -> Codes:
    """Replace decor with zeros. Decor is a picture that the site draws over 3x3 zeros."""
    art = faces == ART
    if art.any():
        # The middle of a piece of decor can look like anything, but a cell among eight zeros is a zero.
        faces[art | ((faces == UNSEEN) & (count_around(art | (faces == 0)) == 8))] = 0
    return faces
