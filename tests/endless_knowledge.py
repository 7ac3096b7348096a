"""What the solver knows of an endless board, as its player is shown it."""

import numpy as np

from minelab.cells import HIDDEN, MINE
from minelab.solver import methods
from minelab.solver.state.arrays import learn_all
from minelab.solver.state.knowledge import Knowledge


def weighed(board, mine=None):
    knowledge = Knowledge.of(board)
    if mine:
        learn_all(knowledge.known, np.array([knowledge.plane.index(mine)]), np.array([MINE]))
    methods.update_risks(knowledge)
    return knowledge


def frontier(knowledge):
    indices = np.flatnonzero((knowledge.known.cells == HIDDEN) & (knowledge.known.risk > 0))
    return [knowledge.plane.cell(index) for index in indices.tolist()]
