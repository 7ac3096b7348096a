"""A run's games in memory: for each player, batches that each hold a range of games."""

import dataclasses
from bisect import bisect_right, insort
from collections.abc import Iterator
from itertools import pairwise
from operator import attrgetter
from pathlib import Path
from typing import Any

import pyarrow as pa

from minelab.bench.game_metrics import TOTALS
from minelab.bench.workers.batch import Played
from minelab.bench.workers.entrants import Entrant
from minelab.bench.workers.inputs import Inputs
from minelab.game_sets.sets import GameSet

SCHEMA = pa.schema(
    {
        "strategy": pa.string(),
        "game": pa.int64(),
        "won": pa.bool_(),
        "guesses": pa.int64(),
        "seconds": pa.float64(),
        "score": pa.int64(),
        "lives_lost": pa.int64(),
        "cells": pa.list_(pa.int32()),
        "cleared": pa.float64(),
        "wrong": pa.int64(),
        "wrong_step": pa.int64(),
        "wrong_claim": pa.string(),
        **{name: pa.float64() if name.endswith("seconds") else pa.int64() for name in TOTALS},
    }
)
_start = attrgetter("start")


class Store:
    folder: Path | None = None

    def __init__(self, game_set: GameSet, versions: dict[str, str], players: dict[str, Any]) -> None:
        """By each player's name, its version and its `Player.settings`."""
        self.game_set = game_set
        self.versions = versions
        self.players = players
        self.batches: dict[str, list[range]] = {name: [] for name in versions}  # in order
        self.inputs: dict[str, Inputs] = {
            name: {} for name in versions
        }  # what each player read in these games
        self._tables: dict[tuple[str, range], pa.Table] = {}

    @staticmethod
    def of(game_set: GameSet, entrants: list[Entrant]) -> "Store":
        return Store(game_set, {e.name: e.version for e in entrants}, {e.name: e.settings for e in entrants})

    @property
    def board_settings(self) -> dict[str, Any]:
        shown = (field.name for field in dataclasses.fields(self.game_set) if field.repr)
        return {"kind": type(self.game_set).__name__.lower()} | {
            key: getattr(self.game_set, key) for key in shown
        }

    @property
    def settings(self) -> dict[str, Any]:
        """All that decides the results."""
        return self.board_settings | {"strategies": self.versions}

    def missing(self, games: int) -> dict[tuple[str, ...], list[range]]:
        """The games that are still to play, by the players who lack them."""
        gaps: dict[tuple[str, ...], list[range]] = {}
        for numbers, holders in self._stretches(range(games)):
            if lacking := tuple(name for name in self.versions if name not in holders):
                found = gaps.setdefault(lacking, [])
                joins = found and found[-1].stop == numbers.start
                found.append(range(found.pop().start if joins else numbers.start, numbers.stop))
        return gaps

    def count_missing(self, games: int) -> int:
        return sum(len(gap) for gaps in self.missing(games).values() for gap in gaps)

    def count_held(self, games: int) -> dict[str, int]:
        """How many of the first games each player has."""
        return {
            name: sum(len(range(batch.start, min(batch.stop, games))) for batch in batches)
            for name, batches in self.batches.items()
        }

    def note_inputs(self, inputs: dict[str, Inputs]) -> None:
        self.inputs |= inputs

    def add(self, played: Played) -> None:
        for name, rows in played.rows.items():
            self._write(name, played.numbers, pa.Table.from_pylist(rows, SCHEMA))
            insort(self.batches[name], played.numbers, key=_start)

    def read(self, wanted: range, columns: list[str]) -> Iterator[dict[str, pa.Table]]:
        """The wanted games that every player has, in order, a few at a time."""
        opened: dict[str, tuple[range, pa.Table]] = {}
        for numbers, holders in self._stretches(wanted):
            if len(holders) == len(self.versions):
                for name, batch in holders.items():
                    if name not in opened or opened[name][0] != batch:
                        opened[name] = batch, self._read(name, batch, columns)
                yield {
                    name: table.slice(numbers.start - batch.start, len(numbers))
                    for name, (batch, table) in opened.items()
                }

    def _stretches(self, wanted: range) -> Iterator[tuple[range, dict[str, range]]]:
        """The games, cut wherever a batch ends, with the batch in which each player has them."""
        ends = {end for batches in self.batches.values() for b in batches for end in (b.start, b.stop)}
        for start, stop in pairwise(sorted({wanted.start, wanted.stop, *filter(wanted.__contains__, ends)})):
            holders = {}
            for name, batches in self.batches.items():
                place = bisect_right(batches, start, key=_start)
                if place and start in batches[place - 1]:
                    holders[name] = batches[place - 1]
            yield range(start, stop), holders

    def _write(self, name: str, numbers: range, table: pa.Table) -> None:
        self._tables[name, numbers] = table

    def _read(self, name: str, numbers: range, columns: list[str]) -> pa.Table:
        return self._tables[name, numbers].select(columns)
