"""RAWVF, the text format that other replays are converted to: a header, the mines, and a line for each event."""

import re
from collections.abc import Iterable

import numpy as np

from minelab.cells import Cell
from minelab.core.text.decoding import decoded
from minelab.core.text.lines import plain
from minelab.display import counted, printable
from minelab.errors import FormatError
from minelab.formats.replays import dates
from minelab.formats.replays.events import FINISHED, OFF_THE_BOARD, Event, EventLog, Input
from minelab.formats.replays.reading import replay_format
from minelab.game.layout import check_size

_INPUTS = {"lc": Input.LEFT_DOWN, "lr": Input.LEFT_UP, "rc": Input.RIGHT_DOWN, "rr": Input.RIGHT_UP}
_INPUTS |= {"mc": Input.MIDDLE_DOWN, "mr": Input.MIDDLE_UP, "sc": Input.SHIFT_LEFT_DOWN}
_INPUTS |= {"mt": Input.TOGGLE_QUESTION_MARKS}
_ENDINGS = {"won": "won", "boom": "lost", "lost": "lost", "loss": "lost"}
_NO_CLICKS = {"mv", "sx", "sy", "start", "blast", "nonstandard", "solved", *_ENDINGS}
_PIXELS = 16
_DETECTION_LENGTH = 100_000  # bytes

_VERSION = re.compile(r"rawvf[_ ]version ?:")
_BOARD = re.compile(r"board ?:")
_ROW = re.compile(r"[*0-8]+")
_TIMED = re.compile(r"(-?\d{1,6}(?:[.,]\d*)?) ([a-z]+) ?(.*)")
_PLACE = re.compile(r"(?:(-?\d{1,6}) (-?\d{1,6}))? ?(?:\( ?(-?\d{1,6}) (-?\d{1,6}) ?\) ?(?:\([a-z]*\))?)?")
_FIELD = r"(?i)(?:^|[\r\n])[^\w\r\n]*{}[ \t]?:([^\r\n]*)"
_PLAYER, _PROGRAM = map(_FIELD.format, ["player", "program"])

_Lines = list[tuple[int, str]]


def recognises(data: bytes) -> bool:
    """Recognise RAWVF by its version line, or else by a board and a click."""
    lines = [line for _, line in _lines(decoded(data[:_DETECTION_LENGTH]))]
    if any(map(_VERSION.match, lines)):
        return True
    has_board = any(map(_BOARD.fullmatch, lines))
    return has_board and any(timed and timed[2] in _INPUTS for timed in map(_TIMED.fullmatch, lines))


def read(data: bytes) -> EventLog:
    text = decoded(data)
    lines = _lines(text)
    boards = [place for place, (_, line) in enumerate(lines) if _BOARD.fullmatch(line)]
    if not boards:
        raise FormatError("the RAWVF replay is cut short or damaged: it has no line 'Board:'")
    if len(boards) > 1:
        raise FormatError("a second 'Board:' begins; a RAWVF file holds one game", lines[boards[1]][0])
    fields = (line.partition(":") for _, line in lines[: boards[0]])
    header = {key.strip(): value.strip() for key, _, value in fields}
    body = lines[boards[0] + 1 :]
    height = next((y for y, (_, line) in enumerate(body) if not _is_row(line)), len(body))
    mined = _layout(body[:height], header)
    events, ending = _events(body[height:], _number(header, "squaresize") or _PIXELS)
    ending = ending or _ENDINGS.get(header.get("status", ""))
    program = re.search(_PROGRAM, text)
    return EventLog(
        mined,
        events,
        _player(data, text),
        question_marks=header.get("marks") == "on",
        first_click="any" if header.get("mode") == "upk" else "safe",
        endings=frozenset({ending}) if ending else FINISHED,
        bbbv=_number(header, "bbbv") or 0,
        date=dates.from_text(header.get("timestamp", "")),
        program=plain(program[1]) if program else "",
        left_chords=header.get("superclick") == "on",
    )


def _lines(text: str) -> _Lines:
    """Return the lines that are not blank, numbered from 1, in lower case and with single spaces."""
    lines = (" ".join(plain(line).lower().split()) for line in text.splitlines())
    return [(number, line) for number, line in enumerate(lines, 1) if line]


def _is_row(line: str) -> bool:
    return bool(_ROW.fullmatch(line.replace(" ", "")))


def _number(header: dict[str, str], key: str) -> int | None:
    if not (value := header.get(key)):
        return None
    if not re.fullmatch("[0-9]{1,9}", value):
        raise FormatError(f"the RAWVF replay is damaged: its {key} is {_shown(value)}, not a whole number")
    return int(value)


def _layout(lines: _Lines, header: dict[str, str]) -> np.ndarray:
    rows = [line.replace(" ", "") for _, line in lines]
    if not rows:
        raise FormatError("the RAWVF replay is cut short or damaged: no rows of 0 and * follow 'Board:'")
    width = _number(header, "width") or len(rows[0])
    check_size(width, len(rows))
    for (number, _), row in zip(lines, rows, strict=True):
        if len(row) != width:
            raise FormatError(
                f"this row of the RAWVF replay has {counted(len(row), 'cell')}, not {width}", number
            )
    mined = np.frombuffer("".join(rows).encode(), np.uint8).reshape(-1, width) == ord("*")
    for key, found in (("height", len(rows)), ("mines", mined.sum())):
        if (stated := _number(header, key)) not in (None, found):
            raise FormatError(
                f"the RAWVF replay is damaged: it says {key} {stated}, and its board has {found}"
            )
    return mined


def _events(lines: Iterable[tuple[int, str]], pixels: int) -> tuple[list[Event], str | None]:
    """Return the events, and the ending if one is noted. Lines without a time only repeat what the clicks did."""
    clicks, ending = [], None
    for number, line in lines:
        timed = _TIMED.fullmatch(line)
        if timed and timed[2] in _INPUTS and timed[3] and (place := _PLACE.fullmatch(timed[3])):
            clicks.append((float(timed[1].replace(",", ".")), _INPUTS[timed[2]], place))
        elif timed[2] in _NO_CLICKS if timed else not re.match(r"[-*.]?\d", line):
            ending = _ENDINGS.get(timed[2] if timed else line, ending)
        else:
            raise FormatError(f"{_shown(line)} is not a RAWVF event, such as '1.25 lr 3 2 (40 20)'", number)
    # Minesweeper X counts from the first cell opened, so clicks before that have negative times.
    start = min([0.0, *(seconds for seconds, _, _ in clicks)])
    first = 0 if all(_counts_from_zero(place, pixels) for _, _, place in clicks) else 1
    return [
        Event(round(seconds - start, 3), input, _cell(place, pixels, first))
        for seconds, input, place in clicks
    ], ending


def _counts_from_zero(place: re.Match[str], pixels: int) -> bool:
    """Whether an event's pixels show that it counts cells from 0, as LlamaSweeper does, against the specification."""
    if None in place.groups():
        return False
    column, row, x, y = map(int, place.groups())
    return (column, row) == (x // pixels, y // pixels)


def _cell(place: re.Match[str], pixels: int, first: int) -> Cell:
    """Return an event's cell, from a column and a row that count from `first`, or else from its pixels."""
    column, row, x, y = (int(part or 0) for part in place.groups())
    if min(x, y) < 0:  # Converters round a place off the board to the first column or row.
        return OFF_THE_BOARD
    return (column - first, row - first) if place[1] else (x // pixels, y // pixels)


def _player(data: bytes, text: str) -> bytes | str:
    """Return the name as bytes, since converters copy it in any encoding. A file in UTF-16 gives it as text."""
    found = re.search(_PLAYER.encode(), data) or re.search(_PLAYER, text)
    return found[1] if found else ""


def _shown(text: str) -> str:
    return repr(printable(text[:40]))


FORMAT = replay_format("rawvf", recognises, read, is_binary=False)
