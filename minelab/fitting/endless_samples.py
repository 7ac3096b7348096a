"""Plays endless games, and notes what each guess was worth: its points, and what it left for later guesses."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from minelab.cells import Cell, Region, neighbours
from minelab.core.board import Board, Standing
from minelab.fitting import FIRST_SEED
from minelab.fitting.control_variates import SURPRISES, blast_sizes, sum_surprises
from minelab.fitting.future_value import future_value
from minelab.game.game import Game
from minelab.game.seeding import endless_mine
from minelab.kernels.plane import grown
from minelab.playing.fast import play_with
from minelab.solver.state.knowledge import Knowledge
from minelab.strategies.best import Best, BestChooser
from minelab.strategies.endless.networks import BOLD, FEATURES, MODES, SAFE_ROW, GuessEvaluator, Policy
from minelab.strategies.endless.player import AVERSIONS, FEW_LIVES, EndlessPlayer, is_far

DENSITY = 0.31
MINE_GUESS, SAFE_GUESS, NOT_PLAYED = range(3)
SAMPLE = np.dtype(
    [
        ("kind", "u1"),
        ("features", "f4", max(map(len, FEATURES.values()))),  # those of its kind's network
        ("expected", "f4", (2, MODES)),  # the evaluator's points
        ("price", "f4"),  # of a life
        ("points", "f4"),  # up to the next guess
        ("left", "f4", MODES),  # the future value that it added to the board, with its own not deducted
        ("luck", "f4", MODES + SURPRISES),  # of its blast in each mode, and of the logic that followed
    ]
)

_POINTS_A_GAME = 30_000
_EXPLORING, _AT_RANDOM, _NOTED_UNPLAYED = 0.25, 0.02, 0.2  # shares of the guesses
_LEAST_SHARE, _TEMPERATURE = 0.9, 0.012  # of exploring, as shares of a life's price
_BLAST_REACH, _TRIALS, _POINTS_A_CELL = 40, 24, 4.4


def utility(points: np.ndarray) -> np.ndarray:
    """Return what points are worth in each mode, which is the last axis."""
    aversions = np.maximum(AVERSIONS, 1e-12)
    return -np.expm1(-aversions * points) / aversions


class _GameLongEnough(Exception):
    """Ends a game between guesses. A limit on the score would cut off the largest blasts most often."""


class _Sampler(BestChooser):
    """Plays by a policy in one mode, but often tries another cell. Only its notes look at the mines."""

    def __init__(self, policy: Policy, game: Game, mode: int) -> None:
        super().__init__(Best(), policy)
        self.samples: list[np.ndarray] = []
        self._game, self._rng = game, np.random.default_rng(game.seed)
        self._standing = Standing(lives=None if mode == BOLD else FEW_LIVES)
        self._met = np.zeros(0, bool)
        self._last_cell: Cell = (0, 0)
        self._last_opened = 1
        self._last: np.ndarray | None = None

    def choose(self, knowledge: Knowledge, standing: Standing, board: Callable[[], Board]) -> Cell:
        best = super().choose(knowledge, self._standing, board)
        player, game, density = self.endless_player(knowledge), self._game, knowledge.interior_risk
        prices, discounts = player.far
        future = [future_value(knowledge.known, player.ranking, m, prices[m]) for m in range(MODES)]
        if len(self._met) < game.plane.size:
            self._met = grown(self._met, game.plane.size)
        surprises = np.zeros(SURPRISES)
        sum_surprises(game.world, self._met, self._last_opened, density, surprises)
        if (last := self._last) is not None:
            last["points"] += game.score
            last["left"] += future / discounts
            last["luck"][MODES:] = surprises
            self.samples.append(last)
        if game.score > _POINTS_A_GAME:
            raise _GameLongEnough

        cell = self._last_cell = self._explore(player, knowledge, best)
        evaluator = player.appraise(knowledge, cell)
        own = np.maximum(evaluator.merits - prices, 0)
        self._last, self._last_opened = (
            self._note_guess(knowledge, evaluator, cell),
            game.world.opened.item(0) + 1,
        )
        self._last["price"], self._last["points"] = prices[BOLD], -game.score
        self._last["left"] = (own - future) / discounts
        return cell

    def _explore(self, player: EndlessPlayer, knowledge: Knowledge, best: Cell) -> Cell:
        """Return the best cell, or another near it. A far click is replaced by a cell near the last guess."""
        chance, rng, plane = self._rng.random(), self._rng, knowledge.plane
        if chance > 1 - _AT_RANDOM:
            return player.next_far_cell(knowledge)
        if chance > _EXPLORING:
            return best
        x, y = self._last_cell if is_far(knowledge, best) else best
        near = plane.index((x + int(rng.integers(-2, 3)), y + int(rng.integers(-2, 3))))
        rows = player.evaluate_block(knowledge, near, _LEAST_SHARE)
        if not len(rows):
            return best
        cells, mode = rows[:, 0].astype(int), player.mode(self._standing)
        any_cell = plane.cell(int(rng.choice(cells)))
        if chance < _NOTED_UNPLAYED:
            evaluator = player.appraise(knowledge, any_cell)
            self.samples.append(_note(NOT_PLAYED, evaluator, evaluator.mine_row))
        if chance < _AT_RANDOM:
            return any_cell
        shares = rows[:, 1 + mode] / player.far.indices[mode]
        surpluses = (shares - 1) * np.where(shares > 1, 1, knowledge.risks_at(cells))
        appeal = np.minimum(surpluses, 2 * _TEMPERATURE) + rng.gumbel(0, _TEMPERATURE, len(cells))
        appeal[(shares < _LEAST_SHARE) | (cells == plane.index(best))] = -np.inf
        return plane.cell(int(cells[appeal.argmax()])) if appeal.max() > -np.inf else best

    def _note_guess(self, knowledge: Knowledge, evaluator: GuessEvaluator, cell: Cell) -> np.ndarray:
        seed, density = self._game.seed, evaluator.density
        if not endless_mine(seed, density, *cell):
            number = sum(endless_mine(seed, density, *other) for other in neighbours(cell))
            outcomes = evaluator.safe_rows.view(SAFE_ROW)[:, 0]
            shown = (outcomes["number"] == number) & (outcomes["chance"] > 0)
            return _note(SAFE_GUESS, evaluator, evaluator.safe_rows[shown.argmax()])
        square, note = (
            Region(*cell, 1, 1).grown(_BLAST_REACH),
            _note(MINE_GUESS, evaluator, evaluator.mine_row),
        )
        codes, risks = knowledge.codes_in(square), knowledge.frontier_risks_in(square)
        sizes = blast_sizes(codes, risks, square.x, square.y, seed, density, _TRIALS)
        worth = utility(_POINTS_A_CELL * sizes[:, None])
        note["luck"][:MODES] = worth[0] - worth[1:].mean(axis=0)
        return note


def _note(kind: int, evaluator: GuessEvaluator, row: np.ndarray) -> np.ndarray:
    note = np.zeros((), SAMPLE)
    note["kind"], note["features"][: len(row)], note["expected"] = kind, row, evaluator.points
    return note


def sample(policy: Policy, games: range) -> list[np.ndarray]:
    """Play some games, and return the samples of each. Eight in nine have the usual density. The modes take turns."""
    samples = []
    for number in games:
        density = DENSITY if number % 9 else np.random.default_rng(number).uniform(0.26, 0.38)
        game = Game.endless(density, FIRST_SEED + number, None)
        sampler = _Sampler(policy, game, number % MODES)
        with suppress(_GameLongEnough):
            play_with(game, sampler, 2 * _POINTS_A_GAME)
        samples.append(np.fromiter(sampler.samples, SAMPLE))
    return samples
