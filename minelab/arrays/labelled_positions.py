"""`Dataset` holds labelled positions, and unpacks each array when it is first used."""

from collections.abc import Callable, Iterator
from functools import cached_property
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import pyarrow as pa

from minelab.arrays.dataset_store import DatasetStore, Shard
from minelab.arrays.packing import unpack
from minelab.arrays.steps import NEEDS
from minelab.core.interrupts import stoppable
from minelab.display import counted
from minelab.errors import UsageError
from minelab.jobs.threads import thread_map

_SURELY_FITS = 2**16  # bytes; so small an array is not worth importing Dask for


class Dataset:
    """Labelled positions, in the order of play. `dataset` and `load_dataset` return one.

    Each array has an entry for each position, and is loaded when it is first used. Use `pieces` if the arrays
    do not fit in memory.

    >>> data = ml.arrays.dataset("beginner", positions=50)
    >>> len(data), data.probabilities.shape, sum(len(shard) for shard in data.pieces())
    (50, (50, 9, 9), 50)
    """

    def __init__(self, store: DatasetStore, shards: list[Shard], asked: int) -> None:
        self._store, self._shards, self._asked = store, shards, asked
        self._length = min(asked, sum(shard.positions for shard in shards))
        self._shape = store.recipe.game_set.height, store.recipe.game_set.width

    def __len__(self) -> int:
        return self._length

    @property
    def mines(self) -> int:
        """The number of mines on each board."""
        return self._store.recipe.game_set.mines

    @property
    def settings(self) -> dict[str, Any]:
        """Everything that decides the positions, except their number."""
        return self._store.recipe.settings

    @property
    def folder(self) -> Path | None:
        """The folder in which the data set is stored, or None."""
        return self._store.files.folder

    @cached_property
    def positions(self) -> np.ndarray:
        """What the player sees, as bytes [position, row, column]. An open cell is 0 to 8, and a hidden one 10."""
        return self._whole(self._shape, np.uint8, ["position"], _copy_bytes)

    @cached_property
    def probabilities(self) -> np.ndarray:
        """Each hidden cell's exact chance of a mine, as floats [position, row, column]. An open cell is NaN."""
        return self._whole(self._shape, np.float64, ["kinds", "chances"], _unpack_chances)

    @cached_property
    def layouts(self) -> np.ndarray:
        """Where the mines really were, as booleans [position, row, column]."""
        return self._whole(self._shape, np.bool_, ["layout"], _unpack_bits)

    @cached_property
    def game(self) -> np.ndarray:
        """The number of each position's game, as in `benchmark`.

        The positions of one game are alike, so split training data from test data by this number.
        """
        return self._whole((), np.int64, ["game"], _copy)

    @cached_property
    def step(self) -> np.ndarray:
        """Each position's place in its game. The position after the first click is 1."""
        return self._whole((), np.int32, ["step"], _copy)

    @cached_property
    def needs(self) -> np.ndarray:
        """The weakest reasoning that finds a safe cell in each position.

        It is "reduction" if single clues are enough, "csp" if clues must be combined, and "guess" if no cell is
        safe.
        """
        return self._whole((), np.array(NEEDS).dtype, ["needs"], _copy)

    def pieces(self) -> Iterator["Dataset"]:
        """Yield the same positions as smaller Datasets, each of a few hundred games."""
        for shard, rows in self._places():
            yield Dataset(self._store, [shard], len(rows))

    def _places(self) -> Iterator[tuple[Shard, range]]:
        left = range(len(self))
        for shard in self._shards:
            if rows := left[: shard.positions]:
                yield shard, rows
            left = left[shard.positions :]

    @stoppable
    def _whole(
        self, shape: tuple[int, ...], dtype: Any, columns: list[str], fill: Callable[..., None]
    ) -> np.ndarray:
        size = len(self) * prod(shape) * np.dtype(dtype).itemsize
        if size > _SURELY_FITS and size > (free := _free_memory()):
            raise UsageError(
                f"that array takes {size / 1e9:,.1f} GB, and {free / 1e9:,.1f} GB are free: "
                "take it from each of data.pieces() in turn"
            )
        array = np.empty((len(self), *shape), dtype)
        places = list(self._places())

        def fill_from(place: int) -> None:
            shard, rows = places[place]
            with self._store.read(shard, columns) as table:
                fill(
                    array[rows.start : rows.stop], *(_one_array(table[name][: len(rows)]) for name in columns)
                )

        if places:
            fill_from(0)  # here, where any compiling can be seen and stopped
        thread_map(fill_from, range(1, len(places)))
        return array

    def __repr__(self) -> str:
        recipe = self._store.recipe
        count = counted(self._asked, "position")
        if len(self) < self._asked:
            count = f"{len(self):,} of {count}"
        return f"<Dataset of {count}: {recipe.game_set}, {recipe.strategy}, {recipe.steps} steps>"


def _free_memory() -> int:
    """In a container, the machine may have far more free memory than this process is allowed to take."""
    from distributed.system import memory_limit

    allowed = memory_limit() - psutil.Process().memory_info().rss
    return max(min(psutil.virtual_memory().available, allowed), 0)


def _one_array(column: pa.ChunkedArray) -> pa.Array:
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def _bytes(column: pa.Array) -> np.ndarray:
    width = column.type.byte_width
    flat = np.frombuffer(column.buffers()[1], np.uint8, len(column) * width, column.offset * width)
    return flat.reshape(len(column), width)


def _copy(target: np.ndarray, column: pa.Array) -> None:
    target[:] = column.to_numpy(zero_copy_only=False)


def _copy_bytes(target: np.ndarray, column: pa.Array) -> None:
    target[:] = _bytes(column).reshape(target.shape)


def _unpack_bits(target: np.ndarray, column: pa.Array) -> None:
    bits = np.unpackbits(_bytes(column), axis=1, count=target[0].size)
    target[:] = bits.view(np.bool_).reshape(target.shape)


def _unpack_chances(target: np.ndarray, kinds: pa.Array, chances: pa.Array) -> None:
    unpack(_bytes(kinds).ravel(), chances.flatten().to_numpy(), target.ravel())
