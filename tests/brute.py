"""Slow, obvious versions of what the kernels do, and random boards to try them on."""

import itertools
import random
from functools import cache

import numpy as np
from scipy import ndimage

import minelab as ml


def around(cell):
    x, y = cell
    return [(x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]


def layouts(board, clues=None, use_total=True):
    """The hidden cells that matter, and each set of mines among them that fits the clues."""
    clues = board.find("012345678") if clues is None else list(clues)
    total = board.mines if use_total else None
    covered = {o for c in clues for o in around(c) if board.holds(o) and board[o] in ".F"}
    hidden = sorted(board.find(".F") if total is not None else covered)
    needs = [int(board[c]) - sum(board.holds(o) and board[o] == "*" for o in around(c)) for c in clues]
    bits = (np.arange(1 << len(hidden))[:, None] >> np.arange(len(hidden))) & 1
    if total is not None:
        bits = bits[bits.sum(axis=1) == total - len(board.find("*"))]
    for clue, need in zip(clues, needs, strict=True):
        bits = bits[bits[:, [i for i, cell in enumerate(hidden) if cell in around(clue)]].sum(axis=1) == need]
    return hidden, bits


def risks(board):
    """Each hidden cell's probability, or None if the board is impossible."""
    hidden, bits = layouts(board)
    if not len(bits):
        return None
    weights = (board.density / (1 - board.density) if board.endless else 1.0) ** bits.sum(axis=1)
    found = {}
    for cell, column in zip(hidden, bits.T, strict=True):
        found[cell] = float(column[0]) if column.min() == column.max() else weights @ column / weights.sum()
    return found


def wins(board):
    """For each hidden cell, the layouts won by opening it and then playing perfectly; and all the layouts."""
    hidden, bits = layouts(board)
    beside = np.array([[a in around(b) for a in hidden] for b in hidden])
    shows = np.where(bits, -1, bits @ beside).tolist()

    def after(layouts, i):
        groups = [
            tuple(n for n in layouts if shows[n][i] == v) for v in {shows[n][i] for n in layouts} - {-1}
        ]
        return 0 if groups == [layouts] else sum(map(best, groups))

    @cache
    def best(layouts):
        return max(1, *(after(layouts, i) for i in range(len(hidden))))

    return {cell: after(tuple(range(len(bits))), i) for i, cell in enumerate(hidden)}, len(bits)


def numbers(mined):
    return ndimage.convolve(mined.astype(int), np.ones((3, 3), int), mode="constant") - mined


def shown(mined, opened, **rules):
    """The board that shows the safe cells of a mask."""
    return ml.Board(np.where(opened & ~mined, numbers(mined), 10), **(rules or {"mines": int(mined.sum())}))


def small_board(seed):
    """A board with at most 14 hidden cells that matter. About one in four is impossible."""
    rng = random.Random(seed)
    for _ in itertools.count():
        endless = rng.random() < 0.3
        width, height = rng.randint(1, 7), rng.randint(1, 6)
        density, opened = rng.uniform(0.1, 0.6), rng.uniform(0.2, 0.9)
        mined = np.array([[rng.random() < density for _ in range(width + 2)] for _ in range(height + 2)])
        if not endless:
            mined = np.pad(mined[1:-1, 1:-1], 1)
        counts = numbers(mined)
        rows = []
        for y in range(1, height + 1):
            row = ""
            for x in range(1, width + 1):
                if mined[y, x]:
                    row += rng.choice("....F**")
                elif rng.random() < opened:
                    slip = rng.choice([-1, 1]) if rng.random() < 0.03 else 0
                    row += rng.choice(9 * str(min(max(counts[y, x] + slip, 0), 8)) + "+")
                else:
                    row += rng.choice(".....F")
            rows.append(row)
        total = max(int(mined.sum()) + rng.choice([0, 0, 0, 0, 1, -1, 2]), 0)
        rules = f"# density: {density:.2f}" if endless else f"# mines: {total}"
        origin = f"# origin: {rng.choice([0, -3, 29])} {rng.choice([0, -2, 62])}"
        board = ml.Board.from_text("\n".join([rules, origin, *rows]))
        beside = {o for c in board.find("012345678") for o in around(c) if endless and board[o] in ".F"}
        if len(beside if endless else board.find(".F")) <= 14:
            return board
