"""What the explorer's tests share: a page with no browser, and positions to enter."""

import io
import zlib

import numpy as np
from jupyter_lab import until
from PIL import ImageDraw

import minelab as ml
from minelab.cells import HIDDEN
from minelab.fitting.skins.scene import screenshot

SMALL = ml.Board.from_text("# mines: 3\n1...\n1...\n12..\n01..")
_OPENING_ROWS = ("0001", "0001.3", "110112", "F211.22", "2..1", "..221", *[""] * 10)
OPENING = ml.Board.from_text("\n".join(row.ljust(16, ".") for row in _OPENING_ROWS), mines=40)
ENDGAME = ml.Board.from_text("""
# mines: 40
0000000000001110
0000011211001F21
110001F2F10123..
F21101121102F4..
12F100000002FF21
2322110000012321
FF22F100001111F1
333F2100112F1111
2F2110001F211000
F320000012210122
2F10001222F212FF
2211111FF323F33.
F101F1123F23F22.
11134310112F212F
111FFF210011213.
F11233F100001F2.
""")
SMUDGED = [(13, 2), (5, 13)]


def smudged_picture(columns=None):
    """A PNG of the endgame with a pointer over two cells, or of its first columns."""
    image, lattice = screenshot(ENDGAME.codes, seed=2, pitch=24)
    pen = ImageDraw.Draw(image)
    for x, y in map(lattice.middle, SMUDGED):
        pen.polygon([(x - 8, y - 10), (x + 10, y + 2), (x + 2, y + 4), (x - 6, y + 11)], "white", "black")
        pen.line((x - 9, y + 8, x + 9, y - 8), "magenta", 5)
    if columns:
        image = image.crop((0, 0, lattice.point(columns, 0)[0], image.height))
    image.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def oblong_picture():
    """A PNG of the endgame with cells too wide for the reader to find, and the box of its cells."""
    image, lattice = screenshot(ENDGAME.codes, seed=2, pitch=24)
    image.resize((image.width * 4, image.height)).save(file := io.BytesIO(), "PNG")
    left, top, right, bottom = lattice.box
    return file.getvalue(), (left * 4, top, right * 4, bottom)


class Page:
    """Stands where the browser does, and keeps its own copy of the cells."""

    def __init__(self, *source, **options):
        self.explorer = ml.explore(*source, **options)
        self.explorer.send = self.receive
        self.cells, self.messages, self.raster, self.scene = {}, [], None, None

    def receive(self, message, buffers):
        self.messages.append(message)
        if "tiles" in message:
            self.scene, data = message["scene"], np.frombuffer(zlib.decompress(buffers[0]), np.uint8)
            self.cells = {} if message["isWhole"] else self.cells
            split = 4096 * len(message["tiles"])
            self.changed = int((data[:split] != 255).sum())
            for (left, top), tile in zip(message["tiles"], data[:split].reshape(-1, 64, 64), strict=True):
                self.cells |= {(left + x, top + y): tile[y, x] for y, x in np.argwhere(tile != 255).tolist()}
            self.raster = data[split:].reshape(message["region"][:1:-1]) if message["hasRaster"] else None

    def ask(self, kind, buffers=(), **request):
        self.explorer._on_request(None, {"kind": kind, "asker": "page", **request}, buffers)
        return next(message for message in reversed(self.messages) if message.get("asker"))

    def glance(self, position=None, layers=(), view=(0, 0, 30, 16), follows=False, **more):
        """A frame, with whatever is ready."""
        request = {"position": position, "layers": layers, "view": view, "follows": follows}
        return self.ask("frame", scene=self.scene, isLost=self.scene is None, **request, **more)

    def show(self, *arguments, **options):
        def settled():
            frame = self.glance(*arguments, **options)
            return not (frame.get("isPending") or (frame.get("why") or {}).get("isPending")) and frame

        return until(settled)

    def act(self, action, camera=None, buffers=(), **details):
        reply = self.ask("act", buffers, camera=camera, commands=[(action, details)])
        assert "error" not in reply, reply
        return reply

    def type(self, *keys):
        for key in keys:
            self.act("press", key="Enter" if key == "\n" else key)

    def drop(self, data, name=None):
        data = data.encode() if isinstance(data, str) else data
        self.act("open", buffers=[memoryview(data)], name=name, size=len(data))

    @property
    def editor(self):
        return self.explorer._controller.editor.shown()

    @property
    def board(self):
        return self.explorer.board

    def agrees_with(self, board):
        shown = {cell: code for cell, code in self.cells.items() if code != HIDDEN}
        return shown == {cell: board.code(cell) for cell in board.find("012345678F*+")}
