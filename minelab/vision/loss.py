"""This module tells the mines of a lost game from the dots that a pen or a finger leaves on a game in play."""

from typing import NamedTuple

import numpy as np

from minelab.cells import FLAG, HIDDEN, MINE, UNSEEN, Codes, beside, count_around, is_clue
from minelab.vision.lattice import BORDERS
from minelab.vision.marks import are_alike, share_a_tile

_SEVERAL = 3


class Loss(NamedTuple):
    is_lost: bool
    codes: Codes  # A mine that may be only a dot is UNSEEN.


def loss(codes: Codes, patches: np.ndarray, cut: str) -> Loss:
    """Say whether the picture shows a lost game, and put in doubt the mines that it does not prove.

    A lost game shows every mine that has no flag, so no clue may still need a hidden cell. There must also be
    several mines that look alike, or else mines whose whole tile was repainted. A dot leaves the tile around
    it as it was, so only a repainted cell stays a mine.
    """
    mines, clues = codes == MINE, is_clue(codes)
    if not mines.any():
        return Loss(False, codes)
    checked = clues.copy()
    for side in cut:
        checked[BORDERS[side]] = False
    shown, flags, doubts = (count_around(codes == code).astype(int) for code in (MINE, FLAG, UNSEEN))
    is_repainted = ~share_a_tile(patches[mines], patches[np.isin(codes, (HIDDEN, FLAG))])
    if np.count_nonzero(are_alike(patches[mines])) >= _SEVERAL:
        is_lost = (shown <= codes)[clues].all() and (codes <= shown + flags + doubts)[checked].all()
    else:
        is_clear = is_repainted.all() and not (beside(mines) & (codes == UNSEEN)).any()
        is_lost = is_clear and (checked & beside(mines)).any() and (codes == shown + flags)[checked].all()
    codes = codes.copy()
    codes[mines] = np.where(is_repainted & is_lost, MINE, UNSEEN)
    return Loss(bool(is_lost), codes)
