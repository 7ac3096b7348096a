"""A run's tables, and how they are printed."""

from itertools import combinations
from math import isnan
from typing import Any

import numpy as np
import pandas as pd

from minelab.bench.statistics import Estimate, Sums, paired_difference, paired_p_value, share

FIGURES = ["won", "guesses", "seconds", "score", "lives_lost"]
_SURVIVAL_POINTS = 101
_PAIR_COLUMNS = "strategy other only_strategy only_other difference low high p_value".split()
_POINTS_COLUMNS = "points_difference points_low points_high points_p_value".split()


def summary(sums: Sums, players: list[str], endless: bool) -> pd.DataFrame:
    rows = []
    for name in players:
        wins = int(sums.total((name, "won")))
        row: dict[str, float] = {"games": sums.games, "wins": wins}
        row |= zip(("win_rate", "low", "high"), share(wins, sums.games), strict=True)
        if endless:
            points = sums.ratios((1, (name, "score"), (name, "lives_lost")))
            row |= zip(("points_per_life", "points_low", "points_high"), points, strict=True)
        means = ["score", "lives_lost", "guesses", "seconds"] if endless else ["guesses", "seconds"]
        rows.append(row | {figure: sums.mean((name, figure)) for figure in means})
    return pd.DataFrame(rows, pd.Index(players, name="strategy"))


def pairs(sums: Sums, players: list[str], endless: bool) -> pd.DataFrame:
    rows = []
    for first, second in combinations(players, 2):
        both = sums.product((first, "won"), (second, "won"))
        only = int(sums.total((first, "won")) - both), int(sums.total((second, "won")) - both)
        row = [first, second, *only, *paired_difference(*only, sums.games), paired_p_value(*only)]
        if endless:
            terms = (
                (sign, (name, "score"), (name, "lives_lost")) for sign, name in ((1, first), (-1, second))
            )
            points = sums.ratios(*terms)
            row += [*points, sums.p_value(points)]
        rows.append(row)
    return pd.DataFrame(rows, columns=_PAIR_COLUMNS + (_POINTS_COLUMNS if endless else []))


def survival(games: pd.DataFrame, max_score: int) -> pd.DataFrame:
    """Every game runs until it dies or reaches `max_score`, so plain shares are the Kaplan-Meier curve."""
    marks = np.unique(np.linspace(0, max_score, _SURVIVAL_POINTS).round().astype(int))
    rows = [
        (name, mark, *share(int((scores >= mark).sum()), len(scores)))
        for name, scores in games.groupby("strategy", sort=False)["score"]
        for mark in marks
    ]
    return pd.DataFrame(rows, columns=["strategy", "score", "alive", "low", "high"])


def readable(summary: pd.DataFrame, pairs: pd.DataFrame, goal: str | None) -> list[pd.DataFrame]:
    """The two tables as text. `goal` heads the win rates; with none they are left out."""
    players, differences = [], []
    for name, row in summary.iterrows():
        line = {"strategy": name}
        if goal:
            line[goal] = _interval(Estimate(row.win_rate, row.low, row.high), ".2%")
        if "points_per_life" in row:
            line["points a life"] = _interval(
                Estimate(row.points_per_life, row.points_low, row.points_high), ",.0f"
            )
        players.append(
            line | {"guesses": _number(row.guesses, ",.2f"), "ms a game": _number(1e3 * row.seconds, ",.2f")}
        )
    for pair in pairs.to_dict("records"):
        text: dict[str, Any] = {"difference": f"{pair['strategy']} - {pair['other']}"}
        if goal:
            text[goal] = _interval(Estimate(pair["difference"], pair["low"], pair["high"]), "+.2%")
            text["only one won"] = f"{pair['only_strategy']:,} : {pair['only_other']:,}"
            text["p"] = _p_value(pair["p_value"])
        if "points_difference" in pair:
            text["points a life"] = _interval(Estimate(*(pair[key] for key in _POINTS_COLUMNS[:3])), "+,.0f")
            text["p of points"] = _p_value(pair["points_p_value"])
        differences.append(text)
    return [pd.DataFrame(rows) for rows in (players, differences) if rows]


def _interval(estimate: Estimate, form: str) -> str:
    value = _number(estimate.value, form)
    return value if isnan(estimate.low) else f"{value} [{estimate.low:{form}}, {estimate.high:{form}}]"


def _number(value: float, form: str) -> str:
    return "-" if isnan(value) else format(value, form)


def _p_value(value: float) -> str:
    return "<1e-10" if value < 1e-10 else _number(value, ".2g")
