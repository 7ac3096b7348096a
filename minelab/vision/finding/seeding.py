"""This module turns the areas that repeat into seeds, which are small samples of a board's cells.

Edges alone cannot tell a cell's border from its middle, or a cell from one character of a terminal. So the cell
network judges a few cells of each choice.
"""

from itertools import islice, product
from typing import NamedTuple

import numpy as np
from PIL import Image

from minelab.cells import Region
from minelab.vision.finding.areas import SAME_PITCH, Area, areas, overlap, spots
from minelab.vision.finding.gradients import pyramid
from minelab.vision.finding.rulings import Ruling, rulings
from minelab.vision.lattice import CELL, Box, Lattice, clipped, patches
from minelab.vision.network import BLANK_HIDDEN, FLAGGED, OTHER, classify

_MOST_AREAS = 8
_ENOUGH = 3  # An area is not sampled if this many seeds have more merit than it could have.
_SAMPLE = 4  # A seed has this many cells on a side, if the picture has room.
_PRIOR = 0.75  # A seed's merit is multiplied by this power of its area's strength.
_BEST_MERIT = 2
# A strong area is sampled again until it convinces, unless another seed is clearly a board.
_STRONG, _CONVINCING, _CLEAR = 0.6, 1.1, 1.5
_SPARE_SAMPLES = 5  # A picture gets at most this many further samples.
_WIDER, _LEAST_WIDER = (1.5, 2, 3), 0.6
_GLANCE = Region(1, 1, 2, 2)  # These cells of a sample choose its phase.
_LINE_PRIORS = (1, 1, 0.8, 0.8)  # These favour a ruling's first two choices, whose cells are symmetrical.
_SAME_STRETCH, _SAME_PHASE = 0.01, 0.15  # Seeds that differ by less than these shares of a cell are the same.


class Seed(NamedTuple):
    """A seed is a small grid that may be part of a board."""

    merit: float  # This is a mean of its cells' `merits`, reduced if another lattice repeats more strongly.
    lattice: Lattice
    area: Box  # The picture repeats at the lattice's pitch in roughly this box.


def seeds(image: Image.Image, most_oblong: float = 3.4) -> list[Seed]:
    """Return the seeds of an RGB image, with the best first.

    A cell's longer side is at most `most_oblong` times its shorter.
    """
    levels, found = pyramid(image), list[Seed]()
    spare = _SPARE_SAMPLES
    for area in islice(areas(levels, most_oblong), _MOST_AREAS):
        prior = area.strength**_PRIOR
        better = [seed for seed in found if seed.merit > _BEST_MERIT * prior]
        if len(better) >= _ENOUGH or any(_rules_out(seed, area) for seed in better):
            continue
        both = rulings(levels, area.pitch, area.level, area.weights)
        samples = (_best_sample(image, both, spot) for spot in spots(area))
        merit, lattice = next(samples)
        is_promising = area.strength > _STRONG and all(seed.merit < _CLEAR for seed in found)
        while is_promising and spare and merit < _CONVINCING and (sample := next(samples, None)):
            (merit, lattice), spare = max((merit, lattice), sample), spare - 1
        found.append(Seed(merit * prior, lattice, area.box))
    return _distinct(found + _wider(image, max(found)) if found else [])


def _wider(image: Image.Image, seed: Seed) -> list[Seed]:
    """Return the best seed whose cells are wider than those of this one, if it has a fair part of its merit.

    A terminal repeats most strongly at one or two characters, but its cells can have three or four.
    """
    lattice, (width, height) = seed.lattice, seed.lattice.pitch
    digits = classify(patches(image, lattice))[..., :FLAGGED].sum(axis=-1).max(axis=0)
    middle = lattice.middle((int(digits.argmax()), 0))[0]
    found = []
    for pitch in (width * factor for factor in _WIDER):
        wider = lattice._replace(origin=(middle - 1.5 * pitch, lattice.origin[1]), pitch=(pitch, height))
        found.append(Seed(float(merits(classify(patches(image, wider))).mean()), wider, seed.area))
    best = max(found)
    # No area speaks for these cells, so they come after the others.
    return (
        [best._replace(merit=min(best.merit, seed.merit))] if best.merit > _LEAST_WIDER * seed.merit else []
    )


def refitted(image: Image.Image, lattice: Lattice) -> Lattice:
    """Fit a lattice again, to the edges of its own cells alone.

    The edges of a header or a frame can distort the first fit.
    """
    left, top, right, bottom = clipped(lattice.box, image.size)
    levels = pyramid(image.crop((left, top, right, bottom)))
    everywhere = np.ones_like(levels[-1].across.energy)
    fitted = rulings(levels, np.array(lattice.pitch), levels[-1], everywhere)
    ends = []
    for axis, ((pitch, lines), start, count) in enumerate(zip(fitted, (left, top), lattice[2:], strict=True)):
        middle = lattice.origin[axis] + count // 2 * lattice.pitch[axis]
        shift = min(((start + line - middle + pitch / 2) % pitch - pitch / 2 for line in lines), key=abs)
        ends.append(middle + shift + (np.array([0, count]) - count // 2) * pitch)
    return Lattice.filling(np.ravel(ends, "F").tolist(), lattice.columns, lattice.rows)


def likely_counts(image: Image.Image) -> list[list[int]]:
    """Return the likeliest numbers of columns, and of rows, for an image that holds cells and nothing else."""
    pitches = np.reshape([seed.lattice.pitch for seed in seeds(image, np.inf)], (-1, 2))
    counts = np.rint(image.size / pitches).astype(int)
    return [[count for count in dict.fromkeys(axis) if count][:3] for axis in counts.T.tolist()]


def merits(chances: np.ndarray) -> np.ndarray:
    """Score how much each patch looks like a well-aligned cell. A clear glyph scores highest."""
    glyphs, others = chances[..., :BLANK_HIDDEN].max(axis=-1), chances[..., BLANK_HIDDEN:OTHER].sum(axis=-1)
    return _BEST_MERIT * glyphs**2 + others**4


def _rules_out(seed: Seed, area: Area) -> bool:
    """Say whether a seed of square cells makes a weaker area needless, because it holds the area's middle.

    Two characters of a terminal are often a square, so wider cells of the same height are never ruled out.
    """
    width, height = seed.lattice.pitch
    is_wider = area.pitch[0] > width and abs(area.pitch[1] / height - 1) < SAME_PITCH
    if width != height or is_wider:
        return False
    return bool(overlap(np.tile(np.add(area.box[:2], area.box[2:]) / 2, 2), seed.area))


def _best_sample(image: Image.Image, both: list[Ruling], spot: np.ndarray) -> tuple[float, Lattice]:
    """Return the merit and the lattice of the cells around a spot, for the best choice of lines."""
    (columns, lefts), (rows, tops) = map(_starts, both, spot, image.size)
    pitch = both[0].pitch, both[1].pitch
    tried = [Lattice(origin, pitch, columns, rows) for origin in product(lefts, tops)]
    priors = np.outer(_LINE_PRIORS[: len(lefts)], _LINE_PRIORS[: len(tops)]).ravel()
    glances = priors * _cell_merits(image, [lattice.part(_GLANCE) for lattice in tried]).mean(axis=(1, 2))
    best = [n for n in np.argsort(-glances, kind="stable")[:2] if glances[n] >= glances.max() / 2]
    means = np.array([even_mean(cells) for cells in _cell_merits(image, [tried[n] for n in best])])
    chosen = (means * priors[best]).argmax()
    return float(means[chosen]), tried[best[chosen]]


def _starts(ruling: Ruling, middle: float, length: int) -> tuple[int, list[float]]:
    """Return a sample's number of cells along one axis, and where it starts for each choice of lines.

    The sample is moved to lie within the picture, whose length is given.
    """
    pitch, lines = ruling
    count = int(np.clip(length / pitch, 3, _SAMPLE))
    spare = length - count * pitch
    margin = min(pitch / 3, spare / 2)
    start = min(max(middle - count * pitch / 2, margin), spare - margin)
    return count, [line + pitch * round((start - line) / pitch) for line in lines]


def _cell_merits(image: Image.Image, lattices: list[Lattice]) -> np.ndarray:
    """Judge some lattices of one shape that lie close together. Large cells are reduced once for all of them."""
    boxes = np.array([lattice.framed for lattice in lattices])
    box = clipped(np.append(boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)), image.size)
    factors = np.maximum(np.array(lattices[0].pitch) // CELL, 1).astype(int)
    small = image.reduce(tuple(factors.tolist()), box)
    corners = (np.array([lattice.origin for lattice in lattices]) - box[:2]) / factors
    shrunk = lattices[0]._replace(pitch=tuple(lattices[0].pitch / factors))
    moved = (shrunk._replace(origin=tuple(corner)) for corner in corners)
    return merits(classify(np.stack([patches(small, lattice) for lattice in moved])))


def even_mean(cells: np.ndarray) -> float:
    """Return the mean merit of every second row or column, whichever is least.

    A lattice of half cells may have a digit in one column, but it then has a rule or a space in the next.
    """
    return min(float(half.mean()) for half in (cells[::2], cells[1::2], cells[:, ::2], cells[:, 1::2]))


def _distinct(found: list[Seed]) -> list[Seed]:
    """Sort seeds by merit, and drop each that is the same as a better one."""
    kept: list[Seed] = []
    for seed in sorted(found, key=lambda seed: -seed.merit):
        if not any(_is_same(seed, other) for other in kept):
            kept.append(seed)
    return kept


def _is_same(one: Seed, other: Seed) -> bool:
    """Say whether two seeds have the same pitch and phase, in areas that overlap."""
    shifts = (np.subtract(one.lattice.origin, other.lattice.origin) / other.lattice.pitch + 0.5) % 1 - 0.5
    stretch = np.divide(one.lattice.pitch, other.lattice.pitch) - 1
    is_alike = abs(stretch).max() < _SAME_STRETCH and abs(shifts).max() < _SAME_PHASE
    return bool(is_alike and overlap(np.array(one.area), other.area))
