"""Opens a position and keeps what `load` drops: a picture's unclear cells and cut sides, and a game's loss."""

from dataclasses import replace
from typing import Any

from minelab.advice.seen import Seen
from minelab.core.board import Board
from minelab.core.text.header import UNKNOWN, Total
from minelab.errors import UsageError
from minelab.formats.loading import load, load_any
from minelab.formats.positions import screenshot
from minelab.formats.registry import identified, naming
from minelab.remedies import LeaveOut
from minelab.storage.recording import Recording


def read_position(
    given: str,
    mines: int | str | None = None,
    density: float | None = None,
    format: str | None = None,
    box: Any = None,
    symbols: dict[str, str] | None = None,
    size: Any = None,
) -> Seen:
    """Read a path, text or link as `load` does. `box` and `size` are those of `read_capture`."""
    total = Total(mines, density)
    with naming(given):
        source, known = identified(given, format, bool(symbols))
        if known is screenshot.FORMAT:
            from minelab.vision.capture import read_capture  # It is slow to import.

            mines, density = total.numbers
            capture = read_capture(
                source.data, density if total.is_given else "auto", mines=mines, box=box, size=size
            )
            if total.mines == UNKNOWN:
                capture = replace(capture, board=capture.board.with_total())
            return Seen.of(capture)
    if box is not None:
        raise UsageError("a box is a part of a screenshot, which this is not", remedies=(LeaveOut("box"),))
    if size is not None:
        raise UsageError(
            "a size is that of a screenshot's board, which this is not", remedies=(LeaveOut("size"),)
        )
    found = load_any(given, mines, density, format, several=False, symbols=symbols)
    last = found[-1] if isinstance(found, Recording) and len(found) else found
    board = found if isinstance(found, Board) else load(given, mines, density, format, symbols)
    return Seen(board, is_lost=getattr(last, "state", "") == "lost")
