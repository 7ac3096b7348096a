"""`Batched`: one game at a time and many at once."""

import numpy as np
import pytest

import minelab as ml
from minelab.bench.players import entrants_for
from minelab.bench.workers.batch import Batch, play_batch
from minelab.bench.workers.versions import version_of
from minelab.game_sets.sets import game_set_for
from minelab.game_sets.version import engine_version
from minelab.playing import many
from minelab.playing.lockstep import Lockstep
from minelab.solver import methods


def sheltered(positions):
    """Prefers cells beside low clues and flags. NaN on open cells, where it does not count."""
    padded = np.pad(np.where(positions <= 8, 2.5 - positions, positions == 11), ((0, 0), (1, 1), (1, 1)))
    sums = np.lib.stride_tricks.sliding_window_view(padded, (3, 3), axis=(1, 2)).sum(axis=(3, 4))
    return np.where(positions <= 8, np.nan, sums)


def played(players, board, games, **options):
    batch = Batch(game_set_for(board, 0, **options), entrants_for(players), engine_version(), range(games))
    return play_batch(batch)


def one_at_a_time(policy):
    return lambda board: ml.Batched(policy)(board)


def timeless(rows):
    return [row | {"seconds": 0, "strategy": ""} for row in rows]


def test_it_opens_the_hidden_cell_with_the_highest_score():
    board = ml.Board.from_text("1..F\n....", mines=3)
    scores = np.array([[[9, 1, 2, 9], [0, 3, 3, 1]]])
    assert ml.guess(board, ml.Batched(lambda _: scores)).cell == (1, 1)
    assert ml.Batched(lambda p: np.full(p.shape, -np.inf))(board) == (1, 0)
    assert ml.Batched(lambda p: np.multiply(p, 0, out=p))(board) == (1, 0) and board[0, 0] == "1"


def test_play_and_a_session_make_the_same_guesses():
    player = ml.Player(strategy=ml.Batched(sheltered))
    assert player.name == "sheltered"
    for seed in range(3):
        session = ml.Session(ml.Game(16, 16, 50, seed), player=player)
        assert session.run(show=False).guesses == ml.play(ml.Game(16, 16, 50, seed), player).guesses


@pytest.mark.parametrize("solver", [[], ["reduction"], ["subset"], ["reduction", "sat"], ["count"]])
@pytest.mark.parametrize(
    ("board", "first_click"), [("expert", "opening"), ("5x4/3", "any"), ("2x2/0", "safe")]
)
def test_many_at_once_are_the_games_of_one_at_a_time(solver, board, first_click):
    players = {"many": ml.Batched(sheltered), "one": one_at_a_time(sheltered)}
    players = {name: ml.Player(solver, strategy) for name, strategy in players.items()}
    rows = played(players, board, 15, first_click=first_click).rows
    assert timeless(rows["many"]) == timeless(rows["one"])


def test_so_are_layouts_with_totals_of_their_own():
    def games():
        layouts = np.random.default_rng(0).random((20, 6, 7)) < 0.15
        for game in map(ml.Game.from_layout, layouts):
            game.open((0, 0))
            yield game

    player = ml.Player(strategy=ml.Batched(sheltered))
    outcomes = [ml.play(game, player) for game in games()]
    endings = Lockstep(list(games())).play(player)
    assert [(e.won, e.guesses, e.cleared) for e in endings] == [
        (o.won, o.guesses, o.cleared) for o in outcomes
    ]


def test_so_is_a_game_that_is_too_hard_for_a_quick_count(monkeypatch):
    def lattice():
        mined = np.random.default_rng(1).random((17, 17)) < 0.45
        mined[1::2, 1::2] = False
        game = ml.Game.from_layout(mined)
        for y, x in np.argwhere(np.ones((8, 8))).tolist():
            game.open((2 * x + 1, 2 * y + 1))
        return game

    monkeypatch.setattr(methods, "HARD_WORK", 10_000)
    slow, nothing_is_safe = [], many.nothing_is_safe
    monkeypatch.setattr(many, "nothing_is_safe", lambda known: slow.append(1) or nothing_is_safe(known))
    player = ml.Player(strategy=ml.Batched(sheltered))
    lockstep, outcome = Lockstep([lattice()]), ml.play(lattice(), player)
    assert lockstep.play(player)[0].guesses == outcome.guesses and lockstep.board(0) == outcome.board
    assert slow


def test_a_tournament_asks_about_hundreds_of_games_a_call(tmp_path):
    def logging(positions):
        with open(tmp_path / "calls", "a") as file:
            print(len(positions), file=file)
        return -np.ones(positions.shape)

    run = ml.benchmark([ml.Batched(logging), "best"], "beginner", games=200)
    assert run.summary.index.tolist() == ["logging", "best"]
    assert max(map(int, (tmp_path / "calls").read_text().split())) == 200


def test_its_version_follows_its_weights():
    def policy(weights):
        return ml.Batched(lambda positions: positions * weights)

    assert version_of(policy(np.ones(9))) == version_of(policy(np.ones(9))) != version_of(policy(np.zeros(9)))


@pytest.mark.parametrize(
    ("policy", "words"),
    [
        (lambda p: p * np.nan, "NaN for the hidden cell in row 0, column 0"),
        (lambda p: p.reshape(len(p), -1), r"shape of its positions, \(\d, 3, 4\), not \(\d, 12\)"),
        (lambda p: None, "numbers .* not None"),
        (lambda p: [[1], []], "cannot read its answer"),
    ],
)
def test_a_bad_answer_is_named(policy, words):
    with pytest.raises(ml.UsageError, match=words):
        ml.play(ml.Game(4, 3, 2), ml.Batched(policy))
    with pytest.raises(ml.StrategyFailed, match=words):
        raise played(ml.Batched(policy), "4x3/2", 5).error(game_set_for("4x3/2", 0), "strategy")


def test_a_failure_names_its_game_and_line():
    def third(positions):
        return np.where(np.arange(len(positions))[:, None, None] == 3, np.nan, positions)

    def broken(positions):
        return 1 / 0

    assert played(ml.Batched(third), "beginner", 5).game == 3
    failure = played(ml.Batched(broken), "beginner", 5)
    assert failure.what.startswith("ZeroDivisionError") and "first of 5" in failure.what
    assert failure.frames[-1].function == "broken"


def test_an_endless_board_and_what_is_no_function_are_refused():
    with pytest.raises(ml.UsageError, match="only walled boards"):
        ml.play(ml.Game.endless(seed=0), ml.Batched(sheltered))
    assert "only walled boards" in played(ml.Batched(sheltered), "endless", 2).what
    with pytest.raises(ml.UsageError, match="a policy is a function"):
        ml.Batched("best")
