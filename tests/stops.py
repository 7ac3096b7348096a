"""Real SIGINTs, from another process, at random moments of a call.

python tests/stops.py KIND COUNT [SEED]

It needs POSIX: on Windows, `os.kill` would end the process instead of interrupting it.
"""

import itertools
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from processes import children_of

import minelab as ml
from minelab.core.host import LiveHost
from minelab.core.outcome import count_blasts
from minelab.solver.sat.backbone import forget_answers

SHOOTER = """
import os, signal, sys, time
for delay in sys.stdin:
    time.sleep(float(delay))
    os.kill(int(sys.argv[1]), signal.SIGINT)
"""
SECONDS_TO_BE_SEEN = 60


class Shooter:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.process = subprocess.Popen(
            [sys.executable, "-c", SHOOTER, str(os.getpid())], stdin=subprocess.PIPE, bufsize=0
        )

    def stop(self, call, within):
        """Call again and again, until the one SIGINT is seen."""
        deadline = time.monotonic() + within + SECONDS_TO_BE_SEEN
        try:
            self.process.stdin.write(b"%f\n" % self.random.uniform(0, within))
            while time.monotonic() < deadline:
                call()
        except KeyboardInterrupt:
            return
        raise AssertionError("a stop was lost")


def deduce(shooter, count, folder):
    boards, answers = ml.data.positions("expert"), ml.data.answers("expert")
    numbers = itertools.cycle(range(len(boards)))

    def call():
        forget_answers()
        number = next(numbers)
        assert ml.deduce(boards[number]).safe == set(map(tuple, answers[number]["safe"]))

    for _ in boards[:50]:
        call()
    for _ in range(count):
        shooter.stop(call, 0.004)


def play(shooter, count, folder):
    for seed in range(0, count, 50):
        goal = 10**9
        game = ml.Game.endless(seed=seed, lives=None)
        ml.play(game, max_score=1000)
        for _ in range(min(50, count - seed)):
            shooter.stop(lambda: ml.play(game, max_score=goal), 0.008)  # noqa: B023
        goal = game.score + 1000
        resumed = ml.play(game, max_score=goal)
        straight = ml.play(ml.Game.endless(seed=seed, lives=None), max_score=goal)
        assert resumed.lives_lost == straight.lives_lost
        assert resumed.score == sum(int(resumed.board[cell]) for cell in resumed.board.find("12345678"))
        assert resumed.lives_lost == count_blasts(resumed.board)


class Watched:
    """A host that notes every action that reaches it."""

    def __init__(self, host):
        self.host, self.actions = host, []
        # Since Python 3.12, a protocol's check does not see what __getattr__ provides.
        for name in dir(LiveHost):
            if not name.startswith("_") and name not in dir(self) and hasattr(host, name):
                setattr(self, name, getattr(host, name))

    def __getattr__(self, name):
        return getattr(self.host, name)

    def blank_board(self):
        return self.host.blank_board()

    def look(self, regions):
        return self.host.look(regions)

    def clear(self, cells):
        self.host.clear(cells)

    def act(self, plan):
        self.host.act(plan)
        self.actions += plan.actions


def stop_a_session(shooter, count, path, host, seed, within, **options):
    host = Watched(host)
    session = ml.Session(host, record=path, strategy="safest", **options)
    explorer = ml.explore(session)
    session.run(steps=30)
    for _ in range(count):
        shooter.stop(session.run, within)
    outcome = session.run(steps=1)

    steps = ml.load_recording(path)
    assert [action for step in steps for action in step.plan.actions] == host.actions
    assert steps.final == outcome.board == explorer.board and explorer.position == len(steps)
    straight = ml.play(ml.Game.endless(seed=seed, lives=None), "safest", max_score=outcome.score + 1)
    assert outcome.guesses == straight.guesses[: len(outcome.guesses)]
    assert outcome.guesses == [action.cell for action in host.actions if action.type == "guess"]
    review = ml.review(steps, "safest", samples=2)
    moves = [action for action in host.actions if not action.is_cleanup]
    assert len(review) == len(outcome.guesses if outcome.board.endless else moves)
    assert review["hit"].sum() == outcome.lives_lost == count_blasts(outcome.board)
    explorer.close()
    return steps


def session(shooter, count, folder):
    for seed in range(0, count, 50):
        game = ml.Game.endless(seed=seed, lives=None)
        stop_a_session(shooter, min(50, count - seed), folder / f"{seed}.jsonl", game, seed, 0.012)


def live(shooter, count, folder):
    with ml.Browser(headless=True) as browser:
        for seed in range(0, count, 50):
            browser.new_game("practice", seed=seed, lives=None)
            path = folder / f"{seed}.jsonl"
            steps = stop_a_session(shooter, min(50, count - seed), path, browser, seed, 0.08, captures=True)
            pictured = {int(file.name[5:10]) for file in Path(f"{path}.captures").glob("step-*")}
            assert pictured == {step.number for step in steps if step.plan.actions}


def benchmark(shooter, count, folder):
    def first_hidden(board):
        return board.find(".")[0]

    ml.benchmark("safest", "beginner", 10)
    # In this process, in one child, and on a cluster.
    ways = [("safest", 3000, None, 0.3), (first_hidden, 400, None, 1.5), ("safest", 10**6, 2, 4)]
    for number in range(count):
        strategy, games, workers, within = ways[number % len(ways)]
        outs = (folder / f"{number}-{again}" for again in itertools.count())
        shooter.stop(
            lambda: ml.benchmark(strategy, "beginner", games, out=next(outs), workers=workers),  # noqa: B023
            within,
        )
        assert [child.pid for child in children_of(psutil.Process())] == [shooter.process.pid]
        if strategy == "safest":
            resumed = ml.benchmark(strategy, "beginner", 200, out=folder / f"{number}-0").games
            assert resumed.score.equals(ml.benchmark(strategy, "beginner", 200).games.score)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)
    kind, count, seed = sys.argv[1], int(sys.argv[2]), int((sys.argv[3:] or [0])[0])
    with tempfile.TemporaryDirectory() as folder:
        globals()[kind](Shooter(seed), count, Path(folder))
    print(f"{count} stops of {kind} were seen, and lost nothing")
