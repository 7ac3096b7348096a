"""Real bots, in real browsers."""

import os
import signal
import subprocess
import sys
from dataclasses import replace

import psutil
import pytest
from any_pages import address
from bots import (
    SMALL,
    assert_agrees,
    assert_all_gone,
    chromium_of,
    need_a_browser,
    processes_of,
    started,
    wait_for_game,
)
from processes import is_gone, wait_until

import minelab as ml
from minelab.bot import arguments

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")]


def test_it_outlives_its_starter_and_three_killed_browsers(tmp_path):
    need_a_browser()
    program = f"import minelab as ml; ml.Bot.start('night', 600, seed=5, lives=None, **{SMALL})"
    subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, check=True, capture_output=True, timeout=600
    )
    bot, seen = ml.Bot(tmp_path / "night"), []
    try:
        for number in range(3):
            wait_for_game(bot, number, steps=3)
            seen += processes_of(bot)
            chromium_of(bot)[0].kill()
        wait_for_game(bot, 3)
        last = processes_of(bot)
        listening = [
            each for process in last for each in process.net_connections() if each.status == "LISTEN"
        ]
        assert listening == []
    finally:
        bot.stop()
    assert all(map(is_gone, [*seen, *last]))
    assert bot.games.ended_by.tolist() == ["crash", "crash", "crash", "stop"] and bot.ended_by == "stop"
    assert bot.games.seed.tolist() == [5, 6, 7, 8]
    assert_agrees(bot)


def test_each_death_brings_the_next_seed_and_a_second_start_goes_on(tmp_path):
    rules = {"lives": 1, "points_per_life": None}
    with started(tmp_path, seed=1, **rules) as bot:
        wait_for_game(bot, 2)
        with pytest.raises(ml.AlreadyExists, match="another bot"):
            ml.Bot.start(tmp_path, 5, **SMALL)
        assert bot.running
    first = bot.games
    for game in first[:2].itertuples():
        twin = ml.Session(ml.Game.endless(seed=game.seed, **rules), strategy="safest").run()
        assert (game.ended_by, game.score, game.lives_lost) == ("death", twin.score, 1)
    with started(tmp_path, seconds=1, seed=1, **rules) as bot:
        assert bot.wait().ended_by == "time"
    assert bot.games[: len(first)].equals(first) and len(bot.games) > len(first)
    assert bot.games.seed.tolist() == list(range(1, len(bot.games) + 1))
    assert_agrees(bot)


@pytest.mark.parametrize(("sent", "ending"), [(signal.SIGTERM, "stop"), (9, "killed")])
def test_a_signal_leaves_no_process_even_if_the_browser_hangs(sent, ending, tmp_path):
    with started(tmp_path, lives=None) as bot:
        processes = processes_of(bot)
        for process in chromium_of(bot):
            process.suspend()
        os.kill(bot.pid, sent)
        assert bot.wait().ended_by == ending and bot.games.ended_by.tolist() == [ending]
        assert_all_gone(processes)
    assert_agrees(bot)


def test_a_player_that_fails_crashes_and_hangs_costs_a_game_each(tmp_path, monkeypatch):
    order_for = arguments.order_for
    monkeypatch.setattr(arguments, "order_for", lambda *given: replace(order_for(*given), seconds_a_step=5))
    fault = tmp_path / "fault"
    fault.write_text("")

    def player(board):
        import time

        if code := fault.read_text():
            fault.write_text("")
            exec(code, {"os": os, "time": time})
        return ml.guess(board, "safest").cell

    with started(tmp_path / "night", lives=None, player=player) as bot:
        for number, code in enumerate(("1 / 0", "os._exit(3)", "time.sleep(600)")):
            fault.write_text(code)
            wait_for_game(bot, number + 1)
    assert bot.games.ended_by.tolist() == ["error", "crash", "hang", "stop"]
    assert "ZeroDivisionError" in bot.games.problem[0] and "exit status 3" in bot.games.problem[1]
    assert "Traceback" in (bot.folder / "_bot.log").read_text()
    assert_agrees(bot)


def test_the_memory_limit_ends_a_game(tmp_path):
    hoard = []

    def player(board):
        if board.score > 500 and not hoard:
            hoard.append(b"x" * 700_000_000)
        return ml.guess(board, "safest").cell

    with started(tmp_path, lives=None, player=player, memory=1.1) as bot:
        wait_for_game(bot, 1)
    assert bot.games.ended_by[0] == "memory" and bot.games.score[0] > 500
    assert_agrees(bot)


def test_it_backs_off_while_a_walled_page_is_gone_or_changed_and_then_plays_on(tmp_path):
    page = tmp_path / "page.html"
    text = f'<script>location = "{address("plain", 1, 6, 6, 3)}"</script>'
    page.write_text(text)
    with started(tmp_path / "night", url=page.as_uri(), mines=3, window=(800, 600)) as bot:
        wait_for_game(bot, 1)
        page.unlink()
        wait_until(lambda: "next try in" in str(bot.status))
        page.write_text(text.replace("columns=6", "columns=7"))
        wait_until(lambda: "no longer 6x6" in bot.status.trouble)
        page.write_text(text)
        wait_for_game(bot, len(bot.games))
        wait_until(lambda: not bot.status.trouble)
    assert set(bot.games.ended_by[:-1]) <= {"win", "death"} and bot.games.seed.isna().all()
    assert_agrees(bot)


def test_a_first_start_that_fails_raises_and_leaves_no_bot(tmp_path):
    need_a_browser()
    with pytest.raises(ml.HostError):
        ml.Bot.start(tmp_path / "night", 600, url=(tmp_path / "absent.html").as_uri(), **SMALL)
    bot = ml.Bot(tmp_path / "night")
    assert not bot.running and bot.ended_by == "error" and bot.games.empty


def test_ctrl_c_during_the_start_leaves_no_bot(tmp_path):
    need_a_browser()
    options = f"url={address('plain', 1)!r}, mines=10, headless=True"
    program = f"import time, minelab as ml; ml.Bot.start('.', 600, lambda _: time.sleep(600), {options})"
    starter = psutil.Popen([sys.executable, "-c", program], cwd=tmp_path, stderr=subprocess.DEVNULL)
    try:
        wait_until(lambda: any(tmp_path.glob("*.jsonl")) or starter.poll() is not None)
        processes = processes_of(ml.Bot(tmp_path))
    finally:
        starter.send_signal(signal.SIGINT)
    assert starter.wait() != 0 and not ml.Bot(tmp_path).running
    assert_all_gone(processes)


def test_a_bot_whose_folder_is_moved_away_ends(tmp_path):
    with started(tmp_path / "night", lives=None) as bot:
        processes = processes_of(bot)
        bot.folder.rename(tmp_path / "moved")
        assert_all_gone(processes)
    assert not bot.folder.exists()
    assert_agrees(ml.Bot(tmp_path / "moved"))


def test_the_command_prints_whole_lines_to_a_file_and_ctrl_c_stops_the_bot(tmp_path):
    need_a_browser()
    log = tmp_path / "log"
    words = "live --for 1h --out night --headless --window 600x400 -s safest --lives 0".split()
    with log.open("w") as output:
        command = psutil.Popen([sys.executable, "-m", "minelab", *words], cwd=tmp_path, stdout=output)
    try:
        wait_until(lambda: log.read_text().count("running for") >= 2 or command.poll() is not None)
        processes = processes_of(ml.Bot(tmp_path / "night"))
    finally:
        command.send_signal(signal.SIGINT)
    assert command.wait() == 0 and all(map(is_gone, processes))
    assert b"\r" not in log.read_bytes() and log.read_text().splitlines()[-1].startswith("stopped after")
