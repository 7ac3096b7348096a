"""This module chooses among the readers of a picture, and returns the one board that the picture holds."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from minelab.cells import UNSEEN, is_clue
from minelab.vision.boards import Found, find_boards
from minelab.vision.failures import no_board, several_boards
from minelab.vision.given_grid import given_lattice, read_grid, snapped
from minelab.vision.lattice import Box, Lattice, clipped, patches
from minelab.vision.photos.perspective import straightened
from minelab.vision.pictures import Pixels
from minelab.vision.thousand_mines.screen import Reading, read_screen
from minelab.vision.thousand_mines.shapes import misshapen_digits

_TELLING_CELLS = 8
_FEW_DOUBTS = 2
_LEAST_GAIN = 1.1


class Located(NamedTuple):
    """A board, with the picture in which its lattice lies."""

    found: Found
    pixels: Pixels
    is_site: bool = False  # The picture is of 1000mines.com, where a game goes on after a mine.
    is_straightened: bool = False


def given_board(pixels: Pixels, box: Box, size: tuple[int, int]) -> Located:
    """Read the cells that fill a box. The grid may be moved a little onto its cells, and so beyond the box."""
    image = Image.fromarray(pixels)
    return Located(read_grid(image, snapped(image, given_lattice(box, size))), pixels)


def only_board(pixels: Pixels, box: Box) -> Located:
    """Search a box of the picture. Raise a FormatError if it holds no board, or several."""
    left, top, right, bottom = clipped(box, (pixels.shape[1], pixels.shape[0]))
    part = pixels[top:bottom, left:right]
    boards = _other_games(part, site := _read_site(part))
    if site and not boards:
        return Located(Found(_lattice_of(site).moved(left, top), site.codes, "", ""), pixels, is_site=True)
    boards = [board._replace(lattice=board.lattice.moved(left, top)) for board in boards]
    readings = [Located(board, pixels) for board in boards]
    if not any(map(_is_good, boards)):
        readings += _read_straightened(Image.fromarray(part))
    if not readings:
        raise no_board(Image.fromarray(part))
    best = max(readings, key=_worth)
    if len(boards) > 1 and not best.is_straightened:  # Parts of one slanted board can pass for several.
        raise several_boards([board.lattice for board in boards])
    return best


def _is_good(found: Found) -> bool:
    return not (found.cut or found.unknown) and int(np.count_nonzero(found.codes == UNSEEN)) <= _FEW_DOUBTS


def _read_straightened(image: Image.Image) -> list[Located]:
    """Return the reading of a photograph that was taken at a slant, if it then shows exactly one board."""
    upright = straightened(image)
    if upright is None or len(boards := find_boards(upright)) != 1:
        return []
    return [Located(boards[0], np.asarray(upright), is_straightened=True)]


def _worth(reading: Located) -> float:
    """Count the cells that were read. Straightening blurs a picture, so it must gain clearly."""
    return np.count_nonzero(reading.found.codes != UNSEEN) / (_LEAST_GAIN if reading.is_straightened else 1)


def _other_games(pixels: Pixels, site: Reading | None) -> list[Found]:
    """Return the general reader's boards, unless the picture clearly shows 1000mines.com.

    Another game's digits or icons can have that site's colours, but much else is then in doubt.
    """
    if site is None:
        return find_boards(Image.fromarray(pixels))
    if np.mean(site.codes == UNSEEN) <= (
        0.5 if is_clue(site.codes).any() or site.evidence >= _TELLING_CELLS else 0.25
    ):
        return []
    # An overlay puts much in doubt too, but that site's board never has walls.
    boards = find_boards(Image.fromarray(pixels))
    return [board for board in boards if site.evidence < _TELLING_CELLS or not board.cut + board.unknown]


def _read_site(pixels: Pixels) -> Reading | None:
    """Read a picture of 1000mines.com, or return None if it shows another game.

    That site's digits are read by colour. Another game may use the same colours, so their shapes are checked
    too.
    """
    reading = read_screen(pixels)
    if reading is None:
        return None
    codes = reading.codes
    misshapen = misshapen_digits(codes, patches(Image.fromarray(pixels), _lattice_of(reading)))
    if np.count_nonzero(misshapen) > np.count_nonzero(is_clue(codes) & (codes > 0)) / 2:
        return None
    return reading._replace(codes=np.where(misshapen, np.uint8(UNSEEN), codes))


def _lattice_of(reading: Reading) -> Lattice:
    across, down = reading.grid
    start, pitch = (float(across.start), float(down.start)), float(across.pitch)
    return Lattice(start, (pitch, pitch), across.cells, down.cells)
