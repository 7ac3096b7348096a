"""This module is the Python side of driver.js. It sends clicks to the page, and reads the cells that come back."""

import base64
import json
import re
from collections.abc import Sequence
from contextlib import nullcontext
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import Error, Page

from minelab.cells import UNSEEN, Cell, Codes, Region
from minelab.errors import Disturbed
from minelab.live.adapter import Click
from minelab.live.pace import Pacing
from minelab.live.reader.cells import read_cells

_SCRIPT = Path(__file__).with_suffix(".js")
_PITCH = 25
_MOST_FACES = 20_000  # of 2.5 kB each
# These are Chromium's words for a page that was reloaded or left, before a call or during it.
_GAME_GONE = re.compile("Cannot find context|Could not find object|Inspected target navigated")
_BUTTONS = {"left": 0, "right": 2}


class Driver:
    """The connection to driver.js in one page.

    A face is the 25x25 picture of a cell. The page sends each distinct face once, and after that only its number.
    """

    def __init__(self, page: Page, paced: Pacing = nullcontext) -> None:
        self.paced = paced
        # A call through the DevTools protocol takes half as long as one through `page.evaluate`.
        self._devtools = page.context.new_cdp_session(page)
        start = f"({_SCRIPT.read_text(encoding='utf-8')})()"
        self._object = self._send("Runtime.evaluate", {"expression": start})["objectId"]
        self._faces: list[np.ndarray] = []  # the pixels of each distinct cell
        self._codes: Codes = np.empty(0, np.uint8)  # what each face was read as
        self.status: list[str] = []  # the texts of the score, lives and mode, as of the last reading
        self.touched: list[Cell] = []  # the cells that a person had newly clicked, as of the last reading
        self.undisturbed = False  # whether nobody else had ever used the page, as of the last reading

    def do(self, command: str, seconds: float = 0, **arguments: Any) -> Any:
        """Run one of the commands of driver.js, and return its result. `seconds` is a time limit, or 0 for none."""
        call = {
            "objectId": self._object,
            "functionDeclaration": "function (text) { return this(text) }",
            "arguments": [{"value": json.dumps([command, arguments])}],
            "awaitPromise": True,
        }
        return json.loads(self._send("Runtime.callFunctionOn", call, seconds)["value"])

    def _send(self, method: str, parameters: dict[str, Any], seconds: float = 0) -> Any:
        try:
            answer = self._devtools.send(method, parameters, timeout=1000 * seconds)
        except Error as error:
            if _GAME_GONE.search(error.message):
                raise Error("Execution context was destroyed") from error
            raise
        if thrown := answer.get("exceptionDetails"):
            raise Error(thrown["exception"].get("description", thrown["text"]))
        return answer["result"]

    def click(
        self, clicks: Sequence[Click], anywhere: bool = False, then_read: Sequence[Region] = ()
    ) -> list[Codes]:
        """Make the clicks, and return the codes of the regions `then_read`.

        With such regions, the clicks are held back if anybody else has ever used the page.
        """
        # Clicks of one kind that follow each other may be made in any order, which saves pans.
        runs = groupby(clicks, lambda click: (click.button, click.times))
        batches = [[[*click.cell, _BUTTONS[button], times] for click in run] for (button, times), run in runs]
        read_ahead = self._request(then_read, "best") if then_read else None
        answer = self.do("click", batches=batches, anywhere=anywhere, readAhead=read_ahead)
        if not answer["done"]:
            raise Disturbed("a person has used the page since the last look, so clicks were held back")
        return self._decode(then_read, self._unpack(then_read, answer["reading"])) if then_read else []

    def read(self, regions: Sequence[Region], where: str = "best") -> list[Codes]:
        """Return the codes of each region. `where` says when to pan, as in the command `read` of driver.js."""
        return self._decode(regions, self._capture(regions, where))

    def _decode(self, regions: Sequence[Region], captures: list[np.ndarray]) -> list[Codes]:
        readings = [self._codes[faces] for faces in captures]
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
        return self._unpack(regions, self.do("read", **self._request(regions, where)))

    def _request(self, regions: Sequence[Region], where: str) -> dict[str, Any]:
        known = len(self._faces) if len(self._faces) < _MOST_FACES else 0
        return {"regions": regions, "known": known, "where": where}

    def _unpack(self, regions: Sequence[Region], answer: dict[str, Any]) -> list[np.ndarray]:
        self.undisturbed = answer["undisturbed"]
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
