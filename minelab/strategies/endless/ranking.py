"""Keeps every block's best guess, and scores again only around what changed.

A guess's *index* is the points that it earns for each life that it costs: those of its blast, and those of the
(1 - risk) / risk safe guesses like it that come with each blast. Caution counts the blast's points for less.
"""

import math
from typing import NamedTuple

import numpy as np

from minelab.addressing import BLOCK, TILE, TILE_CELLS, position, shifted, touch
from minelab.cells import HIDDEN
from minelab.compiled import i64, inline, lowest_bit, routine
from minelab.solver.known import Known
from minelab.strategies.endless.features import SIDE, Window, describe, load_window
from minelab.strategies.lowest_risk import TIE

BLOCKS = (TILE // BLOCK) ** 2
_LEAST_RISK = 1e-3  # keeps indices small enough for ties to mean something


class Judge(NamedTuple):
    """Two networks side by side, for the points after a blast and after a safe guess, and room to work."""

    limits: np.ndarray  # [low or high, feature]
    weights: np.ndarray  # [feature or bias, unit]; the first two units are the linear parts
    outputs: np.ndarray  # [network, unit]
    blast_shares: np.ndarray  # what a blast's points count for, at each level of caution
    density: float
    row: np.ndarray
    units: np.ndarray


class Ranking(NamedTuple):
    by_block: np.ndarray  # [tile, block, caution]: the highest index, or 0
    by_tile: np.ndarray  # [caution, tile]
    stale: np.ndarray  # by tile: the blocks to score again


@routine
def expected_points(judge: Judge, window: Window, cell: int) -> tuple[float, float]:
    """If the cell is a mine, and if it is safe. The window is that of its block."""
    row, units, weights = judge.row, judge.units, judge.weights
    describe(window, (BLOCK + cell // TILE % BLOCK) * SIDE + BLOCK + cell % BLOCK, judge.density, row)
    count = np.uint64(len(units))
    for unit in range(count):
        units[unit] = weights[len(row), unit]
    for i in range(np.uint64(len(row))):
        value = np.float32(min(max(row[i], judge.limits[0, i]), judge.limits[1, i]))
        for unit in range(count):
            units[unit] += value * weights[i, unit]
    blast, safe = np.float64(units[0]), np.float64(units[1])
    for unit in range(np.uint64(2), count):
        active = max(units[unit], np.float32(0))
        blast, safe = blast + active * judge.outputs[0, unit], safe + active * judge.outputs[1, unit]
    return math.exp(blast), math.exp(safe)


@inline
def index_of(blast: float, safe: float, risk: float, blast_share: float) -> float:
    return blast_share * blast + safe * (1 - risk) / max(risk, _LEAST_RISK)


@inline
def _corner(tile: int, block: int) -> int:
    return tile * TILE_CELLS + block // 4 * BLOCK * TILE + block % 4 * BLOCK


@routine
def _score_block(known: Known, judge: Judge, window: Window, corner: int, best: np.ndarray) -> None:
    loaded = False
    for caution in range(len(best)):
        best[caution] = 0.0
    for i in range(BLOCK * BLOCK):
        cell = corner + i // BLOCK * TILE + i % BLOCK
        if known.cells[cell] == HIDDEN and known.risk[cell]:
            if not loaded:
                load_window(known, corner, judge.density, window)
                loaded = True
            blast, safe = expected_points(judge, window, cell)
            for caution in range(len(best)):
                best[caution] = max(
                    best[caution], index_of(blast, safe, known.risk[cell], judge.blast_shares[caution])
                )


@routine
def refresh(known: Known, judge: Judge, window: Window, ranking: Ranking) -> None:
    for tile in range(1, len(known.tiles)):
        touched = i64(known.touched[tile])
        known.touched[tile] = 0
        while touched:
            corner = _corner(tile, lowest_bit(touched))
            touched &= touched - 1
            for i in range(9):
                touch(ranking.stale, shifted(known.tiles, corner, (i % 3 - 1) * BLOCK, (i // 3 - 1) * BLOCK))
    for tile in range(1, len(known.tiles)):
        stale = i64(ranking.stale[tile])
        if not stale:
            continue
        ranking.stale[tile] = 0
        while stale:
            block = lowest_bit(stale)
            stale &= stale - 1
            _score_block(known, judge, window, _corner(tile, block), ranking.by_block[tile, block])
        for caution in range(len(ranking.by_tile)):
            best = 0.0
            for block in range(BLOCKS):
                best = max(best, ranking.by_block[tile, block, caution])
            ranking.by_tile[caution, tile] = best


@routine
def best_frontier(
    known: Known, judge: Judge, window: Window, ranking: Ranking, caution: int
) -> tuple[int, float]:
    """The frontier cell with the highest index, of equals the nearest the start, or -1; and that index."""
    refresh(known, judge, window, ranking)
    highest = 0.0
    for tile in range(1, len(known.tiles)):
        highest = max(highest, ranking.by_tile[caution, tile])
    best, nearest, enough = -1, (np.inf, 0, 0), highest - TIE
    for tile in range(1, len(known.tiles) if highest else 0):
        for block in range(BLOCKS if ranking.by_tile[caution, tile] >= enough else 0):
            if ranking.by_block[tile, block, caution] < enough:
                continue
            load_window(known, _corner(tile, block), judge.density, window)
            for i in range(BLOCK * BLOCK):
                cell = _corner(tile, block) + i // BLOCK * TILE + i % BLOCK
                if known.cells[cell] == HIDDEN and known.risk[cell]:
                    blast, safe = expected_points(judge, window, cell)
                    x, y = position(known.tiles, known.stride, cell)
                    place = (float(x) ** 2 + float(y) ** 2, y, x)
                    if (
                        index_of(blast, safe, known.risk[cell], judge.blast_shares[caution]) >= enough
                        and place < nearest
                    ):
                        best, nearest = cell, place
    return best, highest


@routine
def appraise(
    known: Known, judge: Judge, window: Window, cell: int, caution: int
) -> tuple[float, float, float]:
    """An undecided cell's expected points if it is a mine and if it is safe, and its index. Cell 0 is a far one."""
    load_window(known, cell - cell // TILE % BLOCK * TILE - cell % BLOCK, judge.density, window)
    blast, safe = expected_points(judge, window, cell)
    return blast, safe, index_of(blast, safe, known.risk[cell] or judge.density, judge.blast_shares[caution])
