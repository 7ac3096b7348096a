"""A game that we did not write, and adapters that users write."""

import numpy as np
import pytest
from any_pages import Simulated

import minelab as ml


def test_minesweeper_for_web_is_played_to_the_end_and_lost_only_on_a_guess(
    browser, served, tmp_path, game_script
):
    # The game lays its mines with Math.random, so seeding that makes the test repeatable.
    seeded = (
        "let s = +location.search.slice(1); Math.random = () => (s = (s * 48271) % 2147483647) / 2147483647"
    )
    (tmp_path / "index.html").write_text(
        f'<script>{seeded}</script><script src="game.js"></script>'
        '<minesweeper-game columns="12" rows="9" bombs="17"></minesweeper-game>'
    )
    endings = set()
    for seed in range(1, 7):
        session = ml.Session(browser.new_game("minesweeper-for-web", url=f"{served}?{seed * 999_331}"))
        for _ in range(2 if seed % 2 else 0):  # a flag, then a question mark
            browser.call(lambda page: page.locator(".sweeper-field").nth(13).click(modifiers=["Control"]))
        outcome = session.run()
        endings.add(outcome.state)
        assert outcome.board.find("*") == ([] if outcome.won else outcome.guesses[-1:])
        assert not outcome.won or len(outcome.board.find("012345678")) == 12 * 9 - 17
    assert endings == {"won", "lost"}


def test_a_users_adapter_plays(browser):
    outcome = ml.Session(browser.new_game(Simulated())).run()
    assert outcome.board == ml.Session(ml.Game(9, 9, 10, seed=2)).run().board


def test_a_restart_is_named_where_there_is_no_score(browser, monkeypatch):
    monkeypatch.setattr("minelab.playing.sync._PAUSES", (0, 0, 0, 0))
    adapter = Simulated()
    adapter.look = lambda page, regions: ml.Sight(adapter.game.look([ml.Region(0, 0, 9, 9)]).patches)
    session = ml.Session(browser.new_game(adapter))
    session.step()
    adapter.start(None)
    with pytest.raises(ml.HostError, match="was restarted"):
        session.step()


@pytest.mark.parametrize(
    "sight",
    [
        None,
        ml.Sight([], "over"),
        ml.Sight([np.zeros((9, 9), int)]),
        ml.Sight([(ml.Region(0, 0, 9, 9), np.zeros((3, 9), int))]),
        ml.Sight([(ml.Region(0, 0, 9, 9), np.full((9, 9), 77))]),
    ],
)
def test_a_faulty_adapter_is_told_so(browser, sight):
    adapter = Simulated()
    adapter.look = lambda page, regions: sight
    with pytest.raises(ml.UsageError, match="Sight"):
        ml.Session(browser.new_game(adapter))
