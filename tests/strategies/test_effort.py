"""`Best(effort=...)`, and the play-outs that it buys."""

import itertools
import threading
from concurrent.futures import CancelledError

import numpy as np
import pytest

import minelab as ml
from minelab.jobs.cancelling import cancelled_by
from minelab.solver.state.knowledge import Knowledge
from minelab.strategies.network import fitted
from minelab.strategies.walled.features import FEATURES
from minelab.strategies.walled.position import Position
from minelab.strategies.walled.race import Race
from minelab.strategies.walled.rollouts import RolloutState, fingerprint, roll_out


def one_in_the_corner(width, height, mines):
    codes = np.full((height, width), 10)
    codes[0, 0] = 1
    return ml.Board(codes, mines)


@pytest.mark.parametrize(
    "text",
    [
        "# mines: 4\n1...\n....\n....\n....",
        "# mines: 5\n2....\n.....\n....1",  # two components, and an interior
        "# mines: 6\n.2...\n.....\n...3.",
    ],
)
def test_play_outs_average_to_the_exact_chances(text):
    board = ml.Board.from_text(text)
    exact = ml.win_chance(board, cells=board.find("."))
    assert exact.exact
    knowledge = Knowledge.of(board)
    cells = np.array(
        [knowledge.plane.index(cell) for cell in exact.candidates[["x", "y"]].to_numpy().tolist()]
    )
    arguments = RolloutState.of(knowledge.key), fitted("walled", FEATURES), np.array([0, 2**60])
    results = roll_out(Position(knowledge.key).known, cells, np.arange(1000), *arguments)
    errors = results.mean(axis=0) - exact.candidates["win"]
    margin = 4 * results.std(axis=0) / len(results) ** 0.5
    assert (errors < margin + 1e-9).all()
    assert (errors > -margin - 0.005).all()  # a guess before the endgame may fall short of perfect play


def test_positions_that_differ_in_a_cell_and_their_total_are_told_apart():
    prints = set()
    for first, mines in itertools.product(range(30), range(1, 40)):
        codes = np.full((1, 80), 13)
        codes[0, first] = codes[0, 40:] = 10
        prints.add(fingerprint(Knowledge.of(ml.Board(codes, mines)).known))
    assert len(prints) == 30 * 39


def run_race(true_chances, scores, seeds, noise=0.1):
    contest, rng = Race(np.array(scores)), np.random.default_rng(0)
    while len(contest.running) > 1 and contest.seeds_used < seeds:
        shared = rng.normal(0, 0.2, (100, 1))
        own = rng.normal(0, noise, (100, len(contest.running)))
        contest.add(np.array(true_chances)[contest.running] + shared + own)
    return contest


def test_a_race_finds_a_better_candidate_and_then_stops():
    contest = run_race([0.40, 0.38, 0.42, 0.9], [1, 0.99, 0.96, 0.5], 100_000)
    assert contest.order.tolist() == [2, 0, 1, 3] and contest.seeds_used < 5000
    assert np.isnan(contest.chances[3])


def test_a_few_noisy_play_outs_do_not_overturn_the_look_ahead():
    assert run_race([0.4] * 8, [1, *[0.93] * 7], 100, noise=0.2).order[0] == 0


def test_an_effort_depends_on_the_board_alone_and_lists_its_winner_first():
    board = one_in_the_corner(200, 3, 40)  # too large to be cached
    pick, again = (ml.guess(ml.Board(board.codes, 40), ml.Best(effort=0.4)) for _ in range(2))
    first = pick.candidates.iloc[0]
    assert pick.reason == "it wins most often in play-outs" and pick.cell == again.cell == (first.x, first.y)
    assert 0 < first.win < 1


def test_too_little_effort_leaves_the_choice_to_the_look_ahead():
    board = one_in_the_corner(30, 16, 99)
    slight, plain = ml.guess(board, ml.Best(effort=1e-4)), ml.guess(board)
    assert (slight.cell, slight.reason) == (plain.cell, plain.reason)


def test_a_great_effort_can_be_cancelled():
    cancel = threading.Event()
    threading.Timer(0.1, cancel.set).start()
    with pytest.raises(CancelledError), cancelled_by(cancel):
        ml.guess(one_in_the_corner(200, 200, 8000), ml.Best(effort=3600))


def test_advice_says_that_its_guess_was_played_out():
    assert "Simulated games" in ml.advise(one_in_the_corner(9, 9, 10), effort=0.2).reason


@pytest.mark.parametrize("effort", [-1, 3601, "high", None, True, float("nan")])
def test_a_bad_effort_is_refused(effort):
    with pytest.raises(ml.UsageError, match="effort must be a number from 0 to 3,600"):
        ml.Best(effort=effort)
