"""Minesweeper Clone's replays. They sample the mouse's state, and from 0.97 on shuffle each sample's bits."""

from datetime import datetime
from math import cos, sin, sqrt
from typing import NamedTuple

import numpy as np

from minelab.errors import FormatError
from minelab.formats.replays import dates
from minelab.formats.replays.cursor import Cursor
from minelab.formats.replays.events import FINISHED, Event, EventLog, Input
from minelab.formats.replays.reading import replay_format
from minelab.game.layout import from_cells

_SIGNATURE = b"\x11M"
_YEAR = slice(27, 28)  # its last digit, in the copyright line
_PIXELS = 16
_KNOWN_LAYOUT = 3  # a mode
_EARLY_SIZES = (b"\x08\x08\x00\x0a", b"\x10\x10\x00\x28", b"\x1e\x10\x00\x63")
_LEFT, _MIDDLE, _RIGHT = 1, 2, 4
_PRESSES = {_LEFT: Input.LEFT_DOWN, _RIGHT: Input.RIGHT_DOWN, _MIDDLE: Input.MIDDLE_DOWN}
_RELEASES = {_LEFT: Input.LEFT_UP, _RIGHT: Input.RIGHT_UP, _MIDDLE: Input.MIDDLE_UP}


class _Samples(NamedTuple):
    milliseconds: np.ndarray
    buttons: np.ndarray
    xs: np.ndarray
    ys: np.ndarray


def recognises(data: bytes) -> bool:
    is_early = data[:4] in _EARLY_SIZES and len(data) > 4 + 2 * data[3] + 2
    return data.startswith(_SIGNATURE) or is_early


def read(data: bytes) -> EventLog:
    if not data.startswith(_SIGNATURE):
        return _read_early(Cursor(data, "MVF"))
    if data[_YEAR] in (b"5", b"8"):
        return _read_0_97(Cursor(data, "MVF", 74))
    if data[_YEAR] in (b"6", b"7"):
        return _read_2007(Cursor(data, "MVF", 71))
    raise FormatError("the MVF replay is cut short, or of a version that minelab does not know")


def _read_0_97(cursor: Cursor) -> EventLog:
    date = _date(cursor)
    mode, bbbv, solved, marks = cursor.unpack("xB3xHH6xB")
    mined, player = _layout(cursor, first=1), cursor.take(cursor.number())
    right, middle, left, ys, xs, hundredths, seconds = _unshuffled(cursor, 5, [1, 1, 1, 9, 9, 7, 10])
    samples = _Samples(
        1000 * seconds + 10 * hundredths, _LEFT * left + _MIDDLE * middle + _RIGHT * right, xs, ys
    )
    endings = FINISHED if solved == bbbv else frozenset({"lost"})
    return EventLog(
        mined, _events(samples), player, bool(marks), _first_click(mode), endings, bbbv, date=date
    )


def _read_2007(cursor: Cursor) -> EventLog:
    date = _date(cursor)
    mode, marks = cursor.unpack("xB3xB")
    mined, player = _layout(cursor, first=1), cursor.take(cursor.number())
    right, middle, left, ys, xs, milliseconds = _unshuffled(cursor, 6, [1, 1, 1, 11, 11, 22])
    samples = _Samples(milliseconds, _LEFT * left + _MIDDLE * middle + _RIGHT * right, xs - 32, ys - 32)
    return EventLog(mined, _events(samples), player, bool(marks), _first_click(mode), date=date)


def _read_early(cursor: Cursor) -> EventLog:
    """Read a replay of version 0.96 or earlier, which has no header.

    The file ends with the time, a name (from version 0.76) and a checksum.
    """
    mined = _layout(cursor, first=0)
    (marks,) = cursor.unpack("Bx")
    data = cursor.data
    checksum = 10 if data[-10:].isdigit() else 22
    name = 100 if checksum == 22 or data[-13:-10] == b"   " else 0
    records = cursor.take(max(8, cursor.left - 3 - name - checksum))
    seconds, hundredths = cursor.unpack("HB")
    fields = np.frombuffer(records[: len(records) // 8 * 8], np.uint8).reshape(-1, 8).astype(int).T
    times = 1000 * fields[0] + 10 * fields[1]
    is_stale = (np.diff(times, prepend=0) < 0) | (times > 1000 * seconds + 10 * hundredths)
    count = int(is_stale.argmax()) if is_stale.any() else len(times)
    # The release that ends the game is not stored.
    kept = [*range(count), count - 1]
    buttons = np.append(fields[2, :count] & 7, 0)
    samples = _Samples(
        times[kept], buttons, (fields[3] << 8 | fields[4])[kept], (fields[5] << 8 | fields[6])[kept]
    )
    return EventLog(mined, _events(samples), cursor.take(name).rstrip(b" \0"), bool(marks))


def _date(cursor: Cursor) -> datetime | None:
    month, day, year, *time = cursor.unpack("BBH3B")
    return dates.from_fields(year, month, day, *time)


def _first_click(mode: int) -> str:
    return "any" if mode == _KNOWN_LAYOUT else "safe"


def _layout(cursor: Cursor, first: int) -> np.ndarray:
    width, height, mines = cursor.unpack("BBH")
    return from_cells(width, height, ((x - first, y - first) for x, y in cursor.pairs(mines)))


def bit_order(key: int, size: int) -> np.ndarray:
    """Return where each bit of a sample of `size` bytes is stored. The order sorts the digits of some sines."""
    root, shifted = sqrt(key), sqrt(key + 1000)
    third, fourth = sqrt(root + 1000), sqrt(shifted + 1000)
    waves = (
        cos(third + 1000),
        sin(sqrt(shifted)),
        cos(third),
        sin(sqrt(root) + 1000),
        cos(fourth),
        sin(fourth),
    )
    digits = "".join(f"{round(abs(wave) * 1e8):08}"[:8] for wave in waves[:size])
    return np.argsort(list(digits), kind="stable")


def _unshuffled(cursor: Cursor, size: int, widths: list[int]) -> list[np.ndarray]:
    """Read the samples, and return their fields. `widths` gives each field's bits, the lowest field first."""
    key, count = cursor.number(2), cursor.number(3)
    stored = np.frombuffer(cursor.take(count * size), np.uint8).reshape(count, size)
    bits = np.unpackbits(stored, axis=1, bitorder="little")[:, bit_order(key, size)]
    return [
        field @ (1 << np.arange(field.shape[1])) for field in np.split(bits, np.cumsum(widths), axis=1)[:-1]
    ]


def _events(samples: _Samples) -> list[Event]:
    events, held = [], 0
    changes = np.flatnonzero(np.diff(samples.buttons, prepend=0))
    for milliseconds, buttons, x, y in zip(*(field[changes].tolist() for field in samples), strict=True):
        inputs = [press for button, press in _PRESSES.items() if buttons & ~held & button]
        inputs += [release for button, release in _RELEASES.items() if held & ~buttons & button]
        events += [Event(milliseconds / 1000, input, (x // _PIXELS, y // _PIXELS)) for input in inputs]
        held = buttons
    return events


FORMAT = replay_format("mvf", recognises, read, program="Minesweeper Clone")
