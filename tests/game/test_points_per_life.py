import pytest

import minelab as ml


@pytest.mark.parametrize("points", [1, 300, 1000, None])
def test_lives_are_those_given_and_earned_less_those_lost(points):
    game = ml.Game.endless(seed=3, lives=50, points_per_life=points)
    ml.play(game, "safest", max_score=5000)
    assert game.score >= 5000 and game.lives_lost > 0
    assert game.lives == 50 + (game.score // points if points else 0) - game.lives_lost


def test_a_game_that_earns_no_life_ends_at_its_third_mine():
    outcome = ml.play(ml.Game.endless(seed=3, points_per_life=None), "safest")
    assert (outcome.state, outcome.lives_lost) == ("lost", 3)


@pytest.mark.parametrize("points", [0, -1, 2.5, True, "1000", 2**60])
def test_bad_points_are_refused(points):
    with pytest.raises(ml.UsageError, match="points_per_life"):
        ml.Game.endless(points_per_life=points)
