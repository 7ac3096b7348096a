"""These functions put cells, clues and counts into English."""

from collections.abc import Collection, Sequence

from minelab.cells import Cell, in_reading_order
from minelab.core.board import Board

_MOST_LISTED = 8
_MOST_CLUES_NAMED = 4


def joined(parts: Sequence[str]) -> str:
    """Join words as in "a, b and c"."""
    return " and ".join([", ".join(parts[:-1]), parts[-1]]) if len(parts) > 1 else "".join(parts)


def listed(cells: Collection[Cell]) -> str:
    """List cells in reading order. A long list ends with the number of the others."""
    names = [str(cell) for cell in in_reading_order(cells)]
    if len(names) > _MOST_LISTED:
        names[_MOST_LISTED - 2 :] = [f"{len(names) - _MOST_LISTED + 2:,} others"]
    return joined(names)


def named(board: Board, clues: Collection[Cell]) -> str:
    """Name clues, as in "the 1 at (0, 1) and the 2 at (1, 1)"."""
    if len(clues) > _MOST_CLUES_NAMED:
        return f"the {len(clues):,} clues at {listed(clues)}"
    return joined([f"the {board[clue]} at {clue}" for clue in in_reading_order(clues)])


def verdicts(mines: Collection[Cell], safe: Collection[Cell]) -> str:
    """State which cells are mines and which are safe."""
    parts = [f"{listed(mines)} {'is a mine' if len(mines) == 1 else 'are mines'}"] if mines else []
    parts += [f"{listed(safe)} {'is' if len(safe) == 1 else 'are'} safe"] if safe else []
    return (", and " if len(mines) + len(safe) > 2 else " and ").join(parts)


def sentence(text: str) -> str:
    """Give text a capital letter and a full stop."""
    return f"{text[:1].upper()}{text[1:]}."
