import random
import sys
import threading
from random import choice

import numpy as np
import pandas as pd
import pytest
from distributed import Client

import minelab as ml
from minelab.game_sets.sets import game_seed


@pytest.fixture(scope="module")
def client():
    """A worker with two threads, in this process."""
    options = {"n_workers": 1, "threads_per_worker": 2, "dashboard_address": "127.0.0.1:0"}
    with Client(
        processes=False, set_as_default=False, host="127.0.0.1", protocol="tcp://", **options
    ) as client:
        yield client


def results(run):
    return run.games.drop(columns="seconds")


def make_first():
    return lambda board: board.find(".")[0]


@pytest.mark.parametrize("rule", ["safe", "opening", "any"])
def test_each_row_is_what_play_gives_on_that_seed(rule):
    run = ml.benchmark("safest", "8x7/11", games=40, seed=5, first_click=rule)
    played = [ml.play(ml.Game(8, 7, 11, game_seed(5, number), rule), "safest") for number in range(40)]
    assert list(run.games) == [
        "strategy",
        "game",
        "won",
        "guesses",
        "seconds",
        "score",
        "lives_lost",
        "cleared",
    ]
    assert run.games.won.tolist() == [outcome.won for outcome in played]
    assert run.games.guesses.tolist() == [len(outcome.guesses) for outcome in played]
    assert run.summary.loc["safest", "win_rate"] == run.games.won.mean()


def test_seeds_are_fixed_and_runs_share_none():
    assert game_seed(0, 0) == 5598621867628372  # stored runs rebuild their games from this
    assert len({game_seed(seed, number) for seed in range(20) for number in range(1000)}) == 20_000


def test_random_and_stateful_strategies_do_not_depend_on_the_workers(client):
    own = np.random.default_rng(1)
    strategies = [
        lambda board: random.choice(board.find(".")),
        lambda board: choice(board.find(".")),
        lambda board: board.find(".")[np.random.randint(len(board.find(".")))],
        lambda board: board.find(".")[own.integers(len(board.find(".")))],
    ]
    alone = ml.benchmark(strategies, "beginner", games=40)
    threaded = ml.benchmark(strategies, "beginner", games=40, client=client)
    pd.testing.assert_frame_equal(results(alone), results(threaded))
    assert alone.strategies == ["<lambda>", "<lambda> (2)", "<lambda> (3)", "<lambda> (4)"]
    assert alone.wins["<lambda>"].equals(alone.wins["<lambda> (2)"])
    assert len({alone.replay("<lambda>", game)[0].plan.actions[0].cell for game in range(5)}) > 1


def test_pairs_and_lost_games_agree_with_the_games(client):
    run = ml.benchmark({"ours": "safest", "first": make_first()}, "beginner", games=120, client=client)
    pair, wins = run.pairs.iloc[0], run.wins
    lost = run.only_lost_by("first")
    assert lost == [game for game in range(120) if wins.ours[game] and not wins["first"][game]]
    assert (pair.only_strategy, pair.only_other) == (
        len(lost),
        len(run.only_lost_by("ours", against="first")),
    )
    assert pair.difference == pytest.approx(wins.ours.mean() - wins["first"].mean())
    steps = run.replay("first", lost[0])
    assert isinstance(steps[0], ml.Step)
    assert (steps[-1].state, run.replay("ours", lost[0])[-1].state) == ("lost", "won")


def test_points_per_life_decides_the_games_and_their_folder(tmp_path, client):
    def run(name, **options):
        return ml.benchmark(
            "safest", "endless", 3, out=tmp_path / name, max_score=300, client=client, **options
        )

    assert run("usual").settings["points_per_life"] == 1000
    assert "none earned" in run("none", points_per_life=None).title
    assert ml.load_run(tmp_path / "none").game(0).points_per_life is None
    with pytest.raises(ml.AlreadyExists, match="points_per_life=1000, not 500"):
        run("usual", points_per_life=500)
    with pytest.raises(ml.AlreadyExists, match="points_per_life=None, not 1000"):
        run("none")
    with pytest.raises(ml.UsageError, match="points_per_life does not apply to walled"):
        ml.benchmark("safest", "beginner", points_per_life=500)


def test_endless_games(client):
    strategies = {"a": "safest", "b": "safest"}
    run = ml.benchmark(strategies, "endless", games=16, density=0.33, lives=1, max_score=600, client=client)
    games, row = run.games[run.games.strategy == "a"], run.summary.loc["a"]
    assert row.points_per_life == pytest.approx(games.score.sum() / games.lives_lost.sum())
    assert row.points_low < row.points_per_life < row.points_high
    assert 0 < row.wins == (games.score >= 600).sum() < 16
    curve = run.survival[run.survival.strategy == "a"]
    assert curve.alive.is_monotonic_decreasing
    assert curve.iloc[-1][["score", "alive", "low"]].tolist() == [600, row.win_rate, row.low]
    assert run.pairs.loc[0, ["points_difference", "points_p_value", "p_value"]].tolist() == [0, 1, 1]
    for game in (games.score.idxmin(), games.score.idxmax()):
        assert (run.replay("a", game).final.score >= 600) == games.won[game]
    assert len(run.draw().axes) == 3


def test_unlimited_lives_print_points_and_no_survival():
    run = ml.benchmark("safest", "endless", games=3, lives=None, max_score=2000)
    assert run.games.won.all()
    assert "points a life" in repr(run) and "reached" not in repr(run)


def test_names_stay_text(client):
    name = r"_<b>$\oops$</b>"
    run = ml.benchmark({name: "safest", "b": "safest"}, "endless", games=2, max_score=100, client=client)
    assert "<b>" not in run._repr_html_() and name in repr(run)
    assert run._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("strategy", "cause"),
    [
        (lambda board: 1 / 0, "ZeroDivisionError"),
        (lambda board: (99, 0), "not a hidden cell"),
        (lambda board: sys.exit(3), "SystemExit"),
    ],
)
def test_a_failure_names_its_game_and_keeps_the_board(client, strategy, cause):
    with pytest.raises(ml.StrategyFailed, match=f"mine failed in game 0 .*{cause}") as caught:
        ml.benchmark({"mine": strategy}, "beginner", games=1, client=client)
    assert caught.value.board == ml.Game(9, 9, 10).board


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"strategies": []}, "no strategies"),
        ({"strategies": ["safets"]}, "must be one of"),
        ({"strategies": {3: "safest"}}, "one line of text"),
        ({"strategies": lambda board, lock=threading.Lock(): (0, 0)}, "cannot be sent"),  # noqa: B008
        ({"board": "exprt"}, "is not beginner"),
        ({"board": (3, 3, 9)}, "has room for 8"),
        ({"games": 0}, "games must be"),
        ({"seed": -1}, "seed must be"),
        ({"workers": 0}, "workers must be"),
        ({"client": "tcp://127.0.0.1:1"}, "distributed.Client"),
        ({"density": 0.3}, "density does not apply"),
        ({"lives": None}, "lives does not apply"),
        ({"board": "endless", "first_click": "any"}, "first_click does not apply"),
        ({"out": 3}, "must be a path"),
    ],
)
def test_bad_arguments(arguments, cause):
    with pytest.raises(ml.UsageError, match=cause):
        ml.benchmark(**{"strategies": "safest"} | arguments)
