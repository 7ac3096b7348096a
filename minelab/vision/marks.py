"""This module finds the digits that a pen or a finger may have changed, by comparing the cells of one picture.

A game draws each digit the same way every time, and all its digits in one font. So a digit is believed if it
looks like the others of its value, which are its twins. A value that occurs only a few times must also match
the commonest digit's height, stand on an open cell, and show the network no trace of a pen.

A face here is a patch without its margin. A glyph is drawn in ink, on a background that is called its tile.
"""

from itertools import product

import numpy as np
from scipy import ndimage

from minelab.cells import MINE, Codes, beside
from minelab.vision.looks import distances, interiors
from minelab.vision.network import BLANK_HIDDEN, FLAGGED, OTHER, PEN, judge

_TRACE, _LIKELY, _SURE = 0.2, 0.5, 0.9  # These are chances that the network gives.
_PEN_FACTOR, _PEN_SLACK = (
    3,
    0.1,
)  # A digit is marked if its chance of a pen is this far above its value's usual one.
_MOST_UNLIKE = 0.25  # A digit may differ from its twins by this share of its contrast.
_CONTRAST_FLOOR = (
    10  # These grey levels are added to a contrast, so that noise in faint digits is not amplified.
)
_COMMON = 6  # A digit with this many twins was drawn by the game.
_MOST_HEIGHT_GAP = 2  # Digits of one font differ in height by at most this many pixels of a patch.
_SAME_TILE = 10  # Rims that differ by fewer grey levels than this show the same tile.
_TILE_FACTOR, _TILE_SLACK = (
    2,
    3,
)  # A rim must be this much further from one tile than from another to tell them apart.
_INK_PIXELS = 12  # The colour of a glyph's ink is the mean of this many of its strongest pixels.
_LEAST_INK, _INK_RAMP = (
    0.25,
    0.3,
)  # A row starts to count as inked at the first share, and fully so much above it.
_SPECK = 8  # A difference is averaged over this many pixels, so that a speck does not count.
_SHIFTS = list(product((-2, 0, 2), repeat=2))  # A lattice can drift from its cells by this many pixels.

_GLYPH = np.s_[:, 3:-3, 3:-3]
_GROUND = np.pad(np.pad(np.zeros((14, 12), bool), ((1, 1), (2, 2)), constant_values=True), 2)
_RIM = np.pad(np.zeros((14, 12), bool), ((3, 3), (4, 4)), constant_values=True)


def marked_cells(chances: np.ndarray, pen_chances: np.ndarray, patches: np.ndarray) -> np.ndarray:
    """Find the digits and blanks that may be something else under a mark, as a [row, column] mask."""
    blanks = (pen_chances > _TRACE) & (chances[..., BLANK_HIDDEN:OTHER].sum(axis=-1) > _TRACE)
    is_pattern = are_alike(patches[blanks])
    if np.count_nonzero(is_pattern) >= 2 * _COMMON:  # So many equal marks are a pattern on the game's tiles.
        blanks[blanks] = ~is_pattern
    return blanks | _marked_digits(chances, pen_chances, patches)


def _marked_digits(chances: np.ndarray, pen_chances: np.ndarray, patches: np.ndarray) -> np.ndarray:
    """Find the cells that the network takes for digits, but that do not match the picture's other digits."""
    found = chances[..., :FLAGGED].sum(axis=-1) > _TRACE
    if not found.any():
        return found
    patches, blanks = patches[found], patches[chances[..., BLANK_HIDDEN:OTHER].sum(axis=-1) > _LIKELY]
    values, confidence = chances[found][:, :FLAGGED].argmax(axis=1), chances[found][:, :FLAGGED].max(axis=1)
    is_usual, usual_pen, pen = np.zeros(len(values), bool), np.zeros(len(values)), pen_chances[found]
    for value in np.unique(values):
        same = values == value
        is_usual[same], usual_pen[same] = are_alike(patches[same]), np.median(pen[same])
    twins = np.bincount(values, is_usual)[values]
    is_commonest = values == np.bincount(values, confidence).argmax()
    heights = _heights(_inks(patches)[0])
    height_gaps = abs(heights - np.median(heights[is_commonest], axis=0)).max(axis=1)
    is_out_of_style = (height_gaps > _MOST_HEIGHT_GAP) | _stand_on_blanks(patches, is_commonest, blanks)
    is_rare = twins < _COMMON
    is_marked = np.where(twins >= 2, ~is_usual, confidence < _SURE)
    is_marked |= is_rare & is_out_of_style & ~(is_commonest & is_usual)
    found[found] = is_marked | (is_rare & (pen > _TRACE)) | (pen > _PEN_FACTOR * usual_pen + _PEN_SLACK)
    return found


def misshapen_digits(codes: Codes, patches: np.ndarray) -> np.ndarray:
    """Find the digits that were read by colour and whose shape does not fit, as a [row, column] mask.

    A pen can give a digit the colour of another, and so can another game. So a digit is rejected if the
    network is sure that it is another digit. If a digit is unlike its twins, a low chance or a pen's mark is
    enough.
    """
    found = np.zeros(codes.shape, bool)
    by_blasts = beside(codes == MINE)  # An explosion's spikes look like ink.
    for value in range(1, FLAGGED):
        same = codes == value
        cells = patches[same]
        chances = judge(cells)
        is_odd = ~are_alike(cells) if len(cells) > 2 else np.ones(len(cells), bool)
        is_other = np.delete(chances[:, :FLAGGED], value, axis=1).max(axis=1) > _SURE
        is_unlikely = chances[:, value] < _TRACE * chances[:, :FLAGGED].sum(axis=1)
        has_ink = chances[:, PEN] > np.where(by_blasts[same], 0.96, 0.5)
        found[same] = is_other | (is_odd & (is_unlikely | has_ink))
    return found


def are_alike(patches: np.ndarray) -> np.ndarray:
    """Say which patches show the same glyph as most of the others. A single patch is like no other."""
    if len(patches) < 2:
        return np.zeros(len(patches), bool)
    ink, contrast = _inks(patches)
    found = _are_usual(interiors(patches) / np.float32(np.median(contrast) + _CONTRAST_FLOOR))
    # Some games dim a digit, or set it on a chequer, so the shape of the ink is enough.
    return found if found.all() else found | _are_usual(ink[..., None])


def share_a_tile(patches: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Say which patches have, around their glyph, the same tile as one of the others."""
    return _rim_distances(patches, others) < _SAME_TILE


def _rim_distances(patches: np.ndarray, others: np.ndarray) -> np.ndarray:
    return distances(interiors(patches)[:, _RIM], interiors(others)[:, _RIM])


def _inks(patches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return how much of its glyph's ink each pixel holds, and each patch's contrast between ink and background."""
    faces = interiors(patches).astype(np.float32)
    change = faces - np.median(faces[:, _GROUND], axis=1)[:, None, None]
    middle = change[:, 3:-3, 5:-5].reshape(len(faces), -1, 3)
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


def _heights(ink: np.ndarray) -> np.ndarray:
    """Return how many pixels the ink reaches above the middle and below it, as [face, 2]."""
    # A tile's edge crosses the whole cell, so what also shows at both sides is not ink.
    edges = np.maximum(ink[:, :, [3, -4]].min(axis=2, keepdims=True), 0)
    inked = np.clip(((ink[:, :, 4:-4] - edges).max(axis=2) - _LEAST_INK) / _INK_RAMP, 0, 1)
    halves = np.stack([inked[:, 1:10], inked[:, 18:9:-1]], axis=1)
    return np.maximum.accumulate(halves, axis=2).sum(axis=2)


def _stand_on_blanks(patches: np.ndarray, is_commonest: np.ndarray, blanks: np.ndarray) -> np.ndarray:
    """Say which patches have the tile of a blank cell, and not that of the commonest digit."""
    to_blank, to_digit = _rim_distances(patches, blanks), _rim_distances(patches, patches[is_commonest])
    return (to_blank < _SAME_TILE) & (to_digit > _TILE_FACTOR * to_blank + _TILE_SLACK)
