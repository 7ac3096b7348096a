"""The curves of a sweep."""

from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter, StrMethodFormatter

from minelab.display import counted
from minelab.views import palette
from minelab.views.panel import DPI
from minelab.views.picture import Picture
from minelab.views.tournaments import COLOURS, DASHES, short_name, style_axes, title_axes

if TYPE_CHECKING:
    import pandas as pd

    from minelab.bench.sweeping import Sweep

_WRONG = "wrong_a_game"
_TITLES = {
    "win_rate": "Games won",
    "cleared": "Share of the safe cells opened",
    _WRONG: "Wrong claims in a game",
}
_INTERVALS = {"win_rate": ("low", "high"), "cleared": ("cleared_low", "cleared_high")}
_LEGEND_COLUMNS = 3
_TIED = 0.01  # of a panel's height: points this close hide each other
_LINE, _MARKER, _RIM = 1.5, 3.5, 2.6  # widths, in points


def sweep(sweep: "Sweep") -> Figure:
    """Draw the results against density, with a colour for each player and a line style for each size.

    If every board has another size, they are drawn against area. Wrong claims, if any, get a panel of their own.
    """
    rows = sweep.summary.reset_index()
    for column in {"wrong", "cleared", *_INTERVALS["cleared"]}.difference(rows):
        rows[column] = np.nan
    rows["size"] = rows["width"].astype(str) + "x" + rows["height"].astype(str)
    rows[_WRONG] = rows["wrong"].fillna(0) / rows["games"]
    players, sizes = list(rows["strategy"].unique()), list(rows["size"].unique())
    by_area = len(sizes) == len(sweep.runs) > 1
    rows["x"] = rows["width"] * rows["height"] if by_area else rows["density"]
    rows["order"] = rows["strategy"].map(players.index)
    colours = dict(zip(players, cycle(COLOURS)))
    styles = {} if by_area else dict(zip(sizes, zip(cycle(DASHES), cycle("os^Dv")), strict=False))
    wrong = rows.groupby("strategy")["wrong"].sum().astype(int)
    figures = list(_TITLES if wrong.any() else _INTERVALS)

    entries = len(players) + len(styles)
    height = 3.6 + 0.22 * -(-entries // _LEGEND_COLUMNS)
    figure = Picture((8.4, height), DPI, facecolor=palette.PAPER, layout="constrained")
    figure.suptitle(f"{sweep.title}; 95% intervals", x=0.01, ha="left", fontsize=10, color=palette.INK)
    for axes, value in zip(figure.subplots(1, len(figures)), figures, strict=True):
        top = rows[value].max() if value == _WRONG else 1
        rows["ties"] = _ties(rows, value, _TIED * top)
        for _, curve in rows.sort_values("x").groupby(["order"] if by_area else ["order", "size"]):
            style = styles.get(curve["size"].iloc[0], ("-", "o"))
            _curve(axes, curve, value, colours[curve["strategy"].iloc[0]], *style)
        style_axes(axes)
        title_axes(axes, _TITLES[value])
        axes.set_ylim(-0.03 * top, 1.03 * top)
        axes.set_xlabel("cells" if by_area else "density of mines", fontsize=8.5)
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}") if by_area else PercentFormatter(1))
        axes.yaxis.set_major_formatter(
            StrMethodFormatter("{x:,g}") if value == _WRONG else PercentFormatter(1)
        )

    keys = [axes.plot([], [], color=colour, linewidth=3)[0] for colour in colours.values()]
    keys += [axes.plot([], [], d, marker=m, markersize=3, color=palette.INK)[0] for d, m in styles.values()]
    names = [*(_label(name, wrong[name]) for name in players), *styles]
    legend = figure.legend(
        keys, names, loc="outside lower center", ncols=_LEGEND_COLUMNS, frameon=False, fontsize=8.5
    )
    for text in legend.get_texts():
        text.set_parse_math(False)
    return figure


def _ties(rows: "pd.DataFrame", value: str, within: float) -> np.ndarray:
    """Count, for each point, the later players whose points on the same board would hide it."""
    board, order, y = (rows[column].to_numpy() for column in ("board", "order", value))
    return ((board[:, None] == board) & (order[:, None] < order) & (abs(y[:, None] - y) <= within)).sum(
        axis=1
    )


def _curve(axes: Axes, curve: "pd.DataFrame", value: str, colour: str, dashes: str, marker: str) -> None:
    """Draw one curve. It is wider where later curves lie on it, so that it shows as a rim around them."""
    x, y, ties = (curve[column].to_numpy(float) for column in ("x", value, "ties"))
    if value in _INTERVALS:
        low, high = (curve[column] for column in _INTERVALS[value])
        if len(curve) > 1:
            axes.fill_between(x, low, high, color=colour, alpha=0.18, linewidth=0)
        else:
            axes.vlines(x, low, high, color=colour)
    layer = 2 + curve["order"].iloc[0] / 1000
    axes.plot(x, y, dashes, color=colour, linewidth=_LINE, zorder=layer)
    shared, points = np.minimum(ties[:-1], ties[1:]), np.column_stack([x, y])
    if shared.any():
        segments = [points[start : start + 2] for start in np.flatnonzero(shared)]
        widths = _LINE + _RIM * shared[shared > 0]
        axes.add_collection(LineCollection(segments, colors=colour, linewidths=widths, zorder=layer))
    axes.scatter(
        x, y, (_MARKER + 1.3 * _RIM * ties) ** 2, colour, marker=marker, linewidths=0, zorder=layer + 0.1
    )


def _label(player: str, wrong: int) -> str:
    return f"{short_name(player)}\n({counted(wrong, 'wrong claim')})" if wrong else short_name(player)
