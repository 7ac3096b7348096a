"""A walled position as the look-ahead works on it."""

import numpy as np

from minelab.cells import WALL
from minelab.solver.state.knowledge import Knowledge, PositionKey
from minelab.strategies.network import Network
from minelab.strategies.walled.deep_look_ahead import follow
from minelab.strategies.walled.features import describe
from minelab.strategies.walled.fifty_fifties import LEAST_5050, exposure
from minelab.strategies.walled.trial import survey

ANY = np.empty(0, np.int64)
_CANDIDATES = 14
# The least chance of a line that is followed, on a board that is nearly done and on a new one, where depth buys less.
_LEAST_LATE, _LEAST_EARLY = 0.008, 0.028


class Position:
    """Counted afresh, so that nothing depends on how it was reached."""

    def __init__(self, key: PositionKey) -> None:
        self.key, self.knowledge = key, Knowledge.from_key(key)
        self.known, self.trial = self.knowledge.known, Knowledge.from_key(key).known
        self.meter = np.zeros(2, np.int64)
        self.log_layouts: float = survey(self.known, self.meter)

    @property
    def area(self) -> int:
        return len(self.key.cells) - self.key.cells.count(WALL)

    def exposure(self) -> np.ndarray:
        return exposure(self.known, self.trial, self.log_layouts, LEAST_5050, self.meter)

    def describe(self, shares: np.ndarray, among: np.ndarray = ANY) -> tuple[np.ndarray, np.ndarray]:
        return describe(self.known, self.trial, self.log_layouts, shares, among, _CANDIDATES, self.meter)

    def describe_deeply(self, cells: np.ndarray, features: np.ndarray, network: Network) -> np.ndarray | None:
        """From these cells' FEATURES to their DEEP_FEATURES, unless that is too hard. `network` makes later guesses."""
        least = _LEAST_LATE + (_LEAST_EARLY - _LEAST_LATE) * (self.knowledge.undecided / self.area) ** 2
        ahead = Knowledge.from_key(self.key).known
        added = follow(self.known, ahead, self.trial, self.log_layouts, cells, network, least)
        return np.hstack([features, added]) if len(added) else None
