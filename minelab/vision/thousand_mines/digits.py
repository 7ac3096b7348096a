"""This module tells the site's digits apart by the colour of their ink."""

import numpy as np

from minelab.cells import UNSEEN
from minelab.vision.thousand_mines import colours
from minelab.vision.thousand_mines.colours import Colours, Palette, count_true

BARE = UNSEEN + 1  # a digit's background with no digit, which the site never shows
GLYPH = np.s_[:, 4:19, 7:17]

_MARGINS = np.s_[:, 1:-1, 1:5], np.s_[:, 1:-1, 19:-1], np.s_[:, 1:2, 5:19], np.s_[:, 21:-1, 5:19]
_THICKEST_STROKE = 7
# The red and black spikes of explosions reach into their neighbours, as far as the glyph.
_LIKE_SPIKES, _UNLIKE_SPIKES = (3, 5, 7), (1, 2, 4, 6)


def read_digits(cells: Colours, palette: Palette) -> np.ndarray:
    """Return a digit, UNSEEN or BARE for each of a stack of cells that have a digit's background."""
    inks = palette.inks(cells)
    digits = _commonest_ink(inks)
    # Black and white are also the colours of pointers and captions: no other colour may show beside them.
    unsure = np.isin(digits, (7, 8, UNSEEN))
    if unsure.any():
        hues = palette.hues(cells[unsure])
        by_hue = _commonest_ink(hues)
        red = by_hue == 3
        by_hue[red] = _three_or_five(cells[unsure][red][GLYPH], palette)
        coloured = red | (count_true(np.isin(hues[GLYPH], _UNLIKE_SPIKES)) > 2)
        coloured |= count_true(hues[:, 7:16, 9:15] == 3) > 6
        digits[unsure] = np.select([by_hue <= 6, coloured], [by_hue, UNSEEN], digits[unsure])
    sevens = digits == 7
    if sevens.any():
        digits[sevens] = np.where(_is_seven(cells[sevens], inks[sevens]), 7, UNSEEN)
    return digits


def _is_seven(cells: Colours, inks: np.ndarray) -> np.ndarray:
    """Return which cells hold a 7.

    A 7 is blacker than a digit that has lost its colour. Unlike the page's lettering, its lower half is one stroke.
    """
    black = count_true(colours.channels(cells[GLYPH]).max(axis=0) <= 40) >= 4
    leg = inks[:, 9:17, 5:19] == 7
    strokes = (np.diff(leg, axis=2, prepend=False) & leg).sum(axis=2)
    return black & (((strokes == 1) & (leg.sum(axis=2) <= 5)).sum(axis=1) >= 3)


def _commonest_ink(inks: np.ndarray) -> np.ndarray:
    glyphs = np.ascontiguousarray(inks[GLYPH])
    votes = np.stack([count_true(glyphs == ink) for ink in range(1, 9)], axis=1).astype(int)
    digits, best = votes.argmax(axis=1) + 1, votes.max(axis=1)
    rivals = votes.sum(axis=1) - best + count_true(glyphs == colours.STRAY)
    other_hues = (votes * np.isin(np.arange(1, 9), _UNLIKE_SPIKES)).sum(axis=1)
    other_hues -= best * np.isin(digits, _UNLIKE_SPIKES)
    inked = inks == digits.astype(inks.dtype)[:, None, None]
    spilt = np.sum([count_true(inked[margin]) for margin in _MARGINS], axis=0)
    like_spikes = np.isin(digits, _LIKE_SPIKES)
    clear = (
        (best >= 20)
        & _is_stroke(inked[GLYPH])
        & (rivals <= best * np.where(like_spikes, 0.3, 0.7))
        & (spilt <= best * np.select([digits == 7, like_spikes], [0.8, 0.4], 0.08))
        & (other_hues <= best * 0.1)
    )
    return np.select([clear, best + rivals == 0], [digits, BARE], UNSEEN)


def _is_stroke(inked: np.ndarray) -> np.ndarray:
    """Return which masks could be a digit: they are tall, cross the middle of the cell, and have no thick blot."""
    solid = np.ascontiguousarray(inked.transpose(1, 2, 0))
    tall = solid[:, 2:-2].any(axis=1).sum(axis=0) >= 9
    for _ in range(_THICKEST_STROKE):
        solid = solid[1:, 1:] & solid[1:, :-1] & solid[:-1, 1:] & solid[:-1, :-1]
    return tall & ~solid.any(axis=(0, 1))


def _three_or_five(glyphs: Colours, palette: Palette) -> np.ndarray:
    """Tell red 3s from red 5s. Blurring spreads a digit's colour, but keeps its sum and the stroke's darkness."""
    if not len(glyphs):
        return np.zeros(0, int)
    rgb = colours.channels(glyphs.reshape(len(glyphs), -1)).astype(np.float32)
    luma = np.tensordot(colours.LUMA, rgb, 1)
    darkening = np.maximum(np.maximum(palette.digit_grey - luma, -8).sum(axis=1), 1)
    redness = (rgb[0] - luma).sum(axis=1) / darkening  # pure ink: 0.8 for a 3, 0.4 for a 5
    stroke = np.percentile(luma, 10, axis=1)  # pure ink: 51 to 64 for a 3, 30 to 35 for a 5
    three = (redness >= 0.56) & (stroke >= 45) & (stroke <= 80)
    five = (redness >= 0.27) & (redness <= 0.46) & (stroke >= 24) & (stroke <= 42)
    return np.select([three, five], [3, 5], UNSEEN)
