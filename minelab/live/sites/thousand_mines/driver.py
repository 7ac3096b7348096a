"""This module is the Python side of driver.js. It sends clicks to the page, and reads the cells that come back."""

import base64
import json
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from minelab.cells import UNSEEN, Cell, Codes, Region
from minelab.errors import Disturbed
from minelab.live.adapter import Click
from minelab.live.reader.cells import read_cells

if TYPE_CHECKING:
    from playwright.sync_api import Page

_SCRIPT = Path(__file__).with_suffix(".js")
_PITCH = 25
_MOST_FACES = 20_000  # of 2.5 kB each
_BUTTONS = {"left": 0, "right": 2}


class Driver:
    """The connection to driver.js in one page.

    A face is the 25x25 picture of a cell. The page sends each distinct face once, and after that only its number.
    """

    def __init__(self, page: "Page") -> None:
        self._handle = page.evaluate_handle(_SCRIPT.read_text(encoding="utf-8"))
        self._faces: list[np.ndarray] = []  # the pixels of each distinct cell
        self._codes: Codes = np.empty(0, np.uint8)  # what each face was read as
        self.status: list[str] = []  # the texts of the score, lives and mode, as of the last reading
        self.touched: list[Cell] = []  # the cells that a person had newly clicked, as of the last reading

    def do(self, command: str, **arguments: Any) -> Any:
        """Run one of the commands of driver.js, and return its result."""
        call = "(driver, [command, argument]) => driver(command, argument)"
        return json.loads(self._handle.evaluate(call, [command, json.dumps(arguments)]))

    def click(self, clicks: Sequence[Click], anywhere: bool = False) -> None:
        # Clicks of one kind that follow each other may be made in any order, which saves pans.
        runs = groupby(clicks, lambda click: (click.button, click.times))
        batches = [[[*click.cell, _BUTTONS[button], times] for click in run] for (button, times), run in runs]
        if not self.do("click", batches=batches, anywhere=anywhere):
            raise Disturbed("a person has used the page since the last look, so clicks were held back")

    def read(self, regions: Sequence[Region], where: str = "best") -> list[Codes]:
        """Return the codes of each region. `where` says when to pan, as in the command `read` of driver.js."""
        readings = [self._codes[faces] for faces in self._capture(regions, where)]
        for region, codes in zip(regions, readings, strict=True):
            if (codes == UNSEEN).any():  # Some cells, such as the middle of decor, need their neighbours.
                pixels = self.pixels(region.grown(1))
                codes[:] = read_cells(pixels, (0, 0), region.width + 2, region.height + 2)[1:-1, 1:-1]
        return readings

    def pixels(self, region: Region) -> np.ndarray:
        """Return the RGBA pixels of a region, as the page's canvas tiles hold them."""
        (faces,) = self._capture([region], "best")
        return np.vstack([np.hstack([self._faces[face] for face in row]) for row in faces.tolist()])

    def _capture(self, regions: Sequence[Region], where: str) -> list[np.ndarray]:
        """Return an array for each region, which holds the number of each cell's face."""
        known = len(self._faces) if len(self._faces) < _MOST_FACES else 0
        answer = self.do("read", regions=regions, known=known, where=where)
        self.status, self.touched = answer["status"], [(x, y) for x, y in answer["touched"]]
        self._learn(answer["first"], answer["fresh"])
        captures = [np.empty((region.height, region.width), np.int32) for region in regions]
        for index, box, faces in answer["pieces"]:
            piece = Region(*box)
            captures[index][piece.within(regions[index])] = np.reshape(faces, (piece.height, piece.width))
        return captures

    def _learn(self, first: int, fresh: list[str]) -> None:
        faces = [np.frombuffer(base64.b64decode(text), np.uint8).reshape(_PITCH, _PITCH, 4) for text in fresh]
        if faces:
            codes = read_cells(np.vstack(faces), (0, 0), 1, len(faces))[:, 0]
            self._codes = np.concatenate([self._codes[:first], codes])
        self._faces[first:] = faces
