"""The statistics by which players compare their games."""

from math import nan

import numpy as np
from scipy import ndimage

from minelab.cells import is_clue
from minelab.formats.replays.playback import Playback
from minelab.formats.replays.zini import zini
from minelab.game.layout import bbbv, lone_numbers, zeros_of

NAMES = "bbbv bbbv_per_second clicks left right chords efficiency zini openings islands".split()


def figures(playback: Playback) -> dict[str, float]:
    """Return a game's statistics. Speed and efficiency count only the 3BV that was cleared, as suits a lost game."""
    game, mined = playback.game, playback.game.mined
    done, clicks = bbbv(mined, is_clue(game.shown)), sum(playback.clicks)
    speed, efficiency = (done / spent if spent else nan for spent in (game.seconds, clicks))
    groups = (ndimage.label(cells(mined), np.ones((3, 3)))[1] for cells in (zeros_of, lone_numbers))
    values = bbbv(mined), speed, clicks, *playback.clicks, efficiency, zini(mined), *groups
    return dict(zip(NAMES, values, strict=True))
