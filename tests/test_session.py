import logging
import re
from dataclasses import replace

import pytest

import minelab as ml


class Wrapped:
    """A host that passes everything on to a Game, for a test to tamper with."""

    def __init__(self, game):
        self.game, self.blank_board = game, game.blank_board
        self.look, self.act, self.clear = game.look, game.act, game.clear


def test_no_life_is_lost_on_a_cell_called_safe():
    for seed in range(2000):
        game = ml.Game(16, 16, 45, seed) if seed % 10 else ml.Game.endless(0.15 + seed % 230 / 1000, seed)
        outcome = ml.play(game, "safest", max_score=5000)
        assert outcome.lives_lost == sum(outcome.board[cell] == "*" for cell in outcome.guesses)
        assert outcome.state != "playing" or outcome.score >= 5000


@pytest.mark.parametrize("csp", ["sat", "count"])
def test_incremental_storage_agrees_with_solving_afresh(csp):
    for seed in range(40):
        game = ml.Game(16, 12, 40, seed) if seed % 4 else ml.Game.endless(seed=seed)
        session, mines = ml.Session(game, csp=csp, bypass_at=None, strategy="safest"), set()
        while session.state == "playing" and game.score < 1500:
            step = session.step()
            afresh = ml.solve(step.board, bypass_at=None, strategy="safest")
            mines |= step.result.mines
            assert step.result.safe == afresh.safe
            assert {cell for cell in mines if step.board[cell] != "*"} == afresh.mines
            assert [a.cell for a in step.result.actions] == [a.cell for a in afresh.actions]
            assert session.board == game.board
            for action in step.plan.actions:
                assert step.status(action.cell) == ml.Status.TO_VISUALIZE
                assert any(region.holds(action.cell) for region in step.to_visualize)


def first_hidden(board):
    return board.find(".")[0]


@pytest.mark.parametrize("strategy", ["safest", "best", first_hidden])
def test_session_and_play_make_the_same_guesses(strategy):
    for seed in range(48):

        def make(seed=seed):
            return ml.Game(30, 16, 99, seed) if seed % 6 else ml.Game.endless(seed=seed)

        options = {"enable_cleanup": seed % 5 < 3, "csp": ("sat", "count")[seed % 7 % 2], "bypass_at": seed}
        slow = ml.Session(make(), strategy=strategy, **options).run(max_score=2500)
        fast = ml.play(make(), strategy, max_score=2500)
        assert (slow.guesses, slow.state, slow.lives_lost) == (fast.guesses, fast.state, fast.lives_lost)


def test_play_and_session_take_over_from_each_other():
    whole = ml.play(ml.Game.endless(seed=5, lives=None), max_score=3000)
    game = ml.Game.endless(seed=5, lives=None)
    session = ml.Session(game)
    guesses = session.run(max_score=1000).guesses + ml.play(game, max_score=2000).guesses
    already = len(session.guesses)
    assert guesses + session.run(max_score=3000).guesses[already:] == whole.guesses


def test_wrong_marks_placed_by_hand_cost_nothing():
    game = ml.Game.endless(seed=6, lives=None)
    session = ml.Session(game)
    for number in range(40):
        region = game.board.region.grown(1)
        mined = game.layout(region)
        for x, y in list(region.cells())[number % 3 :: 3]:
            if game.board[x, y] == "." and not mined[y - region.y, x - region.x] and number % 8 == 0:
                game.flag((x, y))
        session.step()
    assert game.lives_lost == sum(game.board[cell] == "*" for cell in session.guesses)


def test_a_moved_view_stops_one_step(tmp_path):
    host = Wrapped(ml.Game.endless(seed=1))
    session = ml.Session(host, record=tmp_path / "game.jsonl")
    before = host.game.board
    host.look = lambda regions: replace(host.game.look(regions), moved=True)
    step = session.step()
    assert (step.success, step.result, step.plan.actions, host.game.board) == (False, None, [], before)
    host.look = host.game.look
    assert session.step().success
    assert [step.success for step in ml.load_recording(tmp_path / "game.jsonl")] == [False, True]


def test_clicks_with_no_effect_stop_the_game():
    host = Wrapped(ml.Game.endless(seed=1))
    host.act = lambda plan: None
    with pytest.raises(ml.HostError, match="no effect"):
        ml.Session(host).run()


def test_a_wrong_score_stops_the_game():
    host = Wrapped(ml.Game.endless(seed=1))
    host.look = lambda regions: replace(host.game.look(regions), score=1)
    with pytest.raises(ml.HostError, match="the score is 1"):
        ml.Session(host)


def test_an_interrupted_step_is_made_good(tmp_path):
    host = Wrapped(ml.Game.endless(seed=2, lives=None))
    session = ml.Session(host, record=tmp_path / "game.jsonl")
    session.run(steps=5)

    def half(plan):
        host.game.act(replace(plan, actions=plan.actions[: len(plan.actions) // 2]))
        raise KeyboardInterrupt

    host.act = half
    with pytest.raises(KeyboardInterrupt):
        session.step()
    host.act = host.game.act
    outcome = session.run(max_score=2000)
    assert outcome.guesses == ml.play(ml.Game.endless(seed=2, lives=None), max_score=2000).guesses
    assert ml.load_recording(tmp_path / "game.jsonl").final == host.game.board


def test_a_step_logs_one_line_and_draws_its_overlay(tmp_path, caplog):
    session = ml.Session(ml.Game.endless(seed=1), overlays=tmp_path / "plans")
    with caplog.at_level(logging.INFO, "minelab"):
        step = session.step()
    (line,) = [record.message for record in caplog.records if record.levelno == logging.INFO]
    assert re.fullmatch(r"\d+ flags \+ \d+ safes executed", line)
    assert step.plan.overlay_path.read_bytes().startswith(b"\x89PNG")


def test_run_ends_when_it_may_not_guess():
    outcome = ml.Session(ml.Game.endless(seed=1), allow_guess=False).run()
    assert (outcome.state, outcome.guesses) == ("playing", [])
    assert not ml.deduce(outcome.board).safe
