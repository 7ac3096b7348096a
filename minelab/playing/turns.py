"""This module holds a step in the forms that a Session makes quickly. A `Step` is built only when it is wanted."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from minelab.cells import Region
from minelab.core.actions import PathfinderPlan
from minelab.core.board import Board
from minelab.decide.result import Decision
from minelab.storage.step import Step
from minelab.storage.storage import Moment
from minelab.storage.table import Row

_MOST_KEPT = 64  # An older turn is reduced to its row, which frees its boards and its actions.


class Turn(NamedTuple):
    """A Turn holds the part of a step that is known before its clicks are made."""

    seen: Moment  # The rows of its `waiting` are those that `SeenCells.within_reach` gave for the plan.
    decision: Decision | None
    plan: PathfinderPlan
    regions: list[Region]


@dataclass
class PlayedTurn:
    """A PlayedTurn is a turn with its outcome. The other fields are those of a `Step`."""

    number: int
    turn: Turn
    after: Board
    state: str
    problem: str | None
    clock: float

    @cached_property
    def step(self) -> Step:
        seen, decision, plan, regions = self.turn
        result = decision.result if decision else None
        outcome = self.after, self.state, self.problem, self.clock
        return Step(self.number, seen.snapshot(), result, plan, regions, *outcome)


class TurnLog:
    """A TurnLog gives the row of each step of a game. A short game makes no rows unless they are asked for."""

    def __init__(self) -> None:
        self._entries: list[PlayedTurn | Row] = []

    def add(self, entry: PlayedTurn | Row) -> None:
        self._entries.append(entry)
        if len(self._entries) > _MOST_KEPT:
            self._row(len(self._entries) - _MOST_KEPT - 1)

    def rows(self) -> list[Row]:
        return list(map(self._row, range(len(self._entries))))

    def _row(self, number: int) -> Row:
        entry = self._entries[number]
        if isinstance(entry, PlayedTurn):
            entry = self._entries[number] = entry.step.row
        return entry
