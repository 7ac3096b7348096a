"""This module reads the lines around a board, and splits them into words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy import ndimage
from scipy.special import expit, softmax

from minelab.vision import weights
from minelab.vision.counter import network
from minelab.vision.counter.lines import Line, lines_around
from minelab.vision.counter.network import ICONS, LINE_HEIGHT, STARTS_A_WORD, STEP, SYMBOLS
from minelab.vision.lattice import Lattice, clipped

_MARGIN = 2.5  # A strip reaches this many heights beyond its line, where an icon or a thin digit may stand.
_MOST_PIXELS = (
    6_000  # The strips may be this long in all. Lines that are further from the board are not read.
)
_NUMBER = r"\d[\da-z]*"
_WORD = re.compile(
    rf"{_NUMBER}(?:(?: ?/ ?|[:.]| : ){_NUMBER})+|(?:(?<![\da-z])-)?{_NUMBER}|[a-z][a-z\d]*(?: ?:)?|[{ICONS}](?: ?:)?"
)


class Word(NamedTuple):
    """A word is a run of letters or an icon, with any colon after it, or else a number, a time or a ratio."""

    text: str
    box: tuple[float, float, float, float]
    sureness: float  # This is the network's chance for the least certain thing about it.
    weight: float  # This is the number of its symbols, less their doubts.

    @property
    def height(self) -> float:
        return self.box[3] - self.box[1]

    def gaps(self, other: "Word") -> tuple[float, float]:
        """Return the gaps across and down to another word, in pixels. An overlap is a negative gap."""
        (left, top, right, bottom), box = self.box, other.box
        return max(left, box[0]) - min(right, box[2]), max(top, box[1]) - min(bottom, box[3])

    def is_as_high_as(self, other: "Word") -> bool:
        return max(self.height, other.height) < 1.6 * min(self.height, other.height)

    def is_level_with(self, other: "Word") -> bool:
        return -self.gaps(other)[1] > 0.6 * min(self.height, other.height)


def words_around(image: Image.Image, lattice: Lattice) -> list[Word]:
    """Return the words around a board in an RGB image, from left to right."""
    cut, length = [], 0
    for line in lines_around(image, lattice):
        cut.append((line, *_strip(image, line)))
        if (length := length + cut[-1][1].shape[1]) > _MOST_PIXELS:
            break
    if not cut:
        return []
    outputs = network.logits(weights.load(network.WEIGHTS), np.hstack([strip for _, strip, _ in cut]))
    chances = np.column_stack([softmax(outputs[:, :STARTS_A_WORD], axis=1), expit(outputs[:, STARTS_A_WORD])])
    parts = np.split(chances, np.cumsum([strip.shape[1] // STEP for _, strip, _ in cut[:-1]], dtype=int))
    words = [
        word for (line, _, scale), part in zip(cut, parts, strict=True) for word in _words(line, part, scale)
    ]
    return sorted(_distinct(words), key=lambda word: word.box)


def _strip(image: Image.Image, line: Line) -> tuple[np.ndarray, float]:
    left, top, right, bottom = line.box
    margin = _MARGIN * (bottom - top)
    wanted = np.add(line.box, np.multiply((-1, -0.2, 1, 0.2), margin + 6)).round().astype(int)
    shown = clipped(wanted, image.size)
    before, after = (shown - wanted)[1::-1], (wanted - shown)[:1:-1]
    amount = line.ink.amount(image.crop(shown))
    if before.any() or after.any():
        amount = np.pad(amount, np.column_stack([before, after]), constant_values=np.percentile(amount, 25))
    x, y = wanted[:2]
    return network.strip(Image.fromarray(amount), (left - x, top - y, right - x, bottom - y), margin)


def _words(line: Line, chances: np.ndarray, scale: float) -> Iterator[Word]:
    """Turn a strip's chances into words. `scale` is the picture's pixels for each of the strip's."""
    text, steps = _spelt(chances)
    left, top, right, bottom = line.box
    start, half = left - _MARGIN * (bottom - top), 0.3 * (bottom - top)
    reach = round(0.6 * LINE_HEIGHT / STEP)  # A digit that was missed would lie this near.
    for match in _WORD.finditer(text):
        named = [steps[n] for n in range(*match.span()) if text[n] != " "]
        first, last = named[0], named[-1]
        ends = start + (np.array([first, last]) + 0.5) * STEP * scale + (-half, half)
        is_icon = match[0][0] in ICONS
        is_cut = first < reach or last >= len(chances) - reach
        if not is_icon and (ends[1] < left or ends[0] > right):
            continue  # A word in the margin has a line of its own, which fits it better.
        own = chances[named, 1:STARTS_A_WORD].max(axis=1)
        sureness = (
            own[0] if is_icon else 0 if is_cut else min(own.min(), 1 - _missed(chances, steps, named, reach))
        )
        yield Word(match[0].replace(" ", ""), (ends[0], top, ends[1], bottom), sureness, (own**2).sum())


def _spelt(chances: np.ndarray) -> tuple[str, list[int]]:
    """Return a strip's text, and the step at which each of its characters was named."""
    text, steps = "", list[int]()
    for (run,) in ndimage.find_objects(ndimage.label(chances[:, 0] < 0.5)[0]):
        named = chances[run, 1:STARTS_A_WORD]
        step, symbol = np.unravel_index(named.argmax(), named.shape)
        step += run.start
        is_far = bool(steps) and (step - steps[-1]) * STEP > 1.5 * LINE_HEIGHT
        gap = " " if is_far or chances[step, STARTS_A_WORD] > 0.5 else ""
        text, steps = text + gap + SYMBOLS[1 + symbol], steps + [int(step)] * (1 + len(gap))
    return text, steps


def _missed(chances: np.ndarray, steps: list[int], named: list[int], reach: int) -> float:
    """Return the chance that a word has one more digit, within it or at either end."""
    around = np.arange(named[0] - reach, named[-1] + reach + 1)
    free = around[abs(around[:, None] - steps).min(axis=1) > 2]
    return chances[free, 1:11].sum(axis=1).max(initial=0)


def _distinct(words: list[Word]) -> list[Word]:
    """Keep the fullest reading of each place. It is less sure if another ink gave another number there."""
    kept: list[Word] = []
    for word in sorted(words, key=lambda word: -word.weight):
        for number, other in enumerate(kept):
            if word.gaps(other)[0] < -0.3 * min(word.height, other.height) and word.is_level_with(other):
                if word.text.isdigit() and len(word.text) == len(other.text) and word.text != other.text:
                    kept[number] = other._replace(sureness=min(other.sureness, 1.5 - word.sureness))
                break
        else:
            kept.append(word)
    return kept
