"""This module judges one line of cells beside a board. A line is a row or a column.

`region` is the board as far as it is known, and `side` is the letter of "LTRB" on which the line lies.
"""

import numpy as np

from minelab.cells import Region
from minelab.vision.field import SLIVER, Field
from minelab.vision.lattice import PATCH
from minelab.vision.looks import are_plain, colours, distances, grounds, middles, rims
from minelab.vision.network import BLANK_HIDDEN, FLAGGED, OTHER

SURE, LIKELY, ENOUGH, TRACE = (
    0.9,
    0.75,
    0.55,
    0.1,
)  # These grade a chance, or the share of a line that belongs.
_TELLING = 0.35  # A line with this share of unmistakable cells belongs, whatever covers the rest.
_EVEN = 2.5  # A cell that varies by fewer grey levels than this shows nothing.
_FAINTEST = 1.5  # The faintest border between cells differs from them by this many grey levels.
_MOST_EXAMPLES, _EXAMPLE_LINES = (
    1600,
    6,
)  # Past so many cells, a line is compared only with the nearest lines.


def line_at(region: Region, side: str, depth: int = 1) -> Region:
    """Return the line that lies `depth` cells outside a side. At depth 0 it is the last line inside."""
    x, y, width, height = region
    return {
        "L": Region(x - depth, y, 1, height),
        "T": Region(x, y - depth, width, 1),
        "R": Region(x + width - 1 + depth, y, 1, height),
        "B": Region(x, y + height - 1 + depth, width, 1),
    }[side]


def listed(cells: np.ndarray) -> np.ndarray:
    """Merge the row and column axes of an array into one axis of cells."""
    return cells.reshape(-1, *cells.shape[2:])


def outwards(field: Field, region: Region, side: str) -> np.ndarray:
    """Return a region's patches as [cell, y, x, channel], turned so that x runs away from the board."""
    cells = listed(field.patches(region)).astype(np.float32)
    cells = cells.swapaxes(1, 2) if side in "TB" else cells
    return cells[:, :, ::-1] if side in "LT" else cells


def belonging(field: Field, line: Region, region: Region, side: str) -> float:
    """Return the share of the line's cells that look like the board's cells."""
    if region.area > _MOST_EXAMPLES:
        region = region.overlap(line.grown(_EXAMPLE_LINES))
    chances, seen = listed(field.chances(line)), listed(field.looks(line))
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
    inner = line_at(region, side, 0)
    beside_blank = listed(field.chances(inner))[:, :BLANK_HIDDEN].sum(axis=1) < 0.2
    apart = np.sqrt((middles(seen - listed(field.looks(inner))) ** 2).mean(axis=(1, 2, 3)))
    belongs[beside_blank & (glyph < 0.2) & (apart > 28)] *= 0.3
    if belongs.mean() < SURE:
        belongs[are_plain(seen) & (distances(cell_colours(field, line), field.slab_colours(region)) < 4)] = 1
    is_telling = (belongs > SURE) & ~is_even
    return max(float(belongs.mean()), ENOUGH if is_telling.mean() >= _TELLING else 0.0)


def is_featureless(field: Field, line: Region, side: str) -> bool:
    """Say whether nothing separates the line's cells from one another."""
    along = outwards(field, line, side)[:, :, 6:-6].mean(axis=2)
    return bool(np.mean(np.ptp(along, axis=1).max(axis=1) < 3) > 0.6)


def is_bounded(field: Field, line: Region, side: str) -> bool:
    """Say whether the line ends as a board does.

    It does if an edge runs along its outer side and none runs through it, or if the picture was cropped to
    it.
    """
    ends = "TB" if side in "TB" else "LR"
    if not field.holds(line_at(line, side)) and all(
        abs(field.room(field.whole, end)) < SLIVER / 2 for end in ends
    ):
        return True
    across = outwards(field, line, side).mean(axis=1)
    step = abs(across - across[:, [PATCH // 2]]).max(axis=-1)
    return bool(np.mean((step[:, -4:].max(axis=1) > 5) & (step[:, 6:-6].max(axis=1) < 5)) > 0.7)


def cell_colours(field: Field, region: Region) -> np.ndarray:
    """Return the colour at the centre of each cell of a region."""
    return colours(listed(field.looks(region)))


def is_open_ground(field: Field, shades: np.ndarray, region: Region) -> bool:
    """Say whether `shades` match the colour behind the board's digits, which the page may well have too."""
    clues = field.looks(region)[field.chances(region)[..., :FLAGGED].sum(axis=-1) > 0.5]
    return not len(clues) or bool(np.median(distances(shades, grounds(clues))) < 20)


def is_divided(field: Field, line: Region, side: str) -> bool:
    """Say whether most of the line's cells are separated from one another in the same way, however faintly."""
    along = outwards(field, line, side)[:, :, 6:-6].mean(axis=2)
    marks = along - along[:, [PATCH // 2]]
    # A chequer has two kinds of cell, so odd and even cells are judged apart.
    return all(abs(np.median(marks[first::2], axis=0)).max() >= _FAINTEST for first in (0, 1))
