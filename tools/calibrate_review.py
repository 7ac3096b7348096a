"""Check the endless review on simulated games: luck must average zero, and the stated chances must come true.

Usage: python tools/calibrate_review.py [--strategy best] [--density 0.31] [--games 100] [--solver reduction]
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import minelab as ml

FIRST_SEED, MAX_SCORE, SAMPLES = 7000, 10_000, 9


def guesses_of(seed: int, strategy: str, density: float, solver: list[str] | None) -> pd.DataFrame:
    """Play a game with three lives, and return its review with some figures of the whole game."""
    player = ml.Player(solver, strategy) if solver else ml.Player(strategy=strategy)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "game.jsonl")
        ml.Session(ml.Game.endless(density, seed), path, player=player).run(max_score=MAX_SCORE)
        review = ml.review(path, "safest", samples=SAMPLES)
    lost, worth = review.played.state == "lost", review.stats["expected_points_a_life"]
    return review.assign(seed=seed, lost=lost, worth=worth)


def report(guesses: pd.DataFrame) -> None:
    games = guesses.assign(variance=guesses["luck_sd"] ** 2).groupby("seed")
    sums, firsts = games.sum(numeric_only=True), games.first()
    print(f"{len(sums)} games, {len(guesses):,} guesses, {guesses['hit'].sum():,} blasts")
    for kind in ("luck", "mine_luck", "blast_luck", "safe_luck"):
        print(f"{kind} of a game: {sums[kind].mean():+.2f} +- {1.96 * sums[kind].sem():.2f} lives")
    print(
        f"spread of luck: {np.sqrt((sums['luck'] ** 2).mean()):.2f}, stated {np.sqrt(sums['variance'].mean()):.2f}"
    )
    blasts = guesses[guesses["hit"]]
    ratio = blasts["points"].sum() / blasts["expected_points"].sum()
    error = 1.96 * (blasts["points"] - blasts["expected_points"]).sem() / blasts["expected_points"].mean()
    print(f"points of blasts, actual over expected: {ratio:.3f} +- {error:.3f}")
    fifths = np.histogram(blasts["percentile"], np.linspace(0, 100, 6))[0] / len(blasts)
    print("percentiles of blasts, by fifths:", " ".join(f"{share:.1%}" for share in fifths))
    print(f"deaths: {firsts['lost'].sum()}, where death_risk adds up to {guesses['death_risk'].sum():.1f}")
    print(f"deaths put down to luck: {(firsts['lost'] & (firsts['worth'] >= 1000)).sum()}")
    # The last guess is left out, because the game stopped before all its points were opened.
    measured = (sums["points"] - games["points"].last()).sum() / (
        games["score"].last() - firsts["score"]
    ).sum()
    print(f"points that the guesses account for: {measured:.1%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--strategy", default="best")
    parser.add_argument("--density", type=float, default=0.31)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--solver", nargs="+")
    given = parser.parse_args()
    seeds = range(FIRST_SEED, FIRST_SEED + given.games)
    report(pd.concat(guesses_of(seed, given.strategy, given.density, given.solver) for seed in seeds))
