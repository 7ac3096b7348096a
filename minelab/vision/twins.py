"""This module reads a digit of which the network is unsure, from the clues around all the cells that show it.

Cells that look the same are twins, and must hold the same digit. They are compared by their faces, which are
the middles of their looks (see `looks`).
"""

import numpy as np

from minelab.cells import UNSEEN, Codes, beside, count_around, is_clue
from minelab.vision.logic import ClueSolver
from minelab.vision.looks import distances, middles
from minelab.vision.network import FLAGGED, SIGHTS

_LEAST_TWINS, _MOST_FACES = 3, 4
_SURE = 0.97
_NEARNESS = 0.15  # Twins differ by less than this share of their contrast.


def named_twins(codes: Codes, chances: np.ndarray, seen: np.ndarray) -> np.ndarray | None:
    """Return new chances, which are certain for twins in doubt that only one likely digit fits.

    The result is None if no chance has changed.
    """
    codes, named, faces = codes.copy(), chances.copy(), middles(seen)
    digits = chances[..., 1:FLAGGED].sum(axis=-1)
    left = (codes == UNSEEN) & (digits > 0.2)
    for _ in range(_MOST_FACES):
        if np.count_nonzero(left) < _LEAST_TWINS:
            break
        twins = _commonest(faces, left)
        left &= ~twins
        is_open = digits[twins].mean() > 0.5 or beside(codes == 0)[twins].any()
        if np.count_nonzero(twins) >= _LEAST_TWINS and is_open:
            odds = chances[twins].mean(axis=0) * np.isin(range(SIGHTS), _fitting(codes, twins))
            if odds.max() > max(0.3, _SURE * odds.sum()):
                # A faint digit can pass for a twin of another, so each cell must have some chance of its own.
                twins &= chances[..., odds.argmax()] > 0.3 * digits
                codes[twins], named[twins] = odds.argmax(), np.eye(SIGHTS)[odds.argmax()]
    return None if (named == chances).all() else named


def _commonest(faces: np.ndarray, among: np.ndarray) -> np.ndarray:
    """Find the largest group of twins among the given cells."""
    some, twins = faces[among], among.copy()
    reach = _NEARNESS * some.std(axis=(1, 2)).mean(axis=1)
    tried = some[:: len(some) // 12 + 1]
    twins[among] = max((distances(some, face[None]) < reach for face in tried), key=np.count_nonzero)
    return twins


def _fitting(codes: Codes, twins: np.ndarray) -> list[int]:
    """Return the digits that all the twins could show without contradicting the clues."""
    room, found = 8 - count_around(is_clue(codes) | twins)[twins].max(), []
    for digit in range(1, room + 1):
        with ClueSolver(np.where(twins, digit, codes).astype(np.uint8)) as layouts:
            if layouts.allow():
                found.append(digit)
    return found
