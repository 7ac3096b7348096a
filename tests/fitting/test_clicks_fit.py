import json

import numpy as np
import pytest

from minelab.clicks.features import FEATURES
from minelab.fitting import click_samples, clicks, recipes
from minelab.strategies.network import Network, fitted

pytestmark = pytest.mark.slow


def test_the_games_of_a_fit_score_clicks_as_the_player_does():
    network = fitted("clicks", FEATURES)
    samples = click_samples.sample(network, range(8))
    expected = network(samples.features) - network.offset
    assert len(expected) > 100
    assert samples.scores[samples.is_real] == pytest.approx(expected[samples.is_real], abs=0.01)


def test_the_cells_of_a_game_share_all_of_its_clicks(monkeypatch):
    shared, costs_of_cells = [], click_samples._costs_of_cells

    def noted(game, shares):
        shared.append((game, costs_of_cells(game, shares)))
        return shared[-1][1]

    monkeypatch.setattr(click_samples, "_costs_of_cells", noted)
    click_samples.sample(fitted("clicks", FEATURES), range(8))
    assert shared
    for game, by_cell in shared:
        assert np.count_nonzero(game.opened_at) == 30 * 16 - 99
        by_step = [by_cell[game.opened_at == step].sum() for step in range(len(game.costs))]
        assert by_step == pytest.approx(game.costs) and game.costs[0] == 0 and game.costs[1:].min() == 1


def test_the_shipped_network_saves_more_clicks_than_the_one_that_a_fit_starts_from():
    plain, shipped = (
        click_samples.sample(network, range(40)).efficiencies.mean()
        for network in (clicks.plain_network(), fitted("clicks", FEATURES))
    )
    assert shipped > plain + 0.04 > 1.05


def test_a_tiny_fit_writes_its_network_and_resumes(tmp_path, monkeypatch):
    monkeypatch.setattr(recipes, "CLICKS_ROUNDS", [(30, 0.01)])
    said = recipes.fit_clicks(tmp_path)
    assert json.loads((tmp_path / "clicks.json").read_text())["made"]["games"] == 30
    assert np.any(Network.load(tmp_path / "clicks.json", FEATURES).output)
    monkeypatch.setattr(clicks, "improved", print)
    assert recipes.fit_clicks(tmp_path) == said
