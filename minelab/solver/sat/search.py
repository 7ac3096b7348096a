"""These kernels find the backbone of small problems, by backtracking search with forward checking.

Starting MiniSat takes longer than solving the components of an ordinary game. So this search tries first, on a
small budget. Like `encoding.Problem`, it looks for models until every *possibility* has been shown or refuted. A
possibility says that a zone has a mine, or that it has a safe cell.
"""

from typing import NamedTuple

import numpy as np

from minelab.kernels.jit import LIMIT, SPENT, i64, inline, kernel, subkernel, subroutine
from minelab.kernels.records import record
from minelab.solver.counting.risks import apply_risks, decide_interior, total_prior
from minelab.solver.state.arrays import DONE, Known, mark_processed
from minelab.solver.state.components import active_clues, gather
from minelab.solver.state.reduction import reduce

_MOST_ZONES = 400
_WORK_A_ZONE = 600  # The unit of work is one number of mines that is tried in one zone.
_HAS_MINE, _HAS_SAFE, _BOTH = 1, 2, 3  # These bits stand for the two possibilities.
_NO_MODEL, _GAVE_UP = -1, -2

_VARIABLE = record(
    ("fewest", "i4"),  # The zone holds at least this many mines.
    ("most", "i4"),
    ("shown", "i4"),  # Some model has shown these possibilities.
    ("mines", "i4"),  # This number is being tried.
    ("last", "i4"),  # This number is the last to try.
    ("is_listed", "i4"),
)
_REMAINDER = record(("need", "i4"), ("room", "i4"))  # The zones that have no number yet must meet these.


class _Search(NamedTuple):
    """A _Search holds a problem, with a variable for each zone and a remainder for each clue."""

    clues: np.ndarray
    zones: np.ndarray
    variables: np.ndarray
    remainders: np.ndarray
    order: np.ndarray
    meter: np.ndarray


@subkernel
def _new_search(clues: np.ndarray, zones: np.ndarray) -> _Search:
    variables, remainders = np.empty(len(zones), _VARIABLE), np.empty(len(clues), _REMAINDER)
    for z in range(len(zones)):
        variables[z].fewest, variables[z].most, variables[z].shown = 0, zones[z].extent, 0
    for c in range(len(clues)):
        remainders[c].need, remainders[c].room = clues[c].need, clues[c].room
    return _Search(clues, zones, variables, remainders, np.empty(len(zones), np.int32), np.zeros(2, np.int64))


@inline
def _order_from(search: _Search, first: int, end: int, start: int) -> None:
    """List the zones from `first` to `end` breadth first from `start`, so that a conflict near it is met early."""
    variables, order, count = search.variables, search.order, 0
    for z in range(first, end):
        variables[z].is_listed = False
    unlisted = first
    for done in range(end - first):
        if done == count:
            while variables[unlisted].is_listed:
                unlisted += 1
            order[count] = unlisted if done else start
            variables[order[count]].is_listed = True
            count += 1
        zone = search.zones[order[done]]
        for i in range(zone.degree):
            clue = search.clues[zone.clues[i]]
            for j in range(clue.degree):
                if not variables[clue.zones[j]].is_listed:
                    variables[clue.zones[j]].is_listed, order[count] = True, clue.zones[j]
                    count += 1


@inline
def _charge(search: _Search, zone: np.record, mines: int, cells: int) -> None:
    """Take some mines and cells off the remainders of a zone's clues."""
    for i in range(zone.degree):
        remainder = search.remainders[zone.clues[i]]
        remainder.need, remainder.room = remainder.need - mines, remainder.room - cells


@subroutine
def _find_model(search: _Search, first: int, end: int, start: int, fewest: int, most: int) -> int:
    """Look for a model of the zones from `first` to `end` that has from `fewest` to `most` mines.

    The kernel notes the possibilities that the model shows. It returns its mines, or _NO_MODEL, or _GAVE_UP.
    """
    _order_from(search, first, end, start)
    depth = placed = room = i64(0)
    for z in range(first, end):
        room += search.zones[z].extent
    is_advancing = fewest <= min(most, room) and most >= 0
    if not is_advancing:
        return _NO_MODEL
    while 0 <= depth < end - first:
        search.meter[SPENT] += 1
        if search.meter[SPENT] > search.meter[LIMIT]:
            return _GAVE_UP
        zone, variable = search.zones[search.order[depth]], search.variables[search.order[depth]]
        extent = i64(zone.extent)
        if is_advancing:
            low = max(i64(variable.fewest), fewest - placed - (room - extent))
            high = min(i64(variable.most), most - placed)
            for i in range(zone.degree):
                remainder = search.remainders[zone.clues[i]]
                low, high = max(low, remainder.need - remainder.room + extent), min(high, i64(remainder.need))
            is_advancing = low <= high
            if is_advancing:
                # The numbers are tried from the end that would show something new.
                variable.mines, variable.last = (low, high) if variable.shown & _HAS_MINE else (high, low)
                _charge(search, zone, i64(variable.mines), extent)
                placed, room = placed + variable.mines, room - extent
        elif variable.mines == variable.last:
            _charge(search, zone, -i64(variable.mines), -extent)
            placed, room = placed - variable.mines, room + extent
        else:
            change, is_advancing = i64(1 if variable.mines < variable.last else -1), True
            _charge(search, zone, change, i64(0))
            variable.mines, placed = variable.mines + change, placed + change
        depth += 1 if is_advancing else -1
    if depth < 0:
        return _NO_MODEL
    for z in range(first, end):
        zone, variable = search.zones[z], search.variables[z]
        variable.shown |= _HAS_MINE * (variable.mines > 0) | _HAS_SAFE * (variable.mines < zone.extent)
        _charge(search, zone, -i64(variable.mines), -i64(zone.extent))
    return placed


@subroutine
def _try_possibilities(search: _Search, first: int, end: int, fewest: int, most: int) -> bool:
    """Show or refute each possibility of some zones. Return False if they have no model, or are too hard."""
    search.meter[LIMIT] = search.meter[SPENT] + _WORK_A_ZONE * (end - first)
    if end - first > _MOST_ZONES or _find_model(search, first, end, first, fewest, most) < 0:
        return False
    for z in range(first, end):
        variable, extent = search.variables[z], search.zones[z].extent
        if variable.shown == _BOTH:
            continue
        lacks_mine = variable.shown == _HAS_SAFE
        variable.fewest, variable.most = (1, extent) if lacks_mine else (0, extent - 1)
        mines = _find_model(search, first, end, z, fewest, most)
        if mines == _GAVE_UP:
            return False
        variable.fewest, variable.most = 0, extent
        if mines == _NO_MODEL:
            variable.fewest = variable.most = 0 if lacks_mine else extent
    return True


@subroutine
def _decide_refuted(known: Known, search: _Search) -> None:
    for z in range(len(search.zones)):
        if search.variables[z].shown != _BOTH:
            search.zones[z].risk = 1.0 if search.variables[z].shown == _HAS_MINE else 0.0
            apply_risks(known, search.zones[z : z + 1])


@subkernel
def _search_changed(known: Known) -> bool:
    """Decide everything that follows from each changed component, without using the total."""
    clues, zones = gather(known, known.to_process[1 : known.to_process[0] + 1])
    search, first = _new_search(clues, zones), i64(0)
    for end in range(1, len(zones) + 1):
        if (
            end == len(zones)
            or clues[zones[end].clues[0]].component != clues[zones[first].clues[0]].component
        ):
            if not _try_possibilities(search, first, end, i64(0), 8 * len(clues)):
                return False
            first = end
    _decide_refuted(known, search)
    return reduce(known) == DONE


@subkernel
def _search_whole(known: Known) -> bool:
    """Decide everything that follows on a walled board from its total too."""
    clues, zones = gather(known, active_clues(known))
    _, mines, interior, _ = total_prior(known, zones)
    needed = 0
    for c in range(len(clues)):
        needed += clues[c].need
    if needed < mines < interior:
        return True  # Whatever the zones hold, the interior takes the rest, and is neither empty nor full.
    search, first, end = _new_search(clues, zones), i64(0), len(zones)
    if not _try_possibilities(search, first, end, mines - interior, mines):
        return False
    if interior:
        with_mine = _find_model(search, first, end, first, mines - interior, mines - 1)
        if with_mine == _GAVE_UP:
            return False
        with_safe = _find_model(search, first, end, first, mines - interior + 1, mines)
        if with_safe == _GAVE_UP:
            return False
        if with_mine == _NO_MODEL or with_safe == _NO_MODEL:
            decide_interior(known, zones, 0.0 if with_mine == _NO_MODEL else 1.0)
    _decide_refuted(known, search)
    return reduce(known) == DONE


@kernel
def search_quickly(known: Known, with_total: bool) -> bool:
    """Decide every certain cell, and return True. If that is too hard, or the board is impossible, return False.

    Whatever was decided by then is still proved.
    """
    if reduce(known) != DONE or (known.to_process[0] and not _search_changed(known)):
        return False
    mark_processed(known)
    if with_total and not _search_whole(known):
        return False
    mark_processed(known)
    return True
