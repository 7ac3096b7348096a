"""The cap on clicks a second. A loaded machine only makes the gaps longer, so no test bounds them from above."""

import signal
import sys
import threading
from itertools import pairwise
from time import monotonic

import pytest
from any_pages import Simulated, address, check_ending
from browsers import drag_by_hand, opened

import minelab as ml
from minelab.live.pace import Pace

NOTE_PRESSES = """() => {
  window.presses = [];
  addEventListener("mouseup", (event) => event.detail && presses.push(performance.now() / 1000), true);
}"""


@pytest.fixture
def paced(browser, monkeypatch):
    """Gives the shared browser a pace."""
    return lambda pace: monkeypatch.setattr(browser, "_pace", Pace(pace))


def least_gap(times):
    return min(later - earlier for earlier, later in pairwise(times))


class Timed(Simulated):
    def __init__(self, after_click=lambda count: None):
        self.times, self.after_click = [], after_click

    def click(self, page, clicks):
        super().click(page, clicks)
        self.times += [monotonic() for click in clicks for _ in range(click.times)]
        self.after_click(len(self.times))


@pytest.mark.parametrize("pace", [0, -1, 0.01, True, "5", float("nan"), float("inf")])
def test_a_pace_is_a_positive_number(pace):
    with pytest.raises(ml.UsageError, match="pace must be a number of clicks a second"):
        ml.Browser(pace=pace)


def test_every_press_of_a_game_keeps_its_distance(browser, paced):
    paced(200)
    outcome = ml.Session(browser.new_game(adapter := Timed())).run()
    assert outcome.board == ml.Session(ml.Game(9, 9, 10, seed=2)).run().board
    assert least_gap(adapter.times) >= 1 / 200


@pytest.mark.slow
@pytest.mark.parametrize("site", ["practice", "any"])
def test_the_page_itself_sees_the_pace(browser, paced, site):
    pace, options = (
        (20, {"seed": 1}) if site == "practice" else (5, {"url": address("plain", 2), "mines": 10})
    )
    paced(pace)
    session = ml.Session(browser.new_game(site, **options))
    browser.call(lambda page: page.evaluate(NOTE_PRESSES))
    outcome = session.run(steps=3 if site == "practice" else None)
    assert least_gap(browser.call(lambda page: page.evaluate("presses"))) >= 1 / pace - 0.002
    if site == "any":
        check_ending(browser, outcome)


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
@pytest.mark.parametrize("stop", ["seconds", "Ctrl-C"])
def test_a_stop_ends_the_wait_for_a_click_and_loses_nothing(browser, paced, tmp_path, stop):
    session = ml.Session(browser.new_game(adapter := Timed()), tmp_path / "game.jsonl")
    session.step()
    paced(0.1)
    adapter.times.clear()
    if stop == "seconds":
        session.run(seconds=0.3)
    else:
        main = threading.main_thread().ident
        adapter.after_click = lambda count: count == 1 and signal.pthread_kill(main, signal.SIGINT)
        with pytest.raises(KeyboardInterrupt):
            session.run()
    assert len(adapter.times) <= 1
    paced(1000)
    outcome = session.run()
    assert outcome.won and ml.load_recording(tmp_path / "game.jsonl").final == outcome.board
    assert opened(outcome.board) == opened(adapter.game.board)


def test_a_persons_drag_between_two_clicks_holds_back_the_rest(browser, paced, monkeypatch):
    session = ml.Session(browser.new_game("practice", seed=1))
    paced(100)
    click, made = browser.adapter.click, []

    def click_and_drag(page, clicks):
        click(page, clicks)
        made.append(clicks)
        drag_by_hand(page, 60, 0)

    monkeypatch.setattr(browser.adapter, "click", click_and_drag)
    assert not session.step().success and len(made) == 1
