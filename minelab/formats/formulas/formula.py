"""The formula that DIMACS and OPB both write: a variable for each undecided cell, and sums over those variables."""

import re
from collections.abc import Callable
from typing import NamedTuple, NoReturn

from minelab.cells import Cell, in_reading_order
from minelab.errors import FormatError, UsageError
from minelab.formats.format import Format, Request
from minelab.formats.source import Source
from minelab.solver.constraints import Constraints, constraints

MOST_CELLS = 100_000


class Sum(NamedTuple):
    variables: list[int]
    mines: int


class Formula(NamedTuple):
    cells: list[Cell]  # of variables 1, 2, ...
    clues: list[Sum]
    total: Sum | None

    @classmethod
    def of(cls, given: Constraints) -> "Formula":
        frontier = (cell for part in given.components for cell in in_reading_order(part.cells))
        cells = [*frontier, *in_reading_order(given.interior or ())]
        if len(cells) > MOST_CELLS:
            raise UsageError(f"a formula holds at most {MOST_CELLS:,} undecided cells, not {len(cells):,}")
        numbers = {cell: number for number, cell in enumerate(cells, 1)}
        clues = [Sum(sorted(numbers[cell] for cell in rule.cells), rule.mines) for rule in given.rules]
        total = None if given.mines_left is None else Sum(list(numbers.values()), given.mines_left)
        return cls(cells, clues, total)

    def comments(self, mark: str) -> list[str]:
        heading = f"{mark} minelab: each line 'cell V X Y' says that variable V is true if (X, Y) is a mine"
        return [heading, *(f"{mark} cell {number} {x} {y}" for number, (x, y) in enumerate(self.cells, 1))]


def formula_format(
    name: str, suffixes: tuple[str, ...], header: str, write: Callable[[Formula], str]
) -> Format:
    """Return the Format of a formula. Its `header` line is recognised only to say that the file cannot be read."""

    def refuse(source: Source, request: Request) -> NoReturn:
        raise FormatError(f"this is a formula in {name.upper()}, which minelab writes and does not read")

    return Format(
        name,
        suffixes,
        lambda source: bool(re.search(f"^{header}", source.start, re.MULTILINE)),
        refuse,
        write_position=lambda board: write(Formula.of(constraints(board))),
        write_constraints=lambda given: write(Formula.of(given)),
    )
