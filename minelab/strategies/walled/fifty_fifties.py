"""50/50s: pairs of layouts that no cell outside them can tell apart. At most one of each pair can be won."""

import math

import numpy as np

from minelab.cells import HIDDEN, MINE, UNREAD, WALL
from minelab.kernels.addressing import around
from minelab.kernels.jit import i64, inline, kernel
from minelab.solver.state.arrays import Known, learn, remaining_counts
from minelab.strategies.walled.trial import copy_known, survey

# Columns of the exposure: a cell's share in the 50/50s that may yet form.
INSIDE, AVOIDED, FORCED = range(3)
LEAST_5050 = 0.004  # the usual chance below which one is not worth counting
_MOST_COUNTED = 24


@inline
def _shape(stride: int, cell: int, kind: int) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """A pair across, a pair down, or a square: two mined cells, two safe ones, and the six that could tell."""
    right, down = cell + 1, cell + stride
    if kind == 0:
        left, far = cell - 1, cell + 2
        return (cell, cell, right, right), (
            left - stride,
            left,
            left + stride,
            far - stride,
            far,
            far + stride,
        )
    if kind == 1:
        up, far = cell - stride, down + stride
        return (cell, cell, down, down), (up - 1, up, up + 1, far - 1, far, far + 1)
    up, far = cell - stride, down + stride
    return (cell, down + 1, right, down), (up - 1, up + 2, far - 1, far + 2, up - 1, up - 1)


@kernel
def exposure(known: Known, trial: Known, log_layouts: float, least: float, meter: np.ndarray) -> np.ndarray:
    """For each cell: the chance that it is the mine of a 50/50 (INSIDE); by how much 50/50s become less likely if
    it is safe (AVOIDED); and whether it is a mine only as half of one pair (FORCED), which makes its risk free.

    Only those that seem to have a chance of `least` are counted.
    """
    shares = np.zeros((len(known.cells), 3), np.float64)
    counted = 0
    for cell in range(len(known.cells)):
        for kind in range(3 if known.cells[cell] == HIDDEN else 0):
            members, tellers = _shape(known.stride, cell, kind)
            seems = 1.0
            for member in members:
                seems *= known.cells[member] == HIDDEN
            if not seems:
                continue
            for i in range(4 if kind == 2 else 6):
                seems *= 1.0 if known.cells[tellers[i]] == WALL else known.risk[tellers[i]]
            risk = min(known.risk[members[0]], known.risk[members[2]])
            if seems * risk * (risk if kind == 2 else 1.0) < least or counted == _MOST_COUNTED:
                continue
            counted += 1
            copy_known(known, trial)
            for i in range(4):
                learn(trial, members[i], MINE if i < 2 else UNREAD)
            for teller in tellers:
                if trial.cells[teller] == HIDDEN:
                    learn(trial, teller, i64(MINE))
            half = math.exp(survey(trial, meter) - log_layouts)  # its twin is just as likely
            if not half:
                continue
            for other in range(len(known.cells)):
                if known.cells[other] != HIDDEN:
                    continue
                if other == members[0] or other == members[1] or other == members[2] or other == members[3]:
                    shares[other, INSIDE] += half
                    if kind < 2 and half > known.risk[other] * (1 - 1e-9):
                        shares[other, FORCED] = 1
                else:
                    shares[other, AVOIDED] += (
                        half * (trial.risk[other] - known.risk[other]) / (1 - known.risk[other])
                    )
    return shares


@kernel
def forced_chain(known: Known) -> np.ndarray:
    """The cells of a longer 50/50 that is sure to be one, or none. Clues with one mine in two link them."""
    sign, chain = np.zeros(len(known.cells), np.int64), np.empty(len(known.cells), np.int64)
    for first in range(len(known.cells)):
        if known.cells[first] != HIDDEN or abs(known.risk[first] - 0.5) > 1e-9 or sign[first]:
            continue
        # Signs are +-first, so that cells of earlier chains count as outsiders.
        sign[first], chain[0], length, done, balance = first, first, 1, 0, 0
        while done < length:
            cell = chain[done]
            done, balance = done + 1, balance + sign[cell]
            for clue in around(known.tiles, known.stride, cell):
                if known.cells[clue] <= 8 and remaining_counts(known, clue)[1] == 2:
                    for other in around(known.tiles, known.stride, clue):
                        if known.cells[other] == HIDDEN and not sign[other]:
                            sign[other], chain[length], length = -sign[cell], other, length + 1
        can_be_told = balance != 0
        for i in range(length):
            for teller in around(known.tiles, known.stride, chain[i]):
                if known.cells[teller] != MINE and known.cells[teller] != WALL and abs(sign[teller]) != first:
                    seen = 0
                    for other in around(known.tiles, known.stride, teller):
                        seen += sign[other] * (abs(sign[other]) == first)
                    can_be_told |= seen != 0
        if not can_be_told:
            return chain[:length]
    return chain[:0]


@kernel
def sealed_regions(known: Known, most_cells: int) -> np.ndarray:
    """Groups of frontier cells that neither touch nor share a clue with any other: each one's cells, then -1."""
    met, found = np.zeros(len(known.cells), np.uint8), np.empty(2 * len(known.cells), np.int64)
    end = 0
    for first in range(len(known.cells)):
        if known.cells[first] != HIDDEN or met[first]:
            continue
        start = done = end
        met[first], found[end], end = 1, first, end + 1
        all_frontier = True
        while done < end:
            on_frontier = False
            for near in around(known.tiles, known.stride, found[done]):
                if known.cells[near] == HIDDEN and not met[near]:
                    met[near], found[end], end = 1, near, end + 1
                elif known.cells[near] <= 8:
                    on_frontier = True
                    for other in around(known.tiles, known.stride, near):
                        if known.cells[other] == HIDDEN and not met[other]:
                            met[other], found[end], end = 1, other, end + 1
            done, all_frontier = done + 1, all_frontier and on_frontier
        found[end] = -1
        end = end + 1 if all_frontier and end - start <= most_cells else start
    return found[:end]
