"""Session: the one loop. Solve, plan, act, look, store."""

import logging
import os
from dataclasses import asdict, replace
from functools import partial
from itertools import count
from pathlib import Path

from minelab import checks
from minelab.actions import PathfinderPlan
from minelab.board import Board
from minelab.cells import FLAG, HIDDEN, MINE, Cell, Region, neighbours
from minelab.decide.result import SolverResult
from minelab.decide.stages import DEFAULT_BYPASS_AT, Options, run_stages
from minelab.errors import ImpossibleBoard, UsageError
from minelab.host import Host
from minelab.outcome import Outcome
from minelab.planner import ActionPlannerController
from minelab.solver.exact import settle
from minelab.step import Step
from minelab.storage.recording import Recorder
from minelab.storage.status import Snapshot
from minelab.storage.storage import Storage
from minelab.strategies.base import Strategy
from minelab.strategies.guessing import DEFAULT_STRATEGY, chooser_for
from minelab.watcher import Watcher

_log = logging.getLogger("minelab")
_MOVED = "a person moved the view"
_COVERED = (HIDDEN, FLAG)


class Session:
    """Plays a Game or a Browser step by step. The options after `overlays` are those of `solve`."""

    def __init__(
        self,
        host: Host,
        record: str | os.PathLike[str] | None = None,
        overwrite: bool = False,
        overlays: str | os.PathLike[str] | None = None,
        *,
        allow_guess: bool = True,
        enable_cleanup: bool = True,
        csp: str = "sat",
        strategy: Strategy = DEFAULT_STRATEGY,
        bypass_at: float | None = DEFAULT_BYPASS_AT,
    ) -> None:
        if not isinstance(host, Host):
            raise UsageError(f"a Session plays a Game or a Browser, not a {type(host).__name__}")
        self.host = host
        self.guesses: list[Cell] = []
        self._options = Options(bool(allow_guess), bool(enable_cleanup), csp, bypass_at)
        self._chooser = chooser_for(strategy)
        self._planner = ActionPlannerController()
        self._overlays = None if overlays is None else Path(overlays).expanduser()
        self._steps = 0
        self._cut_short = False
        self._watcher = Watcher(host, self._planner)
        self._watcher.look(None)
        settings = asdict(self._options) | {"strategy": self._chooser.name}
        self._recorder = (
            None if record is None else Recorder(record, self.storage.snapshot, settings, overwrite)
        )

    @property
    def storage(self) -> Storage:
        return self._watcher.storage

    @property
    def board(self) -> Board:
        return self.storage.board

    @property
    def state(self) -> str:
        return self._watcher.sight.state

    def run(self, steps: int | None = None, max_score: int | None = None) -> Outcome:
        """Step until the game ends, a limit is reached, or nothing is safe and guessing is off."""
        limit = None if max_score is None else checks.whole(max_score, "max_score")
        for _ in count() if steps is None else range(checks.whole(steps, "steps")):
            if self.state != "playing" or (limit is not None and self.storage.score >= limit):
                break
            step = self.step()
            if step.success and not step.plan.actions:
                break
        lives_lost = sum(self.board.code(cell) == MINE for cell in self.guesses)
        return Outcome(self.board, self.state, list(self.guesses), self.storage.score, lives_lost)

    def step(self) -> Step:
        """One turn. After Ctrl-C or an error, the next call looks at everything afresh and goes on."""
        if self._cut_short:
            self.storage.reconsider()
            self._watcher.look(None)
            if self.guesses and self.board.code(self.guesses[-1]) in _COVERED:
                self.guesses.pop()  # it was never clicked
        self._cut_short = True
        moved = self._watcher.person_moved_view()
        if moved or self.state != "playing":
            problem = _MOVED if moved else f"the game is {self.state}"
            step = self._finish(self.storage.snapshot, None, PathfinderPlan([]), [], problem)
        else:
            step = self._play()
        self._cut_short = False
        return step

    def _play(self) -> Step:
        result = self._solve()
        plan = self._planner.plan(result.actions, result.cleanup_actions)
        changing = cells_to_visualize(plan, self.board)
        self.storage.note_step(result.safe, result.mines, changing)
        seen, regions = self.storage.snapshot, self._watcher.frame()
        if self._overlays:
            plan = replace(plan, overlay_path=self._draw_overlay(self._overlays, plan, regions))
        if plan.actions:
            # Clicks chord, and a chord beside a wrong flag opens a mine.
            marked = changing.intersection(self._watcher.look(regions))
            if unproven := sorted(cell for cell in marked if self.storage.knowledge.code(cell) != MINE):
                self.host.clear(unproven)
            self.storage.note_step(result.safe, frozenset(), changing)
            if result.guess:
                self.guesses.append(result.guess.cell)
            self.host.act(plan)
            self._confirm(plan, regions)
        _log.info("%s executed", plan.summary)
        return self._finish(seen, result, plan, regions, None)

    def _solve(self) -> SolverResult:
        run_csp = partial(settle, method=self._options.csp)
        try:
            return run_stages(self.storage.knowledge, self.board, self._options, self._chooser, run_csp)
        except ImpossibleBoard as error:
            self._watcher.stop(f"what was read is impossible ({error})")

    def _confirm(self, plan: PathfinderPlan, regions: list[Region]) -> None:
        """Look, and if a click has opened nothing, look again before giving up."""
        for _ in range(3):
            self._watcher.look(regions)
            ignored = [
                a.cell for a in plan.actions if a.type != "flag" and self.board.code(a.cell) in _COVERED
            ]
            if not ignored or self.state != "playing":
                return
        self._watcher.stop(f"the click on {ignored[0]} had no effect")

    def _finish(
        self,
        seen: Snapshot,
        result: SolverResult | None,
        plan: PathfinderPlan,
        regions: list[Region],
        problem: str | None,
    ) -> Step:
        step = Step(self._steps, seen, result, plan, regions, self.board, self.state, problem)
        if problem in (None, _MOVED):
            if self._recorder:
                self._recorder.append(step, self.storage.snapshot)
            self._steps += 1
        return step

    def _draw_overlay(self, folder: Path, plan: PathfinderPlan, regions: list[Region]) -> Path:
        from minelab import views

        folder.mkdir(parents=True, exist_ok=True)
        names = (folder / f"step-{self._steps:05}{f'-{copy}' if copy else ''}.png" for copy in count())
        path = next(name for name in names if not name.exists())
        views.save_plan(self.board, plan, regions, path)
        return path

    def __repr__(self) -> str:
        return f"<Session after {self._steps:,} steps: {self.state}, score {self.storage.score:,}>"


def cells_to_visualize(plan: PathfinderPlan, board: Board) -> frozenset[Cell]:
    """The cells that a plan acts on, and the covered ones that its clicks may chord or flood."""
    beside = {other for action in plan.actions if action.type != "flag" for other in neighbours(action.cell)}
    covered = (cell for cell in beside if board.holds(cell) and board.code(cell) in _COVERED)
    return frozenset(covered).union(action.cell for action in plan.actions)
