"""This module keeps a game's steps as changes, with a full checkpoint now and then."""

import json
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from minelab.core.checksums import Record, compact
from minelab.storage import codec
from minelab.storage.packed_lines import PackedLines
from minelab.storage.status import Snapshot
from minelab.storage.step import Step, Steps

# A checkpoint lists every tile, so the next one waits until the changes take at least as many bytes as that
# list.
_LEAST_BYTES_BETWEEN, _BYTES_A_TILE = 50_000, 100
# Rebuilding a checkpoint from lines is cheaper when it applies many changes at once.
_LEAST_STEPS_A_BATCH = 32


class _Checkpoint(NamedTuple):
    """A _Checkpoint holds storage as it was after this many steps."""

    steps: int
    snapshot: Snapshot


class History(Steps):
    """A History keeps each step as a line of JSON, because a Step object would keep a whole board in memory."""

    def __init__(self) -> None:
        self._lines = PackedLines()
        self._checkpoints: list[_Checkpoint] = []
        self._bytes_to_checkpoint = 0

    def __len__(self) -> int:
        return len(self._lines)

    def __iter__(self) -> Iterator[Step]:
        if not self:
            return
        snapshot = self._before(0)
        for index in range(len(self)):
            step, snapshot = self._read(index, snapshot)
            yield step

    def _step(self, number: int) -> Step:
        return self._read(number, self._before(number))[0]

    def _checkpoint(self, snapshot: Snapshot) -> None:
        """Keep a snapshot of storage after the lines so far. The first checkpoint comes before any line."""
        self._checkpoints.append(_Checkpoint(len(self), snapshot))
        self._bytes_to_checkpoint = _LEAST_BYTES_BETWEEN + _BYTES_A_TILE * sum(1 for _ in snapshot.notes)

    def _add(self, line: str, later: Snapshot | None = None) -> None:
        """Add a line. `later` is the snapshot after that line, if the caller has it."""
        self._lines.append(line)
        self._bytes_to_checkpoint -= len(line)
        if self._bytes_to_checkpoint > 0:
            return
        if later is not None:
            self._checkpoint(later)
        elif len(self) - self._checkpoints[-1].steps >= _LEAST_STEPS_A_BATCH:
            self._checkpoint(self._before(len(self)))

    def _before(self, index: int) -> Snapshot:
        """Rebuild the snapshot before a step, starting from the nearest checkpoint."""
        nearest = bisect_right(self._checkpoints, index, key=lambda checkpoint: checkpoint.steps) - 1
        first, snapshot = self._checkpoints[nearest]
        return self._advance(snapshot, range(first, index))

    def _advance(self, snapshot: Snapshot, indices: range) -> Snapshot:
        records = map(self._record, indices)
        return codec.apply_changes(snapshot, [r[part] for r in records for part in ("before", "after")])

    def _record(self, index: int) -> Record:
        return json.loads(self._lines[index])

    def _read(self, index: int, earlier: Snapshot) -> tuple[Step, Snapshot]:
        record = self._record(index)
        return codec.read_step(record["step"], earlier, record)


class SessionHistory(History):
    """A SessionHistory collects the steps of a running session, starting from any moment."""

    def __init__(self, start: Snapshot) -> None:
        super().__init__()
        self.latest = start
        self._checkpoint(start)

    def append(self, step: Step, later: Snapshot) -> None:
        self._add(compact(codec.step_record(self.latest, step, later)), later)
        self.latest = later
