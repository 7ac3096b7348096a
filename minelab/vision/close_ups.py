"""This module gives the network a closer look at a digit that it is unsure of.

A small digit is only a few pixels high in an ordinary patch.
"""

import numpy as np
from PIL import Image

from minelab.vision.lattice import Lattice, patches
from minelab.vision.network import FLAGGED, classify

_ZOOMS = (0.75, 0.6)  # the share of a cell's side that a close-up shows
_UNRIVALLED, _SURE, _TRACE = 0.97, 0.95, 0.2
_MOST_CLOSE_UPS = 200


def with_close_ups(image: Image.Image, lattice: Lattice, chances: np.ndarray) -> np.ndarray:
    """Return the chances, as [row, column, sight], changed where a close-up settles which digit a cell shows.

    A close-up counts only if the network is sure of it, and gave that digit some chance at first too.
    """
    chances, digits = chances.copy(), chances[..., :FLAGGED].sum(axis=-1)
    is_unsure = (digits > 0.5) & (chances[..., :FLAGGED].max(axis=-1) < _UNRIVALLED * digits)
    for row, column in np.argwhere(is_unsure)[:_MOST_CLOSE_UPS].tolist():
        close_ups = np.stack([_close_up(image, lattice, column + 0.5, row + 0.5, zoom) for zoom in _ZOOMS])
        closer = max(classify(close_ups)[:, :FLAGGED], key=np.max)
        if closer.max() > _SURE and chances[row, column, closer.argmax()] > _TRACE:
            chances[row, column, :FLAGGED] = closer * digits[row, column] / closer.sum()
    return chances


def _close_up(image: Image.Image, lattice: Lattice, x: float, y: float, zoom: float) -> np.ndarray:
    corners = *lattice.point(x - zoom / 2, y - zoom / 2), *lattice.point(x + zoom / 2, y + zoom / 2)
    return patches(image, Lattice.filling(corners, 1, 1))[0, 0]
