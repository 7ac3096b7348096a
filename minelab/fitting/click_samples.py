"""Plays Expert games with a policy that draws each click by the network's scores, and rates those clicks.

Each layout is played several times. In each game, the cost of a click and its flags is shared among the cells that it
opens. A click's *advantage* is how much less its game paid for the hidden cells nearby than the other games did.
Cells that are far away or open already are left out, because they add only noise.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
import scipy.linalg  # noqa: F401 (Numba's products use SciPy's BLAS, which must be loaded to be limited)
from threadpoolctl import threadpool_limits

from minelab.cells import FLAG, WALL
from minelab.clicks.choosing import risks_in, states_in
from minelab.clicks.estimates import FLAGGED, MINED, OPENED
from minelab.clicks.features import FEATURES, describe_clicks
from minelab.clicks.problem import Area, area_of
from minelab.game.game import Game
from minelab.game.rules import SAFE_OPENED, World, begin_opening, spread
from minelab.game.units import Units
from minelab.jobs.threads import thread_map
from minelab.kernels.jit import i64, inline, kernel, subkernel
from minelab.playing.fast import play
from minelab.playing.many_kernel import known_of
from minelab.solver.counting.risks import count_whole
from minelab.solver.state.arrays import UNDECIDED, learn
from minelab.strategies.network import Network

CHOICES = 6  # The policy draws one of this many clicks, which have the highest scores.
GAMES_A_LAYOUT = 8
_WIDTH, _HEIGHT, _MINES = 30, 16, 99
_FEATURE_COUNT = len(FEATURES)
_UNLIKELY = 4.0  # A click that scores this far below the best is hardly ever drawn.
# A cell counts fully up to the first distance from a likely click, and not at all from the second.
_FULL_WEIGHT, _NO_WEIGHT = 2.0, 4.5
# Each cell that a click opens has this many shares of its cost. A lone number has one share more, so it bears most.
_LEAST_SHARE = 0.05


class Samples(NamedTuple):
    """Each array but the last has a row for each decision that was in doubt.

    The click that was made is the first choice.
    """

    features: np.ndarray  # [decision, choice, feature]
    is_real: np.ndarray  # A decision may have fewer clicks than CHOICES.
    scores: np.ndarray
    advantages: np.ndarray
    efficiencies: np.ndarray  # This has an entry for each game.


class _Played(NamedTuple):
    """A _Played describes one game. Its first four arrays have a row for each step that had several likely clicks."""

    features: np.ndarray
    scores: np.ndarray
    places: np.ndarray
    steps: np.ndarray
    costs: np.ndarray  # Each step makes one click and its flags. The steps are numbered from 1.
    opened_at: np.ndarray  # Each cell of the area has the step that opened it. A mine has 0.


def sample(network: Network, seeds: range) -> Samples:
    """Play the layouts of these seeds that `safest` wins, with its guesses."""
    network = Network(*(np.asarray(array, np.float32) for array in network))
    parts: list[Samples] = []
    with threadpool_limits(1, "blas"):  # Every core has a game already, so more threads would only compete.
        thread_map(lambda seed: list(_games_on(network, seed)), seeds, parts.extend)
    return Samples(*map(np.concatenate, zip(*parts, strict=True)))


def _games_on(network: Network, seed: int) -> Iterator[Samples]:
    source = Game(_WIDTH, _HEIGHT, _MINES, seed)
    if not (outcome := play(source, "safest")).won:
        return
    area, weights = _geometry()
    guesses, rng = np.array(source.plane.indices(outcome.guesses)), np.random.default_rng(seed)
    layout, bbbv, games = source.layout(), source.bbbv, []
    shares = np.append(0, Units(layout, "square").lone) + _LEAST_SHARE
    for _ in range(GAMES_A_LAYOUT):
        noise = rng.gumbel(size=(len(area.cells), CHOICES))
        games.append(_play(Game.from_layout(layout).world, area, guesses, network, noise))
    paid = np.array([_costs_of_cells(game, shares) for game in games])
    saved = (paid.mean(axis=0) - paid) * GAMES_A_LAYOUT / (GAMES_A_LAYOUT - 1)
    for game, by_cell in zip(games, saved.astype(np.float32), strict=True):
        # The part of the board must not depend on the draw, or the policy would learn to click where it was lucky.
        is_likely = game.scores > game.scores.max(axis=1, keepdims=True) - _UNLIKELY
        is_hidden = game.opened_at >= game.steps[:, None]
        advantages = (weights[game.places * is_likely].max(axis=1) * is_hidden) @ by_cell
        is_real, efficiency = np.isfinite(game.scores), bbbv / game.costs.sum(keepdims=True)
        yield Samples(game.features, is_real, np.where(is_real, game.scores, 0), advantages, efficiency)


def _costs_of_cells(game: _Played, shares: np.ndarray) -> np.ndarray:
    """Divide the cost of each step among the cells that it opened, in proportion to their shares."""
    return shares * (game.costs / np.bincount(game.opened_at, shares))[game.opened_at]


@cache
def _geometry() -> tuple[Area, np.ndarray]:
    """Return the whole board as an area, and how much each cell counts for a decision at each other."""
    plane = Game(_WIDTH, _HEIGHT, _MINES).plane
    area = area_of(np.flatnonzero(plane.blank() != WALL), plane.links, plane.stride)
    xs, ys = plane.coordinates(area.cells)
    distances = np.hypot(xs - xs[:, None], ys - ys[:, None])
    distances[0] = np.inf
    return area, np.interp(distances, (_FULL_WEIGHT, _NO_WEIGHT), (1, 0)).astype(np.float32)


@kernel
def _play(world: World, area: Area, guesses: np.ndarray, network: Network, noise: np.ndarray) -> _Played:
    """Win one game."""
    known, size = known_of(world, i64(_MINES)), len(area.cells)
    features, scores = (
        np.empty((size, CHOICES, _FEATURE_COUNT), np.float32),
        np.full((size, CHOICES), -np.inf),
    )
    places, steps = np.zeros((size, CHOICES), np.int64), np.zeros(size, np.int64)
    costs, opened_at, step, doubts, guessed, learnt = np.zeros(size), np.zeros(size, np.int64), 0, 0, 0, 0
    while world.tally[SAFE_OPENED] < _WIDTH * _HEIGHT - _MINES:
        step += 1
        interior_risk = count_whole(known)[1] if known.tally[UNDECIDED] else 0.0
        states, risks = states_in(known, area), risks_in(known, area, interior_risk)
        for place in range(1, size):
            if world.shown[area.cells[place]] == FLAG:
                states[place] = FLAGGED
        cells, rows = describe_clicks(area.near, states, risks)
        if len(cells):
            values = _scores(network, rows)
            best = np.argsort(-values)[:CHOICES]
            is_in_doubt = len(best) > 1 and values[best[1]] > values[best[0]] - _UNLIKELY
            drawn = np.argmax(values[best] + noise[step, : len(best)])
            best[0], best[drawn] = best[drawn], best[0]
            place = cells[best[0]]
            if is_in_doubt:
                features[doubts], steps[doubts] = 0, step
                for choice, number in enumerate(best):
                    scores[doubts, choice], places[doubts, choice] = values[number], cells[number]
                    for feature in range(_FEATURE_COUNT):
                        features[doubts, choice, feature] = rows[number, feature]
                doubts += 1
        else:
            # Where counting gave up, every guess may have been made. Any safe cell then serves.
            while guessed < len(guesses) and world.shown[guesses[guessed]] <= 8:
                guessed += 1
            place = _place_to_guess(world, area, guesses[guessed] if guessed < len(guesses) else i64(-1))
        costs[step] = _click(world, area, states, place)
        while learnt < world.opened[0]:
            learnt += 1
            cell = i64(world.opened[learnt])
            learn(known, cell, i64(world.shown[cell]))
            opened_at[np.searchsorted(area.cells, cell)] = step
    return _Played(
        features[:doubts].copy(),
        scores[:doubts],
        places[:doubts],
        steps[:doubts],
        costs[: step + 1],
        opened_at,
    )


@subkernel
def _click(world: World, area: Area, states: np.ndarray, place: int) -> int:
    """Open a cell, or chord on it after placing the flags that it lacks. Return the number of clicks."""
    clicks = 1
    begin_opening(world, area.cells[place])
    for other in area.near[place]:
        if states[place] == OPENED and states[other] == MINED:
            world.shown[area.cells[other]] = FLAG
            clicks += 1
        elif states[place] == OPENED and states[other] > MINED:
            begin_opening(world, area.cells[other])
    spread(world)
    return clicks


@inline
def _place_to_guess(world: World, area: Area, wanted: int) -> int:
    for place in range(1, len(area.cells)):
        cell = area.cells[place]
        if cell == wanted or (wanted < 0 and world.shown[cell] > 8 and not world.mined[cell]):
            return place
    return 0


@kernel
def _scores(network: Network, rows: np.ndarray) -> np.ndarray:
    """Compute `network(rows)` without its offset, inside a kernel. The weights must be 32-bit floats."""
    inputs = np.empty(rows.shape, np.float32)
    for number in range(len(rows)):
        for feature in range(_FEATURE_COUNT):
            value = np.float32(rows[number, feature])
            inputs[number, feature] = min(max(value, network.low[feature]), network.high[feature])
    active = np.dot(inputs, network.hidden)
    for number in range(len(rows)):
        for unit in range(len(network.bias)):
            active[number, unit] = max(active[number, unit] + network.bias[unit], np.float32(0))
    return np.dot(inputs, network.linear) + np.dot(active, network.output)
