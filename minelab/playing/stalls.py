"""This module notices a player whose clicks have stopped changing the game."""

from minelab.cells import FLAG, Cell
from minelab.errors import UsageError
from minelab.storage.step import Step

# A planner may rightly try many chords that do nothing, one in each step, before it opens the next cell.
MOST_IDLE_STEPS = 500


class StallCounter:
    """A StallCounter counts idle steps in a row, and raises UsageError when there are too many.

    A step is idle if it clicks, but opens no cell and places no new flag. A flag that is cleared and then
    placed again is not new, or a player could do that for ever.
    """

    def __init__(self) -> None:
        self._idle_steps = 0
        self._flagged: set[Cell] = set()  # These cells have been flagged since a cell was last opened.

    def note_opening(self) -> None:
        """Note a step that opened a cell."""
        self._idle_steps, self._flagged = 0, set()

    def note(self, step: Step) -> None:
        """Note a step that opened no cell."""
        if not step.plan.actions:
            return
        before, after = step.board.code, step.after.code
        flagged = {cell for cell in step.snapshot.to_visualize if before(cell) != after(cell) == FLAG}
        if not flagged <= self._flagged:
            self._idle_steps = 0
            self._flagged |= flagged
        else:
            self._idle_steps += 1
        if self._idle_steps >= MOST_IDLE_STEPS:
            self._idle_steps = 0
            first = step.plan.actions[0]
            raise UsageError(
                f"the planner's clicks have changed nothing in {MOST_IDLE_STEPS} steps (the last plan began with "
                f"a {first.type} on {first.cell}): it must act on a cell that it is offered, or return an empty plan"
            )
