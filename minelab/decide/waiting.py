"""This module keeps the actions that a player has found, until its planner has acted on them."""

from collections.abc import Callable, Collection, Iterable
from itertools import islice

from minelab.cells import FLAG, HIDDEN, Cell, in_reading_order
from minelab.core.actions import Offer, PathfinderPlan

# A planner that leaves out flags would otherwise be offered every mine of the game in every step.
MOST_FLAGS_OFFERED_AGAIN = 100

CodesOf = Callable[[Iterable[Cell]], list[int]]  # This returns the code that the board shows on each cell.


class Waiting:
    """Waiting holds the safe cells and the mines that no plan has dealt with yet, each with the reason for it.

    Attributes:
        safe: The cells to open.
        flags: The mines to offer in this step.
    """

    def __init__(self, keeps_flags: bool) -> None:
        self.safe: dict[Cell, str] = {}
        self.flags: dict[Cell, str] = {}
        self._keeps_flags = keeps_flags
        self._older_flags: dict[Cell, str] = {}  # These wait for room among `flags`, the oldest first.

    def __len__(self) -> int:
        return len(self.safe) + len(self.flags)

    def begin_step(self, codes_of: CodesOf) -> None:
        """Drop the actions that the board has made needless, and choose the flags to offer again."""
        if self.safe:
            self.safe = _showing(self.safe, codes_of, (HIDDEN, FLAG))
        if not (self.flags or self._older_flags):
            return
        flags, older = _showing(self.flags, codes_of, (HIDDEN,)), self._older_flags
        for cell in list(islice(flags, max(len(flags) - MOST_FLAGS_OFFERED_AGAIN, 0))):
            older[cell] = flags.pop(cell)
        while older and (room := min(MOST_FLAGS_OFFERED_AGAIN - len(flags), len(older))):
            latest = [older.popitem() for _ in range(room)]
            flags = _showing(dict(reversed(latest)), codes_of, (HIDDEN,)) | flags
        self.flags = flags

    def add(self, safe: Collection[Cell], mines: Collection[Cell], reasoning: str, codes_of: CodesOf) -> None:
        """Add what a stage has found. A mine that has its flag already needs no action."""
        for cell, code in zip(mines, codes_of(mines), strict=True) if mines else ():
            if code == HIDDEN:
                self.flags[cell] = reasoning
        self.safe.update(dict.fromkeys(safe, reasoning))

    def offers(self) -> list[Offer]:
        """Return the flags and then the safe cells, each in reading order."""
        offers: list[Offer] = []
        for kind, cells in (("flag", self.flags), ("click", self.safe)):
            for cell in in_reading_order(cells) if len(cells) > 1 else cells:
                offers.append((kind, cell, 1.0, cells[cell]))
        return offers

    def discard(self, cell: Cell) -> None:
        """Forget that a cell is to be flagged."""
        self.flags.pop(cell, None)
        self._older_flags.pop(cell, None)

    def note_plan(self, plan: PathfinderPlan) -> None:
        """Forget the actions that the plan carries out."""
        safe, flags = self.safe, self.flags
        for move in plan.moves:
            (flags if move[0] == "flag" else safe).pop(move[1], None)
        if not self._keeps_flags:
            flags.clear()


def _showing(cells: dict[Cell, str], codes_of: CodesOf, codes: tuple[int, ...]) -> dict[Cell, str]:
    return {
        cell: why for (cell, why), code in zip(cells.items(), codes_of(cells), strict=True) if code in codes
    }
