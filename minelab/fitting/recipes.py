"""The whole of each fit."""

from functools import partial
from pathlib import Path

import numpy as np

from minelab.clicks import choosing
from minelab.clicks import features as click_features
from minelab.core.interrupts import stoppable
from minelab.fitting import FIRST_SEED, clicks, endless, endless_samples, walled, walled_samples
from minelab.fitting.batches import fit_checkpoints
from minelab.fitting.counters import training as counters
from minelab.fitting.skins import board_training, cell_training
from minelab.fitting.walled_samples import Round
from minelab.jobs.progress import progress_bar
from minelab.strategies.endless.networks import BOLD, FEATURES
from minelab.strategies.endless.player import far_click
from minelab.strategies.network import Provenance
from minelab.strategies.walled import deep_look_ahead, features
from minelab.vision import board_network
from minelab.vision import network as cell_network
from minelab.vision.counter import network as counter
from minelab.vision.weights import save

WALLED_ROUNDS = (
    Round(24_000, least_score=0.85, most_candidates=8, seeds=65),
    *[Round(32_000, least_score=0.93, most_candidates=5, seeds=130)] * 2,
    # Late positions are the cheapest to play out, and hold the most to learn.
    *[Round(100_000, least_score=0.93, most_candidates=5, seeds=130, most_undecided=0.55)] * 2,
)
ENDLESS_ROUNDS = (200, 200, 200, 280, 400, 520, 720, 1000, 1400, 2000, 4000, 6000)  # games
# Each round has its number of seeds, and its learning rate.
CLICKS_ROUNDS = (
    *[(300, 0.005)] * 40,
    *[(800, 0.0035)] * 40,
    *[(1500, 0.0022)] * 40,
    *[(2000, 0.0012)] * 40,
    *[(2000, 0.0005)] * 25,
    *[(2000, 0.0002)] * 10,
)
_METHODS = {
    "clicks": "proximal policy optimisation",
    "walled": "AdamW on a Poisson loss, fitted to rollouts of close candidates in self-play",
    "endless": "Q-learning in self-play",
}


def _provenance(kind: str, scale: float, rounds: int, games: int) -> Provenance:
    command = f"minelab fit {kind} FOLDER" if scale == 1 else f"minelab fit {kind} FOLDER --scale {scale}"
    return Provenance(command, f"{__name__}.fit_{kind}: {_METHODS[kind]}", rounds, games, FIRST_SEED)


@stoppable
def fit_clicks(folder: Path, scale: float = 1.0) -> str:
    """Writes clicks.json, and gives the efficiency in the last round."""
    network, games = clicks.plain_network(), 0
    with (
        fit_checkpoints(folder / "clicks-checkpoints", scale) as checkpoints,
        progress_bar(len(CLICKS_ROUNDS), "rounds", True) as bar,
    ):
        for number, (count, rate) in enumerate(CLICKS_ROUNDS):
            # So many seeds are sure to hold a game that is won.
            seeds = range(FIRST_SEED + games, FIRST_SEED + games + max(round(count * scale), 30))
            one_round = partial(clicks.improved, network, seeds, rate, number)
            network, efficiency = checkpoints.keep(f"network-{number}", one_round)
            games += len(seeds)
            bar.update()
    made = _provenance("clicks", scale, len(CLICKS_ROUNDS), games)
    network.save(folder / f"{choosing.NETWORK}.json", click_features.FEATURES, made)
    return f"In the last round, won games had a mean efficiency of {efficiency:.1%}."


@stoppable
def fit_walled(folder: Path, scale: float = 1.0) -> str:
    """Writes walled.json and walled-deep.json, and says what the second gains."""
    network, samples = walled_samples.plain_network(), []
    with fit_checkpoints(folder / "walled-checkpoints", scale) as checkpoints:
        for number, plan in enumerate(WALLED_ROUNDS):
            samples += checkpoints.play("walled", plan.games, walled_samples.sample, network, plan)
            network = checkpoints.keep(f"network-{number}", partial(walled.fit_shallow, samples))
        made = _provenance("walled", scale, len(WALLED_ROUNDS), checkpoints.games_played)
        network.save(folder / "walled.json", features.FEATURES, made)
        table = walled.tabulate(checkpoints.each("deep", samples, walled_samples.deepen, network))
    walled.fit_deep(table).save(folder / "walled-deep.json", deep_look_ahead.DEEP_FEATURES, made)
    gains = 100 * walled.held_out_gains(table, network)
    return (
        f"On {len(gains):,} positions held out, the deep look-ahead gains "
        f"{gains.mean():.3f} ± {gains.std() / len(gains) ** 0.5:.3f} points a guess."
    )


@stoppable
def fit_endless(folder: Path, scale: float = 1.0) -> str:
    """Writes the four endless-*.json files, and says what they expect to earn."""
    policy, rounds = endless.plain_policy(), []
    with fit_checkpoints(folder / "endless-checkpoints", scale) as checkpoints:
        for number, games in enumerate(ENDLESS_ROUNDS):
            rounds.append(np.concatenate(checkpoints.play("endless", games, endless_samples.sample, policy)))
            # What a guess leaves for later was valued by its own round's policy, so early rounds are dropped.
            rounds = rounds[-endless.ROUNDS_KEPT :]
            policy = checkpoints.keep(f"policy-{number}", partial(endless.improve, policy, rounds))
    made = _provenance("endless", scale, len(ENDLESS_ROUNDS), checkpoints.games_played)
    for name, network in policy._asdict().items():
        network.save(folder / f"endless-{name}.json", FEATURES[name], made)
    return f"It expects {far_click(policy, endless_samples.DENSITY).indices[BOLD]:.0f} points a life."


@stoppable
def fit_skins(folder: Path, scale: float = 1.0) -> str:
    """Writes cell_weights.npz and board_weights.npz, and says how well the first network reads."""
    skins, rounds = round(cell_training.SKINS * scale), max(1, round(board_training.ROUNDS * scale))
    with fit_checkpoints(folder / "skins-checkpoints", scale) as checkpoints:
        cell_layers, right = cell_training.train(skins, checkpoints)
        made_by = f"minelab fit skins, on {skins:,} skins that minelab draws"
        save(cell_layers, folder / cell_network.WEIGHTS.name, made_by)
        board_layers = board_training.train(rounds, cell_layers, checkpoints)
    made_by = f"minelab fit skins, on {rounds:,} rounds of scenes that minelab draws"
    save(board_layers, folder / board_network.WEIGHTS.name, made_by)
    return f"In skins that it has not seen, the cell network names {right:.1%} of the digits rightly."


@stoppable
def fit_counters(folder: Path, scale: float = 1.0) -> str:
    """Writes counter.npz, and says how well it reads."""
    count = round(counters.LINES * scale)
    with fit_checkpoints(folder / "counters-checkpoints", scale) as checkpoints:
        layers, right = counters.train(count, checkpoints)
    made_by = (
        f"minelab fit counters, on {count:,} lines that minelab draws from the seeds {FIRST_SEED} and up"
    )
    save(layers, folder / counter.WEIGHTS.name, made_by)
    return f"In lines that it has not seen, it names {right:.1%} of the symbols rightly."
