"""This module ranks the guesses of a walled position, by the first of its methods that applies."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from minelab.solver.state.knowledge import PositionKey
from minelab.strategies.reasons import Reason
from minelab.strategies.walled import search_limits
from minelab.strategies.walled.features import PROGRESS
from minelab.strategies.walled.fifty_fifties import FORCED, forced_chain
from minelab.strategies.walled.position import ANY, Position
from minelab.strategies.walled.race import race
from minelab.strategies.walled.scoring import score

_MOST_CELLS_CACHED = 1000


class Settings(NamedTuple):
    """Settings holds the options of `Best` that affect a walled board."""

    budget: search_limits.Budget
    fifty_fifties: bool
    look_ahead: bool
    deep: bool
    effort: float


class Analysis(NamedTuple):
    """An Analysis lists candidates as indices into the plane, best first, with what is known of each."""

    reason: Reason
    cells: np.ndarray
    progress: np.ndarray | None = None
    win: np.ndarray | None = None
    score: np.ndarray | None = None


def analyse(key: PositionKey, settings: Settings, thorough: bool = False) -> Analysis | None:
    """Rank a position's guesses, or return None if no method applies.

    With `thorough`, a search works out every candidate's chance to win, and not only the best one's.
    """
    if len(key.cells) > _MOST_CELLS_CACHED:
        return _analyse(key, settings, thorough)
    found = _cached(key, settings, False)
    # The look-ahead always scores every candidate.
    was_searched = found is not None and found.progress is None
    return _cached(key, settings, True) if thorough and was_searched else found


def _analyse(key: PositionKey, settings: Settings, thorough: bool) -> Analysis | None:
    position = Position(key)
    if position.log_layouts == -math.inf:
        return None
    knowledge = position.knowledge
    shares = position.fifty_fifty_shares() if settings.fifty_fifties else np.zeros((len(key.cells), 3))
    if len(forced := np.flatnonzero(shares[:, FORCED])):
        return Analysis(Reason.FORCED_PAIR, forced[:1])
    if found := search_limits.exact_endgame(knowledge, position.log_layouts, settings.budget, thorough):
        return Analysis(Reason.EXACT_ENDGAME, found.cells, win=found.chances)
    if found := search_limits.sealed_region(knowledge, settings.budget, thorough):
        return Analysis(Reason.SEALED_REGION, found.cells, score=found.chances)
    if found := search_limits.narrow_endgame(knowledge, position.log_layouts, settings.budget, thorough):
        return Analysis(Reason.NARROW_ENDGAME, found.cells, score=found.chances)
    if settings.fifty_fifties and len(chain := forced_chain(position.known)):
        # The two halves of the 50/50 are equally risky, but one may reveal more than the other.
        weighed = _look_ahead(position, shares, chain, settings) if settings.look_ahead else None
        return (
            weighed._replace(reason=Reason.FORCED_CHAIN)
            if weighed
            else Analysis(Reason.FORCED_CHAIN, chain[:1])
        )
    return _look_ahead(position, shares, ANY, settings) if settings.look_ahead else None


# The results are cached because openings, and all the positions of a tiny board, occur again and again.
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
        standings = race(position.key, position.known, cells, scores, settings.effort)
        if not np.isnan(standings.chances).all():
            order = standings.order
            return Analysis(
                Reason.ROLLOUTS, cells[order], progress[order], standings.chances[order], scores[order]
            )
    return Analysis(Reason.LOOK_AHEAD, cells, progress, score=scores)
