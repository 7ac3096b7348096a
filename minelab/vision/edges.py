"""This module judges what lies beyond a side of a board: a wall, more cells, or something unknown.

The evidence is the strip of the picture just outside that side. A slab is an area of plain cells with no
border between them (see `field`). It is hard to tell from the page around the board.
"""

from enum import IntEnum

import numpy as np
from scipy import ndimage

from minelab.cells import Region
from minelab.vision.field import SLIVER, Field
from minelab.vision.lattice import CELL
from minelab.vision.lines import (
    ENOUGH,
    SURE,
    belonging,
    cell_colours,
    is_divided,
    is_featureless,
    is_open_ground,
    line_at,
    listed,
    outwards,
)
from minelab.vision.looks import are_plain, colours, distances, interiors, middles
from minelab.vision.network import FLAGGED

_THINNEST_EDGE = 0.17  # A strip thinner than this share of a cell may be just the border between two cells.
_LEAST_DEPTH, _MOST_DEPTH = 4, 8  # A frame is looked for within this many pixels of a patch.
_MOST_OF_STRIP, _SOME_OF_STRIP = 0.7, 0.3  # Quantiles are used, so that a few odd cells do not decide.
# The remaining thresholds are in grey levels.
_ALIKE = 3  # Looks that are nearer than this cannot be told apart.
_EVEN_FRAME = 5  # A frame varies by less than this along its length.
_UNLIKE_CELLS = 6  # A strip that is nearer than this to the board's cells may be the start of more cells.
_CLEARLY_UNLIKE_CELLS = 18  # A strip that is thinner than a cell must differ by this much to count as a wall.


class Beyond(IntEnum):
    """These things can lie beyond a side. Where two judgements differ, the greater value is kept."""

    WALL = 0
    UNKNOWN = 1
    CELLS = 2


def judge_side(field: Field, region: Region, side: str) -> Beyond:
    """Judge what lies beyond a side, from the strip of the picture just outside it."""
    room, line, last = field.room(region, side), line_at(region, side), line_at(region, side, 0)
    if room < SLIVER:
        return Beyond.UNKNOWN
    depth = int(np.clip(room * CELL, 3, 6))
    strips, lasts, inside = (
        interiors(outwards(field, cells, side))[:, :, :depth] for cells in (line, last, region)
    )
    shades, plain = strips[:, :, 2:4].mean(axis=(1, 2)), are_plain(listed(field.looks(last)))
    runs_on = (
        not plain.any() or np.mean(abs(shades - cell_colours(field, last))[plain].max(axis=1) < 14) > 0.7
    )
    is_slab = np.median(distances(shades, field.slab_colours(region))) < 4
    is_repeat = np.median(abs(strips - lasts)[:, :, :4].mean(axis=(1, 2, 3))) < 5
    if runs_on and (is_slab or is_repeat) and not is_open_ground(field, shades, region):
        has_ended = room >= 1 and is_divided(field, last, side) and not is_divided(field, line, side)
        return Beyond.UNKNOWN if has_ended else Beyond.CELLS
    is_frame = (
        np.median(strips[:, :, 1:].std(axis=1).mean(axis=(1, 2))) < 1.5
    )  # A frame is the same all along.
    apart = np.inf if is_frame else np.quantile(distances(strips, inside), _MOST_OF_STRIP)
    if apart < _UNLIKE_CELLS:
        return Beyond.CELLS
    if room < 1:
        is_wall = (
            shows_edge(field, region, side) and apart >= _CLEARLY_UNLIKE_CELLS and not (runs_on and is_slab)
        )
        return Beyond.WALL if is_wall else Beyond.UNKNOWN
    is_close_call = (
        not is_featureless(field, line, side) and belonging(field, line, region, side) > ENOUGH * 0.7
    )
    has_digit = field.chances(line)[..., 1:FLAGGED].max() > SURE
    return Beyond.UNKNOWN if is_close_call or has_digit else Beyond.WALL


def would_pass(field: Field, region: Region, side: str, blanks: np.ndarray) -> bool:
    """Say whether the line outside a side looks like the board's `blanks`.

    If it does, nothing shows where the board ends.
    """
    if not field.holds(line := line_at(region, side)):
        return False
    seen = listed(field.looks(line))
    if np.median(distances(colours(seen), field.slab_colours(region))) < _ALIKE:
        seen, blanks = middles(seen), middles(blanks)  # A slab's rim shows only what lies beside it.
    return bool(np.median(distances(seen, blanks)) < _ALIKE)


def shows_edge(field: Field, region: Region, side: str) -> bool:
    """Say whether the strip outside a side is a frame or a page.

    Such a strip is the same all along, and is unlike the start of a cell.
    """
    room = field.room(region, side)
    if room < _THINNEST_EDGE:
        return False
    strips, inside = (
        interiors(outwards(field, cells, side))[
            :, :, 1 : int(np.clip(room * CELL, _LEAST_DEPTH, _MOST_DEPTH))
        ]
        for cells in (line_at(region, side), region)
    )
    smooth = ndimage.uniform_filter(strips, (1, 5, 3, 1))  # JPEG and dithering leave a frame grainy.
    unevenness = abs(smooth - np.median(smooth, axis=(0, 1))).max(axis=-1).mean(axis=(1, 2))
    return bool(
        np.quantile(unevenness, _MOST_OF_STRIP) < _EVEN_FRAME
        and np.quantile(distances(strips, inside), _SOME_OF_STRIP) > _UNLIKE_CELLS
    )
