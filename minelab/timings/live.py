"""Times a long game on the practice page, and checks it against the simulator."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from minelab.core import checks
from minelab.errors import HostError
from minelab.game.game import Game
from minelab.live.browser import Browser
from minelab.playing.session import Session
from minelab.strategies.base import Strategy
from minelab.strategies.names import DEFAULT_STRATEGY

_PARTS = 5


@dataclass(frozen=True)
class LiveTimes:
    steps: pd.DataFrame  # a row each: score, actions, ms
    summary: str

    def __str__(self) -> str:
        parts = self.steps.groupby(np.arange(len(self.steps)) * _PARTS // len(self.steps))
        table = parts.agg(
            steps=("ms", "size"),
            up_to_score=("score", "max"),
            mean_actions=("actions", "mean"),
            median_ms=("ms", "median"),
            mean_ms=("ms", "mean"),
        )
        first, last, ms = table.iloc[0], table.iloc[-1], self.steps["ms"]
        return "\n".join(
            [
                table.to_string(index=False, float_format="{:.1f}".format),
                f"a step: median {ms.median():.1f} ms, mean {ms.mean():.1f} ms; last part over first: "
                f"median {last.median_ms / first.median_ms:.2f}, mean {last.mean_ms / first.mean_ms:.2f}",
                self.summary,
            ]
        )


def measure_live(
    score: int = 20_000, seed: int = 1, strategy: Strategy | None = None, **switches: Any
) -> LiveTimes:
    """Time a headless game with unlimited lives.

    Raise HostError if the board that was read differs from the simulator's, or from the page's score.
    """
    checks.whole(score, "score", least=1)
    strategy = strategy or DEFAULT_STRATEGY
    Session(Game.endless(seed=seed), strategy=strategy).run(steps=50)  # loads the kernels
    actions: list[int] = []
    with Browser(seed=seed, lives=None, headless=True, **switches) as browser:
        session = Session(browser, strategy=strategy)
        first_score = session.storage.score
        session.listeners.append(lambda step: actions.append(len(step.plan.moves)))
        session.run(max_score=max(score, first_score + 1), show=False)
        shown = int(browser.call(lambda page: page.inner_text("#score")))
    twin = Game.endless(seed=seed, lives=None)
    board, opened = session.board, "012345678*"
    cells = board.find(opened)
    # The clicks are not replayed, and flags are left out, since a switch may change what a chord does.
    for cell in cells:
        twin.reveal(cell)
    if cells != twin.board.find(opened) or any(board[cell] != twin.board[cell] for cell in cells):
        raise HostError("storage differs from the simulator")
    digits = sum(int(board[cell]) for cell in cells if board[cell] != "*")
    if digits != shown:
        raise HostError(f"the digits add up to {digits}, but the page shows {shown}")
    table = session.table
    seconds = np.diff(table["clock"], prepend=0)
    summary = (
        f"{(shown - first_score) / seconds.sum():,.0f} points a second, "
        f"at {table['clicks'].sum() / (shown - first_score):.2f} clicks a point\n"
        f"{len(cells):,} open cells within {board.width}x{board.height} equal the simulator's, "
        f"and their digits add up to the page's score, {shown:,}"
    )
    steps = {"score": table["score"], "actions": actions, "ms": 1000 * seconds}
    return LiveTimes(pd.DataFrame(steps), summary)
