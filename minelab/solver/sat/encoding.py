"""One component as a SAT problem.

A zone's cells are interchangeable, so its variables count in unary: the i-th is true if it holds over i mines.
"""

from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate
from operator import itemgetter
from typing import NamedTuple, Self

from pysat.solvers import Minisat22

from minelab.core.interrupts import held
from minelab.errors import TooHard
from minelab.jobs.cancelling import safe_point

_SLICE = 1000  # conflicts between two chances to see Ctrl-C
_MOST_SUMMED = 400  # the clauses for a sum grow as the square of its terms
_VARIABLES_A_CONFLICT = 200  # reading this much of a model costs as much as a conflict


class Component(NamedTuple):
    """All that the answer depends on, so equal components share one answer."""

    extents: tuple[int, ...]  # each zone's number of cells
    clues: tuple[tuple[int, tuple[int, ...]], ...]  # each clue's need and zones


class Problem:
    """A solver for one component. A *possibility* is a literal: a zone has a mine, or has a safe cell."""

    def __init__(self, component: Component, conflicts: int) -> None:
        self.component = component
        self._conflicts_left = self._conflicts = conflicts
        extent_of = component.extents
        self._starts = starts = list(accumulate(extent_of, initial=1))  # each zone's first variable
        self._cells = self._last_variable = starts[-1] - 1
        with held:
            self._solver = Minisat22()
        add = self._solver.add_clause
        literals_of = list(map(_literals, starts, extent_of))
        for literals in literals_of:
            if len(literals) > 2:
                for i in range(2, len(literals), 2):
                    add((literals[i + 1], literals[i - 2]))
        for need, zones in dict.fromkeys(component.clues):
            literals = ()
            extents: tuple[int, ...] = ()
            for z in zones:
                literals += literals_of[z]
                extents += (extent_of[z],)
            for clause_from in _exactly(need, extents):
                add(clause_from(literals))

    @property
    def _zones(self) -> list[range]:
        return list(map(range, self._starts, self._starts[1:]))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with held:  # stopped halfway, PySAT would free the solver again in its finaliser
            self._solver.delete()

    def backbone(self) -> tuple[set[int], dict[int, bool]]:
        """The mines of models that show every possibility, and whether each certain zone is mined.

        No model: impossible.
        """
        starts = self._starts
        unshown, mined = {*starts[:-1], *[1 - end for end in starts[1:]]}, set(range(1, self._cells + 1))
        counts: set[int] = set()
        while (literals := self._solve()) is not None:
            counts.add(len(mined.intersection(literals)))
            unshown.difference_update(literals)
            if not unshown:
                break
            # The next model must show something new, so one refutation proves all that is left impossible.
            self._solver.add_clause(unshown)
            self._solver.set_phases(unshown)
        return counts, {bisect(starts, abs(v)) - 1: v < 0 for v in sorted(unshown, key=abs) if counts}

    def suppose(self, zone: int, is_mine: bool) -> None:
        """That some cell of the zone is a mine, or that some cell of it is safe."""
        variables = self._zones[zone]
        self._solver.add_clause([variables[0] if is_mine else -variables[-1]])

    def solution(self, like: Sequence[bool]) -> list[bool] | None:
        """Whether each cell is mined, zone by zone and a zone's mines first. It keeps to `like` where that is easy."""
        self._solver.set_phases([v if mined else -v for v, mined in enumerate(like, 1)])
        literals = self._solve()
        return None if literals is None else [literal > 0 for literal in literals]

    def mine_counts(self, known: Iterable[int]) -> set[int]:
        """Every number of mines that the component can hold, given some of them."""
        counts = set(known)
        fixed, more_than = self._sum()
        for mines in counts:
            self._forbid(mines - fixed, more_than)
        while len(counts) <= len(more_than) and (literals := self._solve()) is not None:
            counts.add(mines := sum(v > 0 for v in literals))
            self._forbid(mines - fixed, more_than)
        return counts

    def forbid_counts(self, counts: Iterable[int]) -> None:
        fixed, more_than = self._sum()
        for mines in counts:
            self._forbid(mines - fixed, more_than)

    def _forbid(self, count: int, more_than: Sequence[int]) -> None:
        if more_than:
            self._solver.add_clause(
                [*(-v for v in more_than[max(count - 1, 0) : count]), *more_than[count:][:1]]
            )

    def _sum(self) -> tuple[int, Sequence[int]]:
        """The component's mines, as a fixed part and a unary number. Clues that share no zone are the fixed part."""
        fixed, free = 0, dict(enumerate(self._zones))
        extents = self.component.extents
        for need, zones in sorted(self.component.clues, key=lambda clue: -sum(extents[z] for z in clue[1])):
            if all(z in free for z in zones):
                fixed += need
                for z in zones:
                    del free[z]
        terms: list[Sequence[int]] = list(free.values())
        if sum(map(len, terms)) > _MOST_SUMMED:
            raise TooHard(f"SAT cannot sum a component of {self._cells:,} cells")
        while len(terms) > 1:
            odd_one = terms[len(terms) // 2 * 2 :]
            terms = [self._add(a, b) for a, b in zip(terms[::2], terms[1::2], strict=False)] + odd_one
        return fixed, terms[0] if terms else []

    def _add(self, a: Sequence[int], b: Sequence[int]) -> Sequence[int]:
        total = range(self._last_variable + 1, self._last_variable + 1 + len(a) + len(b))
        self._last_variable = total[-1]
        for i in range(len(a) + 1):
            for j in range(len(b) + 1):
                if i + j:
                    self._solver.add_clause(
                        [total[i + j - 1], *[-n[k - 1] for n, k in ((a, i), (b, j)) if k]]
                    )
                if i + j < len(total):
                    self._solver.add_clause([-total[i + j], *a[i : i + 1], *b[j : j + 1]])
        return total

    def _solve(self) -> list[int] | None:
        while self._conflicts_left > 0:
            safe_point()
            self._solver.conf_budget(_SLICE)
            # Without expect_interrupt, PySAT takes over SIGINT and jumps out of the solver, corrupting it.
            answer = self._solver.solve_limited(expect_interrupt=True)
            if answer is None:
                self._conflicts_left -= _SLICE
            elif answer:
                self._conflicts_left -= self._cells // _VARIABLES_A_CONFLICT
                return self._solver.get_model()[: self._cells]
            else:
                return None
        raise TooHard(
            f"SAT gave up on a component of {self._cells:,} cells after {self._conflicts:,} conflicts"
        )


@lru_cache(maxsize=4096)
def _literals(first: int, extent: int) -> tuple[int, ...]:
    """Each variable of a zone, and then its negation."""
    return tuple(literal for variable in range(first, first + extent) for literal in (variable, -variable))


@cache
def _exactly(need: int, extents: tuple[int, ...]) -> list[Callable[[Sequence[int]], Sequence[int]]]:
    """For each clause of a clue, what picks it from the `_literals` of the clue's zones."""
    ends = list(accumulate(extents))
    too_many = [
        [2 * (end - extent + k) - 1 for end, extent, k in zip(ends, extents, split, strict=True) if k]
        for split in _splits(need + 1, extents)
    ]
    too_few = [
        [2 * (end - k) for end, k in zip(ends, split, strict=True) if k]
        for split in _splits(ends[-1] - need + 1, extents)
    ]
    return [itemgetter(*c) if len(c) > 1 else itemgetter(slice(c[0], c[0] + 1)) for c in too_many + too_few]


def _splits(total: int, limits: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    if not limits:
        yield ()
        return
    for first in range(max(0, total - sum(limits[1:])), min(total, limits[0]) + 1):
        for rest in _splits(total - first, limits[1:]):
            yield first, *rest
