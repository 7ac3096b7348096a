"""Fits the points that follow a guess on an endless board, up to the next guess."""

from collections.abc import Callable

import numpy as np
from scipy import ndimage

from minelab.board import Board, Standing
from minelab.cells import HIDDEN, MINE, Cell, Region
from minelab.fast_play import play_with
from minelab.fitting import FIRST_SEED
from minelab.fitting.training import train
from minelab.game.game import Game
from minelab.solver.knowledge import Knowledge
from minelab.strategies.best import Best, BestChooser
from minelab.strategies.endless.features import FEATURES
from minelab.strategies.endless.player import Policy
from minelab.strategies.network import Network

_POINTS_A_GAME = 30_000
_MOST_POINTS = 8000  # at low densities one guess can open the board without end
_GOING_FAR, _EXPLORING = 0.05, 0.3
_MINE, _POINTS = -2, -1  # a sample is a row of FEATURES, then these


def plain_policy() -> Policy:
    """Where fitting starts: a blast pays more in untouched ground and beside known mines."""

    def linear(points: float, **slopes: float) -> Network:
        limits = np.full(len(FEATURES), 99.0)
        weights, none = np.array([slopes.get(name, 0.0) for name in FEATURES]), np.zeros(0)
        return Network(-limits, limits, weights, np.zeros((len(FEATURES), 0)), none, none, np.log(points))

    return Policy(linear(250, untouched_8=1.1, blast=0.22), linear(25, frees=1.0), (1.0,), (0.9,))


class _Sampler(BestChooser):
    """Plays by a policy, but often tries another cell, and notes what followed."""

    def __init__(self, policy: Policy, seed: int) -> None:
        super().__init__(Best(), policy)
        self.rows: list[np.ndarray] = []
        self._rng = np.random.default_rng(seed)
        self._last_cell, self._last_score = (0, 0), 0

    def choose(self, knowledge: Knowledge, standing: Standing, board: Callable[[], Board]) -> Cell:
        cell = super().choose(knowledge, standing, board)
        player, known, score = self.endless_player(knowledge), knowledge.known, standing.score or 0

        def index_of(cell: Cell) -> float:
            return player.appraise(knowledge, cell)[2]

        if self.rows:
            self.rows[-1][_MINE:] = knowledge.code(self._last_cell) > 8, score - self._last_score
        chance = self._rng.random()
        if chance < _GOING_FAR:
            cell = player.next_far_cell(knowledge)
        elif chance < _EXPLORING:
            near = Region(*self._last_cell, 1, 1).grown(12)
            codes, risks = (knowledge.plane.window(layer, near, 0) for layer in (known.cells, known.risk))
            likely = (codes == MINE) | ((codes == HIDDEN) & (risks > 0.6))
            beside = ndimage.binary_dilation(likely, np.ones((3, 3)))
            places = self._rng.permutation(np.argwhere((codes == HIDDEN) & ((risks > 0) | beside)))[
                : self._rng.integers(1, 12)
            ]
            cell = max([(near.x + x, near.y + y) for y, x in places.tolist()], key=index_of, default=cell)
        index_of(cell)  # which leaves its features in the judge's row
        self.rows.append(np.append(player.judge.row, [0, 0]))
        self._last_cell, self._last_score = cell, score
        return cell


def sample(policy: Policy, games: range) -> list[np.ndarray]:
    """Two games in three have the density 0.31."""
    rows = []
    for number in games:
        density = 0.31 if number % 3 else np.random.default_rng(number).uniform(0.26, 0.38)
        sampler = _Sampler(policy, number)
        play_with(Game.endless(density, FIRST_SEED + number, None), sampler, _POINTS_A_GAME)
        rows += sampler.rows[:-1]
    return rows


def fit(samples: np.ndarray, units: int = 15) -> tuple[Network, Network]:
    """The networks for a blast and for a safe guess: the logarithm of the mean of the points."""

    def fit_one(rows: np.ndarray) -> Network:
        points = np.minimum(rows[:, [_POINTS]], _MOST_POINTS)
        features, real = rows[:, None, :_MINE], np.ones((len(rows), 1), bool)

        def slope(batch: np.ndarray, outputs: np.ndarray) -> np.ndarray:
            return (np.exp(outputs) - points[batch]) / np.sqrt(np.exp(outputs) + 30)

        return train(features, real, slope, units, 30, 0.01, 0.3, 0.3, np.log(points.mean()))

    return fit_one(samples[samples[:, _MINE] == 1]), fit_one(samples[samples[:, _MINE] == 0])
