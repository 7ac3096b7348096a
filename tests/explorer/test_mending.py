"""The way forward when a picture is refused or misread: a box, the outer lines, the walls and the total."""

import io
from pathlib import Path

import numpy as np
import pytest
from explorer_page import ENDGAME, SMALL, Page, oblong_picture
from mended_pictures import check, do, mend, scene_of
from PIL import Image
from real_pictures import entries

import minelab as ml
from minelab.explorer import glyphs
from minelab.explorer.overlay import LAYERS
from minelab.fitting.skins.scene import screenshot
from minelab.vision.lattice import SIDES

PICTURES = Path(__file__).resolve().parents[3] / "shared" / "pictures"
IMAGE, LATTICE = screenshot(ENDGAME.codes, seed=2, pitch=24)
OBLONG, BOX = oblong_picture()


def misread(part, mines=None):
    """A page whose reader took a part of the endgame for the whole board."""
    board = ml.Board(ENDGAME.window(part), mines, origin=part[:2])
    return Page(ml.Capture(board, frozenset(), "", part, LATTICE.part(part), np.asarray(IMAGE)))


def advised(page):
    """The marks and chances that the page shows, apart from doubts and cells outside the picture."""
    frame = page.show(layers=LAYERS)
    stamps = {mark.stamp for mark in frame["marks"]} | set(() if page.raster is None else page.raster.flat)
    return stamps - {glyphs.NOTHING, glyphs.DOUBT, glyphs.BEYOND} or frame["answer"]


def test_a_refused_picture_stays_on_show_and_its_box_is_read():
    page = Page(SMALL)
    page.drop(OBLONG, "oblong.png")
    assert page.board is SMALL and "no board in this picture" in page.editor["notice"] and not advised(page)
    assert page.ask("picture")["serial"] == page.editor["picture"]
    do(page, "set_box", box=np.add(BOX, (3, -2, -4, 2)).tolist(), is_new=True)
    assert page.editor["boxing"]["size"] == (16, 16)
    do(page, "read_box")
    assert page.editor["reading"]["cut"] == SIDES and not page.editor["boxing"]
    do(page, "check_cells")
    do(page, "set_amount", amount=40)
    assert page.board == ENDGAME and page.explorer.advice.safe == ml.deduce(ENDGAME).safe


def test_nothing_is_advised_until_the_cells_of_a_box_are_checked():
    page = Page()
    page.drop(OBLONG, "oblong.png")
    do(page, "set_box", box=BOX, is_new=True)
    do(page, "read_box")
    do(page, "resize")
    do(page, "set_amount", amount=40)
    page.act("explain", cell=(15, 2))
    assert not advised(page) and "not yet checked" in page.show()["why"]["text"]
    assert "not yet checked" in page.ask("hover", cell=(15, 2))["lines"][0]
    with pytest.raises(ml.UsageError, match="not been checked"):
        _ = page.explorer.advice
    do(page, "check_cells")
    assert advised(page)


def test_a_corrected_size_outlasts_a_moved_edge_and_every_step_can_be_undone():
    page, states = Page(SMALL), []
    for step in (
        lambda: page.drop(OBLONG, "oblong.png"),
        lambda: do(page, "set_box", box=BOX, is_new=True),
        lambda: do(page, "set_box", size=(8, 16)),
        lambda: do(page, "set_box", box=(*BOX[:2], (BOX[0] + BOX[2]) // 2, BOX[3])),
        lambda: do(page, "read_box"),
        lambda: do(page, "move_side", side="R", lines=1),
        lambda: do(page, "set_wall", side="L", is_wall=True),
        lambda: do(page, "begin_box"),
        lambda: do(page, "close_box"),
    ):
        states.append(scene_of(page))
        step()
    assert page.editor["tally"].startswith("9x16 or larger")
    for state in reversed(states):
        page.act("undo")
        assert scene_of(page) is state


@pytest.mark.parametrize("side", SIDES)
def test_a_missing_line_is_read_from_the_picture(side):
    left, top, right, bottom = (side == other for other in SIDES)
    page = misread(ml.Region.between(int(left), int(top), 16 - right, 16 - bottom), mines=38)
    do(page, "move_side", side=side, lines=1)
    assert page.board.lacks_total and not advised(page)
    do(page, "check_cells")
    assert page.explorer.advice.safe <= ml.deduce(ENDGAME).safe
    do(page, "set_amount", amount=40)
    assert page.board == ENDGAME


def test_once_a_side_has_moved_only_the_stated_walls_count():
    page = misread(ml.Region(1, 0, 13, 16))
    do(page, "move_side", side="L", lines=1)
    assert page.editor["reading"]["cut"] == SIDES
    for side in "LT":
        do(page, "set_wall", side=side, is_wall=True)
    do(page, "move_side", side="R", lines=1)
    assert page.editor["reading"]["cut"] == "RB"
    do(page, "move_side", side="T", lines=-1)
    assert page.editor["reading"]["cut"] == "TRB" and page.board.region == (0, 0, 16, 17)
    assert {page.board[x, 0] for x in range(16)} == {"."}


def test_typed_cells_outlast_a_new_line_and_a_line_outside_the_picture_is_in_doubt():
    page = Page(ml.read_capture(IMAGE.crop(LATTICE.box)))
    do(page, "paint", cell=(15, 2), symbol="F")
    do(page, "move_side", side="L", lines=1)
    assert page.board[15, 2] == "F" and scene_of(page).reading.doubts == {(-1, y) for y in range(16)}
    assert page.act("next_doubt")["cursor"] == (-1, 3)
    do(page, "hide_doubts")
    assert not page.editor["reading"]["doubts"]


def test_a_side_that_is_no_wall_takes_away_the_total_and_what_the_wall_proved():
    page = misread(ml.Region(0, 0, 16, 16), mines=40)
    walled = ml.deduce(page.board.with_total()).safe
    do(page, "set_wall", side="R", is_wall=False)
    assert page.board.lacks_total and page.board.width == 17 and page.explorer.advice.safe <= walled
    do(page, "set_wall", side="R", is_wall=True)
    assert page.board == ENDGAME.with_total()


@pytest.mark.parametrize(
    ("action", "details"),
    [
        ("read_box", {}),
        ("set_box", {"size": (9, 9)}),
        ("set_box", {"box": (5, 5, 5, 90)}),
        ("set_box", {"box": BOX, "size": (0, 9)}),
        ("set_box", {"box": BOX, "size": (2.5, 9)}),
        ("set_box", {"box": BOX, "size": (1000, 1000)}),
        ("set_box", {"box": (0, 0, 10**9, 50), "size": (9, 9)}),
        ("move_side", {"side": "L", "lines": 1}),
    ],
)
def test_a_bad_command_changes_nothing(action, details):
    Image.new("RGB", (300, 300), "white").save(file := io.BytesIO(), "PNG")
    page = Page(SMALL)
    page.drop(file.getvalue(), "white.png")
    before = scene_of(page)
    page.act(action, **details)
    assert page.editor["hasFailed"] and scene_of(page) is before


def test_the_last_line_stays():
    page = misread(ml.Region(0, 0, 1, 16))
    page.act("move_side", side="L", lines=-1)
    assert page.editor["hasFailed"] and page.board.width == 1


@pytest.mark.slow
@pytest.mark.skipif(not PICTURES.is_dir(), reason="the real pictures of ../shared/pictures are absent")
def test_every_real_board_can_be_brought_to_its_true_position():
    boards = [entry for entry in entries(PICTURES / "index.jsonl") if entry["rows"]]
    assert boards
    for entry in boards:
        mend(page := Page(), entry, (PICTURES / entry["file"]).read_bytes())
        check(page, entry)
