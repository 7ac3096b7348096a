"""A page that is played by its pixels ends as the page itself says, however it shows that."""

import pytest
from any_pages import address, check_ending, hidden

import minelab as ml

SMALL = {"columns": 7, "rows": 6, "mines": 5}
slow = pytest.mark.slow


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr("minelab.playing.sync._PAUSES", (0,))


def begin(browser, name, **options):
    return ml.Session(browser.new_game(url=address(name, 1, **SMALL), mines=5), **options)


def guess(browser, cell):
    browser.act(ml.PathfinderPlan([ml.PathfinderAction("guess", cell, 0.5, "")]))


def state_of(browser):
    return browser.call(lambda page: page.evaluate("state"))


@pytest.mark.parametrize(
    "manner",
    ["uncover", "shift", "shift&uncover"]
    + [pytest.param(m, marks=slow) for m in "square pulse blink shift&square dialog dialog&uncover".split()],
)
def test_a_loss_is_seen_however_the_page_shows_it(browser, manner):
    session = begin(browser, f"plain {manner}")
    session.step()
    opened, mine = session.board.find("012345678"), hidden(browser, mined=True)[0]
    guess(browser, mine)
    outcome = session.run()
    assert (state_of(browser), outcome.state, outcome.board.find("*")) == ("lost", "lost", [mine])
    assert outcome.board.find("012345678") == opened  # not what the page uncovered afterwards


@slow
def test_a_loss_is_seen_when_a_canvas_moves_the_board_within_itself(browser):
    session = begin(browser, "meadow still&aside")
    session.step()
    guess(browser, mine := hidden(browser, mined=True)[0])
    outcome = session.run()
    assert (outcome.state, outcome.board.find("*")) == ("lost", [mine])


@pytest.mark.parametrize(
    "manner", ["mines", *(pytest.param(m, marks=slow) for m in ("shift", "mines&dialog"))]
)
def test_a_win_is_seen_however_the_page_shows_it(browser, manner):
    outcome = begin(browser, f"plain {manner}").run()
    check_ending(browser, outcome)
    assert outcome.won
    assert (
        browser.call(lambda page: page.evaluate("document.getAnimations().length")) == 0
    )  # covers show again


def test_a_persons_loss_on_a_page_that_uncovers_everything_is_no_win(browser):
    session = begin(browser, "plain uncover")
    session.step()
    mine = hidden(browser, mined=True)[0]
    browser.call(lambda page: page.mouse.click(*browser.adapter.lattice.middle(mine)))
    outcome = session.run()
    assert (outcome.state, outcome.board.find("*")) == ("lost", [mine])


@slow
@pytest.mark.parametrize("manner", ["deaf", "deaf&toast"])
def test_an_ignored_last_click_is_no_win(browser, manner):
    session = begin(browser, f"plain {manner}")
    with pytest.raises(
        ml.HostError, match="covers the board" if "toast" in manner else "cannot be read|no effect"
    ):
        session.run()
    assert (state_of(browser), session.state, len(hidden(browser, mined=False))) == ("playing", "playing", 1)


@slow
def test_a_guess_that_is_only_highlighted_is_no_loss(browser):
    session = begin(browser, "plain tint")
    session.step()
    with pytest.raises(ml.HostError, match="cannot be read"):
        guess(browser, hidden(browser, mined=True)[0])
    assert (state_of(browser), session.state) == ("playing", "playing")


@slow
def test_an_ignored_guess_that_stays_lit_by_the_mouse_is_no_loss(browser):
    session = begin(browser, "plain tint&lit")
    session.step()
    guess(browser, hidden(browser, mined=True)[0])
    assert (state_of(browser), browser.look(None).state) == ("playing", "playing")


@slow
@pytest.mark.parametrize("cell", [(0, 0), (3, 3), (6, 5)])
def test_a_number_that_cannot_be_read_is_no_loss(browser, cell):
    begin(browser, "plain runes")
    with pytest.raises(ml.HostError, match="cannot be read"):
        guess(browser, cell)
    assert state_of(browser) == "playing"


@slow
@pytest.mark.parametrize("manner", ["square", "pulse"])
def test_a_first_click_may_lose(browser, manner):
    session = begin(browser, f"plain {manner}")
    browser.call(lambda page: page.evaluate("void (reveal = (c) => (c.mine = c.open = state = 'lost'))"))
    outcome = session.run()
    assert (outcome.state, outcome.board.find("*")) == ("lost", outcome.guesses)


def test_the_review_of_a_recorded_loss_shows_the_fatal_guess(browser, tmp_path):
    def opens_a_mine(board):
        return hidden(browser, mined=True)[0] if board.find("012345678") else (0, 5)

    url = address("plain uncover", 1, columns=7, rows=6, mines=20)
    record = tmp_path / "game.jsonl"
    outcome = ml.Session(browser.new_game(url=url, mines=20), record, strategy=opens_a_mine).run()
    last = ml.review(record).iloc[-1]
    assert (outcome.state, ml.review(record).played.state) == ("lost", "lost")
    assert last.hit and last.verdict == "guess" and (last.x, last.y) == outcome.guesses[-1]
