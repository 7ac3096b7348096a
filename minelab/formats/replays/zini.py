"""Greedy ZiNi, after Zimmermann and Nikolaus, estimates the fewest clicks that clear a layout with flags and chords.

A number's *premium* is the clicks that a chord on it saves. That is the 3BV which the chord clears, less the
missing flags, the chord itself, and a click to open the number. The algorithm takes the greatest premium, the first
by columns, until all premiums are negative.
"""

from heapq import heapify, heappop, heappush

import numpy as np
from scipy import ndimage

from minelab.cells import count_around
from minelab.game.layout import bbbv, lone_numbers, zeros_of

_AROUND = np.ones((3, 3), bool)


def zini(mined: np.ndarray) -> int:
    return _Clearing(mined).clicks()


class _Clearing:
    """The state of the greedy algorithm. A cell is an index into flat arrays, column by column, with a border."""

    def __init__(self, mined: np.ndarray) -> None:
        mined = mined.T
        zeros, lone = zeros_of(mined), lone_numbers(mined)
        openings, count = ndimage.label(zeros, _AROUND)
        # No cell touches more than two openings.
        last = ndimage.maximum_filter(openings, 3, mode="constant")
        first = ndimage.minimum_filter(np.where(zeros, openings, count + 1), 3, mode="nearest")
        touched = (last > 0).astype(int) + ((last > 0) & (first != last))
        premiums = touched + count_around(lone) + lone - count_around(mined) - 2
        numbers = ~mined & ~zeros

        stride = mined.shape[1] + 2
        self._steps = [across * stride + down for across in (-1, 0, 1) for down in (-1, 0, 1)]
        self._mined, self._zeros, self._lone, self._numbers, self._closed = (
            bytearray(np.pad(marked, 1).tobytes()) for marked in (mined, zeros, lone, numbers, ~mined)
        )
        self._premiums: list[int] = np.pad(premiums, 1).ravel().tolist()
        worthwhile = np.flatnonzero(np.pad(numbers & (premiums >= 0), 1)).tolist()
        self._queue = [(-self._premiums[cell], cell) for cell in worthwhile]
        self._bbbv_left = bbbv(mined)
        heapify(self._queue)

    def clicks(self) -> int:
        clicks = 0
        while self._queue and self._bbbv_left:
            saved, cell = heappop(self._queue)
            if self._premiums[cell] == -saved:
                clicks += self._chord(cell)
            # A premium that rises is queued at once, but one that falls is queued again only here.
            elif 0 <= self._premiums[cell] < -saved:
                heappush(self._queue, (-self._premiums[cell], cell))
        # A plain click raises no premium, so all the remaining clicks are plain ones.
        return clicks + self._bbbv_left

    def _chord(self, centre: int) -> int:
        clicks = 1 + self._closed[centre]
        for cell in self._around(centre):
            if self._mined[cell]:
                self._mined[cell] = False
                clicks += 1
                for other in self._around(cell):
                    self._raise(other)
            elif self._closed[cell] and self._zeros[cell]:
                self._flood(cell)
            elif self._closed[cell]:
                self._open(cell)
        return clicks

    def _open(self, cell: int) -> None:
        self._closed[cell] = False
        if self._lone[cell]:
            self._bbbv_left -= 1
            for other in self._around(cell):
                self._premiums[other] -= 1
        self._raise(cell)

    def _flood(self, start: int) -> None:
        self._closed[start], waiting, border = False, [start], set()
        while waiting:
            for cell in self._around(waiting.pop()):
                if self._numbers[cell]:
                    border.add(cell)
                elif self._closed[cell]:
                    self._closed[cell] = False
                    waiting.append(cell)
        self._bbbv_left -= 1
        for cell in border:
            self._premiums[cell] -= 1
            if self._closed[cell]:
                self._open(cell)

    def _raise(self, cell: int) -> None:
        self._premiums[cell] += 1
        if self._numbers[cell] and self._premiums[cell] >= 0:
            heappush(self._queue, (-self._premiums[cell], cell))

    def _around(self, cell: int) -> list[int]:
        """Return a cell and its eight neighbours."""
        return [cell + step for step in self._steps]
