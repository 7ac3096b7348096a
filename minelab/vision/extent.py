"""How far a board reaches: grown from a seed, a row or a column at a time."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy import ndimage

from minelab.cells import HIDDEN, UNSEEN, Region, is_clue
from minelab.vision.cells import Cells, interpret
from minelab.vision.field import SLIVER, Field
from minelab.vision.finding import merits
from minelab.vision.lattice import CELL, PATCH, SIDES, Lattice
from minelab.vision.looks import are_plain, colours, distances, grounds, interiors, middles, rims
from minelab.vision.marks import marked_cells
from minelab.vision.network import BLANK_HIDDEN, FLAGGED, OTHER

_SURE, _LIKELY, _ENOUGH, _TRACE = 0.9, 0.75, 0.55, 0.1  # shares of a line that belong to the board
_TELLING = 0.35  # a line with this share of unmistakable cells belongs, whatever covers the rest
_EVEN = 2.5  # grey levels of variation, below which there is nothing to see
_FAINTEST, _ALIKE = 1.5, 3  # grey levels
_LEAST_SIDE = 3
_THINNEST_EDGE = 0.17  # of a cell; a thinner strip may be just the line between two cells
MOST_CELLS = 20_000  # a larger grid is no board, so that a huge chequer is refused quickly
_MOST_EXAMPLES, _EXAMPLE_LINES = 1600, 6  # past so many cells, a line is compared only with the nearest lines
_MOST_COVERED = 0.3  # of a line at the border; with more, the board is cut before it


class Beyond(IntEnum):
    WALL = 0
    UNKNOWN = 1
    CELLS = 2


class Extent(NamedTuple):
    lattice: Lattice
    cells: Cells
    unknown: str  # the sides, not known to be cut, of which the picture does not tell
    merit: float


def extent(image: Image.Image, seed: Lattice) -> Extent | None:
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
    for side in cells.cut:  # the clues count mines there, so plain or spoilt cells are the board's
        line = _line(region, side)
        if field.holds(line) and (
            are_plain(field.looks(line)).mean() > _ENOUGH or _belonging(field, line, region, side) > _TRACE
        ):
            region = region.union(line)
    if region.area > cells.codes.size:
        cells = _read(field, region := _grown(field, region), "")
    grown, beyond = region, {}
    region, covered = _trimmed(field, region, cells)
    if min(region.width, region.height) < _LEAST_SIDE:
        return None
    for side in SIDES:
        is_open = is_clue(cells.codes[_line(region, side, 0).within(grown)]).all()
        blanks = cells.looks[np.isin(cells.codes, (HIDDEN, 0) if is_open else HIDDEN)]
        is_unknown = side in covered or _would_pass(field, region, side, blanks)
        beyond[side] = max(_beyond(field, region, side), Beyond.UNKNOWN if is_unknown else Beyond.WALL)
    cut = "".join(side for side in SIDES if beyond[side] == Beyond.CELLS)
    if cut or region.area < cells.codes.size:
        cells = _read(field, region, cut)
    # On a board that scrolls every way, or has no lines and so no frame, a wall may be only a toolbar.
    is_frameless = len(cells.cut) >= (1 if len(field.slab_colours(region)) else 3)
    # A crop that was pasted on a page seems to end on every side. One side that the clues show to be cut gives it away.
    is_frameless |= any(
        beyond[side] != Beyond.CELLS and _shows_edge(field, region, side) for side in cells.cut
    )
    unknown = "".join(side for side in SIDES if side not in cells.cut and (beyond[side] or is_frameless))
    return Extent(field.lattice.part(region), cells, unknown, float(merits(cells.chances).sum()))


def _read(field: Field, region: Region, cut: str) -> Cells:
    chances = field.chances(region)
    marked = marked_cells(chances, field.pen_chances(region), field.patches(region))
    return interpret(chances, field.looks(region), cut, marked)


def _line(region: Region, side: str, depth: int = 1) -> Region:
    """The row or column so far outside a side. At depth 0 it is the last one inside."""
    x, y, width, height = region
    return {
        "L": Region(x - depth, y, 1, height),
        "T": Region(x, y - depth, width, 1),
        "R": Region(x + width - 1 + depth, y, 1, height),
        "B": Region(x, y + height - 1 + depth, width, 1),
    }[side]


def _shrunk(region: Region, side: str) -> Region:
    left, top, right, bottom = (side == other for other in SIDES)
    return Region.between(region.x + left, region.y + top, region.right - right, region.bottom - bottom)


def _listed(cells: np.ndarray) -> np.ndarray:
    return cells.reshape(-1, *cells.shape[2:])


def _outwards(field: Field, region: Region, side: str) -> np.ndarray:
    """[cell, y, x, channel]: patches, turned so that x runs away from the board."""
    cells = _listed(field.patches(region)).astype(np.float32)
    cells = cells.swapaxes(1, 2) if side in "TB" else cells
    return cells[:, :, ::-1] if side in "LT" else cells


def _grown(field: Field, region: Region, bar: float = _ENOUGH) -> Region:
    """Surer lines are added first, so that the doubtful ones are judged at their full length."""
    stricter = {_ENOUGH: _LIKELY, _LIKELY: _SURE}.get(bar)
    before = None
    while region != before and region.area <= MOST_CELLS:
        before = region = _grown(field, region, stricter) if stricter else region
        for side in SIDES:
            region = _extended(field, region, side, bar)
            if stricter and region != before:
                break
    return region


def _extended(field: Field, region: Region, side: str, bar: float) -> Region:
    """By the next line, if it belongs. Featureless lines are taken together, and only if they end as a board does."""
    grown = ended = region
    while field.holds(line := _line(grown, side)) and _belonging(field, line, grown, side) >= bar:
        if not _is_featureless(field, line, side):
            if grown == region or not _is_open_ground(field, _colours(field, _line(region, side)), region):
                return grown.union(line)
            return grown.union(line) if _belonging(field, line, grown, side) >= _SURE else region
        if bar > _ENOUGH:
            return region
        grown = grown.union(line)
        if ended == region and _is_bounded(field, line, side):
            ended = grown
    if grown != region:
        last = _line(grown, side, 0)
        shows_cells = _is_marked(field, last, side) or field.chances(last)[..., 1:FLAGGED].max() > _SURE
        is_cover = shows_cells and not _is_open_ground(field, _colours(field, last), region)
        return grown if is_cover or _is_bounded(field, last, side) else ended
    after = _line(region, side, 2)  # one line may be spoilt, as by a pen
    if bar == _ENOUGH and field.holds(after) and not _is_featureless(field, after, side):
        if (
            _belonging(field, line, region, side) > _TRACE
            and _belonging(field, after, region, side) > _LIKELY
        ):
            return region.union(after)
    return region


def _belonging(field: Field, line: Region, region: Region, side: str) -> float:
    """The share of the line's cells that look like the board's."""
    if region.area > _MOST_EXAMPLES:
        region = region.overlap(line.grown(_EXAMPLE_LINES))
    chances, seen = _listed(field.chances(line)), _listed(field.looks(line))
    examples = field.looks(region)[field.chances(region)[..., OTHER] < 0.9]
    glyph, blank = chances[:, :BLANK_HIDDEN].sum(axis=1), chances[:, BLANK_HIDDEN:OTHER].sum(axis=1)
    is_even = middles(seen).std(axis=(1, 2)).max(axis=1) < _EVEN
    likeness = np.clip((16 - distances(seen, examples)) / 10, 0, 1)
    rim_likeness = np.clip((30 - distances(rims(seen), rims(examples))) / 20, 0, 1)
    belongs = np.maximum(
        glyph + blank * np.where(is_even, rim_likeness, 0.7 + 0.3 * rim_likeness),
        likeness * np.minimum(1, 0.3 + 3 * (glyph + blank)),
    )
    # Hidden cells never touch zeros, so two blanks side by side are alike.
    inner = _line(region, side, 0)
    beside_blank = _listed(field.chances(inner))[:, :BLANK_HIDDEN].sum(axis=1) < 0.2
    apart = np.sqrt((middles(seen - _listed(field.looks(inner))) ** 2).mean(axis=(1, 2, 3)))
    belongs[beside_blank & (glyph < 0.2) & (apart > 28)] *= 0.3
    if belongs.mean() < _SURE:
        belongs[are_plain(seen) & (distances(_colours(field, line), field.slab_colours(region)) < 4)] = 1
    is_telling = (belongs > _SURE) & ~is_even
    return max(float(belongs.mean()), _ENOUGH * float(is_telling.mean() >= _TELLING))


def _is_featureless(field: Field, line: Region, side: str) -> bool:
    """Whether nothing marks off its cells from one another."""
    along = _outwards(field, line, side)[:, :, 6:-6].mean(axis=2)
    return bool(np.mean(np.ptp(along, axis=1).max(axis=1) < 3) > 0.6)


def _is_bounded(field: Field, line: Region, side: str) -> bool:
    """Whether an edge runs along its outer side, and none through it, or the picture was cropped to it."""
    ends = "TB" if side in "TB" else "LR"
    if not field.holds(_line(line, side)) and all(
        abs(field.room(field.whole, end)) < SLIVER / 2 for end in ends
    ):
        return True
    across = _outwards(field, line, side).mean(axis=1)
    step = abs(across - across[:, [PATCH // 2]]).max(axis=-1)
    return bool(np.mean((step[:, -4:].max(axis=1) > 5) & (step[:, 6:-6].max(axis=1) < 5)) > 0.7)


def _colours(field: Field, region: Region) -> np.ndarray:
    return colours(_listed(field.looks(region)))


def _is_open_ground(field: Field, shades: np.ndarray, region: Region) -> bool:
    """Whether these are the colour that lies behind the digits, which may well be the page's too."""
    clues = field.looks(region)[field.chances(region)[..., :FLAGGED].sum(axis=-1) > 0.5]
    return not len(clues) or bool(np.median(distances(shades, grounds(clues))) < 20)


def _is_marked(field: Field, line: Region, side: str) -> bool:
    """Whether most of its cells are marked off from one another in the same way, however faintly."""
    along = _outwards(field, line, side)[:, :, 6:-6].mean(axis=2)
    marks = along - along[:, [PATCH // 2]]
    return all(
        abs(np.median(marks[first::2], axis=0)).max() >= _FAINTEST for first in (0, 1)
    )  # a chequer has two


def _trimmed(field: Field, grown: Region, cells: Cells) -> tuple[Region, str]:
    """Without border lines that are covered, or that nothing shows to be cells. Also the sides that were covered."""
    region, covered = grown, ""
    for side in SIDES * 3:  # a line of the page spoils those across it
        while min(region.width, region.height) >= _LEAST_SIDE:
            line = _line(region, side, 0)
            codes, chances = cells.codes[line.within(grown)], cells.chances[line.within(grown)]
            strange = (codes == UNSEEN) & (chances[..., OTHER] > 0.5)
            is_spoilt = side not in covered and strange.any() and np.mean(codes == UNSEEN) > _MOST_COVERED
            if is_spoilt or strange.mean() > _LIKELY:
                covered += side
            elif not np.isin(codes, (0, HIDDEN, UNSEEN)).all():
                break
            elif _is_marked(field, line, side) or _is_bounded(field, line, side):
                break
            region = _shrunk(region, side)
    return region, covered


def _would_pass(field: Field, region: Region, side: str, blanks: np.ndarray) -> bool:
    """Whether the line outside looks like blanks that may lie there: then nothing shows where the board ends."""
    if not field.holds(line := _line(region, side)):
        return False
    seen = _listed(field.looks(line))
    if np.median(distances(colours(seen), field.slab_colours(region))) < _ALIKE:
        seen, blanks = middles(seen), middles(blanks)  # a slab's rim shows only what lies beside it
    return bool(np.median(distances(seen, blanks)) < _ALIKE)


def _shows_edge(field: Field, region: Region, side: str) -> bool:
    """Whether the strip outside a side is the same all along, as a frame or a page is, and unlike the start of a cell."""
    room = field.room(region, side)
    if room < _THINNEST_EDGE:
        return False
    strips, inside = (
        interiors(_outwards(field, cells, side))[:, :, 1 : int(np.clip(room * CELL, 4, 8))]
        for cells in (_line(region, side), region)
    )
    smooth = ndimage.uniform_filter(strips, (1, 5, 3, 1))  # JPEG and dithering leave a frame grainy
    unevenness = abs(smooth - np.median(smooth, axis=(0, 1))).max(axis=-1).mean(axis=(1, 2))
    return bool(np.quantile(unevenness, 0.7) < 5 and np.quantile(distances(strips, inside), 0.3) > 6)


def _beyond(field: Field, region: Region, side: str) -> Beyond:
    """Judged by the strip of the picture just outside a side."""
    room, line, last = field.room(region, side), _line(region, side), _line(region, side, 0)
    if room < SLIVER:
        return Beyond.UNKNOWN
    depth = int(np.clip(room * CELL, 3, 6))
    strips, lasts, inside = (
        interiors(_outwards(field, cells, side))[:, :, :depth] for cells in (line, last, region)
    )
    shades, plain = strips[:, :, 2:4].mean(axis=(1, 2)), are_plain(_listed(field.looks(last)))
    runs_on = not plain.any() or np.mean(abs(shades - _colours(field, last))[plain].max(axis=1) < 14) > 0.7
    is_slab = np.median(distances(shades, field.slab_colours(region))) < 4
    is_repeat = np.median(abs(strips - lasts)[:, :, :4].mean(axis=(1, 2, 3))) < 5
    if runs_on and (is_slab or is_repeat) and not _is_open_ground(field, shades, region):
        has_ended = room >= 1 and _is_marked(field, last, side) and not _is_marked(field, line, side)
        return Beyond.UNKNOWN if has_ended else Beyond.CELLS
    is_frame = np.median(strips[:, :, 1:].std(axis=1).mean(axis=(1, 2))) < 1.5  # the same all along
    apart = np.inf if is_frame else np.quantile(distances(strips, inside), 0.7)
    if apart < 6:
        return Beyond.CELLS
    if room < 1:
        is_wall = _shows_edge(field, region, side) and apart >= 18 and not (runs_on and is_slab)
        return Beyond.WALL if is_wall else Beyond.UNKNOWN
    is_close_call = (
        not _is_featureless(field, line, side) and _belonging(field, line, region, side) > _ENOUGH * 0.7
    )
    has_digit = field.chances(line)[..., 1:FLAGGED].max() > _SURE
    return Beyond.UNKNOWN if is_close_call or has_digit else Beyond.WALL
