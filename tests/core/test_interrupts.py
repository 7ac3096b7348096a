import _thread
import signal
import subprocess
import sys
import threading
import time
import weakref
from pathlib import Path

import pytest
from IPython.core.interactiveshell import InteractiveShell

import minelab as ml
from minelab.core.interrupts import Hold, held, stoppable
from minelab.jobs.cancelling import safe_point
from minelab.jobs.child import Child


def press():
    signal.raise_signal(signal.SIGINT)


def test_a_stop_waits_for_the_outermost_hold():
    done = []
    with pytest.raises(KeyboardInterrupt), stoppable:
        with held:
            with held:
                press()
            press()
            safe_point()
            done.append("held")
        done.append("after")
    assert done == ["held"] and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    safe_point()  # it is not delivered twice


def test_a_hold_has_its_own_safe_points_and_a_limit():
    own, done = Hold(), []
    with pytest.raises(KeyboardInterrupt), own:
        press()
        with held:
            own.safe_point()
        done.append(1)
        own.safe_point()
        done.append(2)
    with pytest.raises(KeyboardInterrupt), Hold(patience=0.01):
        press()
        done.append(3)
        time.sleep(0.02)
        press()
        done.append(4)
    assert done == [1, 3]


def test_cleaning_up_is_not_stopped_a_second_time():
    done = []
    with pytest.raises(KeyboardInterrupt), stoppable:
        try:
            press()
        finally:
            with held:
                pass
            done.append(True)
    assert done


def test_a_handler_of_the_users_hears_a_stop_once():
    heard = []
    before = signal.signal(signal.SIGINT, lambda *_: heard.append(1))
    try:
        with stoppable, held:
            press()
    finally:
        signal.signal(signal.SIGINT, before)
    assert heard == [1]


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("run", [ml.play, lambda game, strategy: ml.Session(game, strategy=strategy).run()])
@pytest.mark.parametrize("swallower", ["finaliser", "weak reference", "except"])
def test_a_swallowed_stop_is_delivered_again(run, swallower):
    asked = []

    class Finalised:
        def __del__(self):
            if swallower == "finaliser":
                press()

    def strategy(board):
        asked.append(weakref.ref(Finalised(), lambda _: swallower == "weak reference" and press()))
        try:
            swallower == "except" and press()
        except KeyboardInterrupt:
            pass
        return ml.guess(board, "safest").cell

    with pytest.raises(KeyboardInterrupt):
        run(ml.Game.endless(seed=1), strategy)
    assert len(asked) == 1


def test_a_wait_for_a_child_ends_as_windows_interrupts_it():
    child = Child()  # it is never called, so it never answers
    try:
        with pytest.raises(KeyboardInterrupt):
            threading.Timer(0.2, _thread.interrupt_main).start()
            child.answer()
    finally:
        child.end()


def test_a_notebook_says_what_was_kept_and_how_to_go_on(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    session = ml.Session(ml.Game.endless(seed=1), record="game.jsonl")
    session.listeners.append(lambda step: step.number == 2 and press())
    monkeypatch.setattr("tqdm.tqdm.update", lambda *_: press())
    shell = InteractiveShell(user_ns={"session": session, "ml": ml})
    shell.run_cell("session.run()")
    shell.run_cell("ml.benchmark('safest', 'beginner', 20, out='run')")
    shell.restore_sys_module_state()
    first, second = capsys.readouterr().out.strip().splitlines()
    assert first.endswith("after 3 steps, recorded in game.jsonl. Call run() again to go on.")
    assert second.startswith("Stopped after 20 of 20 games. They are stored in run: the same call goes on")
    assert len(ml.load_recording("game.jsonl")) == 3


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
@pytest.mark.parametrize(
    ("kind", "count"), [("deduce", 300), ("play", 50), ("session", 50), ("benchmark", 3)]
)
def test_stops_at_random_moments_lose_nothing(kind, count):
    done = subprocess.run(
        [sys.executable, Path(__file__).parents[1] / "stops.py", kind, str(count)],
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout) == (0, f"{count} stops of {kind} were seen, and lost nothing\n"), (
        done.stderr
    )
