"""The review of an endless game: its points, its luck, its words and its figure."""

import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import minelab as ml
from minelab.cells import MINE
from minelab.core.actions import PathfinderAction, PathfinderPlan
from minelab.reviews import endless
from minelab.reviews.games import RecordedGame
from minelab.reviews.guess_points import Surroundings
from minelab.reviews.luck import cause_of_death, with_luck
from minelab.storage.status import Snapshot
from minelab.storage.step import Step

STORED = Path(__file__).parents[1] / "stored"


def recorded(folder, max_score, strategy="safest", seed=7000, **rules):
    path = folder / "game.jsonl"
    ml.Session(ml.Game.endless(seed=seed, **rules), path, True, strategy=strategy).run(max_score=max_score)
    return ml.load_recording(path)


def reviewed(game, samples=4):
    return ml.review(game, "safest", samples=samples)


def step_of_guesses(game, cells):
    before, plan = game.board, PathfinderPlan([PathfinderAction("guess", cell, 0.69, "") for cell in cells])
    game.act(plan)
    return Step(0, Snapshot(before), None, plan, [], game.board, game.state)


def far_cell(game, x, mined):
    """The first cell of a distant row that is a mine with a mine to its right, or that is safe."""
    row = game.layout((x, 500, 60, 1))[0]
    return x + int(np.flatnonzero(row[:-1] & row[1:] if mined else ~row)[0]), 500


@pytest.fixture(scope="module")
def lost(tmp_path_factory):
    steps = recorded(tmp_path_factory.mktemp("lost"), 20_000, "random")
    assert steps[-1].state == "lost"
    return steps, reviewed(steps)


def test_each_guess_has_its_sessions_risk_and_the_points_until_the_next_guess(tmp_path):
    steps = recorded(tmp_path, 2500, seed=7001, lives=None)
    review, guessing = reviewed(steps), [step for step in steps if step.result.guess]
    assert review["step"].tolist() == [step.number for step in guessing] and len(review) > 5
    assert review["risk"].tolist() == pytest.approx([1 - step.result.guess.confidence for step in guessing])
    assert review["points"][:-1].tolist() == np.diff([step.board.score for step in guessing]).tolist()
    assert len(review.blasts) == review.stats["lives_lost"] == steps.lives_lost > 0
    assert review.history["lives"].iloc[-1] == steps.final.score // 1000 - steps.lives_lost
    assert "Lives: unlimited" in review.summary and "same cell every time" in review.summary
    assert review.equals(reviewed(steps.path)) and review.equals(reviewed(list(steps)))


def test_a_game_that_stops_after_a_blast_is_not_blamed_for_the_points_to_come():
    game = ml.Game.endless(seed=7000, lives=None)
    review = reviewed([step_of_guesses(game, [far_cell(game, 0, True)])])
    expected = 0.31 * review["points_if_mine"][0] + 0.69 * review["points_if_safe"][0]
    assert review.points_to_come > 0 and review.stats["expected_points"] == pytest.approx(expected)


def test_a_death_is_explained_and_its_last_blast_ends_the_points(lost):
    steps, review = lost
    last = review.iloc[-1]
    assert last["hit"] and last["lives"] == 1 and last["points"] == steps.final.score - last["score"]
    assert (review["death_risk"][review["lives"] > 1] == 0).all() and last["death_risk"] <= last["risk"]
    assert f"{1000 - last['score'] % 1000:,} would have earned another life" in review.summary
    assert "Why it was lost" in review.summary and "0 left" in review.summary
    html = review._repr_html_()
    assert "hitting no mine" not in html and "<img" in html and "expected_points" in html
    assert review.before(len(review) - 1)[0] == steps[-1].board
    assert "hit a mine" in review.draw(move=len(review) - 1).axes[0].get_title("left")
    assert pickle.loads(pickle.dumps(review)).summary == review.summary


def test_the_drawn_lives_are_those_of_the_game(tmp_path):
    steps = recorded(tmp_path, 2000, seed=7001, lives=20, points_per_life=300)
    scores, lives = reviewed(steps).draw().axes[0].lines[0].get_data()
    quiet = [
        step.after for step in steps[1:] if not step.result.guess and step.after.score > step.board.score
    ]
    # The line drops at the score of a guess, so it is read just before any guess at that score.
    drawn = [lives[np.searchsorted(scores, board.score - 0.5) - 1] for board in quiet if board.score % 300]
    assert drawn == [board.lives for board in quiet if board.score % 300] and len(set(drawn)) > 2


def test_luck_is_the_change_of_lives_beyond_what_was_expected():
    guess = {"risk": 0.25, "points_if_mine": 600.0, "points_if_safe": 100.0, "mine_sd": 300.0, "safe_sd": 0.0}
    outcomes = [(True, 300.0), (True, 900.0), (False, 100.0)]
    table = pd.DataFrame([guess | {"hit": hit, "points": points} for hit, points in outcomes])
    luck, chances = with_luck(table, 1000), np.array([0.125, 0.125, 0.75])
    change = table["points"] / 1000 - table["hit"]
    assert luck["luck"].tolist() == pytest.approx(change - chances @ change)
    assert luck["mine_luck"].tolist() == pytest.approx([-0.375, -0.375, 0.125])
    assert luck["blast_luck"].tolist() == pytest.approx([-0.3, 0.3, 0])
    assert luck["luck_sd"][0] ** 2 == pytest.approx(chances @ luck["luck"] ** 2)
    assert with_luck(table, None)["luck"].tolist() == [-0.75, -0.75, 0.25]


@pytest.mark.parametrize(
    "worth, luck, points_per_life, expected",
    [
        (1200, -4, 1000, "bad luck, above all in the points of blasts. The guesses were worth"),
        (800, -0.5, 1000, "than they earned. Its luck was in the usual range"),
        (800, -1, 1000, "to lose more lives than they earned. It also had bad luck"),
        (800, 2, 1000, "than they earned. Its luck was good"),
        (1200, 1, None, "no life is ever earned"),
    ],
)
def test_the_cause_of_a_death(worth, luck, points_per_life, expected):
    figures = {
        "expected_points_a_life": worth,
        "luck": luck,
        "luck_sd": 0.8,
        "mine_luck": 0,
        "blast_luck": luck,
        "safe_luck": 0,
    }
    assert expected in cause_of_death(pd.Series(figures), points_per_life)


@pytest.mark.slow
def test_the_expected_points_of_a_far_click_are_what_the_simulator_pays():
    paid = []
    for seed in range(7000, 8500):
        game = ml.Game.endless(seed=seed, lives=None)
        before = game.score
        game.open((500, 500))
        paid += [game.score - before] * game.lives_lost
    around = Surroundings(ml.Game.endless(seed=1).board, (500, 500))
    sampled = around.points(around.layouts(1500, np.random.default_rng(0), True)).at_once
    error = np.hypot(*(pd.Series(points).sem() for points in (paid, sampled)))
    assert around.risk == 0.31 and abs(np.mean(paid) - sampled.mean()) < 3 * error < 0.25 * sampled.mean()


@pytest.mark.slow
def test_luck_averages_zero_and_percentiles_are_even(tmp_path):
    games = pd.concat(reviewed(recorded(tmp_path, 4000, seed=seed)) for seed in range(7000, 7015))
    scores = games["luck"].sum() / np.hypot.reduce(games["luck_sd"].to_numpy())
    assert len(games) > 200 and abs(scores) < 3 and abs(games["percentile"].mean() - 50) < 5


def test_the_summary_says_why_an_extra_mine_can_be_good_luck():
    game = ml.Game.endless(seed=7000, lives=None)
    step = step_of_guesses(game, [far_cell(game, 0, True)])
    for points_per_life, is_good in ((100, True), (10_000, False)):
        review = endless.review_endless(
            RecordedGame([step], step.after, "playing", points_per_life), "safest", 9, max
        )
        assert (review.stats["mine_luck"] > 0) == ("counts as good luck" in review.summary) == is_good


def test_a_step_may_hold_several_guesses():
    game = ml.Game.endless(seed=7000, lives=9, points_per_life=None)
    first, safe, second = far_cell(game, 0, True), far_cell(game, 300, False), far_cell(game, 600, True)
    in_the_blast = first[0] + 1, first[1]
    step = step_of_guesses(game, [first, in_the_blast, safe, second])
    review = reviewed([step])
    assert step.after.code(in_the_blast) == MINE and game.lives_lost == 2
    assert list(zip(review["x"], review["y"], strict=True)) == [first, safe, second]
    assert review["hit"].tolist() == [True, False, True] and review["score"].is_monotonic_increasing
    assert (review["risk"] == 0.31).all() and "not by a guess" not in review.summary


def test_guesses_after_the_fatal_one_were_not_made():
    game = ml.Game.endless(seed=7000, lives=2, points_per_life=None)
    step = step_of_guesses(game, [far_cell(game, x, True) for x in (0, 300, 600)])
    review = endless.review_endless(RecordedGame([step], step.after, "lost", None), "safest", 2, max)
    assert game.state == "lost" and review["lives"].tolist() == [2, 1]


@pytest.mark.parametrize(
    "steps, words", [(0, "No guess was made"), (1, "No guess was made"), (None, "0 hit a mine")]
)
def test_a_game_without_guesses_or_without_blasts(steps, words, tmp_path):
    session = ml.Session(ml.Game.endless(seed=7000), tmp_path / "game.jsonl", strategy="safest")
    while len(session.rows) != steps and not session.guesses:
        session.step()
    review = reviewed(tmp_path / "game.jsonl")
    assert words in review.summary and review.blasts.empty and "<img" in review._repr_html_()


def test_where_no_life_is_earned_only_the_mines_are_luck(tmp_path):
    review = reviewed(recorded(tmp_path, 10**6, points_per_life=None))
    assert review.stats["luck"] == pytest.approx(review["risk"].sum() - 3)
    assert (review["death_risk"] == review["risk"] * (review["lives"] == 1)).all()
    assert "so every game ends" in review.summary and ml.views.png(review.draw())


def test_a_weak_solvers_guesses_are_needless(tmp_path):
    player = ml.Player(["reduction"], "random")
    ml.Session(ml.Game.endless(seed=7000), tmp_path / "game.jsonl", player=player).run(max_score=3000)
    review = reviewed(tmp_path / "game.jsonl")
    for move in review.index:
        assert review["safe_existed"][move] == bool(ml.deduce(review.before(move)[0]).safe)
    assert len(review.needless) and "needless" in review.summary


def reduction(board):
    return ml.deduce(board, "reduction")


@pytest.mark.parametrize("stages", [[], ["reduction"], ["reduction", "subset"], [reduction]])
def test_a_guess_leads_only_to_the_cells_that_its_player_can_prove(stages, tmp_path):
    game, player = ml.Game.endless(seed=7001, lives=None), ml.Player(stages, "random", enable_cleanup=False)
    player = replace(player, planner=ml.MinimalPathfinder(double_click=False))
    ml.Session(game, tmp_path / "game.jsonl", player=player).run(max_score=2000)
    review = reviewed(tmp_path / "game.jsonl", samples=2)
    assert len(review) > 3 and review["points"][1:-1].tolist() == review["score"].diff()[2:].tolist()


def test_a_guess_that_cannot_be_counted_is_left_out(lost, monkeypatch):
    def give_up(board, cell):
        raise ml.TooHard("out of budget")

    monkeypatch.setattr(endless, "Surroundings", give_up)
    review = reviewed(lost[0])
    assert set(review["verdict"]) == {"too hard"} and review.stats["luck"] == 0
    assert "could not be counted" in review.summary and ml.views.png(review.draw())


def test_a_misread_last_board_spoils_only_the_guesses_near_it():
    game = ml.Game.endless(seed=7000, lives=None)
    cells = [far_cell(game, x, False) for x in (0, 300)]
    step = step_of_guesses(game, cells)
    misread = step.after.changed(np.array([20, 21]), np.array([530, 530]), np.array([8, 0], np.uint8))
    assert reviewed([replace(step, after=misread)])["luck"].isna().tolist() == [True, False]


@pytest.mark.parametrize("version", [1, 2])
def test_older_recordings_are_reviewed(version):
    steps = ml.load_recording(STORED / f"version-{version}" / "endless.jsonl")
    review = reviewed(steps)
    assert review.points_per_life == 1000 and review.stats["lives_lost"] == steps.lives_lost
    assert len(review) == sum(bool(step.result.guess) for step in steps)


@pytest.mark.parametrize("samples", [1, 2.5, "many"])
def test_samples_are_checked(samples):
    with pytest.raises(ml.UsageError, match="samples"):
        ml.review("game.jsonl", samples=samples)
