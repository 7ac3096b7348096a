"""What is said when an address is wrong, when an overlay takes the clicks, and when the board has changed."""

import socket

import pytest
from any_pages import Simulated, address, check_ending, plain_with

import minelab as ml
from minelab.live.overlays import overlay_over
from minelab.vision.counter import Total

slow = pytest.mark.slow

WHOLE_WINDOW = "position: fixed; inset: 0"
SMALL = {"columns": 7, "rows": 6, "mines": 5}


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr("minelab.playing.sync._PAUSES", (0,))
    monkeypatch.setattr("minelab.live.sites.any_page.adapter._SECONDS_FOR_AN_OVERLAY", 0.1)


def run(browser, script, *arguments):
    return browser.call(lambda page: page.evaluate(script, *arguments))


def add(browser, html):
    run(browser, "(html) => document.body.insertAdjacentHTML('beforeend', html)", html)


@pytest.mark.parametrize("site", ["any", "1000mines", "minesweeper-for-web", "own"])
def test_an_http_error_is_named(browser, served, site):
    own = Simulated()
    own.start = lambda page: (page.goto(served + "gone"), page.evaluate("game.size"))
    with pytest.raises(ml.HostError, match=r"/gone gives HTTP error 404 \(Not Found\): check the address"):
        browser.new_game(own) if site == "own" else browser.new_game(site, url=served + "gone", patience=60)


def test_an_error_with_no_page_is_named_too(browser, served):
    browser.call(lambda page: page.route("**/busy", lambda route: route.fulfill(status=503), times=1))
    with pytest.raises(ml.HostError, match="HTTP error 503.*try again later"):
        browser.new_game(url=served + "busy")


def test_an_address_that_cannot_be_loaded_is_named(browser, tmp_path):
    with pytest.raises(ml.HostError, match="gone.html cannot be loaded, as there is no such file"):
        browser.new_game(url=(tmp_path / "gone.html").as_uri())
    with socket.socket() as deaf, pytest.raises(ml.HostError, match="refuses the connection"):
        deaf.bind(("127.0.0.1", 0))
        browser.new_game(url=f"http://127.0.0.1:{deaf.getsockname()[1]}/")


@pytest.mark.parametrize("patience", [-1, 501, "5"])
@pytest.mark.parametrize("site", ["practice", "any", "1000mines", "minesweeper-for-web"])
def test_every_site_takes_and_checks_its_patience(site, patience):
    with pytest.raises(ml.UsageError, match="patience must be"):
        ml.Browser(site, patience=patience, **({} if site == "practice" else {"url": "file:///game"}))


@slow
@pytest.mark.parametrize("page", ["plain", "meadow still"])
def test_a_layer_that_comes_later_is_named_and_never_clicked(browser, page):
    session = ml.Session(browser.new_game(url=address(page, 1, **SMALL), mines=5))
    session.step()
    add(browser, f'<div id="veil" style="{WHOLE_WINDOW}" onclick="window.hit = true"></div>')
    with pytest.raises(ml.HostError, match=r'overlay, <div id="veil">, lies over cell \(\d, \d\) and takes'):
        session.run()
    assert not run(browser, "window.hit")
    run(browser, "veil.remove()")
    check_ending(browser, session.run())


@pytest.mark.parametrize(
    "html, name",
    [
        (f'<a href="#advert" style="{WHOLE_WINDOW}"></a>', '<a href="#advert">'),
        pytest.param(f'<div class="veil" style="{WHOLE_WINDOW}"></div>', '<div class="veil">', marks=slow),
        pytest.param(
            f'<div id="consent" style="{WHOLE_WINDOW}; background: #fff"><p>We use\n cookies</p></div>',
            r'<div id="consent"> \("We use cookies"\)',
            marks=slow,
        ),
        pytest.param(
            '<dialog id="ask" style="margin: 400px">Agree?</dialog><style>dialog::backdrop { background: none;'
            " backdrop-filter: none }</style><script>ask.showModal()</script>",
            r'<dialog id="ask"> \("Agree\?"\)',
            marks=slow,
        ),
    ],
)
def test_an_overlay_that_is_there_from_the_start_is_named(browser, tmp_path, html, name):
    with pytest.raises(ml.HostError, match=f"an overlay, {name}, lies over"):
        ml.Session(browser.new_game(url=plain_with(html, tmp_path), mines=5, patience=0)).run()
    assert run(browser, "[clicks, location.hash]") == [[], ""]


@slow
def test_a_dialog_that_hides_the_board_is_named(browser):
    session = ml.Session(browser.new_game(url=address("plain", 1, **SMALL), mines=5))
    session.step()
    run(browser, "cover('Subscribe')")
    with pytest.raises(ml.HostError, match=r'an overlay, <dialog> \("Subscribe"\), covers the board'):
        session.run()


@slow
def test_a_page_may_take_its_own_clicks_with_a_layer(browser, tmp_path):
    passes_on = "document.elementsFromPoint(event.x, event.y)[1].click()"
    url = plain_with(f'<div style="{WHOLE_WINDOW}" onclick="{passes_on}"></div>', tmp_path)
    check_ending(browser, ml.Session(browser.new_game(url=url, mines=5)).run())


def test_the_overlay_over_a_button_is_named(browser):
    def over(page):
        return overlay_over(page.locator("#info"))

    browser.new_game("practice", seed=1)
    assert browser.call(over) is None
    add(browser, f'<aside id="ad"><p style="{WHOLE_WINDOW}; margin: 0; z-index: 99">Buy</p></aside>')
    assert browser.call(over) == '<aside id="ad"> ("Buy")'


@pytest.mark.parametrize(
    "steps, size",
    [(0, (9, 8)), pytest.param(1, (7, 8), marks=slow), pytest.param(1, (5, 5), marks=slow)],
)
def test_another_size_is_named_and_never_clicked(browser, steps, size):
    session = ml.Session(browser.new_game(url=address("plain", 1, **SMALL), mines=5))
    session.run(steps)
    browser.call(lambda page: page.goto(address("plain", 1, *size, mines=6)))
    for play in (session.run, lambda: ml.Session(browser)):
        with pytest.raises(ml.HostError, match="board has changed from 7x6 to {}x{}".format(*size)):
            play()
    assert run(browser, "clicks") == []
    assert browser.new_game(mines=6).blank_board() == ml.Board.blank(ml.Region(0, 0, *size), 6)


@slow
def test_a_board_that_is_gone_is_said_to_be_gone(browser):
    session = ml.Session(browser.new_game(url=address("plain", 1, **SMALL), mines=5))
    session.step()
    run(browser, "board.remove(); document.body.style.background = '#036'")
    with pytest.raises(ml.HostError, match="no longer shows the board"):
        session.run()


@slow
def test_minesweeper_for_web_names_another_level(browser, tmp_path, game_script):
    url = address("minesweeper-for-web", 1, **SMALL, folder=tmp_path)
    session = ml.Session(browser.new_game("minesweeper-for-web", url=url, patience=30))
    run(browser, "document.querySelector('minesweeper-game').setAttribute('bombs', 9)")
    with pytest.raises(ml.HostError, match="changed from 7x6 with 5 mines to 7x6 with 9 mines"):
        session.run()


@slow
def test_a_level_that_reaches_out_of_the_window_is_named_by_its_elements(browser):
    session = ml.Session(browser.new_game(url=address("plain", 1, **SMALL), mines=5))
    run(
        browser,
        "board.style.gridTemplateColumns = 'repeat(40, auto)'; board.innerHTML = '<div></div>'.repeat(1200)",
    )
    with pytest.raises(ml.HostError, match="changed from 7x6 to 40x30"):
        session.run()


@slow
def test_a_printed_counter_gives_the_total_and_a_bare_number_is_only_suggested(browser, tmp_path):
    def page(text):
        return plain_with(f'<p style="position: fixed; top: -8px">{text}</p>', tmp_path)

    assert ml.Session(browser.new_game(url=page("Mines left: 5"))).board.mines == 5
    with pytest.raises(ml.UsageError, match=r"shows 5 beside its 7x6 board.*mines=5"):
        ml.Session(browser.new_game(url=page("5")))


@slow
def test_another_total_on_the_counter_is_named(browser, monkeypatch):
    # This page's counter is the shade of its top-left pixel.
    monkeypatch.setattr(
        "minelab.vision.counter.total", lambda image, *_: Total(265 - image.getpixel((0, 0))[0])
    )
    session = ml.Session(browser.new_game(url=address("plain", 1)))
    run(browser, "document.body.style.background = 'rgb(240 255 255)'")
    with pytest.raises(ml.HostError, match="changed from 10 mines to 25 mines"):
        session.run()


@slow
def test_a_game_goes_on_once_a_layer_that_dimmed_its_start_is_closed(browser, tmp_path):
    html = f'<div id="veil" role="dialog" style="{WHOLE_WINDOW}; background: #0004"></div>'
    session = ml.Session(browser.new_game(url=plain_with(html, tmp_path), mines=5))
    with pytest.raises(ml.HostError, match='<div id="veil">'):
        session.run()
    run(browser, "veil.remove()")
    check_ending(browser, session.run())
