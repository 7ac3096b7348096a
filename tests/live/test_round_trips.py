"""While nobody else uses the page, a step takes one round trip. None of the guards may suffer from that."""

import shutil
from collections import Counter

import pytest
from browsers import click_by_hand, drag_by_hand, frontier, open_by_driver, opened

import minelab as ml
from minelab.live.sites.practice import PAGE
from minelab.live.sites.thousand_mines.driver import Driver
from minelab.timings.live import measure_live


def twins(browser, lives=None, **switches):
    """A session whose every step is also made in a simulated game, and compared with it."""
    browser.new_game("practice", seed=1, lives=lives, **switches)
    return followed(ml.Session(browser, strategy="safest"), ml.Game.endless(seed=1, lives=lives))


def followed(session, game):
    def follow(step):
        game.clear([cell for cell in game.board.find("F") if not game.layout((*cell, 1, 1))])
        game.act(step.plan)
        assert opened(step.after) == opened(game.board)

    session.listeners.append(follow)
    return session, game


def after_the_first_step(session, meddle):
    session.listeners.append(lambda step: step.number == 0 and meddle())


def changed_page(browser, served, folder, changes):
    shutil.copytree(PAGE.parent, folder, dirs_exist_ok=True)
    script = (folder / "tiles.js").read_text("utf-8")
    for old, new in changes.items():
        assert old in script
        script = script.replace(old, new)
    (folder / "tiles.js").write_text(script, "utf-8")
    return browser.new_game("1000mines", url=served + "?seed=1&lives=none")


def test_a_step_needs_no_look_of_its_own_until_a_person_comes(browser, monkeypatch):
    session, _ = twins(browser)
    calls, do = Counter(), Driver.do
    monkeypatch.setattr(
        Driver, "do", lambda self, name, *a, **k: calls.update([name]) or do(self, name, *a, **k)
    )
    session.run(steps=20)
    assert (calls["click"], calls["personActivity"]) == (20, 1) and calls["read"] < 10
    browser.call(lambda page: page.keyboard.press("a"))
    calls.clear()
    session.run(steps=5)
    assert calls["personActivity"] == 5 and calls["read"] >= 10


def test_wrong_flags_in_the_middle_of_a_run_cost_no_life(browser):
    session, game = twins(browser, lives=3, flag_click="opens")
    after_the_first_step(session, lambda: [click_by_hand(browser, c, "right") for c in frontier(game, False)])
    outcome = session.run(steps=5)
    assert outcome.score == game.score and outcome.lives_lost == 0
    assert len(session.table) == 5 and session.table.clicks.all()


def test_a_drag_in_the_middle_of_a_run_costs_one_step(browser):
    session, _ = twins(browser)
    after_the_first_step(session, lambda: browser.call(lambda page: drag_by_hand(page, 13, -12)))
    session.run(steps=4)
    assert (session.table.clicks > 0).tolist() == [True, False, True, True]


def test_a_restart_that_no_event_announces_holds_back_the_clicks(browser, monkeypatch):
    session, _ = twins(browser)
    monkeypatch.setattr("minelab.playing.sync._PAUSES", (0, 0, 0, 0))
    restart = "document.getElementById('again').onclick()"
    after_the_first_step(session, lambda: browser.call(lambda page: page.evaluate(restart)))
    with pytest.raises(ml.HostError, match="was restarted"):
        session.run(steps=3)
    assert browser.look([]).score == ml.Game.endless(seed=1).score


@pytest.mark.parametrize("jolt", [(8, -8), (-8, 8)])
@pytest.mark.parametrize("moves_the_cells", [False, True])
def test_clicks_hit_their_cells_at_the_height_of_a_shake(browser, jolt, moves_the_cells):
    session, _ = twins(browser)
    # The board stays at one end of a shake. A site may or may not count that when it finds the clicked cell.
    hold = """([[dx, dy], movesTheCells]) => {
      document.getElementById("anchor").style.translate = `${dx}px ${dy}px`;
      const { cellAt } = View.prototype;
      if (movesTheCells) View.prototype.cellAt = function (x, y) { return cellAt.call(this, x - dx, y - dy) };
    }"""
    browser.call(lambda page: page.evaluate(hold, [jolt, moves_the_cells]))
    session.run(steps=4)
    assert session.table.clicks.all()


@pytest.mark.parametrize("fate", ["remove()", "id = 'spare'"])
def test_a_tile_that_the_page_has_dropped_is_not_taken_for_blank(browser, served, tmp_path, fate):
    changed_page(browser, served, tmp_path, {"KEPT = 256": "KEPT = 16", "canvas.remove()": f"canvas.{fate}"})
    game = ml.Game.endless(seed=1, lives=None)
    assert browser.adapter.habits.adds_outside
    for cell in [(60 * i, 60 * j) for i in range(1, 6) for j in range(1, 6)]:
        open_by_driver(browser, cell)
        game.open(cell)
    region = ml.Region(58, 58, 5, 5)
    assert (browser.look([region]).patches[0][1] == game.board.window(region)).all()


def test_tiles_that_were_handed_to_an_offscreen_canvas_can_be_read(browser, served, tmp_path):
    pen = 'pen: canvas.getContext("2d", { willReadFrequently: true })'
    changed_page(
        browser, served, tmp_path, {pen: 'pen: canvas.transferControlToOffscreen().getContext("2d")'}
    )
    session, game = followed(ml.Session(browser, strategy="safest"), ml.Game.endless(seed=1, lives=None))
    assert session.run(steps=3).score == game.score > 100


def test_the_view_follows_the_play_and_every_tile_on_the_screen_shows(browser):
    browser.new_game("practice", seed=1, lives=None)
    session = ml.Session(browser, strategy="safest")
    browser.call(lambda page: browser.adapter._driver.do("centre", region=ml.Region(900, 900, 1, 1)))
    browser.call(
        lambda page: page.evaluate(
            "{ const now = performance.now.bind(performance); performance.now = () => now() + 9000 }"
        )
    )
    step = session.step()
    shown = """async () => {
      for (let n = 0; n < 2; n++) await new Promise(requestAnimationFrame);
      return [...document.querySelectorAll("#anchor canvas")].map((tile) => {
        const { left, top, right, bottom } = tile.getBoundingClientRect();
        const onScreen = right > 0 && bottom > 0 && left < innerWidth && top < innerHeight;
        return [tile.id, onScreen, getComputedStyle(tile).visibility === "visible"];
      });
    }"""
    tiles = browser.call(lambda page: page.evaluate(shown))
    x, y = step.plan.actions[-1].cell
    assert [f"{x * 25 // 512}x{y * 25 // 512}", True, True] in tiles
    assert all(visible for _, on_screen, visible in tiles if on_screen)
    assert not all(visible for *_, visible in tiles)


def test_a_headless_browser_draws_the_board_only_for_those_who_look(browser):
    session, _ = twins(browser)
    session.run(steps=2)
    shown = "getComputedStyle(document.getElementById('0x0')).visibility"
    assert browser._thread.run(lambda page: page.evaluate(shown)) == "hidden"
    for picture in (browser.picture(), browser.call(lambda page: page.screenshot())):
        assert len(ml.read_capture(picture).board.find("12345678")) > 20


@pytest.mark.slow
def test_the_benchmark_agrees_with_the_simulator_on_a_page_without_chords(browser):
    assert "equal the simulator's" in measure_live(3000, seed=11, chords="none").summary
