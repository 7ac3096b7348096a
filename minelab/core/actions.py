"""This module defines the actions that the solver asks for, and the plan of clicks that carries them out."""

from collections import Counter
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from minelab.cells import Cell
from minelab.display import Drawable, counted
from minelab.errors import UsageError


class SolverActionType(Enum):
    """A SolverActionType says what the solver wants done with a cell.

    Attributes:
        FLAG: Flag a cell that is proved to be a mine.
        CLICK: Open a cell that is proved to be safe.
        GUESS: Open a cell that may be a mine.
    """

    FLAG = "flag"
    CLICK = "click"
    GUESS = "guess"


@dataclass(frozen=True, slots=True)
class SolverAction:
    """A SolverAction asks for one cell to be flagged, opened or guessed.

    Attributes:
        cell: The cell, as `(x, y)`.
        type: What to do with the cell.
        confidence: The chance that the action is right. It is 1.0 for every action but a guess.
        reasoning: A short note of why, such as "proved by reduction".
    """

    cell: Cell
    type: SolverActionType
    confidence: float
    reasoning: str


@dataclass(frozen=True, slots=True)
class PathfinderAction:
    """A PathfinderAction is one action of a plan, in the form in which the host will click it.

    Attributes:
        type: One of "flag", "click" and "guess".
        cell: The cell, as `(x, y)`.
        confidence: The chance that the action is right.
        reasoning: A short note of why the action is made.
        clicks: How many times the cell is clicked. By default, a safe cell is clicked twice, and any other
            cell once.
        is_cleanup: Whether this is a cleanup click, which is a click on an open number. A click also counts
            as one if its `reasoning` contains "cleanup".

    Raises:
        UsageError: The type is none of the three.
    """

    type: str
    cell: Cell
    confidence: float
    reasoning: str
    clicks: int = 0
    is_cleanup: bool = False

    def __post_init__(self) -> None:
        if self.type not in ("flag", "click", "guess"):
            raise UsageError(f"an action's type must be 'flag', 'click' or 'guess', not {self.type!r}")
        if self.type == "click" and "cleanup" in self.reasoning:
            object.__setattr__(self, "is_cleanup", True)
        if not self.clicks:
            object.__setattr__(self, "clicks", 2 if self.type == "click" and not self.is_cleanup else 1)

    @property
    def button(self) -> str:
        """The mouse button to press: "right" for a flag, and "left" otherwise."""
        return "right" if self.type == "flag" else "left"

    def __str__(self) -> str:
        return f"{self.type:<5} {self.cell!s:<12} {self.clicks}x {self.button:<5}  {self.reasoning}"


@dataclass(frozen=True)
class PathfinderPlan(Drawable):
    """A PathfinderPlan lists the clicks of one step. You can print it or draw it.

    Attributes:
        actions: The actions, in the order in which they are clicked.
        overlay_path: The file that holds a picture of the step, if the session was given `overlays`.
    """

    _view = "figures:plan"

    actions: list[PathfinderAction]
    overlay_path: Path | None = None

    @property
    def summary(self) -> str:
        """A count of the actions, such as "3 flags + 5 safes". It leaves out cleanup clicks."""
        kinds = Counter(action.type for action in self.actions if not action.is_cleanup)
        guesses = f" + {counted(kinds['guess'], 'guess', 'guesses')}" if kinds["guess"] else ""
        return f"{counted(kinds['flag'], 'flag')} + {counted(kinds['click'], 'safe')}{guesses}"

    def __str__(self) -> str:
        lines = (f"{number:>4}. {action}" for number, action in enumerate(self.actions, 1))
        return "\n".join([f"Plan: {self.summary}", *lines])
