"""Real games on an X display, each with the position that it truly shows."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from midgames import played, position
from PIL import ImageGrab
from scipy import ndimage

from minelab.cells import FLAG, HIDDEN, count_around
from minelab.vision.lattice import Lattice

# The options, the cells and the total of each level.
GAMES = {
    "xdemineur": [("", Lattice((17, 81), (21, 21), 30, 16), 100)],
    "xbomb": [
        ("-square -2", Lattice((6, 37), (20, 20), 16, 16), 40),
        ("-square -3", Lattice((6, 37), (20, 20), 30, 16), 99),
    ],
    "ace-minesweeper": [("", Lattice((9, 35), (12, 12), 32, 32), 200)],
}


@contextmanager
def running(*command, env=None):
    empty = ImageGrab.grab()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=env) as program:
        try:
            for _ in range(100):
                if settled() != empty:
                    break
            yield settled(0.5)
        finally:
            program.kill()
    settled()


def settled(pause=0.1):
    before = None
    for _ in range(20):
        time.sleep(pause)
        if (image := ImageGrab.grab()) == before:
            break
        before = image
    return image


def clicked_game(name, seed):
    """These games lay their mines by the clock, which is stopped. A first game is lost to see them."""
    options, lattice, total = GAMES[name][seed % len(GAMES[name])]
    (library,) = Path("/usr/lib").glob("*/faketime/libfaketime.so.1")
    env = os.environ | {"LD_PRELOAD": str(library), "FAKETIME": f"2020-01-01 00:{seed % 60:02}:00"}
    folder = (
        tempfile.TemporaryDirectory()
    )  # xbomb is setgid, for its scores, and only a plain copy takes a library
    command = [shutil.copyfile(shutil.which(name), Path(folder.name, name)), *options.split()]
    command[0].chmod(0o755)
    rng = np.random.default_rng(seed)
    cells = rng.permutation(list(np.ndindex(lattice.columns, lattice.rows))).tolist()

    def after(moves):
        words = [
            f"mousemove {round(px)} {round(py)} click --delay 1 {3 if kind == 'F' else 1}"
            for kind, x, y in moves
            for px, py in [lattice.middle((x, y))]
        ]
        subprocess.run(["xdotool", *" ".join(words).split(), "mousemove", "1000", "700"], check=True)
        return settled()

    def faces(image):
        side = lattice.pitch[0]
        pixels = np.asarray(image.crop(lattice.box)).reshape(lattice.rows, side, lattice.columns, side, 3)
        return pixels.swapaxes(1, 2)[:, :, 2:-2, 2:-2].reshape(lattice.rows, lattice.columns, -1)

    with running(*command, env=env) as image:
        untouched = before = faces(image)
        for cell in cells:
            now = faces(after([("O", *cell)]))
            mines, before = (now != before).any(axis=2), now
            if name == "xbomb":  # it opens every cell at the end, with the mines on red
                mines = (now[..., :3] == (255, 0, 0)).all(axis=2)
            if ndimage.label(mines, np.ones((3, 3)))[1] > 5:  # an opening is in one piece
                break
    assert mines.sum() == total
    if mines[cells[0][1], cells[0][0]]:
        cells = []
    moves = [("O", *cell) for cell in cells[:1]] + played(mines, rng)[1]
    with running(*command, env=env):
        image = after(moves)
    folder.cleanup()
    shown = faces(image)
    is_hidden = (shown == untouched[mines][0]).all(axis=2)
    codes = np.select([is_hidden, mines], [np.uint8(HIDDEN), np.uint8(FLAG)], count_around(mines))
    pairs = {
        (face.tobytes(), code) for face, code in zip(shown.reshape(codes.size, -1), codes.flat, strict=True)
    }
    assert len(pairs) == len(dict(pairs)) == len(np.unique(codes)), "each code has one face of its own"
    return image, codes


def tatham_mines(seed):
    """Simon Tatham's Mines, loaded with a known game."""
    codes, mines, moves = position(seed)
    layout = np.packbits(mines).tobytes().hex()[: (mines.size + 3) // 4]
    size = f"{mines.shape[1]}x{mines.shape[0]}n{mines.sum()}"
    fields = [("SAVEFILE", "Simon Tatham's Portable Puzzle Collection"), ("VERSION", 1), ("GAME", "Mines")]
    fields += [("PARAMS", size), ("CPARAMS", size), ("DESC", f"u{layout}")]
    fields += [("NSTATES", len(moves) + 1), ("STATEPOS", len(moves) + 1)]
    fields += [("MOVE", f"{kind}{x},{y}") for kind, x, y in moves]
    with tempfile.NamedTemporaryFile("w") as saved:
        saved.write("".join(f"{key:8}:{len(str(value))}:{value}\n" for key, value in fields))
        saved.flush()
        with running("sgt-mines", saved.name) as image:
            return image, codes


def tatham_puzzles():
    for program in sorted(Path(shutil.which("sgt-mines")).parent.glob("sgt-*")):
        if program.name != "sgt-mines":
            with running(program) as image:
                yield image, None
