"""This kernel covers cells with a few rectangles, which a session then reads."""

import numpy as np

from minelab.kernels.jit import inline, kernel

_BUCKET_BITS = 4  # Cells are first grouped into buckets, which are squares of 16x16 cells.
_REGION_COST = 128  # Capturing one more region costs as much as capturing this many needless cells.
_MOST_TO_JOIN = 64  # Joining regions tries every pair, so their number is limited.

# A box is a row of an array. Its right column and its bottom row lie just outside it.
_LEFT, _TOP, _RIGHT, _BOTTOM, _KEY, _FIELDS = range(6)


@inline
def _extend(box: np.ndarray, left: int, top: int, right: int, bottom: int) -> None:
    box[_LEFT], box[_TOP] = min(box[_LEFT], left), min(box[_TOP], top)
    box[_RIGHT], box[_BOTTOM] = max(box[_RIGHT], right), max(box[_BOTTOM], bottom)


@inline
def _area(box: np.ndarray) -> int:
    return (box[_RIGHT] - box[_LEFT]) * (box[_BOTTOM] - box[_TOP])


@inline
def _worth_joining(a: np.ndarray, b: np.ndarray) -> bool:
    width = max(a[_RIGHT], b[_RIGHT]) - min(a[_LEFT], b[_LEFT])
    height = max(a[_BOTTOM], b[_BOTTOM]) - min(a[_TOP], b[_TOP])
    # The area of two boxes at the far ends of an endless board would overflow an integer.
    return float(width) * height <= _area(a) + _area(b) + _REGION_COST


@inline
def _copy(boxes: np.ndarray, source: int, target: int) -> None:
    for field in range(_FIELDS):
        boxes[target, field] = boxes[source, field]


@inline
def _fill_buckets(cells: np.ndarray, boxes: np.ndarray) -> int:
    """List the box around the cells of each bucket, in the buckets' reading order. Return how many there are."""
    count = 0
    for i in range(len(cells)):
        x, y = cells[i, 0], cells[i, 1]
        key = (y >> _BUCKET_BITS << 32) + (x >> _BUCKET_BITS)
        at, end = 0, count
        while at < end:
            middle = (at + end) // 2
            at, end = (middle + 1, end) if boxes[middle, _KEY] < key else (at, middle)
        box = boxes[at]
        if at == count or box[_KEY] != key:
            for later in range(count, at, -1):
                _copy(boxes, later - 1, later)
            box[_LEFT], box[_TOP], box[_RIGHT], box[_BOTTOM], box[_KEY] = x, y, x, y, key
            count += 1
        _extend(box, x, y, x + 1, y + 1)
    return count


@kernel
def cover(cells: np.ndarray) -> np.ndarray:
    """Return the x, y, width and height of a few regions that cover the cells. Each row of `cells` begins with x and y.

    Each bucket's box is joined with the earlier regions, greedily, wherever one region is cheaper than two.
    """
    boxes, count = np.empty((len(cells), _FIELDS), np.int64), 0
    for bucket in range(_fill_buckets(cells, boxes)):
        box, at = boxes[bucket], max(count - _MOST_TO_JOIN, 0)
        while at < count:
            other = boxes[at]
            if not _worth_joining(other, box):
                at += 1
                continue
            _extend(box, other[_LEFT], other[_TOP], other[_RIGHT], other[_BOTTOM])
            count -= 1
            for later in range(at, count):
                _copy(boxes, later + 1, later)
            at = max(count - _MOST_TO_JOIN, 0)
        _copy(boxes, bucket, count)
        count += 1
    regions = np.empty((count, 4), np.int64)
    for i in range(count):
        left, top, right, bottom = boxes[i, _LEFT], boxes[i, _TOP], boxes[i, _RIGHT], boxes[i, _BOTTOM]
        regions[i, 0], regions[i, 1], regions[i, 2], regions[i, 3] = left, top, right - left, bottom - top
    return regions
