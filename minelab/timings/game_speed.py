"""Times whole games, counted in calls of ms_toollib, and checks that a long game's cost stays flat."""

import tempfile
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from time import perf_counter

import pandas as pd

from minelab import data
from minelab.cells import Cell
from minelab.core import checks
from minelab.core.actions import PathfinderPlan, SolverAction
from minelab.core.board import Board
from minelab.decide.planner import MinimalPathfinder
from minelab.decide.player import Player
from minelab.game.game import Game
from minelab.playing.fast import play
from minelab.playing.session import Session
from minelab.strategies.names import guess
from minelab.timings.speed import load_peer, peer_seconds

_STEPS_TIMED = 400
_WARM_UPS = 30
_SESSION_SCORE = 10_000


def measure_games(games: int = 2000) -> pd.DataFrame:
    """Time `games` Expert games, and a hundredth as many endless games of 100,000 points."""
    checks.whole(games, "games", least=1)
    load_peer()  # so that its absence is told before the games, not after
    rows = []
    for strategy in ("safest", "best"):
        for kind, count in (("expert", games), ("endless", -(-games // 100))):
            for seed in range(-1, count):  # the first warms up
                if seed == 0:
                    started = perf_counter()
                game = (
                    Game(30, 16, 99, seed + 1)
                    if kind == "expert"
                    else Game.endless(seed=seed + 1, lives=None)
                )
                play(game, strategy, 100_000)
            rows.append((kind, strategy, 1000 * (perf_counter() - started) / count))
    table = pd.DataFrame(rows, columns=["game", "strategy", "ms"])
    return table.assign(ms_toollib_calls=table["ms"] / 1000 / peer_seconds(data.positions("expert")))


def measure_sessions(games: int = 500) -> pd.DataFrame:
    """Time Sessions of `games` Expert games for each kind of player, and of a hundredth as many endless games."""
    checks.whole(games, "games", least=1)
    safest = Player(strategy="safest")
    players = {
        "best": Player(),
        "safest": safest,
        "safest, recorded": safest,
        "safest, no flags": replace(safest, planner=MinimalPathfinder(flags=False)),
        "safest, own stage": replace(safest, solver=("reduction", _finds_nothing, "sat")),
        "safest, own planner": replace(safest, planner=_OwnPlanner()),
    }
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for kind, count in (("expert", games), ("endless", -(-games // 100))):
            for name, player in players.items():
                record = Path(folder, "game.jsonl") if "recorded" in name else None
                # The games before number 0 only load the kernels.
                for number in range(-min(count, _WARM_UPS), count):
                    if number == 0:
                        started = perf_counter()
                    seed = number + _WARM_UPS
                    game = Game(30, 16, 99, seed) if kind == "expert" else Game.endless(seed=seed, lives=None)
                    Session(game, record, overwrite=True, player=player).run(max_score=_SESSION_SCORE)
                seconds = (perf_counter() - started) / count
                rows.append((kind, name, 1000 * seconds, 1 / seconds))
    return pd.DataFrame(rows, columns=["game", "player", "ms", "sessions_a_second"])


def _finds_nothing(board: Board) -> tuple[list[Cell], list[Cell]]:
    return [], []


class _OwnPlanner(MinimalPathfinder):
    """This planner makes the usual plan, but reads every action and makes every object, as a user's would."""

    def plan(
        self, actions: Iterable[SolverAction], cleanup_actions: Iterable[SolverAction] = ()
    ) -> PathfinderPlan:
        return PathfinderPlan(super().plan(actions, cleanup_actions).actions)


def measure_growth(score: int = 2_500_000) -> pd.DataFrame:
    """Time `play` to a score and to a tenth of it. Time a recorded Session at a tenth and a hundredth."""
    checks.whole(score, "score", least=100)
    play(Game.endless(seed=0, lives=None), "best", 1000)
    rows = []
    for goal in (score // 10, score):
        started = perf_counter()
        board = play(Game.endless(seed=1, lives=None), "best", goal).board
        seconds = perf_counter() - started
        rows.append(("play", goal, _open_cells(board), 1000 * seconds))
    with tempfile.TemporaryDirectory() as folder:
        session = Session(Game.endless(seed=1, lives=None), Path(folder, "game.jsonl"), strategy=_in_python)
        for goal in (score // 100, score // 10):
            session.run(max_score=goal)
            started = perf_counter()
            session.run(steps=_STEPS_TIMED)
            seconds = (perf_counter() - started) / _STEPS_TIMED
            rows.append(("a Session's step", goal, _open_cells(session.board), 1000 * seconds))
    return pd.DataFrame(rows, columns=["call", "score", "open_cells", "ms"])


def _in_python(board: Board) -> Cell:
    return guess(board, "best").cell


def _open_cells(board: Board) -> int:
    return sum(int((codes <= 8).sum()) for _, codes in board.pieces())
