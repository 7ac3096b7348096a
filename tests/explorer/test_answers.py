"""What the explorer works out and sends, without a browser."""

import gc
import threading
import weakref

import numpy as np
import pytest
from explorer_page import SMALL, Page
from jupyter_lab import until
from notebook_runs import code_cells, read

import minelab as ml
from minelab.cells import MINE, Region
from minelab.explorer import glyphs
from minelab.explorer.background import Worker
from minelab.explorer.overlay import LAYERS
from minelab.solver.estimates import chances_in
from minelab.storage.status import STATUSES


@pytest.fixture(scope="module")
def endless():
    return ml.data.recording("endless-31")


def test_scrubbing_either_way_sends_exactly_the_cells_that_differ(endless):
    page, boards = Page(endless), [*(step.board for step in endless), endless.final]
    earlier = ml.Board.blank(Region(0, 0, 0, 0), density=0.31)
    for position in (50, 51, 51, len(endless), 3, 0, 70):
        page.show(position)
        board = boards[position]
        assert page.explorer.board == board and page.agrees_with(board)
        assert page.changed == sum(board.code(c) != earlier.code(c) for c in endless.final.region.cells())
        earlier = board


def test_the_view_follows_the_action_only_when_asked(endless):
    page, far = Page(endless), (900, 900, 40, 30)
    assert page.show(60, view=far)["view"] == far
    frame = page.show(61, view=far, follows=True)
    assert frame["hasMoved"] and any(frame["view"].holds(a.cell) for a in endless[61].plan.actions)


def test_every_kind_of_source(endless, tmp_path):
    game = ml.Game(9, 9, 10, seed=1)
    ml.Session(game, record=tmp_path / "game.jsonl", strategy="safest").run()
    replay = ml.Replay.from_moves(np.eye(3, dtype=bool), [("open", (2, 0)), ("flag", (1, 1))])
    for source, last in [
        (SMALL, SMALL),
        (SMALL.to_text(), SMALL),
        (game, game.board),
        (tmp_path / "game.jsonl", game.board),
        (endless[:5], endless[4].after),
        (endless[7], endless[7].after),
        (replay, replay.final),
    ]:
        page = Page(source)
        assert "error" not in page.show(0, LAYERS) and "error" not in page.show(-1, LAYERS)
        assert page.explorer.board == last and page.agrees_with(last)


@pytest.mark.parametrize(
    "arguments",
    [
        {"source": 3},
        {"source": []},
        {"source": [SMALL]},
        {"source": "missing.jsonl"},
        {"position": 1},
        {"layers": ["odds"]},
        {"layers": 3},
        {"region": (50, 50, 2, 2)},
        {"height": "tall"},
    ],
)
def test_bad_arguments_are_refused(arguments):
    with pytest.raises(ml.MinelabError):
        ml.explore(**arguments)


def test_the_odds_of_a_part_are_those_of_the_whole(endless):
    # One component runs the length of this board, so its far end decides the near one.
    ribbon = ml.Board.from_text("1" * 199 + "0\n" + "+" * 200, density=0.3)
    parts = [(ribbon, Region(0, -1, 5, 3))]
    parts += [(step.board, Region(*step.plan.actions[0].cell, 1, 1).grown(5)) for step in endless[::9]]
    for board, region in parts:
        expected = np.where(board.window(region) == MINE, np.nan, ml.probabilities(board).window(region))
        found = chances_in(board, region)
        np.testing.assert_allclose(found.risks, expected, rtol=1e-9)
        assert not found.estimated.any()


def test_the_layers_show_what_the_step_holds(endless):
    step = next(step for step in endless if step.result.csp and step.result.csp.safe)
    page, view = Page(step), step.board.region
    frame = page.show(0, ["statuses", "stages", "regions"], view)
    striped = {mark[:2] for mark in frame["marks"] if mark.stamp == glyphs.STRIPES}
    assert striped
    for cell in view.cells():
        stamp = page.raster[cell[1] - frame["region"].y, cell[0] - frame["region"].x]
        shown = STATUSES[glyphs.STATUS.index(stamp)]
        if cell in striped:
            assert shown.value in ("ACTIVE", "FRONTIER") and step.status(cell).value == "TO_VISUALIZE"
        else:
            assert shown == step.status(cell)
    assert {
        mark[:2] for mark in frame["marks"] if mark.stamp == glyphs.BY_STAGE["the CSP"][0]
    } == step.result.csp.safe
    assert frame["outlines"] == step.to_visualize
    marks = page.show(0, ["plan"], view)["marks"]
    assert [mark[:2] for mark in marks] == [action.cell for action in step.plan.actions]
    assert not page.show(0, LAYERS, (900, 900, 20, 20))["marks"]
    assert "Zoom in" in page.show(0, LAYERS, (-(10**9), -(10**9), 2 * 10**9, 2 * 10**9))["note"]


def test_nearby_cells_share_a_letter_only_within_a_zone():
    board = ml.data.positions("expert")[5]
    page, odds = Page(board), ml.probabilities(board)
    page.show(layers=["zones"])
    near = {cell: set(Region(*cell, 1, 1).grown(1).cells()) for cell in board.find(".F")}
    clues = {cell: near[cell] & set(board.find("012345678")) for cell in near if 0 < odds[cell] < 1}
    frontier = [cell for cell in clues if clues[cell]]
    assert len(frontier) == np.count_nonzero(page.raster) > 0
    for a in frontier:
        for b in filter(Region(*a, 1, 1).grown(2).holds, frontier):
            assert (page.raster[a[::-1]] == page.raster[b[::-1]]) == (clues[a] == clues[b])


def test_a_hard_position_gets_estimates_that_say_so():
    names = [record.get("id") or record.get("name") for record in ml.data.answers("hard")]
    page = Page(ml.data.positions("hard")[names.index("hard-lattice2-40x40-450")])
    assert "estimate" in page.show(layers=["probabilities"], view=(0, 0, 40, 40))["note"]
    assert np.isin(page.raster, glyphs.ROUGH_TENTHS).any() and not np.isin(page.raster, glyphs.PERCENTS).any()


def test_a_worker_skips_the_jobs_that_went_stale():
    began, may_end, done = threading.Event(), threading.Event(), []
    worker = Worker(lambda: None)
    assert worker.answer("slow", lambda _: began.set() or may_end.wait(), 0) is None
    began.wait()
    for n in range(5):
        assert worker.answer(n, lambda _, n=n: done.append(n) or "answer", 0) is None
    may_end.set()
    assert until(lambda: worker.answer(4, None, 0)) == "answer" and done == [4]


def test_a_board_with_no_total_shows_what_holds_for_any_and_is_edited_as_one():
    page = Page(ml.load("1.\n..", mines="unknown"))
    frame = page.show(layers=["zones", "probabilities"])
    assert frame["editor"]["amount"] is None and "Chances need a mine total" in frame["note"]
    assert np.isin(page.raster, glyphs.ZONES).sum() == 3
    assert "total" in page.show(layers=["plan"])["note"]
    page.act("paint", cell=(1, 0), symbol="*")
    page.drop("1..\n...")
    assert page.explorer.board == ml.load("1..\n...", mines="unknown")


def test_a_session_is_followed_until_the_explorer_closes():
    session = ml.Session(ml.Game.endless(seed=1, lives=None), strategy="safest")
    session.run(steps=3)
    page = Page(session)
    steps = [session.step() for _ in range(130)]
    assert page.messages[0]["isWhole"] and page.explorer.board == session.board
    page.show()
    assert page.agrees_with(session.board)
    for position in (0, 64, 129):
        page.show(position)
        kept, made = page.explorer.step, steps[position]
        assert (kept.number, kept.board, kept.after, kept.plan) == (
            made.number,
            made.board,
            made.after,
            made.plan,
        )
    session.step()
    assert page.explorer.position == 129
    page.explorer.close()
    assert not session.listeners


def test_following_a_session_keeps_few_of_its_boards_alive():
    session = ml.Session(ml.Game.endless(seed=1, lives=None), strategy="safest")
    explorer, tiles = ml.explore(session), []
    for _ in range(200):
        step = session.step()
        changed = step.plan.actions[0].cell
        tiles += [weakref.ref(tile) for square, tile in step.after.tiles if square.holds(changed)]
    gc.collect()
    assert explorer.position == len(tiles) == 200
    assert sum(tile() is not None for tile in tiles) < 40


def test_a_picture_stands_in_for_the_widget(endless):
    explorer = ml.explore(endless, position=20, layers=LAYERS)
    bundle, _ = explorer._repr_mimebundle_()
    assert bundle["image/png"].startswith(b"\x89PNG") and "Step 20" in bundle["text/plain"]
    legend = {text.get_text() for text in explorer.draw().legends[0].get_texts()}
    assert {"TO_VISUALIZE", "captured next"} <= legend


def test_the_committed_notebook_holds_pictures_and_no_widget():
    """Without its state, JupyterLab would show an error in place of the picture."""
    text = (ml.data.folder("notebooks") / "11-explorer.ipynb").read_text("utf-8")
    assert "image/png" in text and "vnd.jupyter.widget" not in text


def test_the_notebook_reads_the_explorer_at_the_end_of_its_game(endless, capsys):
    (cell,) = (cell for cell in code_cells(read("11")) if "explorer.step" in cell.source)
    exec(cell.source, {"ml": ml, "explorer": ml.explore(endless, position=-1)})
    assert "last board" in capsys.readouterr().out
