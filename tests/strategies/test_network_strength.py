"""Each shipped network must be good at its job. These tests fail if a network's output is negated or zeroed."""

import math

import numpy as np
import pytest

import minelab as ml
from minelab.fitting import endless_samples
from minelab.fitting.endless_samples import MINE_GUESS, SAFE_GUESS
from minelab.playing.fast import play_with
from minelab.strategies.endless.networks import BOLD, MODES
from minelab.strategies.endless.player import fitted_policy
from minelab.strategies.safest import Safest
from minelab.strategies.walled.position import Position
from minelab.strategies.walled.scoring import score
from minelab.strategies.walled.search_limits import Budget, exact_endgame


class LatePositions(Safest):
    """It plays as "safest" does, so the positions that it collects do not depend on any network."""

    def __init__(self):
        super().__init__()
        self.keys = []

    def choose(self, knowledge, standing, board):
        if knowledge.undecided <= 40:
            self.keys.append(knowledge.key)
        return super().choose(knowledge, standing, board)


@pytest.fixture(scope="module")
def endgames():
    """Each endgame comes with the look-ahead's candidates, their features and their exact chances to win."""
    collector, found = LatePositions(), []
    for seed in range(1500):
        play_with(ml.Game(9, 9, 17, seed, "opening"), collector)
    for position in map(Position, collector.keys):
        if position.log_layouts < math.log(30):
            continue
        if exact := exact_endgame(position.knowledge, position.log_layouts, Budget(1000, 10**7, 0), True):
            chance_of = dict(zip(exact.cells.tolist(), exact.chances, strict=True))
            cells, features = position.describe(position.fifty_fifty_shares())
            if (solved := np.isin(cells, exact.cells)).sum() > 1:
                chances = np.array([chance_of[cell] for cell in cells[solved].tolist()])
                found.append((position, cells[solved], features[solved], chances))
    assert len(found) > 200
    return found


def regret(endgames, deep):
    """Return the chance to win, in points, that the look-ahead's guess loses on average against perfect play."""
    return 100 * np.mean([chances.max() - chances[score(*seen, deep)[0][0]] for *seen, chances in endgames])


def test_the_first_walled_network_guesses_nearly_as_well_as_perfect_play(endgames):
    assert regret(endgames, deep=False) < 1.15


def test_the_deep_walled_network_mends_a_good_part_of_the_first_ones_mistakes(endgames):
    assert regret(endgames, deep=True) < 0.78 * regret(endgames, deep=False)


@pytest.fixture(scope="module")
def endless_guesses():
    """These games come after all those that the networks were fitted on."""
    return np.concatenate(endless_samples.sample(fitted_policy(), range(100_000, 100_004)))


@pytest.mark.parametrize(
    "name, kind, output",
    [
        ("glance", MINE_GUESS, BOLD),
        ("glance", SAFE_GUESS, MODES + BOLD),
        ("survey", MINE_GUESS, BOLD),
        ("survey", SAFE_GUESS, MODES + BOLD),
        ("mine", MINE_GUESS, BOLD),
        ("safe", SAFE_GUESS, BOLD),
    ],
)
def test_each_endless_network_foresees_what_a_guess_earns(endless_guesses, name, kind, output):
    guesses, network = endless_guesses[endless_guesses["kind"] == kind], getattr(fitted_policy(), name)
    foreseen = np.exp(network(guesses["features"][:, : len(network.low)])[:, output])
    earned = guesses["points"]
    lower, upper = (earned[half].mean() for half in np.array_split(foreseen.argsort(kind="stable"), 2))
    assert 0.5 < foreseen.mean() / earned.mean() < 3  # A forecast includes what the guess leaves for later.
    assert upper > 1.1 * lower
