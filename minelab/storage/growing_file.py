"""This module reads the lines of a text file to which another process may still be adding."""

import io
import json
from collections.abc import Callable
from pathlib import Path

from minelab.core.interrupts import held
from minelab.errors import FormatError


class GrowingFile:
    """A GrowingFile remembers how far a file has been read, so that each line is read once.

    Attributes:
        last_line: The last line that was taken and is not blank, with its line end if it had one.
        end: The place just after that line. If the file `is_plain`, it counts bytes.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.last_line, self.end = "", 0
        self._encoding = "utf-8"
        self._last_start, self._last_number = 0, 1

    @property
    def is_plain(self) -> bool:
        """Whether lines of ASCII can be added to the file, which an editor may have saved in another way."""
        return self._encoding.startswith("utf-8") and not self.last_line.endswith("\r")

    def read_on(self, take: Callable[[int, str, bool], bool], most_characters: float) -> None:
        """Give each new line that is not blank to `take`, with its number and whether it has a line end.

        If `take` returns False or raises, its line is offered again by the next call.
        """
        try:
            with self.path.open("rb") as data:
                if not self.last_line:
                    self._encoding = json.detect_encoding(data.read(4))
                with io.TextIOWrapper(data, self._encoding, "replace", newline="") as file:
                    self._read_on(file, take, most_characters)
        except OSError as error:
            raise FormatError(f"cannot read {self.path}: {error.strerror or error}") from None

    def _read_on(self, file: io.TextIOWrapper, take: Callable[[int, str, bool], bool], left: float) -> None:
        file.seek(self._last_start)
        number, line = self._last_number, ""
        if self.last_line:
            line = file.readline()
            if line.rstrip() != self.last_line.rstrip():
                raise FormatError(f"{self.path} has been replaced since it was read: open it again")
            number += 1
        start = file.tell()
        # A line with no end is the last one for now. Reading on might take the rest of it for another line.
        while left > 0 and (not line or line[-1] in "\r\n") and (line := file.readline()):
            end = file.tell()
            if line.strip():
                with held:
                    if not take(number, line.rstrip("\r\n"), line[-1] in "\r\n"):
                        return
                    self.last_line, self.end, self._last_start, self._last_number = line, end, start, number
                left -= len(line)
            start, number = end, number + 1
