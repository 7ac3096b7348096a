"""Times `sample` beside ms_toollib, in one run."""

from time import perf_counter

import numpy as np
import pandas as pd

from minelab import data
from minelab.core import checks
from minelab.solver.odds import probabilities
from minelab.solver.sampler import sample
from minelab.timings.speed import peer_seconds


def measure_samples(count: int = 10_000) -> pd.DataFrame:
    """Time a layout of each Expert position, alone and in a batch of `count`. The time includes counting.

    `misfit` is the mean squared error of the uncertain cells' frequencies, in standard errors. Fair draws give
    1.
    """
    checks.whole(count, "count", least=1)
    boards, rows = data.positions("expert"), []
    sample(boards[0], 1)
    for batch in sorted({1, count}):
        call, seconds, squares = peer_seconds(boards), 0.0, []
        for seed, board in enumerate(boards):
            started = perf_counter()
            layouts = sample(board, batch, seed)
            seconds += perf_counter() - started
            risks = probabilities(board).array
            uncertain = (risks > 0) & (risks < 1)
            risks, seen = risks[uncertain], layouts.mean(axis=0)[uncertain]
            squares.append(batch * (seen - risks) ** 2 / (risks * (1 - risks)))
        each = seconds / len(boards) / batch
        rows.append((batch, 1e6 * each, 1e6 * call, call / each, np.concatenate(squares).mean()))
    return pd.DataFrame(rows, columns=["batch", "us_a_layout", "us_a_peer_call", "layouts_a_call", "misfit"])
