"""Tunes what regression cannot give, since it concerns what a guess leaves for later.

Each seed is played twice, with the numbers pushed one random way and the opposite way. The difference
between the two results estimates the slope.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from minelab.board import Board, Standing
from minelab.cells import Cell
from minelab.fast_play import play_with
from minelab.fitting import FIRST_SEED
from minelab.game.game import Game
from minelab.plane import EndlessPlane
from minelab.solver.knowledge import Knowledge
from minelab.strategies.best import Best, BestChooser
from minelab.strategies.endless.features import FEATURES
from minelab.strategies.endless.player import EndlessPlayer, Policy
from minelab.strategies.network import Network

_DENSITY, _TYPICAL_SAFE = 0.31, 40
# For each feature that is tuned: its usual value in a chosen cell, and how much one unit of a number weighs it.
_BLAST_SLOPES = {
    "untouched_8": (0.72, 0.25),
    "untouched_4": (0.6, 0.2),
    "open_ground": (0.8, 0.3),
    "blast": (2.6, 0.08),
}
_SAFE_SLOPES = {
    "open_ground": (0.8, 1.0),
    "blast": (2.3, 0.25),
    "log_risk": (-1.9, 0.2),
    "finds_mines": (0.4, 0.3),
}
RATE_NUMBERS, CAUTION_NUMBERS = len(_BLAST_SLOPES) + len(_SAFE_SLOPES) + 3, 4

Measure = Callable[
    [Policy, np.ndarray, int], float
]  # of a policy, moved by some numbers, in one numbered game


def _tilted(network: Network, slopes: dict[str, tuple[float, float]], numbers: np.ndarray) -> Network:
    linear, offset = network.linear.copy(), network.offset
    for (name, (usual, unit)), number in zip(slopes.items(), numbers, strict=True):
        linear[FEATURES.index(name)] += unit * number
        offset = offset - unit * number * usual
    return replace(network, linear=linear, offset=offset)


def _far_index(policy: Policy) -> float:
    nothing_open = Knowledge.blank(EndlessPlane(), None, _DENSITY)
    return EndlessPlayer(policy, _DENSITY, True, False).far_index(nothing_open, 0)


def move_rate(policy: Policy, numbers: np.ndarray) -> Policy:
    """With many lives: what a blast and a safe guess are worth beyond their points, and when to click far away."""
    (margin, factor, power), blast, safe = np.split(numbers, [3, 3 + len(_BLAST_SLOPES)])
    power = 1 + 0.2 * power
    offset = policy.safe.offset * power + (1 - power) * np.log(_TYPICAL_SAFE) + 0.2 * factor
    bent = replace(
        policy.safe, linear=policy.safe.linear * power, output=policy.safe.output * power, offset=offset
    )
    moved = policy._replace(
        blast=_tilted(policy.blast, _BLAST_SLOPES, blast), safe=_tilted(bent, _SAFE_SLOPES, safe)
    )
    # Only `margin` moves the threshold for a far click.
    change = np.exp(0.04 * margin) * _far_index(policy) / _far_index(moved)
    return moved._replace(far_margins=(float(policy.far_margins[0] * change),))


def move_caution(policy: Policy, numbers: np.ndarray) -> Policy:
    """With few lives, and with the last."""
    shares = np.array(policy.blast_shares) * np.exp([0, 0.25 * numbers[0], 0.6 * numbers[1]])
    margins = np.array(policy.far_margins) * np.exp([0, 0.1 * numbers[2], 0.3 * numbers[3]])
    return policy._replace(blast_shares=tuple(shares.tolist()), far_margins=tuple(margins.tolist()))


class _Diarist(BestChooser):
    """Notes the features of each cell chosen."""

    def __init__(self, policy: Policy) -> None:
        super().__init__(Best(), policy)
        self.rows: list[np.ndarray] = []

    def choose(self, knowledge: Knowledge, standing: Standing, board: Callable[[], Board]) -> Cell:
        cell, player = super().choose(knowledge, standing, board), self.endless_player(knowledge)
        player.appraise(knowledge, cell)
        self.rows.append(player.judge.row.copy())
        return cell


def rate(policy: Policy, numbers: np.ndarray, game: int) -> float:
    """Points for each life, without the luck: both as the unmoved networks expect them of the guesses made."""
    diarist = _Diarist(move_rate(policy, numbers))
    play_with(Game.endless(_DENSITY, FIRST_SEED + game, None), diarist, 30_000)
    rows = np.array(diarist.rows)
    risks = rows[:, FEATURES.index("risk")]
    return float((risks @ np.exp(policy.blast(rows)) + (1 - risks) @ np.exp(policy.safe(rows))) / risks.sum())


def survival(policy: Policy, numbers: np.ndarray, game: int) -> float:
    """The chance, in percent, of never dying. It is estimated from the lives left after the first points."""
    played = Game.endless(_DENSITY, FIRST_SEED + game, 3)
    play_with(played, BestChooser(Best(), move_caution(policy, numbers)), 5000)
    return 100 * (1 - 0.62 ** (played.lives or 0))


def slopes(measure: Measure, policy: Policy, numbers: np.ndarray, games: range) -> list[np.ndarray]:
    """For each game, an estimate of the slope, and then the mean of its two results."""
    rows = []
    for game in games:
        push = np.random.default_rng(game).choice([-1.0, 1.0], len(numbers))
        up, down = (measure(policy, numbers + sign * push, game) for sign in (1, -1))
        rows.append(np.append(push * (up - down) / 2, (up + down) / 2))
    return rows
