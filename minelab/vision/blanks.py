"""This module decides whether each blank cell is hidden or is an open zero.

A blank is a cell that shows no digit, flag, mine or question mark. Games draw the two kinds in too many ways
for the network alone to tell them apart. So the clues and the looks of the other cells are used as well.
Throughout, `seen` holds the looks (see `looks`), and `to_open` is the distance from a blank's rim to the
nearest rim of a clue.
"""

import numpy as np
from scipy import ndimage

from minelab.cells import FLAG, HIDDEN, MINE, QUESTION, UNSEEN, Codes, beside, first_cell, is_clue
from minelab.vision.logic import ClueSolver
from minelab.vision.looks import colours, distances, grounds, rims
from minelab.vision.network import BLANK_HIDDEN, BLANK_OPEN, FLAGGED

BLANK = 30  # A blank has this code until it is settled.
_SURE = 0.9  # The network is sure at this chance.
_CLEAR_LEAD = 0.8  # An area is open if its evidence is above this, and hidden if it is below the negative.
_MOST_BY_FLAGS = 0.1  # In an opening, less than this share of cells touches a flag, mine or question mark.
_LEAST_RIVAL = 4  # An area needs this many cells to compete with another for being the opening.
# A rival's rims may be this much less like the digits' than the area's are.
_RIVAL_FACTOR, _RIVAL_SLACK = 3, 8
_HIDDEN_ODDS = -1  # Below these log odds of being open, the network takes an area for hidden.
_UNLIKE_OPEN = 15  # A rim that is this many grey levels from every digit's rim does not look open.
_LEAST_FENCE = 0.5  # At least this share of the cells around an opening must be clues.
_SAME_GROUND = 12  # Two grounds within this many grey levels are the same.
_ODD_ZERO = 40  # A zero is doubted if its colour is this many grey levels from the usual zero's.
# A blank is doubted if its distance to the other kind is below this share of the usual one.
_LIKE_OTHER_KIND = 0.3


def settle_blanks(
    codes: Codes, chances: np.ndarray, seen: np.ndarray, layouts: ClueSolver, walls: str
) -> np.ndarray:
    """Change each BLANK in `codes` to HIDDEN, 0 or UNSEEN, and return a mask of the new zeros.

    No hidden cell touches a zero. So each connected area of blanks is either all hidden or all open.
    """
    blank, clues = codes == BLANK, is_clue(codes)
    zeros = np.zeros_like(blank)
    if _prints_zeros(codes) or not clues.any():
        codes[blank] = np.where(beside(codes == 0)[blank], UNSEEN, HIDDEN)
        return zeros
    numbered, count = ndimage.label(blank, np.ones((3, 3)))
    areas = [numbered == number for number in range(1, count + 1)]
    by_cover = beside(np.isin(codes, (FLAG, MINE, QUESTION)))
    may_be_open = [by_cover[area].mean() < _MOST_BY_FLAGS and layouts.allow_zeros(area) for area in areas]
    hidden = blank & ~np.isin(numbered, 1 + np.flatnonzero(may_be_open))
    to_open = np.zeros(blank.shape)
    to_open[blank] = distances(rims(seen[blank]), rims(seen[clues]))
    if areas and not hidden.any():
        # The clues prove no area hidden, so one that is far less like the open cells than another is taken for it.
        apart = [np.median(to_open[area]) for area in areas]
        if max(apart) > max(25, 3 * min(apart)):
            hidden, may_be_open[np.argmax(apart)] = areas[np.argmax(apart)], False
    odds = np.log((chances[..., BLANK_OPEN] + 0.01) / (chances[..., BLANK_HIDDEN] + 0.01))

    def evidence(area: np.ndarray) -> float:
        """Score an area. The score is positive if the area seems open, and negative if it seems hidden."""
        contact = np.count_nonzero(beside(area) & clues)
        found = (
            0.3 * np.median(odds[area]) + min(0.25 * contact, 3) - (1 if layouts.allow(area, walls) else 3)
        )
        if np.count_nonzero(area) == 1 and layouts.forced(*first_cell(area)[::-1], zeros, walls)[1, 1] == 0:
            found += 0.7  # The cell has no mine around it, whether it is open or not.
        if hidden.any():
            to_hidden = np.median(distances(seen[area], seen[hidden]))
            to_zero = np.median(distances(seen[area], seen[zeros]) if zeros.any() else to_open[area])
            yardstick = min(to_zero, np.median(to_open[hidden]), 6 if contact >= 6 else np.inf)
            found += 2 * np.log((to_hidden + 1.5) / (yardstick + 1.5))
        elif zeros.any():
            found += 2 * np.log(8 / (np.median(distances(seen[area], seen[zeros])) + 1.5))
        return float(found)

    # A hidden area would pass for an opening if its mines could be blamed on digits that a pen has spoilt.
    spoilt_digits = (codes == UNSEEN) & (chances[..., 1:FLAGGED].sum(axis=-1) > _SURE)
    # A letter on a hidden cell is no such digit, and its ground gives it away.
    spoilt_digits[spoilt_digits] = (
        distances(grounds(seen[spoilt_digits]), grounds(seen[clues])) < _SAME_GROUND
    )
    roomy = np.zeros_like(blank)
    for area in areas:
        if np.count_nonzero(area) >= _LEAST_RIVAL and layouts.allow(area):
            roomy |= area
    undecided = [area for area, may in zip(areas, may_be_open, strict=True) if may]
    for area in sorted(undecided, key=evidence, reverse=True):
        lead = evidence(area)
        looks_hidden = np.median(odds[area]) < _HIDDEN_ODDS and np.median(to_open[area]) > _UNLIKE_OPEN
        is_fenced = clues[beside(area) & ~area].sum() >= _LEAST_FENCE * np.count_nonzero(beside(area) & ~area)
        # The area's mines may not be blamed on another area that could just as well be the opening.
        rivals = roomy & (to_open < _RIVAL_FACTOR * np.median(to_open[area]) + _RIVAL_SLACK)
        is_possible = (
            is_fenced and not looks_hidden and layouts.allow_zeros(zeros | area, spoilt_digits | rivals)
        )
        if lead > _CLEAR_LEAD and is_possible:
            zeros |= area
        else:
            codes[area] = HIDDEN if lead < -_CLEAR_LEAD else UNSEEN
    if zeros.any():
        codes[codes == 0] = UNSEEN  # A game prints all its zeros or none, so these were misread.
    codes[(codes == 0) & beside(blank)] = UNSEEN
    codes[hidden], codes[zeros] = HIDDEN, 0
    # A zero would have opened the flagged cell beside it, so a digit may have been painted out there.
    codes[zeros & by_cover] = UNSEEN
    _doubt_misfits(codes, seen, hidden, zeros, to_open)
    return zeros & (codes == 0)


def _prints_zeros(codes: Codes) -> bool:
    """Say whether this game prints its zeros.

    The blanks of such a game are hidden, so its zeros do not touch them. Rings that were drawn with a pen
    would.
    """
    zeros = codes == 0
    return bool(np.count_nonzero(zeros & ~beside(codes == BLANK)) >= max(2, np.count_nonzero(zeros) / 2))


def _doubt_misfits(
    codes: Codes, seen: np.ndarray, hidden: np.ndarray, zeros: np.ndarray, to_open: np.ndarray
) -> None:
    """Put in doubt the hidden cells that look open, and the zeros that do not look like zeros.

    They occur when the picture was taken during a move, or when a clue was misread.
    """
    if zeros.any():
        shades = colours(seen[zeros])
        codes[zeros] = np.where(
            distances(shades, np.median(shades, axis=0)[None]) > _ODD_ZERO, UNSEEN, codes[zeros]
        )
    if not hidden.any():
        return
    usual = np.quantile(to_open[hidden], 0.75)
    if usual > 8:
        codes[hidden & (to_open < _LIKE_OTHER_KIND * usual)] = UNSEEN
    if zeros.any():
        typical = np.median(distances(seen[zeros], seen[codes == HIDDEN]))
        codes[zeros] = np.where(
            distances(seen[zeros], seen[codes == HIDDEN]) < _LIKE_OTHER_KIND * typical, UNSEEN, codes[zeros]
        )
