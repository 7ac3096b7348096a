"""This module reads recordings. A recording has a header line, and then one line for each step."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from minelab.core.board import Board
from minelab.core.checksums import Record, verify_checksum
from minelab.core.text.decoding import decoded
from minelab.display import counted, printable
from minelab.errors import FormatError
from minelab.storage import codec
from minelab.storage.codec import FORMAT, VERSION
from minelab.storage.history import History
from minelab.storage.status import Snapshot
from minelab.storage.step import Step

_OPENING = f'{{"format":"{FORMAT}"'
_UNCHECKED_VERSION = 1


class Recording(History):
    """A Recording is a recorded game: a sequence of the `Step`s that its session made.

    `load_recording` opens one. You can index it, slice it and loop over it. Each step is rebuilt when you ask
    for it, so a long game takes little memory.

    Attributes:
        final: The last board. It is None only if the file was cut short within its header.
        settings: The settings of the session's player, as a dictionary.

    Examples:
        >>> steps = ml.data.recording("beginner-won")
        >>> steps[0].state, steps[-1].state
        ('playing', 'won')
        >>> steps[-1].after == steps.final
        True
    """

    def __init__(self, lines: list[tuple[int, str]]) -> None:
        super().__init__()
        self._line_numbers = [line_number for line_number, _ in lines[1:]]
        self.settings: Record = {}
        self.final: Board | None = None
        if not lines:
            return
        with _reading(lines[0][0]):
            header = _parsed(lines[0][1])
            _check_header(header)
        self._verifies_checksums = header["version"] != _UNCHECKED_VERSION
        with _reading(lines[0][0]):
            if self._verifies_checksums:
                verify_checksum(json.loads(lines[0][1]))
            self.settings = dict(header["settings"])
            self._checkpoint(codec.apply_changes(codec.blank_snapshot(header), [header["start"]]))
        for _, text in lines[1:]:
            self._add(text)
        self.final = self._before(len(self)).board
        self._verifies_checksums = False  # Every line has now been checked once.

    # The lines of a file may be damaged, so these methods add checks to those of History.

    def _record(self, index: int) -> Record:
        line_number = self._line_numbers[index]
        with _reading(line_number):
            record = super()._record(index)
            if self._verifies_checksums:
                verify_checksum(record)
            if record["step"] != index:
                raise FormatError(f"step {record['step']!r} stands where step {index} should", line_number)
            return record

    def _read(self, index: int, earlier: Snapshot) -> tuple[Step, Snapshot]:
        with _reading(self._line_numbers[index]):
            return codec.read_step(index, earlier, _parsed(self._lines[index]))

    def _advance(self, snapshot: Snapshot, indices: range) -> Snapshot:
        try:
            return super()._advance(snapshot, indices)
        except FormatError:
            raise
        except _DAMAGE:
            for index in indices:  # Reading one line at a time lets the error name the damaged line.
                snapshot = self._read(index, snapshot)[1]
            raise

    def __repr__(self) -> str:
        return f"<Recording of {counted(len(self), 'step')}, ending at {self.final!r}>"


def load_recording(path: str | os.PathLike[str]) -> Recording:
    """Open a game that `Session(..., record=path)` recorded.

    If the file was cut short, every complete step in it is still read.

    Args:
        path: The recording's file.

    Returns:
        The game, as a sequence of steps.

    Raises:
        FormatError: The file cannot be read, is damaged, or comes from a newer minelab. The message names the
            damaged line.

    Examples:
        >>> session = ml.Session(ml.Game(9, 9, 10, seed=1), record="game.jsonl")
        >>> first = session.step()
        >>> steps = ml.load_recording("game.jsonl")
        >>> len(steps), steps[0].plan == first.plan, steps.final == session.board
        (1, True, True)
    """
    try:
        data = Path(path).expanduser().read_bytes()
    except OSError as error:
        raise FormatError(f"cannot read {path}: {error.strerror}") from None
    texts = re.split(r"\r\n?|\n", decoded(data))
    lines = [(number, text) for number, text in enumerate(texts, 1) if text.strip()]
    is_ours = not lines or _OPENING.startswith(lines[0][1][: len(_OPENING)])
    if texts[-1].strip() and (is_ours or len(lines) > 1) and _is_cut(texts[-1]):
        lines.pop()
    return Recording(lines)


def _is_cut(line: str) -> bool:
    """Return whether a line ends before its record does.

    A whole record followed by more text is damage, not a cut.
    """
    try:
        json.JSONDecoder().raw_decode(line.lstrip())
    except (ValueError, RecursionError):
        return True
    return False


def _parsed(line: str) -> Record:
    """Parse a line, and make any control characters in its text harmless to a terminal.

    A line of printable ASCII with no backslash cannot hold such characters, and so needs no cleaning.
    """
    record = json.loads(line)
    return record if line.isascii() and line.isprintable() and "\\" not in line else _printable(record)


def _printable(value: Any) -> Any:
    if isinstance(value, dict):
        return {printable(key): _printable(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_printable, value))
    return printable(value) if isinstance(value, str) else value


_DAMAGE = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError)


@contextmanager
def _reading(line_number: int) -> Iterator[None]:
    """Turn any error from reading a line into a FormatError that names the line."""
    try:
        yield
    except FormatError:
        raise
    except _DAMAGE as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)
        raise FormatError(f"not a line of a minelab recording: {printable(cause)}", line_number) from None


def _check_header(header: Record) -> None:
    if header["format"] != FORMAT:
        raise ValueError(f"its format is {header['format']!r}")
    if header["version"] not in range(1, VERSION + 1):
        raise FormatError(
            f"this recording has version {header['version']!r}; upgrade minelab, which reads up to {VERSION}",
            1,
        )
