"""This module fits a square grid to the lines of a picture. The pitch is the distance from one cell to the next."""

from typing import NamedTuple

import numpy as np

from minelab.vision.thousand_mines.faces import PITCH, SIDE
from minelab.vision.thousand_mines.grid_lines import Lines

SMALLEST_PITCH, LARGEST_PITCH = 12.0, 104.0  # zooms of 50% and 400%, and a little more
_PITCHES_FITTED, _GRIDS_OFFERED = 40, 4
_ONE_PERCENT_OF_ZOOM = PITCH / 100


class Axis(NamedTuple):
    """The columns, or the rows, whose middles are in the picture."""

    start: float  # where the first cell's interior begins, in pixels
    pitch: float
    cells: int
    pixels: int

    @classmethod
    def through(cls, line: float, pitch: float, pixels: int) -> "Axis":
        unit = pitch / PITCH
        middle = round(line + pitch / 2, 6) % pitch
        return cls(middle - unit * SIDE / 2, pitch, max(0, int(np.ceil((pixels - middle) / pitch))), pixels)

    def places(self, within_cell: np.ndarray, cells: int | None = None) -> np.ndarray:
        """Return the pixel positions, as [cell, point], of points within each cell that are given at pitch 25."""
        starts = self.start + self.pitch * np.arange(self.cells if cells is None else cells)
        return starts[:, None] + within_cell * self.pitch / PITCH

    def pixels_at(self, places: np.ndarray) -> np.ndarray:
        return np.clip(np.floor(places), 0, self.pixels - 1).astype(np.intp)

    def whole(self) -> np.ndarray:
        """Return which cells lie wholly in the picture, apart from a sliver."""
        first, last = self.places(np.array([1.5, SIDE - 1.5])).T
        return (first >= 0) & (last <= self.pixels)


class Grid(NamedTuple):
    across: Axis
    down: Axis


class _Fit(NamedTuple):
    score: float
    pitch: float
    lines: tuple[float, ...]  # one line of the grid on each axis


def likely_grids(both: tuple[Lines, Lines], width: int, height: int) -> list[Grid]:
    """Return the grids that fit the vertical and horizontal lines, best first.

    Only a reading of the cells can tell which of them is a board's.
    """
    if not all(len(lines.places) for lines in both):
        return []
    fits: list[_Fit] = []
    for fit in sorted((_fitted(both, pitch) for pitch in _periods(both)), reverse=True):
        if len(fits) < _GRIDS_OFFERED and all(abs(fit.pitch - other.pitch) > 0.01 for other in fits):
            fits.append(fit)
    # A tiny crop may have too few lines to show a pitch, so the usual one is always tried.
    if all(fit.pitch != PITCH for fit in fits):
        fits.append(_Fit(0, PITCH, tuple(_best_line(lines, PITCH) for lines in both)))
    grids = [
        Grid(Axis.through(x, pitch, width), Axis.through(y, pitch, height))
        for _, pitch, (x, y) in fits
        if SMALLEST_PITCH <= pitch <= LARGEST_PITCH
    ]
    return [grid for grid in grids if grid.across.cells and grid.down.cells]


def refitted(grid: Grid, both: tuple[Lines, Lines], opened: np.ndarray) -> Grid:
    """Fit the grid again to the lines beside open cells. One line of a distant button can skew the first fit."""
    near = []
    for axis, lines, used in zip(grid, both, (opened.any(axis=0), opened.any(axis=1)), strict=True):
        middles = axis.places(np.array([SIDE / 2]))[used]
        beside = (abs(lines.places - middles) < 0.7 * axis.pitch).any(axis=0)
        if not beside.any():
            return grid
        near.append(Lines(lines.places[beside], lines.weights[beside]))
    _, pitch, (x, y) = _fitted((near[0], near[1]), grid.across.pitch)
    return Grid(Axis.through(x, pitch, grid.across.pixels), Axis.through(y, pitch, grid.down.pixels))


def _periods(both: tuple[Lines, Lines]) -> np.ndarray:
    span = max(np.ptp(lines.places) for lines in both)
    if span < SMALLEST_PITCH:
        return np.zeros(0)
    frequencies = np.arange(1 / LARGEST_PITCH, 1 / SMALLEST_PITCH, 1 / (12 * span))
    power = np.sum([abs(_spectrum(lines, frequencies)) for lines in both], axis=0)
    peaks = 1 + np.flatnonzero((power[1:-1] >= power[:-2]) & (power[1:-1] > power[2:]))
    return 1 / frequencies[peaks[np.argsort(-power[peaks])[:_PITCHES_FITTED]]]


def _spectrum(lines: Lines, frequencies: np.ndarray) -> np.ndarray:
    return (np.exp(2j * np.pi * frequencies[:, None] * lines.places) * lines.weights).sum(axis=1)


def _fitted(both: tuple[Lines, Lines], pitch: float) -> _Fit:
    """Fit a grid by least squares. Each round gives less weight to lines off the grid, such as those of panels."""
    anchors = [_best_line(lines, pitch) for lines in both]
    for slack in (3, 2, 1, 1):
        covariance = variance = furthest = 0.0
        centres = []
        for lines, anchor in zip(both, anchors, strict=True):
            numbers = np.rint((lines.places - anchor) / pitch)
            weights = lines.weights * _closeness(lines.places - anchor, pitch, slack) + 1e-12
            number, place = (weights @ numbers / weights.sum(), weights @ lines.places / weights.sum())
            covariance += weights @ ((numbers - number) * (lines.places - place))
            variance += weights @ (numbers - number) ** 2
            furthest = max(furthest, abs(numbers - number)[weights >= 0.1 * weights.max()].max())
            centres.append((number, place))
        if furthest >= 0.25:
            pitch = float(np.clip(covariance / variance, 0.9 * pitch, 1.1 * pitch))
        # Zooms are whole percentages as a rule, which pins the pitch of a small board in a large picture.
        rounded = round(pitch / _ONE_PERCENT_OF_ZOOM) * _ONE_PERCENT_OF_ZOOM
        if abs(rounded - pitch) * furthest < 0.25:
            pitch = rounded
        anchors = [place + (round(number) - number) * pitch for number, place in centres]
    explained = sum(
        lines.weights @ _closeness(lines.places - anchor, pitch, 1)
        for lines, anchor in zip(both, anchors, strict=True)
    )
    # Half the true pitch explains the same lines, so the larger is favoured.
    return _Fit(float(explained * pitch**0.15), pitch, tuple(anchors))


def _best_line(lines: Lines, pitch: float) -> float:
    support = (_closeness(lines.places[:40, None] - lines.places, pitch, 3) * lines.weights).sum(axis=1)
    return float(lines.places[support.argmax()])


def _closeness(distances: np.ndarray, pitch: float, slack: float) -> np.ndarray:
    """Return 1 for a distance that is a whole number of pitches, falling to 0 for one that is far from it."""
    misses = (distances + pitch / 2) % pitch - pitch / 2
    return np.exp(-0.5 * (misses / (slack * (0.5 + 0.01 * pitch))) ** 2)
