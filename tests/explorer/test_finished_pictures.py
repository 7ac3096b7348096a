"""Lost games, offered totals, refused pictures and photographs in the explorer."""

import io

import numpy as np
import pytest
from captures import capture_of
from explorer_page import ENDGAME, Page
from mended_pictures import do, scene_of
from PIL import Image

import minelab as ml
from minelab.explorer import glyphs
from minelab.explorer.overlay import LAYERS
from minelab.fitting.skins.scene import screenshot


def marks(page):
    return {mark[:2]: mark.stamp for mark in page.show(layers=LAYERS)["marks"]}


def test_a_loss_that_the_reader_missed_counts_once_its_mines_are_typed():
    page = Page(capture_of("... 121"))
    for cell in ((0, 0), (2, 0)):
        do(page, "paint", cell=cell, symbol="*")
    assert page.explorer.advice.state == "lost" and marks(page) == {(1, 0): glyphs.WAS_SAFE}
    assert page.editor["offeredTotals"] == [(2, "as the finished game shows")]
    page.act("explain", cell=(2, 0))
    assert page.show()["why"]["mayBeFatal"]
    do(page, "set_fatal", cell=(2, 0))
    assert page.explorer.advice.loss.verdict == "needless" and marks(page)[2, 0] == glyphs.HIT
    assert "game over" in page.editor["tally"] and len(page.explorer.advice.draw().axes) == 1
    page.act("set_fatal", cell=(1, 0))
    assert page.editor["hasFailed"]
    do(page, "cover_mines")
    assert page.explorer.advice.safe == {(1, 0)}
    page.act("undo")
    assert page.explorer.advice.loss.fatal == (2, 0)


@pytest.mark.parametrize("cut", ["", "LB"])
def test_an_offered_total_takes_one_command_and_is_dropped_with_its_size(cut):
    page = Page(capture_of("1... 1...", cut=cut, offered_mines=3))
    assert page.board.lacks_total and page.editor["offeredTotals"] == [(3, "as the picture suggests")]
    do(page, "set_amount", amount=3)
    assert page.board == ml.load("1...\n1...", mines=3) and not page.editor["offeredTotals"]
    do(page, "move_side", side="R", lines=-1)
    assert not page.editor["offeredTotals"]


def test_explore_opens_a_refused_picture_for_a_box(tmp_path):
    Image.new("RGB", (300, 200), "white").save(tmp_path / "white.png")
    page = Page(tmp_path / "white.png")
    assert page.editor["boxing"]["pixels"] == (300, 200)
    assert "no grid" in page.editor["notice"] and page.editor["notice"].endswith(
        "drag a box round the cells."
    )
    assert page.explorer.draw().axes[0].images
    page.act("straighten", is_straightened=True)
    assert page.editor["hasFailed"] and not page.editor["boxing"]["isStraightened"]
    do(page, "close_box")
    assert scene_of(page).boxing is None

    (tmp_path / "broken.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    with pytest.raises(ml.FormatError, match="broken.png"):
        ml.explore(tmp_path / "broken.png")


@pytest.mark.slow
def test_a_photograph_is_read_and_mended_on_its_straightened_picture():
    image = screenshot(ENDGAME.codes, seed=2, pitch=32)[0]
    photograph = image.rotate(9, Image.Resampling.BICUBIC, expand=True, fillcolor="grey")
    photograph.save(file := io.BytesIO(), "PNG")
    page = Page()
    page.drop(file.getvalue(), "photograph.png")
    reading = scene_of(page).reading
    assert reading.capture.is_straightened and reading.region[2:] == (16, 16)
    do(page, "begin_box")
    do(page, "read_box")
    assert np.mean(page.board.window(ENDGAME.region) == ENDGAME.codes) > 0.95
    do(page, "begin_box")
    do(page, "straighten", is_straightened=False)
    assert page.editor["boxing"]["pixels"] == photograph.size and page.editor["boxing"]["box"] is None
    do(page, "straighten", is_straightened=True)
    assert page.editor["boxing"]["pixels"] == reading.picture.size
