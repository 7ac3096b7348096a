"""The static picture that stands in where widgets do not run."""

from collections import defaultdict

import numpy as np
from matplotlib.figure import Figure

from minelab.cells import HIDDEN, Cell, as_cells, is_clue
from minelab.explorer.glyphs import EDGE_FLAG, STAMPS
from minelab.explorer.overlay import Mark, Overlay
from minelab.explorer.scene import Scene
from minelab.views import layers, palette
from minelab.views.palette import Look
from minelab.views.sheet import Sheet

_CLUES = [
    Look(None, look.shape, look.ink) if is_clue(code) else Look() for code, look in enumerate(palette.CELLS)
]


def still(scene: Scene, overlay: Overlay) -> Figure:
    region = overlay.region
    sheet = Sheet(region, [scene.caption])
    (panel,) = sheet.panels
    labelled = (mark._replace(text=mark.text or STAMPS[mark.stamp].text) for mark in overlay.marks)
    written = [mark for mark in labelled if mark.text]
    if overlay.coat is None or panel.scale.overview:
        layers.cells(panel, scene.board)
    else:
        rows, columns = np.nonzero(overlay.coat)
        coated = as_cells(columns + region.x, rows + region.y)
        layers.cells(panel, scene.board, without=[*coated, *(mark[:2] for mark in written)])
        panel.paint(overlay.coat, [stamp.look for stamp in STAMPS])
        for number in np.unique(overlay.coat)[::-1]:  # of the shades with one name, the key is the lightest
            if STAMPS[number].text:
                panel.legend[STAMPS[number].look.name] = STAMPS[number].look
        for (x, y), number in zip(coated, overlay.coat[rows, columns].tolist(), strict=True):
            if STAMPS[number].text:
                written.append(Mark(x, y, number, STAMPS[number].text))
    for number in sorted({mark.stamp for mark in overlay.marks}, key=lambda n: (n == EDGE_FLAG, n)):
        cells = [mark[:2] for mark in overlay.marks if mark.stamp == number]
        panel.mark(cells, STAMPS[number].look, STAMPS[number].edge or "none")
    if not panel.scale.overview:
        panel.paint(np.minimum(scene.board.window(region), HIDDEN), _CLUES)
    texts = {mark[:2]: mark for mark in reversed(written)}  # a mark's number hides the coat's
    by_ink: defaultdict[str, dict[Cell, str]] = defaultdict(dict)
    for cell, mark in texts.items():
        by_ink[STAMPS[mark.stamp].text_ink][cell] = mark.text
    for ink, labels in by_ink.items():
        panel.write(labels, ink)
    panel.outline(overlay.outlines)
    return sheet.finish()
