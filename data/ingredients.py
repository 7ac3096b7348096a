"""Makes ingredients.csv again: what each ingredient of `best` is worth. Takes a folder for the games."""

import sys
from pathlib import Path

import pandas as pd

import minelab as ml

LADDER = {
    "lowest risk": "safest",
    "forced 50/50s": ml.Best(endgame=0, narrow=0, look_ahead=False),
    "look-ahead": ml.Best(endgame=0, narrow=0, deep=False),
    "exact endgames": ml.Best(narrow=0, deep=False),
    "narrow endgames": ml.Best(deep=False),
    "deep look-ahead": "best",
}


def table(run: ml.Run) -> pd.DataFrame:
    """In percent: each player's win rate, and its paired gain over the one before."""
    pairs = run.pairs.set_index(["strategy", "other"])[["difference", "low", "high"]]
    losses = pairs.loc[list(zip(run.players, run.players[1:], strict=False))].to_numpy()
    gains = pd.DataFrame(-100 * losses, list(LADDER)[1:], ["gain", "high", "low"])[["gain", "low", "high"]]
    rates = pd.DataFrame({"games": run.summary["games"], "won": 100 * run.summary["win_rate"]})
    return rates.set_axis(list(LADDER)).join(gains).rename_axis("ingredient").round(2)


if __name__ == "__main__":
    run = ml.benchmark(list(LADDER.values()), "expert", games=30_000, seed=2032, out=sys.argv[1])
    table(run).to_csv(Path(__file__).with_suffix(".csv"))
