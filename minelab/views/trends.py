"""Draws a player's statistics over time."""

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, PercentFormatter

from minelab.views import palette
from minelab.views.panel import DPI
from minelab.views.picture import Picture
from minelab.views.tournaments import COLOURS, style_axes, title_axes

if TYPE_CHECKING:
    import pandas as pd

_PANELS = {
    "bbbv_per_second": "Speed: 3BV a second",
    "efficiency": "Efficiency: 3BV a click",
    "needless": "Needless risks in a game",
}
_MARKERS = "os^D"
_FEWEST_FOR_A_LINE = 5


def trend(games: "pd.DataFrame") -> Figure:
    """Draw a player's speed, efficiency and needless risks by date, for the four commonest levels.

    If all the games are endless, draw each one's score, choices and luck instead.

    Args:
        games: The table from `ml.review(folder)` or `ml.load_replays(folder).stats`, or some of its rows.

    Returns:
        A Matplotlib Figure.

    >>> game = ml.Replay.from_moves([[0, 0, 1, 0]], [("open", (0, 0)), ("open", (3, 0))])
    >>> len(ml.views.trend(ml.review([game])).axes)
    3
    """
    from minelab.reviews.trend import by_kind, with_levels
    from minelab.views import endless_reviews

    games, endless = by_kind(games)
    if games.empty and len(endless):
        return endless_reviews.games(endless)
    games = with_levels(games)
    by_date = games["date"].count() * 2 > len(games)
    games = games.sort_values("date", kind="stable") if by_date else games
    games = games.assign(at=games["date"] if by_date else np.arange(1, len(games) + 1))
    levels = games.dropna(subset="at")["level"].value_counts().index[: len(_MARKERS)]
    shown = games[games["level"].isin(levels)].dropna(subset="at")
    columns = [column for column in _PANELS if column in games]

    figure = Picture((8.4, 1 + 1.8 * len(columns)), DPI, facecolor=palette.PAPER, layout="constrained")
    left_out = (
        f", without {len(games) - len(shown):,} undated or of rarer levels" if len(shown) < len(games) else ""
    )
    title = f"Games: {len(shown):,}{left_out}"
    if len(endless):
        title += f"; endless games, which are not shown: {len(endless):,}"
    figure.suptitle(title, x=0.01, ha="left", fontsize=10, color=palette.INK)
    for axes, column in zip(figure.subplots(len(columns), sharex=True), columns, strict=True):
        for level, colour, marker in zip(levels, COLOURS, _MARKERS, strict=False):
            own = shown[shown["level"] == level].dropna(subset=column)
            faces = [colour if state == "won" else palette.PAPER for state in own["state"]]
            alpha = 0.8 if len(shown) < 50 else 0.35
            axes.scatter(
                own["at"], own[column], 16, marker=marker, facecolors=faces, edgecolors=colour, alpha=alpha
            )
            if len(own) >= _FEWEST_FOR_A_LINE:
                near = own[column].rolling(max(_FEWEST_FOR_A_LINE, len(own) // 5), 1, center=True)
                axes.plot(own["at"], near.mean(), color=colour, linewidth=2)
        style_axes(axes)
        title_axes(axes, _PANELS[column])
        top = axes.get_ylim()[1]
        axes.set_ylim(-0.04 * max(top, 1), max(top, 1) * 1.04)
        axes.yaxis.set_major_locator(MaxNLocator(4, integer=column == "needless", steps=[1, 2, 5]))
        if column == "efficiency":
            axes.yaxis.set_major_formatter(PercentFormatter(1))
    if by_date:
        axes.xaxis.set_major_locator(locator := AutoDateLocator())
        axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))
    else:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.set_xlabel("game, in the files' order, since too few have a date", fontsize=8.5)

    keys = {
        level: Line2D([], [], color=c, marker=m, ls="")
        for level, c, m in zip(levels, COLOURS, _MARKERS, strict=False)
    }
    keys["hollow: not won"] = Line2D([], [], color=palette.INK, marker="o", mfc="none", ls="")
    if any(axes.lines for axes in figure.axes):
        keys["running mean"] = Line2D([], [], color=palette.INK, linewidth=2)
    figure.legend(keys.values(), keys, loc="outside lower center", ncols=6, frameon=False, fontsize=8.5)
    return figure
