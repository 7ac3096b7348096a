"""These kernels estimate what a guess is worth.

Two quick networks, the *filters*, discard most cells. Two larger networks evaluate the cells that are left.

A guess's *index* is the points that it earns for each life that it costs. Those are the points of its blast,
and of the (1 - risk) / risk safe guesses like it that come with each blast. There is one index for each
*mode* of play, bold and cautious.

A guess costs a share of a life, and a life has a *price* in points. The guess's *surplus* is what it earns
beyond that cost. Guesses are ranked by *merit*, which is the price plus the surplus if there is a surplus,
and otherwise the index.
"""

import math
from typing import Annotated, NamedTuple

import numpy as np

from minelab.kernels.jit import i64, inline, subkernel, subroutine
from minelab.solver.state.arrays import Known
from minelab.strategies.endless.features.blast import BLAST, follow_blast
from minelab.strategies.endless.features.look_ahead import IF_MINE, IF_SAFE, if_mine, if_safe
from minelab.strategies.endless.features.surroundings import GLANCE, SURVEY, glance, survey
from minelab.strategies.endless.features.view import View
from minelab.strategies.endless.window import place
from minelab.strategies.network import Network, feature_names, feature_row

BOLD, CAUTIOUS, MODES = range(3)


# Each network's row begins with the row of the network before it, so one array serves all four.
_GLANCE_ROW = feature_row(*GLANCE)
_SURVEYED = (*GLANCE, *SURVEY, ("rough_blast", BLAST))
_SURVEY_ROW = feature_row(*_SURVEYED)
_BLASTED = (*_SURVEYED, *IF_MINE, ("blast", BLAST))
_MINE_ROW = feature_row(*_BLASTED)
SAFE_ROW = feature_row(*_BLASTED, *IF_SAFE)


class Policy(NamedTuple):
    """A Policy holds the four networks. Their outputs are logarithms of points, one for each mode.

    A filter has two sets of outputs: first those for a mine, and then those for a safe cell.
    """

    glance: Annotated[Network, _GLANCE_ROW]
    survey: Annotated[Network, _SURVEY_ROW]
    mine: Annotated[Network, _MINE_ROW]
    safe: Annotated[Network, SAFE_ROW]  # This network is also given the number that the cell shows.


FEATURES = {name: feature_names(*hint.__metadata__) for name, hint in Policy.__annotations__.items()}

_GLANCE, _SURVEY = Policy._fields.index("glance"), Policy._fields.index("survey")
_MINE, _SAFE = Policy._fields.index("mine"), Policy._fields.index("safe")
_SURVEY_WIDTH, _BLAST_WIDTH = len(FEATURES["survey"]), len(feature_names(BLAST))
_LEAST_RISK = 1e-3  # This keeps indices small enough for ties to be detected.


class GuessEvaluator(NamedTuple):
    """A GuessEvaluator holds a Policy in arrays that kernels can run, and the result of its latest evaluation."""

    shapes: np.ndarray  # For each network, this gives its numbers of features, outputs and units.
    limits: np.ndarray  # This is indexed by [network, feature, low or high].
    # This is indexed by [network, feature or bias, unit]. The first units are the outputs' linear parts.
    weights: np.ndarray
    outputs: np.ndarray  # This is indexed by [network, output, unit].
    units: np.ndarray
    # This holds the units after the features of `mine_row`, which all of a cell's numbers share.
    begun: np.ndarray
    density: float
    discounts: np.ndarray  # For each mode, the points of a safe guess are multiplied by this.
    prices: np.ndarray  # For each mode, this is the price of a life.
    floors: np.ndarray  # A cell passes a filter if its index reaches this floor in some mode.
    binding: np.ndarray  # For each mode, a later network never raises a filter's index that is under this.
    # The remaining fields hold the latest evaluation.
    mine_row: np.ndarray
    # There is a row for each number that the cell could show. Unused rows have a chance of 0.
    safe_rows: np.ndarray
    points: np.ndarray  # This is indexed by [mine or safe, mode].
    indices: np.ndarray  # This and the next have an element for each mode.
    merits: np.ndarray


def new_evaluator(policy: Policy, density: float) -> GuessEvaluator:
    """Pack a policy into a GuessEvaluator that has no discounts, prices or floors yet."""
    shapes = np.array([(*net.linear.shape, len(net.offset) + len(net.bias)) for net in policy])
    features, heads, units = shapes.max(axis=0)
    limits = np.zeros((len(policy), features, 2))
    weights = np.zeros((len(policy), features + 1, units), np.float32)
    outputs = np.zeros((len(policy), heads, units), np.float32)
    for i, (net, (width, heads, count)) in enumerate(zip(policy, shapes, strict=True)):
        limits[i, :width] = np.column_stack([net.low, net.high])
        weights[i, :width, :count] = np.hstack([net.linear, net.hidden])
        weights[i, width, :count] = np.hstack([net.offset, net.bias])
        outputs[i, :heads, heads:count] = net.output.T
    networks = shapes, limits, weights, outputs, np.zeros(units, np.float32), np.zeros(units, np.float32)
    rows = np.zeros(len(FEATURES["mine"])), np.zeros((9, len(FEATURES["safe"])))
    prices, floors, binding, indices, merits = np.zeros((5, MODES))
    points = np.zeros((2, MODES))
    return GuessEvaluator(
        *networks, density, np.ones(MODES), prices, floors, binding, *rows, points, indices, merits
    )


@subroutine
def _add_features(
    evaluator: GuessEvaluator, net: int, row: np.ndarray, first: int, start: np.ndarray, units: np.ndarray
) -> None:
    """Set the units to `start` plus the weighted features from number `first` on, as far as the row holds them."""
    weights, limits, count = (
        evaluator.weights[net],
        evaluator.limits[net],
        np.uint64(evaluator.shapes[net, 2]),
    )
    for unit in range(count):
        units[unit] = start[unit]
    for i in range(np.uint64(first), np.uint64(min(evaluator.shapes[net, 0], len(row)))):
        value = np.float32(min(max(row[i], limits[i, 0]), limits[i, 1]))
        for unit in range(count):
            units[unit] += value * weights[i, unit]


@inline
def _begin(evaluator: GuessEvaluator, net: int, units: np.ndarray) -> None:
    _add_features(
        evaluator, net, evaluator.mine_row, i64(0), evaluator.weights[net, evaluator.shapes[net, 0]], units
    )


@subroutine
def _finish(evaluator: GuessEvaluator, net: int) -> None:
    """Apply a network's output layer, and leave the resulting points in the first units."""
    units, heads, count = (
        evaluator.units,
        np.uint64(evaluator.shapes[net, 1]),
        np.uint64(evaluator.shapes[net, 2]),
    )
    for head in range(heads):
        output, total = evaluator.outputs[net, head], units[head]
        for unit in range(heads, count):
            total += max(units[unit], np.float32(0)) * output[unit]
        units[head] = math.exp(total)


@inline
def _run(evaluator: GuessEvaluator, net: int) -> None:
    _begin(evaluator, net, evaluator.units)
    _finish(evaluator, net)


@inline
def _rate(evaluator: GuessEvaluator, mode: int, mine: float, safe: float, risk: float) -> None:
    """Store these points with their index and merit, unless an earlier and lower index is binding."""
    index = mine + evaluator.discounts[mode] * safe * ((1 - risk) / max(risk, _LEAST_RISK))
    if evaluator.indices[mode] >= min(index, evaluator.binding[mode]):
        evaluator.points[0, mode], evaluator.points[1, mode], evaluator.indices[mode] = mine, safe, index
        evaluator.merits[mode] = index - max(index - evaluator.prices[mode], 0.0) * (
            1 - max(risk, _LEAST_RISK)
        )


@inline
def _passes(evaluator: GuessEvaluator, net: int, risk: float) -> bool:
    _run(evaluator, net)
    passes = False
    for mode in range(MODES):
        _rate(evaluator, mode, float(evaluator.units[mode]), float(evaluator.units[MODES + mode]), risk)
        passes |= evaluator.indices[mode] >= evaluator.floors[mode]
    return passes


@subroutine
def passes_filters(evaluator: GuessEvaluator, near: View, cell: int, open_ground: float) -> bool:
    """Return whether a cell passes both filters, which are fitted to overrate cells.

    `near` is its block's view.
    """
    window, at, row = near.window, place(cell), evaluator.mine_row.view(_MINE_ROW)[0]
    for mode in range(MODES):
        evaluator.indices[mode] = math.inf
    glance(window, at, evaluator.density, open_ground, row)
    if not _passes(evaluator, i64(_GLANCE), window.risk[at]):
        return False
    survey(window, near.layouts, at, row)
    follow_blast(near, at, evaluator.mine_row[_SURVEY_WIDTH - _BLAST_WIDTH : _SURVEY_WIDTH])
    return _passes(evaluator, i64(_SURVEY), window.risk[at])


@subkernel
def evaluate_closely(known: Known, evaluator: GuessEvaluator, wide: View, cell: int) -> None:
    """Evaluate a cell with the networks for a mine and for each number.

    It must have just passed the filters.
    """
    window, shared = wide.window, evaluator.mine_row
    if_mine(known, window, wide.layouts, cell, evaluator.density, shared.view(_MINE_ROW)[0])
    follow_blast(wide, place(cell), shared[-_BLAST_WIDTH:])
    _run(evaluator, i64(_MINE))
    points = np.zeros((2, MODES))
    for mode in range(MODES):
        points[0, mode] = evaluator.units[mode]
    rows, named = evaluator.safe_rows, evaluator.safe_rows.view(SAFE_ROW)[:, 0]
    numbers = if_safe(known, window, cell, evaluator.density, named)
    for n in range(numbers, len(rows)):
        named[n].chance = 0.0
    _begin(evaluator, i64(_SAFE), evaluator.begun)
    for n in range(numbers):
        for i in range(len(shared)):
            rows[n, i] = shared[i]
        _add_features(evaluator, i64(_SAFE), rows[n], len(shared), evaluator.begun, evaluator.units)
        _finish(evaluator, i64(_SAFE))
        for mode in range(MODES):
            points[1, mode] += named[n].chance * evaluator.units[mode]
    for mode in range(MODES):
        _rate(evaluator, mode, points[0, mode], points[1, mode], window.risk[place(cell)])
