"""This module checks the shapes of the digits that were read by their colour."""

import numpy as np

from minelab.cells import MINE, Codes, beside
from minelab.vision.network import FLAGGED, PEN, judge
from minelab.vision.thousand_mines.twins import are_alike

_TRACE, _SURE = 0.2, 0.9  # These are chances that the network gives.
_RARE = 5


def misshapen_digits(codes: Codes, patches: np.ndarray) -> np.ndarray:
    """Find the digits that were read by colour and whose shape does not fit, as a [row, column] mask.

    A pen can give a digit the colour of another, and so can another game. So a digit is rejected if the
    network is sure that it is another digit. If a digit is unlike its twins, a low chance or a pen's mark is
    enough.
    """
    found = np.zeros(codes.shape, bool)
    by_blasts = beside(codes == MINE)  # An explosion's spikes look like ink.
    for value in range(1, FLAGGED):
        same = codes == value
        cells = patches[same]
        chances = judge(cells)
        is_odd = ~are_alike(cells) if len(cells) > 2 else np.ones(len(cells), bool)
        is_other = np.delete(chances[:, :FLAGGED], value, axis=1).max(axis=1) > _SURE
        # The network hesitates on a digit among spikes, most of all on a rare one.
        least = _TRACE / 2 if value >= _RARE else _TRACE
        is_unlikely = chances[:, value] < np.where(
            by_blasts[same], least, _TRACE * chances[:, :FLAGGED].sum(axis=1)
        )
        has_ink = (chances[:, PEN] > 0.5) & ~by_blasts[same]
        found[same] = is_other | (is_odd & (is_unlikely | has_ink))
    return found
