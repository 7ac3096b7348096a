"""Describes a frontier cell by the 17x17 square around it: above all, how far its blast would reach."""

import math

import numpy as np

from minelab.cells import HIDDEN, MINE
from minelab.compiled import i64, inline, routine
from minelab.strategies.endless.outcomes import foresee
from minelab.strategies.endless.window import SIDE, STEPS, Window, distance

FEATURES = (
    "density", "risk", "log_risk", "untouched_1", "untouched_2", "untouched_4", "untouched_8",
    "beside_mines", "beside_undecided", "beside_clues", "beside_risk", "all_clear", "all_mined", "variance",
    "subset_clears", "mine_frees", "safe_forces", "least_room",
    "blast", "blast_known", "blast_untouched", "blast_depth", "blast_frontier", "blast_escapes", "group_rim",
    "open_ground", "progress", "frees", "finds_mines", "likeliest",
)  # fmt: skip

_BLAST_RADIUS = 5
_LIKELY = 0.613  # no simple fraction, which rounding could put on either side
_FAINT = 0.08  # a blast is not followed through cells that it is less likely to reach


@inline
def is_beside_likely_mine(window: Window, at: int) -> bool:
    likely = False
    for step in STEPS:
        likely |= window.risk[at + step] > _LIKELY
    return likely


@inline
def _untouched(window: Window, at: int, radius: int) -> float:
    """The share of a square that is undecided and beside no clue."""
    y, x, sums = at // SIDE, at % SIDE, window.untouched
    top, left, bottom, right = y - radius, x - radius, y + radius + 1, x + radius + 1
    return (sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]) / (
        2 * radius + 1
    ) ** 2


@inline
def _follow_blast(window: Window, at: int) -> tuple[float, float, float, float, float, float, float]:
    """Spread the chance of exploding outward, as if mines were independent."""
    reach, queue = window.reach, window.queue
    reach[at], queue[0] = 1.0, at
    done, length = 0, 1
    mass = known = untouched = depth = frontier = escapes = rim = 0.0
    while done < length:
        cell = queue[done]
        done += 1
        lit = abs(reach[cell])  # a neighbour explodes; it turns negative once the cell is passed
        reach[cell] = -lit
        chance = 1.0 if cell == at else lit * min(window.risk[cell] * window.given_mine[cell], 1.0)
        mass += chance
        if window.codes[cell] == MINE:
            known += chance
        elif cell != at:
            rim += chance * (lit == 1)
            if _untouched(window, cell, i64(0)):
                untouched, depth = untouched + lit, depth + chance * _untouched(window, cell, i64(2)) ** 2
            else:
                frontier += lit - chance
        if chance < _FAINT:
            continue
        if distance(cell, at) > _BLAST_RADIUS:
            escapes += chance
            continue
        for step in STEPS:
            other = np.uint64(cell + step)
            if window.risk[other] > 0 and reach[other] >= 0:
                if not reach[other]:
                    queue[length], length = other, length + 1
                reach[other] = 1 - (1 - reach[other]) * (1 - chance)
    for i in range(length):
        reach[queue[i]] = 0.0
    return mass, known, untouched, depth, frontier, escapes, rim


@routine
def describe(window: Window, at: int, density: float, open_ground: float, row: np.ndarray) -> None:
    """Write the FEATURES of a cell of the window's middle block."""
    codes, risks = window.codes, window.risk
    mines = undecided = clues = frees = forces = 0
    total = variance = subset = 0.0
    clear = mined = 1.0
    least_room = 8
    for step in STEPS:
        risk = risks[at + step]
        mines += codes[at + step] == MINE
        if codes[at + step] == HIDDEN:
            undecided, total, variance = undecided + 1, total + risk, variance + risk * (1 - risk)
            clear, mined = clear * (1 - risk), mined * risk
    for dy in range(-2, 3):
        for dx in range(-2, 3):
            clue = at + dy * SIDE + dx
            if codes[clue] > 8 or not codes[clue]:
                continue
            need, room, shared, shared_clear = i64(codes[clue]), 0, 0, 1.0
            for step in STEPS:
                need -= codes[clue + step] == MINE
                if codes[clue + step] == HIDDEN:
                    room += 1
                    if distance(clue + step, at) == 1:
                        shared, shared_clear = shared + 1, shared_clear * (1 - risks[clue + step])
            beside = max(abs(dx), abs(dy)) == 1
            if 0 < shared < undecided and shared == room - beside:
                # The cell's number will say how many mines lie outside this clue's cells.
                subset = max(subset, clear / shared_clear)
            if beside:
                clues, least_room = clues + 1, min(least_room, room)
                frees, forces = max(frees, (room - 1) * (need == 1)), max(forces, need * (need == room - 1))
                factor = (need - 1) / (need - risks[at])
                for step in STEPS:
                    if codes[clue + step] == HIDDEN:
                        window.given_mine[clue + step] = min(window.given_mine[clue + step], factor)
    mass, known, untouched, depth, frontier, escapes, rim = _follow_blast(window, at)
    for dy in range(-2, 3):
        for dx in range(-2, 3):
            window.given_mine[at + dy * SIDE + dx] = 1.0
    progress, freed, found, likeliest = foresee(window, at)
    one = i64(1)
    values = (
        density, risks[at], math.log(max(risks[at], 0.01)), _untouched(window, at, one),
        _untouched(window, at, 2 * one), _untouched(window, at, 4 * one), _untouched(window, at, 8 * one),
        1.0 * mines, 1.0 * undecided, 1.0 * clues, total, clear * (undecided > 0), mined, variance,
        subset, math.sqrt(frees), math.sqrt(forces), 1.0 * least_room,
        math.log(mass), math.log1p(known), math.log1p(untouched), math.sqrt(depth), math.log1p(frontier),
        math.sqrt(escapes), rim,
        open_ground, progress, freed, found, likeliest,
    )  # fmt: skip
    for i in range(len(values)):
        row[i] = values[i]
