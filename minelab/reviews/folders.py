"""Reviews many games, and gives one row for each."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from minelab.formats.replay import Replay
from minelab.formats.replay_folder import is_collection, load_replays
from minelab.formats.replay_list import Replays
from minelab.reviews.result import Review


def replays_in(games: Any) -> Replays | None:
    """Return the replays in a folder, an EVFS file or a list. Return None for anything else, such as one game."""
    if isinstance(games, Replays):
        return games
    if isinstance(games, list | tuple) and games and all(isinstance(game, Replay) for game in games):
        return Replays(games)
    return load_replays(games) if is_collection(games) else None


def row_for_each(replays: Replays, review: Callable[[Replay], Review]) -> pd.DataFrame:
    """Return a table of each replay's statistics, guesses, needless risks and chance of hitting no mine."""
    rows = [
        ((moves["verdict"] == "guess").sum(), len(moves.needless), moves.chance)
        for moves in map(review, replays)
    ]
    table = replays.table
    risks = pd.DataFrame(rows, columns=["guesses", "needless", "chance"])
    return table.join(risks).join(replays.stats.drop(columns=table.columns))
