"""This module defines Position, which prepares a walled position for the look-ahead."""

import numpy as np

from minelab.cells import WALL
from minelab.solver.state.knowledge import Knowledge, PositionKey
from minelab.strategies.network import Network
from minelab.strategies.walled.count_cache import NO_CACHE
from minelab.strategies.walled.deep_look_ahead import follow
from minelab.strategies.walled.features import describe
from minelab.strategies.walled.fifty_fifties import LEAST_5050, fifty_fifty_shares
from minelab.strategies.walled.trial import count_all_risks

ANY = np.empty(0, np.int64)
_CANDIDATES = 14
# A line is followed only if it is at least this likely, on a board that is nearly done and on a new one.
# Depth gains less on a new board.
_LEAST_LATE, _LEAST_EARLY = 0.008, 0.028


class Position:
    """A Position is counted afresh from its key, so that nothing depends on how it was reached."""

    def __init__(self, key: PositionKey) -> None:
        self.key, self.knowledge = key, Knowledge.from_key(key)
        self.known, self.trial = self.knowledge.known, Knowledge.from_key(key).known
        self.meter = np.zeros(2, np.int64)
        self.log_layouts: float = count_all_risks(self.known, NO_CACHE, self.meter)

    @property
    def area(self) -> int:
        return len(self.key.cells) - self.key.cells.count(WALL)

    def fifty_fifty_shares(self) -> np.ndarray:
        return fifty_fifty_shares(self.known, self.trial, self.log_layouts, LEAST_5050, NO_CACHE, self.meter)

    def describe(self, shares: np.ndarray, among: np.ndarray = ANY) -> tuple[np.ndarray, np.ndarray]:
        return describe(
            self.known, self.trial, self.log_layouts, shares, among, _CANDIDATES, NO_CACHE, self.meter
        )

    def describe_deeply(self, cells: np.ndarray, features: np.ndarray, network: Network) -> np.ndarray | None:
        """Extend these cells' FEATURES to DEEP_FEATURES, or return None if that is too hard.

        `network` chooses the later guesses.
        """
        least = _LEAST_LATE + (_LEAST_EARLY - _LEAST_LATE) * (self.knowledge.undecided / self.area) ** 2
        ahead = Knowledge.from_key(self.key).known
        added = follow(self.known, ahead, self.trial, self.log_layouts, cells, network, least)
        return np.hstack([features, added]) if len(added) else None
