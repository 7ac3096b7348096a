"""Decides where a board's edges lie when the user gives it a new size."""

from typing import Any, NamedTuple

from minelab.cells import Region
from minelab.core import checks
from minelab.display import counted
from minelab.errors import UsageError
from minelab.explorer.scene import Scene


class _Axis(NamedTuple):
    sides: str  # as in a capture's `cut`, the first being at the lower coordinates
    length: str
    line: str
    edges: str


_AXES = (_Axis("LR", "width", "column", "left or right"), _Axis("TB", "height", "row", "top or bottom"))


def walls_of(scene: Scene) -> Region:
    """Return the board's region, without the extra lines of cells that stand for what a picture cuts off."""
    left, top, right, bottom = (side in _open_sides(scene) for side in "LTRB")
    x, y, width, height = scene.board.region
    return Region(x + left, y + top, width - left - right, height - top - bottom)


def known_size(scene: Scene) -> list[int | None]:
    """Return the width and the height. Each is None while the picture may cut the board in that direction."""
    return [
        None if set(axis.sides) & set(_open_sides(scene)) else length
        for axis, length in zip(_AXES, scene.board.region[2:], strict=True)
    ]


def placed(scene: Scene, width: Any, height: Any) -> tuple[Region, str]:
    """Return the board's region at a new size, and the sides that are still cut. None keeps a length as it is.

    The top-left corner stays where it is. The exception is a picture that was cut at the top or left, because its
    missing cells lie on that side.
    """
    region, cut = list(scene.board.region), _open_sides(scene)
    for index, (axis, wanted) in enumerate(zip(_AXES, (width, height), strict=True)):
        if wanted is None:
            continue
        length = checks.whole(wanted, f"the {axis.length}", 1)
        region[index], region[index + 2] = _start(scene, index, length), length
        cut = "".join(side for side in cut if side not in axis.sides)
    return Region(*region), cut


def _start(scene: Scene, index: int, length: int) -> int:
    axis, walls = _AXES[index], walls_of(scene)
    start, now = walls[index], walls[index + 2]
    if scene.reading is None or length == now:
        return start
    first, last = (side in scene.reading.cut_in_picture for side in axis.sides)
    shown = scene.reading.region[index + 2]
    if length < shown and known_size(scene)[index] is None:
        raise UsageError(
            f"the picture shows {counted(shown, axis.line)}, so the {axis.length} is at least that"
        )
    if first and last and length > max(now, shown):
        raise UsageError(
            f"the picture shows no edge at the {axis.edges}, so the place of the other {axis.line}s is unknown: "
            f"mark one of these sides as a wall, or add the {axis.line}s on their side"
        )
    return start + now - length if first and not last else start


def _open_sides(scene: Scene) -> str:
    return scene.reading.capture.cut if scene.reading and scene.is_cut else ""
