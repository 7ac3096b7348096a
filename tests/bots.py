"""Bots for tests: real ones that are always stopped, and folders that are filled from the simulator."""

import os
import time
from contextlib import contextmanager, suppress
from functools import cache

import psutil
from browsers import open_browser, survivors
from processes import wait_until

import minelab as ml
from minelab.bot.folder import BotFolder, Launch

SMALL = {"headless": True, "window": (600, 400), "player": "safest"}


@cache
def need_a_browser():
    open_browser().close()  # skips where there is none


@contextmanager
def started(folder, **arguments):
    need_a_browser()
    bot = ml.Bot.start(folder, **{"seconds": 600, **SMALL, **arguments})
    try:
        yield bot
    finally:
        bot.stop()


def processes_of(bot):
    process = psutil.Process(bot.pid)
    return [process, *process.children(recursive=True)]


def chromium_of(bot):
    """The browser's main process comes first."""
    found = []
    for process in processes_of(bot):
        with suppress(psutil.Error):
            found += [process] if "--user-data-dir" in " ".join(process.cmdline()) else []
    return found


def wait_for_game(bot, number, steps=1):
    wait_until(lambda: not bot.running or bot.games.steps.get(number, 0) >= steps)
    assert bot.running, bot


def assert_all_gone(processes):
    assert survivors(processes) == []


def assert_agrees(bot):
    """Every recording opens, has a row, and ends as its row says."""
    games = bot.games
    assert games.recording.tolist() == sorted(bot.folder.glob("*.jsonl"))
    for game in games.itertuples():
        steps = ml.load_recording(game.recording)
        final = steps.final
        assert game.steps == len(steps)
        assert game.score == sum(int(final[cell]) for cell in final.find("12345678"))
        if len(steps):
            assert game.lives_lost == steps.progress.lives_lost.iloc[-1] and game.seconds == steps[-1].clock
            assert (game.ended_by == "death") == (steps[-1].state == "lost")
        if final.lives is not None:
            assert game.lives == final.lives


@contextmanager
def simulated(path):
    """A folder that looks as if a bot ran in it, while this block holds its lock."""
    folder = BotFolder(path)
    with folder.claim():
        born = psutil.Process().create_time()
        folder.write_launches([Launch(os.getpid(), born, "safest", 0, time.time())])
        yield folder


def begin_game(folder, number, game=None):
    folder.begin_game(number, number, time.time())
    game = game or ml.Game.endless(seed=number, lives=2, points_per_life=None)
    return ml.Session(game, folder.recording(number), strategy="safest")
