"""Tape: what every replay format holds."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from minelab.cells import Cell

FINISHED = frozenset({"won", "lost"})
_FIRST_CLICK_BY_MODE = {1: "any", 4: "opening"}  # a layout played again; the rule of Windows 7


class Input(Enum):
    LEFT_DOWN = auto()
    LEFT_UP = auto()
    RIGHT_DOWN = auto()
    RIGHT_UP = auto()
    MIDDLE_DOWN = auto()
    MIDDLE_UP = auto()
    SHIFT_LEFT_DOWN = auto()
    BOTH_DOWN = auto()
    # A press or a release, whichever is due.
    LEFT = auto()
    RIGHT = auto()
    MIDDLE = auto()
    # No buttons, but what they did.
    CLICK = auto()  # opens a covered cell, and chords on an open one
    FLAG = auto()
    UNFLAG = auto()


class Event(NamedTuple):
    seconds: float
    input: Input
    cell: Cell  # may be off the board


@dataclass(frozen=True)
class Tape:
    """The last three fields are what the file says of its game, by which damage is noticed."""

    mined: np.ndarray
    events: list[Event]
    player: bytes = b""
    question_marks: bool = False
    first_click: str = "safe"
    endings: frozenset[str] = FINISHED
    bbbv: int = 0  # 0: not given
    opened: frozenset[Cell] | None = None  # the safe cells that were open at the end


def first_click_rule(mode: int) -> str:
    """From a game mode, as EVF and RMV number them."""
    return _FIRST_CLICK_BY_MODE.get(mode, "safe")
