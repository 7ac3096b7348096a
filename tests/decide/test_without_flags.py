import pickle
from dataclasses import replace

import pytest

import minelab as ml
from minelab.decide.player import from_settings
from minelab.decide.waiting import MOST_FLAGS_OFFERED_AGAIN

NO_FLAGS = ml.MinimalPathfinder(flags=False)


def middle_hidden(board):
    hidden = board.crop(board.region.grown(1)).find(".")
    return hidden[len(hidden) // 2]


def reduction(board):
    return ml.deduce(board, "reduction")


def game(seed):
    return ml.Game(16, 16, 45, seed) if seed % 3 else ml.Game.endless(seed=seed)


@pytest.mark.parametrize(
    "player", [ml.Player(), ml.Player(strategy=middle_hidden), ml.Player([reduction], middle_hidden)], ids=str
)
def test_it_makes_the_same_guesses_with_no_flag_and_half_the_clicks(player):
    clicks = [0, 0]
    for seed in range(6):
        flagless = replace(player, planner=NO_FLAGS)
        sessions = [ml.Session(game(seed), player=each) for each in (player, flagless)]
        usual, outcome = (session.run(max_score=1500) for session in sessions)
        played = ml.play(game(seed), flagless, max_score=1500)
        shared = min(len(usual.guesses), len(outcome.guesses)) if usual.state == "playing" else None
        assert outcome.guesses[:shared] == usual.guesses[:shared] == played.guesses[:shared]
        assert not any(row["flag_clicks"] for row in sessions[1].rows)
        # A click chords, and so may flag, if a flood of the same plan has already opened its cell.
        assert max(len(each.board.find("F")) for each in (outcome, played)) <= len(usual.board.find("F")) / 2
        clicks = [
            total + sum(row["clicks"] for row in s.rows) for total, s in zip(clicks, sessions, strict=True)
        ]
    assert clicks[1] < 0.6 * clicks[0]


def test_play_leaves_the_flags_that_it_found():
    mine = ml.Game(30, 16, 99, seed=4)
    ml.Session(mine, player=ml.Player(planner=NO_FLAGS)).run(steps=4)
    mine.clear(mine.board.find("F"))
    mine.flag(cell := min(ml.deduce(mine.board).mines))
    assert ml.play(mine, ml.Player(planner=NO_FLAGS)).board.find("F") == [cell]


def test_the_setting_is_named_and_stored():
    player = ml.Player(planner=NO_FLAGS)
    assert (player.name, repr(NO_FLAGS)) == ("best (no flags)", "MinimalPathfinder(flags=False)")
    assert from_settings(player.settings) == player == pickle.loads(pickle.dumps(player))
    assert NO_FLAGS != ml.MinimalPathfinder(double_click=False)
    older = {key: value for key, value in ml.Player().settings.items() if key != "flags"}
    assert from_settings(older) == ml.Player()


class PutsOffFlags(ml.MinimalPathfinder):
    def __init__(self):
        self.offered, self.places_flags = [], False

    def plan(self, actions, cleanup_actions=()):
        flags = [action for action in actions if action.type is ml.SolverActionType.FLAG]
        self.offered.append(len(flags))
        others = [action for action in actions if action.type is not ml.SolverActionType.FLAG]
        return ml.MinimalPathfinder(double_click=False).plan(actions if self.places_flags else others)


def test_flags_that_are_left_out_are_offered_a_few_at_a_time_and_none_is_lost():
    planner, steps = PutsOffFlags(), []
    session = ml.Session(
        ml.Game.endless(seed=1, lives=None), player=ml.Player(strategy="safest", planner=planner)
    )
    session.listeners.append(steps.append)
    session.run(max_score=4000)
    again = [offered - len(step.result.mines) for offered, step in zip(planner.offered, steps, strict=True)]
    assert max(again) == MOST_FLAGS_OFFERED_AGAIN
    planner.places_flags = True
    session.run(steps=20)
    mines = {cell for step in steps for cell in step.result.mines}
    assert len(mines) > 5 * MOST_FLAGS_OFFERED_AGAIN and {session.board[cell] for cell in mines} <= {"F", "*"}
