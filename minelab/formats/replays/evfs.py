"""EVFS files, which hold several games. Each game has a name, a size, an EVF replay and a checksum."""

import re
from typing import NamedTuple

from minelab.errors import FormatError
from minelab.formats.format import Format, Request
from minelab.formats.replays import evf
from minelab.formats.replays.playback import Playback
from minelab.formats.replays.reading import check_bytes
from minelab.formats.source import Source
from minelab.remedies import InPython

_FIRST_FRAME = 3  # after the version, and the length of a checksum
_FRAME = re.compile(rb"([^\0]{0,1000})\0(\0...)", re.DOTALL)
_SMALLEST_GAME = 16
# This pattern finds a frame without reading its name, by the version and the country of the EVF 4 that follows.
_FRAME_START = re.compile(rb"\0\0...\x04.{15}[A-Z]{2}", re.DOTALL)
_NEAR = 70  # bytes: a landmark's 23, and fewer than any EVF 4 has
_MOST_GAMES = 20_000


class EvfsGames(NamedTuple):
    """The games of an EVFS file, and the errors of those that did not open."""

    games: list[Playback]
    errors: dict[str, FormatError]  # why each of the others did not open, by its name

    @property
    def count_of_games(self) -> int:
        return len(self.games) + len(self.errors)

    def only(self) -> Playback:
        """Return the file's one game. Raise FormatError if it has several, or if that game did not open."""
        if self.count_of_games > 1:
            raise several_games(self.count_of_games)
        if self.errors:
            raise next(iter(self.errors.values()))
        return self.games[0]


class _Frame(NamedTuple):
    name: str
    start: int  # of the EVF replay
    end: int


def several_games(count: int) -> FormatError:
    return FormatError(
        f"this holds {count:,} games, not one",
        remedies=(
            InPython("pick one of them, as in load_replays(path)[0]", "'minelab review' reads them all"),
        ),
    )


def _recognises(source: Source) -> bool:
    """Recognise EVFS, which has no signature. Its first game must look like EVF, or end at another or at the end."""
    data = source.data
    if not data.startswith(b"\0") or not (first := _frame_at(data, _FIRST_FRAME)):
        return False
    after = _after(data, first)
    frames = first, _frame_at(data, after)
    return after == len(data) or any(frame and evf.recognises(data[frame.start :]) for frame in frames)


def _read(source: Source, request: Request) -> EvfsGames:
    check_bytes(source)
    data, found, place = source.data, EvfsGames([], {}), _FIRST_FRAME
    if data[0]:
        raise FormatError(f"this is not an EVFS file of version 0: its first byte is {data[0]}")
    if len(data) <= place:
        raise FormatError("the EVFS file holds no game")
    for number in range(1, _MOST_GAMES + 1):
        frame = _frame_at(data, place) or _frame_near(data, place)
        name = _name(source, number, frame)
        try:
            if frame is None:
                raise FormatError("the EVFS file is cut short or damaged where this game should begin")
            playback = evf.FORMAT.read(Source(data[frame.start : frame.end], source.path), request)
            found.games.append(playback._replace(name=name))
            place = _after(data, frame)
        except FormatError as error:
            found.errors[name] = error.with_traceback(None)
            place = _after_damage(data, place, frame)
        if place >= len(data):
            return found
    raise FormatError(f"the EVFS file is over the limit of {_MOST_GAMES:,} games")


def _frame_at(data: bytes, place: int) -> _Frame | None:
    found = _FRAME.match(data, place)
    if not found or (size := int.from_bytes(found[2])) < _SMALLEST_GAME:
        return None
    return _Frame(found[1].decode(errors="replace"), found.end(), found.end() + size)


def _frame_near(data: bytes, place: int) -> _Frame | None:
    """Find a frame whose name is damaged. It must be so close to `place` that no other game fits before it."""
    frame_start = _FRAME_START.search(data, place, place + _NEAR)
    return _frame_at(data, frame_start.start()) if frame_start else None


def _after(data: bytes, frame: _Frame) -> int:
    return frame.end + int.from_bytes(data[1:_FIRST_FRAME])


def _after_damage(data: bytes, place: int, frame: _Frame | None) -> int:
    """Return where the game after a damaged one starts.

    The damaged game's size is trusted only if it leads to a frame and skips no game.
    """
    frame_start = _FRAME_START.search(data, frame.start if frame else place + 1)
    following = frame_start.start() if frame_start else len(data)
    if frame and (after := _after(data, frame)) <= following and _frame_at(data, after):
        return after
    return following


def _name(source: Source, number: int, frame: _Frame | None) -> str:
    own = re.sub(r"[/\\]", "_", frame.name[:100]) if frame else ""
    return (f"{source.path.name}, " if source.path else "") + f"game {number}" + (f" ({own})" if own else "")


FORMAT = Format("evfs", (".evfs",), _recognises, _read, is_binary=True, holds_replays=True)
