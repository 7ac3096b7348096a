"""Sessions on the practice page, and on loopback mocks of the site."""

import io
import re
import shutil
from itertools import combinations, product
from pathlib import Path

import pytest
from browsers import click_by_hand, drag_by_hand, frontier, open_by_driver, opened
from PIL import Image

import minelab as ml
from minelab.errors import Disturbed
from minelab.live.sites.practice import PAGE, SWITCHES
from minelab.live.sites.thousand_mines.adapter import ThousandMines
from minelab.live.sites.thousand_mines.status import lives_lost, read_lives, read_score

# An orthogonal array: the first four switches meet in every pair of values, and the others follow along.
CROSSED = ["acts_on", "tiles", "paint", "drag"]
ORDER = CROSSED + [name for name in SWITCHES if name not in CROSSED]
COMBINATIONS = [
    {
        name: SWITCHES[name][((i, j, i + j, i + 2 * j)[(k + k // 4) % 4] + k // 4) % 3 % len(SWITCHES[name])]
        for k, name in enumerate(ORDER)
    }
    for i, j in product(range(3), repeat=2)
]


def twins(browser, seed=1, lives=None, density=0.31, session=None, **switches):
    browser.new_game("practice", seed=seed, lives=lives, density=density, **switches)
    return ml.Session(browser, strategy="safest", **session or {}), ml.Game.endless(density, seed, lives)


def follow(session, game, steps):
    for _ in range(steps):
        step = session.step()
        assert step.success
        game.clear([cell for cell in game.board.find("F") if not game.layout((*cell, 1, 1))])
        game.act(step.plan)
        assert opened(session.board) == opened(game.board)
        assert (session.board.score, session.board.lives) == (game.score, game.lives)


def saved_picture(error):
    return Image.open(io.BytesIO(Path(re.search("saved as (.*)", str(error.value))[1]).read_bytes()))


def test_the_combinations_cover_every_switch():
    for name, values in SWITCHES.items():
        assert {switches[name] for switches in COMBINATIONS} == set(values)
    for a, b in combinations(CROSSED, 2):
        assert len({(switches[a], switches[b]) for switches in COMBINATIONS}) == 9


@pytest.mark.parametrize("switches", COMBINATIONS, ids=lambda s: "-".join(s[name] for name in CROSSED))
def test_it_plays_under_every_switch(browser, switches):
    browser.new_game("practice", seed=1, lives=5, **switches)
    habits = browser.adapter.habits
    assert habits.clicks_outside == switches["outside_clicks"]
    assert habits.paints_outside == (switches["outside_clicks"] and switches["tiles"] == "kept")
    assert habits.adds_outside == (habits.paints_outside and switches["far_clicks"])
    assert bool(habits.paint_frames) == (switches["paint"] != "now")
    session = ml.Session(browser, strategy="safest")
    browser.call(lambda page: drag_by_hand(page, 4000, 0))  # so that the first clicks lie off the screen
    assert not session.step().success
    session.run(steps=3)
    game = ml.Game.endless(seed=1, lives=5)
    assert ml.deduce(game.board).safe <= opened(session.board).keys()
    for cell in opened(session.board):
        game.reveal(cell)
    assert opened(session.board) == opened(game.board)
    assert (session.board.score, session.board.lives) == (game.score, 5)
    assert all(game.layout((*cell, 1, 1)) for cell in session.board.find("F"))


def test_a_game_is_the_simulators_and_is_recorded_with_its_captures(browser, tmp_path):
    browser.new_game("practice", seed=2, lives=1)
    session = ml.Session(browser, tmp_path / "game.jsonl", captures=True, strategy="safest")
    simulated = ml.Session(ml.Game.endless(seed=2, lives=1), strategy="safest").run()
    outcome = session.run()
    assert (outcome.state, outcome.guesses, outcome.board) == ("lost", simulated.guesses, simulated.board)
    steps = ml.load_recording(tmp_path / "game.jsonl")
    assert steps.final == outcome.board
    region = steps[0].to_visualize[0]
    capture = tmp_path / f"game.jsonl.captures/step-00000_x{region.x}_y{region.y}.png"
    assert ml.read_capture(capture, density=0.31, origin=region[:2]).board == steps[0].after.crop(region)


def test_floods_and_decor_beyond_the_window(browser):
    session, game = twins(browser, seed=3, density=0.14, tiles="dropped")
    follow(session, game, 1)
    assert session.board.height > 24 and int(browser.call(lambda page: page.inner_text("#things")))


@pytest.mark.parametrize("switches", [{}, {"tiles": "dropped", "outside_clicks": False, "drag": "half"}])
def test_far_guesses(browser, switches):
    browser.new_game("practice", seed=1, lives=None, **switches)
    far = iter([(70, -60), (-90_000, 120_000), (0, 200)])
    session = ml.Session(browser, strategy=lambda board: next(far))
    game = ml.Game.endless(seed=1, lives=None)
    while len(session.guesses) < 3:
        follow(session, game, 1)
    assert all(session.board[cell] != "." for cell in session.guesses)


def test_best_keeps_to_the_frontier_once_a_far_click_is_ignored(browser, caplog):
    browser.new_game("practice", seed=1, lives=None, far_clicks=False)
    session = ml.Session(browser, strategy="best")
    while "frontier alone" not in caplog.text:
        session.step()
        assert session.storage.score < 20_000
    made = len(session.guesses)
    session.run(steps=25)
    assert len(session.guesses) > made and caplog.text.count("frontier alone") == 1
    assert all(session.board[cell] != "." for cell in session.guesses)


def test_an_ignored_guess_has_its_own_error_and_the_game_goes_on(browser, tmp_path):
    browser.new_game("practice", seed=1, far_clicks=False)
    far = [(70, -60)]
    session = ml.Session(
        browser, tmp_path / "game.jsonl", strategy=lambda b: far.pop() if far else ml.guess(b, "safest").cell
    )
    with pytest.raises(ml.GuessIgnored) as error:
        session.run()
    assert (error.value.cell, session.guesses) == ((70, -60), [])
    step = session.step()
    assert step.after[step.result.guess.cell] != "."
    assert ml.load_recording(tmp_path / "game.jsonl").final == session.board


@pytest.mark.parametrize(
    "switches, move",
    [
        ({}, lambda page: drag_by_hand(page, 120, -80)),
        ({}, lambda page: (page.mouse.move(300, 300), page.mouse.wheel(0, 100), page.wait_for_timeout(100))),
        ({"zoom_on": "keys", "tiles": "dropped"}, lambda page: page.keyboard.press("+")),
    ],
    ids=["drag", "wheel", "keys"],
)
def test_a_moved_view_costs_one_step_and_no_click(browser, monkeypatch, switches, move):
    session, game = twins(browser, **switches)
    follow(session, game, 1)
    browser.call(move)
    with monkeypatch.context() as patch:
        patch.setattr(
            "minelab.decide.player_state.PlayerState.decide", lambda *_: pytest.fail("the solver ran")
        )
        patch.setattr(browser.adapter, "click", lambda *_: pytest.fail("it clicked"))
        step = session.step()
    assert (step.success, step.result, step.plan.actions) == (False, None, [])
    follow(session, game, 3)


def test_a_persons_clicks_are_picked_up_and_a_shake_is_no_drag(browser):
    session, game = twins(browser)
    for cell in (frontier(game, False)[0], (12, 8)):
        click_by_hand(browser, cell)
        game.open(cell)
    follow(session, game, 2)
    assert game.lives_lost


@pytest.mark.parametrize("moment", ["between steps", "just before the clicks"])
def test_wrong_flags_cost_no_life(browser, monkeypatch, moment):
    session, game = twins(browser, lives=3, flag_click="opens", chords_count_questions=True)
    wrong = frontier(game, False)

    def misflag():
        while wrong:
            click_by_hand(browser, wrong[-1], "right")
            if len(wrong) % 3 == 0:
                click_by_hand(browser, wrong[-1], "right")
            wrong.pop()

    if moment == "between steps":
        misflag()
    else:
        click = browser.adapter.click
        monkeypatch.setattr(browser.adapter, "click", lambda page, clicks: (misflag(), click(page, clicks)))
    follow(session, game, 3)
    assert (session.board.lives, wrong) == (3, [])


def test_a_question_mark_on_a_proven_mine_becomes_a_flag(browser):
    session, game = twins(browser, auto_flags=False)
    mine = min(ml.deduce(game.board, "reduction").mines)
    click_by_hand(browser, mine, "right")
    click_by_hand(browser, mine, "right")
    assert session.step().after[mine] == "F"


def test_clicks_with_no_effect_stop_the_game_with_a_picture(browser):
    session, _ = twins(browser)
    browser.call(lambda page: page.evaluate("addEventListener('click', (e) => e.stopPropagation(), true)"))
    with pytest.raises(ml.HostError, match="had no effect") as error:
        session.step()
    assert type(error.value) is ml.HostError and saved_picture(error).size == (425, 425)


def test_a_misreading_stops_the_game_and_never_reaches_storage(browser, monkeypatch):
    session, game = twins(browser)
    monkeypatch.setattr("minelab.playing.sync._PAUSES", (0, 0, 0, 0))
    look = browser.adapter.look

    def misread_new_threes(page, regions):
        sight = look(page, regions)
        for region, codes in sight.patches:
            codes[(codes == 3) & (game.board.window(region) != 3)] = 4
        return sight

    with monkeypatch.context() as patch, pytest.raises(ml.HostError, match="the digits read add up") as error:
        patch.setattr(browser.adapter, "look", misread_new_threes)
        session.step()
    assert saved_picture(error).size == (800, 600) and session.board == game.board
    assert session.step().success


@pytest.mark.parametrize(
    "seed, steps", [(1, 2), (2, 0), (3, 0)], ids=["the same layout", "another", "a third"]
)
def test_a_restart_is_named_and_a_new_session_plays_on(browser, monkeypatch, seed, steps):
    session, game = twins(browser)
    monkeypatch.setattr("minelab.playing.sync._PAUSES", (0, 0, 0, 0))
    follow(session, game, steps)
    lay = "(seed) => { const layout = endlessLayout; endlessLayout = (_, density) => layout(seed, density) }"
    browser.call(lambda page: (page.evaluate(lay, seed), page.click("#ctl-restart-host button")))
    with pytest.raises(ml.HostError, match="was restarted"):
        session.run()
    assert opened(session.board) == opened(game.board)
    follow(ml.Session(browser, strategy="safest"), ml.Game.endless(seed=seed, lives=None), 1)


def test_a_restart_holds_back_clicks_and_another_mode_or_a_reload_stops_the_game(browser):
    session, game = twins(browser)
    browser.call(lambda page: (page.click("#ctl-modes"), page.click("#new-game-master")))
    with pytest.raises(Disturbed):
        open_by_driver(browser, frontier(game, False)[0])
    with pytest.raises(ml.HostError, match="restarted in the mode 'master'"):
        session.step()
    browser.call(lambda page: page.reload())
    with pytest.raises(ml.HostError, match="reloaded.*call new_game"):
        session.step()


@pytest.mark.parametrize("lives, lost", [(3, 3), (5, 3), (None, None)])
def test_lives_lost_are_the_pages_own_count(browser, lives, lost):
    browser.new_game("practice", seed=1, lives=lives, shake=False)
    game = ml.Game.endless(seed=1, lives=lives)
    assert browser.look([]).lives_lost == (lives and 0)
    while game.lives_lost < 3:
        open_by_driver(browser, mine := frontier(game, True)[0])
        game.open(mine)
    assert browser.look([]).lives_lost == browser.look(None).lives_lost == lost


def test_an_earned_life_hides_no_lost_one(browser):
    session, game = twins(browser, lives=3, density=0.2)
    click_by_hand(browser, frontier(game, True)[0])
    assert session.run(max_score=1000).board.lives == 3
    assert browser.look([]).lives_lost == 1


NEEDS_PANS = {"tiles": "dropped", "outside_clicks": False}
# As soon as the driver's next pan has ended.
MEDDLE = """(events) => addEventListener("mouseup", () => setTimeout(() => {
  for (const [type, options] of events) {
    const Event = type === "wheel" ? WheelEvent : MouseEvent;
    document.getElementById("control").dispatchEvent(new Event(type, { bubbles: true, ...options }));
  }
}), { once: true })"""
DRAG = [
    ("mousedown", {"clientX": 0, "buttons": 1}),
    ("mousemove", {"clientX": 20, "buttons": 1}),
    ("mousemove", {"clientX": 790, "buttons": 1}),
    ("mouseup", {"clientX": 790}),
]
ZOOM = [("wheel", {"deltaY": -100})] * 3


@pytest.mark.parametrize("events", [DRAG, ZOOM], ids=["drag", "zoom"])
def test_a_person_who_undoes_a_pan_holds_back_clicks_and_spoils_no_reading(browser, events):
    _, game = twins(browser, **NEEDS_PANS)
    wide = ml.Region(-14, -10, 28, 20)
    browser.call(lambda page: page.evaluate(MEDDLE, events))
    with pytest.raises(Disturbed):
        open_by_driver(browser, (70, -60))
    assert browser.look([]).score == game.score
    browser.call(lambda page: (page.click("#ctl-centre"), drag_by_hand(page, 4000, 0)))
    browser.call(lambda page: page.evaluate(MEDDLE, events))
    assert (browser.look([wide]).patches[0][1] == game.board.window(wide)).all()
    assert browser.look([]).moved


def test_a_window_that_holds_no_cell_is_too_small(browser):
    browser.new_game("practice", seed=1, **NEEDS_PANS)
    browser.call(
        lambda page: page.evaluate("void (document.getElementById('control').style.height = '70px')")
    )
    with pytest.raises(ml.HostError, match="too small"):
        open_by_driver(browser, (70, -60))


def test_where_no_frames_come_small_cells_are_not_aimed_at(browser):
    _, game = twins(browser)
    stuck = """() => {
      const timer = setTimeout;
      window.setTimeout = (job, ms, ...rest) => timer(job, ms / 100, ...rest);
      window.requestAnimationFrame = () => {};
      document.getElementById("anchor").style.transform = "translate(407px, 293px) scale(0.5)";
    }"""
    browser.call(lambda page: page.evaluate(stuck))
    with pytest.raises(ml.HostError, match="bring it back on the screen"):
        open_by_driver(browser, frontier(game, False)[0])
    assert int(browser.call(lambda page: page.inner_text("#score"))) == game.score


def test_the_sites_address_with_every_request_intercepted(browser):
    asked = []

    def answer(route):
        asked.append(route.request.url)
        route.fulfill(path=PAGE.parent / (route.request.url.rpartition("/")[2] or "index.html"))

    site = ThousandMines("master", density=0.2)
    site.offline = True  # the browser could not reach it anyway
    browser.call(lambda page: page.route("**/*", answer))
    try:
        outcome = ml.Session(browser.new_game(site)).run(steps=1)
        assert browser.call(lambda page: page.text_content("#mode")) == "master"
    finally:
        browser.call(lambda page: page.unroute("**/*"))
    assert (asked[0], outcome.board.density) == ("https://1000mines.com/", 0.2)


@pytest.mark.parametrize(
    "file, old, new, named",
    [
        ("main.js", "new-game-", "start-", "#new-game-impossible"),
        ("main.js", "mode = name;", "mode = 'master';", "'impossible' in #mode .*, not 'master'"),
        ("index.html", 'id="status"', 'id="panel"', "#status #score; #status #helth"),
        ("tiles.js", "TILE = 512", "TILE = 256", "tiles of 512x512"),
        ("art.js", "PITCH = 25", "PITCH = 33", "an opening of zeros"),
        ("input.js", "view.pan(", "void (", "does not pan"),
    ],
)
def test_it_names_what_a_changed_site_lacks(browser, served, tmp_path, file, old, new, named):
    shutil.copytree(PAGE.parent, tmp_path, dirs_exist_ok=True)
    (tmp_path / file).write_text((tmp_path / file).read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(ml.HostError, match=named):
        browser.new_game("1000mines", url=served + "?seed=1", patience=0.1)


@pytest.mark.slow
def test_it_names_a_dialog_that_lies_over_the_site(browser, served, tmp_path):
    shutil.copytree(PAGE.parent, tmp_path, dirs_exist_ok=True)
    with (tmp_path / "index.html").open("a", encoding="utf-8") as page:
        page.write('<div id="consent" style="position: fixed; inset: 0">We use cookies</div>')
    with pytest.raises(ml.HostError, match='overlay, <div id="consent"> .*We use cookies'):
        browser.new_game("1000mines", url=served + "?seed=1", patience=0.1)


def test_status_texts():
    texts = ["♥♥♥", "♥×12", "♥♥♥+2", "♡ × 0", "♥×∞", "", "❤️❤️"]
    assert list(map(read_lives, texts)) == [3, 12, 5, 0, None, None, 2]
    assert [lives_lost(3, 2, lives) for lives in (5, 1, 6, None)] == [0, 4, None, None]
    assert read_score("12\u202f345") == 12345
    with pytest.raises(ml.HostError, match="no number"):
        read_score("")
