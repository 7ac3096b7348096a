"""The lattices that are proposed for boards which these tests draw."""

from itertools import combinations

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from minelab.vision.finding import likely_counts, refitted, seeds
from minelab.vision.lattice import Lattice

INKS = {"1": "blue", "2": "green", "3": "red"}


def symbols(lattice):
    """A digit or a space for each cell, as [column, row]."""
    return np.random.default_rng(0).choice(list("111223  "), (lattice.columns, lattice.rows))


def draw_board(image, lattice, lines="grey"):
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(0.75 * min(lattice.pitch))
    thickness = max(1, round(min(lattice.pitch) / 30))
    for cell, symbol in np.ndenumerate(symbols(lattice)):
        corners = np.rint([*lattice.point(*cell), *lattice.point(cell[0] + 1, cell[1] + 1)]).tolist()
        pen.rectangle(corners, "#ddd", lines, thickness)
        pen.text(lattice.middle(cell), symbol, INKS.get(symbol), font, "mm")
    return image


def picture(lattice, lines="grey"):
    size = np.add(lattice.box[2:], lattice.box[:2]) + 1
    return draw_board(Image.new("RGB", size.tolist(), "#ddd"), lattice, lines)


def error(found, true):
    """How many cells the lines of a lattice are from those of a board, at its worse end."""
    first, last = (
        np.subtract(point, found.origin) / found.pitch for point in (true.origin, true.point(*true[2:]))
    )
    return abs(np.array([first, last - true[2:]]) - np.rint(first)).max()


def match(image, true, among=3, within=0.1):
    """The seed that lies on a board's lattice."""
    found = seeds(image)[:among]
    left, top, right, bottom = true.box
    for seed in found:
        x, y = seed.lattice.middle((1, 1))
        if error(seed.lattice, true) < within and left < x < right and top < y < bottom:
            return seed
    pytest.fail(f"{true} is not among {found}")


@pytest.mark.parametrize(
    "lattice",
    [
        Lattice((31, 47), (24, 24), 9, 9),
        Lattice((20, 20), (27.4, 25.1), 12, 10),
        Lattice((20, 30), (15, 42), 14, 8),
        Lattice((20, 30), (57, 20), 8, 14),
        Lattice((9, 9), (8.6, 8.6), 20, 16),
        Lattice((2, 3), (26, 26), 3, 3),
        Lattice((60, 40), (390, 390), 4, 4),
        Lattice((14, 14), (15.37, 15.37), 100, 6),
    ],
    ids=["square", "nearly square", "tall", "wide", "tiny cells", "tiny crop", "huge cells", "long"],
)
def test_the_lattice_is_found_and_its_area_holds_the_board(lattice):
    area = match(picture(lattice), lattice).area
    assert (np.subtract(area, lattice.box) * (-1, -1, 1, 1) > -np.tile(lattice.pitch, 2)).all()


@pytest.mark.parametrize("lines", [None, "#d9d9d9"])
def test_lines_may_be_faint_or_absent(lines):
    lattice = Lattice((40, 40), (30, 30), 10, 10)
    match(picture(lattice, lines), lattice)


@pytest.mark.parametrize("cell", ["{}", "{} ", "|{}", "[{}]", " {} ", "| {} "])
def test_a_terminal_s_cell_may_have_several_characters(cell):
    width, height = 11, 22
    origin = 40 + width * (cell.index("{") + 0.5 - (len(cell) - 1) / 2)
    lattice = Lattice((origin, 30), (width * (len(cell) - 1), height), 12, 12)
    image = Image.new("RGB", (640, 330))
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(17)
    for row, line in enumerate(symbols(lattice).T):
        for n, character in enumerate("".join(cell.format(symbol.strip() or "0") for symbol in line)):
            pen.text((40 + (n + 0.5) * width, 30 + (row + 0.5) * height), character, "white", font, "mm")
    match(image, lattice, among=4, within=0.15)


def test_a_small_board_is_found_in_a_window_of_text():
    image, rng = Image.new("RGB", (1000, 700), "white"), np.random.default_rng(1)
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(14)
    for y in range(0, 700, 19):
        pen.text((5, y), "".join(rng.choice(list("etaoinshrdlu   "), 170)), "black", font)
    lattice = Lattice((703, 411), (16, 16), 8, 8)
    match(draw_board(image, lattice), lattice)


@pytest.mark.parametrize("pitch", [20, 27])
def test_each_of_two_boards_has_one_seed(pitch):
    both = Lattice((20, 30), (20, 20), 10, 10), Lattice((289, 41), (pitch, pitch), 9, 9)
    image = Image.new("RGB", (560, 320), "white")
    for lattice in both:
        draw_board(image, lattice)
    assert match(image, both[0]) != match(image, both[1])
    on_first = [seed for seed in seeds(image) if error(seed.lattice, both[0]) < 0.1]
    assert len(on_first) == 1


def test_a_large_picture_is_reduced_and_its_seeds_are_in_its_own_pixels():
    lattice = Lattice((2500, 1900), (51.3, 51.3), 9, 9)
    match(draw_board(Image.new("RGB", (3700, 2600), "white"), lattice), lattice)


@pytest.mark.parametrize("size", [(1, 1), (3, 500), (500, 2), (17, 17), (300, 200)])
def test_a_plain_picture_has_no_seed_and_noise_has_no_good_one(size):
    plain = Image.new("RGB", size, "white")
    assert seeds(plain) == [] and likely_counts(plain) == [[], []]
    noise = Image.fromarray(np.random.default_rng(2).integers(0, 256, (*size[::-1], 3), np.uint8))
    found = [seed.merit for seed in seeds(noise)]
    assert all(one >= other for one, other in combinations(found, 2)) and max(found, default=0) < 1


def test_a_rough_lattice_is_refitted_to_its_cells():
    true = Lattice((30, 30), (21.3, 33.7), 20, 9)
    rough = Lattice.filling(np.add(true.box, (-4, 5, 3, -6)), 20, 9)
    assert error(refitted(picture(true), rough), true) < 0.05


@pytest.mark.parametrize("size", [(16, 9), (12, 2)])
def test_the_cells_in_a_box_are_counted(size):
    true = Lattice((30, 30), (22.5, 30), *size)
    columns, rows = likely_counts(picture(true).crop(true.box))
    assert size[0] in columns and size[1] in rows
