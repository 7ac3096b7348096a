from collections import Counter
from functools import cache

import brute
import numpy as np
from endless_knowledge import frontier, weighed

import minelab as ml
from minelab.cells import HIDDEN, MINE
from minelab.strategies.endless.layouts import _HALF, LAYOUTS
from minelab.strategies.endless.networks import FEATURES
from minelab.strategies.endless.player import EndlessPlayer, fitted_policy
from minelab.strategies.endless.window import SIDE


def chance_of_mine(knowledge, cell):
    return knowledge.risk(cell) if knowledge.code(cell) == HIDDEN else knowledge.code(cell) == MINE


def untouched_within_reach(deep_mines, window, untouched):
    """By patches, each of which counts for the untouched share of a 5x5 square: after 0, 1, 2 and 3 steps."""

    @cache
    def share(patch):
        square = ml.Region(window.x + 4 * patch[0] - 1, window.y + 4 * patch[1] - 1, 5, 5)
        inside = [(x, y) for x, y in square.cells() if 0 <= x - window.x < SIDE and 0 <= y - window.y < SIDE]
        return np.mean([cell in untouched for cell in inside])

    patches = {((x - window.x) // 4, (y - window.y) // 4) for x, y in deep_mines}
    for _ in range(4):
        yield sum(map(share, patches))
        for dx, dy in ((1, 0), (0, 1)):
            patches = {(x + i * dx, y + i * dy) for x, y in patches for i in (-1, 0, 1)}
            patches = {p for p in patches if min(p) >= 0 and max(p) < SIDE // 4 and share(p) > 0.3}


def one_layout_at_a_time(board, start, dice):
    """The means of the counting features, from blasts that are followed cell by cell."""
    before, after, totals = weighed(board), weighed(board, start), Counter()
    window = ml.Region(start[0] // 8 * 8 - 16, start[1] // 8 * 8 - 16, SIDE, SIDE)
    cells, inner = list(window.cells()), set(window.grown(-1).cells())
    risks = [chance_of_mine(after if cell in inner else before, cell) for cell in cells]
    known = {cell for cell in cells if before.code(cell) == MINE}
    untouched = {
        cell
        for cell in cells
        if before.code(cell) == HIDDEN and all(before.code(other) > 8 for other in brute.around(cell))
    }
    deep = {cell for cell in untouched if untouched >= set(brute.around(cell)) & set(cells)}
    for draw in (0, 1):
        words = [int(dice[int(risk * LAYOUTS + _HALF), draw * SIDE + i]) for i, risk in enumerate(risks)]
        for layout in range(LAYOUTS):
            mines = {cell for cell, word in zip(cells, words, strict=True) if word >> layout & 1}
            lit, waiting = {start}, [start]
            while waiting:
                new = set(brute.around(waiting.pop())) - lit
                lit |= new
                waiting += new & mines & inner - deep
            exploded = lit & mines - {start}
            totals["known_mines"] += len(exploded & known)
            totals["frontier_mines"] += len(exploded - known - untouched)
            totals["untouched_opened"] += len((lit - mines - {start}) & untouched)
            totals["escapes"] += len(exploded - inner)
            totals["deep"] += len(exploded & deep)
            for name, least in (("one", 1), ("two", 2), ("four", 4), ("eight", 8)):
                totals[f"{name}_deep"] += len(exploded & deep) >= least
            for steps, ground in enumerate(untouched_within_reach(exploded & deep, window, untouched)):
                totals[f"reach_{steps}"] += ground
    return {name: total / (2 * LAYOUTS) for name, total in totals.items()}


def test_blasts_on_all_layouts_at_once_agree_with_one_at_a_time():
    rng, seen = np.random.default_rng(0), Counter()
    for seed in range(3):
        game = ml.Game.endless(seed=seed, lives=None)
        ml.play(game, "safest", 1500)
        board = ml.play(game, ml.Player(allow_guess=False)).board
        knowledge, player = weighed(board), EndlessPlayer(fitted_policy(), board.density, True, True)
        player.choose(knowledge, board.standing)
        for cell in map(tuple, rng.choice(frontier(knowledge), 3).tolist()):
            row = dict(zip(FEATURES["mine"], player.appraise(knowledge, cell).mine_row, strict=True))
            means = one_layout_at_a_time(board, cell, player.views.wide.layouts.random_words)
            np.testing.assert_allclose([row[f"blast_{name}"] ** 2 for name in means], [*means.values()])
            seen += means
    assert len(seen) == 13


def test_dice_give_each_risk_its_share_of_the_layouts():
    dice = EndlessPlayer(fitted_policy(), 0.31, True, True).views.wide.layouts.random_words
    assert (np.bitwise_count(dice.view(np.uint64)).T == np.arange(LAYOUTS + 1)).all()
