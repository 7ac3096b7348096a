"""This module decides which cells the two networks have read for sure. The others are in doubt."""

import numpy as np
from scipy.ndimage import binary_dilation, label

from minelab.cells import FLAG, HIDDEN, MINE, QUESTION, UNSEEN, Codes, beside, is_clue
from minelab.vision import board_network
from minelab.vision.board_network import ZERO
from minelab.vision.network import BLANK_HIDDEN, FLAGGED, MINED, OTHER, PEN, QUERIED, SIGHTS
from minelab.vision.window import THUMBNAIL, Window

_CODE_OF_KIND = np.array([*range(9), FLAG, MINE, QUESTION, HIDDEN, 0, UNSEEN], np.uint8)
_TRACE, _LIKELY, _SURE, _CERTAIN = 0.1, 0.6, 0.88, 0.95  # These are chances that the networks give.
_SEVERAL = 3  # This many cells that are read as one digit support each other.
_SAME_LOOK = 8  # The thumbnails of twins differ by at most this many grey levels.
_MOST_UNCLEAR = 0.25  # At most this share of the digits may be unclear.
_MOST_GROUPS = 60  # A cell is compared with at most this many others.
_MOST_CROPPED = 0.22  # The picture may lack this share of a digit's cell.


def sure_codes(kind_chances: np.ndarray, seen: Window) -> Codes:
    """Return each cell's code, or UNSEEN, from the board network's chance of each kind."""
    if not (kind_chances[..., 1:FLAGGED].sum(axis=-1) > _TRACE).any():
        # An opening ends in digits, so on a board without any, every blank is hidden.
        kind_chances = kind_chances.copy()
        kind_chances[..., board_network.HIDDEN] += kind_chances[..., ZERO]
        kind_chances[..., ZERO] = 0
    best = kind_chances.argmax(axis=-1)
    codes = _CODE_OF_KIND[best]
    # Kinds that mean the same to the solver are not rivals.
    meanings = np.where(_CODE_OF_KIND == QUESTION, HIDDEN, _CODE_OF_KIND)
    is_same = meanings == meanings[best][..., None]
    own = (kind_chances * is_same).sum(axis=-1)
    # Twins must mean the same, so a cell is only as sure as its twins are.
    shared = (_mean_of_twins(kind_chances, seen) * is_same).sum(axis=-1)
    codes[(own < _LIKELY) | (shared < _SURE)] = UNSEEN
    digits = ((best > 0) & (best < FLAGGED)) | (seen.chances[..., 1:FLAGGED].sum(axis=-1) > _SURE)
    if np.count_nonzero(codes[digits] == UNSEEN) > max(_SEVERAL, _MOST_UNCLEAR * np.count_nonzero(digits)):
        codes[digits] = UNSEEN  # The digits are so hard to read that the rest may be wrong too.
    _doubt_unsupported(codes, shared, seen.chances)
    _doubt_changed(codes, seen)
    # A game that leaves its zeros blank opens the cells around them, so one of two such neighbours was misread.
    zeros, hidden = (best == ZERO) & (codes == 0), codes == HIDDEN
    codes[(zeros & binary_dilation(hidden)) | (hidden & binary_dilation(zeros))] = UNSEEN
    # An opening ends in digits, so blanks with none around them may be anything.
    areas, fenced = label(codes == 0)[0], beside(is_clue(codes) & (codes > 0))
    codes[zeros & ~np.isin(areas, areas[fenced])] = UNSEEN
    return codes


def _mean_of_twins(values: np.ndarray, seen: Window) -> np.ndarray:
    """Average the values over each of the largest groups of cells that look the same."""
    faces = seen.thumbnails[..., :3].reshape(-1, THUMBNAIL**2 * 3).astype(np.int16)
    sights = np.minimum(seen.chances[..., :SIGHTS].argmax(axis=-1), BLANK_HIDDEN).ravel()
    means = values.reshape(len(faces), -1).copy()
    left = np.random.default_rng(0).permutation(len(faces))
    for _ in range(_MOST_GROUPS):
        if len(left):
            are_twins = abs(faces[left] - faces[left[0]]).max(axis=1) <= _SAME_LOOK
            are_twins &= sights[left] == sights[left[0]]
            means[left[are_twins]] = means[left[are_twins]].mean(axis=0)
            left = left[~are_twins]
    return means.reshape(values.shape)


def _doubt_unsupported(codes: Codes, confidence: np.ndarray, chances: np.ndarray) -> None:
    """Put in doubt what the board network has guessed from the neighbours, where the cell itself does not show it."""
    for digit in np.unique(codes[is_clue(codes) & (codes > 0)]):
        same = codes == digit
        support, pen = chances[same, digit], chances[same, PEN]
        # An odd font weakens all the cells of a digit alike, but a pen's mark weakens only some.
        usual, usual_pen = (np.median(support), np.median(pen)) if len(pen) >= _SEVERAL else (_LIKELY, 0)
        is_weak = (support < _SURE * usual) & (usual > _TRACE)
        is_marked = (pen > usual_pen + 3 * _TRACE) & (support < _CERTAIN)
        codes[same] = np.where(is_weak | is_marked, UNSEEN, digit)
    for code, sight in (FLAG, FLAGGED), (MINE, MINED):
        codes[(codes == code) & (chances[..., sight] < _TRACE) & (confidence < _CERTAIN)] = UNSEEN
    shows_digit, shows_mark = (
        chances[..., some].max(axis=-1) > _SURE for some in (np.s_[1:FLAGGED], np.s_[FLAGGED : MINED + 1])
    )
    codes[shows_digit & ((codes == 0) | ~is_clue(codes))] = UNSEEN
    codes[shows_mark & np.isin(codes, (0, HIDDEN))] = UNSEEN
    hidden, blank = codes == HIDDEN, chances[..., QUERIED:OTHER].sum(axis=-1)
    odd, plain = hidden & (blank < _LIKELY), hidden & (blank > _SURE)
    if np.count_nonzero(odd) <= _SEVERAL < np.count_nonzero(plain):
        codes[odd] = UNSEEN  # These few show something that the other hidden cells lack.


def _doubt_changed(codes: Codes, seen: Window) -> None:
    """Put in doubt the clues that a pen or the picture's edge may have changed.

    A game draws a digit in the same way every time, so a digit that looks like no other of its value is suspect.
    """
    zeros, pen = codes == 0, seen.chances[..., PEN]
    if zeros.any():
        codes[zeros & (pen > np.median(pen[zeros]) + _LIKELY)] = UNSEEN
    codes[is_clue(codes) & (codes > 0) & (seen.room.min(axis=-1) < -_MOST_CROPPED)] = UNSEEN
    for digit in range(1, FLAGGED):
        if np.count_nonzero(same := codes == digit) >= _SEVERAL:
            middles = seen.thumbnails[same][:, 1:-1, 1:-1, :3].astype(np.int16)
            faces = middles.reshape(len(middles), -1)
            others = faces[:: len(faces) // _MOST_GROUPS + 1]
            # The nearest of the others may be the face itself, so the second nearest is taken.
            gaps = np.sort(abs(faces[:, None] - others).max(axis=-1), axis=1)[:, 1]
            codes[same] = np.where(gaps > 3 * (np.median(gaps) + _SAME_LOOK), UNSEEN, digit)
