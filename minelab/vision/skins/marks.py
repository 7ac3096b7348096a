"""Finds the digits that a pen or a finger may have changed, by comparing the cells of one picture.

A game draws each digit the same way every time, and all its digits in one font. So a digit is believed if it looks like
the others of its value. A value that occurs only a few times must also match the commonest digit's height, use one
ink, and stand on an open cell.
"""

from itertools import product

import numpy as np
from scipy import ndimage

from minelab.vision.skins.looks import distances, interiors
from minelab.vision.skins.network import BLANK_HIDDEN, FLAGGED, OTHER

_TRACE, _SURE = 0.2, 0.9  # the network's chances
_MOST_UNLIKE = 0.25  # how far a digit may differ from its twins, as a share of its contrast
_COMMON = 6  # with so many twins, a digit is the game's own
_MOST_HEIGHT_GAP = 1.3  # pixels of a patch
_SAME_TILE = 10  # grey levels
_SPECK = 8  # a difference must cover so many pixels to count
_SHIFTS = list(product((-2, 0, 2), repeat=2))  # a lattice can drift from its cells by this much

_GLYPH = np.s_[:, 3:-3, 3:-3]
_GROUND = np.pad(np.pad(np.zeros((14, 12), bool), ((1, 1), (2, 2)), constant_values=True), 2)
_RIM = np.pad(np.zeros((14, 12), bool), ((3, 3), (4, 4)), constant_values=True)


def marked_digits(chances: np.ndarray, patches: np.ndarray) -> np.ndarray:
    """[row, column]: the cells that the network takes for digits, and that the picture does not bear out."""
    found = chances[..., :FLAGGED].sum(axis=-1) > _TRACE
    if not found.any():
        return found
    patches, blanks = patches[found], patches[chances[..., BLANK_HIDDEN:OTHER].sum(axis=-1) > 0.5]
    values, confidence = chances[found][:, :FLAGGED].argmax(axis=1), chances[found][:, :FLAGGED].max(axis=1)
    is_usual = np.zeros(len(values), bool)
    for value in np.unique(values):
        is_usual[values == value] = are_alike(patches[values == value])
    twins = np.bincount(values, is_usual)[values]
    is_commonest = values == np.bincount(values, confidence).argmax()
    ink, second_ink, _ = _inks(patches)
    heights = _heights(ink)
    is_out_of_style = (
        (abs(heights - np.median(heights[is_commonest], axis=0)).max(axis=1) > _MOST_HEIGHT_GAP)
        | (second_ink > 1.5 * np.median(second_ink[is_commonest]) + 0.12)
        | _stand_on_blanks(patches, is_commonest, blanks)
    )
    is_rare = (twins < _COMMON) & ~(is_commonest & is_usual)
    is_odd = np.where(twins >= 2, ~is_usual, confidence < _SURE)
    found[found] = is_odd | (is_rare & is_out_of_style)
    return found


def are_alike(patches: np.ndarray) -> np.ndarray:
    """Which of these patches show the same glyph as most of the others. A single patch is like no other."""
    if len(patches) < 2:
        return np.zeros(len(patches), bool)
    ink, _, contrast = _inks(patches)
    found = _are_usual(interiors(patches) / np.float32(np.median(contrast) + 10))
    # Some games dim a digit, or set it on a chequer, so the shape of the ink is enough.
    return found if found.all() else found | _are_usual(ink[..., None])


def share_a_tile(patches: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Which patches have, around their glyph, the very tile of one of the others."""
    return _rim_distances(patches, others) < _SAME_TILE


def _rim_distances(patches: np.ndarray, others: np.ndarray) -> np.ndarray:
    return distances(interiors(patches)[:, _RIM], interiors(others)[:, _RIM])


def _inks(patches: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each patch: how much of its main ink each pixel holds, how strong any second ink is, and its contrast."""
    faces = interiors(patches).astype(np.float32)
    change = faces - np.median(faces[:, _GROUND], axis=1)[:, None, None]
    middle = change[:, 3:-3, 5:-5].reshape(len(faces), -1, 3)
    strongest = np.argpartition(np.linalg.norm(middle, axis=-1), -12, axis=1)[:, -12:, None]
    colour = np.take_along_axis(middle, strongest, axis=1).mean(axis=1)
    contrast = np.linalg.norm(colour, axis=1) + 1e-3
    ink = np.einsum("nyxc,nc->nyx", change, colour / contrast[:, None] ** 2)
    # Sharpening leaves a little of the ink's opposite colour beside a stroke.
    rest = np.linalg.norm(change - np.maximum(ink, -0.15)[..., None] * colour[:, None, None], axis=-1)
    return ink, _peak(rest[_GLYPH]) / (contrast + 10), contrast


def _are_usual(faces: np.ndarray) -> np.ndarray:
    """Which faces of one value look like the median of them all. Two faces are compared with each other."""
    usual = np.median(faces, axis=0, keepdims=True) if len(faces) > 2 else faces[::-1]
    found = _difference(faces, usual) < _MOST_UNLIKE
    for shift in _SHIFTS:
        if found.all():
            break
        moved = ndimage.shift(faces[~found], (0, *shift, 0), order=0, mode="nearest")
        found[~found] = _difference(moved, usual if len(usual) == 1 else usual[~found]) < _MOST_UNLIKE
    return found


def _difference(these: np.ndarray, those: np.ndarray) -> np.ndarray:
    """How far the faces differ where they differ most. A pixel may match any of the nine around its place."""
    block = (1, 3, 3, 1)
    gaps = [
        np.maximum(one - ndimage.maximum_filter(other, block), ndimage.minimum_filter(other, block) - one)
        for one, other in ((these, those), (those, these))
    ]
    return _peak(np.maximum(*gaps).max(axis=-1)[_GLYPH])


def _peak(levels: np.ndarray) -> np.ndarray:
    return np.partition(levels.reshape(len(levels), -1), -_SPECK, axis=1)[:, -_SPECK:].mean(axis=1)


def _heights(ink: np.ndarray) -> np.ndarray:
    """[face, 2]: how many pixels the ink reaches above the middle, and below it."""
    edges = np.maximum(
        ink[:, :, [3, -4]].min(axis=2, keepdims=True), 0
    )  # a tile's edge crosses the whole face
    inked = np.clip(((ink[:, :, 4:-4] - edges).max(axis=2) - 0.25) / 0.3, 0, 1)
    halves = np.stack([inked[:, 1:10], inked[:, 18:9:-1]], axis=1)
    return np.maximum.accumulate(halves, axis=2).sum(axis=2)


def _stand_on_blanks(patches: np.ndarray, is_commonest: np.ndarray, blanks: np.ndarray) -> np.ndarray:
    """Which patches have the tile of a blank cell, and not that of the commonest digit."""
    to_blank, to_digit = _rim_distances(patches, blanks), _rim_distances(patches, patches[is_commonest])
    return (to_blank < _SAME_TILE) & (to_digit > 2 * to_blank + 3)
