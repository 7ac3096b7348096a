"""What a Browser needs in order to play a page."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol, runtime_checkable
from urllib.parse import urlsplit

from minelab.cells import Cell, Region
from minelab.core.board import Board
from minelab.core.host import Sight
from minelab.errors import UsageError

if TYPE_CHECKING:
    from playwright.sync_api import Page

LOOPBACK = ("localhost", "127.0.0.1")


class Click(NamedTuple):
    """What an adapter is asked to do on a page: press a `button` on a `cell`, so many `times`."""

    cell: Cell
    button: str  # "left" opens or chords; "right" gives the cell its next mark
    times: int = 1


@runtime_checkable
class Adapter(Protocol):
    """What a Browser needs in order to play a page: `start`, `look` and `click`.

    Its methods run on the browser's thread. It may also have `offline = True`, to cut the browser off from the
    network; `picture(page, region)`, the PNG of a region, to be saved in place of the whole window; and `forget()`,
    which `Browser.call` calls on its caller's thread, to drop what it remembers of the page.
    """

    def start(self, page: "Page") -> Board:
        """Load the page and begin a game. Returns the board with nothing open."""

    def look(self, page: "Page", regions: Sequence[Region] | None) -> Sight:
        """Read at least these regions. With None, read all that has been played."""

    def click(self, page: "Page", clicks: Sequence[Click]) -> None:
        """Make these clicks."""


def is_local(url: str) -> bool:
    try:
        parts = urlsplit(url) if isinstance(url, str) else None
    except ValueError:
        parts = None
    if parts is None or parts.scheme not in ("http", "https", "file"):
        raise UsageError(f"url must begin with http://, https:// or file://, not {url!r}")
    return parts.scheme == "file" or parts.hostname in LOOPBACK
