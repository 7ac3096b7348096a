"""This faster look-ahead makes the later guesses of a line or a rollout."""

import numpy as np

from minelab.kernels.jit import subkernel
from minelab.solver.state.arrays import Known
from minelab.strategies.network import Network
from minelab.strategies.safest import safest_walled
from minelab.strategies.walled.count_cache import CountCache
from minelab.strategies.walled.features import describe, log_scores
from minelab.strategies.walled.fifty_fifties import FORCED, forced_chain


@subkernel
def rollout_guess(
    known: Known,
    trial: Known,
    log_layouts: float,
    shares: np.ndarray,
    network: Network,
    candidates: int,
    cache: CountCache,
    meter: np.ndarray,
) -> int:
    """Return a cell of a forced 50/50, or else the best of a few candidates.

    `known` must have all its risks.
    """
    for cell in range(len(shares)):
        if shares[cell, FORCED]:
            return cell
    cells, features = describe(
        known, trial, log_layouts, shares, forced_chain(known), candidates, cache, meter
    )
    return cells[log_scores(network, features).argmax()] if len(cells) else safest_walled(known, 1.0)
