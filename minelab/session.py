"""Session: the one loop. Solve, plan, act, look, store."""

import logging
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from itertools import count
from pathlib import Path

from minelab import checks
from minelab.actions import PathfinderPlan
from minelab.album import Album
from minelab.board import Board
from minelab.cells import FLAG, HIDDEN, MINE, Cell, Region, neighbours
from minelab.decide.result import SolverResult
from minelab.decide.stages import DEFAULT_BYPASS_AT, Options, run_stages
from minelab.errors import Disturbed, GuessIgnored, ImpossibleBoard, UsageError
from minelab.host import Host, LiveHost
from minelab.notebook import in_notebook
from minelab.outcome import Outcome
from minelab.planner import ActionPlannerController
from minelab.solver.exact import settle
from minelab.storage.recording import Recorder
from minelab.storage.status import Snapshot
from minelab.storage.step import Step
from minelab.storage.storage import Storage
from minelab.strategies.base import Strategy
from minelab.strategies.guessing import DEFAULT_STRATEGY, chooser_for
from minelab.watcher import Watcher

_log = logging.getLogger("minelab")
_MOVED = "a person moved the view"
_COVERED = (HIDDEN, FLAG)
_WAITS_FOR_EFFECT = (0, 0.1, 0.5)  # seconds


class Session:
    """Plays a Game or a Browser step by step. The options after `captures` are those of `solve`.

    With `captures`, a picture of each region that a step captured is kept in a folder beside the recording.
    """

    def __init__(
        self,
        host: Host,
        record: str | os.PathLike[str] | None = None,
        overwrite: bool = False,
        overlays: str | os.PathLike[str] | None = None,
        *,
        captures: bool = False,
        allow_guess: bool = True,
        enable_cleanup: bool = True,
        csp: str = "sat",
        strategy: Strategy = DEFAULT_STRATEGY,
        bypass_at: float | None = DEFAULT_BYPASS_AT,
    ) -> None:
        if not isinstance(host, Host):
            raise UsageError(f"a Session plays a Game or a Browser, not a {type(host).__name__}")
        if captures and (record is None or not isinstance(host, LiveHost)):
            raise UsageError(
                "captures are kept beside the recording of a Browser's game: pass one, and record="
            )
        self.host = host
        self.guesses: list[Cell] = []
        self.listeners: list[Callable[[Step], object]] = []  # each is called with every step that counts
        self._options = Options(bool(allow_guess), bool(enable_cleanup), csp, bypass_at)
        self._chooser = chooser_for(strategy)
        self._planner = ActionPlannerController()
        self._overlays = None if overlays is None else Path(overlays).expanduser()
        self._steps = 0
        self._cut_short = False
        folder = None if record is None else Path(f"{Path(record).expanduser().absolute()}.captures")
        album = Album(host, folder) if isinstance(host, LiveHost) else None
        self._captures = album if captures else None
        self._watcher = Watcher(host, self._planner, album)
        self._watcher.look(None)
        settings = asdict(self._options) | {"strategy": self._chooser.name}
        self._recorder = (
            None if record is None else Recorder(record, self.storage.snapshot, settings, overwrite)
        )
        if album and overwrite:
            album.forget_steps()

    @property
    def storage(self) -> Storage:
        return self._watcher.storage

    @property
    def board(self) -> Board:
        return self.storage.board

    @property
    def state(self) -> str:
        return self._watcher.sight.state

    def run(
        self, steps: int | None = None, max_score: int | None = None, show: bool | None = None
    ) -> Outcome:
        """Step until the game ends, a limit is reached, or nothing is safe and guessing is off.

        In a notebook, `show` draws the game as it goes. By default a Browser's is drawn, and a Game's is not.
        """
        view = None
        if (isinstance(self.host, LiveHost) if show is None else show) and in_notebook():
            from minelab.views.live import LiveView

            view = LiveView()
        limit = None if max_score is None else checks.whole(max_score, "max_score")
        for _ in count() if steps is None else range(checks.whole(steps, "steps")):
            if self.state != "playing" or (limit is not None and self.storage.score >= limit):
                break
            step = self.step()
            if view:
                view.offer(step)
            if step.success and not step.plan.actions:
                break
        if view:
            view.flush()
        lives_lost = sum(self.board.code(cell) == MINE for cell in self.guesses)
        return Outcome(self.board, self.state, list(self.guesses), self.storage.score, lives_lost)

    def step(self) -> Step:
        """One turn. After Ctrl-C or an error, the next call looks again and goes on."""
        if self._cut_short:
            self._recover()
        self._cut_short = True
        moved = self._watcher.person_moved_view()
        if moved or self.state != "playing":
            problem = _MOVED if moved else f"the game is {self.state}"
            step = self._finish(self.storage.snapshot, None, PathfinderPlan([]), [], problem)
        else:
            step = self._play()
        self._cut_short = False
        if step.number < self._steps:
            for listener in list(self.listeners):
                listener(step)
        return step

    def _recover(self) -> None:
        self._steps = self._recorder.steps if self._recorder else self._steps
        self.storage.reconsider()
        if regions := self._watcher.frame():
            self._watcher.look(regions)
        if self.guesses and self.board.code(self.guesses[-1]) in _COVERED:
            self.guesses.pop()  # it was never clicked

    def _play(self) -> Step:
        result = self._solve()
        plan = self._planner.plan(result.actions, result.cleanup_actions)
        changing = cells_to_visualize(plan, self.board)
        self.storage.note_step(result.safe, result.mines, changing)
        seen, regions = self.storage.snapshot, self._watcher.frame()
        if self._overlays:
            plan = replace(plan, overlay_path=self._draw_overlay(self._overlays, plan, regions))
        if plan.actions:
            if result.guess:
                self.guesses.append(result.guess.cell)
            self._act(plan, result.safe, changing, regions)
            self._confirm(plan, regions)
            if self._captures:
                self._captures.save_step(self._steps, regions)
        _log.info("%s executed", plan.summary)
        return self._finish(seen, result, plan, regions, None)

    def _act(
        self, plan: PathfinderPlan, safe: frozenset[Cell], changing: frozenset[Cell], regions: list[Region]
    ) -> None:
        """Clicks chord, and a chord beside a wrong flag opens a mine: so unproven marks are cleared first."""
        while True:
            marked = changing.intersection(self._watcher.look(regions))
            self.storage.note_step(safe, frozenset(), changing)
            if self.state != "playing":
                return
            with suppress(Disturbed):
                if unproven := sorted(cell for cell in marked if self.storage.knowledge.code(cell) != MINE):
                    self.host.clear(unproven)
                return self.host.act(plan)

    def _solve(self) -> SolverResult:
        run_csp = partial(settle, method=self._options.csp)
        try:
            return run_stages(self.storage.knowledge, self.board, self._options, self._chooser, run_csp)
        except ImpossibleBoard as error:
            self._watcher.stop(f"what was read is impossible ({error})", min(error.clues, default=None))

    def _confirm(self, plan: PathfinderPlan, regions: list[Region]) -> None:
        """Look, and if a click has opened nothing, look again before giving up."""
        for seconds in _WAITS_FOR_EFFECT:
            self._watcher.pause(seconds)
            self._watcher.look(regions)
            ignored = [a for a in plan.actions if a.type != "flag" and self.board.code(a.cell) in _COVERED]
            if not ignored or self.state != "playing":
                return
        kind, cell = ignored[0].type, ignored[0].cell  # a guess comes last
        if kind != "guess":
            self._watcher.stop(f"the click on {cell} had no effect", cell)
        self.guesses.pop()
        is_far = not any(self.board.code(other) <= 8 for other in neighbours(cell))
        if is_far and self.board.endless and self._chooser.keep_to_frontier():
            _log.warning("the far click at %s had no effect, so play goes on with the frontier alone", cell)
            return
        self._cut_short = False  # storage is up to date
        self._watcher.stop(f"the guess at {cell} had no effect", cell, GuessIgnored)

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
