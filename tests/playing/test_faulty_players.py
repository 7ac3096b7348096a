"""A stage with a bug is counted as wrong, and a planner that gets nowhere is stopped."""

import pytest

import minelab as ml
from minelab.playing import stalls


def overlap_taken_for_subset(board):
    rules = [(cells, need) for cells, need in ml.constraints(board).rules if cells]
    safe, mines = set(), set()
    for small, few in rules:
        for big, many in rules:
            if small & big and many == few:
                safe |= big - small
            elif small & big and many - few == len(big - small):
                mines |= big - small
    return safe - mines, mines - safe


def test_a_click_on_a_cell_that_a_chord_has_just_flagged_does_not_stop_the_game():
    player = ml.Player(["reduction", overlap_taken_for_subset], "random")
    session, steps = ml.Session(ml.Game(9, 9, 10, 2308521496942902), player=player), []
    session.listeners.append(steps.append)
    outcome = session.run()
    clicked = [
        step.after[(2, 1)] for step in steps if any(action.cell == (2, 1) for action in step.plan.actions)
    ]
    assert clicked == ["F"]
    assert outcome.won and {claim.cell for claim in outcome.wrong_claims} == {(2, 1), (2, 4)}


def test_a_stage_that_asks_the_solver_about_its_own_wrong_claims_plays_on():
    def hasty(board):
        """Once a number shows, it calls every cell that is not surely safe a mine."""
        safe = ml.deduce(board).safe
        return safe, set(board.find(".")) - safe if board.find("12345678") else []

    outcomes = [ml.play(ml.Game(9, 9, 10, seed), ml.Player([hasty], "random")) for seed in range(5)]
    assert all(outcome.wrong_claims for outcome in outcomes)


class Chords(ml.MinimalPathfinder):
    """Clicks an open number in vain for some steps, before each plan that does something."""

    def __init__(self, idle_steps):
        super().__init__()
        self.idle_steps, self.waited = idle_steps, None

    def plan(self, actions, cleanup_actions=()):
        if self.waited is None or self.waited == self.idle_steps:
            self.waited = 0
            return super().plan(actions, cleanup_actions)
        self.waited += 1
        return ml.PathfinderPlan([ml.PathfinderAction("click", (0, 0), 1.0, "cleanup")])


def test_a_planner_whose_clicks_change_nothing_is_stopped():
    session = ml.Session(ml.Game(9, 9, 10, 1), player=ml.Player(planner=Chords(idle_steps=10**9)))
    with pytest.raises(ml.UsageError, match=r"changed nothing in 500 steps .* click on \(0, 0\)"):
        session.run(steps=600)


def test_only_idle_steps_in_a_row_count(monkeypatch):
    monkeypatch.setattr(stalls, "MOST_IDLE_STEPS", 4)
    outcome = ml.play(ml.Game(9, 9, 10, 1), ml.Player(planner=Chords(idle_steps=3)))
    assert outcome.board == ml.Session(ml.Game(9, 9, 10, 1)).run().board


def test_a_strategy_that_forgets_where_the_endless_board_begins_is_told():
    with pytest.raises(ml.UsageError, match=r"its top-left cell is \(-\d+, -\d+\), so add that"):
        ml.play(ml.Game.endless(seed=1), lambda board: (-1, -1))
