"""This module finds how far a board reaches.

It starts from a seed, which is a small grid of cells inside the board, and adds one row or column at a time.
`lines` judges whether a line belongs to the board, and `edges` judges what lies beyond each side.
"""

from typing import NamedTuple

import numpy as np
from PIL import Image

from minelab.cells import HIDDEN, UNSEEN, Region, is_clue
from minelab.vision.cells import Cells, interpret
from minelab.vision.edges import Beyond, judge_side, shows_edge, would_pass
from minelab.vision.field import Field
from minelab.vision.finding import merits
from minelab.vision.lattice import SIDES, Lattice
from minelab.vision.lines import (
    ENOUGH,
    LIKELY,
    SURE,
    TRACE,
    belonging,
    cell_colours,
    is_bounded,
    is_divided,
    is_featureless,
    is_open_ground,
    line_at,
)
from minelab.vision.looks import are_plain
from minelab.vision.marks import marked_cells
from minelab.vision.network import FLAGGED, OTHER

_LEAST_SIDE = 3  # A board has at least this many rows and columns.
MOST_CELLS = 20_000  # A larger grid is not taken for a board, so that a huge chequer is refused quickly.
_MOST_COVERED = 0.3  # If more than this share of a border line is covered, the board is cut before that line.


class Extent(NamedTuple):
    """An extent is a board that was grown from a seed. Its merit is the sum of its cells' `finding.merits`."""

    lattice: Lattice
    cells: Cells
    unknown: str  # The picture does not tell whether these sides are walls.
    merit: float


def extent(image: Image.Image, seed: Lattice) -> Extent | None:
    """Grow a seed into a board and read it. Return None if the result is too small or too large for a board."""
    field = Field(image, seed)
    corners = Region(0, 0, seed.columns - 1, seed.rows - 1).cells()
    squares = [square for x, y in corners if field.holds(square := Region(x, y, 2, 2))]
    if not squares:
        return None
    field.chances(field.whole.overlap(Region(0, 0, seed.columns, seed.rows)))
    region = _grown(field, max(squares, key=lambda square: merits(field.chances(square)).sum()))
    if region.area > MOST_CELLS:
        return None
    cells = _read(field, region, "")
    for side in cells.cut:  # The clues count mines there, so plain or covered cells belong to the board.
        line = line_at(region, side)
        if field.holds(line) and (
            are_plain(field.looks(line)).mean() > ENOUGH or belonging(field, line, region, side) > TRACE
        ):
            region = region.union(line)
    if region.area > cells.codes.size:
        cells = _read(field, region := _grown(field, region), "")
    grown, beyond = region, {}
    region, covered = _trimmed(field, region, cells)
    if min(region.width, region.height) < _LEAST_SIDE:
        return None
    for side in SIDES:
        is_open = is_clue(cells.codes[line_at(region, side, 0).within(grown)]).all()
        blanks = cells.looks[np.isin(cells.codes, (HIDDEN, 0) if is_open else HIDDEN)]
        is_unknown = side in covered or would_pass(field, region, side, blanks)
        beyond[side] = max(judge_side(field, region, side), Beyond.UNKNOWN if is_unknown else Beyond.WALL)
    cut = "".join(side for side in SIDES if beyond[side] == Beyond.CELLS)
    if cut or region.area < cells.codes.size:
        cells = _read(field, region, cut)
    # On a board that scrolls every way, or has no lines and so no frame, a wall may be only a toolbar.
    is_frameless = len(cells.cut) >= (1 if len(field.slab_colours(region)) else 3)
    # A crop that was pasted on a page seems to end on every side. One side that the clues show to be cut gives it away.
    is_frameless |= any(
        beyond[side] != Beyond.CELLS and shows_edge(field, region, side) for side in cells.cut
    )
    unknown = "".join(side for side in SIDES if side not in cells.cut and (beyond[side] or is_frameless))
    return Extent(field.lattice.part(region), cells, unknown, float(merits(cells.chances).sum()))


def _read(field: Field, region: Region, cut: str) -> Cells:
    chances = field.chances(region)
    marked = marked_cells(chances, field.pen_chances(region), field.patches(region))
    return interpret(chances, field.looks(region), cut, marked)


def _shrunk(region: Region, side: str) -> Region:
    left, top, right, bottom = (side == other for other in SIDES)
    return Region.between(region.x + left, region.y + top, region.right - right, region.bottom - bottom)


def _grown(field: Field, region: Region, bar: float = ENOUGH) -> Region:
    """Add lines on every side for as long as their share of belonging cells reaches `bar`.

    Surer lines are added first, so that the doubtful ones are judged at their full length.
    """
    stricter = {ENOUGH: LIKELY, LIKELY: SURE}.get(bar)
    before = None
    while region != before and region.area <= MOST_CELLS:
        before = region = _grown(field, region, stricter) if stricter else region
        for side in SIDES:
            region = _extended(field, region, side, bar)
            if stricter and region != before:
                break
    return region


def _extended(field: Field, region: Region, side: str, bar: float) -> Region:
    """Extend the region on one side by the next line, if that line belongs.

    Featureless lines may be just the page. So they are taken together, and only if they end as a board does.
    """
    grown = ended = region
    while field.holds(line := line_at(grown, side)) and belonging(field, line, grown, side) >= bar:
        if not is_featureless(field, line, side):
            if grown == region or not is_open_ground(
                field, cell_colours(field, line_at(region, side)), region
            ):
                return grown.union(line)
            return grown.union(line) if belonging(field, line, grown, side) >= SURE else region
        if bar > ENOUGH:
            return region
        grown = grown.union(line)
        if ended == region and is_bounded(field, line, side):
            ended = grown
    if grown != region:
        last = line_at(grown, side, 0)
        shows_cells = is_divided(field, last, side) or field.chances(last)[..., 1:FLAGGED].max() > SURE
        is_cover = shows_cells and not is_open_ground(field, cell_colours(field, last), region)
        return grown if is_cover or is_bounded(field, last, side) else ended
    after = line_at(region, side, 2)  # A pen may have spoilt one line, so the next is tried too.
    if bar == ENOUGH and field.holds(after) and not is_featureless(field, after, side):
        if belonging(field, line, region, side) > TRACE and belonging(field, after, region, side) > LIKELY:
            return region.union(after)
    return region


def _trimmed(field: Field, grown: Region, cells: Cells) -> tuple[Region, str]:
    """Remove the border lines that are covered, or that nothing shows to be cells.

    The result is the smaller region, and the sides that were covered.
    """
    region, covered = grown, ""
    for side in SIDES * 3:  # A line of the page spoils the lines across it, so each side is tried again.
        while min(region.width, region.height) >= _LEAST_SIDE:
            line = line_at(region, side, 0)
            codes, chances = cells.codes[line.within(grown)], cells.chances[line.within(grown)]
            strange = (codes == UNSEEN) & (chances[..., OTHER] > 0.5)
            is_spoilt = side not in covered and strange.any() and np.mean(codes == UNSEEN) > _MOST_COVERED
            if is_spoilt or strange.mean() > LIKELY:
                covered += side
            elif not np.isin(codes, (0, HIDDEN, UNSEEN)).all():
                break
            elif is_divided(field, line, side) or is_bounded(field, line, side):
                break
            region = _shrunk(region, side)
    return region, covered
