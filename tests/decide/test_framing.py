from collections import defaultdict

import numpy as np

import minelab as ml


def framed_slowly(cells):
    buckets, regions = defaultdict(list), []
    for x, y in cells:
        buckets[y // 16, x // 16].append((x, y))
    for key in sorted(buckets):
        region = ml.Region.around(buckets[key])
        while other := next(
            (r for r in regions[-64:] if r.union(region).area <= r.area + region.area + 128), None
        ):
            regions.remove(other)
            region = region.union(other)
        regions.append(region)
    return regions


def test_the_kernel_frames_as_plain_python_does():
    rng = np.random.default_rng(0)
    for reach, count in [(1, 0), (10, 3), (30, 20), (60, 200), (300, 150), (2 * 10**9, 20)] * 6:
        cells = list(map(tuple, rng.integers(-reach, reach, (count, 2)).tolist()))
        assert ml.MinimalPathfinder().frame(iter(cells)) == framed_slowly(cells)
