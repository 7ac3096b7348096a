"""The changes that edit mode makes to a position. Each gives the new scene, and what to tell of it."""

from typing import Any, NamedTuple

import numpy as np

from minelab.cells import CODES, FLAG, HIDDEN, MINE, Cell, Region, as_arrays
from minelab.core import checks
from minelab.core.board import Board, Standing
from minelab.core.levels import LEVELS
from minelab.errors import UsageError
from minelab.explanations.phrases import counted
from minelab.explorer.scene import Scene
from minelab.vision.skins.counter import USUAL_TOTALS

TITLE = "Edited position"
_UNCUT = "say that it is the whole board, or set its size"


class Edit(NamedTuple):
    scene: Scene
    notice: str = ""


def with_symbol(scene: Scene, cell: Cell, symbol: Any) -> Edit:
    board, code = scene.board, CODES[checks.one_of(symbol, "a cell's symbol", CODES)]
    if not board.holds(cell):
        raise UsageError(f"{cell} is outside this {board.width}x{board.height} board: set a larger size")
    reading = scene.reading and scene.reading.mended(cell)
    if board.code(cell) == code and reading is scene.reading:
        return Edit(scene)
    changed = board.changed(*as_arrays([cell]), np.array([code], np.uint8), _standing(board))
    return Edit(Scene(changed, TITLE, reading=reading))


def with_flag_toggled(scene: Scene, cell: Cell) -> Edit:
    if scene.board.code(cell) not in (HIDDEN, FLAG):
        raise UsageError(f"{cell} is open, and only a hidden cell takes a flag")
    return with_symbol(scene, cell, "." if scene.board.code(cell) == FLAG else "F")


def typed_on(scene: Scene, cell: Cell, symbol: str) -> Edit:
    """Past an edge, the board grows to hold the cell."""
    if scene.board.holds(cell):
        return with_symbol(scene, cell, symbol)
    if scene.is_cut:
        raise UsageError(f"the board cannot grow while the picture cuts it: {_UNCUT}")
    grown = _with_walls(scene, scene.board.region.union(Region(*cell, 1, 1)))
    board = grown.board
    total = (
        "Its mine total is unknown"
        if board.lacks_total
        else f"It still has {counted(board.mines or 0, 'mine')}"
    )
    notice = f"You typed past the edge, so the board grew to {board.width}x{board.height}. {total}."
    return Edit(with_symbol(grown, cell, symbol).scene, notice)


def resized(scene: Scene, width: Any, height: Any, mines: int | None = None) -> Edit:
    """The top-left corner stays."""
    corner = walls_of(scene)[:2]
    walls = Region(*corner, checks.whole(width, "the width", 1), checks.whole(height, "the height", 1))
    later = _with_walls(scene, walls, mines)
    lost = _count_shown(scene.board) - _count_shown(later.board)
    return Edit(
        later,
        f"The new size leaves out {counted(lost, 'cell')} that you can get back with Undo." * bool(lost),
    )


def with_amount(scene: Scene, amount: Any) -> Edit:
    """The mine total, which may be unknown, or the density."""
    board = scene.board
    if scene.is_cut and amount is not None:
        raise UsageError(f"a total means nothing while the picture cuts the board: {_UNCUT}")
    mines, density = (None, checks.fraction(amount, "the density")) if board.endless else (amount, None)
    return Edit(
        Scene(
            Board(board.codes, mines, density, board.origin, _standing(board)), TITLE, reading=scene.reading
        )
    )


def cleared(scene: Scene) -> Edit:
    board = scene.board
    region = Region(0, 0, 0, 0) if board.endless else walls_of(scene)
    return Edit(Scene(Board.blank(region, board.mines, board.density, board.first_click), TITLE))


def usual_total(scene: Scene) -> int | None:
    """For a board that lacks one. It is offered and never assumed, since a wrong total proves wrong things."""
    return USUAL_TOTALS.get(scene.board.region[2:]) if scene.board.lacks_total and not scene.is_cut else None


def walls_of(scene: Scene) -> Region:
    """Without the lines of cells that stand for what a picture cuts off."""
    return scene.reading.region if scene.reading and scene.is_cut else scene.board.region


def is_blank(board: Board) -> bool:
    return not any((codes != HIDDEN).any() for _, codes in board.pieces())


def tally(board: Board) -> str:
    """To hold against the game's counter, which shows the mines that are left and not their total."""
    if board.endless:
        return f"Endless, at density {board.density:g}"
    size = f"{board.width}x{board.height}"
    if board.mines is None:
        return f"{size}, no mine total"
    marked = int(np.count_nonzero((board.codes == FLAG) | (board.codes == MINE)))
    return f"{size}, {counted(board.mines, 'mine')}" + f", {board.mines - marked:,} left to flag" * bool(
        marked
    )


def _with_walls(scene: Scene, walls: Region, mines: int | None = None) -> Scene:
    board = scene.board
    is_a_level = (board.width, board.height, board.mines) in LEVELS.values()
    if mines is None and not (is_a_level and walls != board.region):  # a level's total is for its size alone
        mines = board.mines
    reading = scene.reading and scene.reading.within_walls(walls)
    return Scene(Board(board.window(walls), mines, None, walls[:2], _standing(board)), TITLE, reading=reading)


def _standing(board: Board) -> Standing:
    return Standing(board.first_click)  # the score was that of another position


def _count_shown(board: Board) -> int:
    return sum(int(np.count_nonzero(codes != HIDDEN)) for _, codes in board.pieces())
