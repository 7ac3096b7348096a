"""This module holds the site's colours, and says what a pixel of each colour can be a part of.

The paper is the page's background, which shows in hidden cells. An ink is the colour of one digit.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from minelab.vision.pictures import PAGE_PAPER, on_page

Colours = NDArray[np.uint32]  # red in the lowest byte, then green, then blue

# The tiles are translucent, so their greys depend on the paper that lies behind them.
WHITE_PAPER = 255
LINE_GREY = 85
_TILE_GREY, _ZERO_OPACITY, _DIGIT_OPACITY = 153, 0.5, 0.6

# A tone is a range of colours. Each is one bit, because a pixel can have several.
PAPER, ZERO_GREY, DIGIT_GREY, ROUGH_GREY, LINE, DARK = (1 << bit for bit in range(6))
WHITE, YELLOW, FIRE, CLOTH, NAVY, COLOURED = (1 << bit for bit in range(6, 12))

# A pixel of a digit has one of the inks 1 to 8, or one of these values.
NO_INK, STRAY = 0, 9

# Each row has a digit's ink as the site gives it, and then as a monitor profile shifts it.
_INKS = np.array(
    [
        [(0, 0, 153), (13, 5, 151)],
        [(0, 102, 0), (27, 101, 7)],
        [(170, 0, 0), (162, 24, 13)],
        [(153, 0, 153), (147, 23, 152)],
        [(102, 0, 0), (97, 10, 4)],
        [(0, 153, 153), (49, 151, 152)],
        [(0, 0, 0), (0, 0, 0)],
        [(255, 255, 255), (255, 255, 255)],
    ],
    np.float32,
).reshape(-1, 3)
_LEAST_INK = 0.35  # of full strength; fainter pixels do not tell the inks apart
_MOST_OFF_INK = 14  # distance in RGB from every blend of the ink and its background
LUMA = np.array([0.299, 0.587, 0.114], np.float32)
_SAME_HUE = np.cos(np.radians(18))


def packed(pixels: np.ndarray) -> Colours:
    """Return RGB or RGBA pixels as one number each."""
    image = on_page(Image.fromarray(np.ascontiguousarray(pixels)))
    return np.frombuffer(image.tobytes("raw", "RGBX"), "<u4").reshape(pixels.shape[:2]) & np.uint32(0xFFFFFF)


def channels(colours: Colours) -> NDArray[np.uint8]:
    """Unpack colours into red, green and blue, along a new first axis."""
    return np.stack([(colours >> shift).astype(np.uint8) for shift in (0, 8, 16)])


def count_true(found: np.ndarray) -> np.ndarray:
    """Return how many pixels are true in each of a stack of masks."""
    return found.reshape(len(found), found.shape[1] * found.shape[2]).view(np.uint8).sum(1, dtype=np.uint16)


class Palette:
    """The colours of the tiles on one paper. `tones`, `inks` and `hues` each classify packed pixels."""

    def __init__(self, paper: int) -> None:
        self.paper = paper
        self.zero_grey = round(paper + (_TILE_GREY - paper) * _ZERO_OPACITY)
        self.digit_grey = int(paper + (_TILE_GREY - paper) * _DIGIT_OPACITY)
        self.tones = _cached_by_colour(self._tones)
        self.inks = _cached_by_colour(self._inks)
        self.hues = _cached_by_colour(self._hues)

    def _tones(self, rgb: np.ndarray) -> np.ndarray:
        red, green, blue = rgb
        most, least = rgb.max(axis=0), rgb.min(axis=0)
        level, tint = rgb.mean(axis=0), most - least
        tests = {
            PAPER: (tint <= 8) & (abs(level - self.paper) <= 5),
            ZERO_GREY: (tint <= 8) & (abs(level - self.zero_grey) <= 3),
            DIGIT_GREY: (tint <= 8) & (abs(level - self.digit_grey - 0.5) <= 3),
            ROUGH_GREY: (tint <= 45) & (abs(level - self.digit_grey) <= 18),
            LINE: (tint <= 20) & (level >= 60) & (level <= 165),
            DARK: (tint <= 40) & (most <= 130),
            WHITE: (least >= 215) & (red >= 246) & (green >= 246),
            YELLOW: (red >= 235) & (green >= 190) & (blue <= 170),
            FIRE: (red >= 245) & (green >= 235) & (blue <= 110),
            CLOTH: (red >= 215) & (green <= 135) & (blue <= 80),
            NAVY: (blue - np.maximum(red, green) >= 30) & (abs(red - green) <= 12) & (most <= 130),
            COLOURED: tint > 40,
        }
        return np.sum([bit * found for bit, found in tests.items()], axis=0)

    def _inks(self, rgb: np.ndarray) -> np.ndarray:
        """Return each colour's ink, judged by its direction from the background colour.

        Smoothing and scaling only blend an ink with its background, so they keep that direction.
        """
        away, towards = rgb.T - self.digit_grey, _INKS - self.digit_grey
        lengths = np.linalg.norm(towards, axis=1)
        along = np.maximum(away @ (towards.T / lengths), 0)
        nearest, reach = along.argmax(axis=1), along.max(axis=1)
        off = np.sqrt(np.maximum((away**2).sum(axis=1) - reach**2, 0))
        strength = reach / lengths[nearest]
        # Sharpening filters overshoot: beside a dark stroke they leave its opposite colour.
        overshoot = (away.min(axis=1) >= -6) & (away.max(axis=1) <= 36)
        tests = [overshoot, off > _MOST_OFF_INK, strength < _LEAST_INK]
        return np.select(tests, [NO_INK, STRAY, NO_INK], nearest // 2 + 1)

    def _hues(self, rgb: np.ndarray) -> np.ndarray:
        """Return each colour's ink, judged by its hue alone. A 3 and a 5 are both red, so both give 3.

        JPEG keeps a stroke's darkness and hue, but makes it paler.
        """
        chroma, inks = _chroma(rgb.T), _chroma(_INKS[:12])
        along = chroma @ (inks.T / np.linalg.norm(inks, axis=1))
        digits, vividness = along.argmax(axis=1) // 2 + 1, np.linalg.norm(chroma, axis=1)
        has_hue = (vividness >= 20) & (along.max(axis=1) >= _SAME_HUE * vividness)
        in_stroke = LUMA @ rgb <= self.digit_grey - 45
        return np.select([~in_stroke, ~has_hue, digits == 5], [NO_INK, STRAY, 3], digits)


def _chroma(rgb: np.ndarray) -> np.ndarray:
    return rgb - rgb.mean(axis=1, keepdims=True)


def palette_of(colours: Colours) -> Palette:
    """Return the palette whose greys are commonest among these pixels."""

    def evidence(palette: Palette) -> float:
        # The digit grey falls between two levels, and programs round it either way.
        greys = palette.zero_grey, palette.digit_grey, palette.digit_grey + 1, palette.paper
        *open_greys, paper = (int(np.count_nonzero(colours == grey * 0x010101)) for grey in greys)
        return sum(open_greys) + paper / 16  # White counts less: it is also an ink, and many panels have it.

    return max(_palettes(), key=evidence)


def has_red_and_blue_swapped(pixels: np.ndarray) -> bool:
    """Return whether the pixels are in BGR order. Then the 1s look like 3s and the 3s like 1s, but not exactly."""
    seen = packed(pixels[::2])
    inks = _INKS[[0, 1, 4, 5]].astype(np.uint8)[None]
    straight, swapped = (
        sum(np.count_nonzero(seen == ink) for ink in packed(i)[0]) for i in (inks, inks[..., ::-1])
    )
    return bool(swapped > 4 * straight + 4)


@cache
def _palettes() -> tuple[Palette, Palette]:
    return Palette(PAGE_PAPER), Palette(WHITE_PAPER)


def _cached_by_colour(
    classify: Callable[[np.ndarray], np.ndarray],
) -> Callable[[Colours], NDArray[np.uint16]]:
    """Wrap `classify` so that it sees each colour only once.

    A game has a few thousand colours, so most of the table's memory is never touched.
    """
    table = np.zeros(1 << 24, np.uint16)
    is_cached = np.uint16(1 << 15)

    def look_up(colours: Colours) -> NDArray[np.uint16]:
        classes = table.take(colours)
        if classes.size and classes.min() == 0:
            new = np.unique(colours[classes == 0])
            table[new] = classify(channels(new).astype(np.float32)).astype(np.uint16) | is_cached
            classes = table.take(colours)
        classes ^= is_cached
        return classes

    return look_up
