"""`probabilities`: the exact chances of many positions, on all cores."""

import warnings

import numpy as np
from numpy.typing import ArrayLike

from minelab.cells import HIDDEN, MINE, Codes, Region
from minelab.core import checks
from minelab.core.board import MOST_MINES, Board, as_codes
from minelab.core.interrupts import stoppable
from minelab.core.tiles import check_dense
from minelab.errors import ImpossibleBoard, TooHard, UsageError
from minelab.jobs.threads import thread_map
from minelab.kernels.jit import LIMIT, SPENT, kernel
from minelab.solver import odds
from minelab.solver.counting.risks import quick_risks
from minelab.solver.state.arrays import DONE, IMPOSSIBLE, TOO_HARD

_CELLS_A_CHUNK = 1 << 16  # what a thread takes at a time: a millisecond or two
_MOST_NAMED = 10


class Unanswered(UserWarning):
    """A warning that `probabilities` gave NaN for every cell of some positions.

    Attributes:
        impossible: The indices of the positions that no layout fits.
        too_hard: The indices of the positions that were too hard to count.

    >>> print(ml.arrays.Unanswered([3], []))
    NaN throughout for the positions that no layout fits: 3
    """

    def __init__(self, impossible: list[int], too_hard: list[int]) -> None:
        super().__init__(impossible, too_hard)
        self.impossible, self.too_hard = impossible, too_hard

    def __str__(self) -> str:
        causes = (("no layout fits", self.impossible), ("are too hard to count", self.too_hard))
        named = (f"the positions that {cause}: {_listed(indices)}" for cause, indices in causes if indices)
        return f"NaN throughout for {'; and for '.join(named)}"


@stoppable
def probabilities(
    positions: ArrayLike, mines: ArrayLike, trust_flags: bool = False, *, threads: int | None = None
) -> np.ndarray:
    """Compute each hidden cell's exact chance of being a mine, for many positions at once.

    Args:
        positions: An array [position, row, column]. An open cell is 0 to 8, a hidden cell 10, and a flagged
            cell 11.
        mines: The total number of mines. Give one number for all the positions, or one for each.
        trust_flags: Whether flags count as mines. By default they count as hidden cells.
        threads: The number of threads. The default is one for each core.

    Returns:
        Floats of the same shape, with NaN on open cells. A position that is impossible or too hard is all NaN,
            and an `Unanswered` warning gives its index.

    >>> ml.arrays.probabilities([[[1, 10, 10]], [[10, 1, 10]]], mines=1).tolist()
    [[[nan, 1.0, 0.0]], [[0.5, nan, 0.5]]]
    """
    numbers = _checked_positions(positions)
    totals = _checked_totals(mines, len(numbers))
    threads = None if threads is None else checks.whole(threads, "threads", least=1, most=1024)
    risks, statuses = risks_of(numbers, totals, trust_flags, threads)
    if (statuses != DONE).any():
        failed = (np.flatnonzero(statuses == status).tolist() for status in (IMPOSSIBLE, TOO_HARD))
        warnings.warn(Unanswered(*failed), stacklevel=3)
    return risks


def risks_of(
    numbers: np.ndarray, totals: np.ndarray, trust_flags: bool = False, threads: int | None = 1
) -> tuple[np.ndarray, np.ndarray]:
    """Return the chances, and the status with which each position's count ended."""
    risks, statuses = np.empty(numbers.shape), np.empty(len(numbers), np.uint8)
    flags_become, meter = MINE if trust_flags else HIDDEN, np.array([0, 1], np.int64)
    size = max(_CELLS_A_CHUNK // max(numbers.shape[1] * numbers.shape[2], 1), 1)

    def count_chunk(start: int) -> None:
        chunk = slice(start, start + size)
        codes = _codes_of(numbers[chunk], start)
        _count_each(codes, totals[chunk], flags_become, risks[chunk], statuses[chunk], meter)

    starts = range(0, len(numbers), size)
    if len(starts) == 1 and threads == 1:
        count_chunk(0)
    elif starts:
        count_chunk(len(numbers))  # empty: any compiling is then done where it can be seen and stopped
        try:
            thread_map(count_chunk, starts, threads=threads)
        finally:
            meter[LIMIT] = 0
    # One at a time, since a hard position may take gigabytes.
    for index in np.flatnonzero(statuses).tolist():
        if statuses[index] == TOO_HARD:
            try:
                risks[index] = odds.probabilities(Board(numbers[index], totals[index]), trust_flags).array
                statuses[index] = DONE
                continue
            except (ImpossibleBoard, TooHard) as error:
                statuses[index] = TOO_HARD if isinstance(error, TooHard) else IMPOSSIBLE
        risks[index] = np.nan
    return risks, statuses


@kernel
def _count_each(
    codes: np.ndarray,
    totals: np.ndarray,
    flags_become: int,
    risks: np.ndarray,
    statuses: np.ndarray,
    meter: np.ndarray,
) -> None:
    for i in range(len(codes)):
        if meter[SPENT] < meter[LIMIT]:
            statuses[i] = quick_risks(codes[i], totals[i], flags_become, risks[i])[0]


def _codes_of(numbers: np.ndarray, start: int) -> Codes:
    return as_codes(numbers, lambda index, y, x: f"{(x, y)} of position {start + index}")


def _checked_positions(positions: ArrayLike) -> np.ndarray:
    try:
        numbers = np.asarray(positions)
    except ValueError:
        raise UsageError("positions must all have one size, and rows of one length") from None
    if numbers.ndim != 3 or numbers.dtype.kind not in "iu":
        raise UsageError(
            f"positions must be whole numbers, [n, row, column], not {numbers.dtype} of the shape "
            f"{numbers.shape}; for Boards, pass [board.codes for board in boards]"
        )
    check_dense(Region(0, 0, numbers.shape[2], numbers.shape[1]))
    return numbers


def _checked_totals(mines: ArrayLike, count: int) -> np.ndarray:
    given = np.asarray(mines, object) if isinstance(mines, list | tuple) else np.asarray(mines)
    if given.shape not in ((), (count,)):
        raise UsageError(
            f"mines must be one total or one for each of {count:,}, not of the shape {given.shape}"
        )
    for total in given.ravel() if given.dtype == object else np.unique(given).tolist():
        checks.whole(total, "mines", most=MOST_MINES)
    return np.full(count, given, np.int64)


def _listed(indices: list[int]) -> str:
    more = f" and {len(indices) - _MOST_NAMED:,} more" if len(indices) > _MOST_NAMED else ""
    return ", ".join(map(str, indices[:_MOST_NAMED])) + more
