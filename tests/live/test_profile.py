"""What a profile keeps, and what is left when a process is killed."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
from any_pages import Simulated
from browsers import open_browser, survivors

import minelab as ml
from minelab.live.profile import Profile

slow = pytest.mark.slow
on_posix = pytest.mark.skipif(sys.platform == "win32", reason="it uses signals and file modes")

STORE = """() => {
  localStorage.high = 1234;
  document.cookie = "lasting=1; max-age=9999";
  document.cookie = "session=2";
}"""
STORED = "[localStorage.high, document.cookie.split('; ').sort()]"


@contextmanager
def watched(*site, **options):
    """Yields a browser, and all the processes that it has started."""
    others = set(psutil.Process().children(recursive=True))
    with open_browser(*site, window=(400, 400), **options) as browser:
        yield browser, list(set(psutil.Process().children(recursive=True)) - others)


def part(processes, name):
    mark = {"chromium": "--remote-debugging-pipe", "driver": "run-driver"}[name]
    commands = {each: " ".join(each.cmdline()) for each in processes if each.is_running()}
    (found,) = [each for each, command in commands.items() if mark in command and "--type=" not in command]
    return found


def eventually(condition):
    for _ in range(600):
        if condition():
            return True
        time.sleep(0.05)
    return False


def on_site(browser, address, script):
    return browser.call(lambda page: (page.goto(address), page.evaluate(script))[1])


@pytest.fixture
def temporary(browser, monkeypatch):
    """An empty folder for temporary files. Its name is short, because Chromium puts a socket in it."""
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setenv("TMPDIR", folder)
        monkeypatch.setattr(tempfile, "tempdir", folder)
        yield Path(folder)


@slow
def test_the_practice_pages_high_score_is_kept(browser, tmp_path):
    def high(browser):
        return int(browser.call(lambda page: page.inner_text("#high")))

    with open_browser(seed=1, profile=tmp_path / "profile", window=(600, 400)) as first:
        score = ml.Session(first, strategy="safest").run(steps=8).score
    with open_browser(seed=1, profile=tmp_path / "profile", window=(600, 400)) as second:
        assert high(second) == score > ml.Session(second).storage.score


@slow
@on_posix
@pytest.mark.parametrize("ending", ["close", "chromium"])
def test_cookies_and_local_storage_are_kept(browser, served, tmp_path, ending):
    folder = tmp_path / "profile"
    with watched(Simulated(), profile=folder) as (first, processes):
        on_site(first, served, STORE)
        if ending != "close":
            logs = folder / "chromium/Default/Local Storage"
            assert eventually(lambda: any(b"1234" in log.read_bytes() for log in logs.rglob("*.log")))
            assert eventually(lambda: len(json.loads((folder / "cookies.json").read_text())["cookies"]) == 2)
            part(processes, ending).kill()
            with pytest.raises(ml.HostError):
                first.picture()
        else:
            first.close()
        with open_browser(Simulated(), profile=folder) as second:
            assert on_site(second, served, STORED) == ["1234", ["lasting=1", "session=2"]]


@on_posix
def test_a_profile_is_private_and_serves_one_browser_at_a_time(tmp_path):
    (folder := tmp_path / "profile").mkdir(0o755)
    held = Profile(folder)
    assert folder.stat().st_mode & 0o777 == 0o700
    with pytest.raises(ml.AlreadyExists, match="in use by another browser"):
        ml.Browser(profile=folder, headless=True)
    held.release()
    Profile(folder).release()


@pytest.mark.parametrize("text", ["", "[1]", '{"cookies": [1], "check": "0"}'])
def test_a_damaged_copy_of_the_cookies_gives_a_warning(tmp_path, caplog, text):
    profile = Profile(tmp_path)
    (tmp_path / "cookies.json").write_text(text)
    profile.restore_cookies(None)
    profile.release()
    assert "cookies may be missing" in caplog.text


@pytest.mark.parametrize("name", ["Default/Preferences", ".bashrc"])
def test_a_folder_that_is_something_else_is_left_alone(tmp_path, name):
    (file := tmp_path / name).parent.mkdir(exist_ok=True)
    file.write_text("mine")
    tmp_path.chmod(0o755)
    before = sorted(tmp_path.rglob("*")), tmp_path.stat().st_mode
    for path in (tmp_path, file):
        with pytest.raises(ml.AlreadyExists, match="not a profile that minelab has made"):
            ml.Browser(profile=path, headless=True)
    assert (sorted(tmp_path.rglob("*")), tmp_path.stat().st_mode) == before


@pytest.mark.parametrize("profile", [True, "", b"folder", "a\0b", Path(__file__) / "profile"])
def test_a_profile_must_be_a_path_that_can_be_written(profile):
    with pytest.raises(ml.UsageError, match="profile must be the path|cannot write"):
        ml.Browser(profile=profile, headless=True)


@pytest.mark.parametrize("has_profile", [False, pytest.param(True, marks=slow)])
def test_no_port_is_opened_and_nothing_is_left(temporary, tmp_path, has_profile):
    with watched(Simulated(), profile=tmp_path / "profile" if has_profile else None) as (_, processes):
        assert "--remote-debugging-port" not in " ".join(part(processes, "chromium").cmdline())
        sockets = [each for each in psutil.net_connections("tcp") if each.status == psutil.CONN_LISTEN]
        assert not {each.pid for each in sockets} & {each.pid for each in processes}
    assert not survivors(processes) and not os.listdir(temporary)


@slow
@on_posix
@pytest.mark.parametrize("victim", ["chromium", "driver"])
def test_a_kill_during_a_call_raises_and_leaves_nothing(temporary, victim):
    with watched(Simulated()) as (browser, processes):
        process = part(processes, victim)
        with pytest.raises(ml.HostError, match="closed, or has crashed"):
            browser.call(lambda page: (process.kill(), page.evaluate("new Promise(() => {})")))
        assert browser.gone and not survivors(processes) and not os.listdir(temporary)
        with pytest.raises(ml.HostError):
            browser.new_game()


@slow
@on_posix
def test_a_frozen_driver_is_ended_by_close(temporary, monkeypatch):
    monkeypatch.setattr("minelab.live.thread._SECONDS_TO_CLOSE", 0.3)
    with watched(Simulated()) as (_, processes):
        part(processes, "driver").suspend()
    assert not survivors(processes) and eventually(lambda: not os.listdir(temporary))


@slow
@on_posix
@pytest.mark.parametrize("kill", [os.kill, getattr(os, "killpg", None)], ids=["alone", "with its group"])
def test_a_killed_python_leaves_nothing_and_frees_its_profile(temporary, tmp_path, kill):
    script = "import minelab as ml; b = ml.Browser(headless=True, profile='profile'); print(); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    command = [sys.executable, "-u", "-c", script]
    with subprocess.Popen(command, cwd=tmp_path, start_new_session=True, **pipes) as python:
        assert python.stdout.readline()
        with pytest.raises(ml.AlreadyExists, match="in use"):
            Profile(tmp_path / "profile")
        processes = psutil.Process(python.pid).children(recursive=True)
        kill(python.pid, signal.SIGKILL)
    open_browser(Simulated(), profile=tmp_path / "profile").close()
    assert not survivors(processes) and not os.listdir(temporary)
