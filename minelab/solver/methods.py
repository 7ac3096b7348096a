"""This module combines the solver's methods, so that each takes over where a cheaper one gave up.

The order is reduction, counting on a small budget, SAT, and counting along a tree. Where a game must go on
even after those, risks are estimated.
"""

from contextlib import suppress

import numpy as np

from minelab.errors import TooHard
from minelab.kernels.jit import interruptibly
from minelab.remedies import InPython
from minelab.solver.counting.count import MOST_EDGES, Prior, count
from minelab.solver.counting.risks import (
    apply_risks,
    count_changed,
    count_whole,
    decide_interior,
    total_prior,
)
from minelab.solver.counting.tree import plan_tree
from minelab.solver.sat import backbone
from minelab.solver.sat.search import search_quickly
from minelab.solver.state.arrays import (
    DONE,
    ESTIMATED,
    TOO_HARD,
    queue_all_clues,
)
from minelab.solver.state.components import active_clues, gather
from minelab.solver.state.knowledge import Knowledge
from minelab.solver.state.reduction import reduce_pairs

HARD_WORK = 12_000_000_000  # Work is measured in multiplications, or their equivalent.
_MANY_ZONES = 3000  # With more zones than this, a quick sweep may have failed from their number alone.
_LEAST_ESTIMATE = 0.001  # Estimates stay this far from 0 and 1, so that none is mistaken for a proof.
_SWEEP = np.empty((0, 2), np.int32)


def mine_odds(density: float | None) -> float:
    """Return the weight of a mine when a component is counted alone.

    With no density the weight is 1. The count is then good only for finding certain cells.
    """
    return 1.0 if density is None else density / (1 - density)


def deduce_or_raise(knowledge: Knowledge, method: str) -> None:
    """Decide every cell that a method can, or raise TooHard.

    The method "count" also computes every exact risk.
    """
    if method == "reduction":
        knowledge.reduce()
    elif method == "subset":
        knowledge.check(reduce_pairs(knowledge.known))
    elif method == "sat":
        if not search_quickly(knowledge.known, knowledge.has_total):
            _ask_sat(knowledge)
    elif not count_quickly(knowledge):
        _count_carefully(knowledge)


def deduce_best_effort(knowledge: Knowledge, method: str, with_total: bool = True) -> None:
    """Decide every certain cell, but leave a component undecided if it is too hard. A game uses this."""
    if method == "sat" and search_quickly(knowledge.known, with_total and knowledge.has_total):
        return
    if method == "count" and count_components(knowledge):
        knowledge.note_csp_done()
    else:
        backbone.solve_changed(knowledge, skip_hard=True)
    if with_total and knowledge.total_may_decide() and not (method == "count" and count_quickly(knowledge)):
        with suppress(TooHard):
            _ask_sat(knowledge)
    knowledge.reduce()
    knowledge.note_csp_done()


def update_risks(knowledge: Knowledge, carefully: bool = True) -> bool:
    """Bring the risks up to date, with estimates where counting is too hard. Return whether all are exact."""
    is_exact = count_quickly(knowledge)
    if knowledge.has_total:
        if carefully and not is_exact:
            with suppress(TooHard):
                _count_carefully(knowledge)
                is_exact = True
        if not is_exact:
            _estimate(knowledge)
        knowledge.reduce()
    return is_exact


def check_possible(knowledge: Knowledge, without_total: bool = False) -> None:
    """Raise ImpossibleBoard if no layout fits.

    With `without_total`, components that are too hard are let through.
    """
    if without_total:
        if not count_components(knowledge):
            backbone.solve_changed(knowledge, skip_hard=True)
    elif not count_quickly(knowledge):
        _ask_sat(knowledge)


# The functions below are the single stages.


def count_quickly(knowledge: Knowledge) -> bool:
    """Count on a small budget, using the total if there is one. Return whether the budget was enough."""
    if not knowledge.has_total:
        return count_components(knowledge)
    status, knowledge.interior_risk = count_whole(knowledge.known)
    return knowledge.check(status) == DONE


def count_components(knowledge: Knowledge, density: float | None = None) -> bool:
    """Count each changed component separately, on a small budget. Return False if some got only estimates."""
    exact, odds = True, mine_odds(density or knowledge.density)
    while (status := knowledge.check(count_changed(knowledge.known, odds))) != DONE:
        exact &= status != TOO_HARD
    knowledge.has_estimates |= not exact
    return exact


def _ask_sat(knowledge: Knowledge) -> None:
    if not knowledge.total_may_decide():
        backbone.solve_changed(knowledge)
        return
    try:
        backbone.solve_whole(knowledge)
    except TooHard:
        deduce_or_raise(knowledge, "count")


def _estimate(knowledge: Knowledge) -> None:
    """Estimate the risks, by replacing the total with the density of the mines that are left."""
    density = knowledge.mines_left / knowledge.undecided
    knowledge.interior_risk = min(max(density, _LEAST_ESTIMATE), 1 - _LEAST_ESTIMATE)
    queue_all_clues(knowledge.known)
    count_components(knowledge, knowledge.interior_risk)


def _count_carefully(knowledge: Knowledge) -> None:
    """Count what a quick count could not: a whole walled board, or the components that got only estimates."""
    known = knowledge.known
    seeds = (
        active_clues(known)
        if knowledge.has_total
        else np.flatnonzero(known.marks & ESTIMATED).astype(np.int32)
    )
    clues, zones = gather(knowledge.known, seeds)
    if len(zones) > _MANY_ZONES and _count(knowledge, clues, zones, _SWEEP):
        return
    # Certain cells cut components apart, and SAT finds them far sooner than counting does.
    backbone.solve_components(knowledge, seeds, skip_hard=True)
    clues, zones = gather(knowledge.known, seeds)
    plan = plan_tree(clues, zones)
    if plan is None or not _count(knowledge, clues, zones, plan):
        raise TooHard(
            f"counting {len(clues):,} clues and {len(zones):,} zones exactly needs more than the budget of "
            f"{HARD_WORK:,} multiplications and {MOST_EDGES:,} joins",
            remedies=(InPython("deduce(board) may still find certain cells"),),
        )


def _count(knowledge: Knowledge, clues: np.ndarray, zones: np.ndarray, plan: np.ndarray) -> bool:
    known = knowledge.known
    prior = (
        total_prior(known, zones) if knowledge.has_total else Prior(False, 0, 0, mine_odds(knowledge.density))
    )
    status, interior_risk, _ = interruptibly(count, clues, zones, plan, prior, limit=HARD_WORK)
    if knowledge.check(status) != DONE:
        return False
    apply_risks(known, zones)
    if prior.interior:
        knowledge.interior_risk = interior_risk
        decide_interior(known, zones, interior_risk)
    return True
