"""The solver's methods, as stages that fall back on one another.

Reduce; count on a small budget; ask SAT; count carefully, along a tree; and where a game must go on, estimate.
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
from minelab.solver.state.arrays import (
    DONE,
    ESTIMATED,
    TOO_HARD,
    queue_all_clues,
)
from minelab.solver.state.components import active_clues, gather
from minelab.solver.state.knowledge import Knowledge
from minelab.solver.state.reduction import reduce_pairs

HARD_WORK = 12_000_000_000  # multiplications, or their worth
_MANY_ZONES = 3000  # so many that a quick sweep may have failed from their number alone
_LEAST_ESTIMATE = 0.001  # so that none passes for a proof
_SWEEP = np.empty((0, 2), np.int32)


def mine_odds(density: float | None) -> float:
    """What a mine weighs in a component taken by itself. With no density, only certainty is of use."""
    return 1.0 if density is None else density / (1 - density)


def deduce_or_raise(knowledge: Knowledge, method: str) -> None:
    """Decide all that a method can, or raise TooHard. "count" also gives every cell its exact risk."""
    if method == "reduction":
        knowledge.reduce()
    elif method == "subset":
        knowledge.check(reduce_pairs(knowledge.known))
    elif method == "sat":
        _ask_sat(knowledge)
    elif not count_quickly(knowledge):
        _count_carefully(knowledge)


def deduce_best_effort(knowledge: Knowledge, method: str, with_total: bool = True) -> None:
    """The CSP in a game: it decides every certain cell, but leaves a component that is too hard undecided."""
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
    """Bring the risks up to date, with estimates where counting is too hard. True if all are exact."""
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
    """Raise ImpossibleBoard if no layout fits. Without the total, components that are too hard pass."""
    if without_total:
        if not count_components(knowledge):
            backbone.solve_changed(knowledge, skip_hard=True)
    elif not count_quickly(knowledge):
        _ask_sat(knowledge)


# The stages


def count_quickly(knowledge: Knowledge) -> bool:
    """On a small budget, with the total if there is one. False if that was not enough."""
    if not knowledge.has_total:
        return count_components(knowledge)
    status, knowledge.interior_risk = count_whole(knowledge.known)
    return knowledge.check(status) == DONE


def count_components(knowledge: Knowledge, density: float | None = None) -> bool:
    """Each changed component by itself, on a small budget. False if some got only estimates."""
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
    """In place of the total, each cell is given the density of the mines that are left."""
    density = knowledge.mines_left / knowledge.undecided
    knowledge.interior_risk = min(max(density, _LEAST_ESTIMATE), 1 - _LEAST_ESTIMATE)
    queue_all_clues(knowledge.known)
    count_components(knowledge, knowledge.interior_risk)


def _count_carefully(knowledge: Knowledge) -> None:
    """What a quick count left: a whole walled board, or the components that got only estimates."""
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
