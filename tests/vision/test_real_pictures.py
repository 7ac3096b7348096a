"""The labels of real pictures, and the verdicts by which the reader is judged on them."""

from dataclasses import replace

import numpy as np
import pytest
from real_pictures import LABELS, entries, read, verdict
from screenshots import SKINS

import minelab as ml
from minelab.vision.capture import Capture
from minelab.vision.lattice import Lattice

DEVELOPMENT, HELD_OUT = (entries(LABELS / f"{name}.jsonl") for name in ("development", "held-out"))
ENTRY = {"rows": ["01..", "12..", "...."], "cut": "", "mines": 3}


def capture(rows, mines="unknown", **changes):
    board = ml.Board.from_text("\n".join(rows), mines=mines)
    lattice = Lattice((0, 0), (16, 16), board.width, board.height)
    return replace(Capture(board, frozenset(), "", board.region, lattice, np.empty(0)), **changes)


def test_no_repository_is_in_both_sets():
    assert not {entry["repo"] for entry in DEVELOPMENT} & {entry["repo"] for entry in HELD_OUT}


def test_some_layout_fits_the_clues_of_every_label():
    for entry in (entry for entry in DEVELOPMENT + HELD_OUT if entry["rows"]):
        cells = np.array([list(row) for row in entry["rows"]])
        assert cells.shape == (entry["height"], entry["width"])
        cells[np.isin(cells, ("F", "?"))] = "."
        cut = [int(side in entry["cut"]) for side in "LTRB"]
        rows = map("".join, np.pad(cells, (cut[1::2], cut[::2]), constant_values="."))
        mines = entry["mines"] if entry["mines"] and not entry["cut"] else "unknown"
        ml.deduce(ml.Board.from_text("\n".join(rows), mines=mines))  # This raises if no layout fits.


@pytest.mark.parametrize(
    "entry, found, word",
    [
        (ENTRY, capture(ENTRY["rows"], 3), "whole"),
        (ENTRY, capture(ENTRY["rows"], 4), "wrong"),
        (ENTRY, capture(["01..", "1...", "...."]), "wrong"),
        (ENTRY, capture(["01..", "1...", "...."], doubts={(1, 1)}), "whole"),
        (ENTRY, capture(["0...", "....", "...."], doubts={(1, 1), (0, 1), (1, 0)}), "part"),
        (ENTRY, capture(["01.", "12.", "..."], cut="R"), "part"),
        (ENTRY, capture(["01.", "12.", "..."]), "wrong"),
        (ENTRY | {"cut": "B"}, capture(ENTRY["rows"]), "wrong"),
        (ENTRY | {"cut": "B"}, capture(ENTRY["rows"], cut="B"), "whole"),
        (ENTRY | {"rows": None}, capture(ENTRY["rows"]), "wrong"),
        (ENTRY, None, "refused"),
    ],
)
def test_the_verdicts(entry, found, word):
    assert verdict(entry, found) == word


@pytest.mark.slow
@pytest.mark.parametrize(("folder", "least_whole"), [("pictures", 24), ("skins", 31)])
def test_no_shared_picture_is_read_wrongly(folder, least_whole):
    index = SKINS.with_name(folder) / "index.jsonl"
    if not index.exists():
        pytest.skip(f"../shared/{folder} is absent: it holds other people's pictures, which are not shipped")
    words = {entry["id"]: verdict(entry, read(entry, index.parent)) for entry in entries(index)}
    assert [name for name, word in words.items() if word == "wrong"] == []
    assert list(words.values()).count("whole") >= least_whole


def test_a_real_crop_through_the_outer_cells_takes_its_total():
    path = SKINS.with_name("pictures") / "classic-tight-expert.png"
    if not path.exists():
        pytest.skip("../shared/pictures is absent: it holds other people's pictures, which are not shipped")
    board = ml.read_capture(path, mines=99).board
    assert (board.width, board.height, board.mines) == (30, 16, 99)
