"""This module decides a player's step: it runs the stages, guesses if nothing is safe, and adds cleanup clicks."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from time import perf_counter

from minelab.cells import FLAG, HIDDEN, Cell, is_clue
from minelab.core.actions import PathfinderPlan, SolverAction, SolverActionType
from minelab.core.board import Board, Standing
from minelab.decide.cleanup import EVERYWHERE, cleanup_clicks
from minelab.decide.player import Player
from minelab.decide.result import SolverResult
from minelab.decide.stages import BuiltInStages, OwnStages
from minelab.display import as_percent, complement
from minelab.errors import UsageError
from minelab.solver.conflict import naming_conflicts
from minelab.solver.found import COMPLETE_METHODS, Found
from minelab.solver.methods import deduce_best_effort, update_risks
from minelab.solver.state.knowledge import Knowledge, check_has_odds
from minelab.solver.tracking import tracking
from minelab.strategies.base import Chooser, risk_of
from minelab.strategies.guessing import pick_with
from minelab.strategies.names import chooser_for


class Guesser:
    """A Guesser runs a player's strategy during one game. Only the strategy "random" uses the `seed`."""

    def __init__(self, player: Player, seed: int | None, chooser: Chooser | None = None) -> None:
        self._strategy, self._seed = player.strategy, seed
        self.chooser = chooser or chooser_for(player.strategy, seed)
        # With incomplete stages, the strategy computes its own odds. The solver does not see them.
        self._computes_own_odds = self.chooser.uses_risks and not player.is_complete

    def choose(self, knowledge: Knowledge, standing: Standing, board: Callable[[], Board]) -> Cell:
        if self._computes_own_odds:
            return pick_with(board(), self._strategy, partial(chooser_for, self._strategy, self._seed)).cell
        return self.chooser.choose(knowledge, standing, board)


class PlayerState:
    """A PlayerState holds what a player has found during one game, until its planner has acted on that."""

    def __init__(
        self,
        player: Player,
        seed: int | None = None,
        alone_on: Board | None = None,
        trust_flags: bool = False,
    ) -> None:
        """Start a game or, with `alone_on`, solve that one board.

        On a single board, a component that is too hard raises TooHard. A game goes on past it.
        """
        self._player, self._seed, self._trust_flags = player, seed, trust_flags
        self._stage_names = tuple(player.stage_names)
        self.guesser = Guesser(player, seed)
        self.stages: BuiltInStages | OwnStages = (
            OwnStages(player, alone_on.find("F") if alone_on and trust_flags else ())
            if player.has_own_stages or not player.solver
            else BuiltInStages(player, alone_on is None, trust_flags)
        )
        self._waiting: dict[Cell, SolverAction] = {}

    @property
    def safe(self) -> frozenset[Cell]:
        """The safe cells that have been found and not yet clicked."""
        return frozenset(
            cell for cell, action in self._waiting.items() if action.type is SolverActionType.CLICK
        )

    def decide(self, knowledge: Knowledge, board: Board, step: int = 0) -> SolverResult:
        """Run the stages, guess if they find nothing safe, and return the actions of this step."""
        self._waiting = {cell: action for cell, action in self._waiting.items() if _is_to_do(action, board)}
        started = perf_counter()
        with naming_conflicts(board, self._trust_flags):
            knowledge.reduce()
        seconds = perf_counter() - started
        components = knowledge.component_sizes()
        found = self._run_stages(knowledge, board)
        if not (self._player.is_complete or len(found) < len(self._player.solver)):
            knowledge.note_csp_done()  # No complete stage will ever take these clues off the queue.
        # The first built-in stage begins with the reduction above, so it is charged for that time.
        if isinstance(self.stages, BuiltInStages):
            found[0] = replace(found[0], seconds=found[0].seconds + seconds)

        started, guess = perf_counter(), None
        may_choose = self._player.allow_guess or board.standing.protects(knowledge.is_untouched)
        if may_choose and not self.safe and self.stages.has_undecided(knowledge, board):
            guess = self._guess(knowledge, board, found)
        guess_seconds = perf_counter() - started if guess else 0.0

        actions = sorted(
            self._waiting.values(), key=lambda a: (a.type is SolverActionType.CLICK, a.cell[::-1])
        )
        safe, mines = [c for part in found for c in part.safe], [c for part in found for c in part.mines]
        cleanup = self._player.enable_cleanup
        return SolverResult(
            board,
            [*actions, guess] if guess else actions,
            cleanup_clicks(knowledge, safe, mines, cleanup == EVERYWHERE) if cleanup else [],
            found,
            self._stage_names[len(found) :],
            guess_seconds,
            components,
            self.stages.wrong_claims(step, board, found),
        )

    def note_plan(self, plan: PathfinderPlan) -> None:
        """Forget the actions that the plan carries out.

        Those that it leaves out are offered again in the next step.
        """
        for action in plan.actions:
            self._waiting.pop(action.cell, None)

    def recall(self, result: SolverResult, plan: PathfinderPlan) -> None:
        """Take in a recorded step, as if this player had just decided it and made this plan."""
        self._waiting = {cell: act for cell, act in self._waiting.items() if _is_to_do(act, result.board)}
        for part in result.stages:
            self._take([], 0, part)
            self.stages.recall_mines(part.mines)
        self.stages.forget_mines([action.cell for action in plan.actions if action.type == "guess"])
        self.note_plan(plan)

    def start_again(self, board: Board) -> None:
        """Recover from an interrupted step, by forgetting whatever does not show on the board."""
        self.guesser, self._waiting = Guesser(self._player, self._seed), {}
        self.stages.forget_unflagged_mines(board)

    def _run_stages(self, knowledge: Knowledge, board: Board) -> list[Found]:
        found: list[Found] = []
        while True:
            before = len(self._waiting), sum(len(part.mines) for part in found)
            for place, part in enumerate(self.stages.run(knowledge, board, self.safe)):
                self._take(found, place, part)
                bypass_at = self._player.bypass_at
                if bypass_at is not None and len(self._waiting) >= bypass_at and self.safe:
                    break
            found_more = before != (len(self._waiting), sum(len(part.mines) for part in found))
            # New mines may let a function find a safe cell, so it is asked again before any guess.
            if self.safe or not (found_more and self.stages.finds_more_on_a_second_look):
                return found

    def _take(self, found: list[Found], place: int, part: Found) -> None:
        reasoning = (
            f"proved by CSP ({part.method})"
            if part.method in COMPLETE_METHODS
            else f"proved by {part.method}"
        )
        for cells, kind in ((part.mines, SolverActionType.FLAG), (part.safe, SolverActionType.CLICK)):
            actions = (SolverAction(cell, kind, 1.0, reasoning) for cell in cells)
            self._waiting |= {action.cell: action for action in actions if _is_to_do(action, part.board)}
        if place == len(found):
            found.append(part)
        else:
            earlier = found[place]
            safe, mines = earlier.safe | part.safe, earlier.mines | part.mines
            found[place] = replace(earlier, safe=safe, mines=mines, seconds=earlier.seconds + part.seconds)

    def _guess(self, knowledge: Knowledge, board: Board, found: list[Found]) -> SolverAction | None:
        check_has_odds(board)
        if self._player.is_complete:
            with naming_conflicts(board, self._trust_flags):
                update_risks(knowledge)  # This finds new cells only where the SAT solver gave up.
            self._take(found, len(found) - 1, Found(*knowledge.take_found(), found[-1].method, board))
            if self.safe:
                return None
        cell = self.guesser.choose(
            knowledge, board.standing, lambda: self.stages.flagged(board, self._waiting)
        )
        self.stages.forget_mines([cell])
        self._waiting.pop(cell, None)
        risk, is_estimated = self._risk(knowledge, board, cell)
        kind = "estimated risk" if is_estimated else "risk"
        reasoning = f"guess by {self.guesser.chooser.name}, {kind} {as_percent(risk)}"
        return SolverAction(cell, SolverActionType.GUESS, complement(risk), reasoning)

    def _risk(self, knowledge: Knowledge, board: Board, cell: Cell) -> tuple[float, bool]:
        """Return the true risk of a cell, whatever the player knows, and whether that risk is an estimate."""
        if not self._player.is_complete:
            with tracking(board, self._trust_flags) as tracked, naming_conflicts(board, self._trust_flags):
                deduce_best_effort(knowledge := tracked.knowledge, "count")
                update_risks(knowledge)
        return risk_of(knowledge, board.standing, cell), knowledge.is_estimated(cell)


def check_plan(plan: PathfinderPlan, result: SolverResult) -> None:
    """Raise UsageError if the plan acts on a hidden cell that the solver did not offer.

    A planner may reorder, repeat and leave out actions, and it may click open numbers.
    """
    offered = {(action.type.value, action.cell) for action in result.actions}
    for action in plan.actions:
        is_chord = action.type == "click" and is_clue(result.board.code(action.cell))
        if not is_chord and (action.type, action.cell) not in offered:
            raise UsageError(
                f"the planner made up a {action.type} on {action.cell}, which it was not offered"
            )


def _is_to_do(action: SolverAction, board: Board) -> bool:
    code = board.code(action.cell)
    return code == HIDDEN or (code == FLAG and action.type is not SolverActionType.FLAG)
