"""This module writes a recording, one line at a time."""

import os
from contextlib import suppress
from pathlib import Path

from minelab.core.checksums import Record, with_checksum
from minelab.core.files import cannot_write, make_folder, write_whole
from minelab.core.interrupts import held
from minelab.errors import AlreadyExists, file_exists
from minelab.storage import codec
from minelab.storage.status import Snapshot
from minelab.storage.step import Step

_TAIL = 12  # This many bytes at the end of a line hold its checksum.


class Recorder:
    """A Recorder keeps steps in memory until `flush` has written them, so a full disk loses no step."""

    def __init__(
        self, path: str | os.PathLike[str], start: Snapshot, settings: Record, overwrite: bool
    ) -> None:
        self.path = Path(path).expanduser().absolute()
        if self.path.is_file() and not overwrite:
            raise file_exists(path)
        header = _line(codec.header_record(start, settings))
        make_folder(self.path.parent)
        write_whole(self.path, header, overwrite)
        self._size, self._tail = len(header), header[-_TAIL:]
        self._latest, self._waiting = start, b""

    def add(self, step: Step, later: Snapshot) -> None:
        self._waiting += _line(codec.step_record(self._latest, step, later))
        self._latest = later

    @held
    def flush(self) -> None:
        """Append the waiting steps to the file, unless something else has changed it."""
        if not self._waiting:
            return
        try:
            was_ours = self._append()
        except FileNotFoundError:
            was_ours = False
        except OSError as error:
            raise cannot_write(self.path, error, "; the step is kept, and the next call writes it") from None
        if not was_ours:
            raise AlreadyExists(f"something else has changed {self.path}, so this session will not add to it")
        self._size, self._tail, self._waiting = self._size + len(self._waiting), self._waiting[-_TAIL:], b""

    def _append(self) -> bool:
        """Write the waiting lines.

        Return False, and write nothing, if the file does not end as it was left.
        """
        with self.path.open("r+b", buffering=0) as file:
            file.seek(self._size - _TAIL)
            found, wanted = file.read(), self._tail + self._waiting
            # A write that failed earlier may have left a part of the waiting lines.
            if len(found) < _TAIL or not wanted.startswith(found):
                return False
            try:
                done = len(found)
                while done < len(wanted):
                    done += file.write(wanted[done:])
            except OSError:
                with suppress(OSError):
                    file.truncate(self._size)
                raise
        return True


def _line(record: Record) -> bytes:
    return with_checksum(record).encode() + b"\n"
