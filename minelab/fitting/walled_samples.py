"""Samples for the walled look-ahead: positions from self-play, their close candidates, and rollouts of each."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from minelab.cells import Cell
from minelab.core.board import Board, Standing
from minelab.fitting import FIRST_SEED
from minelab.game.game import Game
from minelab.playing.fast import NO_LIMIT, play_with
from minelab.solver.state.knowledge import Knowledge, PositionKey
from minelab.strategies.best import Best, BestChooser
from minelab.strategies.network import Network
from minelab.strategies.safest import Safest
from minelab.strategies.walled.features import FEATURES, RISK, log_scores
from minelab.strategies.walled.position import Position
from minelab.strategies.walled.rollouts import RolloutState, roll_out
from minelab.strategies.walled.scoring import contenders, ranked

_EXPERT = (30, 16, 99)
_GAMES = (
    *[(*_EXPERT, "safe")] * 10,
    *[(*_EXPERT, "opening")] * 2,
    *[(16, 16, 40, "safe")] * 3,
    (16, 16, 40, "opening"),
    *[(9, 9, 10, "safe")] * 2,
    (8, 8, 10, "safe"),
    (16, 16, 64, "safe"),
)
_SEEDS_A_GAME, _MOST_SEEDS = 4096, 24
_MOST_DEEPENED = 5  # candidates of a position
_PLAIN = {"progress": 0.04, "next_risk": -0.7, "second_risk": -0.2, "inside_5050": 1.0, "avoids_5050": 1.0}


class Round(NamedTuple):
    games: int
    least_score: float  # of a candidate that is played out
    most_candidates: int
    seeds: float  # over the root of the undecided cells, since a late position is cheap to play out
    most_undecided: float = 1.0  # the share of the board's cells


class Sample(NamedTuple):
    position: PositionKey
    cells: np.ndarray
    features: np.ndarray  # a row for each candidate
    seeds: range
    chances: np.ndarray  # [seed, candidate]: to win, given that the candidate is safe


def plain_network() -> Network:
    """Return the network from which fitting starts, so that no sample depends on an earlier fit."""
    weights, limits = np.array([_PLAIN.get(name, 0.0) for name in FEATURES]), np.full(len(FEATURES), 99.0)
    return Network(
        -limits, limits, weights, np.zeros((len(FEATURES), 0)), np.zeros(0), np.zeros(0), np.zeros(())
    )


class _Sampler(BestChooser):
    """Plays one game by the look-ahead of a network."""

    def __init__(self, network: Network, plan: Round, game: Game, samples: list[Sample]) -> None:
        super().__init__(Best(narrow=0, look_ahead=False))
        self._network, self._plan, self._samples = network, plan, samples
        self._next_seed = FIRST_SEED + (game.seed - FIRST_SEED) * _SEEDS_A_GAME
        self._most_undecided = plan.most_undecided * game.board.codes.size

    def choose(self, knowledge: Knowledge, standing: Standing, board: Callable[[], Board]) -> Cell:
        cell = super().choose(knowledge, standing, board)
        if self.reason != Safest.reason:
            return cell
        position = Position(knowledge.key)
        cells, features = position.describe(position.fifty_fifty_shares())
        if not len(cells):
            return cell
        order, scores = ranked(log_scores(self._network, features))
        close = order[contenders(scores, self._plan.least_score, self._plan.most_candidates)]
        if len(close) > 1 and knowledge.undecided <= self._most_undecided:
            self._roll_out(position, cells[close], features[close])
        return knowledge.plane.cell(cells.item(order[0]))

    def _roll_out(self, position: Position, cells: np.ndarray, features: np.ndarray) -> None:
        count = min(round(self._plan.seeds / position.knowledge.undecided**0.5), _MOST_SEEDS)
        seeds = range(self._next_seed, self._next_seed + count)
        self._next_seed, meter = seeds.stop, np.array([0, NO_LIMIT])
        wins = roll_out(
            position.known, cells, np.array(seeds), RolloutState.of(position.key), self._network, meter
        )
        if len(wins) == count:
            chances = (wins / (1 - features[:, RISK])).astype(np.float32)
            self._samples.append(Sample(position.key, cells, features.astype(np.float32), seeds, chances))


def sample(network: Network, plan: Round, games: range) -> list[Sample]:
    samples: list[Sample] = []
    for number in games:
        width, height, mines, rule = _GAMES[number % len(_GAMES)]
        game = Game(width, height, mines, FIRST_SEED + number, rule)
        play_with(game, _Sampler(network, plan, game, samples))
    return samples


def deepen(network: Network, samples: list[Sample]) -> list[Sample]:
    """Return the samples' leading candidates, described by DEEP_FEATURES."""

    @cache  # openings come again and again
    def deep_features(key: PositionKey, cells: tuple[int, ...], features: bytes) -> np.ndarray | None:
        rows = np.frombuffer(features, np.float32).reshape(len(cells), -1)
        return Position(key).describe_deeply(np.array(cells), rows, network)

    deepened, leading = [], slice(_MOST_DEEPENED)
    for key, cells, features, seeds, chances in samples:
        rows = deep_features(key, tuple(cells[leading]), features[leading].tobytes())
        if rows is not None:
            deepened.append(Sample(key, cells[leading], rows.astype(np.float32), seeds, chances[:, leading]))
    return deepened
