"""This module chooses the next click of `Player(clicks="fewest")`. A small network scores each safe click."""

from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

import numpy as np

from minelab.cells import FLAG, HIDDEN, MINE, UNREAD, WALL, Cell, as_cells
from minelab.clicks.estimates import FLAGGED, MINED, OPENED, OUTSIDE, SAFE, UNSURE
from minelab.clicks.features import FEATURES, describe_clicks
from minelab.clicks.problem import Area, area_of
from minelab.kernels.addressing import around
from minelab.kernels.jit import i64, kernel
from minelab.solver.methods import update_risks
from minelab.solver.state.arrays import Known
from minelab.solver.state.knowledge import Knowledge
from minelab.strategies.network import fitted

NETWORK = "clicks"
_REACH = 7  # A click's features depend on no cell that is further than this from a safe one.
# A step looks at this many safe cells at most, so that its cost does not grow with the board.
_MOST_SAFE = 64


class Click(NamedTuple):
    """A Click opens a safe cell, or chords on an open number."""

    cell: Cell
    is_chord: bool
    flags: tuple[Cell, ...]  # These proved mines must be flagged before the chord.


def next_click(
    knowledge: Knowledge, safe: Collection[Cell], codes_of: Callable[[Iterable[Cell]], list[int]]
) -> Click:
    """Return the click that is expected to lead to the fewest clicks in the whole game.

    `safe` has the cells that are proved safe and are still closed, and `codes_of` reads cells of the board.
    """
    plane, known = knowledge.plane, knowledge.known
    starts = np.array(plane.indices(sorted(safe)[:_MOST_SAFE]), np.int64)
    area = _area_around(known, starts)
    # Counting may prove more cells. They are left for the solver's next step, so the states are read first.
    states = states_in(known, area)
    update_risks(knowledge, carefully=False)
    risks = risks_in(known, area, knowledge.interior_risk)
    is_offered = np.isin(area.cells, starts)
    mines = np.flatnonzero(states == MINED)
    mine_cells = as_cells(*plane.coordinates(area.cells[mines]))
    states[mines[np.isin(codes_of(mine_cells), (FLAG, MINE))]] = FLAGGED
    places, features = describe_clicks(area.near, states, risks)
    scores = fitted(NETWORK, FEATURES)(features)
    chords_to_offered = (states[places] == OPENED) & is_offered[area.near[places]].any(axis=1)
    place = places[np.where(is_offered[places] | chords_to_offered, scores, -np.inf).argmax()]
    is_chord = bool(states[place] == OPENED)
    flags = [other for other in area.near[place] if is_chord and states[other] == MINED]
    cell, *flag_cells = as_cells(*plane.coordinates(area.cells[[place, *flags]]))
    return Click(cell, is_chord, tuple(flag_cells))


@kernel
def states_in(known: Known, area: Area) -> np.ndarray:
    """Return what the solver knows of an area's cells, as `describe_clicks` takes it. No mine is FLAGGED yet."""
    states = np.full(len(area.cells), OUTSIDE, np.uint8)
    for place in range(1, len(states)):
        code = known.cells[area.cells[place]]
        states[place] = (
            UNSURE if code == HIDDEN else MINED if code == MINE else SAFE if code == UNREAD else OPENED
        )
    return states


@kernel
def risks_in(known: Known, area: Area, interior_risk: float) -> np.ndarray:
    """Return the risks of an area's undecided cells at the last count, as `describe_clicks` takes them."""
    risks = np.zeros(len(area.cells))
    for place in range(1, len(risks)):
        cell = area.cells[place]
        if known.cells[cell] == HIDDEN:
            risks[place] = (
                known.risk[cell] if known.risk[cell] > 0 else -interior_risk if interior_risk > 0 else 0.0
            )
    return risks


@kernel
def _area_around(known: Known, starts: np.ndarray) -> Area:
    """Return the area of the cells that are at most _REACH steps from these."""
    cells, seen, first = list(starts), set(starts), 0
    for _ in range(_REACH):
        first, ring = len(cells), cells[first:]
        for cell in ring:
            for other in around(known.links, known.stride, cell):
                if known.cells[other] != WALL and i64(other) not in seen:
                    seen.add(i64(other))
                    cells.append(i64(other))
    return area_of(np.sort(np.array(cells)), known.links, known.stride)
