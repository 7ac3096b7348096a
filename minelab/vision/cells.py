"""Reads the cells of a lattice that is known."""

from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy import ndimage

from minelab.cells import FLAG, HIDDEN, MINE, QUESTION, UNSEEN, Codes, beside, first_cell, is_clue
from minelab.vision.lattice import SIDES, Lattice, patches
from minelab.vision.logic import ClueSolver
from minelab.vision.looks import are_plain, colours, distances, grounds, looks, middles, rims
from minelab.vision.network import BLANK_HIDDEN, BLANK_OPEN, FLAGGED, classify
from minelab.vision.threads import one_thread
from minelab.vision.twins import named_twins

BLANK = 30  # in `glyphs`: hidden or a zero
_CODE_OF_GLYPH = np.array([*range(9), FLAG, MINE, QUESTION, BLANK], np.uint8)
_TRACE, _LIKELY, _SURE = 0.02, 0.75, 0.9
_CLEAR_LEAD = 0.8  # of the evidence that a blank area is open, or that it is hidden
_MOST_CONFLICTS, _MOST_CONFIRMED = 4, 60


class Cells(NamedTuple):
    """Each array is [row, column]."""

    codes: Codes  # UNSEEN where in doubt; question marks are QUESTION
    cut: str  # the sides, out of "LTRB", that the clues show to be no walls
    conflicts: int  # how many sets of clues contradicted one another, and are in doubt
    chances: np.ndarray  # the network's, [row, column, sight]
    looks: np.ndarray


@one_thread()
def read_cells(image: Image.Image, lattice: Lattice, cut: str = "") -> Cells:
    """What each cell of an RGB image shows. `cut` has the sides that are known to be no walls."""
    seen = patches(image, lattice)
    return interpret(classify(seen), looks(seen), cut)


def interpret(chances: np.ndarray, seen: np.ndarray, cut: str, marked: np.ndarray | None = None) -> Cells:
    """The same, from the network's chances and the cells' looks. A `marked` cell is read only if clues force it."""
    nothing = np.zeros(chances.shape[:2], bool)
    marked = nothing if marked is None else marked
    cells, confirmed = _interpreted(chances, seen, cut, marked, nothing)
    if not cells.conflicts and (named := named_twins(cells.codes, chances, seen)) is not None:
        again, also = _interpreted(named, seen, cut, marked, nothing)
        if not again.conflicts and again.cut == cells.cut:
            cells, confirmed, chances = again, also, named
    if confirmed.any() and (cells.codes == UNSEEN).any():  # the confirmed cells now vouch for their twins
        again = _interpreted(chances, seen, cut, marked, confirmed)[0]
        return cells if again.conflicts else again
    return cells


def _interpreted(
    chances: np.ndarray, seen: np.ndarray, cut: str, marked: np.ndarray, trusted: np.ndarray
) -> tuple[Cells, np.ndarray]:
    """Also the unclear cells in which the clues bore out the network's guess."""
    codes = _glyphs(chances, seen, trusted)
    codes[marked & ~trusted & (is_clue(codes) | (codes == BLANK))] = UNSEEN
    unclear = codes == UNSEEN
    with ClueSolver(codes) as layouts:
        conflicts = _doubt_conflicts(codes, layouts, None, "")
        zeros = _settle_blanks(codes, chances, seen, layouts, _walls(layouts, None, cut))
        walls = _walls(layouts, zeros, cut)
        conflicts += _doubt_conflicts(codes, layouts, zeros, walls)
        if not conflicts and np.count_nonzero(unclear) <= _MOST_CONFIRMED:
            by_zeros = beside(codes == 0)
            safe = by_zeros if layouts.allow(by_zeros, walls) else zeros
            for row, column in np.argwhere(unclear).tolist():
                # No wall is assumed here, since a side that the clues allow to be one may still be cut.
                mines, place = layouts.forced(row, column, safe, ""), (row, column)
                if not (marked[place] and np.isnan(mines).any()):
                    codes[place] = _confirmed(chances[place], mines, by_zeros[place])
    codes[_may_be_flags(codes, chances, seen)] = UNSEEN
    cut = "".join(side for side in SIDES if side not in walls)
    confirmed = (
        unclear & (codes == _CODE_OF_GLYPH[chances[..., :BLANK_HIDDEN].argmax(axis=-1)]) & (codes != 0)
    )
    return Cells(codes, cut, conflicts, chances, seen), confirmed


def _glyphs(chances: np.ndarray, seen: np.ndarray, trusted: np.ndarray) -> Codes:
    """A code, BLANK or UNSEEN. Where the network hesitates, the cells of which it is surer have a say."""
    blank = chances[..., BLANK_HIDDEN] + chances[..., BLANK_OPEN]
    merged = np.concatenate([chances[..., :BLANK_HIDDEN], blank[..., None]], axis=-1)
    guesses, confidence = _CODE_OF_GLYPH[merged.argmax(axis=-1)], merged.max(axis=-1)
    is_bare = _bare(chances, seen, blank)
    guesses[is_bare], confidence[is_bare | trusted] = BLANK, 1
    codes = np.where(confidence >= _LIKELY, guesses, UNSEEN).astype(np.uint8)
    sure, unsure, faces = confidence >= _SURE, confidence < _SURE, middles(seen)
    kinds = np.unique(guesses[sure])
    if len(kinds):
        apart = np.stack([distances(faces[unsure], faces[sure & (guesses == kind)]) for kind in kinds])
        nearness = apart.min(axis=0) / (faces[unsure].std(axis=(1, 2)).mean(axis=1) + 3)
        agrees = kinds[apart.argmin(axis=0)] == guesses[unsure]
        has_kin = np.isin(guesses[unsure], kinds)
        is_stray = has_kin & is_clue(guesses[unsure]) & (nearness > 0.8)
        is_twin = _CODE_OF_GLYPH == kinds[apart.argmin(axis=0), None]
        is_other = ~agrees & (nearness < 0.4) & (has_kin | (merged[unsure][is_twin] > 0.01))
        verdicts = [agrees & (nearness < 0.6) & (confidence[unsure] > 0.15), is_other | is_stray]
        codes[unsure] = np.select(verdicts, [guesses[unsure], np.uint8(UNSEEN)], codes[unsure])
    codes[(_are_like_other_digits(codes, faces) | _have_rivals(chances)) & is_clue(codes) & ~trusted] = UNSEEN
    flags = (codes == FLAG) & ~trusted
    if np.count_nonzero(flags) >= 4:  # no clue would contradict a false one
        odd = distances(faces[flags], np.median(faces[flags], axis=0, keepdims=True))
        codes[flags] = np.where(odd > 2 * np.median(odd) + 15, UNSEEN, FLAG)
    return codes


def _have_rivals(chances: np.ndarray) -> np.ndarray:
    """The cells in which the network hesitates between two digits.

    Faint or blurred digits all look much alike. So where it hesitates often, it has to be surer of the rest too.
    """
    digits = chances[..., :FLAGGED].sum(axis=-1)
    share = chances[..., :FLAGGED].max(axis=-1) / np.maximum(digits, 1e-6)
    is_blurred = np.count_nonzero(share[digits > 0.5] < 0.9) > 0.15 * np.count_nonzero(digits > 0.5)
    return share < (0.97 if is_blurred else 0.87)


def _are_like_other_digits(codes: Codes, faces: np.ndarray) -> np.ndarray:
    """The digits that are far nearer to the usual face of another than to that of their own."""
    found, digits = is_clue(codes), codes[is_clue(codes)]
    if len(kinds := np.unique(digits)):
        usual = [np.median(faces[codes == kind], axis=0, keepdims=True) for kind in kinds]
        apart = np.stack([distances(faces[found], face) for face in usual], axis=1)
        found[found] = apart.min(axis=1) < 0.6 * apart[digits[:, None] == kinds] - 1
    return found


def _bare(chances: np.ndarray, seen: np.ndarray, blank: np.ndarray) -> np.ndarray:
    """Plain cells, which to the network may be the page. In a colour that the board has not, they are covers."""
    plain = are_plain(seen) & (chances[..., :BLANK_HIDDEN].sum(axis=-1) < 0.3)
    digits = chances[..., :FLAGGED].sum(axis=-1) > _LIKELY
    known = np.concatenate([colours(seen[blank > _LIKELY]), grounds(seen[digits])])
    plain[plain] = distances(colours(seen[plain]), known) < 15
    return plain


def _walls(layouts: ClueSolver, zeros: np.ndarray | None, cut: str) -> str:
    return "".join(side for side in SIDES if side not in cut and layouts.allow(zeros, side))


def _doubt_conflicts(codes: Codes, layouts: ClueSolver, safe: np.ndarray | None, walls: str) -> int:
    for count in range(_MOST_CONFLICTS):
        clues = layouts.drop_conflict(safe, walls)
        if not clues:
            return count
        codes[tuple(np.transpose(clues))] = UNSEEN
    codes[:] = UNSEEN
    return _MOST_CONFLICTS


def _settle_blanks(
    codes: Codes, chances: np.ndarray, seen: np.ndarray, layouts: ClueSolver, walls: str
) -> np.ndarray:
    """Makes each blank hidden, a zero or a doubt, and returns the zeros.

    No hidden cell touches a zero, so each area of blanks is one or the other as a whole.
    """
    blank, clues = codes == BLANK, is_clue(codes)
    zeros = np.zeros_like(blank)
    if _prints_zeros(codes) or not clues.any():
        codes[blank] = np.where(beside(codes == 0)[blank], UNSEEN, HIDDEN)
        return zeros
    numbered, count = ndimage.label(blank, np.ones((3, 3)))
    areas = [numbered == number for number in range(1, count + 1)]
    by_cover = beside(np.isin(codes, (FLAG, MINE, QUESTION)))
    may_be_open = [by_cover[area].mean() < 0.1 and layouts.allow_zeros(area) for area in areas]
    hidden = blank & ~np.isin(numbered, 1 + np.flatnonzero(may_be_open))
    to_open = np.zeros(blank.shape)
    to_open[blank] = distances(rims(seen[blank]), rims(seen[clues]))
    if (
        areas and not hidden.any()
    ):  # then it is the area that is far less like the digits' ground than another
        apart = [np.median(to_open[area]) for area in areas]
        if max(apart) > max(25, 3 * min(apart)):
            hidden, may_be_open[np.argmax(apart)] = areas[np.argmax(apart)], False
    odds = np.log((chances[..., BLANK_OPEN] + 0.01) / (chances[..., BLANK_HIDDEN] + 0.01))

    def evidence(area: np.ndarray) -> float:
        """For its being open."""
        contact = np.count_nonzero(beside(area) & clues)
        found = (
            0.3 * np.median(odds[area]) + min(0.25 * contact, 3) - (1 if layouts.allow(area, walls) else 3)
        )
        if np.count_nonzero(area) == 1 and layouts.forced(*first_cell(area)[::-1], zeros, walls)[1, 1] == 0:
            found += 0.7  # it has a zero, open or not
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
    roomy = np.zeros_like(blank)
    for area in areas:
        if np.count_nonzero(area) >= 4 and layouts.allow(area):
            roomy |= area
    undecided = [area for area, may in zip(areas, may_be_open, strict=True) if may]
    for area in sorted(undecided, key=evidence, reverse=True):
        lead = evidence(area)
        looks_hidden = np.median(odds[area]) < -1 and np.median(to_open[area]) > 15
        is_fenced = clues[beside(area) & ~area].sum() >= 0.5 * np.count_nonzero(beside(area) & ~area)
        # The area's mines may not be blamed on another area that could just as well be the opening.
        rivals = roomy & (to_open < 3 * np.median(to_open[area]) + 8)
        is_possible = (
            is_fenced and not looks_hidden and layouts.allow_zeros(zeros | area, spoilt_digits | rivals)
        )
        if lead > _CLEAR_LEAD and is_possible:
            zeros |= area
        else:
            codes[area] = HIDDEN if lead < -_CLEAR_LEAD else UNSEEN
    if zeros.any():
        codes[codes == 0] = UNSEEN  # a game prints all its zeros, or none
    codes[(codes == 0) & beside(blank)] = UNSEEN
    codes[hidden], codes[zeros] = HIDDEN, 0
    # A zero would have opened the flagged cell beside it, so a digit may have been painted out there.
    codes[zeros & by_cover] = UNSEEN
    _doubt_misfits(codes, seen, hidden, zeros, to_open)
    return zeros & (codes == 0)


def _prints_zeros(codes: Codes) -> bool:
    """Whether this game prints its zeros. Its blanks are then hidden, so they touch no zero, as a pen's rings would."""
    zeros = codes == 0
    return bool(np.count_nonzero(zeros & ~beside(codes == BLANK)) >= max(2, np.count_nonzero(zeros) / 2))


def _doubt_misfits(
    codes: Codes, seen: np.ndarray, hidden: np.ndarray, zeros: np.ndarray, to_open: np.ndarray
) -> None:
    """Cells that look like the other kind than their area's: a game caught mid-move, or a clue misread."""
    if zeros.any():
        shades = colours(seen[zeros])
        codes[zeros] = np.where(distances(shades, np.median(shades, axis=0)[None]) > 40, UNSEEN, codes[zeros])
    if not hidden.any():
        return
    usual = np.quantile(to_open[hidden], 0.75)
    if usual > 8:
        codes[hidden & (to_open < 0.3 * usual)] = UNSEEN
    if zeros.any():
        typical = np.median(distances(seen[zeros], seen[codes == HIDDEN]))
        codes[zeros] = np.where(
            distances(seen[zeros], seen[codes == HIDDEN]) < 0.3 * typical, UNSEEN, codes[zeros]
        )


def _may_be_flags(codes: Codes, chances: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """Hidden cells with something on them that the others lack. Decor is strewn anywhere, and flags by clues."""
    odd, by_clues = codes == HIDDEN, beside(is_clue(codes))
    if odd.any():
        faces = middles(seen[odd])
        marks = middles(faces - np.median(faces, axis=0)).std(axis=(1, 2)).max(axis=1)
        odd[odd] = marks > 5 + 4 * np.median(marks)
    if not by_clues[odd].all():
        odd &= chances[..., FLAGGED] > _TRACE
    queried = codes == QUESTION  # many, and no flag: few people play so
    return odd | queried if np.count_nonzero(queried) >= 4 and FLAG not in codes else odd


def _confirmed(chances: np.ndarray, mines: np.ndarray, is_by_zero: bool) -> int:
    """What an unclear cell shows, if the other clues force it, and the network has nothing against it."""
    if mines[1, 1] == 1:
        return FLAG if chances.argmax() == FLAGGED else UNSEEN
    if np.isnan(mines).any():
        digit = int(chances.argmax())  # beside a zero it is a number, so only other numbers rival it
        is_clear = 0 < digit < FLAGGED and chances[digit] > max(_LIKELY, 0.97 * chances[:FLAGGED].sum())
        has_room = np.nansum(mines) <= digit <= np.count_nonzero(mines)
        return digit if is_by_zero and is_clear and has_room else UNSEEN
    clue = int(mines.sum())
    is_digit = clue > 0 and chances[:FLAGGED].sum() > 0.5 and chances[clue] > 0.05
    return clue if is_digit or (is_by_zero and clue == 0) else UNSEEN  # a zero opens its neighbours
