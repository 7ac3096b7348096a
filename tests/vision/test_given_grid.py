"""A grid that the user gives by its box and its size."""

import numpy as np
import pytest
from explorer_page import ENDGAME, oblong_picture
from PIL import Image

import minelab as ml
from minelab.vision.given_grid import likely_size

OBLONG, BOX = oblong_picture()


def test_the_refusal_names_the_way_forward_and_that_way_works():
    with pytest.raises(ml.FormatError, match="box= and size="):
        ml.read_capture(OBLONG)
    assert ml.read_capture(OBLONG, box=BOX, size=(16, 16), mines=40).board == ENDGAME


def test_no_side_of_a_given_grid_is_a_wall_and_a_rough_box_is_moved_onto_the_cells():
    capture = ml.read_capture(OBLONG, box=np.add(BOX, (-5, 3, 4, -3)), size=(16, 16))
    assert capture.cut == "LTRB" and capture.board.lacks_total
    assert (abs(np.subtract(capture.lattice.box, BOX)) < np.tile(capture.lattice.pitch, 2) / 16).all()
    np.testing.assert_array_equal(capture.board.window(capture.region), ENDGAME.codes)


@pytest.mark.parametrize("side", [1, 5, 17, 40, 200])
def test_any_box_on_a_picture_with_no_board_gives_no_clue(side):
    image = Image.new("RGB", (side, side), "white")
    size = likely_size(image, (0, 0, side, side))
    assert min(size) >= 1
    capture = ml.read_capture(image, box=(0, 0, 60, 60), size=(5, 5))
    assert not capture.board.find("012345678")


@pytest.mark.parametrize("size", [9, (9,), (0, 9), (9.5, 9), "99", (200, 200), (16, 120)])
def test_a_bad_size_is_refused(size):
    with pytest.raises(ml.UsageError, match=r"columns|cells"):
        ml.read_capture(OBLONG, box=BOX, size=size)
