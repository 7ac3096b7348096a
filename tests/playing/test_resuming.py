"""A resumed game goes on as the uninterrupted game did."""

import json
import shutil
from pathlib import Path

import pytest

import minelab as ml
from minelab.core.checksums import with_checksum
from minelab.storage.recorder import Recorder

slow = pytest.mark.slow


def first_hidden(board):
    return board.find(".")[0]


def hasty(board):
    """Calls one of a clue's two cells a mine, if there is one mine between them."""
    pairs = [cells for cells, need in ml.constraints(board).rules if len(cells) == 2 and need == 1]
    return [], sorted(map(min, pairs))[:1]


class ThreeAtATime(ml.MinimalPathfinder):
    def plan(self, actions, cleanup_actions=()):
        return ml.PathfinderPlan(super().plan(actions).actions[:3])


def opened_by_hand():
    game = ml.Game(12, 12, 24, 5, "opening")
    game.open((6, 7))
    game.flag((0, 0))
    return game


GAMES = {
    "walled": lambda: ml.Game(12, 12, 24, 3),
    "opened": opened_by_hand,
    "layout": lambda: ml.Game.from_layout(ml.Game(9, 9, 12, 4, "any").layout()),
    "no guess": lambda: ml.Game(9, 9, 16, 1, no_guess=True),
    "endless": lambda: ml.Game.endless(0.33, 5, lives=2, points_per_life=300),
}
BUILT_IN = {
    "best": ml.Player(),
    "tuned": ml.Player(
        ["reduction", "subset", "count"], ml.Best(look_ahead=False), bypass_at=None, name="mine"
    ),
    "random": ml.Player(["reduction"], "random", ml.MinimalPathfinder(double_click=False)),
    "no flags": ml.Player(planner=ml.MinimalPathfinder(flags=False)),
}
OWN = {
    "strategy": ml.Player(strategy=first_hidden),
    "stage": ml.Player(["reduction", hasty], "random"),
    "planner": ml.Player(strategy="safest", planner=ThreeAtATime()),
}
QUICK = {("walled", name) for name in BUILT_IN | OWN} | {(game, "best") for game in GAMES}
QUICK.remove(("no guess", "best"))  # It loads the generator, which takes seconds.


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game.jsonl"


def course(path):
    return [(step.plan, step.after, step.after.standing, step.state) for step in ml.load_recording(path)]


@pytest.mark.parametrize(
    "game, name",
    [pytest.param(g, p, marks=() if (g, p) in QUICK else slow) for g in GAMES for p in BUILT_IN | OWN],
)
def test_a_game_stopped_at_any_step_goes_on_alike(game, name, path):
    whole = ml.Session(GAMES[game](), path, player=(BUILT_IN | OWN)[name])
    outcome, expected = whole.run(max_score=700), course(path)
    lines = path.read_bytes().splitlines(keepends=True)
    for kept in {*range(1, len(lines), 1 + len(lines) // 8), len(lines)}:
        path.write_bytes(b"".join(lines[:kept]))
        session = ml.Session.resume(path, OWN.get(name))
        assert session.player == whole.player and len(session.table) == kept - 1
        assert session.run(max_score=700) == outcome and course(path) == expected
        assert session.table.clock.is_monotonic_increasing
        assert (session.host.start, session.host.no_guess) == (whole.host.start, whole.host.no_guess)
        assert json.loads(path.read_text().splitlines()[-1])["lives_lost"] == outcome.lives_lost


def test_a_stages_wrong_claims_are_still_believed(path):
    make, player = lambda: ml.Game(12, 12, 24, 3), OWN["stage"]
    outcome, session = ml.Session(make(), player=player).run(), ml.Session(make(), path, player=player)
    while session.state == "playing":
        session = ml.Session.resume(path, player)
        resumed = session.run(steps=1)
    assert resumed == outcome and outcome.wrong_claims


@pytest.mark.parametrize("first_click", ["safe", "opening"])
def test_a_first_click_made_by_hand_is_found(first_click, path):
    for seed in range(12):
        game = ml.Game(9, 9, 20, seed, first_click)
        session = ml.Session(game, path, overwrite=True, strategy="safest")
        game.open((4, 5))
        session.step()
        assert (ml.Session.resume(path).host.layout() == game.layout()).all()


@pytest.mark.parametrize("cut", [1, 2, 30, 300])
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_a_torn_last_line_is_replaced_by_the_next_step(cut, line_end, path):
    outcome, expected = ml.Session(GAMES["walled"](), path).run(), course(path)
    torn = line_end.join(path.read_bytes().splitlines()[:4]) + b"\n"
    path.write_bytes(torn[:-cut])
    session = ml.Session.resume(path)
    assert path.read_bytes() == torn[:-cut] and len(session.table) == (3 if cut == 1 else 2)
    assert session.run() == outcome and course(path) == expected


def test_a_finished_game_is_left_as_it_is(path):
    outcome = ml.Session(ml.Game.endless(seed=3, points_per_life=None), path, strategy="random").run()
    written, session = path.read_bytes(), ml.Session.resume(path)
    assert session.run() == outcome and session.step().problem == "the game is lost"
    assert path.read_bytes() == written


def test_the_first_of_two_sessions_to_write_keeps_the_file(path):
    old = ml.Session(GAMES["walled"](), path)
    old.run(steps=2)
    new, other, read_early = ml.Session.resume(path), ml.Session.resume(path), ml.load_recording(path)
    new.step()
    for session in (old, other):
        with pytest.raises(ml.AlreadyExists, match="something else has changed"):
            session.step()
    with pytest.raises(ml.AlreadyExists, match="still writing"):
        Recorder.continuing(read_early)
    assert new.run().board == ml.load_recording(path).final


def test_own_parts_must_be_given_again(path):
    def best(board):
        return first_hidden(board)

    ml.Session(GAMES["walled"](), path, strategy=best, bypass_at=3).step()
    with pytest.raises(ml.UsageError, match="a strategy of your own.*player="):
        ml.Session.resume(path)
    with pytest.raises(ml.UsageError, match="strategy='best', but this player has 'safest'"):
        ml.Session.resume(path, "safest")
    assert ml.Session.resume(path, best).player == ml.Player(strategy=best, bypass_at=3)
    ml.Session(GAMES["walled"](), path, overwrite=True, player=OWN["planner"]).step()
    with pytest.raises(ml.UsageError, match="stages or a planner of your own"):
        ml.Session.resume(path, "safest")


@pytest.mark.parametrize(
    "game, edit, kind, cause",
    [
        ("walled", {"seed": 4}, ml.FormatError, "not of the game that it names"),
        ("walled", {"width": 5}, ml.FormatError, "not of the game that it names"),
        ("opened", {"start": [99, 0]}, ml.FormatError, "not of the game that it names"),
        ("endless", {"seed": 4}, ml.FormatError, "not of the game that it names"),
        ("endless", {"lives": 7}, ml.FormatError, "not of the game that it names"),
        ("endless", {"density": "high"}, ml.FormatError, "line 1"),
        ("layout", {"layout": ["*."]}, ml.FormatError, "line 1"),
        ("endless", {"host": "browser"}, ml.UsageError, "played in a browser"),
    ],
)
def test_a_file_that_does_not_name_its_own_game_is_refused(game, edit, kind, cause, path):
    ml.Session(GAMES[game](), path).run(steps=4)
    first, *steps = path.read_text().splitlines()
    header = {key: value for key, value in json.loads(first).items() if key != "check"}
    path.write_text("\n".join([with_checksum(header | {"game": header["game"] | edit}), *steps]))
    with pytest.raises(kind, match=cause):
        ml.Session.resume(path)


def test_files_that_cannot_go_on_say_why(path):
    with pytest.raises(ml.FormatError, match="cannot read"):
        ml.Session.resume(path)
    for version in ("version-1", "version-2"):
        shutil.copy(Path(__file__).parents[1] / "stored" / version / "endless.jsonl", path)
        with pytest.raises(ml.UsageError, match="an earlier minelab"):
            ml.Session.resume(path)
    ml.Session(GAMES["walled"](), path, overwrite=True).step()
    text = path.read_text()
    for data, cause in ((text[:50].encode(), "cut short"), (text.encode("utf-16"), "save it as UTF-8")):
        path.write_bytes(data)
        with pytest.raises(ml.UsageError, match=cause):
            ml.Session.resume(path)
        assert path.read_bytes() == data
