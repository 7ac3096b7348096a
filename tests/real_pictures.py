"""Judges the screenshot reader on labelled pictures: python tests/real_pictures.py INDEX [FOLDER]

FOLDER holds the pictures under the names that the index gives. By default it is the index's own folder.
"""

import hashlib
import json
import sys
from collections import Counter
from itertools import compress, product
from pathlib import Path

import numpy as np

import minelab as ml

LABELS = Path(__file__).parent / "vision" / "real"


def entries(index):
    return [json.loads(line) for line in Path(index).read_text("utf-8").splitlines()]


def shortfall(capture, rows, cut=""):
    """Whether the capture lacks lines of the board, and how many cells it doubts. None if it has something wrong.

    In `rows`, a "?" is a cell that nobody can read. `cut` names the sides on which the board goes on.
    """
    region = capture.region
    read = np.array([capture.board[cell] for cell in region.cells()]).reshape(region.height, region.width)
    doubted = np.array([cell in capture.doubts for cell in region.cells()]).reshape(read.shape)
    # A cut side may show a sliver of one more line, which has no label.
    extra = [int(side in cut) for side in "LTRB"]
    truth = np.pad([list(row) for row in rows], (extra[1::2], extra[::2]), constant_values="?")
    spare_y, spare_x = np.subtract(truth.shape, read.shape)
    fits = []
    for top, left in product(range(spare_y + 1), range(spare_x + 1)):
        shown = truth[top:, left:][: region.height, : region.width]
        missing = set(compress("LTRB", np.greater((left, top, spare_x - left, spare_y - top), extra)))
        differing = (read != shown) & (shown != "?")
        if doubted[differing].all() and missing.union(cut) <= set(capture.cut):
            fits.append((bool(missing), np.count_nonzero(doubted & (shown != "?"))))
    return min(fits, default=None)


def verdict(entry, capture):
    """Whole, part, wrong, or refused if there is no capture. CONTRIBUTING.md defines these."""
    if capture is None:
        return "refused"
    found = entry["rows"] and shortfall(capture, entry["rows"], entry["cut"])
    if not found or capture.board.mines not in (None, entry["mines"] or capture.board.mines):
        return "wrong"
    lacks_lines, doubts = found
    return "part" if lacks_lines or doubts > max(2, len("".join(entry["rows"])) / 20) else "whole"


def read(entry, folder):
    path = Path(folder, entry["file"])
    if "sha256" in entry and hashlib.sha256(path.read_bytes()).hexdigest() != entry["sha256"]:
        raise SystemExit(f"{path} is not the picture that was labelled")
    try:
        return ml.read_capture(path)
    except ml.FormatError:
        return None


def main(index, folder=None):
    boards, others, totals, losses = Counter(), Counter(), Counter(), Counter()
    for entry in entries(index):
        capture = read(entry, folder or Path(index).parent)
        word = verdict(entry, capture)
        (boards if entry["rows"] else others)[word] += 1
        total = capture and capture.board.mines
        if entry.get("counter") is not None and entry["mines"] and not entry["cut"]:
            totals["not found" if total is None else "found" if total == entry["mines"] else "wrong"] += 1
        if entry.get("state") == "lost":
            losses["seen" if capture and capture.is_lost else "not seen"] += 1
        print(f"{entry['id']:28} {word:8} {capture.summary if capture else ''}", flush=True)
    for name, counts in (("boards", boards), ("others", others), ("totals", totals), ("losses", losses)):
        print(f"{name}: {dict(counts)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
