"""Random layouts, and the even draw: lay them until one has the grade."""

import numpy as np

from minelab.game.seeding import place_walled_mines
from minelab.kernels.jit import LIMIT, SPENT, i64, inline, kernel
from minelab.noguess.clearing import STAGE, Clearing, Field, begin, climb
from minelab.solver.state.arrays import ACTIVE_CLUES, DONE, TOO_HARD, UNFINISHED

NO_GRADE, UNSURE = -1, -2
_WORK_A_STAGE, _WORK_A_STUCK_CLUE = 20, 2  # a unit is the opening of one cell
_CELLS_LAID_A_UNIT = 16


@inline
def random_below(stream: np.ndarray, end: int) -> int:
    """The next number of a SplitMix64 stream, which is an array of one unsigned word."""
    stream[0] += np.uint64(0x9E3779B97F4A7C15)
    word = stream[0]
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return i64((word ^ (word >> np.uint64(31))) % np.uint64(end))


@kernel
def lay(field: Field, mined: np.ndarray, stream: np.ndarray) -> None:
    """Any layout that leaves the start clear, each as likely as any other."""
    for cell in range(len(mined)):
        mined[cell] = 0
    seed = random_below(stream, i64(2**53))
    place_walled_mines(mined, field.width, field.height, field.mines, seed, field.x, field.y, field.reach)


@inline
def charge(meter: np.ndarray, clearing: Clearing) -> None:
    world, known, state = clearing
    meter[SPENT] += len(world.mined) // _CELLS_LAID_A_UNIT + world.opened[0]
    meter[SPENT] += (state[STAGE] + 1) * (_WORK_A_STAGE + _WORK_A_STUCK_CLUE * known.tally[ACTIVE_CLUES])


@kernel
def draw(
    field: Field, mined: np.ndarray, stream: np.ndarray, weakest: int, strongest: int, meter: np.ndarray
) -> int:
    """Leave in `mined` the first layout whose grade is in this range, and return that grade.

    NO_GRADE: the meter ran out. UNSURE: quick counting cannot grade the layout that is there. The meter is
    read only between layouts, so it favours none.
    """
    while meter[SPENT] < meter[LIMIT]:
        lay(field, mined, stream)
        clearing, status = begin(field, mined), i64(UNFINISHED)
        while status == UNFINISHED:
            status = climb(clearing, strongest)
        charge(meter, clearing)
        if status == TOO_HARD:
            return UNSURE
        if status == DONE and weakest <= clearing.state[STAGE] <= strongest:
            return clearing.state[STAGE]
    return NO_GRADE
