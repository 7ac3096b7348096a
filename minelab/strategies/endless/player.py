"""Chooses between the frontier's best guess and a click far away."""

import json
from collections.abc import Iterator
from functools import cache
from itertools import count
from typing import NamedTuple

import numpy as np

from minelab.addressing import ALL_BLOCKS
from minelab.board import POINTS_A_LIFE, Standing
from minelab.cells import HIDDEN, Cell, Region
from minelab.solver.knowledge import Knowledge
from minelab.strategies.base import Columns
from minelab.strategies.endless.features import FEATURES
from minelab.strategies.endless.ranking import BLOCKS, Judge, Ranking, appraise, best_nearby
from minelab.strategies.endless.window import new_window
from minelab.strategies.network import FOLDER, Network, fitted
from minelab.strategies.safest import nearest_interior

FAR_SPACING, FAR_CLEARANCE = 64, 44
FEW_LIVES = 8  # with more, there is no need for caution
SURE_POINTS = 500  # most blasts give this many, and so win back a last life that is this near
_MOST_CANDIDATES = 20


class Policy(NamedTuple):
    """The two lists have a number for many lives, for few, and for the last one."""

    blast: Network  # the logarithm of the points that follow a mine
    safe: Network  # and a safe guess
    blast_shares: tuple[float, ...]
    far_margins: tuple[float, ...]  # the frontier must beat a far click's index by this factor


@cache
def fitted_policy() -> Policy:
    caution = json.loads((FOLDER / "endless-caution.json").read_text("utf-8"))
    networks = fitted("endless-blast"), fitted("endless-safe")
    return Policy(*networks, tuple(caution["blast_shares"]), tuple(caution["far_margins"]))


class EndlessPlayer:
    """For one game. What it keeps between guesses only saves work: each choice follows from the board alone."""

    def __init__(self, policy: Policy, density: float, far_clicks: bool, cautious: bool) -> None:
        self.judge, self.window = _judge(policy, density, far_clicks), new_window()
        self.ranking = _ranking(1, len(policy.blast_shares))
        self._policy, self._cautious = policy, cautious
        self._far_cells = _lattice()
        self._far_cell = next(self._far_cells)

    def choose(self, knowledge: Knowledge, standing: Standing) -> tuple[Cell, str]:
        known, caution = knowledge.known, self._caution(standing)
        if len(self.ranking.stale) < len(known.tiles):
            before, self.ranking = self.ranking, _ranking(len(known.tiles), self.ranking.by_tile.shape[1])
            for old, new in zip(before, self.ranking, strict=True):
                new[: len(old)] = old
        cell, index = best_nearby(known, self.judge, self.window, self.ranking, caution)
        if self.judge.beyond_frontier and index < self.far_index(knowledge, caution):
            return self.next_far_cell(
                knowledge
            ), "untouched ground pays more for a life than the frontier does"
        if cell < 0:
            return nearest_interior(knowledge), "there is no frontier"
        return knowledge.plane.cell(cell), "it earns the most points for each life that it costs"

    def candidates(self, knowledge: Knowledge, standing: Standing, chosen: Cell) -> Columns:
        """The chosen cell, then the best others of the most promising tiles."""
        self.choose(knowledge, standing)
        known, plane, caution = knowledge.known, knowledge.plane, self._caution(standing)
        tiles = np.argsort(-self.ranking.by_tile[:, caution], kind="stable")[:4]
        frontier = (known.cells.reshape(len(known.tiles), -1)[tiles] == HIDDEN) & (
            known.risk.reshape(len(known.tiles), -1)[tiles] > 0
        )
        rows, within = np.nonzero(frontier)
        others = {plane.cell(index) for index in (tiles[rows] * frontier.shape[1] + within).tolist()} - {
            chosen
        }
        scored = [
            (
                *cell,
                knowledge.risk(cell),
                *self.appraise(knowledge, cell, caution),
            )
            for cell in [chosen, *sorted(others)]
        ]
        scored[1:] = sorted(scored[1:], key=lambda row: -row[-1])[: _MOST_CANDIDATES - 1]
        names = ("x", "y", "risk", "points_if_mine", "points_if_safe", "score")
        return dict(zip(names, map(np.array, zip(*scored, strict=True)), strict=True))

    def appraise(self, knowledge: Knowledge, cell: Cell, caution: int = 0) -> tuple[float, float, float]:
        """After `choose`: the points if it is a mine and if it is safe, and its index. Sets `judge.row`."""
        return appraise(
            knowledge.known, self.judge, self.window, self.ranking, knowledge.plane.index(cell), caution
        )

    def keep_to_frontier(self) -> bool:
        changed, self.judge = self.judge.beyond_frontier, self.judge._replace(beyond_frontier=False)
        self.ranking.stale[:] = ALL_BLOCKS
        return changed

    def _caution(self, standing: Standing) -> int:
        if standing.lives is None or standing.lives > FEW_LIVES or not self._cautious:
            return 0
        missing = POINTS_A_LIFE - (standing.score or 0) % POINTS_A_LIFE
        return 2 if standing.lives == 1 and missing > SURE_POINTS else 1

    def far_index(self, knowledge: Knowledge, caution: int) -> float:
        return (
            self._policy.far_margins[caution]
            * appraise(knowledge.known, self.judge, self.window, self.ranking, 0, caution)[2]
        )

    def next_far_cell(self, knowledge: Knowledge) -> Cell:
        """Ground never becomes untouched again, so the search goes on from where it last stopped."""
        plane, known = knowledge.plane, knowledge.known
        while (
            plane.window(known.cells, Region(*self._far_cell, 1, 1).grown(FAR_CLEARANCE), HIDDEN) != HIDDEN
        ).any():
            self._far_cell = next(self._far_cells)
        return self._far_cell


def _lattice() -> Iterator[Cell]:
    """The points of a lattice, in square rings around the start."""
    for ring in count():
        points = (point for point in Region(0, 0, 1, 1).grown(ring).cells() if max(map(abs, point)) == ring)
        for i, j in sorted(points, key=lambda point: point[0] ** 2 + point[1] ** 2):
            yield i * FAR_SPACING, j * FAR_SPACING


def _ranking(tiles: int, cautions: int) -> Ranking:
    counts = np.zeros((2, tiles, BLOCKS), np.uint8)
    scores = np.zeros((tiles, BLOCKS, cautions)), np.zeros((tiles, cautions))
    return Ranking(*scores, counts[0], counts[1], np.zeros(tiles, np.uint16))


def _judge(policy: Policy, density: float, beyond_frontier: bool) -> Judge:
    blast, safe = policy.blast, policy.safe
    limits = np.array([np.maximum(blast.low, safe.low), np.minimum(blast.high, safe.high)], np.float64)
    weights = np.column_stack([blast.linear, safe.linear, blast.hidden, safe.hidden])
    weights = np.vstack([weights, np.concatenate([[blast.offset, safe.offset], blast.bias, safe.bias])])
    outputs = np.zeros((2, weights.shape[1]))
    outputs[0, 2 : 2 + len(blast.output)], outputs[1, 2 + len(blast.output) :] = blast.output, safe.output
    row, units = np.zeros(len(FEATURES)), np.zeros(weights.shape[1], np.float32)
    shares = np.array(policy.blast_shares, np.float64)
    return Judge(
        limits,
        np.ascontiguousarray(weights, np.float32),
        outputs,
        shares,
        density,
        beyond_frontier,
        row,
        units,
    )
