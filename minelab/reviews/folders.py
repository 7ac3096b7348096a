"""Reviews of many games, in a row each."""

import pandas as pd

from minelab.formats.replays.folder import Replays
from minelab.reviews.judging import review


def review_folder(replays: Replays) -> pd.DataFrame:
    rows = [
        ((moves["verdict"] == "guess").sum(), len(moves.needless), moves.chance)
        for moves in map(review, replays)
    ]
    return replays.table.join(pd.DataFrame(rows, columns=["guesses", "needless", "chance"]))
