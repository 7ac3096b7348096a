"""These kernels sample layouts of a window's mines, and spread a blast through 64 of them at once.

A word has one bit for each layout. Each cell is a mine in a share of the layouts that equals its risk,
independently of the other cells.

A *deep* mine is one that has only untouched cells around it. A blast is not followed beyond a deep mine,
because that part would add most of the noise.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from minelab.kernels.addressing import pop, push
from minelab.kernels.jit import i64, inline, subroutine
from minelab.kernels.records import record
from minelab.strategies.endless.window import SIDE, STEPS, Window, is_deep

LAYOUTS = 64  # One draw holds this many layouts.
_QUEUE = 2048  # This is a power of two, with room for every cell.
_HALF = 0.4937  # Rounding adds this and not 0.5, so that no simple fraction falls on the edge of a step.

# This record describes one cell. Its first three fields have a bit for each layout.
_FLOOD = record(
    ("mined", "i8"),
    ("reached", "i8"),  # The blast has reached the cell.
    ("waiting", "i8"),  # The cell is about to explode.
    ("spreads", "i4"),  # The blast is followed onward from the cell.
    ("is_edge", "i4"),
)


class SampledLayouts(NamedTuple):
    """SampledLayouts holds the random layouts of one window, and the working space of a blast."""

    # The element [n, row] is a random word with n bits set. Each draw starts at another row.
    random_words: np.ndarray
    # This holds a _FLOOD for each [draw, cell]. No cell is marked as reached between blasts.
    floods: np.ndarray
    resampled: np.ndarray  # This stack lists the cells whose risks differ from the window's for now.
    met: np.ndarray
    queue: np.ndarray


def new_layouts(window: Window, draws: int) -> SampledLayouts:
    """Allocate `draws` sets of 64 layouts for a window."""
    floods, inner = np.zeros((draws, SIDE, SIDE), _FLOOD), slice(window.first + 1, window.end - 1)
    floods["is_edge"] = True
    floods["is_edge"][:, inner, inner] = False
    # Different seeds keep the sampling errors of a near window and a wide one independent.
    random_words = _random_words(window.first)
    return SampledLayouts(
        random_words, floods.reshape(draws, -1), np.zeros(_QUEUE, np.int32), *np.zeros((2, _QUEUE), np.int64)
    )


@cache
def _random_words(seed: int) -> np.ndarray:
    # NumPy promises never to change RandomState's stream.
    order = np.random.RandomState(seed).rand(_QUEUE, LAYOUTS).argsort()
    return np.pad(np.bitwise_or.accumulate(np.int64(1) << order, axis=1), ((0, 0), (1, 0))).T.copy()


@inline
def _mined(layouts: SampledLayouts, draw: int, at: int, risk: float) -> int:
    return layouts.random_words[np.uint64(risk * LAYOUTS + _HALF), np.uint64(at + draw * SIDE)]


@subroutine
def sample_mines(window: Window, layouts: SampledLayouts) -> None:
    """Sample the mines of a window that has just been loaded."""
    first, end = window.first, window.end
    for draw in range(len(layouts.floods)):
        floods = layouts.floods[draw]
        for y in range(first, end):
            for at in range(y * SIDE + first, y * SIDE + end):
                floods[np.uint64(at)].mined = _mined(layouts, draw, at, window.risk[np.uint64(at)])
        for y in range(first + 1, end - 1):
            for x in range(first + 1, end - 1):
                floods[np.uint64(y * SIDE + x)].spreads = i64(is_deep(window, x, y)) - 1


@inline
def resample(layouts: SampledLayouts, at: int, risk: float, only_lower: bool) -> None:
    """Sample a cell again with another risk, until `restore` is called."""
    push(layouts.resampled, at)
    for draw in range(len(layouts.floods)):
        flood = layouts.floods[draw, at]
        flood.mined = _mined(layouts, draw, at, risk) & (flood.mined if only_lower else -1)


@inline
def restore(window: Window, layouts: SampledLayouts) -> None:
    """Give every changed cell the window's risk again."""
    while layouts.resampled[0]:
        at = pop(layouts.resampled)
        for draw in range(len(layouts.floods)):
            layouts.floods[draw, at].mined = _mined(layouts, draw, at, window.risk[at])


@subroutine
def spread_blast(layouts: SampledLayouts, draw: int, start: int) -> int:
    """Spread a blast by a bit-parallel flood fill. List the cells that it reaches in `met`, and return their
    number.

    The inner loop has no branch. It always writes to its lists, and lengthens them only when it should.
    """
    flood, met, queue = layouts.floods[draw], layouts.met, layouts.queue
    flood[start].reached = flood[start].waiting = -1
    queue[0], count, first, last = start, 0, 0, 1
    while first != last:
        at, first = queue[np.uint64(first & _QUEUE - 1)], first + 1
        exploding, flood[np.uint64(at)].waiting = flood[np.uint64(at)].waiting, 0
        for i in range(8):
            beside = np.uint64(at + STEPS[i])
            other = flood[beside]
            reached, waiting = other.reached, other.waiting
            caught = exploding & ~reached & other.mined & other.spreads
            other.reached, other.waiting = reached | exploding, waiting | caught
            met[np.uint64(count)] = queue[np.uint64(last & _QUEUE - 1)] = beside
            count, last = count + i64(reached == 0), last + i64((caught != 0) & (waiting == 0))
    flood[start].reached = 0
    return count
