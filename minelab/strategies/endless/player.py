"""Chooses between the frontier's best guess and a click far away."""

import json
from collections.abc import Iterator
from functools import cache
from itertools import count
from typing import NamedTuple

import numpy as np

from minelab.cells import HIDDEN, Cell, Region
from minelab.solver.knowledge import Knowledge
from minelab.strategies.base import Columns
from minelab.strategies.endless.features import FEATURES, new_window
from minelab.strategies.endless.ranking import BLOCKS, Judge, Ranking, appraise, best_frontier
from minelab.strategies.network import FOLDER, Network, fitted
from minelab.strategies.safest import nearest_interior

FAR_SPACING, FAR_CLEARANCE = 64, 16
FEW_LIVES = 8  # with more, there is no need for caution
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
        self.far_clicks = far_clicks
        self.judge, self.window = _judge(policy, density), new_window()
        self.ranking = _ranking(0, len(policy.blast_shares))
        self._policy, self._cautious = policy, cautious
        self._far_cells = _lattice()
        self._far_cell = next(self._far_cells)

    def choose(self, knowledge: Knowledge, lives: int | None) -> tuple[Cell, str]:
        known, caution = knowledge.known, self._caution(lives)
        if (old := len(self.ranking.stale)) < len(known.tiles):
            before, self.ranking = self.ranking, _ranking(len(known.tiles), len(self.ranking.by_tile))
            self.ranking.by_block[:old], self.ranking.by_tile[:, :old] = before.by_block, before.by_tile
        cell, index = best_frontier(known, self.judge, self.window, self.ranking, caution)
        if self.far_clicks and index < self._far_index(knowledge, caution):
            return self.next_far_cell(
                knowledge
            ), "untouched ground pays more for a life than the frontier does"
        if cell < 0:
            return nearest_interior(knowledge), "there is no frontier"
        return knowledge.plane.cell(cell), "it earns the most points for each life that it costs"

    def candidates(self, knowledge: Knowledge, lives: int | None, chosen: Cell) -> Columns:
        """The chosen cell, then the best others of the most promising tiles."""
        self.choose(knowledge, lives)
        known, plane, caution = knowledge.known, knowledge.plane, self._caution(lives)
        tiles = np.argsort(-self.ranking.by_tile[caution], kind="stable")[:4]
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
                *appraise(known, self.judge, self.window, plane.index(cell), caution),
            )
            for cell in [chosen, *sorted(others)]
        ]
        scored[1:] = sorted(scored[1:], key=lambda row: -row[-1])[: _MOST_CANDIDATES - 1]
        names = ("x", "y", "risk", "points_if_mine", "points_if_safe", "score")
        return dict(zip(names, map(np.array, zip(*scored, strict=True)), strict=True))

    def _caution(self, lives: int | None) -> int:
        return 0 if lives is None or lives > FEW_LIVES or not self._cautious else 1 if lives > 1 else 2

    def _far_index(self, knowledge: Knowledge, caution: int) -> float:
        return (
            self._policy.far_margins[caution]
            * appraise(knowledge.known, self.judge, self.window, 0, caution)[2]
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
    return Ranking(
        np.zeros((tiles, BLOCKS, cautions)), np.zeros((cautions, tiles)), np.zeros(tiles, np.uint16)
    )


def _judge(policy: Policy, density: float) -> Judge:
    blast, safe = policy.blast, policy.safe
    limits = np.array([np.maximum(blast.low, safe.low), np.minimum(blast.high, safe.high)], np.float64)
    weights = np.column_stack([blast.linear, safe.linear, blast.hidden, safe.hidden])
    weights = np.vstack([weights, np.concatenate([[blast.offset, safe.offset], blast.bias, safe.bias])])
    outputs = np.zeros((2, weights.shape[1]))
    outputs[0, 2 : 2 + len(blast.output)], outputs[1, 2 + len(blast.output) :] = blast.output, safe.output
    row, units = np.zeros(len(FEATURES)), np.zeros(weights.shape[1], np.float32)
    shares = np.array(policy.blast_shares, np.float64)
    return Judge(limits, np.ascontiguousarray(weights, np.float32), outputs, shares, density, row, units)
