"""The reasons that `best` gives, as one would tell them to a player.

Only what is proved is worded as certain. A rule of thumb says "usually", and a fitted value says "estimates".
"""

from collections.abc import Collection, Sequence

from minelab.advice.candidate import Candidate
from minelab.cells import Cell
from minelab.display import as_percent
from minelab.strategies.safest import TIE
from minelab.strategies.walled.analysis import LOOK_AHEAD, PLAYED_OUT

SAFE = "It is certainly safe."
LOWEST_RISK = "No cell has a lower risk."
LOWEST_RISK_SEEN = "No cell that can be seen has a lower risk."
CHAIN = "it is part of a 50/50 that nothing can resolve"
PAIR = "its only risk is a 50/50 that nothing can resolve"
FIRST_CLICK = "it is the best first click"
FAR = "untouched ground pays more for a life than the frontier does"
_TELLING = 0.1  # a smaller lead in progress does not account for a choice
_FORCED = "It is part of a 50/50 that no number can ever settle, so the risk must be taken some time."

IN_WORDS = {
    CHAIN: _FORCED,
    PAIR: (
        "If it is a mine, it is half of a 50/50 that no number can ever settle. "
        "Such a cell is usually best opened at once."
    ),
    "it wins the most layouts of the endgame": (
        "Every way to play the rest of the game was tried, and no other move wins more often."
    ),
    "it is likeliest to clear a sealed region": (
        "It lies in a closed-off area of which the rest of the board can tell nothing. That needs a guess "
        "some time, and no other there is likelier to clear it."
    ),
    "it wins the most layouts in a narrow search of the endgame": (
        "Each move was played to the end on every way that the mines can lie, with only the safest guesses "
        "after it, and none won more often."
    ),
    "it has the lowest risk": LOWEST_RISK,
    "it earns the most points for each life that it costs": (
        "minelab estimates that it earns the most points for each life that it costs."
    ),
    "it earns the most points beyond the price of its risk": (
        "minelab estimates that it earns the most points beyond what the same risk would earn on untouched ground."
    ),
    FAR: (
        "minelab estimates that untouched ground, far from any number, earns more points for each life "
        "than any cell beside a number."
    ),
    "there is no frontier": "No number has a hidden cell beside it, so one cell is as good as the next.",
}


def first_click(rule: str) -> str:
    if rule == "opening":
        return (
            "The first click always opens an area, which is usually worth most a little way in from a corner."
        )
    return "The first click is safe by the usual rules, and a corner is the likeliest to open an area."


def in_words(reason: str, candidates: Sequence[Candidate], dead: Collection[Cell]) -> str:
    """The move is the first candidate, and a safest cell of the board is among them."""
    move = candidates[0]
    if reason == PAIR and abs(move.risk - 0.5) < TIE:
        # Both cells of a sure pair would tell the same, so neither the side nor the moment matters.
        return f"{_FORCED} Here nothing is gained by waiting."
    if reason == PLAYED_OUT:
        return f"{in_words(LOOK_AHEAD, candidates, dead)} Simulated games also went into the choice."
    if reason != LOOK_AHEAD:
        return IN_WORDS[reason]
    assert move.progress is not None
    progress = as_percent(move.progress, 0)
    safest = min(candidates, key=lambda candidate: round(candidate.risk, 9))
    if safest is move:
        follows = f" If it is safe, its number proves another cell safe {progress} of the time."
        return LOWEST_RISK + follows * (move.progress > 0)
    safer = f"{safest.cell} has a lower risk, {as_percent(safest.risk)}, but"
    if safest.cell in dead:
        return f"{safer} it can show only one number, and that number would tell you nothing new."
    if safest.progress is not None and move.progress > safest.progress + _TELLING:
        theirs = as_percent(safest.progress, 0)
        return f"{safer} this one is likelier to prove another cell safe: {progress} against {theirs}."
    return f"{safer} minelab estimates that this one leaves a better position for the next move."
