"""The deep look-ahead. It plays on from a guess along every likely line: each number that the guess could show,
the cells that this proves safe, their numbers, and the guesses after those. Each line's chance is exact.
"""

import math
from typing import NamedTuple

import numpy as np

from minelab.cells import HIDDEN, MINE, UNREAD
from minelab.kernels.addressing import around
from minelab.kernels.jit import SPENT, i64, inline, kernel, subkernel, subroutine
from minelab.kernels.records import record
from minelab.solver.state.arrays import UNDECIDED, Known, learn
from minelab.solver.state.reduction import reduce
from minelab.strategies.network import Network, feature_names, feature_row
from minelab.strategies.walled.features import FEATURES, undecided_cells
from minelab.strategies.walled.fifty_fifties import AVOIDED, INSIDE, exposure
from minelab.strategies.walled.outlook import OUTLOOK, describe_outlook
from minelab.strategies.walled.rollout_policy import rollout_guess
from minelab.strategies.walled.trial import copy_known, survey

# Given that the candidate is safe. `end` is a mean over the lines that survive, and the rest are sums over all.
_ROW = feature_row(("end", OUTLOOK), "survival", "guesses", "risked", "risked_in_5050s", "avoided_5050s")
DEEP_FEATURES = (*FEATURES, *feature_names(_ROW))
_COUNT, _OUTLOOK_COUNT = len(feature_names(_ROW)), len(feature_names(OUTLOOK))

_GUESSING = 3.0  # a later guess is made only on a line this many times as likely as the least
_NEGLIGIBLE = 0.1  # numbers less likely than this share of the least are counted in with the last one tried
_CANDIDATES, _LEAST_5050 = 3, 0.012  # of a later guess
_DEEPEST = 24
_MOST_WORK = 100_000_000

# A cell that is being opened. Its numbers are tried from their mean outward.
_STEP = record(
    ("cell", "i8"),
    ("fewest", "i8"),
    ("most", "i8"),
    ("below", "i8"),  # the next number on that side of the mean
    ("above", "i8"),
    ("expected", "f8"),
    ("chance", "f8"),
    ("left", "f8"),  # of that chance, for the numbers not yet tried
    ("log_unit", "f8"),  # so many layouts make a chance of 1
)
_CELLS, _MARKS, _FRONTIER = range(3)


class _Line(NamedTuple):
    """The position at the end of the line being followed, and those before each of its steps."""

    known: Known
    frontier: np.ndarray  # the cells beside a clue
    steps: np.ndarray
    planes: np.ndarray  # [step, cells or marks or frontier, cell]
    tallies: np.ndarray


@inline
def _copy(source: np.ndarray, target: np.ndarray) -> None:
    for i in range(len(source)):
        target[i] = source[i]


@subroutine
def _begin_step(line: _Line, depth: int, cell: int, chance: float, log_layouts: float) -> None:
    """`log_layouts` counts those in which the cell is safe."""
    known, step = line.known, line.steps[depth]
    _copy(known.cells, line.planes[depth, _CELLS])
    _copy(known.marks, line.planes[depth, _MARKS])
    _copy(line.frontier, line.planes[depth, _FRONTIER])
    _copy(known.tally, line.tallies[depth])
    step.fewest = step.most = 0
    step.expected = 0.0
    for other in around(known.tiles, known.stride, cell):
        risk = known.risk[other]
        step.fewest, step.most, step.expected = (
            step.fewest + (risk == 1),
            step.most + (risk > 0),
            step.expected + risk,
        )
    step.cell, step.below = cell, int(step.expected + 1e-9)
    step.above, step.log_unit = step.below + 1, log_layouts - math.log(chance)
    step.chance = step.left = chance


@subroutine
def _show_next_number(line: _Line, depth: int) -> bool:
    """Go back to before the step, and open its cell. False if it has shown every number."""
    known, step = line.known, line.steps[depth]
    if step.below >= step.fewest and (
        step.above > step.most or 2 * step.expected < step.below + step.above + 1e-9
    ):
        number, step.below = step.below, step.below - 1
    elif step.above <= step.most:
        number, step.above = step.above, step.above + 1
    else:
        return False
    _copy(line.planes[depth, _CELLS], known.cells)
    _copy(line.planes[depth, _MARKS], known.marks)
    _copy(line.planes[depth, _FRONTIER], line.frontier)
    _copy(line.tallies[depth], known.tally)
    known.to_reduce[0] = known.to_process[0] = known.to_count[0] = known.found[0] = 0
    learn(known, step.cell, number)
    for other in around(known.tiles, known.stride, step.cell):
        line.frontier[other] = 1
    return True


@subroutine
def _take_in_proofs(known: Known, cells: np.ndarray) -> None:
    for cell in cells:
        risk = known.risk[np.uint64(cell)]
        if (risk == 0 or risk == 1) and known.cells[np.uint64(cell)] == HIDDEN:
            learn(known, cell, i64(MINE if risk else UNREAD))
    reduce(known)


@subkernel
def _follow_lines(
    line: _Line,
    trial: Known,
    undecided: np.ndarray,
    network: Network,
    least: float,
    features: np.ndarray,
    meter: np.ndarray,
) -> bool:
    """Depth first from the line's one step. False if that is too hard."""
    known, depth = line.known, i64(0)
    row, outlook = features.view(_ROW)[0], np.empty(_OUTLOOK_COUNT, np.float64)
    while depth >= 0:
        step = line.steps[depth]
        if not step.left:
            depth -= 1
            continue
        meter[SPENT] += 4 * len(known.cells)
        if meter[SPENT] > _MOST_WORK or not _show_next_number(line, depth):
            return False
        log_layouts = survey(known, meter)
        chance = math.exp(log_layouts - step.log_unit)
        if not chance:
            continue
        if step.left - chance < min(_NEGLIGIBLE * least, 0.05 * step.chance):
            chance = step.left
        step.left -= chance
        _take_in_proofs(known, undecided)
        useful, cell = describe_outlook(
            known, log_layouts, undecided, line.frontier, outlook.view(OUTLOOK)[0]
        )
        goes_on = depth + 1 < _DEEPEST and known.tally[UNDECIDED] > 0
        # With several safe cells in hand, little that the next number shows will matter.
        if not (goes_on and chance > least * (useful or _GUESSING)):
            row.survival += chance
            for i in range(_OUTLOOK_COUNT):
                features[i] += chance * outlook[i]
            continue
        if not useful:
            shares = exposure(known, trial, log_layouts, _LEAST_5050, meter)
            cell = rollout_guess(known, trial, log_layouts, shares, network, i64(_CANDIDATES), meter)
            risk, inside, avoided = known.risk[cell], shares[cell, INSIDE], shares[cell, AVOIDED]
            row.guesses += chance
            row.risked += chance * risk
            row.risked_in_5050s += chance * inside
            row.avoided_5050s += chance * avoided
            # Lines that end before a 50/50 would lose as much by it, so that loss is not counted.
            chance *= min(max((1 - risk + inside) * (1 + avoided), 0.01), 1.0)
            log_layouts += math.log(1 - risk)
        depth += 1
        _begin_step(line, depth, cell, chance, log_layouts)
    for i in range(_OUTLOOK_COUNT):
        features[i] /= row.survival
    row.survival = math.log(row.survival)
    return True


@kernel
def follow(
    known: Known,
    ahead: Known,
    trial: Known,
    log_layouts: float,
    cells: np.ndarray,
    network: Network,
    least: float,
) -> np.ndarray:
    """For each cell, what DEEP_FEATURES adds to FEATURES, from the lines whose chance is over `least`.

    There are no rows if that is too hard. `known` is surveyed, and the next two are room to work.
    """
    size, meter = len(known.cells), np.zeros(2, np.int64)
    planes, tallies = (
        np.empty((_DEEPEST, 3, size), np.uint8),
        np.empty((_DEEPEST, len(known.tally)), np.int64),
    )
    line = _Line(ahead, np.empty(size, np.uint8), np.empty(_DEEPEST, _STEP), planes, tallies)
    undecided, frontier = undecided_cells(known)
    features = np.zeros((len(cells), _COUNT), np.float64)
    for c, cell in enumerate(cells):
        copy_known(known, ahead)
        _copy(known.risk, ahead.risk)
        _copy(frontier, line.frontier)
        _begin_step(line, i64(0), cell, 1.0, log_layouts + math.log(1 - known.risk[cell]))
        if not _follow_lines(line, trial, undecided, network, least, features[c], meter):
            return features[:0]
    return features
