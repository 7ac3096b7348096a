"""This module stores an unbounded grid of bytes as square tiles, so that a changed copy is cheap."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from minelab.cells import MAX_CELLS, Cell, Codes, Region, copy_overlap
from minelab.errors import UsageError
from minelab.remedies import InPython

SIDE = 64
_MOST_DEFERRED = (
    64  # After this many deferred changes in a row, they are made, so that their arrays can be freed.
)
_MOST_RECENT = 32  # With more changed tiles than this, a grid copies its whole table of tiles.
_ANCESTORS = 16  # A grid remembers which tiles it has changed since each of this many earlier grids.

Changes = tuple[np.ndarray, np.ndarray, np.ndarray]  # These are xs, ys and values.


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

    __slots__ = ("_deferred", "_fill", "_lineage", "_older", "_recent", "_token")

    def __init__(self, fill: int, tiles: dict[Cell, Codes] | None = None) -> None:
        self._fill = fill
        # A tile in `_recent` hides any in `_older`, which later grids share. So a change copies only a small table.
        self._older = tiles or {}
        self._recent: dict[Cell, Codes] = {}
        # Until those two are valid, this holds the earlier grid, the changes since, and the length of that chain.
        self._deferred: tuple[Tiles, Callable[[], Changes], int] | None = None
        # The token stands for this grid in the lineage of later ones, without keeping its tiles in memory.
        self._token = object()
        self._lineage: tuple[tuple[object, list[Cell]], ...] = ()

    @property
    def _tiles(self) -> dict[Cell, Codes]:
        if self._deferred:
            self._make_deferred_changes()
        return self._older | self._recent

    def _tile(self, key: Cell) -> Codes | None:
        if self._deferred:
            self._make_deferred_changes()
        tile = self._recent.get(key)
        return self._older.get(key) if tile is None else tile

    def __getstate__(self) -> tuple[None, dict[str, Any]]:
        return None, {"_fill": self._fill, "_tiles": self._tiles}

    def __setstate__(self, state: tuple[None, dict[str, Any]]) -> None:
        Tiles.__init__(self, state[1]["_fill"], state[1]["_tiles"])

    @classmethod
    def from_array(cls, fill: int, array: Codes, region: Region) -> "Tiles":
        tiles = {}
        for key, square in region.squares(SIDE):
            tiles[key] = np.full((SIDE, SIDE), fill, np.uint8)
            copy_overlap(array, region, tiles[key], square)
        return cls(fill, tiles)

    def __getitem__(self, cell: Cell) -> int:
        x, y = cell
        tile = self._tile((x // SIDE, y // SIDE))
        return self._fill if tile is None else tile.item(y % SIDE, x % SIDE)

    def __iter__(self) -> Iterator[tuple[Region, Codes]]:
        for (i, j), tile in self._tiles.items():
            tile.flags.writeable = False
            yield Region(i * SIDE, j * SIDE, SIDE, SIDE), tile

    def window(self, region: Region) -> Codes:
        """Return the values of a region as a new array."""
        (i, left), (j, top) = divmod(region.x, SIDE), divmod(region.y, SIDE)
        is_in_one = 0 < region.width <= SIDE - left and 0 < region.height <= SIDE - top
        if is_in_one and (tile := self._tile((i, j))) is not None:
            return tile[top : top + region.height, left : left + region.width].copy()
        check_dense(region)
        array = np.full((region.height, region.width), self._fill, np.uint8)
        for key, square in region.squares(SIDE):
            if (tile := self._tile(key)) is not None:
                copy_overlap(tile, square, array, region)
        return array

    def changed(self, xs: np.ndarray, ys: np.ndarray, values: np.ndarray) -> "Tiles":
        """Return a copy with new values at these cells.

        If a cell is listed twice, the later value is kept.
        """
        if not len(xs):
            return self
        later = Tiles(self._fill)
        later._derive(self, xs, ys, values)
        return later

    def deferred(self, changes: Callable[[], Changes]) -> "Tiles":
        """Return what `changed` would, but call the function and copy the tiles only when the result is first read."""
        later, deferred = Tiles(self._fill), self._deferred
        length = deferred[2] + 1 if deferred else 1
        later._deferred = self, changes, length
        if length >= _MOST_DEFERRED:
            later._make_deferred_changes(in_one_batch=True)
        return later

    def differences(self, earlier: "Tiles") -> tuple[np.ndarray, np.ndarray, Codes]:
        """Return the xs, ys and values of the cells that differ from `earlier`. Shared tiles are not read."""
        parts = []
        for i, j in sorted(self._unshared(earlier)):
            new, old = self._tile((i, j)), earlier._tile((i, j))
            new = self._blank() if new is None else new
            places = (new != (self._fill if old is None else old)).ravel().nonzero()[0]
            rows, columns = np.divmod(places, SIDE)
            parts.append((columns + i * SIDE, rows + j * SIDE, new.take(places)))
        if len(parts) > 1:
            xs, ys, values = map(np.concatenate, zip(*parts, strict=True))
            return xs, ys, values
        return parts[0] if parts else (np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, np.uint8))

    def _unshared(self, earlier: "Tiles") -> set[Cell]:
        """Return the keys of the tiles that may differ from those of another grid."""
        keys: set[Cell] = set()
        if earlier is self:
            return keys
        if self._deferred:
            self._make_deferred_changes()
        for token, changed in self._lineage:
            keys.update(changed)
            if token is earlier._token:
                return keys
        old, new = earlier._tiles, self._tiles
        return {key for key, tile in new.items() if tile is not old.get(key)} | (old.keys() - new.keys())

    def _make_deferred_changes(self, in_one_batch: bool = False) -> None:
        """Make the changes since the nearest grid that has its tiles. Two threads may do this at once.

        The grids in between get their tiles too, and share them, unless `in_one_batch` is set.
        """
        earlier, chain = self, []
        while deferred := earlier._deferred:
            chain.append((earlier, deferred[1]()))
            earlier = deferred[0]
        if in_one_batch:
            xs, ys, values = map(np.concatenate, zip(*(changes for _, changes in chain[::-1]), strict=True))
            chain = [(self, (xs, ys, values))]
        for later, (xs, ys, values) in reversed(chain):
            later._derive(earlier, xs.astype(np.int64), ys.astype(np.int64), values)
            earlier, later._deferred = later, None

    def _derive(self, earlier: "Tiles", xs: np.ndarray, ys: np.ndarray, values: np.ndarray) -> None:
        changed: dict[Cell, Codes] = {}
        keys = (xs // SIDE << 32) + ys // SIDE
        places = ys % SIDE * SIDE + xs % SIDE
        groups: list[Any] = [slice(None)] if len(keys) else []
        if np.count_nonzero(keys != keys[:1]):
            order = np.argsort(keys, kind="stable")
            keys = keys[order]
            ends = (np.flatnonzero(keys[1:] != keys[:-1]) + 1).tolist()
            groups = [order[start:end] for start, end in pairwise([0, *ends, len(keys)])]
        for group in groups:
            key = (xs[group].item(0) // SIDE, ys[group].item(0) // SIDE)
            tile = earlier._tile(key)
            tile = changed[key] = self._blank() if tile is None else tile.copy()
            tile.put(places[group], values[group])
        older, recent = earlier._older, earlier._recent | changed
        self._older, self._recent = (older | recent, {}) if len(recent) > _MOST_RECENT else (older, recent)
        self._lineage = ((earlier._token, [*changed]), *earlier._lineage[: _ANCESTORS - 1])

    def _blank(self) -> Codes:
        return np.full((SIDE, SIDE), self._fill, np.uint8)
