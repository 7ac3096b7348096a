"""Reads a file's bytes in order."""

import struct
from typing import Any

from minelab.errors import FormatError


class Cursor:
    """A position in a file's bytes. Numbers are big-endian, and reading past the end raises FormatError."""

    def __init__(self, data: bytes, format: str, place: int = 0) -> None:
        self.data, self.format, self.place = data, format, place

    @property
    def left(self) -> int:
        return len(self.data) - self.place

    def take(self, size: int) -> bytes:
        if size > self.left:
            raise self.cut_short()
        self.place += size
        return self.data[self.place - size : self.place]

    def number(self, size: int = 1) -> int:
        return int.from_bytes(self.take(size))

    def unpack(self, fields: str) -> tuple[Any, ...]:
        return struct.unpack(">" + fields, self.take(struct.calcsize(">" + fields)))

    def pairs(self, count: int) -> list[tuple[int, int]]:
        return list(struct.iter_unpack("BB", self.take(2 * count)))

    def until(self, mark: bytes = b"\0") -> bytes:
        """Return the bytes before the next `mark`, and move past that mark."""
        end = self.data.find(mark, self.place)
        if end < 0:
            raise self.cut_short()
        return self.take(end - self.place + len(mark))[: -len(mark)]

    def cut_short(self) -> FormatError:
        return FormatError(f"the {self.format} replay is cut short or damaged: it ends too soon")

    def damaged(self, cause: str) -> FormatError:
        return FormatError(f"the {self.format} replay is damaged: {cause}")
