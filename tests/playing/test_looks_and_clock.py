import pickle
from dataclasses import replace
from itertools import count

import pytest

import minelab as ml


class Watched:
    """A host that passes everything on to a Game, changes its sights, and lists the calls."""

    def __init__(self, game, **changes):
        self.game, self.changes, self.calls = game, changes, []
        self.blank_board, self.clear = game.blank_board, game.clear

    def look(self, regions):
        self.calls.append("all" if regions is None else "look" if regions else "glance")
        return replace(self.game.look(regions), **self.changes)

    def act(self, plan):
        self.calls.append("act")
        self.game.act(plan)

    def prepare(self, patches):
        assert all((codes == self.game.board.window(region)).all() for region, codes in patches)
        self.calls.append("prepare")


@pytest.mark.parametrize(
    ("changes", "before_clicks"),
    [
        ({"revision": None}, ["glance", "look"]),
        ({}, ["glance"]),
        ({"revision": None, "undisturbed": True}, ["prepare"]),
    ],
)
def test_a_host_can_spare_the_looks_before_the_clicks_and_the_game_is_the_same(changes, before_clicks):
    host, plain = Watched(ml.Game.endless(seed=1), **changes), ml.Session(ml.Game.endless(seed=1))
    session = ml.Session(host)
    assert session.run(steps=30).board == plain.run(steps=30).board
    assert session.table["clicks"].equals(plain.table["clicks"])
    for between in " ".join(host.calls).split(" act ")[1:-1]:
        calls = between.split()
        assert calls[-len(before_clicks) :] == before_clicks and set(calls[: -len(before_clicks)]) == {"look"}


@pytest.mark.parametrize("right_clicks", [1, 2])
@pytest.mark.parametrize("who", ["listener", "strategy"])
def test_marks_that_the_users_code_places_during_a_run_cost_no_life(who, right_clicks):
    game = ml.Game.endless(seed=6, lives=None)

    def mark_safe_cells(_):
        region = game.board.region.grown(1)
        for cell, mined in list(zip(region.cells(), game.layout(region).flat, strict=True))[::5]:
            for _ in range(right_clicks if not mined and game.board[cell] == "." else 0):
                game.flag(cell)

    def strategy(board):
        mark_safe_cells(board)
        return ml.guess(board, "safest").cell

    session = ml.Session(game, strategy=strategy if who == "strategy" else "safest")
    session.listeners += [mark_safe_cells] if who == "listener" else []
    session.run(steps=40)
    assert session.guesses and game.lives_lost == sum(game.board[cell] == "*" for cell in session.guesses)
    session.listeners.clear()
    session.step()
    assert session.board == game.board


def test_run_stops_on_time_and_the_clock_stands_still_between_calls(monkeypatch):
    now = [0.0]
    monkeypatch.setattr("minelab.playing.session.monotonic", lambda: now[0])
    monkeypatch.setattr("minelab.core.deadline.monotonic", lambda: now[0], raising=False)
    host = Watched(ml.Game.endless(seed=1, lives=None))

    def act_for_a_second(plan):
        now[0] += 1
        host.game.act(plan)

    host.act = act_for_a_second
    session = ml.Session(host, strategy="safest")
    assert session.run(seconds=0).score == session.storage.score and not session.rows
    session.run(seconds=2.5)
    now[0] += 100
    assert session.step().clock == 4
    assert session.table["clock"].tolist() == [1, 2, 3, 4]
    with pytest.raises(ml.UsageError, match="seconds"):
        session.run(seconds=-1)


def test_steps_and_rows_are_the_same_whenever_they_are_asked_for():
    early, late = (ml.Session(ml.Game.endless(seed=2, lives=None), strategy="safest") for _ in range(2))
    steps, rows = [], []
    early.listeners += [
        lambda step: steps.append(pickle.loads(pickle.dumps(step))),
        lambda s: rows.append(s.row),
    ]
    early.run(steps=150)
    kept = [late.step() for _ in range(150)]
    for step, other, number in zip(reversed(kept), reversed(steps), count()):
        assert (step.plan, step.board, step.after) == (other.plan, other.board, other.after), number
        assert (step.snapshot.statuses(step.board.region) == other.snapshot.statuses(step.board.region)).all()

    def counts(row):
        return {key: value for key, value in row.items() if "seconds" not in key and key != "clock"}

    assert list(map(counts, late.rows)) == list(map(counts, rows))
