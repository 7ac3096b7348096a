"""This module says whether some cells are twins, which means that they show the very same glyph.

A face here is a patch without its margin. A glyph is drawn in ink, on a background that is called its ground.
"""

from itertools import product

import numpy as np
from scipy import ndimage

from minelab.vision.lattice import interiors

_MOST_UNLIKE = 0.25  # A glyph may differ from its twins by this share of its contrast.
_CONTRAST_FLOOR = 10  # These grey levels are added to a contrast, so that faint noise is not amplified.
_INK_PIXELS = 24  # The colour of a glyph's ink is the mean of this many of its strongest pixels.
_SPECK = 16  # A difference is averaged over this many pixels, so that a speck does not count.
_SHIFTS = list(product((-2, 0, 2), repeat=2))  # A lattice can drift from its cells by this many pixels.
_GLYPH = np.s_[:, 4:-4, 4:-4]
_GROUND = np.pad(np.pad(np.zeros((20, 16), bool), ((1, 1), (3, 3)), constant_values=True), 3)


def are_alike(patches: np.ndarray) -> np.ndarray:
    """Say which patches show the same glyph as most of the others. A single patch is like no other."""
    if len(patches) < 2:
        return np.zeros(len(patches), bool)
    ink, contrast = _inks(patches)
    found = _are_usual(interiors(patches) / np.float32(np.median(contrast) + _CONTRAST_FLOOR))
    # Some games dim a digit, or set it on a chequer, so the shape of the ink is enough.
    return found if found.all() else found | _are_usual(ink[..., None])


def _inks(patches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return how much of its glyph's ink each pixel holds, and each patch's contrast between ink and background."""
    faces = interiors(patches).astype(np.float32)
    change = faces - np.median(faces[:, _GROUND], axis=1)[:, None, None]
    middle = change[:, 4:-4, 7:-7].reshape(len(faces), -1, 3)
    strongest = np.argpartition(np.linalg.norm(middle, axis=-1), -_INK_PIXELS, axis=1)[:, -_INK_PIXELS:, None]
    colour = np.take_along_axis(middle, strongest, axis=1).mean(axis=1)
    contrast = np.linalg.norm(colour, axis=1) + 1e-3
    ink = np.einsum("nyxc,nc->nyx", change, colour / contrast[:, None] ** 2)
    return ink, contrast


def _are_usual(faces: np.ndarray) -> np.ndarray:
    """Say which faces of one value look like the median of them all. Two faces are compared with each other."""
    usual = np.median(faces, axis=0, keepdims=True) if len(faces) > 2 else faces[::-1]
    found = _difference(faces, usual) < _MOST_UNLIKE
    for shift in _SHIFTS:
        if found.all():
            break
        moved = ndimage.shift(faces[~found], (0, *shift, 0), order=0, mode="nearest")
        found[~found] = _difference(moved, usual if len(usual) == 1 else usual[~found]) < _MOST_UNLIKE
    return found


def _difference(these: np.ndarray, those: np.ndarray) -> np.ndarray:
    """Measure how far the faces differ where they differ most. A pixel may match any of the nine around it."""
    block = (1, 3, 3, 1)
    gaps = [
        np.maximum(one - ndimage.maximum_filter(other, block), ndimage.minimum_filter(other, block) - one)
        for one, other in ((these, those), (those, these))
    ]
    return _peak(np.maximum(*gaps).max(axis=-1)[_GLYPH])


def _peak(levels: np.ndarray) -> np.ndarray:
    return np.partition(levels.reshape(len(levels), -1), -_SPECK, axis=1)[:, -_SPECK:].mean(axis=1)
