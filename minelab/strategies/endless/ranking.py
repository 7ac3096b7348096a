"""Keeps every block's best guess, and scores again only around what changed."""

from typing import NamedTuple

import numpy as np

from minelab.cells import HIDDEN
from minelab.kernels.addressing import (
    BLOCK,
    TILE,
    TILE_CELLS,
    block_corner,
    block_of,
    position,
    shifted,
    touch,
)
from minelab.kernels.jit import i64, inline, kernel, lowest_bit, routine, subroutine
from minelab.solver.state.arrays import Known
from minelab.strategies.endless.features.view import Views, load_view
from minelab.strategies.endless.networks import MOODS, GuessEvaluator, judge_closely, sift
from minelab.strategies.endless.window import NEAR, Window, place, untouched
from minelab.strategies.safest import TIE

BLOCKS = (TILE // BLOCK) ** 2
_LEVELS = 20  # of crowding; so few that a small change seldom makes far blocks stale
_CELLS_A_CALL = 1000


class Ranking(NamedTuple):
    by_block: np.ndarray  # [tile, block, mood]: the highest merit, or 0
    best_cell: np.ndarray  # [tile, block, mood]: which has it
    floors: np.ndarray  # [tile, block, mood]: the judge's, when it was scored. A lower merit may be a sieve's
    by_tile: np.ndarray  # [tile, mood]
    decided: np.ndarray  # [tile, block]: its cells that are not undecided
    crowding: np.ndarray  # [tile, block]: their share of the 5x5 blocks around, in coarse steps
    saw_wide: np.ndarray  # [tile, block]: whether its score depends on its wide window
    stale: np.ndarray  # by tile: the blocks to score again


def new_ranking(tiles: int) -> Ranking:
    best = (
        np.zeros((tiles, BLOCKS, MOODS)),
        np.zeros((tiles, BLOCKS, MOODS), np.int32),
        np.zeros((tiles, BLOCKS, MOODS)),
        np.zeros((tiles, MOODS)),
    )
    counts = np.zeros((3, tiles, BLOCKS), np.uint8)
    return Ranking(*best, counts[0], counts[1], counts[2], np.zeros(tiles, np.uint16))


@inline
def _is_better(known: Known, merit: float, cell: int, best_merit: float, best: int) -> bool:
    """Of equals, the nearer the start."""
    if abs(merit - best_merit) > TIE:
        return merit > best_merit
    x, y = position(known.tiles, known.stride, cell)
    best_x, best_y = position(known.tiles, known.stride, best)
    return (float(x) ** 2 + float(y) ** 2, y, x) < (float(best_x) ** 2 + float(best_y) ** 2, best_y, best_x)


@inline
def _is_candidate(known: Known, window: Window, cell: int, beyond_frontier: bool) -> bool:
    """On the frontier, or just behind it, where a blast reaches further into untouched ground."""
    if known.cells[cell] != HIDDEN:
        return False
    return known.risk[cell] > 0 or (beyond_frontier and untouched(window, place(cell), i64(1)) < 0.99)


@inline
def _crowding(known: Known, ranking: Ranking, cell: int) -> int:
    decided = 0
    for i in range(25):
        other = shifted(known.tiles, cell, (i % 5 - 2) * BLOCK, (i // 5 - 2) * BLOCK)
        decided += i64(ranking.decided[other // TILE_CELLS, block_of(other)])
    return (decided * _LEVELS + 25 * BLOCK * BLOCK // 2) // (25 * BLOCK * BLOCK)


@kernel
def judge_block(
    known: Known,
    evaluator: GuessEvaluator,
    views: Views,
    ranking: Ranking,
    within: int,
    beyond_frontier: bool,
) -> np.ndarray:
    """A row for each candidate in a cell's block: its cell, its merit in each mood, and 1 if it had a close look."""
    tile, block = within // TILE_CELLS, block_of(within)
    corner, count, decided = block_corner(tile, block), 0, 0
    for i in range(9):
        other = shifted(known.tiles, corner, (i % 3 - 1) * BLOCK, (i // 3 - 1) * BLOCK)
        decided += i64(ranking.decided[other // TILE_CELLS, block_of(other)])
    rows = np.zeros((BLOCK * BLOCK, MOODS + 2))
    if decided and ranking.decided[tile, block] < BLOCK * BLOCK:
        load_view(known, corner, evaluator.density, views.near)
        has_wide = False
        for i in range(BLOCK * BLOCK):
            cell = corner + i // BLOCK * TILE + i % BLOCK
            if _is_candidate(known, views.near.window, cell, beyond_frontier):
                if sift(evaluator, views.near, cell, 1 - ranking.crowding[tile, block] / _LEVELS):
                    if not has_wide:
                        load_view(known, corner, evaluator.density, views.wide)
                    judge_closely(known, evaluator, views.wide, cell)
                    has_wide, rows[count, -1] = True, 1
                rows[count, 0] = cell
                for mood in range(MOODS):
                    rows[count, 1 + mood] = evaluator.merits[mood]
                count += 1
    return rows[:count]


@subroutine
def _keep_best(known: Known, ranking: Ranking, tile: int, block: int, rows: np.ndarray) -> None:
    ranking.saw_wide[tile, block] = False
    for i in range(len(rows)):
        ranking.saw_wide[tile, block] |= rows[i, -1] > 0
    for mood in range(MOODS):
        highest, best = 0.0, i64(0)
        for i in range(len(rows)):
            if _is_better(known, rows[i, 1 + mood], i64(rows[i, 0]), highest, best):
                highest, best = rows[i, 1 + mood], i64(rows[i, 0])
        ranking.by_block[tile, block, mood], ranking.best_cell[tile, block, mood] = highest, best
        for other in range(BLOCKS):
            highest = max(highest, ranking.by_block[tile, other, mood])
        ranking.by_tile[tile, mood] = highest


@subroutine
def _note_change(known: Known, ranking: Ranking, tile: int, block: int) -> None:
    corner, decided = block_corner(tile, block), 0
    for i in range(BLOCK * BLOCK):
        decided += known.cells[corner + i // BLOCK * TILE + i % BLOCK] != HIDDEN
    changed, ranking.decided[tile, block] = decided != ranking.decided[tile, block], decided
    for i in range(25):
        dx, dy = i % 5 - 2, i // 5 - 2
        other = shifted(known.tiles, corner, dx * BLOCK, dy * BLOCK)
        held = ranking.crowding[other // TILE_CELLS, block_of(other)]
        crowding = _crowding(known, ranking, other) if changed else i64(held)
        is_near = max(abs(dx), abs(dy)) <= NEAR
        if crowding != held or is_near or ranking.saw_wide[other // TILE_CELLS, block_of(other)]:
            ranking.crowding[other // TILE_CELLS, block_of(other)] = crowding
            touch(ranking.stale, other)


@kernel
def refresh(
    known: Known, evaluator: GuessEvaluator, views: Views, ranking: Ranking, beyond_frontier: bool
) -> bool:
    """Score the stale blocks again. False if some are left, so that Python can see Ctrl-C."""
    for tile in range(1, len(known.tiles)):
        touched = i64(known.touched[tile])
        known.touched[tile] = 0
        while touched:
            _note_change(known, ranking, tile, lowest_bit(touched))
            touched &= touched - 1
    judged = 0
    for tile in range(1, len(known.tiles)):
        while ranking.stale[tile]:
            if judged > _CELLS_A_CALL:
                return False
            block = lowest_bit(i64(ranking.stale[tile]))
            ranking.stale[tile] &= ranking.stale[tile] - 1
            rows = judge_block(known, evaluator, views, ranking, block_corner(tile, block), beyond_frontier)
            _keep_best(known, ranking, tile, block, rows)
            for mood in range(MOODS):
                ranking.floors[tile, block, mood] = evaluator.floors[mood]
            judged += len(rows)
    return True


@routine
def best_nearby(known: Known, ranking: Ranking, mood: int) -> tuple[int, float]:
    """The candidate with the highest merit, and that merit: 0 if there is none."""
    enough = 0.0
    for tile in range(1, len(known.tiles)):
        enough = max(enough, ranking.by_tile[tile, mood] - TIE)
    best, highest = i64(0), 0.0
    for tile in range(1, len(known.tiles) if enough else 0):
        for block in range(BLOCKS if ranking.by_tile[tile, mood] >= enough else 0):
            merit, cell = ranking.by_block[tile, block, mood], i64(ranking.best_cell[tile, block, mood])
            if _is_better(known, merit, cell, highest, best):
                best, highest = cell, merit
    return best, highest


@routine
def reopen(ranking: Ranking, cell: int, mood: int) -> bool:
    """Whether the best merit of a cell's block may be only a sieve's. If so, the block is now stale."""
    tile, block = cell // TILE_CELLS, block_of(cell)
    is_rough = 0 < ranking.by_block[tile, block, mood] < ranking.floors[tile, block, mood]
    if is_rough:
        touch(ranking.stale, cell)
    return is_rough


@kernel
def appraise(known: Known, evaluator: GuessEvaluator, views: Views, ranking: Ranking, cell: int) -> None:
    """Evaluate one undecided cell, and leave the result in `evaluator`."""
    corner = block_corner(cell // TILE_CELLS, block_of(cell))
    load_view(known, corner, evaluator.density, views.near)
    if sift(evaluator, views.near, cell, 1 - _crowding(known, ranking, cell) / _LEVELS):
        load_view(known, corner, evaluator.density, views.wide)
        judge_closely(known, evaluator, views.wide, cell)
