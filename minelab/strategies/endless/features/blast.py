"""How far a cell's blast would spread, and into what: it is set off on 64 imagined layouts at once.

A word has a bit for each layout. Each cell is a mine in a share of them that equals its risk, whatever the others are.
A blast is not followed beyond a *deep* mine, one with only untouched cells around it: that part is much the same
everywhere, and would add most of the noise.
"""

import math

import numpy as np

from minelab.cells import HIDDEN
from minelab.kernels.jit import count_ones, i64, subroutine
from minelab.strategies.endless.window import LAYOUTS, LOW_RISK, QUEUE, SIDE, STEPS, Window, square, untouched
from minelab.strategies.network import feature_row

BLAST = feature_row(
    "known_mines", "frontier_mines", "frontier_opened", "untouched_opened", "digits", "beside_undecided",
    "beside_frontier", "spoils", "shallow", "deep", "deep_in_the_open", "escapes", "escapes_into_open",
    "known_escapes", "one_deep", "two_deep", "four_deep", "eight_deep",
)  # fmt: skip

_HALF = 0.4937  # for rounding: no simple fraction falls on the edge of a step


@subroutine
def _lay(window: Window, draw: int) -> None:
    dice = window.dice[draw * SIDE :]
    for at in range(np.uint64(SIDE * SIDE)):
        risk = min(window.risk[at] * window.given_mine[at], 1.0)
        window.flood[at].mined = dice[at, np.uint64(risk * LAYOUTS + _HALF)]


@subroutine
def _spread(window: Window, start: int) -> int:
    """Light the cells that a blast comes to, and list them in `window.met`. Returns how many there are.

    It has no branch for the processor to guess: a list is always written, and grows only if it should.
    """
    flood, met, queue = window.flood, window.met, window.queue
    flood[start].lit = flood[start].waiting = -1
    queue[0], count, first, last = start, 0, 0, 1
    while first != last:
        at, first = queue[np.uint64(first & QUEUE - 1)], first + 1
        exploding, flood[np.uint64(at)].waiting = flood[np.uint64(at)].waiting, 0
        for i in range(8):
            beside = np.uint64(at + STEPS[i])
            other = flood[beside]
            lit, waiting = other.lit, other.waiting
            caught = exploding & ~lit & other.mined & other.spreads
            other.lit, other.waiting = lit | exploding, waiting | caught
            met[np.uint64(count)] = queue[np.uint64(last & QUEUE - 1)] = beside
            count, last = count + i64(lit == 0), last + i64((caught != 0) & (waiting == 0))
    flood[start].lit = 0
    return count


@subroutine
def _add_up(window: Window, count: int, row: np.record) -> None:
    """Add the last flood's totals over its layouts to the row, and clear it."""
    ones = twos = fours = 0  # the bits of each layout's count of deep mines
    one = two = four = eight = 0  # the layouts in which that has come so far
    for i in range(count):
        at = window.met[i]
        flood = window.flood[at]
        exploded, opened, flood.lit = flood.lit & flood.mined, count_ones(flood.lit & ~flood.mined), 0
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
        row.shallow += mines * fresh_2**2
        if fresh_1 > 0.99:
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
def follow_blast(window: Window, at: int, first_draw: int, draws: int, features: np.ndarray) -> None:
    """Write the BLAST features, each the root of a mean over the draws' layouts. It uses up `window.given_mine`."""
    for i in range(len(features)):
        features[i] = 0.0
    for draw in range(first_draw, first_draw + draws):
        _lay(window, draw)
        _add_up(window, _spread(window, at), features.view(BLAST)[0])
    for i in range(len(features)):
        features[i] = math.sqrt(features[i] / (draws * LAYOUTS))
    for i in range(SIDE * SIDE):
        window.given_mine[i] = 1.0
