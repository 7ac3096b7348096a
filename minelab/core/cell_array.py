"""This module passes many cells between kernels, without making a Python object for each."""

from collections.abc import Iterable, Iterator

import numpy as np

from minelab.cells import Cell, Region, as_cells


class CellArray:
    """A CellArray holds cells as the rows of an array. Each row begins with x and y. A cell may be listed twice."""

    __slots__ = ("rows",)

    def __init__(self, rows: np.ndarray) -> None:
        self.rows = rows

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Cell]:
        return iter(as_cells(self.rows[:, 0], self.rows[:, 1]))


def as_rows(cells: Iterable[Cell]) -> np.ndarray:
    """Return an array that has a row for each cell. Each row begins with x and y."""
    return cells.rows if type(cells) is CellArray else np.array(list(cells), np.int64).reshape(-1, 2)


def cells_within(rows: np.ndarray, regions: Iterable[Region]) -> list[Cell]:
    """Return the cells of these rows that lie in any of the regions."""
    cells = rows[:, :2].tolist()
    return [
        (x, y)
        for left, top, width, height in regions
        for x, y in cells
        if 0 <= x - left < width and 0 <= y - top < height
    ]
