"""`new_game` starts a fresh game on the same page, with the same rules."""

import pytest
from any_pages import Simulated
from browsers import opened

import minelab as ml
from minelab.game.game import MAX_SEED
from minelab.live.sites import choose


def test_the_practice_page_keeps_its_rules_and_takes_the_next_seed(browser):
    browser.new_game("practice", seed=1, lives=7, density=0.2, patience=30)
    for changes, seed in (({}, 2), ({"seed": 9}, 9)):
        session = ml.Session(browser.new_game(**changes))
        assert opened(session.board) == opened(ml.Game.endless(seed=seed, density=0.2).board)
        assert browser.look([]).lives == 7


def test_which_options_are_kept():
    first = choose(None, {"seed": MAX_SEED, "lives": 5, "tiles": "stale"})
    assert choose(None, {"lives": 2}, first).options == {"seed": 0, "lives": 2, "tiles": "stale"}
    assert choose("practice", {"seed": 4}, first).options == {"seed": 4}
    page = choose(None, {"url": "file:///a", "mines": 10}, first)
    assert choose(None, {}, page)[:2] == ("any", {"url": "file:///a", "mines": 10})
    assert choose(None, {"url": "file:///b"}, page).options == {"url": "file:///b"}
    with pytest.raises(ml.UsageError, match=r'not seed.*new_game\("practice"'):
        choose(None, {"seed": 1}, page)
    own = choose(Simulated(), {})
    assert choose(None, {}, own).adapter is own.adapter


def test_a_density_stays_with_its_mode():
    master = choose("1000mines", {"mode": "master", "density": 0.2})
    assert choose(None, {}, master).adapter.density == 0.2
    assert choose(None, {"mode": "impossible"}, master).adapter.density == 0.31
