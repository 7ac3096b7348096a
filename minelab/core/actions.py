"""What the solver wants done, and the plan that does it."""

from collections import Counter
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from minelab.cells import Cell
from minelab.display import Drawable, counted
from minelab.errors import UsageError


class SolverActionType(Enum):
    """FLAG a proven mine, CLICK a proven safe cell, or GUESS."""

    FLAG = "flag"
    CLICK = "click"
    GUESS = "guess"


@dataclass(frozen=True, slots=True)
class SolverAction:
    """A cell to flag, click or guess. `confidence` is the chance that this is right: 1.0 for all but a guess."""

    cell: Cell
    type: SolverActionType
    confidence: float
    reasoning: str


@dataclass(frozen=True, slots=True)
class PathfinderAction:
    """One action of a plan, as the host will click it. Its `type` is "flag", "click" or "guess"."""

    type: str  # "flag", "click" or "guess"
    cell: Cell
    confidence: float
    reasoning: str
    clicks: int = 0  # left out, as many as the planner gives: two for a click that is no cleanup, else one
    is_cleanup: bool = False  # a click on an open number; it is one too if its reasoning says "cleanup"

    def __post_init__(self) -> None:
        if self.type not in ("flag", "click", "guess"):
            raise UsageError(f"an action's type must be 'flag', 'click' or 'guess', not {self.type!r}")
        if self.type == "click" and "cleanup" in self.reasoning:
            object.__setattr__(self, "is_cleanup", True)
        if not self.clicks:
            object.__setattr__(self, "clicks", 2 if self.type == "click" and not self.is_cleanup else 1)

    @property
    def button(self) -> str:
        return "right" if self.type == "flag" else "left"

    def __str__(self) -> str:
        return f"{self.type:<5} {self.cell!s:<12} {self.clicks}x {self.button:<5}  {self.reasoning}"


@dataclass(frozen=True)
class PathfinderPlan(Drawable):
    """A step's `actions`, in the order in which they are clicked. It prints and draws itself."""

    _view = "figures:plan"

    actions: list[PathfinderAction]
    overlay_path: Path | None = None

    @property
    def summary(self) -> str:
        """Such as "3 flags + 5 safes". Cleanup clicks are left out."""
        kinds = Counter(action.type for action in self.actions if not action.is_cleanup)
        guesses = f" + {counted(kinds['guess'], 'guess', 'guesses')}" if kinds["guess"] else ""
        return f"{counted(kinds['flag'], 'flag')} + {counted(kinds['click'], 'safe')}{guesses}"

    def __str__(self) -> str:
        lines = (f"{number:>4}. {action}" for number, action in enumerate(self.actions, 1))
        return "\n".join([f"Plan: {self.summary}", *lines])
