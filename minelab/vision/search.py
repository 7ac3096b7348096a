"""This module chooses among the readers of a picture, and returns the one board that the picture holds."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from minelab.cells import UNSEEN, is_clue
from minelab.vision.boards import Found, find_boards
from minelab.vision.failures import no_board, several_boards
from minelab.vision.given_grid import clipped, given_lattice, read_grid, snapped
from minelab.vision.lattice import Box, Lattice, patches
from minelab.vision.marks import misshapen_digits
from minelab.vision.perspective import straightened
from minelab.vision.pictures import Pixels
from minelab.vision.thousand_mines.screen import Reading, read_screen

_TELLING_CELLS = 8
_FEW_DOUBTS = 2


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
    site, boards = _read_site(part), []
    if site is None or _is_weak(site):
        boards = find_boards(Image.fromarray(part))
    if site and not boards:
        return Located(Found(_lattice_of(site).moved(left, top), site.codes, "", ""), pixels, is_site=True)
    boards = [board._replace(lattice=board.lattice.moved(left, top)) for board in boards]
    if len(boards) > 1:
        raise several_boards([board.lattice for board in boards])
    readings = [Located(board, pixels) for board in boards]
    if not (boards and _is_good(boards[0])):
        readings += _read_straightened(Image.fromarray(part))
    if not readings:
        raise no_board(Image.fromarray(part))
    return max(readings, key=lambda reading: _worth(reading.found))  # A tie goes to the picture as it is.


def _is_good(found: Found) -> bool:
    return not (found.cut or found.unknown) and int(np.count_nonzero(found.codes == UNSEEN)) <= _FEW_DOUBTS


def _read_straightened(image: Image.Image) -> list[Located]:
    """Return the reading of a photograph that was taken at a slant, if it then shows exactly one board."""
    upright = straightened(image)
    if upright is None or len(boards := find_boards(upright)) != 1:
        return []
    return [Located(boards[0], np.asarray(upright), is_straightened=True)]


def _worth(found: Found) -> tuple[int, int]:
    """A reading is better if it has read more cells, or else if it has found more walls."""
    return int(np.count_nonzero(found.codes != UNSEEN)), -len(found.cut + found.unknown)


def _is_weak(site: Reading) -> bool:
    """One red and yellow icon, or a yellow ring, can pass for that site's explosion, with much else in doubt."""
    most_in_doubt = 0.5 if is_clue(site.codes).any() else 0.25
    return bool(site.evidence < _TELLING_CELLS and np.mean(site.codes == UNSEEN) > most_in_doubt)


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
