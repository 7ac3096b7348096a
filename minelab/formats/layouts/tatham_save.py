"""Saved games of Simon Tatham's Mines. Their lines are KEY:length:value, and hold a game id's parts and the moves."""

import re

import numpy as np

from minelab.cells import FLAG, HIDDEN, MINE, QUESTION, Cell, count_around, is_clue, neighbours
from minelab.core.board import Board
from minelab.core.text.lines import lines_of
from minelab.errors import FormatError
from minelab.formats.format import Format, Request
from minelab.formats.layouts.tatham import PARAMETERS, layout_of, size_of
from minelab.formats.source import Source
from minelab.game.layout import Layout

_ENTRY = re.compile(r"^([A-Z]+) *:\d+:(.*)$", re.MULTILINE)
_ACTION = re.compile(r"([OFC]|P\D)(\d{1,9}),(\d{1,9})")
_MARKS = {"PF": FLAG, "PQ": QUESTION}  # any other letter after P clears the mark
_STEPS = ("MOVE", "SOLVE", "RESTART")


def _recognises(source: Source) -> bool:
    return bool(re.search(r"^[^\S\n]*SAVEFILE:\d+:Simon\sTatham", source.start, re.MULTILINE))


def _read_layout(source: Source) -> Layout:
    return _layout(dict(_entries(source)))


def _read(source: Source, request: Request) -> Board:
    """Return the position that was shown when the game was saved. The file also holds moves that were undone."""
    entries = _entries(source)
    values, steps = dict(entries), [entry for entry in entries if entry[0] in _STEPS]
    place, states = (values.get(key, "") for key in ("STATEPOS", "NSTATES"))
    if not (place.isdecimal() and states == str(len(steps) + 1) and 1 <= int(place[:9]) <= len(steps) + 1):
        raise FormatError("the saved game is cut short or damaged: its moves do not fit NSTATES and STATEPOS")
    layout = _layout(values)
    truth = np.where(layout.mined, MINE, count_around(layout.mined))
    shown = np.full(truth.shape, HIDDEN, np.uint8)
    start = [layout.first_click] if layout.first_click else []
    if "PRIVDESC" not in values:  # The game began from an id, so its first click is not among the moves.
        _open(shown, truth, start, (HIDDEN,))
    for key, text in steps[: int(place) - 1]:
        if key == "SOLVE":
            shown = _solved(shown, truth)
        elif key == "RESTART":
            shown[:] = HIDDEN
            _open(shown, truth, start, (HIDDEN,))
        else:
            _move(shown, truth, text)
    if is_clue(shown[~layout.mined]).all() and not (shown == MINE).any():  # A win flags every mine.
        shown[layout.mined] = FLAG
    return Board(np.where(shown == QUESTION, HIDDEN, shown), int(layout.mined.sum()))


def _entries(source: Source) -> list[tuple[str, str]]:
    return _ENTRY.findall("\n".join(line.text.strip() for line in lines_of(source.text)))


def _layout(values: dict[str, str]) -> Layout:
    if values.get("GAME") != "Mines":
        raise FormatError(f"this is a saved game of {values.get('GAME', '')[:40]!r}, not of Mines")
    size = re.match(PARAMETERS, values.get("CPARAMS", values.get("PARAMS", "")))
    if size is None or "DESC" not in values:
        raise FormatError("the saved game is cut short or damaged: it has no size or no layout")
    return layout_of(*size_of(size), values["DESC"])


def _move(shown: np.ndarray, truth: np.ndarray, text: str) -> None:
    height, width = shown.shape
    for part in filter(None, text.split(";")):
        action = _ACTION.fullmatch(part)
        if action is None or int(action[2]) >= width or int(action[3]) >= height:
            raise FormatError(f"the saved game is damaged: {part[:40]!r} is no move on its board")
        x, y = cell = int(action[2]), int(action[3])
        if action[1] == "O":
            _open(shown, truth, [cell], (HIDDEN, QUESTION, FLAG))
        elif action[1] == "C":
            _open(shown, truth, neighbours(cell), (HIDDEN, QUESTION))
        elif action[1] == "F":
            shown[y, x] = {HIDDEN: FLAG, FLAG: HIDDEN}.get(shown.item(y, x), shown[y, x])
        else:
            shown[y, x] = _MARKS.get(action[1], HIDDEN)


def _open(shown: np.ndarray, truth: np.ndarray, cells: list[Cell], covers: tuple[int, ...]) -> None:
    """Open those of the cells that show one of `covers`. A flood fill goes around flags and question marks."""
    height, width = shown.shape
    waiting = [(cell, covers) for cell in cells]
    while waiting:
        (x, y), covers = waiting.pop()
        if 0 <= x < width and 0 <= y < height and shown[y, x] in covers:
            shown[y, x] = truth[y, x]
            if truth[y, x] == 0:
                waiting += [(cell, (HIDDEN,)) for cell in neighbours((x, y))]


def _solved(shown: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Apply the game's Solve command. It finishes the game, but after a loss it only shows the unflagged mines."""
    if (shown == MINE).any():
        return np.where((truth == MINE) & (shown != FLAG), MINE, shown)
    return np.where(truth == MINE, FLAG, truth)


FORMAT = Format("tatham-save", (".sav",), _recognises, _read, _read_layout)
