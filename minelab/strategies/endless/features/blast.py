"""These kernels measure how far a cell's blast would spread, by simulating it on many sampled layouts at once."""

import math

import numpy as np

from minelab.cells import HIDDEN
from minelab.kernels.jit import count_ones, i64, subroutine
from minelab.strategies.endless.features.reach import REACH, add_reach, patch_of
from minelab.strategies.endless.features.view import View
from minelab.strategies.endless.layouts import LAYOUTS, restore, spread_blast
from minelab.strategies.endless.window import LOW_RISK, square, untouched
from minelab.strategies.network import feature_row

BLAST = feature_row(
    "known_mines", "frontier_mines", "frontier_opened", "untouched_opened", "lit_in_the_open", "digits",
    "beside_undecided", "beside_frontier", "spoils", "shallow", "deep", "deep_in_the_open", "escapes",
    "escapes_into_open", "known_escapes", "one_deep", "two_deep", "four_deep", "eight_deep", *REACH,
)  # fmt: skip


@subroutine
def _add_up(view: View, draw: int, count: int, row: np.record) -> None:
    """Add one blast's totals over its layouts to the row, mark the patches of its deep mines, and clear the blast."""
    window, floods = view.window, view.layouts.floods[draw]
    # These are the bits of a counter of deep mines, with one bit position for each layout.
    ones = twos = fours = 0
    one = two = four = eight = 0  # These mark the layouts in which the counter has reached 1, 2, 4 and 8.
    for i in range(count):
        at = view.layouts.met[i]
        flood = floods[at]
        exploded, opened, flood.reached = (
            flood.reached & flood.mined,
            count_ones(flood.reached & ~flood.mined),
            0,
        )
        if not window.risk[at]:
            continue
        mines = count_ones(exploded)
        if flood.is_edge:
            row.escapes += mines
            row.escapes_into_open += mines * untouched(window, at, i64(3))
        if window.codes[at] != HIDDEN:
            row.known_mines += mines
            row.known_escapes += mines * flood.is_edge
            continue
        fresh_1, undecided_1, mined_1, _ = square(window, at, i64(1))
        fresh_2, undecided_2, _, _ = square(window, at, i64(2))
        row.digits += opened * mined_1
        row.beside_undecided += opened * undecided_1
        row.beside_frontier += opened * (undecided_2 - fresh_2)
        if not untouched(window, at, i64(0)):
            row.frontier_mines += mines
            row.frontier_opened += opened
            row.spoils += (mines + opened) * max(LOW_RISK - window.risk[at], 0.0)
            continue
        row.untouched_opened += opened
        row.lit_in_the_open += (mines + opened) * untouched(window, at, i64(3))
        row.shallow += mines * fresh_2**2
        if fresh_1 > 0.99:
            view.patches.reached[patch_of(at)] |= exploded
            row.deep += mines
            row.deep_in_the_open += mines * untouched(window, at, i64(5)) ** 3
            carry, ones, one = ones & exploded, ones ^ exploded, one | exploded
            carry, twos, two = twos & carry, twos ^ carry, two | carry
            fours, four, eight = fours ^ carry, four | carry, eight | fours & carry
    row.one_deep += count_ones(one)
    row.two_deep += count_ones(two)
    row.four_deep += count_ones(four)
    row.eight_deep += count_ones(eight)


@subroutine
def follow_blast(view: View, at: int, features: np.ndarray) -> None:
    """Write the BLAST features, each the square root of a mean over the layouts. Then restore the layouts."""
    row, draws = features.view(BLAST)[0], len(view.layouts.floods)
    for i in range(len(features)):
        features[i] = 0.0
    for draw in range(draws):
        _add_up(view, draw, spread_blast(view.layouts, draw, at), row)
        add_reach(view.patches, row)
    for i in range(len(features)):
        features[i] = math.sqrt(features[i] / (draws * LAYOUTS))
    restore(view.window, view.layouts)
