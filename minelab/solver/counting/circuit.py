"""These kernels build the arithmetic circuit that counts layouts: its states, and which two make a third.

A *table* lists the states of some zones. A *state* gives the number of mines that those zones put around each
clue that they cover only in part. It is packed into *slots* of four bits, one for each clue.

Each zone starts as a table of its own. A *plan* joins the tables two at a time until one is left. With Z
zones, they are the tables 0 to Z-1, and row i of the plan makes table Z+i.
"""

import numpy as np

from minelab.kernels.jit import LIMIT, SPENT, i64, inline, subroutine
from minelab.kernels.records import record
from minelab.solver.state.arrays import DONE, IMPOSSIBLE, TOO_HARD, UNFINISHED

SLOTS_A_WORD = 15  # Fifteen slots leave the sign bit unused.
SLOTS = 2 * SLOTS_A_WORD
_SEVENS = int("7" * SLOTS_A_WORD, 16)
_EIGHTS = int("8" * SLOTS_A_WORD, 16)
_JOIN_WORK = 16  # Trying a pair of states costs about this many multiplications.

TABLE = record(
    ("need", "i8", (2,)), ("room", "i8", (2,)), ("covered", "i8", (2,)), ("first", "i4"), ("end", "i4")
)
STATE = record(
    ("key0", "i8"),
    ("key1", "i8"),
    ("low", "i4"),  # This is the fewest mines with which the state is reached.
    ("high", "i4"),  # This is the most.
    ("at", "i4"),  # The state's weights start here, one for each number of mines.
    ("link", "i4"),
)
EDGE = record(("left", "i4"), ("right", "i4"), ("to", "i4"))


@inline
def _hash(key0: int, key1: int) -> int:
    mixed = (np.uint64(key0) + np.uint64(key1) * np.uint64(0xC2B2AE3D27D4EB4F)) * np.uint64(
        0x9E3779B97F4A7C15
    )
    mixed = (mixed ^ (mixed >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
    return i64(mixed >> np.uint64(33))


@inline
def _mask_for(count: int) -> int:
    size = 1
    while size < count:
        size *= 2
    return size - 1


@inline
def _join_word(left: np.record, right: np.record, joined: np.record, word: int) -> tuple[int, int, int, int]:
    """Fill in one word of the joined table, and return the masks that check all the word's slots at once."""
    need, room = left.need[word] | right.need[word], left.room[word] | right.room[word]
    covered = left.covered[word] + right.covered[word]
    still_open = (((room - covered + _SEVENS) & _EIGHTS) >> 3) * 15
    joined.need[word], joined.room[word] = need & still_open, room & still_open
    joined.covered[word] = covered & still_open
    return need, still_open, need + _EIGHTS, room - covered + _EIGHTS - need


@subroutine
def build_leaves(clues: np.ndarray, zones: np.ndarray, tables: np.ndarray, states: np.ndarray) -> int:
    """Make a table for each zone, with one state for each number of mines that the zone can hold."""
    count = 0
    for z in range(len(zones)):
        zone, table = zones[z], tables[z]
        for word in range(2):
            table.need[word] = table.room[word] = table.covered[word] = 0
        fewest, most = 0, i64(zone.extent)
        for i in range(zone.degree):
            clue = clues[zone.clues[i]]
            fewest, most = max(fewest, clue.need - clue.room + zone.extent), min(most, clue.need)
            if clue.degree > 1:
                word, shift = clue.slot // SLOTS_A_WORD, 4 * (clue.slot % SLOTS_A_WORD)
                table.need[word] |= i64(clue.need) << shift
                table.room[word] |= i64(clue.room) << shift
                table.covered[word] |= i64(1) << shift
        if fewest > most:
            return IMPOSSIBLE
        table.first = count
        for mines in range(fewest, most + 1):
            state = states[count]
            state.key0, state.key1 = table.covered[0] * mines, table.covered[1] * mines
            state.low = state.high = mines
            count += 1
        table.end = count
        for word in range(2):
            table.covered[word] *= zone.extent
    return DONE


@subroutine
def build_joins(
    plan: np.ndarray,
    tables: np.ndarray,
    states: np.ndarray,
    edges: np.ndarray,
    seen: np.ndarray,
    heads: np.ndarray,
    meter: np.ndarray,
) -> tuple[int, int]:
    """Carry out the plan, with a hash join for each pair of tables.

    The kernel returns a status and the number of edges that it made. UNFINISHED means that the arrays are too
    short.
    """
    leaves = len(tables) - len(plan)
    count, edge_count = i64(tables[leaves - 1].end), 0
    for step in range(len(plan)):
        left, right, joined = tables[plan[step, 0]], tables[plan[step, 1]], tables[leaves + step]
        need0, open0, upper0, lower0 = _join_word(left, right, joined, i64(0))
        need1, open1, upper1, lower1 = _join_word(left, right, joined, i64(1))
        # The right states are hashed by what they give to the clues that this join completes.
        buckets = 0 if right.end - right.first <= 8 else _mask_for(i64(right.end - right.first))
        for bucket in range(buckets + 1):
            heads[bucket] = -1
        for b in range(right.end - 1, right.first - 1, -1):
            bucket = _hash(states[b].key0 & ~open0, states[b].key1 & ~open1) & buckets if buckets else 0
            states[b].link, heads[bucket] = heads[bucket], b
        # `seen` is never cleared. Entries below `first` belong to earlier tables, and count as empty.
        first = count
        pairs = i64(left.end - left.first) * (right.end - right.first)
        mask = _mask_for(min(2 * pairs, len(seen)))
        for a in range(left.first, left.end):
            a0, a1 = states[a].key0, states[a].key1
            b = heads[_hash((need0 - a0) & ~open0, (need1 - a1) & ~open1) & buckets if buckets else 0]
            tried = 1
            while b >= 0:
                key0, key1 = a0 + states[b].key0, a1 + states[b].key1
                # A slot keeps its top bit if its clue is neither exceeded nor out of reach.
                if (upper0 - key0) & (lower0 + key0) & (upper1 - key1) & (lower1 + key1) & _EIGHTS == _EIGHTS:
                    if edge_count == len(edges):
                        return UNFINISHED, 0
                    key0, key1 = key0 & open0, key1 & open1
                    place = _hash(key0, key1) & mask
                    to = i64(seen[place])
                    while to >= first and (states[to].key0 != key0 or states[to].key1 != key1):
                        place = (place + 1) & mask
                        to = i64(seen[place])
                    if to < first:
                        seen[place] = to = count
                        states[to].key0, states[to].key1 = key0, key1
                        count += 1
                    edge = edges[edge_count]
                    edge.left, edge.right, edge.to = a, b, to
                    edge_count += 1
                b = states[b].link
                tried += 1
            meter[SPENT] += _JOIN_WORK * tried
            if meter[SPENT] > meter[LIMIT]:
                return TOO_HARD, 0
        if count == first:
            return IMPOSSIBLE, 0
        joined.first, joined.end = first, count
    return DONE, edge_count


@subroutine
def prune(
    tables: np.ndarray, leaves: int, states: np.ndarray, edges: np.ndarray, by_mines: bool
) -> tuple[int, int, int]:
    """Keep only the edges that lead to a whole layout, by a backward pass, and allot weights to their states.

    The live edges move to the end of the array. The kernel returns the first live edge, the number of
    weights, and the multiplications that one pass takes.
    """
    leaf_end, end = tables[leaves - 1].end, tables[len(tables) - 1].end
    for s in range(leaf_end):
        states[s].link = 1  # From here on, `link` says whether the state is live.
        if not by_mines:
            states[s].low = states[s].high = 0
    for s in range(leaf_end, end):
        states[s].low, states[s].high, states[s].link = 2**30, -1, 0
    states[end - 1].link = 1
    first_live = len(edges)
    for e in range(len(edges) - 1, -1, -1):
        left, right, to = edges[e].left, edges[e].right, edges[e].to
        if states[to].link:
            states[left].link = states[right].link = 1
            first_live -= 1
            edges[first_live].left, edges[first_live].right, edges[first_live].to = left, right, to
    work = 0
    for e in range(first_live, len(edges)):
        a, b, joined = states[edges[e].left], states[edges[e].right], states[edges[e].to]
        joined.low, joined.high = min(joined.low, a.low + b.low), max(joined.high, a.high + b.high)
        work += i64(a.high - a.low + 1) * (b.high - b.low + 1)
    weights = 0
    for s in range(end):
        if states[s].link:
            states[s].at = weights
            weights += i64(states[s].high - states[s].low + 1)
    return first_live, weights, work
