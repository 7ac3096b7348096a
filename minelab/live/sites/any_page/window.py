"""This module uses a page as a person does, through its pixels and a mouse."""

from base64 import b64decode
from enum import Enum
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from PIL import Image

from minelab.cells import Cell
from minelab.live.overlays import name_of
from minelab.vision.lattice import Lattice

if TYPE_CHECKING:
    from playwright.sync_api import Frame, Page

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
_FRAME_CORNER = """(frame) => {
  const box = frame.getBoundingClientRect(), style = getComputedStyle(frame);
  const left = box.left + frame.clientLeft + parseFloat(style.paddingLeft);
  const top = box.top + frame.clientTop + parseFloat(style.paddingTop);
  return [left * devicePixelRatio, top * devicePixelRatio];
}"""


class Beyond(Enum):
    """What a page has just beyond a grid of cells.

    A hidden part lies under something such as a footer, or outside a scroll box or the window.
    """

    NOTHING = "nothing"
    NO_MORE_CELLS = "no more cells"  # The cells are elements, and those end where the grid does.
    OTHER_EDGES = "other edges"  # The page shows more or fewer cells than the grid has.
    HIDDEN_CELLS = "hidden cells"
    HIDDEN_PICTURE = "hidden picture"  # more of the canvas or frame, which may be only its margin


class View(NamedTuple):
    """The place of the element that holds the board. A scroll, a zoom or a new layout changes it."""

    scale: float  # screenshot pixels for each CSS pixel; the mouse counts in CSS pixels
    left: int
    top: int
    width: int


class Window:
    """The screenshots and the mouse of one page. Points are in a screenshot's pixels."""

    def __init__(self, page: "Page") -> None:
        self._page = page
        self._devtools = page.context.new_cdp_session(page)
        self._png = ""
        self._image = Image.new("RGB", (1, 1))

    def screenshot(self) -> Image.Image:
        """Return a screenshot, which is the same object for as long as nothing changes.

        This asks Chromium directly, because Playwright's own screenshot compresses its PNG far more slowly.
        """
        png = self._devtools.send("Page.captureScreenshot", {"optimizeForSpeed": True})["data"]
        if png != self._png:
            self._png, self._image = png, Image.open(BytesIO(b64decode(png))).convert("RGB")
        return self._image

    def begin(self, lattice: Lattice) -> None:
        """Note which elements lie at the cells now. Any element that comes over them later counts as a cover."""
        self._ask("begin", lattice)

    def measure(self, lattice: Lattice) -> tuple[View, Cell | None]:
        """Return the view, and the cell of a person's last left click since the previous call."""
        view, press = self._ask("measure", lattice)
        return View(*view), press and _cell_at(lattice, press)

    def click(self, lattice: Lattice, view: View, cell: Cell, button: Literal["left", "right"]) -> bool:
        """Click a cell, unless the view has changed or an overlay is in the way. Return whether the click was sent.

        If a zoom comes while the click is on its way, window.js keeps the click from the page.
        """
        x, y = lattice.middle(cell)
        if not self._ask("aim", lattice, list(view), [x, y]):
            return False
        self._page.mouse.click(x / view.scale, y / view.scale, button=button)
        return True

    def hover(self, lattice: Lattice, view: View, cell: Cell) -> None:
        x, y = lattice.middle(cell)
        self._page.mouse.move(x / view.scale, y / view.scale)

    def leave(self) -> None:
        """Take the mouse off the page, so that it highlights no cell."""
        self._page.mouse.move(-1, -1)

    def beyond(self, lattice: Lattice) -> set[Beyond]:
        """Return what the page, and each frame around the board, has just beyond these cells."""
        return self._survey(lattice) - {Beyond.NOTHING, Beyond.NO_MORE_CELLS}

    def confirms_edges(self, lattice: Lattice) -> bool:
        """Return whether the page's elements show that the board ends where these cells do."""
        return self._survey(lattice) - {Beyond.NOTHING} == {Beyond.NO_MORE_CELLS}

    def size(self) -> tuple[int, int] | None:
        """Return the board's columns and rows as its elements tell them, or None if they do not."""
        size = self._page.evaluate(_SCRIPT, ["size"])
        return size and tuple(size)

    def scroll_to(self, lattice: Lattice, side: str) -> None:
        """Bring the board to the "center", "start" or "end" of the window, and of any scroll box."""
        for frame, grid in self._frames(lattice)[::-1]:
            frame.evaluate(_SCRIPT, ["scrollToBoard", grid, side])

    def overlay(self, lattice: Lattice, cell: Cell | None = None, must_be_foreign: bool = True) -> str | None:
        """Return the name of an element that would take a click on this cell, or on the middle cell, or None.

        An element is *foreign* if it cannot be the page's own layer for clicks.
        """
        cell = cell or (lattice.columns // 2, lattice.rows // 2)
        return name_of(
            self._page.evaluate_handle(_SCRIPT, ["overlay", _grid(lattice), list(cell), must_be_foreign])
        )

    def cover(self, lattice: Lattice) -> str | None:
        """Return the name of an element that has come over the board since the game began, or None."""
        return name_of(self._page.evaluate_handle(_SCRIPT, ["cover", _grid(lattice)]))

    def hide_covers(self, lattice: Lattice) -> bool:
        """Make the banners and dialogs over the board transparent. Return False if there are none."""
        return bool(self._ask("hideCovers", lattice))

    def show_covers(self) -> None:
        self._page.evaluate(_SCRIPT, ["showCovers"])

    def _survey(self, lattice: Lattice) -> set[Beyond]:
        return {Beyond(frame.evaluate(_SCRIPT, ["beyond", grid])) for frame, grid in self._frames(lattice)}

    def _ask(self, command: str, lattice: Lattice, *arguments: Any) -> Any:
        return self._page.evaluate(_SCRIPT, [command, _grid(lattice), *arguments])

    def _frames(self, lattice: Lattice) -> list[tuple["Frame", dict[str, float]]]:
        """Return the page and each nested frame that holds the board, each with the place of the cells in it."""
        frame: Frame | None = self._page.main_frame
        found = []
        while frame:
            found.append((frame, _grid(lattice)))
            if not (element := frame.evaluate_handle(_SCRIPT, ["frame", _grid(lattice)]).as_element()):
                break
            left, top = element.evaluate(_FRAME_CORNER)
            frame, lattice = element.content_frame(), lattice.moved(-left, -top)
        return found


def _grid(lattice: Lattice) -> dict[str, float]:
    numbers = (*lattice.origin, *lattice.pitch, lattice.columns, lattice.rows)
    return dict(zip(("left", "top", "width", "height", "columns", "rows"), map(float, numbers), strict=True))


def _cell_at(lattice: Lattice, point: list[float]) -> Cell | None:
    x, y = (
        int((at - start) // pitch)
        for at, start, pitch in zip(point, lattice.origin, lattice.pitch, strict=True)
    )
    return (x, y) if 0 <= x < lattice.columns and 0 <= y < lattice.rows else None
