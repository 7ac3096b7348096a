"""The views of endless reviews: of one game's lives, blasts and luck, and of many games."""

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from minelab.reviews.luck import KINDS
from minelab.views import palette
from minelab.views.framing import Area
from minelab.views.palette import BLUE, FAINT_INK, GREEN, INK, PAPER, VERMILION
from minelab.views.panel import DPI
from minelab.views.picture import Picture
from minelab.views.reviews import check_no_region, move_figure
from minelab.views.tournaments import style_axes, title_axes

if TYPE_CHECKING:
    import pandas as pd

    from minelab.reviews.endless_result import EndlessReview

_KIND_STYLES = dict(zip(KINDS, ((VERMILION, "--"), (BLUE, "-."), (GREEN, ":")), strict=True))
_MOST_BLASTS_MARKED, _GROUPS = 80, 40
_USUAL = "#e6e8eb"


def review(review: "EndlessReview", *, move: int | None = None, region: Area = None) -> Figure:
    """Draw an endless game's lives, blasts and luck against its score. With `move`, draw that guess's board."""
    if move is not None:
        return move_figure(review, move, region)
    check_no_region(region)
    figure, (top, middle, bottom) = _panels(review.played.title.capitalize(), 3)
    history = review.history
    _lives(top, review, history)
    _blasts(middle, review.blasts)
    _luck(bottom, history)
    bottom.set_xlabel("score", fontsize=8.5)
    bottom.set_xlim(0 if review.empty else None, None)
    return _finished(figure)


def games(games: "pd.DataFrame") -> Figure:
    """Draw the score, the worth of the guesses and the luck of each of these endless games."""
    figure, (top, middle, bottom) = _panels(f"Endless games: {len(games):,}", 3)
    at, lost = np.arange(len(games)), (games["state"] == "lost").to_numpy()
    luck = games["luck"] / games["luck_sd"].where(games["luck_sd"] > 0)
    for axes, values in ((top, games["score"]), (middle, games["expected_points_a_life"]), (bottom, luck)):
        for chosen, marker, colour, name in (
            (lost, "X", VERMILION, "lost"),
            (~lost, "o", BLUE, "unfinished"),
        ):
            if chosen.any():
                label = name if axes is top else None
                axes.plot(at[chosen], values[chosen], marker, color=colour, ms=6, label=label)
    top.set_yscale("symlog", linthresh=10)
    top.set_ylim(
        10 ** np.floor(np.log10(max(games["score"].min(), 1) / 1.3)), 10 * max(games["score"].max(), 1)
    )
    title_axes(top, "Score")
    if games["points_per_life"].notna().any():  # Each game has its own piece of the line.
        edges, costs = np.arange(len(games) + 1) - 0.5, games["points_per_life"].to_numpy(float)
        middle.stairs(
            costs, edges, baseline=None, zorder=3, color=INK, lw=1, ls="--", label="points that earn a life"
        )
    title_axes(middle, "Choices: expected points for each life lost")
    bottom.axhspan(-1, 1, color=_USUAL, label="usual range", zorder=0)
    title_axes(bottom, "Luck, in standard deviations")
    bottom.set(xlim=(-0.5, len(games) - 0.5))
    bottom.set_xlabel("game, in the table's order", fontsize=8.5)
    return _finished(figure)


def _panels(title: str, count: int) -> tuple[Figure, list[Axes]]:
    figure = Picture((8.4, 0.6 + 1.9 * count), DPI, facecolor=PAPER, layout="constrained")
    figure.suptitle(title, x=0.01, ha="left", fontsize=10, color=INK)
    panels = list(figure.subplots(count, sharex=True))
    for axes in panels:
        style_axes(axes)
        axes.yaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    return figure, panels


def _finished(figure: Figure) -> Figure:
    for axes in figure.axes:
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        axes.yaxis.set_major_formatter(StrMethodFormatter("{x:z,.10g}"))
        if axes.get_legend_handles_labels()[0]:
            axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize=8.5)
    return figure


def _lives(axes: Axes, review: "EndlessReview", history: "pd.DataFrame") -> None:
    is_limited = review.start.lives is not None
    title_axes(axes, "Lives" if is_limited else "Lives earned, less lives lost")
    axes.plot(*_lives_curve(review, history), drawstyle="steps-post", color=INK, lw=1.4, label="actual")
    # Points on the way to the next life count too, or else this line would be as jagged as the actual one.
    if len(review):
        without = history["lives"] - history["luck"]
        if each := review.points_per_life:
            without += history["score"] % each / each
            without.iloc[-1] += review.points_to_come / each
        axes.plot(history["score"], without, "--", color=BLUE, lw=1.4, label="with average luck")
    if review.played.state == "lost":
        axes.plot(history["score"].iloc[-1], 0, "X", color=VERMILION, ms=8, label="lost")
    else:
        axes.plot(history["score"].iloc[-1], history["lives"].iloc[-1], "o", color=INK, ms=4)
    axes.axhline(0, color=FAINT_INK, lw=0.8)


def _lives_curve(review: "EndlessReview", history: "pd.DataFrame") -> tuple[list[float], list[float]]:
    """Return the corners of the line of lives. It drops at each blast, and rises wherever a life is earned."""
    each, scores, lives = review.points_per_life, [], []
    rows = zip(
        history["score"], history["score"][1:], history["lives"], [False, *review["hit"]], strict=False
    )
    for score, next_score, count, hit in rows:
        earned_at = range(score - score % each + each, next_score + 1, each) if each else ()
        scores += [score, score, *earned_at]
        lives += [count, *(count - hit + earned for earned in range(len(earned_at) + 1))]
    if review.start.lives is not None:  # A blast on the last life may earn the life that it costs.
        lives = [max(count, 1) for count in lives]
    return [*scores, history["score"].iloc[-1]], [*lives, history["lives"].iloc[-1]]


def _blasts(axes: Axes, blasts: "pd.DataFrame") -> None:
    blasts, title = blasts.dropna(subset="points"), "Points of each blast, with what logic then opened"
    if blasts.empty:
        title_axes(axes, title)
        axes.text(0.5, 0.5, "no blasts", ha="center", color=FAINT_INK, transform=axes.transAxes)
        axes.set_yticks([])
        return
    if len(blasts) > _MOST_BLASTS_MARKED:
        size = -(-len(blasts) // _GROUPS)
        blasts = blasts.groupby(np.arange(len(blasts)) * (len(blasts) // size) // len(blasts)).mean()
        title = f"Points of a blast, with what logic then opened: means of about {size:,} blasts"
    title_axes(axes, title)
    score, points, expected = blasts["score"], blasts["points"], blasts["expected_points"]
    for chosen, colour, name in (
        (points < expected, VERMILION, "less"),
        (points >= expected, palette.SKY, "more"),
    ):
        if chosen.any():
            ends = expected[chosen], points[chosen]
            axes.vlines(score[chosen], *ends, color=colour, lw=1.5, label=f"{name} than expected")
    axes.plot(score, expected, "o", mfc=PAPER, mec=BLUE, ms=5, label="expected")
    axes.plot(score, points, "o", color=INK, ms=4, label="actual")
    axes.set_ylim(0, None)


def _luck(axes: Axes, history: "pd.DataFrame") -> None:
    title_axes(axes, "Luck so far, in lives")
    score = history["score"]
    axes.plot(score, history["luck"], color=INK, lw=1.8, label="all luck")
    for kind, (colour, dashes) in _KIND_STYLES.items():
        if history[kind].any():
            axes.plot(score, history[kind], dashes, color=colour, lw=1.2, label=KINDS[kind])
    axes.fill_between(score, -history["luck_sd"], history["luck_sd"], color=_USUAL, lw=0, label="usual range")
