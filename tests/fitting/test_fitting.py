import json

import numpy as np

import minelab as ml
from minelab.cells import HIDDEN
from minelab.fitting import endless, endless_samples, recipes
from minelab.fitting.control_variates import blast_sizes
from minelab.strategies.endless.networks import FEATURES
from minelab.strategies.endless.player import fitted_policy


def test_the_first_trial_of_a_blast_is_the_true_one():
    for seed in range(20):
        game, square = ml.Game.endless(0.25, seed, None), ml.Region(960, 960, 81, 81)
        if game.layout(square)[40, 40]:
            game.reveal((1000, 1000))
            sizes = blast_sizes(
                np.full((81, 81), HIDDEN, np.uint8), np.zeros((81, 81)), 960, 960, seed, 0.25, 9
            )
            assert sizes[0] == len(game.board.crop(square).find("012345678"))
            assert len(set(sizes)) > 3


def test_luck_has_no_mean_and_takes_out_most_of_the_noise():
    samples = np.concatenate(endless_samples.sample(fitted_policy(), [n for n in range(23) if n % 9]))
    played = samples[samples["kind"] != endless_samples.NOT_PLAYED]
    assert (np.abs(played["luck"].mean(axis=0)) < 4 * played["luck"].std(axis=0) / len(played) ** 0.5).all()
    mines = played[played["kind"] == endless_samples.MINE_GUESS]
    assert endless.worth(mines, np.ones((len(mines), 1)))[:, 0].var() < 0.5 * mines["points"].var()


def test_an_endless_fit_writes_its_networks_and_resumes(tmp_path, monkeypatch):
    monkeypatch.setattr(recipes, "ENDLESS_ROUNDS", (40,))
    said = recipes.fit_endless(tmp_path)
    assert 900 < int(said.split()[2]) < 1600
    for name, features in FEATURES.items():
        assert json.loads((tmp_path / f"endless-{name}.json").read_text())["features"] == list(features)
    monkeypatch.setattr(endless, "improve", print)
    kept = {path: path.stat().st_mtime_ns for path in tmp_path.glob("*.pickle")}
    assert recipes.fit_endless(tmp_path) == said
    assert kept == {path: path.stat().st_mtime_ns for path in kept}
