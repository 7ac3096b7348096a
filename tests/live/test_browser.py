"""Arguments, finding Chromium, the command line, and the live view's window."""

import subprocess
import sys

import pytest
from browsers import open_browser, opened

import minelab as ml
from minelab.cli import main
from minelab.live import chromium
from minelab.views.live import caption, window_for


@pytest.mark.parametrize(
    "site, options, message",
    [
        ("nowhere", {}, "a site is one of"),
        (object(), {}, "start, look and click"),
        ("practice", {"density": 0.9}, "density"),
        ("practice", {"lives": 0}, "lives"),
        ("practice", {"tiles": "gone"}, "tiles must be one of"),
        ("practice", {"sed": 1}, "no option 'sed'"),
        ("practice", {"window": (5, 5)}, "window"),
        ("1000mines", {"mode": "master"}, "pass density="),
        ("1000mines", {"seed": 1}, "takes mode.*but not seed: leave out seed"),
        ("minesweeper-for-web", {}, "needs its url: pass url="),
        ("minesweeper-for-web", {"url": "game.html"}, "url must begin"),
    ],
)
def test_bad_arguments_are_refused_before_a_browser_starts(monkeypatch, site, options, message):
    monkeypatch.setattr("minelab.live.browser.BrowserThread", lambda *_: pytest.fail("it started"))
    with pytest.raises(ml.UsageError, match=message):
        ml.Browser(site, **options)


def test_captures_need_a_browser_and_a_recording(tmp_path):
    with pytest.raises(ml.UsageError, match="captures"):
        ml.Session(ml.Game.endless(), tmp_path / "game.jsonl", captures=True)


def test_playwrights_chromium_is_installed_or_else_advice_is_given(monkeypatch, tmp_path):
    program = tmp_path / "chrome"

    def fail(command, **_):
        raise subprocess.CalledProcessError(1, command)

    monkeypatch.setattr(subprocess, "run", fail)
    with pytest.raises(ml.NoBrowser, match="apt install chromium"):
        chromium.playwrights_own(str(program))
    monkeypatch.setattr(subprocess, "run", lambda command, **_: program.write_text(" ".join(command)))
    assert chromium.playwrights_own(str(program)) == str(program)
    assert "playwright install" in program.read_text()


def test_a_program_that_is_no_browser(monkeypatch):
    monkeypatch.setenv(chromium.SETTING, sys.executable)
    with pytest.raises(ml.NoBrowser, match="did not start"):
        ml.Browser(headless=True)


def test_call_passes_on_results_and_errors(browser):
    browser.new_game("practice")
    assert browser.call(lambda page: browser.call(lambda again: again.title())) == "minelab practice page"
    with pytest.raises(ZeroDivisionError):
        browser.call(lambda page: 1 / 0)
    with pytest.raises(ml.UsageError, match="cut off from the network"):
        browser.new_game("1000mines")


def test_a_hung_page_gives_an_error_and_can_be_closed(browser, monkeypatch):
    with open_browser(window=(400, 400)) as hung:
        session = ml.Session(hung)
        hung.call(lambda page: page.evaluate("void setTimeout(() => { for (;;); })"))
        monkeypatch.setattr("minelab.live.browser._SECONDS", 0.2)
        monkeypatch.setattr("minelab.live.thread._SECONDS_TO_CLOSE", 0.2)
        with pytest.raises(ml.HostError, match="has not answered"):
            session.run()
    with pytest.raises(ml.HostError, match="was closed"):
        session.step()


def test_the_command_plays_and_records(browser, capsys, tmp_path):
    with pytest.raises(SystemExit) as ended:
        main(
            ["live", "--seed=1", "--steps=2", "--headless", "--switch=chords=none", f"--record={tmp_path}/g"]
        )
    assert ended.value.code == 0
    board = ml.load_recording(tmp_path / "g").final
    assert capsys.readouterr().out.startswith(board.to_text().rstrip())
    assert len(opened(board)) > len(opened(ml.Game.endless(seed=1).board))


def test_the_live_view_follows_the_action_in_a_window_of_one_size():
    session, window = ml.Session(ml.Game.endless(seed=1, lives=None), strategy="safest"), None
    for _ in range(150):
        step = session.step()
        window = window_for(step, window)
        assert window[2:] == (40, 22) and any(window.overlap(region).area for region in step.to_visualize)
    assert f"score {session.storage.score:,}" in caption(step)
    assert window_for(ml.Session(ml.Game(9, 9, 10, seed=1)).step()) == (0, 0, 9, 9)
