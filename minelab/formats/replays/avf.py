"""Minesweeper Arbiter's replays."""

import re
import struct

from minelab.formats.replays import dates
from minelab.formats.replays.cursor import Cursor
from minelab.formats.replays.events import Event, EventLog, Input
from minelab.formats.replays.reading import replay_format
from minelab.game.layout import from_cells

_LEVELS = {3: (8, 8, 10), 4: (16, 16, 40), 5: (30, 16, 99)}
_CUSTOM = 6
_PIXELS = 16
_MOVE = 1
_INPUTS = {3: Input.LEFT_DOWN, 5: Input.LEFT_UP, 21: Input.LEFT_UP, 11: Input.SHIFT_LEFT_DOWN}
_INPUTS |= {9: Input.RIGHT_DOWN, 17: Input.RIGHT_UP, 145: Input.RIGHT_UP}
_INPUTS |= {33: Input.MIDDLE_DOWN, 65: Input.MIDDLE_UP, 193: Input.MIDDLE_UP}
_QUESTION_MARKS_ON = 17
_SUMMARY = re.compile(rb"(.).\[[0-3]\|([^\]]{0,200})B(\d{1,5})T[^\]]{0,20}\]", re.DOTALL)
_FOOTER = re.compile(rb"\r([^\r]*)\r[^\r]{0,40}Arbiter")
_FARTHEST_SUMMARY = 140_000  # beyond the longest list of mines
_LONGEST_GAP = 1000


def recognises(data: bytes) -> bool:
    return len(data) > 5 and 3 <= data[5] <= _CUSTOM and bool(_SUMMARY.search(data, 0, _FARTHEST_SUMMARY))


def read(data: bytes) -> EventLog:
    cursor = Cursor(data, "AVF")
    (level,) = cursor.unpack("5xB")
    if level == _CUSTOM:
        last_x, last_y, mines = cursor.unpack("BBH")
        width, height = last_x + 1, last_y + 1
    elif level in _LEVELS:
        width, height, mines = _LEVELS[level]
    else:
        raise cursor.damaged(f"there is no level {level}")
    mined = from_cells(width, height, ((column - 1, row - 1) for row, column in cursor.pairs(mines)))
    summary = _SUMMARY.search(data, cursor.place, _FARTHEST_SUMMARY)
    if summary is None:
        raise cursor.cut_short()
    cursor.place = summary.end()
    _skip_gap(cursor, width)
    events = _events(cursor)
    cursor.until(b"cs=")
    footer = _FOOTER.search(cursor.take(cursor.left)[:2000])
    marks = summary[1][0] == _QUESTION_MARKS_ON
    date = dates.from_text(summary[2].decode("latin-1"))
    return EventLog(mined, events, footer[1] if footer else b"", marks, bbbv=int(summary[3]), date=date)


def _skip_gap(cursor: Cursor, width: int) -> None:
    """Skip the filler, of no fixed length, before the first event. That event lies within the first second."""
    for _ in range(_LONGEST_GAP):
        code, x_high, seconds_low, _, hundredths, _, seconds_high, _ = cursor.unpack("8B")
        is_known = code == _MOVE or code in _INPUTS
        is_at_start = (seconds_high, seconds_low) == (0, 1) and hundredths < 100
        cursor.place -= 8
        if is_known and is_at_start and x_high <= max(1, width * _PIXELS >> 8) and _goes_on(cursor):
            return
        cursor.place += 1
    raise cursor.damaged("it has no first click")


def _goes_on(cursor: Cursor) -> bool:
    """Whether a valid event follows this one. Filler can look like one event, but not like two in a row."""
    code = cursor.data[cursor.place + 8 : cursor.place + 9]
    return not code or code[0] == _MOVE or code[0] in _INPUTS


def _events(cursor: Cursor) -> list[Event]:
    events: list[Event] = []
    records = struct.iter_unpack("8B", cursor.data[cursor.place :][: cursor.left // 8 * 8])
    for code, x_high, seconds_low, x_low, hundredths, y_high, seconds_high, y_low in records:
        cursor.place += 8
        if not seconds_low | seconds_high:
            return events
        if code in _INPUTS:
            seconds = (100 * ((seconds_high << 8 | seconds_low) - 1) + hundredths) / 100
            cell = (x_high << 8 | x_low) // _PIXELS, (y_high << 8 | y_low) // _PIXELS
            events.append(Event(seconds, _INPUTS[code], cell))
        elif code != _MOVE:
            raise cursor.damaged(f"there is no event {code}")
    raise cursor.cut_short()


FORMAT = replay_format("avf", recognises, read, program="Arbiter")
