import io

import numpy as np
import pytest
from drawn_grids import COLUMNS, DOTS, ROWS, board, mat, photograph
from PIL import Image

from minelab.vision.photos.perspective import PITCH, straightened


def dots(image):
    """The middles of the four corner cells, counted in cells."""
    pixels = np.asarray(image, int)
    found = [np.argwhere(abs(pixels - colour).max(axis=-1) < 60).mean(axis=0) for colour in DOTS.values()]
    return np.array(found)[:, ::-1] / PITCH


def assert_upright(image, within=0.07):
    misses = dots(image) - list(DOTS)
    assert abs(misses - misses.mean(axis=0)).max() < within


@pytest.mark.parametrize(
    ("degrees", "keystone"),
    [(0, (0.02, 0)), (0, (0, 0.02)), (1, (0, 0)), (8, (0.2, 0)), (-25, (0, 0)), (20, (-0.1, 0.2))],
)
def test_a_tilted_board_comes_out_on_a_regular_lattice(degrees, keystone):
    screen = board(40, 40) if degrees == 0 else board()
    assert_upright(straightened(photograph(screen, degrees, keystone)))


def test_oblong_cells_come_out_square():
    assert_upright(straightened(photograph(board(24, 38), 6, (0.1, 0))))


def test_a_large_photograph_is_straightened_as_well():
    assert_upright(straightened(photograph(board(), -7, (0, 0.1)).resize((2700, 2100))))


def test_the_board_is_preferred_to_the_mat_under_it():
    desk = mat((1100, 900)).rotate(-9, Image.Resampling.BILINEAR).crop((100, 100, 1000, 800))
    assert_upright(straightened(photograph(board(24, 24), 12, (0.1, 0), desk)))


def test_about_four_cells_of_the_surroundings_are_kept():
    image = straightened(photograph(board(22, 22), 5))
    first = dots(image)[0] - 0.5
    margins = np.array([first, np.divide(image.size, PITCH) - first - (COLUMNS, ROWS)])
    assert ((margins > 3.5) & (margins < 9)).all()


def test_nothing_is_invented_beyond_the_photograph():
    image = straightened(photograph(board(), 10).crop((170, 140, 730, 560)))
    assert_upright(image)
    assert np.asarray(image).max(axis=-1).min() > 30  # Pillow fills with black, and the scene has none.


def test_an_upright_picture_is_left_alone():
    file = io.BytesIO()
    board().resize((777, 544)).save(file, "JPEG", quality=60)
    for image in (board(), board(20, 36), Image.open(file)):
        assert straightened(image) is None


@pytest.mark.parametrize("seed", range(8))
def test_an_upright_photograph_stays_upright_whatever_its_noise(seed):
    assert straightened(photograph(board(40, 40), seed=seed)) is None
    # With smaller cells, noise can pass for a slight tilt. The needless warp must then be slight too.
    if image := straightened(photograph(board(), seed=seed)):
        assert_upright(image, within=0.1)


@pytest.mark.parametrize("size", [(1, 1), (5000, 2), (3, 900), (33, 33), (400, 300)])
def test_a_picture_without_a_grid_gives_none(size):
    noise = np.random.default_rng(1).integers(0, 256, (*size[::-1], 3), np.uint8)
    assert straightened(Image.fromarray(noise)) is None
    assert straightened(Image.new("RGB", size, "white")) is None
