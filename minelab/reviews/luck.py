"""Defines the luck of an endless game: what its guesses brought, less what they were expected to bring.

Luck is counted in lives. A mine costs one, and points are worth the share of a life that they earn.
"""

import math

import numpy as np
import pandas as pd

KINDS = {"mine_luck": "mines hit", "blast_luck": "points of blasts", "safe_luck": "points of safe guesses"}


def with_luck(guesses: pd.DataFrame, points_per_life: int | None) -> pd.DataFrame:
    """Add each guess's expected points, its luck of each kind, and their sum with its standard deviation.

    The columns `mine_sd` and `safe_sd`, which are the standard deviations of the points, are used up.
    """
    worth = 1 / points_per_life if points_per_life else 0.0
    risk, hit = guesses["risk"], guesses["hit"]
    if_mine, if_safe = guesses["points_if_mine"], guesses["points_if_safe"]
    expected = if_mine.where(hit, if_safe)
    # A mine costs less than a whole life, because its blast usually opens more than a safe cell does.
    cost_of_a_mine = 1 - worth * (if_mine - if_safe)
    of_mines, of_points = (risk - hit) * cost_of_a_mine, worth * (guesses["points"] - expected)
    variance = risk * (1 - risk) * cost_of_a_mine**2
    variance += worth**2 * (risk * guesses["mine_sd"] ** 2 + (1 - risk) * guesses["safe_sd"] ** 2)
    added = {
        "expected_points": expected,
        "mine_luck": of_mines,
        "blast_luck": of_points.where(hit, 0.0),
        "safe_luck": of_points.where(~hit, 0.0),
        "luck": of_mines + of_points,
        "luck_sd": np.sqrt(variance),
    }
    return guesses.drop(columns=["mine_sd", "safe_sd"]).assign(**added)


def totals(guesses: pd.DataFrame, points: float, lives_lost: int) -> dict[str, float]:
    """Add up the guesses of a game, which scored these points since its first guess and lost these lives.

    Whatever was not measured, such as a guess that was too hard to count, is taken to have gone as expected.
    """
    known = guesses[guesses["luck"].notna()]
    expected = known["risk"] * known["points_if_mine"] + (1 - known["risk"]) * known["points_if_safe"]
    return {
        "expected_lives_lost": lives_lost + (known["risk"] - known["hit"]).sum(),
        "expected_points": points + (expected - known["points"]).sum(),
        **{name: known[name].sum() for name in (*KINDS, "luck")},
        "luck_sd": math.hypot(*known["luck_sd"]),
    }


def points_a_life(points: float, lives_lost: float) -> float:
    return points / lives_lost if lives_lost > 0 else math.nan


def in_words(figures: pd.Series) -> str:
    """Describe the luck of a game, or the sum of several games' luck."""
    kinds = "; ".join(f"{name} {figures[kind]:+z,.1f}" for kind, name in KINDS.items() if figures[kind])
    usual = f"Luck: {figures['luck']:+z,.1f} lives, where {figures['luck_sd']:,.1f} either way is usual"
    return f"{usual} ({kinds})" if kinds else usual


def choices_in_words(expected: float, points_per_life: int | None) -> str:
    cost = f"a new life takes {points_per_life:,}" if points_per_life else "no life is ever earned"
    return f"with average luck, the guesses earn {expected:,.0f} points for each life lost; {cost}"


def cause_of_death(figures: pd.Series, points_per_life: int | None) -> str:
    """Say whether a lost game's guesses were worth their risks, and what its luck was."""
    worst = min(KINDS, key=figures.__getitem__)
    bad_luck = f"bad luck, above all in the {KINDS[worst]}"
    if points_per_life is None:
        cause = "no life is ever earned, so every game ends"
    elif figures["expected_points_a_life"] >= points_per_life:
        return f"{bad_luck}. The guesses were worth their risks."
    else:
        cause = "the guesses were expected to lose more lives than they earned"
    if abs(figures["luck"]) <= figures["luck_sd"]:
        return f"{cause}. Its luck was in the usual range."
    return f"{cause}. It also had {bad_luck}." if figures["luck"] < 0 else f"{cause}. Its luck was good."
