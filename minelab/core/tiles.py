"""This module stores an unbounded grid of bytes as square tiles, so that a changed copy is cheap."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from minelab.cells import MAX_CELLS, Cell, Codes, Region, copy_overlap
from minelab.errors import UsageError
from minelab.remedies import InPython

SIDE = 64


def check_dense(region: Region) -> None:
    """Raise UsageError if a region is too large to be held in one array."""
    if region.area > MAX_CELLS:
        raise UsageError(
            f"{region.width}x{region.height} is over the limit of {MAX_CELLS:,} cells for a walled board, "
            "a text or an array",
            remedies=(InPython("of an endless board, take a part with crop(region)"),),
        )


class Tiles:
    """Tiles is an immutable, unbounded grid of bytes.

    A changed copy shares every tile that did not change.
    """

    __slots__ = ("_fill", "_tiles")

    def __init__(self, fill: int, tiles: dict[Cell, Codes] | None = None) -> None:
        self._fill = fill
        self._tiles = tiles or {}

    @classmethod
    def from_array(cls, fill: int, array: Codes, region: Region) -> "Tiles":
        tiles = {}
        for key, square in region.squares(SIDE):
            tiles[key] = np.full((SIDE, SIDE), fill, np.uint8)
            copy_overlap(array, region, tiles[key], square)
        return cls(fill, tiles)

    def __getitem__(self, cell: Cell) -> int:
        x, y = cell
        tile = self._tiles.get((x // SIDE, y // SIDE))
        return self._fill if tile is None else tile.item(y % SIDE, x % SIDE)

    def __iter__(self) -> Iterator[tuple[Region, Codes]]:
        for (i, j), tile in self._tiles.items():
            tile.flags.writeable = False
            yield Region(i * SIDE, j * SIDE, SIDE, SIDE), tile

    def window(self, region: Region) -> Codes:
        """Return the values of a region as a new array."""
        (i, left), (j, top) = divmod(region.x, SIDE), divmod(region.y, SIDE)
        if 0 < region.width <= SIDE - left and 0 < region.height <= SIDE - top and (i, j) in self._tiles:
            return self._tiles[i, j][top : top + region.height, left : left + region.width].copy()
        check_dense(region)
        array = np.full((region.height, region.width), self._fill, np.uint8)
        for key, square in region.squares(SIDE):
            if key in self._tiles:
                copy_overlap(self._tiles[key], square, array, region)
        return array

    def changed(self, xs: np.ndarray, ys: np.ndarray, values: np.ndarray) -> "Tiles":
        """Return a copy with new values at these cells.

        If a cell is listed twice, the later value is kept.
        """
        if not len(xs):
            return self
        tiles = dict(self._tiles)
        keys = (xs // SIDE << 32) + ys // SIDE
        groups: list[Any] = [slice(None)]
        if np.count_nonzero(keys != keys[0]):
            order = np.argsort(keys, kind="stable")
            groups = np.split(order, np.flatnonzero(np.diff(keys[order])) + 1)
        for group in groups:
            columns, rows = xs[group], ys[group]
            key = (columns.item(0) // SIDE, rows.item(0) // SIDE)
            tile = tiles[key].copy() if key in tiles else np.full((SIDE, SIDE), self._fill, np.uint8)
            tile[rows % SIDE, columns % SIDE] = values[group]
            tiles[key] = tile
        return Tiles(self._fill, tiles)

    def differences(self, earlier: "Tiles") -> tuple[np.ndarray, np.ndarray, Codes]:
        """Return the xs, ys and values of the cells that differ from `earlier`. Shared tiles are not read."""
        parts = [(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, np.uint8))]
        blank = np.full((SIDE, SIDE), self._fill, np.uint8)
        unshared = [key for key, tile in self._tiles.items() if tile is not earlier._tiles.get(key)]
        for i, j in sorted([*unshared, *(earlier._tiles.keys() - self._tiles.keys())]):
            new, old = self._tiles.get((i, j), blank), earlier._tiles.get((i, j), blank)
            rows, columns = np.nonzero(new != old)
            parts.append((columns + i * SIDE, rows + j * SIDE, new[rows, columns]))
        xs, ys, values = map(np.concatenate, zip(*parts, strict=True))
        return xs, ys, values
