"""`grade`: the weakest stage that clears a game."""

import numpy as np

from minelab.cells import Cell, Region
from minelab.core.interrupts import stoppable
from minelab.errors import UsageError
from minelab.game.game import Game
from minelab.jobs.cancelling import safe_point
from minelab.kernels.plane import WalledPlane
from minelab.noguess.clearing import STAGE, TOTAL, Field, begin, climb
from minelab.solver.methods import deduce_or_raise
from minelab.solver.sat.backbone import solve_components
from minelab.solver.state.arrays import DONE, TOO_HARD
from minelab.solver.state.components import active_clues
from minelab.solver.state.knowledge import Knowledge

GRADES = ("reduction", "subset", "csp", "total")  # by stage
GUESS = "guess"


@stoppable
def grade(game: Game) -> str:
    """The weakest stage that clears an opened game from its start, however it has gone since.

    That is "reduction" (one clue at a time), "subset" (two), "csp" (all the clues) or "total" (and the number of
    mines); or "guess" if none does. The game is left as it is.

    >>> ml.grade(ml.Game(30, 16, 99, seed=1, no_guess="subset"))
    'subset'
    """
    if not isinstance(game, Game):
        raise UsageError(f"grade takes a Game, not a {type(game).__name__}; load_game opens a layout")
    blank = game.blank_board()
    if blank.endless:
        raise UsageError("an endless game is never cleared, so it has no grade")
    if game.start is None:
        if game.state == "lost":
            return GUESS
        raise UsageError("a grade depends on the start: open a cell first")
    field = field_of(blank.width, blank.height, blank.mines or 0, game.start)
    return (*GRADES, GUESS)[stage_of(field, game.world.mined)]


def field_of(width: int, height: int, mines: int, start: Cell, reach: int = 0) -> Field:
    plane = WalledPlane(Region(0, 0, width, height))
    return Field(plane.blank(), plane.tiles, width, height, mines, *start, reach)


def stage_of(field: Field, mined: np.ndarray, strongest: int = TOTAL) -> int:
    """The weakest that clears a layout, or else one more than `strongest`. SAT steps in where counting is hard."""
    clearing = begin(field, mined)
    while (status := climb(clearing, strongest)) != DONE:
        safe_point()
        if status == TOO_HARD:
            knowledge = Knowledge(WalledPlane(Region(0, 0, field.width, field.height)), clearing.known, None)
            knowledge.reduce()
            solve_components(knowledge, active_clues(knowledge.known), skip_hard=False)
            if clearing.state[STAGE] == TOTAL and not knowledge.has_safe_waiting:
                deduce_or_raise(knowledge, "sat")
                if not knowledge.has_safe_waiting:
                    return TOTAL + 1
    return clearing.state.item(STAGE)
