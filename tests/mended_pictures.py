"""A player who brings a labelled picture to its true position with the explorer's own commands.

python tests/mended_pictures.py INDEX [FOLDER] prints what each picture needed.
"""

import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
from explorer_page import Page
from real_pictures import entries

import minelab as ml
from minelab.explorer.walls import walls_of
from minelab.vision.lattice import SIDES, Lattice

SLIP = np.array([0.1, -0.1, -0.1, 0.1])  # of a cell, at each edge of a box that is dragged by hand


class Effort(NamedTuple):
    was_refused: bool
    drew_a_box: bool
    corrected_the_size: bool
    lines: int
    typed: int
    false_clues: int  # among the cells that were typed


def scene_of(page):
    return page.explorer._controller.scene


def do(page, action, **details):
    page.act(action, **details)
    assert not page.editor["hasFailed"], page.editor["notice"]


def missing_lines(reading, true):
    """How many lines each side lacks, or None if the cells that were read are not the board's cells."""
    lines = np.subtract(true.box, reading.capture.lattice.box) / np.tile(true.pitch, 2) * (-1, -1, 1, 1)
    whole = np.rint(lines).astype(int)
    fits = tuple(reading.region[2:] + whole[:2] + whole[2:]) == true[2:] and abs(lines - whole).max() < 0.3
    return whole.tolist() if fits and abs(whole).max() <= 3 else None


def mend(page, entry, data):
    true = Lattice.filling(entry["box"], entry["width"], entry["height"])
    page.drop(data, entry["file"])
    was_refused, is_size_wrong = bool(page.editor["boxing"]), False
    reading = scene_of(page).reading
    if was_refused or page.board.endless:
        lines = None
    elif reading.capture.is_straightened:  # The label's box is that of the picture as it was taken.
        lines = [0] * 4 if reading.region[2:] == true[2:] else None
    else:
        lines = missing_lines(reading, true)
    if lines is None:
        if not was_refused:
            do(page, "begin_box")
        do(page, "straighten", is_straightened=False)
        do(
            page,
            "set_box",
            box=np.rint(true.box + SLIP * np.tile(true.pitch, 2)).astype(int).tolist(),
            is_new=True,
        )
        if is_size_wrong := page.editor["boxing"]["size"] != true[2:]:
            do(page, "set_box", size=true[2:])
        do(page, "read_box")
    for side, count in zip(SIDES, lines or [0] * 4, strict=True):
        for _ in range(abs(count)):
            do(page, "move_side", side=side, lines=int(np.sign(count)))
    replaced = type_over(page, entry["rows"])
    for side in SIDES:
        do(page, "set_wall", side=side, is_wall=side not in entry["cut"])
    do(page, "check_cells")
    if not entry["cut"]:
        do(page, "set_amount", amount=entry["mines"])
    moved, false_clues = int(np.abs(lines or 0).sum()), sum(map(str.isdigit, replaced))
    return Effort(was_refused, lines is None, is_size_wrong, moved, len(replaced), false_clues)


def type_over(page, rows):
    """Type each cell that differs from the picture, and return what stood there. The other doubts are hidden cells."""
    cells = zip(walls_of(scene_of(page)).cells(), "".join(rows).replace("?", "."), strict=True)
    wrong = [(cell, symbol) for cell, symbol in cells if page.board[cell] != symbol]
    replaced = [page.board[cell] for cell, _ in wrong]
    for cell, symbol in wrong:
        page.act("point", cell=cell)
        do(page, "press", key=symbol)
    do(page, "hide_doubts")
    return replaced


def check(page, entry):
    scene = scene_of(page)
    true = ml.Board.from_text("\n".join(entry["rows"]).replace("?", "."), mines="unknown")
    np.testing.assert_array_equal(scene.board.window(walls_of(scene)), true.codes)
    assert set(scene.reading.capture.cut) == set(entry["cut"]) and not scene.reading.doubts
    assert scene.board.mines == (None if entry["cut"] else entry["mines"])
    assert not scene.is_unchecked and not page.editor["reading"]["lacksCells"]


def main(index, folder=None):
    for entry in filter(lambda entry: entry["rows"], entries(index)):
        effort = mend(page := Page(), entry, Path(folder or Path(index).parent, entry["file"]).read_bytes())
        check(page, entry)
        print(f"{entry['id']:38} {entry['width'] * entry['height']:4} cells  {effort}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
