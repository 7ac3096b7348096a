"""This module reads the cells of a board whose lattice is known.

The network gives each cell a chance for each sight (see `network`). Its guesses are then checked against the
looks of the other cells (see `looks`), and against the clues. A cell that fails a check is left in doubt.
Twins are cells that look the same. Throughout, `seen` holds the looks, and a face is the middle of a look.
"""

from typing import NamedTuple

import numpy as np
from PIL import Image

from minelab.cells import FLAG, HIDDEN, MINE, QUESTION, UNSEEN, Codes, beside, is_clue
from minelab.vision.blanks import BLANK, settle_blanks
from minelab.vision.close_ups import with_close_ups
from minelab.vision.lattice import SIDES, Lattice, patches
from minelab.vision.logic import ClueSolver
from minelab.vision.looks import are_plain, colours, distances, grounds, looks, middles
from minelab.vision.marks import marked_cells
from minelab.vision.network import BLANK_HIDDEN, BLANK_OPEN, FLAGGED, PEN, SIGHTS, judge
from minelab.vision.threads import one_thread
from minelab.vision.twins import named_twins

_CODE_OF_GLYPH = np.array([*range(9), FLAG, MINE, QUESTION, BLANK], np.uint8)
_TRACE, _LIKELY, _SURE = 0.02, 0.75, 0.9  # These are chances that the network gives.
_MOST_CONFLICTS = 4  # With this many contradictions, every cell is in doubt.
_MOST_CONFIRMED = 60  # With more unclear cells than this, none is checked against the clues.
_DIGIT = 0.5  # A cell counts as a digit if the chances of all the digits add up to more than this.
# A digit's share is its part of the chance of all the digits.
_HESITANT_SHARE = 0.9  # Below this share, the network hesitates.
_MOST_HESITANT = (
    0.15  # A picture counts as blurred if the network hesitates on more than this part of its digits.
)
_LEAST_SHARE, _CLEAR_SHARE = 0.87, 0.97  # A digit needs the first share, or the second if it is hard to read.


class Cells(NamedTuple):
    """This is the reading of a board's cells. Each array is indexed by [row, column]."""

    codes: Codes  # A cell in doubt is UNSEEN, and a question mark is QUESTION.
    cut: str  # These sides, out of "LTRB", are known not to be walls.
    conflicts: int  # This many sets of clues were contradictory, and are now in doubt.
    chances: np.ndarray  # These are the network's chances, as [row, column, sight].
    looks: np.ndarray


@one_thread()
def read_cells(image: Image.Image, lattice: Lattice, cut: str = "", doubts_marks: bool = False) -> Cells:
    """Read what each cell of an RGB image shows. `cut` names the sides that are known not to be walls.

    With `doubts_marks`, a cell that a pen may have changed is left in doubt.
    """
    seen = patches(image, lattice)
    judged = judge(seen)
    chances = with_close_ups(image, lattice, judged[..., :SIGHTS])
    marked = marked_cells(chances, judged[..., PEN], seen) if doubts_marks else None
    return interpret(chances, looks(seen), cut, marked)


def interpret(chances: np.ndarray, seen: np.ndarray, cut: str, marked: np.ndarray | None = None) -> Cells:
    """Read the cells from the network's chances and the cells' looks.

    A pen may have changed the cells in `marked`, so each of them is read only if the clues force its value.
    """
    nothing = np.zeros(chances.shape[:2], bool)
    marked = nothing if marked is None else marked
    cells, confirmed = _interpreted(chances, seen, cut, marked, nothing)
    if not cells.conflicts and (named := named_twins(cells.codes, chances, seen)) is not None:
        again, also = _interpreted(named, seen, cut, marked, nothing)
        if not again.conflicts and again.cut == cells.cut:
            cells, confirmed, chances = again, also, named
    if confirmed.any() and (cells.codes == UNSEEN).any():  # Confirmed cells help to read their twins.
        again = _interpreted(chances, seen, cut, marked, confirmed)[0]
        return cells if again.conflicts else again
    return cells


def _interpreted(
    chances: np.ndarray, seen: np.ndarray, cut: str, marked: np.ndarray, trusted: np.ndarray
) -> tuple[Cells, np.ndarray]:
    """Read the cells once. Also return the unclear cells in which the clues confirmed the network's guess."""
    codes = _glyphs(chances, seen, trusted)
    codes[marked & ~trusted & (is_clue(codes) | (codes == BLANK))] = UNSEEN
    unclear = codes == UNSEEN
    with ClueSolver(codes) as layouts:
        conflicts = _doubt_conflicts(codes, layouts, None, "")
        zeros = settle_blanks(codes, chances, seen, layouts, _walls(layouts, None, cut))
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
    """Give each cell a code, BLANK or UNSEEN.

    A cell of which the network is unsure is compared with the cells of which it is sure.
    """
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
    if np.count_nonzero(flags) >= 4:  # No clue would contradict a false flag, so flags are compared.
        odd = distances(faces[flags], np.median(faces[flags], axis=0, keepdims=True))
        codes[flags] = np.where(odd > 2 * np.median(odd) + 15, UNSEEN, FLAG)
    return codes


def _have_rivals(chances: np.ndarray) -> np.ndarray:
    """Find the cells in which the network hesitates between two digits.

    Faint or blurred digits all look much alike. So if the network hesitates often, it must be surer of the
    rest too.
    """
    digits = chances[..., :FLAGGED].sum(axis=-1)
    share = chances[..., :FLAGGED].max(axis=-1) / np.maximum(digits, 1e-6)
    is_blurred = np.count_nonzero(
        share[digits > _DIGIT] < _HESITANT_SHARE
    ) > _MOST_HESITANT * np.count_nonzero(digits > _DIGIT)
    return share < (_CLEAR_SHARE if is_blurred else _LEAST_SHARE)


def _are_like_other_digits(codes: Codes, faces: np.ndarray) -> np.ndarray:
    """Find the digits that look much more like another value's usual face than like their own."""
    found, digits = is_clue(codes), codes[is_clue(codes)]
    if len(kinds := np.unique(digits)):
        usual = [np.median(faces[codes == kind], axis=0, keepdims=True) for kind in kinds]
        apart = np.stack([distances(faces[found], face) for face in usual], axis=1)
        found[found] = apart.min(axis=1) < 0.6 * apart[digits[:, None] == kinds] - 1
    return found


def _bare(chances: np.ndarray, seen: np.ndarray, blank: np.ndarray) -> np.ndarray:
    """Find the plain cells that are blanks, although the network may take them for the page around the board.

    A plain cell in a colour that the board does not use is left out, because something covers it.
    """
    plain = are_plain(seen) & (chances[..., :BLANK_HIDDEN].sum(axis=-1) < 0.3)
    digits = chances[..., :FLAGGED].sum(axis=-1) > _LIKELY
    known = np.concatenate([colours(seen[blank > _LIKELY]), grounds(seen[digits])])
    plain[plain] = distances(colours(seen[plain]), known) < 15
    return plain


def _walls(layouts: ClueSolver, zeros: np.ndarray | None, cut: str) -> str:
    """Return the sides that the clues allow to be walls."""
    return "".join(side for side in SIDES if side not in cut and layouts.allow(zeros, side))


def _doubt_conflicts(codes: Codes, layouts: ClueSolver, safe: np.ndarray | None, walls: str) -> int:
    """Put the clues that contradict one another in doubt, and return the number of contradictions."""
    for count in range(_MOST_CONFLICTS):
        clues = layouts.drop_conflict(safe, walls)
        if not clues:
            return count
        codes[tuple(np.transpose(clues))] = UNSEEN
    codes[:] = UNSEEN
    return _MOST_CONFLICTS


def _may_be_flags(codes: Codes, chances: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """Find the cells that may be flags which the network missed.

    These are mostly hidden cells that show something the others lack. Decoration can lie anywhere, but flags
    lie beside clues. So if some odd cells are far from the clues, the network must also see a trace of a
    flag.
    """
    odd, by_clues = codes == HIDDEN, beside(is_clue(codes))
    if odd.any():
        faces = middles(seen[odd])
        marks = middles(faces - np.median(faces, axis=0)).std(axis=(1, 2)).max(axis=1)
        odd[odd] = marks > 5 + 4 * np.median(marks)
    if not by_clues[odd].all():
        odd &= chances[..., FLAGGED] > _TRACE
    # Few people use many question marks and no flag, so those are probably misread flags.
    queried = codes == QUESTION
    return odd | queried if np.count_nonzero(queried) >= 4 and FLAG not in codes else odd


def _confirmed(chances: np.ndarray, mines: np.ndarray, is_by_zero: bool) -> int:
    """Return the code of an unclear cell if the clues support it and the network allows it, or else UNSEEN.

    `mines` is the 3x3 block that `ClueSolver.forced` gives for the cell.
    """
    if mines[1, 1] == 1:
        return FLAG if chances.argmax() == FLAGGED else UNSEEN
    if np.isnan(mines).any():
        digit = int(chances.argmax())  # A cell beside a zero is open, so only other digits compete.
        is_clear = 0 < digit < FLAGGED and chances[digit] > max(
            _LIKELY, _CLEAR_SHARE * chances[:FLAGGED].sum()
        )
        has_room = np.nansum(mines) <= digit <= np.count_nonzero(mines)
        return digit if is_by_zero and is_clear and has_room else UNSEEN
    clue = int(mines.sum())
    is_digit = clue > 0 and chances[:FLAGGED].sum() > 0.5 and chances[clue] > 0.05
    return clue if is_digit or (is_by_zero and clue == 0) else UNSEEN  # A zero opens its neighbours.
