import signal

import jax
import numpy as np
import pytest

from minelab.fitting import endless, walled
from minelab.fitting.training import Weights, measure, train


def squares(outputs, wanted):
    return (outputs - wanted) ** 2


def test_training_finds_a_function_and_goes_on_from_where_it_was():
    features = np.random.default_rng(0).normal(3, 2, (5000, 3)).astype(np.float32)
    wanted = np.abs(features[:, :1] - 3) + features[:, 1:]
    settings = {"units": 8, "decay": 0.0, "scale": 2.0, "typical": np.full(2, 4.0)}
    network = train(features, squares, (wanted,), epochs=60, rate=0.02, **settings)
    assert np.abs(network(features) - wanted).mean() < 0.05
    again = train(features, squares, (wanted,), epochs=1, rate=0.0, start=network, **settings)
    np.testing.assert_allclose(again(features), network(features), atol=1e-4)


def test_whitening_learns_a_small_difference_between_features_sooner():
    common, own = np.split(np.random.default_rng(0).normal(0, 1, (5000, 21)).astype(np.float32), [1], axis=1)
    features, wanted = common + own / 5, own[:, 0] - own[:, 1]
    settings = {"units": 8, "epochs": 12, "rate": 0.01, "decay": 0.0, "scale": 1.0}
    plain, whitened = (
        np.abs(train(features, squares, (wanted,), whiten=whiten, **settings)(features) - wanted).mean()
        for whiten in (False, True)
    )
    assert whitened < plain / 2


def test_fewer_rows_than_a_batch_are_learnt_too():
    features = np.random.default_rng(0).normal(0, 1, (100, 2)).astype(np.float32)
    network = train(
        features, squares, (features[:, 0],), units=2, epochs=200, rate=0.05, decay=0.0, scale=1.0
    )
    assert np.abs(network(features) - features[:, 0]).mean() < 0.05


def test_a_stop_waits_until_jax_has_compiled_and_no_longer():
    traced = []

    def pressing(outputs):
        signal.raise_signal(signal.SIGINT)
        traced.append(True)
        return outputs

    with pytest.raises(KeyboardInterrupt):
        train(
            np.ones((9, 2), np.float32), pressing, (), units=2, epochs=10**9, rate=0.1, decay=0.0, scale=1.0
        )
    assert traced


@pytest.mark.parametrize("outputs", [(), (2,)])
def test_a_network_plays_as_it_was_fitted(outputs):
    rng = np.random.default_rng(0)
    scaling = measure(rng.normal(3, 2, (100, 4)), np.full(outputs, 5.0), 0.3)
    shapes = [(4, *outputs), (4, 6), (6,), (6, *outputs), outputs]
    weights = Weights(*(rng.normal(size=shape) for shape in shapes))
    features = rng.normal(3, 6, (50, 7, 4))  # many lie outside the fitted range
    np.testing.assert_allclose(
        scaling.network(weights)(features), scaling.forward(weights, features), atol=1e-4
    )


def slope(loss, outputs, *targets):
    return jax.jit(jax.grad(lambda outputs: loss(outputs, *targets).sum()))(outputs)


def test_scores_are_best_at_the_logarithms_of_the_chances_whatever_their_level_and_padding():
    chances, usual, weights = np.array([[0.2, 0.8, 7.0]]), np.array([[0.4]]), np.array([[1.0, 1.0, 0.0]])
    scores = np.log([[0.2, 0.8, 1e30]]) + 30
    np.testing.assert_allclose(slope(walled.score_loss, scores, chances, usual, weights), 0, atol=1e-5)
    assert slope(walled.score_loss, np.zeros((1, 3)), chances, usual, weights)[0, 1] < -0.01


@pytest.mark.parametrize(
    ("loss", "points", "best"), [(endless.worth_loss, [-20, 120], 50), (endless.filter_loss, [0, 100], 85)]
)
def test_worth_is_a_mean_and_a_filter_overrates_it(loss, points, best):
    tried = np.arange(1, 100)
    losses = loss(np.log(tried)[:, None], np.array(points, float), 1.0).sum(axis=1)
    assert tried[losses.argmin()] == best
