"""The practice page, played by real mouse events."""

import random

import numpy as np
import pytest
from browsers import drag_by_hand, frontier, point_of

import minelab as ml
from minelab.cells import FLAG, HIDDEN, QUESTION
from minelab.live.sites.practice import PAGE, SWITCHES, Practice
from minelab.live.sites.thousand_mines.driver import Driver

NEAR = ml.Region(-11, -8, 20, 16)  # clear of the panels


def begin(page, **options):
    page.goto("about:blank")
    page.goto(Practice(**options).url)
    driver = Driver(page)
    return lambda region=NEAR: driver.read([region], "anywhere")[0]


def click(page, cell, **options):
    page.mouse.click(*point_of(page, cell), **options)


def one(cell):
    return ml.Region(*cell, 1, 1)


@pytest.mark.parametrize("seed, density, lives", [(2**53 - 1, 0.31, 3), (7, 0.16, None)])
def test_random_play_gives_the_simulators_game(browser, seed, density, lives):
    game, dice = ml.Game.endless(density, seed, lives), random.Random(1)

    def play(page):
        read = begin(page, seed=seed, density=density, lives=lives, shake=False)
        for _ in range(40):
            x, y = cell = dice.randrange(-7, 6), dice.randrange(-7, 6)
            button = dice.choice(["left", "right"])
            page.mouse.click(412 + 25 * x, 312 + 25 * y, button=button)
            (game.open if button == "left" else game.flag)(cell)
        return read(game.board.region), page.inner_text("#score"), page.inner_text("#helth")

    codes, score, health = browser.call(play)
    assert game.lives_lost
    assert np.array_equal(codes, game.look([game.board.region]).patches[0][1])
    assert (int(score), health) == (game.score, "♡×0" if lives else "♥×∞")


@pytest.mark.parametrize("points", [40, None])
def test_the_page_earns_lives_as_the_simulator_does(browser, points, tmp_path):
    rules = {"seed": 3, "lives": 9, "points_per_life": points}
    live = ml.Session(browser.new_game("practice", shake=False, **rules), tmp_path / "g", strategy="safest")
    twin = ml.Session(ml.Game.endless(**rules), strategy="safest")
    outcome = live.run(max_score=150)
    assert outcome.lives_lost == twin.run(steps=len(live.table)).lives_lost
    assert (
        outcome.board.lives == twin.board.lives == 9 + outcome.score // (points or 10**9) - outcome.lives_lost
    )
    described = {"host": "browser", "site": "practice", "density": 0.31, "switches": {"shake": False}}
    assert ml.load_recording(tmp_path / "g").game == described | rules


def test_it_opens_on_a_game_and_its_dialog_closes(browser):
    def play(page):
        begin(page, seed=1)
        for close, mode in [
            (lambda: page.click("text=Cancel"), "impossible"),
            (lambda: page.keyboard.press("Escape"), "impossible"),
            (lambda: page.mouse.click(100, 400), "impossible"),
            (lambda: page.click("#new-game-master"), "master"),
        ]:
            assert page.inner_text("#score") == str(ml.Game.endless(seed=1).score)
            page.click("a[href$='#infinite'] button")
            assert not page.is_visible("#new-game-master")
            page.click("#ctl-modes")
            assert page.is_visible("#new-game-master")
            close()
            assert not page.is_visible("#new-game-master") and page.text_content("#mode") == mode

    browser.call(play)


def test_death_shows_game_over_until_the_next_game(browser):
    game = ml.Game.endless(seed=1, lives=1)
    game.open(mine := frontier(game, True)[0])

    def play(page):
        begin(page, seed=1, lives=1, shake=False)
        assert not page.is_visible("text=Game over")
        click(page, mine)
        assert page.is_visible("text=Game over") and page.is_visible(f"text={game.score} points")
        page.click("text=Play again")
        assert not page.is_visible("text=Game over") and page.inner_text("#helth") == "♥"

    browser.call(play)


def test_no_cell_shows_through_the_status(browser):
    def play(page):
        begin(page, seed=1, drag="full")
        panel = page.locator("#status").bounding_box()
        inside = {name: value + (6 if name in "xy" else -12) for name, value in panel.items()}
        before = page.screenshot(clip=inside)
        drag_by_hand(page, 340, -110)
        return before == page.screenshot(clip=inside)

    assert browser.call(play)


def test_the_page_and_python_agree_on_the_switches(browser):
    browser.call(begin)
    assert browser.call(lambda page: page.evaluate("SWITCHES")) == {k: list(v) for k, v in SWITCHES.items()}


def test_a_bad_address_is_shown_as_text(browser):
    browser.call(lambda page: page.goto(PAGE.as_uri() + "?seed=<b>1</b>"))
    assert "seed=<b>1</b>" in browser.call(lambda page: page.inner_text("#problem"))


def test_the_page_loads_only_its_own_files(browser):
    requests = []

    def load(page):
        def note(request):
            requests.append(request.url)

        page.on("request", note)
        begin(page)
        page.remove_listener("request", note)

    browser.call(load)
    assert requests and all(url.startswith(PAGE.parent.as_uri()) for url in requests)


@pytest.mark.parametrize(
    "drag, shift, tiles", [("late", 150, "kept"), ("half", 150, "dropped"), ("full", 300, "stale")]
)
def test_drags_and_what_becomes_of_tiles(browser, drag, shift, tiles):
    def play(page):
        read = begin(page, seed=1, drag=drag, tiles=tiles)
        before = read()
        drag_by_hand(page, 300, 0)
        assert page.locator("#anchor").bounding_box()["x"] == 400 + shift
        assert np.array_equal(read(), before)
        driver, cell = Driver(page), frontier(ml.Game.endless(seed=1), True)[0]
        driver.do("centre", region=(200, 0, 1, 1))
        driver.click([ml.Click(cell, "right")], anywhere=True)
        return read(one((-1, -1))).item(), read(one(cell)).item()

    assert browser.call(play) == {"kept": (0, FLAG), "dropped": (HIDDEN, HIDDEN), "stale": (0, HIDDEN)}[tiles]


@pytest.mark.parametrize("acts_on", SWITCHES["acts_on"])
def test_only_one_event_acts(browser, acts_on):
    def play(page):
        read, acted = begin(page, seed=1, acts_on=acts_on), []
        for event, cell in zip(
            SWITCHES["acts_on"], frontier(ml.Game.endless(seed=1), False)[::4], strict=False
        ):
            x, y = point_of(page, cell)
            page.locator("canvas").first.dispatch_event(event, {"clientX": x, "clientY": y})
            acted += [event] if read(one(cell)).item() != HIDDEN else []
        return acted

    assert browser.call(play) == [acts_on]


@pytest.mark.parametrize(
    "switches, buttons, shown",
    [
        ({}, "right right", QUESTION),
        ({"question_marks": False}, "right right", HIDDEN),
        ({"flag_click": "clears"}, "right left", HIDDEN),
        ({"flag_click": "opens"}, "right left", "its number"),
    ],
)
def test_marks(browser, switches, buttons, shown):
    game = ml.Game.endless(seed=1)
    cell = frontier(game, False)[0]
    game.open(cell)

    def play(page):
        read = begin(page, seed=1, **switches)
        for button in buttons.split():
            click(page, cell, button=button)
        return read(one(cell)).item()

    assert browser.call(play) == (game.board.code(cell) if shown == "its number" else shown)


@pytest.mark.parametrize("switches", [{"chords": "dblclick"}, {"chords": "none", "auto_flags": False}])
def test_chords_and_automatic_flags(browser, switches):
    game = ml.Game.endless(seed=1)
    clues = [[*cell, 0, 2] for cell in game.board.find("12345678")]

    def play(page):
        read = begin(page, seed=1, **switches)
        Driver(page).do("click", batches=[clues], anywhere=True)
        return read()

    for x, y, _, times in clues if switches["chords"] != "none" else ():
        for _ in range(times):
            game.open((x, y))
    assert np.array_equal(browser.call(play), game.board.window(NEAR))
    assert bool(game.board.find("F")) == (switches["chords"] != "none")


def test_a_screenshot_reads_as_the_game(browser):
    game = ml.Game.endless(seed=1)
    mines = frontier(game, True)

    def play(page):
        begin(page, seed=1, shake=False)
        click(page, mines[0], button="right")
        click(page, mines[-1])
        return page.screenshot()

    game.flag(mines[0])
    game.open(mines[-1])
    board = ml.read_capture(browser.call(play), density=0.31).board
    (x, y), (true_x, true_y) = board.find("F")[0], mines[0]
    seen = board.window(NEAR._replace(x=NEAR.x + x - true_x, y=NEAR.y + y - true_y))
    assert np.array_equal(seen, game.board.window(NEAR))
