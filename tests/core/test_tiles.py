import pickle

import numpy as np

from minelab.cells import Region
from minelab.core.tiles import Tiles

AROUND = Region(-100, -100, 200, 200)


def test_grids_agree_with_arrays_in_whatever_order_they_are_read(monkeypatch):
    monkeypatch.setattr("minelab.core.tiles._MOST_RECENT", 5)
    rng = np.random.default_rng(0)
    grids, arrays = [Tiles(9)], [np.full((200, 200), 9, np.uint8)]
    for number in range(200):
        count = rng.integers(0, 12)
        xs, ys = rng.integers(-90, 90, (2, 1)) + rng.integers(-3, 4, (2, count))
        changes = xs, ys, rng.integers(0, 10, count, np.uint8)
        grids.append(grids[-1].deferred(lambda c=changes: c) if number % 90 else grids[-1].changed(*changes))
        arrays.append(arrays[-1].copy())
        for x, y, value in zip(*changes, strict=True):
            arrays[-1][y + 100, x + 100] = value
    assert np.array_equal(pickle.loads(pickle.dumps(grids[100])).window(AROUND), arrays[100])
    for later in rng.permutation(len(grids)):
        earlier = np.clip(later + rng.integers(-20, 3), 0, len(grids) - 1)
        xs, ys, values = grids[later].differences(grids[earlier].changed(*np.empty((3, 0), int)))
        changed = arrays[earlier].copy()
        changed[ys + 100, xs + 100] = values
        assert len(xs) == np.count_nonzero(arrays[later] != arrays[earlier])
        assert np.array_equal(changed, arrays[later])
        assert np.array_equal(grids[later].window(AROUND), arrays[later])
