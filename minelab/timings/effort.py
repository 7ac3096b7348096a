"""Measures what `Best(effort=...)` gains for each guess, on games that had no part in choosing it."""

from collections.abc import Iterator
from itertools import count, islice
from time import process_time

import numpy as np
import pandas as pd

from minelab.cells import Cell
from minelab.chances.win_chance import win_chance
from minelab.core.board import Board
from minelab.core.levels import LEVELS
from minelab.game.game import Game
from minelab.game_sets.sets import game_seed
from minelab.jobs.progress import progress_bar
from minelab.playing.fast import play
from minelab.strategies.best import Best
from minelab.strategies.names import guess
from minelab.strategies.reasons import Reason

_STAGES = {"up to 4 cells open": 4, "5 to 40": 40, "more": np.inf}


def measure_effort(effort: float, positions: int, games: int, seed: int) -> pd.DataFrame:
    """Measure the gain in points of win rate.

    Where effort changes the guess, `best` plays `games` fresh layouts after each of the two guesses.
    """
    keen, rows = Best(effort=effort), []
    with progress_bar(positions, "positions") as bar:
        for number, (board, usual) in enumerate(islice(_guesses(seed), positions)):
            started = process_time()
            cell = guess(board, keen).cell
            seconds, gain = process_time() - started, 0.0
            if cell != usual:
                chance = win_chance(board, game_seed(seed, number), games=games, cells=[cell], progress=False)
                gain = 100 * chance.candidates["gain"].iloc[1]
            opened = np.count_nonzero(board.codes <= 8)
            stage = next(name for name, most in _STAGES.items() if opened <= most)
            rows += [(name, cell != usual, gain, seconds) for name in (stage, "all")]
            bar.update()
    by_stage = pd.DataFrame(rows, columns=["position", "changed", "gain", "seconds"]).groupby("position")
    return by_stage.agg(
        number=("gain", "size"),
        changed=("changed", "sum"),
        gain=("gain", "mean"),
        standard_error=("gain", "sem"),
        mean_seconds=("seconds", "mean"),
        most_seconds=("seconds", "max"),
    ).reindex([*_STAGES, "all"])


def _guesses(seed: int) -> Iterator[tuple[Board, Cell]]:
    """Collect each position of `best`'s Expert games that the look-ahead decides, once, with its guess."""
    met: dict[Board, Cell] = {}

    def watching(board: Board) -> Cell:
        pick = guess(board)
        if pick.reason == Reason.LOOK_AHEAD.value:
            met[board] = pick.cell
        return pick.cell

    for number in count():
        given = len(met)
        play(Game(*LEVELS["expert"], game_seed(seed, number)), watching)
        yield from list(islice(met.items(), given, None))
