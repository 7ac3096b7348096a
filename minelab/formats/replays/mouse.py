"""Turns presses and releases into clicks and chords."""

from minelab.formats.replays.table import Table
from minelab.formats.replays.tape import Event, Input


class Mouse:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._left = self._right = self._middle = self._shift = False
        self._chorded = False  # since the left button went down

    def apply(self, event: Event) -> None:
        table, (seconds, input, cell) = self._table, event
        match self._resolved(input):
            case Input.LEFT_DOWN | Input.SHIFT_LEFT_DOWN:
                self._left, self._shift, self._chorded = True, input is Input.SHIFT_LEFT_DOWN, False
            case Input.LEFT_UP if self._left:
                self._left = False
                if self._right or self._shift:
                    table.chord(seconds, cell)
                elif not self._chorded or table.rules.opens_after_chord:
                    table.open(seconds, cell)
            case Input.RIGHT_DOWN:
                if not (self._left or self._right):
                    table.right_click(seconds, cell)
                self._right = True
            case Input.RIGHT_UP if self._right:
                self._right = False
                if self._left:
                    self._chorded = True
                    table.chord(seconds, cell)
            case Input.BOTH_DOWN:
                self._left = self._right = True
            case Input.MIDDLE_DOWN:
                self._middle = True
            case Input.MIDDLE_UP:
                self._middle = False
                table.chord(seconds, cell)
            case Input.CLICK:
                table.click(seconds, cell)
            case Input.FLAG:
                table.flag(seconds, cell)
            case Input.UNFLAG:
                table.unflag(seconds, cell)

    def _resolved(self, input: Input) -> Input:
        match input:
            case Input.LEFT:
                return Input.LEFT_UP if self._left else Input.LEFT_DOWN
            case Input.RIGHT:
                return Input.RIGHT_UP if self._right else Input.RIGHT_DOWN
            case Input.MIDDLE:
                return Input.MIDDLE_UP if self._middle else Input.MIDDLE_DOWN
        return input
