"""Figures of boards, results and steps. None of them uses pyplot."""

import inspect
from collections.abc import Callable
from typing import Any

from matplotlib.figure import Figure

from minelab.errors import UsageError
from minelab.views.captures import capture
from minelab.views.explanations import conflict, explanation
from minelab.views.figures import (
    board,
    found,
    outcome,
    pick,
    plan,
    probabilities,
    recording,
    save_plan,
    stages,
    statuses,
    step,
    to_visualize,
)
from minelab.views.picture import png
from minelab.views.questions import question
from minelab.views.reviews import replay, review
from minelab.views.tournaments import run

__all__ = ["board", "draw", "plan", "png", "probabilities", "save_plan", "stages", "statuses", "to_visualize"]

# By the type's name, so that drawing a board does not import the solver.
_VIEWS: dict[str, Callable[..., Figure]] = {
    "Board": board,
    "Capture": capture,
    "Explanation": explanation,
    "Found": found,
    "ImpossibleBoard": conflict,
    "MineQuestion": question,
    "Odds": probabilities,
    "Outcome": outcome,
    "PathfinderPlan": plan,
    "Pick": pick,
    "Recording": recording,
    "Replay": replay,
    "ReplaySteps": recording,
    "Review": review,
    "Run": run,
    "SolverResult": stages,
    "Step": step,
}


def draw(value: Any, **options: Any) -> Figure:
    """The view that suits the value."""
    name = next((kind.__name__ for kind in type(value).__mro__ if kind.__name__ in _VIEWS), None)
    if name is None:
        raise UsageError(f"cannot draw {type(value).__name__}; there are views of {', '.join(_VIEWS)}")
    _, *known = inspect.signature(_VIEWS[name]).parameters
    if unknown := sorted(options.keys() - known):
        raise UsageError(f"the view of {name} has no option {unknown[0]!r}; it takes {', '.join(known)}")
    return _VIEWS[name](value, **options)
