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
from minelab.strategies.endless.features import describe, is_beside_likely_mine
from minelab.strategies.endless.window import Window, load_window, place
from minelab.strategies.lowest_risk import TIE

BLOCKS = (TILE // BLOCK) ** 2
_LEVELS = 20  # of crowding; so few that a small change seldom makes far blocks stale
_LEAST_RISK = 1e-3  # keeps indices small enough for ties to mean something


class Judge(NamedTuple):
    """Two networks side by side, for the points after a blast and after a safe guess, and room to work."""

    limits: np.ndarray  # [low or high, feature]
    weights: np.ndarray  # [feature or bias, unit]; the first two units are the linear parts
    outputs: np.ndarray  # [network, unit]
    blast_shares: np.ndarray  # what a blast's points count for, at each level of caution
    density: float
    beyond_frontier: bool
    row: np.ndarray
    units: np.ndarray


class Ranking(NamedTuple):
    by_block: np.ndarray  # [tile, block, caution]: the highest index, or 0
    by_tile: np.ndarray  # [tile, caution]
    decided: np.ndarray  # [tile, block]: its cells that are not undecided
    crowding: np.ndarray  # [tile, block]: their share of the 5x5 blocks around, in coarse steps
    stale: np.ndarray  # by tile: the blocks to score again


@routine
def expected_points(judge: Judge, window: Window, cell: int, crowding: int) -> tuple[float, float]:
    """If the cell is a mine, and if it is safe. The window is that of its block."""
    row, units, weights = judge.row, judge.units, judge.weights
    describe(window, place(cell), judge.density, 1 - crowding / _LEVELS, row)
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
def _block(cell: int) -> int:
    return cell // (TILE * BLOCK) % 4 * 4 + cell // BLOCK % 4


@inline
def _corner(tile: int, block: int) -> int:
    return tile * TILE_CELLS + block // 4 * BLOCK * TILE + block % 4 * BLOCK


@inline
def _is_candidate(known: Known, judge: Judge, window: Window, cell: int) -> bool:
    """On the frontier, or just behind a likely mine, where a blast reaches further into untouched ground."""
    if known.cells[cell] != HIDDEN:
        return False
    return known.risk[cell] > 0 or (judge.beyond_frontier and is_beside_likely_mine(window, place(cell)))


@routine
def _score_block(
    known: Known, judge: Judge, window: Window, corner: int, crowding: int, best: np.ndarray
) -> None:
    undecided = False
    for caution in range(len(best)):
        best[caution] = 0.0
    for i in range(BLOCK * BLOCK):
        undecided |= known.cells[corner + i // BLOCK * TILE + i % BLOCK] == HIDDEN
    if not undecided:
        return
    load_window(known, corner, judge.density, window)
    for i in range(BLOCK * BLOCK):
        cell = corner + i // BLOCK * TILE + i % BLOCK
        if _is_candidate(known, judge, window, cell):
            blast, safe = expected_points(judge, window, cell, crowding)
            for caution in range(len(best)):
                index = index_of(blast, safe, window.risk[place(cell)], judge.blast_shares[caution])
                best[caution] = max(best[caution], index)


@routine
def _crowding(known: Known, ranking: Ranking, cell: int) -> int:
    decided = 0
    for i in range(25):
        other = shifted(known.tiles, cell, (i % 5 - 2) * BLOCK, (i // 5 - 2) * BLOCK)
        decided += ranking.decided[other // TILE_CELLS, _block(other)]
    return (decided * _LEVELS + 25 * BLOCK * BLOCK // 2) // (25 * BLOCK * BLOCK)


@routine
def _note_change(known: Known, ranking: Ranking, tile: int, block: int) -> None:
    corner, decided = _corner(tile, block), 0
    for i in range(BLOCK * BLOCK):
        decided += known.cells[corner + i // BLOCK * TILE + i % BLOCK] != HIDDEN
    changed, ranking.decided[tile, block] = decided != ranking.decided[tile, block], decided
    for i in range(25):
        dx, dy = i % 5 - 2, i // 5 - 2
        other = shifted(known.tiles, corner, dx * BLOCK, dy * BLOCK)
        held = ranking.crowding[other // TILE_CELLS, _block(other)]
        crowding = _crowding(known, ranking, other) if changed else i64(held)
        if crowding != held or max(abs(dx), abs(dy)) < 2:
            ranking.crowding[other // TILE_CELLS, _block(other)] = crowding
            touch(ranking.stale, other)


@routine
def refresh(known: Known, judge: Judge, window: Window, ranking: Ranking) -> None:
    for tile in range(1, len(known.tiles)):
        touched = i64(known.touched[tile])
        known.touched[tile] = 0
        while touched:
            _note_change(known, ranking, tile, lowest_bit(touched))
            touched &= touched - 1
    for tile in range(1, len(known.tiles)):
        stale = i64(ranking.stale[tile])
        if not stale:
            continue
        ranking.stale[tile] = 0
        while stale:
            block = lowest_bit(stale)
            stale &= stale - 1
            _score_block(
                known,
                judge,
                window,
                _corner(tile, block),
                i64(ranking.crowding[tile, block]),
                ranking.by_block[tile, block],
            )
        for caution in range(ranking.by_tile.shape[1]):
            best = 0.0
            for block in range(BLOCKS):
                best = max(best, ranking.by_block[tile, block, caution])
            ranking.by_tile[tile, caution] = best


@routine
def best_nearby(
    known: Known, judge: Judge, window: Window, ranking: Ranking, caution: int
) -> tuple[int, float]:
    """The candidate with the highest index, of equals the nearest the start, or -1; and that index."""
    refresh(known, judge, window, ranking)
    highest = 0.0
    for tile in range(1, len(known.tiles)):
        highest = max(highest, ranking.by_tile[tile, caution])
    best, nearest, enough = -1, (np.inf, 0, 0), highest - TIE
    for tile in range(1, len(known.tiles) if highest else 0):
        for block in range(BLOCKS if ranking.by_tile[tile, caution] >= enough else 0):
            if ranking.by_block[tile, block, caution] < enough:
                continue
            load_window(known, _corner(tile, block), judge.density, window)
            for i in range(BLOCK * BLOCK):
                cell = _corner(tile, block) + i // BLOCK * TILE + i % BLOCK
                if _is_candidate(known, judge, window, cell):
                    blast, safe = expected_points(judge, window, cell, i64(ranking.crowding[tile, block]))
                    x, y = position(known.tiles, known.stride, cell)
                    where = (float(x) ** 2 + float(y) ** 2, y, x)
                    if (
                        index_of(blast, safe, window.risk[place(cell)], judge.blast_shares[caution]) >= enough
                        and where < nearest
                    ):
                        best, nearest = cell, where
    return best, highest


@routine
def appraise(
    known: Known, judge: Judge, window: Window, ranking: Ranking, cell: int, caution: int
) -> tuple[float, float, float]:
    """An undecided cell's expected points if it is a mine and if it is safe, and its index. Cell 0 is a far one."""
    load_window(known, cell - cell // TILE % BLOCK * TILE - cell % BLOCK, judge.density, window)
    blast, safe = expected_points(judge, window, cell, _crowding(known, ranking, cell))
    return blast, safe, index_of(blast, safe, window.risk[place(cell)], judge.blast_shares[caution])
