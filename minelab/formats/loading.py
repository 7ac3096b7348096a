"""`load`, `load_game` and `load_replay`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from minelab.core.board import Board
from minelab.core.text.clean import clean_parts
from minelab.core.text.header import Total
from minelab.core.text.symbols import NO_SYMBOLS, Symbols
from minelab.errors import FormatError
from minelab.formats.format import Request
from minelab.formats.layout_loading import FILE_OR_TEXT, as_text_if_rows, is_picture, load_layout
from minelab.formats.positions import arrays, screenshot
from minelab.formats.registry import FORMATS, identified, naming, symbols_misplaced
from minelab.formats.replay import Replay
from minelab.formats.replay_list import Replays
from minelab.formats.replays.evfs import Sitting
from minelab.formats.replays.playback import Playback
from minelab.game.game import Game
from minelab.game.layout import Layout
from minelab.remedies import InPython
from minelab.storage.recording import Recording


def load(
    path_or_code: Any,
    mines: int | str | None = None,
    density: float | None = None,
    format: str | None = None,
    symbols: Mapping[Any, Any] | None = None,
) -> Board:
    """The position in a file, text, link, array or picture. `mines` and `density` override its own.

    `mines="unknown"` gives walls and no total. A replay or a recording gives its last position, and a layout
    the position at the start. `symbols` translates a text's own symbols, or an array's values, to board text.

    >>> ml.load("| 1 | ? |\\n| ? | ? |", mines=1)
    <Board 2x2 at (0, 0), 1 mine>
    >>> ml.load(" 1-\\n 1-", mines=1, symbols={"-": ".", " ": "0"}).find("0")
    [(0, 0), (0, 1)]
    """
    found: Any = load_any(path_or_code, mines, density, format, several=False, symbols=symbols)
    if isinstance(found, Board):
        return found
    board = found.board if isinstance(found, Layout) else found.final
    if board is None:
        raise FormatError("this recording was cut off within its header, so it holds no board", 1)
    return _imposed(Total(mines, density), board)


def load_game(path_or_code: Any, format: str | None = None, symbols: Mapping[Any, Any] | None = None) -> Game:
    """A new game on the layout in a file, link, id, array or replay. `symbols` is as for `load`."""
    return load_layout(path_or_code, format, symbols).game()


def load_replay(
    path: Any, format: str | None = None, encoding: str = "utf-8", unfinished: bool = False
) -> Replay:
    """The game in another program's replay, or in its bytes. `encoding` is that of the player's name.

    A game that is neither won nor lost is taken for damage, unless its file or `unfinished` says that it may be.
    """
    with naming(path):
        found = read_replays(path, Request(encoding=encoding, unfinished=unfinished), format)
        return Replay(found.only() if isinstance(found, Sitting) else found)


def read_replays(given: Any, request: Request, format: str | None = None) -> Playback | Sitting:
    source, found = identified(given, format)
    if found.name == "recording":
        raise FormatError(
            "this is one of minelab's own recordings", remedies=(InPython("open it with load_recording"),)
        )
    if not found.holds_replays:
        kinds = ", ".join(sorted(name.upper() for name, other in FORMATS.items() if other.holds_replays))
        raise FormatError(
            f"this is not a replay ({kinds})", remedies=(InPython("load opens positions and layouts"),)
        )
    return found.read(source, request)


def load_any(
    given: Any,
    mines: int | str | None = None,
    density: float | None = None,
    format: str | None = None,
    several: bool = True,
    symbols: Mapping[Any, Any] | None = None,
) -> Board | Layout | Replay | Replays | Recording:
    """Whatever `given` holds. A sitting gives its games, or without `several` its only one."""
    total, own = Total(mines, density), NO_SYMBOLS if symbols is None else Symbols(symbols)
    if isinstance(given, str) and format is None and not own and (parts := clean_parts(given, total)):
        return Board(*parts)
    given = as_text_if_rows(given, format)
    if isinstance(given, FILE_OR_TEXT):
        with naming(given):
            source, known = identified(given, format, bool(own))
            found = known.read(source, Request(total, symbols=own))
            if isinstance(found, Sitting) and not (several and found.count_of_games > 1):
                found = found.only()
            found = _presented(found, source.path)
    elif own and (isinstance(given, Board) or is_picture(given, format)):
        raise symbols_misplaced()
    elif isinstance(given, Board):
        found = given
    elif is_picture(given, format):
        found = screenshot.read(given, total)
    else:
        found = arrays.read(given, total, own)
    return _imposed(total, found) if isinstance(found, Board) else found


def _presented(found: Any, path: Path | None) -> Any:
    if not isinstance(found, Sitting):
        return Replay(found) if isinstance(found, Playback) else found
    replays = Replays()
    replays.add(found, path)
    replays.warn_of_errors()
    return replays


def _imposed(total: Total, board: Board) -> Board:
    is_so_already = not total.is_given or (
        total.numbers == (board.mines, board.density) and not board.is_part
    )
    return board if is_so_already else board.with_total(*total.numbers)
