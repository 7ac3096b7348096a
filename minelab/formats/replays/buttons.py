"""Plays a game from the presses and releases of a mouse's three buttons, under the usual rules."""

from collections.abc import Callable
from typing import NamedTuple

from minelab.cells import FLAG, HIDDEN, Cell
from minelab.formats.replays.classic_game import ClassicGame
from minelab.formats.replays.events import OFF_THE_BOARD, Event, Input

PRESS_OF = {
    Input.LEFT_UP: Input.LEFT_DOWN,
    Input.RIGHT_UP: Input.RIGHT_DOWN,
    Input.MIDDLE_UP: Input.MIDDLE_DOWN,
}


class Clicks(NamedTuple):
    """The counts of a game's clicks, wasted ones included, from the first click that changes the board."""

    left: int = 0
    right: int = 0
    chords: int = 0


class Buttons:
    """The state of the buttons. In `events`, the presses and releases of each button alternate."""

    def __init__(self, game: ClassicGame) -> None:
        self._game = game
        self.events: list[Event] = []
        self._held: set[Input] = set()
        self._chorded = False  # since the left button went down
        self.clicks = Clicks()
        # If a chord follows a right press that did nothing, that press counts as a part of the chord.
        self._right_was_idle = False

    def holds(self, press: Input) -> bool:
        return press in self._held

    @property
    def is_ending_a_chord(self) -> bool:
        return self._chorded and self.holds(Input.LEFT_DOWN) and not self.holds(Input.RIGHT_DOWN)

    @property
    def can_flag(self) -> bool:
        return not (self.holds(Input.LEFT_DOWN) or self.holds(Input.RIGHT_DOWN))

    def send(self, event: Event, *inputs: Input) -> None:
        """Apply these inputs at the event's time and cell."""
        game, (seconds, _, cell, ignored) = self._game, event
        for input in inputs:
            press = PRESS_OF.get(input, input)
            if game.state != "playing" or self.holds(press) == (input is press):
                continue
            effect = self._effect(input, cell)
            self._count(input, cell, effect is None)
            if effect and not ignored:
                effect(seconds, cell)
            if game.is_blank:
                self.clicks = Clicks()
            if input in (Input.LEFT_DOWN, Input.RIGHT_UP):
                self._chorded = input is Input.RIGHT_UP
            self._held ^= {press}
            place = OFF_THE_BOARD if game.code(cell) is None else cell
            self.events.append(Event(seconds, input, place, ignored and effect is not None))

    def _count(self, input: Input, cell: Cell, is_idle: bool) -> None:
        left, right, chords = self.clicks
        both = self.holds(Input.LEFT_DOWN) and self.holds(Input.RIGHT_DOWN)
        if input is Input.MIDDLE_UP or (both and input in PRESS_OF):
            chords += self._game.code(cell) is not None
            if input is not Input.MIDDLE_UP:
                right, self._right_was_idle = right - self._right_was_idle, False
        elif input is Input.LEFT_UP:
            left += not self._chorded
        elif input is Input.RIGHT_DOWN:
            right, self._right_was_idle = right + self.can_flag, is_idle and self.can_flag
        self.clicks = Clicks(left, right, chords)

    def _effect(self, input: Input, cell: Cell) -> Callable[[float, Cell], None] | None:
        """Return the move that an input would make now, or None if it would not change the board."""
        game, both = self._game, self.holds(Input.LEFT_DOWN) and self.holds(Input.RIGHT_DOWN)
        if input is Input.MIDDLE_UP or (both and input in PRESS_OF):
            return game.chord if game.chord_targets(cell) else None
        if input is Input.LEFT_UP and not self._chorded and game.code(cell) == HIDDEN:
            return game.open
        if input is Input.RIGHT_DOWN and self.can_flag and game.code(cell) in (HIDDEN, FLAG):
            return game.right_click
        return None
