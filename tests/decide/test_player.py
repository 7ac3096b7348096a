"""Whole players: their stages, their planner, and the same games through every door."""

import random
from dataclasses import replace

import numpy as np
import pytest

import minelab as ml
from minelab.cells import neighbours

NOVICE = ml.Player(solver=["reduction"], strategy="random")


def one_clue(board):
    """Reduction as a user would write it."""
    safe, mines = set(), set()
    for digit in "12345678":
        for clue in board.find(digit):
            near = {cell: board[cell] for cell in neighbours(clue) if board.holds(cell)}
            hidden = [cell for cell, symbol in near.items() if symbol == "."]
            need = int(digit) - list(near.values()).count("*")
            (safe if need == 0 else mines if need == len(hidden) else set()).update(hidden)
    return safe, mines


def first_hidden_is_safe(board):
    return board.find(".")[:1] if board.find("1") else [], []


def single_point_wins(width, height, mines, draws):
    """A whole game that shares no code with the package."""
    cells = [(x, y) for y in range(height) for x in range(width)]
    near = {
        (x, y): {
            (x + i, y + j)
            for i in (-1, 0, 1)
            for j in (-1, 0, 1)
            if 0 <= x + i < width and 0 <= y + j < height
        }
        for x, y in cells
    }
    mined, hidden, flags, clues = set(draws.sample(cells[1:], mines)), set(cells), set(), set()
    safe = {(0, 0)}
    while not safe & mined:
        hidden -= safe
        clues = {clue for clue in clues | safe if near[clue] & hidden}
        if len(hidden | flags) == mines:
            return True
        safe, before = set(), len(flags)
        for clue in clues:
            need, room = len(near[clue] & mined - flags), near[clue] & hidden
            if need == 0:
                safe |= room
            elif need == len(room):
                flags |= room
                hidden -= room
        if not safe and len(flags) == before:
            safe = {draws.choice(sorted(hidden))}
    return False


def test_reduction_with_random_guesses_wins_what_an_independent_loop_does():
    draws = random.Random(1)
    theirs = np.mean([single_point_wins(9, 9, 10, draws) for _ in range(1500)])
    ours = np.mean([ml.play(ml.Game(9, 9, 10, seed), NOVICE).won for seed in range(3000)])
    assert ours == pytest.approx(theirs, abs=0.04) and ours == pytest.approx(0.72, abs=0.05)


@pytest.mark.parametrize("strategy", ["random", "safest", "best"])
def test_a_stage_written_in_python_plays_the_games_of_the_built_in_one(strategy):
    for seed in range(12):
        players = ml.Player([one_clue], strategy), ml.Player(["reduction"], strategy)
        own, ours = (ml.play(ml.Game(9, 9, 14, seed), player) for player in players)
        assert (own.guesses, own.state, own.wrong_claims) == (ours.guesses, ours.state, [])


def test_with_no_solver_chance_wins_no_expert_game():
    outcomes = [ml.play(ml.Game(30, 16, 99, seed), ml.Player([], "random")) for seed in range(500)]
    assert not any(outcome.won for outcome in outcomes)
    assert all(not outcome.board.find("F") for outcome in outcomes)


PLAYERS = [
    NOVICE,
    ml.Player([], "random"),
    ml.Player([], "safest"),
    ml.Player(["subset"], "best"),
    ml.Player(["reduction", "subset"], "random", bypass_at=1),
    ml.Player(["count"], "random", ml.MinimalPathfinder(double_click=False), enable_cleanup=False),
    ml.Player(["reduction", "subset", "sat"], "safest"),
    ml.Player(["reduction"], allow_guess=False),
    ml.Player([one_clue, "subset"], "random"),
]


@pytest.mark.parametrize("board", ["12x10/22", "endless"])
def test_a_player_gives_the_same_games_through_play_session_and_benchmark(board):
    goal = 150 if board == "endless" else None
    games = 3 if goal else 8
    run = ml.benchmark(PLAYERS, board, games, max_score=goal)
    for player, (_, rows) in zip(PLAYERS, run.games.groupby("strategy", sort=False), strict=True):
        for row in rows.itertuples():
            quick = ml.play(run.game(row.game), player, goal)
            assert (len(quick.guesses), quick.score, quick.lives_lost) == (
                row.guesses,
                row.score,
                row.lives_lost,
            )
            stepped = ml.Session(run.game(row.game), player=player).run(max_score=goal)
            assert (stepped.guesses, stepped.state) == (quick.guesses, quick.state), (player, row.game)
        replayed = run.replay(player.name, 1)
        guesses = [step.result.guess.cell for step in replayed if step.result and step.result.guess]
        assert guesses == ml.play(run.game(1), player, goal).guesses


def test_a_player_knows_only_what_its_stages_found():
    board = ml.Board.from_text("...\n121", mines=2)
    assert ml.solve(board, player=ml.Player(["subset"])).mines == {(0, 0), (2, 0)}
    result = ml.solve(board, player=NOVICE)
    assert not result.mines and not result.safe and result.guess


def test_wrong_claims_are_reported_with_their_game_and_step(tmp_path):
    rash = ml.Player(["reduction", first_hidden_is_safe], name="rash")
    run = ml.benchmark([rash, "safest"], "beginner", 12, out=tmp_path)
    first = run.wrong_claims.iloc[0]
    assert run.summary["wrong"].tolist() == [run.wrong_claims["wrong"].sum(), 0]
    assert f"game {first.game}, step {first.step}: first_hidden_is_safe called" in repr(run)
    with pytest.raises(ml.UsageError, match="player="):
        ml.load_run(tmp_path).replay("rash", first.game)
    step = ml.load_run(tmp_path).replay("rash", first.game, player=rash)[first.step]
    claim = step.result.wrong_claims[0]
    assert str(claim) == first.claim and claim.cell not in ml.deduce(step.board).safe


class OneAtATime(ml.MinimalPathfinder):
    def plan(self, actions, cleanup_actions=()):
        return ml.PathfinderPlan(super().plan(actions).actions[:1])


def test_a_planner_may_put_actions_off_and_only_its_clicks_are_recorded(tmp_path):
    for seed in range(4):
        game, path = ml.Game(9, 9, 12, seed), tmp_path / f"{seed}.jsonl"
        session = ml.Session(game, path, player=ml.Player(planner=OneAtATime(double_click=False)))
        assert session.run().guesses == ml.play(ml.Game(9, 9, 12, seed)).guesses
        steps, again = ml.load_recording(path), ml.Game(9, 9, 12, seed)
        for step in steps:
            again.act(step.plan)
        assert again.board == game.board and set(steps.table["clicks"]) == {1}


def test_a_planner_may_not_invent_a_cell():
    class Inventive(ml.MinimalPathfinder):
        def plan(self, actions, cleanup_actions=()):
            return super().plan([replace(action, cell=(5, 5)) for action in actions])

    game = ml.Game(9, 9, 10)
    with pytest.raises(ml.UsageError, match="made up"):
        ml.play(game, ml.Player(planner=Inventive()))
    assert game.score == 0


def test_the_table_of_a_session_is_that_of_its_recording(tmp_path):
    player = ml.Player(["reduction", one_clue, "sat"])
    session = ml.Session(ml.Game(16, 16, 45, 3), tmp_path / "a.jsonl", player=player)
    session.run()
    steps, table = ml.load_recording(tmp_path / "a.jsonl"), session.table
    counts = [column for column in table if "seconds" not in column and column not in ("risk", "clock")]
    assert table[counts].equals(steps.table[counts]) and "one_clue_safe" in counts
    assert table["clicks"].tolist() == [sum(action.clicks for action in step.plan.actions) for step in steps]
    assert table["risk"].notna().sum() == len(session.guesses)
    assert table["score"].tolist() == [step.after.score for step in steps] and table["lives"].isna().all()
    assert len(steps[2].result.draw().axes) >= len(steps[2].result.stages)


def test_the_explorer_shows_a_players_own_stages():
    board = ml.Board.from_text("...\n121", mines=2)
    explorer = ml.explore(board, player=ml.Player([first_hidden_is_safe]))
    overlay = explorer._controller.queries.overlay(
        explorer._controller.scene, board.region, explorer.layers, 30
    )
    assert {mark[:2] for mark in overlay.marks} == {(0, 0)} and len(overlay.marks) == 2  # found, and wrong
    assert overlay.notes == ["Stage 1 is first_hidden_is_safe."]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"solver": ["reductoin"]}, "reductoin"),
        ({"solver": {"sat"}}, "list of stages"),
        ({"strategy": NOVICE}, "another Player"),
        ({"planner": ml.MinimalPathfinder}, "plan and frame"),
        ({"bypass_at": -1}, "bypass_at"),
    ],
)
def test_a_bad_part_is_named(options, cause):
    with pytest.raises(ml.UsageError, match=cause):
        ml.Player(**options)


def test_a_stage_that_returns_something_else_is_named():
    with pytest.raises(ml.UsageError, match=r"<lambda> must return \(safe, mines\)"):
        ml.play(ml.Game(9, 9, 10), ml.Player([lambda board: None]))
