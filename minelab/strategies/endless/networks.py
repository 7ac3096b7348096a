"""What a guess is worth. Two quick networks sift the cells, and two more judge those that are left.

A guess's *index* is the points that it earns for each life that it costs: those of its blast, and those of the
(1 - risk) / risk safe guesses like it that come with each blast. There is one for each *mood*, bold and cautious.
Its *surplus* is what it earns beyond the price of the share of a life that it costs. Guesses are ranked by *merit*: the
price plus the surplus if there is any, and otherwise the index.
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

BOLD, CAUTIOUS, MOODS = range(3)


# Each row begins with that of the network before it, so one array serves a cell from its glance to its numbers.
_GLANCE_ROW = feature_row(*GLANCE)
_SURVEYED = (*GLANCE, *SURVEY, ("rough_blast", BLAST))
_SURVEY_ROW = feature_row(*_SURVEYED)
_BLASTED = (*_SURVEYED, *IF_MINE, ("blast", BLAST))
_MINE_ROW = feature_row(*_BLASTED)
SAFE_ROW = feature_row(*_BLASTED, *IF_SAFE)


class Policy(NamedTuple):
    """Outputs are logarithms of points, in each mood. A sieve gives those for a mine, then those for a safe cell."""

    glance: Annotated[Network, _GLANCE_ROW]
    survey: Annotated[Network, _SURVEY_ROW]
    mine: Annotated[Network, _MINE_ROW]
    safe: Annotated[Network, SAFE_ROW]  # given the number that the cell shows


FEATURES = {name: feature_names(*hint.__metadata__) for name, hint in Policy.__annotations__.items()}

_GLANCE, _SURVEY = Policy._fields.index("glance"), Policy._fields.index("survey")
_MINE, _SAFE = Policy._fields.index("mine"), Policy._fields.index("safe")
_SURVEY_WIDTH, _BLAST_WIDTH = len(FEATURES["survey"]), len(feature_names(BLAST))
_LEAST_RISK = 1e-3  # keeps indices small enough for ties to mean something


class GuessEvaluator(NamedTuple):
    shapes: np.ndarray  # [network]: its numbers of features, outputs and units
    limits: np.ndarray  # [network, feature, low or high]
    weights: np.ndarray  # [network, feature or bias, unit]; the first units are the outputs' linear parts
    outputs: np.ndarray  # [network, output, unit]
    units: np.ndarray
    begun: np.ndarray  # the units after the features of `mine_row`, which all of a cell's numbers share
    density: float
    discounts: np.ndarray  # [mood]: what the points of a safe guess count for
    prices: np.ndarray  # [mood]: of a life
    floors: np.ndarray  # [mood]: a cell passes a sieve if an index reaches its floor
    binding: np.ndarray  # [mood]: a sieve's index under this one is never raised by a later network
    # What it last judged:
    mine_row: np.ndarray
    safe_rows: np.ndarray  # one for each number that the cell could show; the others have no chance
    points: np.ndarray  # [mine or safe, mood]
    indices: np.ndarray  # [mood]
    merits: np.ndarray  # [mood]


def new_judge(policy: Policy, density: float) -> GuessEvaluator:
    """With no discounts, prices or floors."""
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
    prices, floors, binding, indices, merits = np.zeros((5, MOODS))
    points = np.zeros((2, MOODS))
    return GuessEvaluator(
        *networks, density, np.ones(MOODS), prices, floors, binding, *rows, points, indices, merits
    )


@subroutine
def _add_features(
    evaluator: GuessEvaluator, net: int, row: np.ndarray, first: int, start: np.ndarray, units: np.ndarray
) -> None:
    """Set the units to `start` plus the network's features from `first`, as far as the row holds them."""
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
    """Leave a network's points in the first units."""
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
def _rate(evaluator: GuessEvaluator, mood: int, mine: float, safe: float, risk: float) -> None:
    """Keep these points, with their index and merit, unless a lower index is binding."""
    index = mine + evaluator.discounts[mood] * safe * ((1 - risk) / max(risk, _LEAST_RISK))
    if evaluator.indices[mood] >= min(index, evaluator.binding[mood]):
        evaluator.points[0, mood], evaluator.points[1, mood], evaluator.indices[mood] = mine, safe, index
        evaluator.merits[mood] = index - max(index - evaluator.prices[mood], 0.0) * (
            1 - max(risk, _LEAST_RISK)
        )


@inline
def _passes(evaluator: GuessEvaluator, sieve: int, risk: float) -> bool:
    _run(evaluator, sieve)
    passes = False
    for mood in range(MOODS):
        _rate(evaluator, mood, float(evaluator.units[mood]), float(evaluator.units[MOODS + mood]), risk)
        passes |= evaluator.indices[mood] >= evaluator.floors[mood]
    return passes


@subroutine
def sift(evaluator: GuessEvaluator, near: View, cell: int, open_ground: float) -> bool:
    """Whether a cell passes both sieves, which are fitted to overrate it. The view is that of its block."""
    window, at, row = near.window, place(cell), evaluator.mine_row.view(_MINE_ROW)[0]
    for mood in range(MOODS):
        evaluator.indices[mood] = math.inf
    glance(window, at, evaluator.density, open_ground, row)
    if not _passes(evaluator, i64(_GLANCE), window.risk[at]):
        return False
    survey(window, near.layouts, at, row)
    follow_blast(near, at, evaluator.mine_row[_SURVEY_WIDTH - _BLAST_WIDTH : _SURVEY_WIDTH])
    return _passes(evaluator, i64(_SURVEY), window.risk[at])


@subkernel
def judge_closely(known: Known, evaluator: GuessEvaluator, wide: View, cell: int) -> None:
    """The cell has just been sifted."""
    window, shared = wide.window, evaluator.mine_row
    if_mine(known, window, wide.layouts, cell, evaluator.density, shared.view(_MINE_ROW)[0])
    follow_blast(wide, place(cell), shared[-_BLAST_WIDTH:])
    _run(evaluator, i64(_MINE))
    points = np.zeros((2, MOODS))
    for mood in range(MOODS):
        points[0, mood] = evaluator.units[mood]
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
        for mood in range(MOODS):
            points[1, mood] += named[n].chance * evaluator.units[mood]
    for mood in range(MOODS):
        _rate(evaluator, mood, points[0, mood], points[1, mood], window.risk[place(cell)])
