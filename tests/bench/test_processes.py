"""Real workers: scripts, signals and crashes."""

import os
import signal
import subprocess
import sys
import time

import pandas as pd
import psutil
import pytest

import minelab as ml
from minelab.bench.arenas import game_seed

pytestmark = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")

# It has no __main__ guard. It crawls while the file "slow" exists, so that it can be caught midway.
SCRIPT = """
import os, random, time
import minelab as ml

def anywhere(board):
    time.sleep(0.05 * os.path.exists("slow"))
    return random.choice(board.find("."))

ml.benchmark(["safest", anywhere], "beginner", games=300, out="run", workers=2)
"""


def wait_until(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_script_survives_ctrl_c_a_kill_and_a_dead_worker(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    (tmp_path / "slow").touch()

    def batches():
        return len(list(tmp_path.glob("run/games-*")))

    for ending in (signal.SIGINT, signal.SIGKILL, None):
        before = batches()
        script = psutil.Popen([sys.executable, "script.py"], cwd=tmp_path, stderr=subprocess.PIPE)
        try:
            wait_until(lambda: batches() > before + 1 or script.poll() is not None)  # noqa: B023
            workers = script.children(recursive=True)
            assert len(script.children()) == 2
            sockets = [socket for process in (script, *workers) for socket in process.net_connections()]
            assert {socket.laddr.ip for socket in sockets} == {"127.0.0.1"}
            if ending:
                script.send_signal(ending)
            else:
                script.children()[0].kill()
                (tmp_path / "slow").unlink()
            errors = script.communicate(timeout=180)[1]
        finally:
            if script.poll() is None:
                script.kill()
        wait_until(lambda: all(map(is_gone, workers)))  # noqa: B023
        assert ml.load_run(tmp_path / "run").complete == (ending is None)
    assert (script.returncode, errors) == (0, b"")

    def anywhere(board):
        import random

        return random.choice(board.find("."))

    straight = ml.benchmark(["safest", anywhere], "beginner", games=300).games
    resumed = ml.load_run(tmp_path / "run").games
    pd.testing.assert_frame_equal(resumed.drop(columns="seconds"), straight.drop(columns="seconds"))


def test_a_strategy_that_kills_its_worker_is_traced_to_its_game():
    def crashes(board):
        import random

        if random.getstate() == random.Random(fatal_seed).getstate():
            os._exit(7)
        return board.find(".")[0]

    fatal_seed = game_seed(0, 37)
    with pytest.raises(ml.StrategyFailed, match=r"crashes failed in game 37 .*exit status 7") as caught:
        ml.benchmark(["safest", crashes], "beginner", games=100, workers=1)
    assert (caught.value.strategy, caught.value.game) == ("crashes", 37)
