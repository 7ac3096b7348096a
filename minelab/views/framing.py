"""Chooses which part of a board a view shows."""

from collections.abc import Collection

from minelab.cells import HIDDEN, MAX_COORDINATE, Cell, Region
from minelab.core import checks
from minelab.core.board import Board
from minelab.errors import UsageError

Area = Region | tuple[int, int, int, int] | None

_EMPTY_BOARD = Region(-4, -4, 9, 9)
_MOST_SHOWN_WHOLE = 50  # On a board with a longer side, a view of particular cells zooms in on them.
_MARGIN = 4


def framed(board: Board | None, region: Area, subject: Collection[Cell] = ()) -> Region:
    """Return the region to draw: the one asked for, or else the board. A large board is cut to around `subject`."""
    if region is not None:
        shown = _inside_walls(board, _checked(region))
        if not shown.area:
            raise UsageError(f"{region} holds no cell of {board!r}")
        return shown
    whole = _whole(board)
    if not subject:
        return whole if whole.area else _EMPTY_BOARD
    if whole.area and max(whole.width, whole.height) <= _MOST_SHOWN_WHOLE:
        return _inside_walls(board, whole.union(Region.around(subject)))
    near = _inside_walls(board, Region.around(subject).grown(_MARGIN if board else 1))
    return near if near.area else whole


def _whole(board: Board | None) -> Region:
    if board is None:
        return Region(0, 0, 0, 0)
    if not board.endless:
        return board.region
    shown = Region(0, 0, 0, 0)
    for part, codes in board.pieces():
        ys, xs = (codes != HIDDEN).nonzero()
        if len(xs):
            box = Region.between(int(xs.min()), int(ys.min()), int(xs.max()) + 1, int(ys.max()) + 1)
            shown = shown.union(box._replace(x=part.x + box.x, y=part.y + box.y))
    return shown.grown(2) if shown.area else shown


def _inside_walls(board: Board | None, region: Region) -> Region:
    return region if board is None or board.endless else region.overlap(board.region)


def _checked(region: Area) -> Region:
    if not isinstance(region, tuple | list) or len(region) != 4:
        raise UsageError(f"region must be (x, y, width, height), not {region!r}")
    width, height = (checks.whole(n, "a region's side", 1, 2 * MAX_COORDINATE + 1) for n in region[2:])
    return Region(*checks.cell(region[:2], "a region's corner"), width, height)
