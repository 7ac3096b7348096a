import numpy as np
import pytest

import minelab as ml
from minelab import Focus, Status
from minelab.solver.methods import deduce_best_effort


def patch(text, x=0, y=0):
    codes = ml.Board.from_text(text, mines=0).codes
    return ml.Region(x, y, codes.shape[1], codes.shape[0]), codes


def test_statuses_focus_and_zones_through_a_step():
    storage = ml.Storage(ml.Board.blank(ml.Region(0, 0, 5, 4), mines=4))
    assert storage.status((0, 0)) == Status.OUT_OF_SCOPE
    storage.update([patch("01...\n13...\n.....\n.....")])
    assert storage.status((1, 1)) == Status.JUST_VISUALIZED
    assert (storage.focus((1, 1)), storage.focus((2, 0))) == (Focus.TO_REDUCE, Focus.TO_PROCESS)
    assert storage.zone((2, 0)) == {(2, 0), (2, 1)} and not storage.zone((4, 3))

    deduce_best_effort(storage.knowledge, "sat")
    storage.note_step(*storage.knowledge.take_found(), [(0, 2)])
    expected = {
        (0, 0): Status.SOLVED,
        (1, 1): Status.ACTIVE,
        (2, 0): Status.FRONTIER,
        (2, 2): Status.MINE,
        (0, 2): Status.TO_VISUALIZE,
        (4, 3): Status.NONE,
        (5, 0): Status.OUT_OF_SCOPE,
    }
    assert {cell: storage.status(cell) for cell in expected} == expected
    assert (storage.focus((1, 1)), storage.focus((2, 0))) == (Focus.REDUCED, Focus.PROCESSED)


def test_a_change_wakes_only_what_it_touches():
    storage = ml.Storage(ml.Board.blank(ml.Region(0, 0, 0, 0), density=0.3))
    storage.update([patch("...\n.2.\n...", -1000, -1000), patch("...\n.2.\n...", 10**8, 5)])
    deduce_best_effort(storage.knowledge, "sat")
    before = storage.board
    storage.update([patch("3", -1000, -1000)])
    assert storage.focus((-999, -999)) == Focus.TO_REDUCE
    assert storage.focus((10**8 + 1, 6)) == Focus.REDUCED
    assert storage.status((-1001, -1001)) == Status.TO_VISUALIZE
    assert before[-1000, -1000] == "."
    shared = [
        np.shares_memory(a, b) for (_, a), (_, b) in zip(before.tiles, storage.board.tiles, strict=True)
    ]
    assert sorted(shared) == [False, True]


@pytest.mark.parametrize("later", ["2..", "...", "11."])
def test_a_contradiction_is_refused_and_changes_nothing(later):
    storage = ml.Storage(ml.Board.blank(ml.Region(0, 0, 3, 1), mines=1))
    storage.update([patch("1..")])
    storage.knowledge.reduce()
    with pytest.raises(ml.HostError, match="reads as"):
        storage.update([patch(later)])
    assert storage.board.to_text().endswith("1..\n")
