"""These classes run a player's solver stages during one game, and keep what the player has learnt from them."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from time import perf_counter

import numpy as np

from minelab.cells import FLAG, HIDDEN, MINE, UNREAD, Cell, as_arrays, in_reading_order
from minelab.core.board import Board
from minelab.decide.beliefs import Beliefs
from minelab.decide.claims import WrongClaim, claims_of
from minelab.decide.player import Player
from minelab.errors import ImpossibleBoard, TooHard
from minelab.solver.conflict import naming_conflicts, with_conflict
from minelab.solver.found import COMPLETE_METHODS, Found
from minelab.solver.methods import deduce_best_effort, deduce_or_raise
from minelab.solver.state.knowledge import Knowledge
from minelab.solver.tracking import Tracked

_MOST_SOLVED_AFRESH = (
    2500  # On a board with more cells, finding what has changed is quicker than solving it all.
)


class BuiltInStages:
    """Built-in stages add their proofs to the game's own Knowledge, so a step costs only as much as it changed."""

    finds_more_on_a_second_look = False

    def __init__(self, player: Player, in_a_game: bool, trust_flags: bool, shows_mines: bool) -> None:
        self._player, self._trust_flags = player, trust_flags
        self._stages = list(zip(player.stage_names, map(str, player.solver), strict=True))
        # A game goes on past a component that is too hard, but a single board raises TooHard.
        self._complete = deduce_best_effort if in_a_game else deduce_or_raise
        # The proven mines are listed only for a strategy that reads them from a board.
        self._proven = Beliefs(hides_other_flags=False) if shows_mines else None

    def run(
        self, knowledge: Knowledge, board: Board, safe: Collection[Cell], spent: float
    ) -> Iterator[Found]:
        """Run the stages. The first begins with a reduction, so it is charged the seconds `spent` on the last one."""
        for name, stage in self._stages:
            started = perf_counter() - spent
            try:
                if stage in COMPLETE_METHODS:
                    self._complete(knowledge, stage)
                else:
                    deduce_or_raise(knowledge, stage)
            except ImpossibleBoard as error:
                raise with_conflict(error, board, self._trust_flags) from None
            if stage == "subset" and self._player.is_complete:
                knowledge.requeue_for_csp()
            yield self.take_found(knowledge, board, name, started)
            spent = 0.0

    def take_found(self, knowledge: Knowledge, board: Board, name: str, started: float) -> Found:
        safe, mines = knowledge.take_found()
        if self._proven:
            self._proven.add(mines)
        return Found(safe, mines, name, board, perf_counter() - started)

    def wrong_claims(self, step: int, board: Board, found: list[Found]) -> list[WrongClaim]:
        return []

    def knows_mine(self, knowledge: Knowledge, cell: Cell) -> bool:
        return knowledge.code(cell) == MINE

    def has_undecided(self, knowledge: Knowledge, board: Board) -> bool:
        return knowledge.has_undecided

    def flagged(self, board: Board) -> Board:
        """Return the board that the strategy receives, on which every known mine is flagged."""
        return self._proven.on(board, FLAG) if self._proven else board

    def recall_mines(self, cells: Collection[Cell]) -> None:
        """Note these mines for the strategy's board. Storage keeps the proofs themselves."""
        if self._proven:
            self._proven.add(cells)

    def forget_mines(self, cells: Collection[Cell]) -> None:
        """Do nothing, because a proof never needs to be withdrawn."""

    def forget_unflagged_mines(self, board: Board) -> None:
        """Do nothing, because Storage has already forgotten the proofs that were not acted on."""


class OwnStages:
    """OwnStages runs stages that include a user's functions, whose claims may be wrong.

    Each stage therefore receives a Board of what the player believes, and the game's Knowledge is left alone.
    """

    finds_more_on_a_second_look = True

    def __init__(self, player: Player, believed: Collection[Cell]) -> None:
        self._player = player
        self._beliefs = Beliefs(hides_other_flags=True, mines=believed)
        self._stages = list(zip(player.stage_names, player.solver, strict=True))
        # These claims cannot even be acted on, such as a claim about a cell outside the board.
        self._stray: list[tuple[str, Cell, str]] = []
        # Each built-in stage has a solver of its own here, and so has the check of the claims, under the key None.
        self._solvers: dict[str | None, Tracked] = {}

    def run(
        self, knowledge: Knowledge, board: Board, safe: Collection[Cell], spent: float
    ) -> Iterator[Found]:
        # The reduction that measured the components found these cells. This player must not learn of them.
        knowledge.take_found()
        safe = set(safe)
        for name, stage in self._stages:
            seen = _shown(self._beliefs.on(board, MINE), safe, UNREAD)
            started = perf_counter()
            try:
                claims = claims_of(stage, seen, name) if callable(stage) else self._deduced(seen, name, stage)
            except ImpossibleBoard:
                if not (self._beliefs.mines or safe):
                    raise
                # The function asked the solver about a board that earlier wrong claims have made impossible.
                claims = set(), set()
            seconds = perf_counter() - started
            new_safe, new_mines = (
                frozenset(cell for cell in cells if seen.holds(cell) and seen.code(cell) == HIDDEN)
                for cells in claims
            )
            new_mines -= new_safe
            for claimed, taken, claim in ((claims[0], new_safe, "safe"), (claims[1], new_mines, "mine")):
                if len(claimed) > len(taken):
                    self._stray += [(name, cell, claim) for cell in in_reading_order(set(claimed) - taken)]
            safe |= new_safe
            self._beliefs.add(new_mines)
            yield Found(new_safe, new_mines, name, board, seconds)

    def wrong_claims(self, step: int, board: Board, found: list[Found]) -> list[WrongClaim]:
        """Return the claims of the user's functions that the exact solver cannot prove from the board itself."""
        claims, self._stray = self._stray, []
        stages = zip(found, self._player.solver, strict=False)
        for part in (part for part, stage in stages if callable(stage)):
            claims += [(part.method, cell, "safe") for cell in in_reading_order(part.safe)]
            claims += [(part.method, cell, "mine") for cell in in_reading_order(part.mines)]
        if not claims:
            return []
        with self._solver_of(board) as tracked, naming_conflicts(board):
            knowledge = tracked.knowledge

            def is_proved(cell: Cell, claim: str) -> bool:
                code = knowledge.code(cell) if board.holds(cell) else HIDDEN
                return code != HIDDEN and (code == MINE) == (claim == "mine")

            knowledge.reduce()
            if not all(is_proved(cell, claim) for _, cell, claim in claims):
                deduce_best_effort(knowledge, "count")
            return [WrongClaim(step, *claim) for claim in dict.fromkeys(claims) if not is_proved(*claim[1:])]

    @contextmanager
    def _solver_of(self, board: Board, stage: str | None = None) -> Iterator[Tracked]:
        """Yield a solver that has taken in the board. On a large board, it is kept unless the block raises."""
        tracked = self._solvers.pop(stage, None)
        if not (tracked and tracked.follow(board)):
            tracked = Tracked(board)
        yield tracked
        if (board.endless or board.region.area > _MOST_SOLVED_AFRESH) and not tracked.knowledge.has_estimates:
            self._solvers[stage] = tracked

    def _deduced(self, board: Board, name: str, method: str) -> tuple[Collection[Cell], Collection[Cell]]:
        """Run a built-in method on a board. If a wrong claim has made the board impossible, nothing is found."""
        with suppress(ImpossibleBoard, TooHard), self._solver_of(board, name) as tracked:
            (deduce_best_effort if method in COMPLETE_METHODS else deduce_or_raise)(tracked.knowledge, method)
            tracked.collect_found()
            return tracked.safe, tracked.mines
        return (), ()

    def knows_mine(self, knowledge: Knowledge, cell: Cell) -> bool:
        return cell in self._beliefs.mines

    def has_undecided(self, knowledge: Knowledge, board: Board) -> bool:
        return board.endless or bool((self._beliefs.on(board, MINE).codes == HIDDEN).any())

    def flagged(self, board: Board) -> Board:
        return self._beliefs.on(board, FLAG)

    def recall_mines(self, cells: Collection[Cell]) -> None:
        """Believe that these cells are mines, as a recorded step claimed."""
        self._beliefs.add(cells)

    def forget_mines(self, cells: Collection[Cell]) -> None:
        """Stop believing that these cells are mines."""
        self._beliefs.discard(cells)

    def forget_unflagged_mines(self, board: Board) -> None:
        """Stop believing in the mines that the board does not show as flags."""
        flagged = [cell for cell in self._beliefs.mines if board.code(cell) == FLAG]
        self._beliefs, self._stray = Beliefs(hides_other_flags=True, mines=flagged), []


def _shown(board: Board, cells: Collection[Cell], code: int) -> Board:
    return board.changed(*as_arrays(cells), np.full(len(cells), code, np.uint8)) if cells else board
