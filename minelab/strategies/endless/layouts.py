"""Sampled layouts of a window's mines, and how a blast spreads through them.

A word has a bit for each layout. Each cell is a mine in a share of them that equals its risk, whatever the others are.
A blast is not followed beyond a *deep* mine, one with only untouched cells around it: that would add most of the noise.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from minelab.kernels.addressing import pop, push
from minelab.kernels.jit import i64, inline, subroutine
from minelab.kernels.records import record
from minelab.strategies.endless.window import SIDE, STEPS, Window, is_deep

LAYOUTS = 64  # in one draw
_QUEUE = 2048  # a power of two, with room for every cell
_HALF = 0.4937  # for rounding: no simple fraction falls on the edge of a step

# Of one cell. The first three have a bit for each layout.
_FLOOD = record(
    ("mined", "i8"),
    ("lit", "i8"),  # the blast has come to it
    ("waiting", "i8"),  # it is about to explode
    ("spreads", "i4"),  # the blast is followed on from it
    ("is_edge", "i4"),
)


class SampledLayouts(NamedTuple):
    dice: np.ndarray  # [n, row]: a word in which n bits are set. Each draw starts at another row
    floods: np.ndarray  # [draw, cell] of _FLOOD; nothing is lit between blasts
    relaid: np.ndarray  # a stack of the cells that are not laid by the window's risks
    met: np.ndarray
    queue: np.ndarray


def new_layouts(window: Window, draws: int) -> SampledLayouts:
    floods, inner = np.zeros((draws, SIDE, SIDE), _FLOOD), slice(window.first + 1, window.end - 1)
    floods["is_edge"] = True
    floods["is_edge"][:, inner, inner] = False
    dice = _dice(window.first)  # so that a near window and a wide one do not share their luck
    return SampledLayouts(
        dice, floods.reshape(draws, -1), np.zeros(_QUEUE, np.int32), *np.zeros((2, _QUEUE), np.int64)
    )


@cache
def _dice(seed: int) -> np.ndarray:
    order = np.random.RandomState(seed).rand(_QUEUE, LAYOUTS).argsort()  # NumPy never changes this stream
    return np.pad(np.bitwise_or.accumulate(np.int64(1) << order, axis=1), ((0, 0), (1, 0))).T.copy()


@inline
def _mined(layouts: SampledLayouts, draw: int, at: int, risk: float) -> int:
    return layouts.dice[np.uint64(risk * LAYOUTS + _HALF), np.uint64(at + draw * SIDE)]


@subroutine
def lay(window: Window, layouts: SampledLayouts) -> None:
    """Lay the mines of a window that has just been loaded."""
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
def relay(layouts: SampledLayouts, at: int, risk: float, only_lower: bool) -> None:
    """Give a cell another risk until `restore`."""
    push(layouts.relaid, at)
    for draw in range(len(layouts.floods)):
        flood = layouts.floods[draw, at]
        flood.mined = _mined(layouts, draw, at, risk) & (flood.mined if only_lower else -1)


@inline
def restore(window: Window, layouts: SampledLayouts) -> None:
    while layouts.relaid[0]:
        at = pop(layouts.relaid)
        for draw in range(len(layouts.floods)):
            layouts.floods[draw, at].mined = _mined(layouts, draw, at, window.risk[at])


@subroutine
def spread_blast(layouts: SampledLayouts, draw: int, start: int) -> int:
    """Light the cells that a blast comes to, and list them in `layouts.met`. Returns how many there are.

    It has no branch for the processor to guess: a list is always written, and grows only if it should.
    """
    flood, met, queue = layouts.floods[draw], layouts.met, layouts.queue
    flood[start].lit = flood[start].waiting = -1
    queue[0], count, first, last = start, 0, 0, 1
    while first != last:
        at, first = queue[np.uint64(first & _QUEUE - 1)], first + 1
        exploding, flood[np.uint64(at)].waiting = flood[np.uint64(at)].waiting, 0
        for i in range(8):
            beside = np.uint64(at + STEPS[i])
            other = flood[beside]
            lit, waiting = other.lit, other.waiting
            caught = exploding & ~lit & other.mined & other.spreads
            other.lit, other.waiting = lit | exploding, waiting | caught
            met[np.uint64(count)] = queue[np.uint64(last & _QUEUE - 1)] = beside
            count, last = count + i64(lit == 0), last + i64((caught != 0) & (waiting == 0))
    flood[start].lit = 0
    return count
