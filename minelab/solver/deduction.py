"""`deduce`: the cells that one method can prove."""

from time import perf_counter

from minelab.core import checks
from minelab.core.board import Board
from minelab.core.interrupts import stoppable
from minelab.solver.conflict import naming_conflicts
from minelab.solver.found import METHODS, Found
from minelab.solver.methods import deduce_or_raise
from minelab.solver.state.knowledge import Knowledge


@stoppable
def deduce(board: Board, method: str = "sat", trust_flags: bool = False) -> Found:
    """The hidden cells that are certainly safe, and certainly mines.

    "sat" and "count" find them all, and notice every impossible board. "reduction" (one clue at a time) and
    "subset" (two at a time) find a part. With `trust_flags`, flags are known mines and are not listed.

    >>> ml.deduce(ml.Board.from_text("...\\n121", mines=2))
    sat: 1 safe (1, 0); 2 mined (0, 0) (2, 0)
    """
    checks.one_of(method, "method", METHODS)
    started = perf_counter()
    knowledge = Knowledge.of(board, trust_flags)
    with naming_conflicts(board, trust_flags):
        deduce_or_raise(knowledge, method)
    return Found(*knowledge.take_found(), method, board, perf_counter() - started)
