"""Packs chances without loss, into a byte for each cell and a short list. Most are 0, 1, NaN or repeated."""

import numpy as np

from minelab.kernels.jit import kernel, routine

SAFE, MINED, OPEN, AS_BEFORE, LISTED = range(5)  # AS_BEFORE: the same as this position's last LISTED cell


def packed(risks: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Pack chances [position, cell]. Return each cell's kind, the listed chances, and their count by position."""
    kinds, listed, counts = (
        np.empty(risks.shape, np.uint8),
        np.empty(risks.size),
        np.empty(len(risks), np.int32),
    )
    return kinds, listed[: _pack(risks, kinds, listed, counts)].copy(), counts


def unpack(kinds: np.ndarray, listed: np.ndarray, risks: np.ndarray) -> None:
    """Fill in `risks` from what `packed` returned. All three arrays are flat."""
    if len(kinds) != len(risks) or np.count_nonzero(kinds >= LISTED) != len(listed):
        raise ValueError("its chances do not fit its positions")
    kinds.flags.writeable = listed.flags.writeable = False  # so that one compiled kernel serves all
    _unpack(kinds, listed, risks)


@routine
def _pack(risks: np.ndarray, kinds: np.ndarray, listed: np.ndarray, counts: np.ndarray) -> int:
    end = 0
    for i in range(len(risks)):
        start, last = end, 0.0
        for cell in range(risks.shape[1]):
            risk = risks[i, cell]
            is_open, is_mined, is_unsure = risk != risk, risk == 1, (risk > 0) & (risk < 1)
            kinds[i, cell] = OPEN * is_open + MINED * is_mined + AS_BEFORE * is_unsure
            if is_unsure & (risk != last):
                kinds[i, cell] = LISTED
                listed[end] = last = risk
                end += 1
        counts[i] = end - start
    return end


@kernel
def _unpack(kinds: np.ndarray, listed: np.ndarray, risks: np.ndarray) -> None:
    by_kind, at = np.zeros(LISTED + 1), 0
    by_kind[MINED], by_kind[OPEN] = 1.0, np.nan
    for cell in range(len(kinds)):
        if kinds[cell] >= LISTED:
            risks[cell] = by_kind[AS_BEFORE] = listed[at]
            at += 1
        else:
            risks[cell] = by_kind[kinds[cell]]
