"""This module reads the face of each cell, which is what its own pixels show. It goes mainly by their colours."""

import numpy as np

from minelab.cells import FLAG, HIDDEN, MINE, QUESTION, UNSEEN, Codes
from minelab.vision.thousand_mines import colours
from minelab.vision.thousand_mines.colours import Colours, Palette, count_true
from minelab.vision.thousand_mines.digits import GLYPH, read_digits

PITCH, SIDE = 25, 24  # a cell's interior, then a line
ART = UNSEEN + 2  # looks like decor, which is a picture that the site draws over 3x3 zeros

_AREA = SIDE * SIDE
_INNER = np.s_[:, 3:-3, 3:-3]  # clear of the lines, however blurred
_CORE = np.s_[:, 10:14, 10:14]
_QUARTERS = [np.s_[:, y : y + 9, x : x + 9] for y in (3, 12) for x in (3, 12)]
_RIM = np.pad(np.zeros((SIDE - 6, SIDE - 6), bool), 3, constant_values=True)


def read_faces(cells: Colours, palette: Palette) -> Codes:
    """Return a cell code, ART or BARE for each of a stack of cell interiors."""
    tones = palette.tones(cells)
    codes = np.full(len(cells), UNSEEN, np.uint8)
    paper = _count(tones, colours.PAPER)
    digit_grey = _count(tones, colours.DIGIT_GREY)
    on_digit_grey = (digit_grey >= 0.22 * _AREA) & (digit_grey > _count(tones, colours.ZERO_GREY))
    codes[on_digit_grey] = read_digits(cells[on_digit_grey], palette)
    codes[on_digit_grey & (_share(tones, colours.ROUGH_GREY) < 0.4)] = UNSEEN
    on_paper = ~on_digit_grey & (paper >= 0.12 * _AREA)
    codes[on_paper] = _marks(tones[on_paper])
    others = ~on_digit_grey & (codes == UNSEEN)
    codes[others] = _zeros_and_explosions(tones[others])
    return codes


def _marks(tones: np.ndarray) -> np.ndarray:
    inner = tones[_INNER]
    codes = np.where(_share(inner, colours.PAPER) >= 0.97, HIDDEN, UNSEEN)
    marked = codes == UNSEEN
    tones, inner = tones[marked], inner[marked]
    cloth, navy = _count(inner, colours.CLOTH), _count(inner, colours.NAVY)
    within_cell = _count(tones * _RIM, colours.COLOURED) <= 0.4 * _count(inner, colours.COLOURED)
    flag = (cloth >= 20) & (navy == 0) & (_count(tones, colours.DARK) >= 6)
    flag &= _count(tones, colours.YELLOW) <= 0.2 * cloth
    question = (navy >= 10) & (cloth == 0)
    codes[marked] = np.select([flag & within_cell, question & within_cell], [FLAG, QUESTION], UNSEEN)
    return codes


def _zeros_and_explosions(tones: np.ndarray) -> np.ndarray:
    inner = tones[_INNER]
    ringed = np.all([_count(tones[quarter], colours.YELLOW) >= 4 for quarter in _QUARTERS], axis=0)
    explosion = ringed & (_share(tones[_CORE], colours.WHITE) >= 0.75)
    plain = _share(inner, colours.ZERO_GREY) >= 0.9
    plain &= _share(tones[GLYPH], colours.ZERO_GREY) >= 0.95
    codes = np.select([explosion, plain], [MINE, 0], UNSEEN)
    rest = codes == UNSEEN
    codes[rest] = np.where(_is_art(tones[rest]), ART, UNSEEN)
    return codes


def _is_art(tones: np.ndarray) -> np.ndarray:
    grey, dark = _share(tones, colours.ZERO_GREY), _share(tones, colours.DARK)
    outlined = (dark >= 0.02) & (dark <= 0.8)
    other_background = _share(tones, colours.DIGIT_GREY) > np.maximum(grey, 0.15)
    other_background |= _share(tones, colours.PAPER) > 0.08
    burning = (_count(tones, colours.FIRE) >= 4) & (_count(tones, colours.WHITE) >= 2)
    # Decor is larger than a cell. A shape that touches no edge is a digit or an explosion that is still appearing.
    floating = _count(tones[:, 1:-1, 1:-1] * _RIM[1:-1, 1:-1], colours.ZERO_GREY) == _RIM[1:-1, 1:-1].sum()
    return (outlined | (grey >= 0.3)) & ~other_background & ~burning & ~floating


def _count(tones: np.ndarray, tone: int) -> np.ndarray:
    return count_true(tones & tone != 0)


def _share(tones: np.ndarray, tone: int) -> np.ndarray:
    return _count(tones, tone) / (tones.shape[1] * tones.shape[2])
