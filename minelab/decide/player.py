"""Player: everything that decides how a game is played, as one value."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from minelab.core import checks
from minelab.core.board import Board
from minelab.decide.cleanup import EVERYWHERE
from minelab.decide.planner import ActionPlannerController, MinimalPathfinder, Planner
from minelab.errors import UsageError
from minelab.solver.found import COMPLETE_METHODS, METHODS
from minelab.strategies.base import Strategy
from minelab.strategies.names import DEFAULT_STRATEGY, chooser_for

Stage = str | Callable[[Board], Any]

DEFAULT_BYPASS_AT = 10
DEFAULT_SOLVER = ("reduction", "sat")
_OPTIONS = ("bypass_at", "enable_cleanup", "allow_guess")
_RESERVED = (*METHODS, "csp", "guess")  # a function of such a name must not pass for it in a table


@dataclass(frozen=True, repr=False)
class Player:
    """Solver stages, a strategy, a planner and a step's options. It goes wherever a strategy does.

    A stage is "reduction", "subset", "sat", "count", or a function from a Board to `(safe, mines)`. The player
    knows only what its stages found, and its strategy chooses whenever they found nothing safe. Once the stages
    so far give `bypass_at` actions, a safe cell among them, the later ones are skipped.

    A tournament checks a player before it reuses that player's stored games. With a `version`, such as
    "epoch-12", it takes your word instead: games that were stored under the same version are reused.

    >>> novice = ml.Player(solver=["reduction"], strategy="random")
    >>> novice.name, ml.play(ml.Game(30, 16, 99, seed=4), novice).won
    ('reduction + random', False)
    """

    solver: Sequence[Stage] = DEFAULT_SOLVER
    strategy: Strategy = DEFAULT_STRATEGY
    planner: Planner = field(default_factory=MinimalPathfinder)
    bypass_at: float | None = DEFAULT_BYPASS_AT  # None: never
    enable_cleanup: bool | str = True
    allow_guess: bool = True
    name: str = ""
    version: str | None = None

    def __post_init__(self) -> None:
        is_one = isinstance(self.solver, str) or callable(self.solver)
        if not (is_one or isinstance(self.solver, list | tuple)):
            raise UsageError(f"solver must be a list of stages, not {self.solver!r:.80}")
        stages: Any = (self.solver,) if is_one else tuple(self.solver)
        for stage in stages:
            if not callable(stage):
                checks.one_of(stage, "a stage that is not a function", METHODS)
        if isinstance(self.strategy, Player):
            raise UsageError(
                "a Player's strategy cannot be another Player: use dataclasses.replace to vary one"
            )
        if isinstance(self.strategy, type):
            raise UsageError(f"{self.strategy.__name__} is a class: pass {self.strategy.__name__}()")
        chooser_for(self.strategy, seed=0)
        if isinstance(self.planner, type) or not isinstance(self.planner, Planner):
            raise UsageError(
                f"a planner is an object with the methods plan and frame, not {self.planner!r:.80}"
            )
        never = self.bypass_at is None or self.bypass_at == math.inf
        checked = {
            "solver": stages,
            "bypass_at": None if never else checks.whole(self.bypass_at, "bypass_at"),
            "enable_cleanup": checks.one_of(cleanup, "enable_cleanup, if not True or False,", [EVERYWHERE])
            if isinstance(cleanup := self.enable_cleanup, str)
            else bool(cleanup),
            "allow_guess": bool(self.allow_guess),
        }
        for key, value in checked.items():
            object.__setattr__(self, key, value)
        if self.name is not None and not isinstance(self.name, str):
            raise UsageError(f"a player's name must be text, not {self.name!r:.80}")
        if self.version is not None and not (isinstance(self.version, str) and self.version.strip()):
            raise UsageError(
                f'a player\'s version must be text, such as "epoch-12", not {self.version!r:.80}'
            )
        if not self.name or isinstance(self.name, _Described):
            object.__setattr__(self, "name", _Described(self._description()))

    @property
    def stage_names(self) -> list[str]:
        """One for each stage, and no two alike."""
        names: list[str] = []
        for stage in self.solver:
            names.append(unused(stage_name(stage), [*names, *_RESERVED * callable(stage)]))
        return names

    @property
    def has_own_stages(self) -> bool:
        return any(map(callable, self.solver))

    @property
    def has_own_planner(self) -> bool:
        return type(self._pathfinder) is not MinimalPathfinder

    @property
    def _pathfinder(self) -> Any:
        return self.planner.pathfinder if type(self.planner) is ActionPlannerController else self.planner

    @property
    def is_complete(self) -> bool:
        """Whether it surely finds every certain cell, and claims no other."""
        return not self.has_own_stages and any(stage in COMPLETE_METHODS for stage in self.solver)

    @property
    def settings(self) -> dict[str, Any]:
        """As plain values, for a file. Functions and a planner of your own are only named."""
        return {
            "name": str(self.name),
            "solver": self.stage_names,
            "own_stages": self.has_own_stages,
            "strategy": chooser_for(self.strategy, seed=0).name,
            "planner": type(self._pathfinder).__name__,
            "own_planner": self.has_own_planner,
            "double_click": None if self.has_own_planner else self._pathfinder.double_click,
            "csp": next((stage for stage in self.solver if stage in COMPLETE_METHODS), None),
        } | {option: getattr(self, option) for option in _OPTIONS}

    def _description(self) -> str:
        name = strategy_name(self.strategy) if self.allow_guess else "no guesses"
        if tuple(self.solver) != DEFAULT_SOLVER:
            name = f"{', '.join(self.stage_names) or 'no solver'} + {name}"
        notes = [f"bypass_at={self.bypass_at}"] * (self.bypass_at != DEFAULT_BYPASS_AT)
        notes += ["no cleanup"] * (not self.enable_cleanup)
        notes += ["cleanup everywhere"] * (self.enable_cleanup == EVERYWHERE)
        if self.has_own_planner:
            notes.append(type(self._pathfinder).__name__)
        elif not self._pathfinder.double_click:
            notes.append("single clicks")
        return f"{name} ({', '.join(notes)})" if notes else name

    def __repr__(self) -> str:
        return f"<Player {self.name}>"


class _Described(str):
    """A name that nobody chose, and so follows the player through `dataclasses.replace`."""


def as_player(given: "Player | Strategy | None" = None, **options: Any) -> Player:
    """The player that a call was given, or that its strategy and options make."""
    strategy = options.get("strategy", DEFAULT_STRATEGY)
    if given is None and isinstance(strategy, Player):
        given = options.pop("strategy")
    if "csp" in options:
        options["solver"] = ("reduction", checks.one_of(options.pop("csp"), "csp", COMPLETE_METHODS))
    if not isinstance(given, Player):
        return Player(**options) if given is None else Player(strategy=given, **options)
    defaults = {option.name: option.default for option in fields(Player)}
    if changed := [name for name, value in options.items() if value != defaults[name]]:
        raise UsageError(
            f"give either a Player or {changed[0].replace('solver', 'csp')}=, which a Player holds itself"
        )
    return given


def from_settings(settings: dict[str, Any]) -> Player | None:
    """The player that had these, but for its strategy. None if it had stages or a planner of the user's."""
    if settings["own_stages"] or settings["own_planner"]:
        return None
    options = {option: settings[option] for option in _OPTIONS}
    solver = [name.partition(" ")[0] for name in settings["solver"]]  # "sat (2)" is a second "sat"
    return Player(solver, planner=MinimalPathfinder(settings["double_click"]), **options)


def stage_name(stage: Stage) -> str:
    function = getattr(stage, "func", stage)  # of a partial
    return stage if isinstance(stage, str) else str(getattr(function, "__name__", type(stage).__name__))


def strategy_name(strategy: Any) -> str:
    if keywords := getattr(strategy, "keywords", None) if hasattr(strategy, "func") else None:
        shown = [f"{key}={value}" for key, value in keywords.items() if isinstance(value, int | float)]
        return strategy_name(strategy.func) + (f"({', '.join(shown)})" if shown else "")
    name = getattr(strategy, "name", None)
    return name if isinstance(name, str) else chooser_for(getattr(strategy, "func", strategy), seed=0).name


def unused(name: str, taken: Any) -> str:
    """The name, or else "name (2)" and so on."""
    copies = (name + (f" ({copy})" if copy > 1 else "") for copy in range(1, len(taken) + 2))
    return next(copy for copy in copies if copy not in taken)
