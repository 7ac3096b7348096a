"""Chooses between the frontier's best guess and a click far away."""

from functools import cache
from typing import NamedTuple

import numpy as np

from minelab.cells import HIDDEN, Cell, Region
from minelab.core.board import Standing
from minelab.kernels.addressing import ALL_BLOCKS
from minelab.kernels.plane import EndlessPlane
from minelab.solver.state.knowledge import Knowledge
from minelab.strategies.base import Columns
from minelab.strategies.endless.features.view import new_views
from minelab.strategies.endless.networks import BOLD, CAUTIOUS, FEATURES, GuessEvaluator, Policy, new_judge
from minelab.strategies.endless.ranking import (
    appraise,
    best_nearby,
    judge_block,
    new_ranking,
    refresh,
    reopen,
)
from minelab.strategies.network import fitted
from minelab.strategies.safest import nearest_interior

FAR_SPACING, FAR_CLEARANCE = 64, 44
FEW_LIVES = 12  # with more, there is no need for caution
# By mood: y points are worth (1 - exp(-a * y)) / a. Each point in hand cuts the chance of ever dying by about a.
AVERSIONS = np.array([0.0, 0.00095])
_CLOSER = 0.97  # a block that is judged again gets a floor of this share of the merit to beat
_LEAST_DENSITY = 1e-200  # keeps indices finite
_MOST_CANDIDATES, _BLOCKS_LISTED = 20, 8


@cache
def fitted_policy() -> Policy:
    return Policy(**{name: fitted(f"endless-{name}", features) for name, features in FEATURES.items()})


class FarClick(NamedTuple):
    """It is always on offer, so its index is the price of a life."""

    indices: np.ndarray  # by mood
    discounts: (
        np.ndarray
    )  # by mood: what a safe guess's points count for, beside a blast's, which cost a life


def far_click(policy: Policy, density: float) -> FarClick:
    evaluator, nothing_open = new_judge(policy, density), Knowledge.blank(EndlessPlane(), None, density).known
    appraise(nothing_open, evaluator, new_views(), new_ranking(1), 0)
    mine, safe = evaluator.points
    safe = safe * (1 - density) / max(density, _LEAST_DENSITY)
    indices = (mine + safe) / (1 + AVERSIONS * safe)  # solves index = mine + discount * safe
    return FarClick(indices, np.maximum(1 - AVERSIONS * indices, 0.01))


class EndlessPlayer:
    """For one game. What it keeps between guesses only saves work: each choice follows from the board alone."""

    def __init__(self, policy: Policy, density: float, far_clicks: bool, cautious: bool) -> None:
        self.far = far_click(policy, density)
        self.evaluator = new_judge(policy, density)._replace(
            discounts=self.far.discounts, prices=self.far.indices
        )
        self.evaluator.floors[:] = self.far.indices
        self.views, self.ranking = new_views(), new_ranking(1)
        self._far_clicks, self._cautious = True, cautious
        self._ring, self._far_cells = 0, _ring_of_lattice(0)
        if not far_clicks:
            self.keep_to_frontier()

    def choose(self, knowledge: Knowledge, standing: Standing) -> tuple[Cell, str]:
        mood = self.mood(standing)
        cell, merit = self._best_nearby(knowledge, mood)
        if self._far_clicks and merit < self.far.indices[mood]:
            reason = "untouched ground pays more for a life than the frontier does"
            return self.next_far_cell(knowledge), reason
        if not merit:
            return nearest_interior(knowledge), "there is no frontier"
        if merit < self.far.indices[mood]:
            return knowledge.plane.cell(cell), "it earns the most points for each life that it costs"
        return knowledge.plane.cell(cell), "it earns the most points beyond the price of its risk"

    def _best_nearby(self, knowledge: Knowledge, mood: int) -> tuple[int, float]:
        """Without far clicks the best may be under the price, so the floor is lowered where it has to be."""
        tiles, lenience = len(knowledge.plane.tiles), 1.0
        if len(self.ranking.stale) < tiles:
            before, self.ranking = self.ranking, new_ranking(tiles)
            for old, new in zip(before, self.ranking, strict=True):
                new[: len(old)] = old
        while True:
            self._refresh(knowledge, lenience)
            cell, merit = best_nearby(knowledge.known, self.ranking, mood)
            if self._far_clicks or not reopen(self.ranking, cell, mood):
                return cell, merit
            lenience = _CLOSER * merit / self.far.indices[mood]

    def _refresh(self, knowledge: Knowledge, lenience: float) -> None:
        evaluator = self._lenient(lenience)
        while not refresh(knowledge.known, evaluator, self.views, self.ranking, self._far_clicks):
            pass

    def _promising_blocks(self, knowledge: Knowledge, mood: int) -> tuple[list[int], float]:
        """A cell in each, and the lenience that they are to be judged with."""
        while True:
            merits = self.ranking.by_block[:, :, mood].ravel()
            least = max(np.sort(merits)[-_BLOCKS_LISTED], 1)
            leaders = self.ranking.best_cell[:, :, mood].ravel()[merits >= least].tolist()
            lenience = 1.0 if self._far_clicks else min(1.0, _CLOSER * least / self.far.indices[mood])
            if self._far_clicks or not sum(reopen(self.ranking, cell, mood) for cell in leaders):
                return leaders, lenience
            self._refresh(knowledge, lenience)

    def candidates(self, knowledge: Knowledge, standing: Standing, chosen: Cell) -> Columns:
        """The chosen cell, then the best others of the most promising blocks."""
        self.choose(knowledge, standing)
        mood = self.mood(standing)
        leaders, lenience = self._promising_blocks(knowledge, mood)
        scores = {
            knowledge.plane.cell(int(row[0])): row[1 + mood]
            for leader in leaders
            for row in self.judge_block(knowledge, leader, lenience)
        }
        others = sorted(scores.keys() - {chosen}, key=lambda cell: (-round(scores[cell], 6), cell))
        rows = []
        for cell in [chosen, *others[: _MOST_CANDIDATES - 1]]:
            evaluator = self.appraise(knowledge, cell, lenience if cell in scores else 0.0)
            mine, safe = evaluator.points[:, mood]
            risk, index = knowledge.risk(cell), evaluator.indices[mood]
            surplus = risk * (index - evaluator.prices[mood])
            rows.append((*cell, risk, mine, safe * evaluator.discounts[mood], index, surplus))
        names = ("x", "y", "risk", "points_if_mine", "points_if_safe", "score", "surplus")
        return dict(zip(names, map(np.array, zip(*rows, strict=True)), strict=True))

    def judge_block(self, knowledge: Knowledge, cell: int, lenience: float) -> np.ndarray:
        """After `choose`: a row for each candidate in the cell's block, which begins with its cell and its merits."""
        evaluator = self._lenient(lenience)
        return judge_block(knowledge.known, evaluator, self.views, self.ranking, cell, self._far_clicks)

    def appraise(self, knowledge: Knowledge, cell: Cell, lenience: float = 0.0) -> GuessEvaluator:
        """After `choose`: the judge, holding what it makes of a candidate or of a far cell."""
        index = 0 if is_far(knowledge, cell) else knowledge.plane.index(cell)  # slot 0 is never touched
        appraise(knowledge.known, self._lenient(lenience), self.views, self.ranking, index)
        return self.evaluator

    def _lenient(self, share: float) -> GuessEvaluator:
        """The judge, with floors that are this share of the usual."""
        return self.evaluator._replace(floors=self.evaluator.floors * share)

    def keep_to_frontier(self) -> bool:
        changed, self._far_clicks = self._far_clicks, False
        # A sieve's index is then a bound, so the best cell is the same whichever blocks have had a close look.
        self.evaluator.binding[:] = self.far.indices
        self.ranking.stale[:] = ALL_BLOCKS
        return changed

    def mood(self, standing: Standing) -> int:
        """On the last life only a large blast saves the game, so caution would not pay."""
        few_lives = standing.lives is not None and 1 < standing.lives <= FEW_LIVES
        return CAUTIOUS if self._cautious and few_lives else BOLD

    def next_far_cell(self, knowledge: Knowledge) -> Cell:
        """Ground never becomes untouched again, so the search goes on from where it last stopped."""
        while True:
            if not self._far_cells:
                self._ring, self._far_cells = self._ring + 1, _ring_of_lattice(self._ring + 1)
            if is_far(knowledge, self._far_cells[0], FAR_CLEARANCE):
                return self._far_cells[0]
            del self._far_cells[0]


def is_far(knowledge: Knowledge, cell: Cell, clearance: int = 2) -> bool:
    """Whether nothing is decided this near the cell."""
    square = Region(*cell, 1, 1).grown(clearance)
    return bool((knowledge.codes_in(square) == HIDDEN).all())


def _ring_of_lattice(ring: int) -> list[Cell]:
    """A square ring of points around the start, the nearest first."""
    points = (point for point in Region(0, 0, 1, 1).grown(ring).cells() if max(map(abs, point)) == ring)
    nearest_first = sorted(points, key=lambda point: point[0] ** 2 + point[1] ** 2)
    return [(i * FAR_SPACING, j * FAR_SPACING) for i, j in nearest_first]
