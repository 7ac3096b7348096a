"""EVFS, the games of a sitting: for each a name, a size, an EVF replay and a checksum."""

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
# A frame without its name, known by the version and the country of the EVF 4 that follows.
_LANDMARK = re.compile(rb"\0\0...\x04.{15}[A-Z]{2}", re.DOTALL)
_NEAR = 70  # bytes: a landmark's 23, and fewer than any EVF 4 has
_MOST_GAMES = 20_000


class Sitting(NamedTuple):
    games: list[Playback]
    errors: dict[str, FormatError]  # why each of the others did not open, by its name

    @property
    def count_of_games(self) -> int:
        return len(self.games) + len(self.errors)

    def only(self) -> Playback:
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
    """There is no signature, but the first game looks like EVF, or its size leads to the next or to the end."""
    data = source.data
    if not data.startswith(b"\0") or not (first := _frame_at(data, _FIRST_FRAME)):
        return False
    after = _after(data, first)
    frames = first, _frame_at(data, after)
    return after == len(data) or any(frame and evf.recognises(data[frame.start :]) for frame in frames)


def _read(source: Source, request: Request) -> Sitting:
    check_bytes(source)
    data, sitting, place = source.data, Sitting([], {}), _FIRST_FRAME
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
            sitting.games.append(playback._replace(name=name))
            place = _after(data, frame)
        except FormatError as error:
            sitting.errors[name] = error.with_traceback(None)
            place = _after_damage(data, place, frame)
        if place >= len(data):
            return sitting
    raise FormatError(f"the EVFS file is over the limit of {_MOST_GAMES:,} games")


def _frame_at(data: bytes, place: int) -> _Frame | None:
    found = _FRAME.match(data, place)
    if not found or (size := int.from_bytes(found[2])) < _SMALLEST_GAME:
        return None
    return _Frame(found[1].decode(errors="replace"), found.end(), found.end() + size)


def _frame_near(data: bytes, place: int) -> _Frame | None:
    """One so close that no other game fits before it, so that only its name is damaged."""
    landmark = _LANDMARK.search(data, place, place + _NEAR)
    return _frame_at(data, landmark.start()) if landmark else None


def _after(data: bytes, frame: _Frame) -> int:
    return frame.end + int.from_bytes(data[1:_FIRST_FRAME])


def _after_damage(data: bytes, place: int, frame: _Frame | None) -> int:
    """Where the next game is. The damaged one's size is trusted if it leads to a frame, and past no game."""
    landmark = _LANDMARK.search(data, frame.start if frame else place + 1)
    following = landmark.start() if landmark else len(data)
    if frame and (after := _after(data, frame)) <= following and _frame_at(data, after):
        return after
    return following


def _name(source: Source, number: int, frame: _Frame | None) -> str:
    own = re.sub(r"[/\\]", "_", frame.name[:100]) if frame else ""
    return (f"{source.path.name}, " if source.path else "") + f"game {number}" + (f" ({own})" if own else "")


FORMAT = Format("evfs", (".evfs",), _recognises, _read, is_binary=True, holds_replays=True)
