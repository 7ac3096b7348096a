import pytest

import minelab as ml


def standing(game):
    return game.board, game.state, game.score, game.lives, game.lives_lost, game.start


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("first_click", ["safe", "opening", "any"])
def test_a_walled_game_is_restored_from_its_board(seed, first_click):
    played, fresh = (ml.Game(9, 9, 12, seed, first_click) for _ in range(2))
    outcome = ml.play(played, "safest", max_score=10 + 20 * seed)
    fresh.restore(played.board, outcome.guesses[0])
    assert standing(fresh) == standing(played)
    assert (fresh.layout() == played.layout()).all()


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("lives", [1, 5, None])
def test_an_endless_game_is_restored_from_its_board(seed, lives):
    played, fresh = (ml.Game.endless(0.33, seed, lives, points_per_life=700) for _ in range(2))
    played.flag((900, -900))
    ml.play(played, "safest", max_score=4000)
    fresh.restore(played.board)
    assert standing(fresh) == standing(played)
    assert ml.play(fresh, "safest", 5000) == ml.play(played, "safest", 5000)


def test_the_board_of_another_game_is_not_restored():
    other, fresh = ml.Game.endless(seed=1), ml.Game.endless(seed=2)
    fresh.restore(other.board)
    assert fresh.board != other.board
