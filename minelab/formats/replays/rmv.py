"""Viennasweeper's replays, versions 1 and 2. They list what each click changed, and that list overrules the buttons."""

import re
from collections.abc import Container

import numpy as np

from minelab.cells import Cell, count_around
from minelab.errors import FormatError
from minelab.formats.replays import dates
from minelab.formats.replays.buttons import PRESS_OF
from minelab.formats.replays.cursor import Cursor
from minelab.formats.replays.events import BUTTONS, Event, EventLog, Input, first_click_rule
from minelab.formats.replays.reading import replay_format
from minelab.game.layout import from_cells

_SIGNATURE = b"*rmv"
_CORNER_IN_VERSION_1 = (12, 56)  # of the board, in pixels
_CLOCK, _MOUSE, _SMALL_MOVE = 0, range(1, 8), 28
_PRESSED, _BLASTS, _CLUES = (9, 10), (14, 27), range(18, 27)
_MARKS = {11: Input.UNFLAG, 12: Input.UNFLAG, 13: Input.FLAG}
_ENDINGS = {15: "lost", 16: "won", 17: "playing"}
_LONGEST_TRAILER = 8  # the time, which Viennasweeper writes twice


def recognises(data: bytes) -> bool:
    return data.startswith(_SIGNATURE)


def read(data: bytes) -> EventLog:
    cursor = Cursor(data, "RMV")
    signature, version = cursor.unpack("4sH")
    if signature != _SIGNATURE or version not in (1, 2):
        raise FormatError("this is not an RMV replay of version 1 or 2")
    sizes = cursor.unpack("4x6HI2x" if version == 1 else "6x6HI2x")
    sections = [Cursor(cursor.take(size), "RMV") for size in sizes[:-1]]
    if version == 1:
        result, _, names, board, early_flags, properties = sections
        _, _, mode = properties.unpack("3B")
        stated = re.search(rb"#3BV:(\d{1,5})#", result.data)
        bbbv, pixels, corner = int(stated[1]) if stated else 0, 16, _CORNER_IN_VERSION_1
    else:
        _, names, board, early_flags, properties, _ = sections
        mode, low, high, pixels = properties.unpack("2xBx3B")
        bbbv, corner = high << 8 | low, (0, 0)
    if not pixels:
        raise cursor.damaged("its cells have no size")
    player = names.take(names.number()) if names.number(2) else b""
    stamp, width, height, mines = board.unpack("IBBH")
    mined = from_cells(width, height, board.pairs(mines))
    flags = early_flags.pairs(early_flags.number(2)) if early_flags.data else []
    events = [Event(0.0, Input.FLAG, cell) for cell in flags]
    events_end = cursor.place + sizes[-1]
    opened, ending = _follow(cursor, mined, pixels, corner, events)
    if ending == "playing" and events_end - cursor.place > _LONGEST_TRAILER:
        raise cursor.damaged("it goes on after its end")
    rule = first_click_rule(mode)
    return EventLog(
        mined,
        events,
        player,
        first_click=rule,
        endings=frozenset({ending}),
        bbbv=bbbv,
        opened=opened,
        date=dates.from_stamp(stamp),
    )


def _follow(
    cursor: Cursor, mined: np.ndarray, pixels: int, corner: Cell, events: list[Event]
) -> tuple[frozenset[Cell], str]:
    """Add the game's events to `events`. Return the safe cells that were opened, and how the game ended."""
    height, width = mined.shape
    clues = np.where(mined, -1, count_around(mined).astype(int))
    opened, flags = set(), {event.cell for event in events}
    now = x = y = 0
    clicked = False  # the latest mouse event has opened something
    button = None  # the index of the latest mouse event in `events`; None if it was only a move
    while (code := cursor.number()) not in _ENDINGS:
        if code in _MOUSE:
            high, low, x, y = cursor.unpack("BHxhh")
            now, x, y, clicked = high << 16 | low, x - corner[0], y - corner[1], False
            button = len(events) if code in BUTTONS else None
            if code in BUTTONS:
                events.append(Event(now / 1000, BUTTONS[code], (x // pixels, y // pixels), ignored=True))
        elif code == _SMALL_MOVE:
            wait, step = cursor.take(2)
            now, x, y, clicked = now + wait, x + _signed(step >> 4), y + _signed(step & 15), False
            button = None
        elif code == _CLOCK:
            cursor.take(4)
        elif code in _PRESSED:
            cursor.take(2)
        elif code in _MARKS or code in _BLASTS or code in _CLUES:
            cell = column, row = cursor.unpack("BB")
            if column >= width or row >= height:
                raise cursor.damaged(f"{cell} is outside its board")
            if code in _MARKS:
                if (cell in flags) != (_MARKS[code] is Input.FLAG):
                    flags ^= {cell}
                    _stop_ignoring(events, button, [Input.RIGHT_DOWN])
                    events.append(Event(now / 1000, _MARKS[code], cell))
                continue
            if code in _CLUES:
                if clues[row, column] != code - _CLUES.start:
                    raise cursor.damaged(f"the number at {cell} does not fit its mines")
                opened.add(cell)
            if not clicked:
                _stop_ignoring(events, button, PRESS_OF)
                events.append(Event(now / 1000, Input.CLICK, (x // pixels, y // pixels)))
                clicked = True
        else:
            raise cursor.damaged(f"there is no event {code}")
    return frozenset(opened), _ENDINGS[code]


def _stop_ignoring(events: list[Event], button: int | None, causes: Container[Input]) -> None:
    """Stop ignoring the button event at this index if it could have caused the change that follows it."""
    if button is not None and events[button].input in causes:
        events[button] = events[button]._replace(ignored=False)


def _signed(four_bits: int) -> int:
    return (four_bits ^ 8) - 8


FORMAT = replay_format("rmv", recognises, read, program="Viennasweeper")
