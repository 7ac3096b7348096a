"""Plays a tape, and checks that this gives the game that its file describes."""

from datetime import datetime
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from minelab.cells import Cell, as_cells
from minelab.errors import FormatError
from minelab.formats.replays.buttons import PRESS_OF, Clicks
from minelab.formats.replays.classic_game import ClassicGame
from minelab.formats.replays.events import Event, Input, Tape
from minelab.formats.replays.mouse import Habits, Mouse
from minelab.game.layout import bbbv
from minelab.remedies import Give

_MOST_EVENTS = 200_000
_REACTION = 0.2  # seconds after a blast, within which a click may still have been recorded
_UNFINISHED = "its clicks do not finish the game"
_HARMLESS = (*PRESS_OF, Input.FLAG, Input.UNFLAG, Input.TOGGLE_QUESTION_MARKS)


class Playback(NamedTuple):
    """A game as it was played: what a format reads and writes, and what a Replay shows."""

    game: ClassicGame
    events: tuple[Event, ...]
    clicks: Clicks
    player: str = ""
    format: str | None = None
    path: Path | None = None
    name: str = ""  # its file's, and its place there if that holds several
    date: datetime | None = None
    program: str = ""  # in which it was played; empty for a game that no file gave


def play_back(tape: Tape, unfinished: bool = False) -> Playback:
    """Programs differ in details that no file states, so the usual rules are tried first, and then others."""
    if len(tape.events) > _MOST_EVENTS:
        raise FormatError(f"the replay is over the limit of {_MOST_EVENTS:,} presses and releases")
    floods_clear_flags = tape.program.strip().lower() == "llamasweeper"
    tried: list[tuple[Playback, str | None]] = []
    for after_chord, other_floods, other_marks in product((False, True), repeat=3):
        habits = Habits(tape.question_marks != other_marks, after_chord, tape.left_chords)
        playback = _played(tape, habits, floods_clear_flags != other_floods)
        misfit = _misfit(tape, playback.game, unfinished or tape.may_stop)
        # Other rules can hit a mine by chance, so a loss that the file does not state yields to an unfinished game.
        is_doubtful = (
            playback.game.state == "lost" and "won" in tape.endings and not all(why for _, why in tried)
        )
        if not misfit and playback.game.state in tape.endings and not is_doubtful:
            return playback
        tried.append((playback, misfit))
    playback, misfit = min(tried, key=lambda trial: bool(trial[1]))
    if misfit:
        given_up = Give({"unfinished": True}, "if it was given up", call="load_replay")
        raise FormatError(
            f"the replay is damaged, or of a game with other rules: {misfit}",
            remedies=(given_up,) if misfit == _UNFINISHED else (),
        )
    return playback


def _played(tape: Tape, habits: Habits, floods_clear_flags: bool) -> Playback:
    game = ClassicGame(tape.mined, tape.first_click, floods_clear_flags)
    mouse = Mouse(game, habits)
    for event in tape.events:
        if game.state != "playing":
            break
        mouse.apply(event)
    return Playback(game, mouse.events, mouse.clicks, date=tape.date)


def _misfit(tape: Tape, game: ClassicGame, unfinished: bool) -> str | None:
    if game.state not in tape.endings:
        if game.state != "playing":
            return f"by its clicks the game is {game.state}, and the file says otherwise"
        if not unfinished:
            return _UNFINISHED
    if game.state == "lost":
        end = game.moves[-1].seconds
        if any(event.seconds > end + _REACTION and event.input not in _HARMLESS for event in tape.events):
            return f"a click hits a mine after {end:g} s, and the game goes on"
    opened = game.shown <= 8
    # For a lost game, a file may give the part of the 3BV that was done.
    if tape.bbbv and tape.bbbv != (whole := bbbv(tape.mined)) and tape.bbbv != bbbv(tape.mined, opened):
        return f"it says that the 3BV is {tape.bbbv}, and that of its layout is {whole}"
    if tape.opened is not None:
        # A program may stop a fatal chord at its mine.
        surely = game.board(len(game.moves) - (game.state == "lost")).codes <= 8
        if not _cells(surely) <= tape.opened <= _cells(opened):
            return "its clicks do not open the cells that it lists"
    return None


def _cells(marked: np.ndarray) -> set[Cell]:
    ys, xs = np.nonzero(marked)
    return set(as_cells(xs, ys))
