"""Weighs the guesses of a walled position, by the first method that applies."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from minelab.solver.state.knowledge import PositionKey
from minelab.strategies.walled import search_limits
from minelab.strategies.walled.features import PROGRESS
from minelab.strategies.walled.fifty_fifties import FORCED, forced_chain
from minelab.strategies.walled.position import ANY, Position
from minelab.strategies.walled.race import race
from minelab.strategies.walled.scoring import score

LOOK_AHEAD = "it scores best in the look-ahead"
PLAYED_OUT = "it wins most often in play-outs"
_MOST_CELLS_CACHED = 1000


class Settings(NamedTuple):
    budget: search_limits.Budget
    fifty_fifties: bool
    look_ahead: bool
    deep: bool
    effort: float


class Analysis(NamedTuple):
    """Candidates as indices into the plane, the winner first, with what is known of each."""

    reason: str
    cells: np.ndarray
    progress: np.ndarray | None = None
    win: np.ndarray | None = None
    score: np.ndarray | None = None


def analyse(key: PositionKey, settings: Settings, thorough: bool = False) -> Analysis | None:
    """None if no method applies. `thorough` works out every candidate's chance to win, not only the winner's."""
    if len(key.cells) > _MOST_CELLS_CACHED:
        return _analyse(key, settings, thorough)
    found = _cached(key, settings, False)
    was_searched = found is not None and found.progress is None  # the look-ahead is always thorough
    return _cached(key, settings, True) if thorough and was_searched else found


def _analyse(key: PositionKey, settings: Settings, thorough: bool) -> Analysis | None:
    position = Position(key)
    if position.log_layouts == -math.inf:
        return None
    knowledge = position.knowledge
    shares = position.exposure() if settings.fifty_fifties else np.zeros((len(key.cells), 3))
    if len(forced := np.flatnonzero(shares[:, FORCED])):
        return Analysis("its only risk is a 50/50 that nothing can resolve", forced[:1])
    if found := search_limits.exact_endgame(knowledge, position.log_layouts, settings.budget, thorough):
        return Analysis("it wins the most layouts of the endgame", found.cells, win=found.chances)
    if found := search_limits.sealed_region(knowledge, settings.budget, thorough):
        return Analysis("it is likeliest to clear a sealed region", found.cells, score=found.chances)
    if found := search_limits.narrow_endgame(knowledge, position.log_layouts, settings.budget, thorough):
        return Analysis(
            "it wins the most layouts in a narrow search of the endgame", found.cells, score=found.chances
        )
    if settings.fifty_fifties and len(chain := forced_chain(position.known)):
        # Its two halves are equally risky, but need not teach as much.
        weighed = _look_ahead(position, shares, chain, settings) if settings.look_ahead else None
        return (weighed or Analysis("", chain[:1]))._replace(
            reason="it is part of a 50/50 that nothing can resolve"
        )
    return _look_ahead(position, shares, ANY, settings) if settings.look_ahead else None


# Openings, and all positions of a tiny board, come again and again.
_cached = lru_cache(maxsize=4096)(_analyse)
forget_analyses = _cached.cache_clear


def _look_ahead(
    position: Position, shares: np.ndarray, among: np.ndarray, settings: Settings
) -> Analysis | None:
    cells, features = position.describe(shares, among)
    if not len(cells):
        return None
    order, scores = score(position, cells, features, settings.deep)
    cells, progress = cells[order], features[order, PROGRESS]
    if settings.effort:
        contest = race(position.key, position.known, cells, scores, settings.effort)
        if not np.isnan(contest.chances).all():
            order = contest.order
            return Analysis(PLAYED_OUT, cells[order], progress[order], contest.chances[order], scores[order])
    return Analysis(LOOK_AHEAD, cells, progress, score=scores)
