"""This kernel lists the clicks that a player can safely make, and describes each by features. It sees no mine.

A click opens a safe cell, or chords on a number whose neighbours are all decided. Most features say how a click
changes the premiums around it, since those are the chords that it spoils or prepares.
"""

import numpy as np

from minelab.cells import MOST_NEIGHBOURS
from minelab.clicks.estimates import (
    ASKED,
    CHANGE,
    DEMAND,
    HOPELESS,
    IS_LISTED,
    IS_NEW,
    LONE,
    MINED,
    OPENED,
    PREMIUM,
    PROGRESS,
    SAFE,
    SUPPLY,
    TELLS,
    UNSURE,
    UNSURE_NEAR,
    YIELD,
    ZERO,
    estimate,
    risk_of,
)
from minelab.clicks.outlook import OUTLOOK_SUMS, outlook_of, sum_outlook
from minelab.kernels.jit import i64, inline, kernel, subroutine
from minelab.strategies.network import feature_names, feature_row

# Nearby chords are summed up in seven classes. A chord is `ready` if all its neighbours are decided.
_OF_READY = ("best_before", "best_after", "gained", "lost")
_OF_WAITING = (*_OF_READY, "best_soon", "lost_soon", "lost_unasked")
_READY_WIDTH, _WAITING_WIDTH = len(_OF_READY), len(_OF_WAITING)
_ROW = feature_row(
    *((name, feature_row(*_OF_READY)) for name in ("open_ready", "new_ready", "safe_ready")),
    *((name, feature_row(*_OF_WAITING)) for name in ("open", "new", "safe", "unsure")),
    "is_chord",
    "new_flags",
    "cells",
    "lone",  # This is the expected number of lone numbers among the cells that the click opens.
    "zeros",
    "likeliest_zero",
    "profit",  # This is the expected 3BV, less the clicks.
    "telling",  # This counts the cells whose numbers are not known in advance.
    "is_telling",
    "decisive",  # This sums their chances of deciding all their neighbours.
    "most_decisive",
    "unsure_near",
    "unseen_near",
    "doubt_near",
    "unsure_by_flags",
    "flag_reuse",
    "least_flag_reuse",
    "idle_flags",
    "contested",  # This sums the premiums of other chords that would open the same cells.
    "uncontested",
    "progress",  # This sums their chances of proving a safe cell with one other clue, or alone.
    "most_progress",
    "expected_safe",
    "demand",  # This sums the worth of the chords that wait for the unsure cells beside them.
    "most_demand",
    "likely_demand",
    "sole_supply",  # This counts the unsure cells beside them that no other safe cell could tell of.
    "other_supply",
    "other_progress",  # This is the best chance of progress among those other safe cells.
    "waiting",
    "telling_waiting",
    ("outlook", OUTLOOK_SUMS),
)
FEATURES = feature_names(_ROW)
_WIDTH = len(FEATURES)
_OUTLOOK_START = _WIDTH - len(feature_names(OUTLOOK_SUMS))


@kernel
def describe_clicks(near: np.ndarray, states: np.ndarray, risks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the cells to click, and a row of FEATURES for each.

    The arguments are indexed by an Area. An unsure cell that touches no clue has its risk with a minus sign.
    """
    facts = estimate(near, states, risks)
    cells, count, waiting, telling = np.empty(len(states), np.int64), 0, 0, 0.0
    for cell, state in enumerate(states):
        cells[count] = cell
        count += state == SAFE or (
            state == OPENED and facts[cell, PREMIUM] > HOPELESS and not facts[cell, UNSURE_NEAR]
        )
        waiting += state == SAFE
        telling += facts[cell, TELLS]
    features, changed = np.zeros((count, _WIDTH)), np.empty((MOST_NEIGHBOURS + 1) ** 2 + 1, np.int64)
    rows, outlook = features.reshape(-1).view(_ROW), outlook_of(near, states, risks, facts)
    for number in range(count):
        _describe(near, states, risks, facts, cells[number], rows[number], features[number], changed)
        sum_outlook(near, states, facts, outlook, cells[number], features[number][_OUTLOOK_START:])
        rows[number].waiting, rows[number].telling_waiting = np.log(waiting), min(telling, 4.0)
    return cells[:count], features


@subroutine
def _describe(
    near: np.ndarray,
    states: np.ndarray,
    risks: np.ndarray,
    facts: np.ndarray,
    click: int,
    row: np.record,
    flat: np.ndarray,
    changed: np.ndarray,
) -> None:
    """Fill in the features of one click. `row` and `flat` are two views of them."""
    is_chord, count = states[click] == OPENED, 0
    for side in range(MOST_NEIGHBOURS if is_chord else 1):
        cell = i64(near[click, side]) if is_chord else click
        if states[cell] < MINED:
            continue
        if states[cell] == SAFE:
            _add_opened(near, states, risks, facts, cell, click, row)
        for far_side in range(-1, MOST_NEIGHBOURS):
            other = cell if far_side < 0 else i64(near[cell, far_side])
            if far_side < 0:
                facts[other, CHANGE] += 1 - facts[cell, LONE]
                facts[other, IS_NEW] = 1
            else:
                facts[other, CHANGE] += 1.0 if states[cell] == MINED else -facts[cell, LONE]
                facts[other, ASKED] += facts[cell, TELLS]
            changed[count] = other
            count += not facts[other, IS_LISTED]
            facts[other, IS_LISTED] = 1
    for side in range(MOST_NEIGHBOURS * is_chord):
        if states[near[click, side]] == MINED:
            _add_flag(near, states, risks, facts, i64(near[click, side]), click, row)
    for cell in changed[:count]:
        if facts[cell, PREMIUM] > -np.inf and not (is_chord and cell == click):
            _add_nearby_chord(near, states, risks, facts, cell, flat)
        if states[cell] == UNSURE and facts[cell, ASKED]:
            _add_asked(near, facts, cell, row)
    for cell in changed[:count]:
        facts[cell, CHANGE] = facts[cell, ASKED] = facts[cell, IS_NEW] = facts[cell, IS_LISTED] = 0
    row.likely_demand = row.demand * row.most_progress
    row.is_chord, row.is_telling = is_chord, row.telling > 0
    row.profit = row.lone + row.likeliest_zero - row.new_flags - 1


@inline
def _add_opened(
    near: np.ndarray,
    states: np.ndarray,
    risks: np.ndarray,
    facts: np.ndarray,
    cell: int,
    click: int,
    row: np.record,
) -> None:
    row.cells += 1
    row.lone += facts[cell, LONE]
    row.zeros += facts[cell, ZERO]
    row.likeliest_zero = max(row.likeliest_zero, facts[cell, ZERO])
    all_safe, all_mined, unseen, doubt, rival = 1.0, 1.0, 0, 0.0, 0.0
    for side in range(MOST_NEIGHBOURS):
        other = i64(near[cell, side])
        if states[other] == UNSURE:
            risk = abs(risks[other])
            all_safe, all_mined, doubt = all_safe * (1 - risk), all_mined * risk, doubt + risk * (1 - risk)
            unseen += risks[other] < 0
        if other != click:
            rival = max(rival, (facts[other, PREMIUM] - HOPELESS) * (1 - risk_of(states, risks, other)))
    row.contested += facts[cell, LONE] * rival
    row.uncontested += facts[cell, LONE] * max(0.0, min(1.0, -HOPELESS - rival))
    if facts[cell, TELLS]:
        row.telling += 1
        row.decisive += all_safe + all_mined
        row.most_decisive = max(row.most_decisive, all_safe + all_mined)
        row.unsure_near += np.sqrt(facts[cell, UNSURE_NEAR])
        row.unseen_near += np.sqrt(unseen)
        row.doubt_near += doubt
        row.progress += facts[cell, PROGRESS]
        row.most_progress = max(row.most_progress, facts[cell, PROGRESS])
        row.expected_safe += facts[cell, YIELD]


@inline
def _add_asked(near: np.ndarray, facts: np.ndarray, unsure: int, row: np.record) -> None:
    others = facts[unsure, SUPPLY] - facts[unsure, ASKED]
    row.demand += facts[unsure, DEMAND]
    row.most_demand = max(row.most_demand, facts[unsure, DEMAND])
    row.sole_supply += others == 0
    row.other_supply += np.sqrt(others)
    row.other_progress = max(row.other_progress, _progress_without_click(near, facts, unsure))


@inline
def _progress_without_click(near: np.ndarray, facts: np.ndarray, unsure: int) -> float:
    """Return the best chance of progress among the safe cells beside this one that the click leaves closed."""
    best = 0.0
    for side in range(MOST_NEIGHBOURS):
        other = near[unsure, side]
        best = max(best, (facts[other, PROGRESS] + 0.2 * facts[other, TELLS]) * (1 - facts[other, IS_NEW]))
    return best


@inline
def _add_flag(
    near: np.ndarray,
    states: np.ndarray,
    risks: np.ndarray,
    facts: np.ndarray,
    mine: int,
    click: int,
    row: np.record,
) -> None:
    reuse = 0.0
    for side in range(MOST_NEIGHBOURS):
        other = i64(near[mine, side])
        row.unsure_by_flags += states[other] == UNSURE
        if other != click:
            after = facts[other, PREMIUM] + facts[other, CHANGE]
            reuse = max(reuse, (after - HOPELESS) * (1 - risk_of(states, risks, other)))
    row.least_flag_reuse = min(row.least_flag_reuse, reuse) if row.new_flags else reuse
    row.new_flags += 1
    row.flag_reuse += reuse
    row.idle_flags += max(0.0, min(1.0, -HOPELESS - reuse))


@inline
def _add_nearby_chord(
    near: np.ndarray, states: np.ndarray, risks: np.ndarray, facts: np.ndarray, cell: int, flat: np.ndarray
) -> None:
    kind = 1 if facts[cell, IS_NEW] else 0 if states[cell] == OPENED else 2
    kind = 6 if states[cell] == UNSURE else kind + 3 * (facts[cell, UNSURE_NEAR] > 0)
    chance = max(0.0, 1 - risk_of(states, risks, cell) - facts[cell, ZERO])
    before = max(0.0, facts[cell, PREMIUM] - HOPELESS)
    after = max(0.0, facts[cell, PREMIUM] + facts[cell, CHANGE] - HOPELESS)
    change = chance * (after * after - before * before) / 4
    at = min(kind, 3) * _READY_WIDTH + max(kind - 3, 0) * _WAITING_WIDTH
    flat[at], flat[at + 1] = max(flat[at], chance * before), max(flat[at + 1], chance * after)
    flat[at + 2 + (change < 0)] += abs(change)
    if kind < 3:
        return
    # A chord that waits for few cells will be ready soon. It may be so even if this click is put off.
    soon, unasked = chance * 0.6 ** facts[cell, UNSURE_NEAR], 0.0
    flat[at + 4] = max(flat[at + 4], soon * after)
    if change < 0:
        for side in range(MOST_NEIGHBOURS):
            if states[near[cell, side]] == UNSURE and facts[near[cell, side], SUPPLY]:
                unasked += _progress_without_click(near, facts, i64(near[cell, side]))
        flat[at + 5] -= soon * change
        flat[at + 6] -= change * unasked / max(1.0, facts[cell, UNSURE_NEAR])
