"""Draws a bot: its score, its lives and its points an hour, over the time for which it has run."""

import textwrap
from bisect import bisect_right
from contextlib import suppress
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from minelab.bot.folder import GameRow
from minelab.bot.skimming import Totals, spaced_totals
from minelab.bot.status import Status
from minelab.display import counted, printable
from minelab.views import palette
from minelab.views.panel import DPI
from minelab.views.picture import Picture
from minelab.views.tournaments import style_axes, title_axes

if TYPE_CHECKING:
    from minelab.bot.handle import Bot

_STEPS_READ = 1500  # in all the recordings together
_MOST_INTERVALS, _LEAST_INTERVAL = 48, 2  # The rate is taken over intervals of at least this many seconds.
_UNITS = ((7200, 3600, "hours"), (180, 60, "minutes"), (0, 1, "seconds"))  # from how many seconds on
_MARKERS = {
    "death": ("X", palette.VERMILION),
    "win": ("o", palette.GREEN),
    "failure": ("^", "#b87400"),
    "ended by a limit or a stop": ("s", palette.FAINT_INK),
}


class _Course(NamedTuple):
    """A game's score and lives at some moments. The times are seconds for which the bot had run."""

    game: GameRow
    times: np.ndarray
    scores: np.ndarray
    lives: np.ndarray


def bot(bot: "Bot") -> Figure:
    """Draw the score and the lives in each game, and the points an hour. Games with no lives leave those out."""
    status = bot.status
    courses = _courses(status)
    span = max([status.seconds, 1, *(course.times[-1] for course in courses)])
    _, unit, unit_name = next(row for row in _UNITS if span >= row[0])
    has_lives = any(game.totals.lives is not None for game in status.games)

    figure = Picture((8.4, 4.4 + 1.5 * has_lives), DPI, facecolor=palette.PAPER, layout="constrained")
    figure.suptitle(_title(bot, status), x=0.01, ha="left", fontsize=10, color=palette.INK, parse_math=False)
    panels = figure.subplots(2 + has_lives, sharex=True, height_ratios=[3, *[2] * (1 + has_lives)])
    panels[0].plot(*_joined(courses, "scores", unit), color=palette.BLUE, linewidth=1.5)
    title_axes(panels[0], "Score in each game")
    keys = _mark_endings(panels[0], courses, unit)
    if has_lives:
        panels[1].plot(*_joined(courses, "lives", unit), color=palette.VERMILION, drawstyle="steps-post")
        title_axes(panels[1], "Lives")
    edges, rates = _rates(courses, span)
    panels[-1].stairs(rates, edges / unit, color=palette.BLUE, alpha=0.3, fill=True)
    panels[-1].axhline(status.points_an_hour, color=palette.INK, linewidth=1, linestyle="--")
    title_axes(panels[-1], "Points an hour (dashed: the mean)")
    panels[-1].set_xlabel(f"{unit_name} for which the bot has run", fontsize=8.5)
    for axes in panels:
        style_axes(axes)
        axes.set_xlim(0, 1.01 * span / unit)
        axes.set_ylim(0, max(axes.get_ylim()[1], 1))
        axes.yaxis.set_major_locator(MaxNLocator(4, integer=True, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    if keys:
        figure.legend(keys.values(), keys, loc="outside lower center", ncols=4, frameon=False, fontsize=8.5)
    return figure


def _title(bot: "Bot", status: Status) -> str:
    lines = [
        f"{printable(bot.folder.name)}: {status.activity}; {counted(len(status.games), 'game')}",
        f"{status.latest_game}; {status.overall}",
        status.trouble,
    ]
    return "\n".join(textwrap.fill(line, 105, max_lines=2, placeholder="…") for line in lines if line)


def _courses(status: Status) -> list[_Course]:
    """Place each game on the bot's own clock, which stands still between one launch and the next."""
    firsts = [launch.first_game for launch in status.launches]
    before = [0, *accumulate(map(status.seconds_of, status.launches))]
    all_steps = sum(game.totals.steps for game in status.games) or 1
    courses = []
    for game in status.games:
        if game.started is None:
            continue
        index = max(0, bisect_right(firsts, game.number) - 1)
        began = before[index] + max(0, game.started - status.launches[index].started)
        totals = _sampled(game, _STEPS_READ * game.totals.steps // all_steps)
        seconds, scores, lives = np.array(
            [(each.seconds, each.score, each.lives) for each in totals], float
        ).T
        courses.append(_Course(game, began + seconds, scores, lives))
    return courses


def _sampled(game: GameRow, count: int) -> list[Totals]:
    earlier = []
    if count and game.recording:
        with suppress(OSError):  # The recording has just been removed.
            earlier = [
                each for each in spaced_totals(game.recording, count) if each.steps < game.totals.steps
            ]
    return [*(earlier or [Totals()]), game.totals]


def _joined(courses: list[_Course], values: str, unit: float) -> tuple[np.ndarray, np.ndarray]:
    """Return one line for all the games, with a gap between each two."""
    times = [np.append(course.times / unit, np.nan) for course in courses]
    heights = [np.append(getattr(course, values), np.nan) for course in courses]
    return np.concatenate([[], *times]), np.concatenate([[], *heights])


def _mark_endings(axes: Axes, courses: list[_Course], unit: float) -> dict[str, Line2D]:
    keys = {}
    for kind, (marker, colour) in _MARKERS.items():
        if own := [course for course in courses if _kind_of_ending(course.game) == kind]:
            times, scores = [each.times[-1] / unit for each in own], [each.scores[-1] for each in own]
            size = 6 if len(courses) < 100 else 3
            (keys[f"{kind} ({len(own):,})"],) = axes.plot(
                times, scores, marker, color=colour, ms=size, clip_on=False
            )
    return keys


def _kind_of_ending(game: GameRow) -> str | None:
    if game.ended_by in (None, "death", "win"):
        return game.ended_by
    has_failed = game.ended_by == "killed" or (game.problem and game.ended_by != "memory")
    return "failure" if has_failed else "ended by a limit or a stop"


def _rates(courses: list[_Course], span: float) -> tuple[np.ndarray, np.ndarray]:
    """Return the edges of equal intervals, and the points an hour within each."""
    edges = np.linspace(0, span, 1 + int(np.clip(span // _LEAST_INTERVAL, 1, _MOST_INTERVALS)))
    points = np.zeros(len(edges))
    for course in courses:
        points[1:] += np.interp(edges[1:], course.times, course.scores, left=0)
    return edges, 3600 * np.diff(points) / np.diff(edges)
