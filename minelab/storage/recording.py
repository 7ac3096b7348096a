"""Recordings: a header line, then a line appended for each step."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from minelab.board import Board
from minelab.errors import AlreadyExists, FormatError, UsageError
from minelab.storage import records
from minelab.storage.records import FORMAT, VERSION, Record
from minelab.storage.status import Snapshot
from minelab.storage.step import Step, Steps
from minelab.text.decoding import decoded

_OPENING = f'{{"format":"{FORMAT}"'
_CHECKPOINT_EVERY = 32


class Recorder:
    def __init__(
        self, path: str | os.PathLike[str], start: Snapshot, settings: Record, overwrite: bool
    ) -> None:
        self.path = Path(path).expanduser().absolute()
        header = _line(records.header_record(start, settings))
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("wb" if overwrite else "xb") as file:
                file.write(header)
        except OSError as error:
            if self.path.is_file() and not overwrite:
                raise AlreadyExists(f"{path} exists: choose another name, or pass overwrite=True") from None
            raise UsageError(f"cannot record to {path}: {error.strerror}") from None
        self._written = (len(header), start, 0)  # one value, so that Ctrl-C cannot split it

    @property
    def steps(self) -> int:
        return self._written[2]

    def append(self, step: Step, later: Snapshot) -> None:
        size, earlier, steps = self._written
        line = _line(records.step_record(earlier, step, later))
        with self.path.open("ab") as file:
            if file.tell() != size:
                raise AlreadyExists(
                    f"something else has changed {self.path}, so this session will not add to it"
                )
            try:
                file.write(line)
                file.flush()
                self._written = (size + len(line), later, steps + 1)
            finally:
                file.truncate(self._written[0])  # half a line would spoil all that follow


class Recording(Steps):
    """The steps of a recorded game. Each is rebuilt when asked for, from a checkpoint just before it."""

    def __init__(self, lines: list[tuple[int, str]]) -> None:
        self._lines = lines[1:]
        self._checkpoints: list[Snapshot] = []
        self.settings: Record = {}
        self.final: Board | None = None  # None only if the file was cut within its header
        if not lines:
            return
        with _reading(lines[0][0]):
            header = json.loads(lines[0][1])
            _check_header(header)
            self.settings = dict(header["settings"])
            snapshot = records.apply_changes(records.blank_snapshot(header), [header["start"]])
        for first in range(0, len(self), _CHECKPOINT_EVERY):
            self._checkpoints.append(snapshot)
            snapshot = self._advance(snapshot, first, first + _CHECKPOINT_EVERY)
        self.final = snapshot.board

    def __len__(self) -> int:
        return len(self._lines)

    def _step(self, number: int) -> Step:
        checkpoint, since = divmod(number, _CHECKPOINT_EVERY)
        return self._read(number, self._advance(self._checkpoints[checkpoint], number - since, number))[0]

    def __iter__(self) -> Iterator[Step]:
        for number in range(len(self)):
            if number % _CHECKPOINT_EVERY == 0:
                snapshot = self._checkpoints[number // _CHECKPOINT_EVERY]
            step, snapshot = self._read(number, snapshot)
            yield step

    def _read(self, number: int, earlier: Snapshot) -> tuple[Step, Snapshot]:
        line_number, text = self._lines[number]
        with _reading(line_number):
            return records.read_step(number, earlier, json.loads(text))

    def _advance(self, snapshot: Snapshot, first: int, end: int) -> Snapshot:
        changes = []
        for number, (line_number, text) in enumerate(self._lines[first:end], first):
            with _reading(line_number):
                record = json.loads(text)
                if record["step"] != number:
                    raise FormatError(
                        f"step {record['step']!r} stands where step {number} should", line_number
                    )
                changes += [record["before"], record["after"]]
        try:
            return records.apply_changes(snapshot, changes)
        except _DAMAGE:
            for number in range(first, end):  # one at a time, to name the line
                snapshot = self._read(number, snapshot)[1]
            raise

    def __repr__(self) -> str:
        return f"<Recording of {len(self):,} steps, ending at {self.final!r}>"


def load_recording(path: str | os.PathLike[str]) -> Recording:
    """Open a recording. One that was cut short opens with every complete step."""
    try:
        data = Path(path).expanduser().read_bytes()
    except OSError as error:
        raise FormatError(f"cannot read {path}: {error.strerror}") from None
    texts = decoded(data).split("\n")
    lines = [(number, text) for number, text in enumerate(texts, 1) if text.strip()]
    is_ours = not lines or _OPENING.startswith(lines[0][1][: len(_OPENING)])
    if texts[-1].strip() and (is_ours or len(lines) > 1):
        try:
            json.loads(texts[-1])
        except (ValueError, RecursionError):
            lines.pop()
    return Recording(lines)


_DAMAGE = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError)


@contextmanager
def _reading(line_number: int) -> Iterator[None]:
    try:
        yield
    except FormatError:
        raise
    except _DAMAGE as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)
        raise FormatError(f"not a line of a minelab recording: {cause}", line_number) from None


def _check_header(header: Record) -> None:
    if header["format"] != FORMAT:
        raise ValueError(f"its format is {header['format']!r}")
    if header["version"] != VERSION:
        raise FormatError(
            f"this recording has version {header['version']!r}; upgrade minelab, which reads {VERSION}", 1
        )


def _line(record: Record) -> bytes:
    return json.dumps(record, separators=(",", ":")).encode() + b"\n"
