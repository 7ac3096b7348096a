import numpy as np

import minelab as ml
from minelab.cells import HIDDEN
from minelab.solver.state.arrays import learn_all
from minelab.solver.state.knowledge import Knowledge
from minelab.strategies.walled.count_cache import NO_CACHE, new_cache
from minelab.strategies.walled.trial import count_all_risks


def test_a_cached_count_is_the_count():
    rng = np.random.default_rng(0)
    for board in ml.data.positions("expert")[:60:6]:
        knowledge, cache = Knowledge.of(board), new_cache()
        knowledge.reduce()
        cells = rng.permutation(np.flatnonzero(knowledge.known.cells == HIDDEN))[:25]
        for _ in range(300):
            shown = rng.choice(cells, 1), rng.integers(0, 4, 1, np.uint8)
            counts = []
            for each in (cache, NO_CACHE):
                known, meter = Knowledge.from_key(knowledge.key).known, np.zeros(2, np.int64)
                learn_all(known, *shown)
                counts.append((count_all_risks(known, each, meter), known.risk.tolist(), meter[0]))
            assert counts[0] == counts[1]
