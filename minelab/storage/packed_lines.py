"""This module keeps many lines of text in little memory."""

import zlib

_BYTES_A_BLOCK = 100_000


class PackedLines:
    """PackedLines is a list of lines that can only grow. It compresses them, a block at a time."""

    def __init__(self) -> None:
        self._blocks: list[bytes] = []
        self._places: list[tuple[int, int]] = []  # Each line has a block, and a place in that block.
        self._newest: list[str] = []  # These lines will make the next block.
        self._newest_bytes = 0
        self._unpacked: tuple[int, list[str]] = -1, []  # This is the block that was read last.

    def __len__(self) -> int:
        return len(self._places)

    def append(self, line: str) -> None:
        """Add a line, which must hold no line feed."""
        self._newest.append(line)
        self._places.append((len(self._blocks), len(self._newest) - 1))
        self._newest_bytes += len(line)
        if self._newest_bytes >= _BYTES_A_BLOCK:
            self._blocks.append(zlib.compress("\n".join(self._newest).encode(), level=1))
            self._newest, self._newest_bytes = [], 0

    def __getitem__(self, index: int) -> str:
        (block, place), newest, unpacked = self._places[index], self._newest, self._unpacked
        if block == len(self._blocks):
            return newest[place]
        if block != unpacked[0]:
            unpacked = self._unpacked = block, zlib.decompress(self._blocks[block]).decode().split("\n")
        return unpacked[1][place]
