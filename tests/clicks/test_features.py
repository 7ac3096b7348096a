"""The clicks that the network is offered, and their features, against plain counting."""

import math

import numpy as np
import pytest
from scipy.special import expit

import minelab as ml
from minelab.cells import WALL
from minelab.clicks import choosing
from minelab.clicks.estimates import FLAGGED, MINED, OPENED, SAFE, UNSURE
from minelab.clicks.features import FEATURES, describe_clicks
from minelab.clicks.problem import area_of
from minelab.game.units import Units

GRIDS = ["square", "torus", "hex", "knight"]


def described(game, states, risks=None):
    """Return each click's features by name, given the state of each cell."""
    plane = game.plane
    area = area_of(np.flatnonzero(plane.blank() != WALL), plane.links, plane.stride)
    cells = [None, *map(plane.cell, area.cells[1:].tolist())]
    codes = np.array([states.get(cell, 0) for cell in cells], np.uint8)
    places, rows = describe_clicks(
        area.near, codes, np.array([(risks or {}).get(cell, 0.0) for cell in cells])
    )
    return {
        cells[place]: dict(zip(FEATURES, row, strict=True)) for place, row in zip(places, rows, strict=True)
    }


def decided_position(seed, grid):
    """Return a game in progress, its 3BV units, and the states of a player who has decided every cell."""
    rng = np.random.default_rng(seed)
    mined = rng.random((6, 8)) < 0.22
    game = ml.Game.from_layout(mined, grid=grid, auto_flags=False)
    for y, x in np.argwhere(rng.random(mined.shape) < 0.3).tolist():
        (game.flag if mined[y, x] else game.reveal)((x, y))
    board = game.board
    states = dict.fromkeys(board.find("012345678"), OPENED) | dict.fromkeys(board.find("F"), FLAGGED)
    states |= {(x, y): MINED if mined[y, x] else SAFE for x, y in board.find(".")}
    return game, Units(mined, grid), states


def plain_outlook(board, units, states):
    """Forecast a decided position straight from the definitions. Return each quantity as a dict by cell."""
    near = {cell: board.neighbours(cell) for cell in states}
    zero = {(x, y): int(states[x, y] == SAFE and units.zeros[y, x]) for x, y in states}
    lone = {(x, y): int(states[x, y] == SAFE and units.lone[y, x]) for x, y in states}
    worth = {cell: lone[cell] - (states[cell] == MINED) for cell in states}
    chords = [c for c in states if states[c] in (OPENED, SAFE) and SAFE in map(states.get, near[c])]
    chance, margin = dict.fromkeys(states, 0.0), dict.fromkeys(states, 0.0)

    def untouched(cell, but=None):
        return math.prod(1 - chance[other] for other in near[cell] if other != but)

    for _ in range(4):
        for cell in chords:
            gain = sum(worth[other] * untouched(other, but=cell) for other in near[cell])
            entry = untouched(cell) * (states[cell] == SAFE and not lone[cell])
            margin[cell] = max(map(zero.get, near[cell])) + gain - entry - 1
        for cell in chords:
            chance[cell] = (chance[cell] + (1 - zero[cell]) * expit(3 * margin[cell])) / 2

    def means(values):
        return {cell: sum(map(values.get, near[cell])) / 8 for cell in states}

    outlook = {"chance": chance, "margin": margin, "untouched": {cell: untouched(cell) for cell in states}}
    outlook |= {"worth": {cell: worth[cell] * untouched(cell) for cell in states}}
    return outlook | {"near_chance": means(chance), "far_lone": means(means(lone))}


@pytest.mark.parametrize("grid", GRIDS)
def test_the_outlook_of_a_click_equals_a_plain_forecast(grid):
    chords = 0
    for seed in range(6):
        game, units, states = decided_position(seed, grid)
        outlook = plain_outlook(game.board, units, states)
        for cell, row in described(game, states).items():
            touched = game.board.neighbours(cell) if states[cell] == OPENED else [cell]
            opened = [other for other in touched if states[other] == SAFE]
            parts = {
                "clicked": [cell],
                "opened": opened,
                "cleared": [(x, y) for x, y in opened if units.lone[y, x]],
                "flagged": [other for other in touched if states[other] == MINED],
            }
            expected = {
                f"outlook_{part}_{name}": sum(map(values.get, cells))
                for part, cells in parts.items()
                for name, values in outlook.items()
            }
            assert {name: row[name] for name in expected} == pytest.approx(expected, abs=1e-9)
            chords += states[cell] == OPENED
    assert chords > 10


def test_a_telling_cell_has_the_outlook_of_the_unsure_cells_beside_it():
    states = {(0, 0): UNSURE, (1, 0): SAFE, (2, 0): UNSURE, (3, 0): FLAGGED}
    row = described(ml.Game(4, 1, 2), states, {(0, 0): -0.25, (2, 0): -0.5})[1, 0]
    assert row["outlook_clicked_asked_doubt"] == (0.25 * 0.75 + 0.5 * 0.5) / 2
    assert row["outlook_clicked_asked_zero"] == (0.75 + 0) / 2


@pytest.mark.parametrize("grid", GRIDS)
def test_a_profit_is_exact_where_every_cell_is_decided(grid):
    chords = 0
    for seed in range(15):
        game, units, states = decided_position(seed, grid)
        board = game.board
        found = described(game, states)
        for cell, state in states.items():
            touched = board.neighbours(cell) if state == OPENED else [cell] * (state == SAFE)
            opened = [(y, x) for x, y in touched if states[x, y] == SAFE]
            flags = sum(states[other] == MINED for other in touched)
            cleared = sum(units.lone[at] for at in opened) + any(units.zeros[at] for at in opened)
            if cell in found:
                row = found[cell]
                assert (row["profit"], row["cells"], row["new_flags"]) == (
                    cleared - flags - 1,
                    len(opened),
                    flags,
                )
                assert opened and not row["telling"]
                chords += state == OPENED
            else:
                assert not opened or (state == OPENED and cleared - flags - 1 <= -2)
    assert chords > 20


def test_no_chord_is_offered_beside_an_undecided_cell():
    states = {(0, 0): UNSURE, (1, 0): OPENED, (2, 0): SAFE, (3, 0): OPENED, (4, 0): SAFE, (5, 0): UNSURE}
    found = described(ml.Game(6, 1, 2), states, {(0, 0): 0.5, (5, 0): -0.25})
    assert set(found) == {(2, 0), (3, 0), (4, 0)}
    # The last safe cell is a zero, and so proves its neighbour safe, three times in four.
    assert (found[4, 0]["zeros"], found[4, 0]["progress"], found[2, 0]["telling"]) == (0.75, 0.75, 0)


def test_looking_further_from_the_safe_cells_changes_no_click(monkeypatch):
    def boards():
        game = ml.Game(30, 16, 99, seed=2, no_guess=True, auto_flags=False)
        session = ml.Session(game, player=ml.Player(clicks="fewest"))
        return [session.step().after for _ in range(60)]

    near = boards()
    plane = ml.Game(30, 16, 99).plane
    whole = area_of(np.flatnonzero(plane.blank() != WALL), plane.links, plane.stride)
    monkeypatch.setattr(choosing, "_area_around", lambda *_: whole)
    assert boards() == near
