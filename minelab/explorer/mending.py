"""The changes that mend a screenshot's reading: its box, its outer lines, its walls and its last click.

Each returns an `Edit`.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from minelab.cells import HIDDEN, QUESTION, UNSEEN, Cell, Region, as_cells
from minelab.core import checks
from minelab.core.board import Board, Standing
from minelab.errors import UsageError
from minelab.explorer.editing import TITLE, Edit
from minelab.explorer.picture import Boxing
from minelab.explorer.reading import Reading
from minelab.explorer.scene import Scene
from minelab.explorer.walls import walls_of
from minelab.vision.capture import read_capture
from minelab.vision.given_grid import checked_box, given_lattice, likely_size, read_grid
from minelab.vision.lattice import SIDES


def with_box_begun(scene: Scene) -> Edit:
    """Show the whole picture, with a box round the cells that were read."""
    reading = _reading(scene)
    return Edit(scene.boxed(Boxing(reading.picture, reading.capture.lattice.box, reading.region[2:])))


def with_box(scene: Scene, box: Any = None, size: Any = None, is_new: bool = False) -> Edit:
    """Change the box, or its columns and rows. Those of a new box are guessed."""
    boxing = _boxing(scene)
    if box is None and boxing.box is None:
        raise UsageError("drag a box round the cells first")
    box = checked_box(boxing.box if box is None else box, boxing.picture.size)
    if size is None:
        size = likely_size(boxing.picture.image(), box) if is_new or not boxing.size else boxing.size
    return Edit(scene.boxed(Boxing(boxing.picture, box, given_lattice(box, size, least_pitch=0)[2:])))


def with_picture_straightened(scene: Scene, is_straightened: bool) -> Edit:
    """Show the straightened picture, or the picture as it was taken. The box does not fit the other, and is dropped."""
    picture = _boxing(scene).picture
    if is_straightened == picture.is_straightened:
        return Edit(scene)
    other = picture.straightened() if is_straightened else picture.as_taken()
    if other is None and is_straightened:
        raise UsageError("found no slanted grid in this picture")
    if other is None:
        raise UsageError("only the straightened picture was kept: drop the original here")
    return Edit(scene.boxed(Boxing(other)))


def with_box_read(scene: Scene) -> Edit:
    picture, box, size, _ = _boxing(scene)
    if box is None:
        raise UsageError("drag a box round the cells first")
    capture = read_capture(picture.source, None, box=box, size=size)
    return Edit(Scene(capture.board, TITLE, reading=replace(Reading.of(capture, picture), is_checked=False)))


def with_cells_checked(scene: Scene) -> Edit:
    checked = replace(_reading(scene).recounted(scene.board), is_checked=True)
    return Edit(Scene(scene.board, TITLE, reading=checked))


def with_doubts_hidden(scene: Scene) -> Edit:
    reading = _reading(scene)
    settled = replace(reading, capture=replace(reading.capture, doubts=frozenset()))
    return Edit(Scene(scene.board, TITLE, reading=settled.recounted(scene.board)))


def with_fatal(scene: Scene, cell: Cell) -> Edit:
    """Say which mine lost the game."""
    reading = _reading(scene)
    capture = replace(reading.capture, board=scene.board, is_lost=scene.is_lost_picture).with_fatal(cell)
    marked = replace(reading, capture=replace(reading.capture, fatal=capture.fatal))
    return Edit(Scene(scene.board, TITLE, reading=marked))


def with_mines_covered(scene: Scene) -> Edit:
    """Go back to the position before the click that lost the game."""
    reading = _reading(scene)
    return Edit(Scene(reading.seen(scene.board).with_mines_covered().board, TITLE, reading=reading))


def with_wall(scene: Scene, side: Any, is_wall: bool) -> Edit:
    """Say whether the board ends at one side."""
    reading, side = _walled_reading(scene), checks.one_of(side, "a side", tuple(SIDES))
    if is_wall == (side not in reading.capture.cut):
        return Edit(scene)

    def listed(sides: str, has_side: bool) -> str:
        return "".join(other for other in SIDES if (has_side if other == side else other in sides))

    reading = replace(
        reading,
        cut_in_picture=listed(reading.cut_in_picture, not is_wall),
        stated_walls=listed(reading.stated_walls, is_wall),
    )
    walls = walls_of(scene)
    return _rebuilt(
        scene, reading, walls, scene.board.window(walls), listed(reading.capture.cut, not is_wall)
    )


def with_side_moved(scene: Scene, side: Any, lines: Any) -> Edit:
    """Add a line of cells on one side if `lines` is 1, or remove one if it is -1.

    New cells are read from the picture. The reader was wrong about where the board ends, so from now on only the
    walls that the user has stated count.
    """
    reading, side = _walled_reading(scene), checks.one_of(side, "a side", tuple(SIDES))
    walls = _grown(walls_of(scene), side, checks.whole(lines, "lines", -1, 1))
    if not walls.area:
        raise UsageError("a board needs at least one row and one column")
    x, y = reading.region[:2]
    lattice = reading.capture.lattice.part(walls._replace(x=walls.x - x, y=walls.y - y))
    codes, is_new, doubts = scene.board.window(walls), reading.beyond(walls), reading.doubts
    if is_new.any():
        read = read_grid(reading.picture.image(), lattice).codes
        is_unclear = read == UNSEEN
        rows, columns = np.nonzero(is_new & is_unclear)
        doubts = doubts.union(as_cells(columns + walls.x, rows + walls.y))
        codes = np.where(is_new, np.where(is_unclear | (read == QUESTION), HIDDEN, read), codes)
    stated = reading.stated_walls.replace(side, "")
    cut = "".join(other for other in SIDES if other not in stated)
    has_lost_walls = cut != reading.capture.cut
    reading = replace(
        reading,
        capture=replace(reading.capture, region=walls, lattice=lattice, doubts=doubts, offered_mines=None),
        cut_in_picture=cut,
        confirmed=walls,
        entered=frozenset(),
        stated_walls=stated,
        is_checked=reading.is_checked and not is_new.any(),
    )
    edit = _rebuilt(scene, reading, walls, codes, cut)
    notice = 'Tick "wall" at each side where the board ends.' if has_lost_walls else ""
    return edit._replace(notice=f"{notice} {edit.notice}".strip())


def _rebuilt(scene: Scene, reading: Reading, walls: Region, codes: np.ndarray, cut: str) -> Edit:
    """Return a board of these cells, with a line of hidden cells on each cut side and with no mine total."""
    region = _grown(walls, cut, 1)
    padded = np.full((region.height, region.width), HIDDEN, np.uint8)
    padded[walls.within(region)] = codes
    board = Board(padded, None, None, region[:2], Standing(scene.board.first_click))
    notice = (
        "" if scene.board.mines is None else "The mine total was that of the old board, so it is now unknown."
    )
    return Edit(Scene(board, TITLE, reading=reading.within_walls(walls, cut)), notice)


def _grown(region: Region, sides: str, lines: int) -> Region:
    left, top, right, bottom = (lines * (side in sides) for side in SIDES)
    return Region.between(region.x - left, region.y - top, region.right + right, region.bottom + bottom)


def _boxing(scene: Scene) -> Boxing:
    if scene.boxing is None:
        raise UsageError("no picture is on show: drop a screenshot here")
    return scene.boxing


def _reading(scene: Scene) -> Reading:
    if scene.reading is None:
        raise UsageError("this position did not come from a picture")
    return scene.reading


def _walled_reading(scene: Scene) -> Reading:
    if scene.board.endless:
        raise UsageError("an endless board has no sides")
    return _reading(scene)
