"""Pages that clip their board, zoom in the middle of a step, or never finish loading."""

import shutil
import socket
from contextlib import suppress

import pytest
from any_pages import PAGES, address, check_ending

import minelab as ml
from minelab.errors import Disturbed
from minelab.live.sites.any_page.window import Beyond, Window
from minelab.live.sites.practice import PAGE

slow = pytest.mark.slow


@pytest.mark.parametrize("manner", ["box", "footer&short"])
def test_a_board_that_cannot_be_shown_whole_is_refused(browser, manner):
    with pytest.raises(ml.HostError, match="part of the board is out of sight"):
        browser.new_game(url=address(f"plain {manner}", 1), mines=10, patience=0)


def test_a_box_around_the_part_that_shows_is_refused_too(browser):
    with pytest.raises(ml.HostError, match="part of the board is out of sight"):
        browser.new_game(
            url=address("plain box", 1), mines=10, box=(45, 45, 297, 241), size=(9, 7), patience=0
        )


def test_a_board_that_a_frame_clips_is_refused(browser, tmp_path):
    frame = (
        f'<iframe src="{address("plain", 1)}" style="width: 400px; height: 185px; border: 5px solid #555">'
    )
    (tmp_path / "index.html").write_text(frame)
    with pytest.raises(ml.HostError, match="part of the board is out of sight"):
        browser.new_game(url=(tmp_path / "index.html").as_uri(), mines=10, patience=0)


def test_a_board_under_a_footer_is_scrolled_into_sight(browser):
    board = browser.new_game(url=address("plain footer", 1), mines=10).blank_board()
    assert (board.width, board.height) == (9, 9)


def test_a_grid_with_a_row_more_or_fewer_than_the_page_has_is_noticed(browser):
    lattice = browser.new_game(url=address("plain", 1), mines=10).adapter.lattice
    browser.call(lambda page: page.evaluate("cells.forEach((cell) => cell.div.classList.add('cell'))"))
    found = browser.call(lambda page: [Window(page).beyond(lattice._replace(rows=n)) for n in (8, 9, 10)])
    assert found == [{Beyond.OTHER_EDGES}, set(), {Beyond.OTHER_EDGES}]
    confirmed = browser.call(
        lambda page: [Window(page).confirms_edges(lattice._replace(rows=n)) for n in (8, 9, 10)]
    )
    assert confirmed == [False, True, False]


@slow
@pytest.mark.parametrize("moment", ["click", "mousemove"])  # between two clicks, or as one is on its way
def test_a_zoom_during_a_step_sends_no_click_to_an_old_position(browser, moment):
    session = ml.Session(browser.new_game(url=address("plain", 2), mines=10))
    while session.state == "playing" and len(planned := sorted(ml.deduce(session.board).safe)) < 3:
        session.step()
    script = f"""() => {{
      window.landed = [];
      const place = (event) => cells.filter((c) => c.div == event.target).flatMap((c) => [c.x, c.y]);
      document.addEventListener("click", (event) => landed.push(place(event)));
      addEventListener("{moment}", (event) => landed.length && event.x > 0 && (document.body.style.zoom = 0.75));
    }}"""
    browser.call(lambda page: page.evaluate(script))
    with suppress(Disturbed):
        browser.act(ml.PathfinderPlan([ml.PathfinderAction("click", cell, 1, "") for cell in planned]))
    (first,) = browser.call(lambda page: page.evaluate("landed"))
    assert tuple(first) in planned
    check_ending(browser, outcome := session.run())
    assert outcome.won and browser.adapter.lattice.pitch[0] == pytest.approx(21, abs=0.5)


@pytest.fixture
def advert():
    """The address of a server that takes requests and never answers."""
    with socket.create_server(("127.0.0.1", 0), backlog=32) as server:
        yield f"http://127.0.0.1:{server.getsockname()[1]}/advert"


def with_advert(page, tag, folder):
    shutil.copytree(page.parent, folder, dirs_exist_ok=True)
    (folder / "index.html").write_text(
        f"<!doctype html>{tag}" + page.read_text(encoding="utf-8"), encoding="utf-8"
    )
    return (folder / "index.html").as_uri()


@slow
@pytest.mark.parametrize(
    "tag", ['<img hidden src="{}">', '<iframe hidden src="{}"></iframe>', '<script src="{}"></script>']
)
def test_an_advert_that_never_loads_does_not_stop_a_game(browser, advert, tmp_path, tag):
    url = with_advert(PAGES / "plain.html", tag.format(advert), tmp_path) + "?columns=7&rows=6&mines=5"
    outcome = ml.Session(browser.new_game(url=url, mines=5, patience=2)).run()
    check_ending(browser, outcome)
    assert not ml.Session(browser.new_game()).board.find("012345678")
    assert browser.picture().startswith(b"\x89PNG")


@slow
def test_an_advert_that_never_loads_does_not_stop_the_sites_driver(browser, advert, tmp_path):
    url = with_advert(PAGE, f'<img hidden src="{advert}">', tmp_path) + "?seed=1"
    outcome = ml.Session(browser.new_game("1000mines", url=url)).run(steps=3)
    assert outcome.score == ml.Session(ml.Game.endless(seed=1)).run(steps=3).score > 0
