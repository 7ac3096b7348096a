"""Pictures for the reader of any skin, and its marks. Run under xvfb-run, it prints the manual's figures."""

import io
import json
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import web_skins
import x_games
from midgames import position
from PIL import Image
from real_pictures import shortfall

import minelab as ml
from minelab.cells import SYMBOLS
from minelab.fitting.skins.paint import Dice
from minelab.fitting.skins.scene import screenshot, staged, worn
from minelab.fitting.skins.skin import Skin
from minelab.vision.pictures import on_page

SKINS = Path(__file__).resolve().parents[2] / "shared" / "skins"
FORMS = ("as it is", 0.7, 1.5, "JPEG")


def drawn(seed):
    codes = position(seed)[0]
    return worn(screenshot(codes, seed), Dice(seed))[0], codes


def puzzle(seed):
    """Something else that is drawn in squares."""
    dice = Dice(seed)
    skin = Skin(dice)
    while skin.has_buttons:
        skin = Skin(dice)

    def scattered(texts, share, columns, rows):
        return [
            [dice.choice(texts) if dice.chance(share) else "" for _ in range(columns)] for _ in range(rows)
        ]

    side, first = dice.randint(6, 12), dice.randint(0, 6)
    rows = [
        scattered("123456789", 0.4, 9, 9),  # Sudoku
        scattered("123456", 0.35, 6, 6),
        scattered("0112223", 0.45, side, side),  # Slitherlink
        scattered("1223456", 0.15, side, side),  # Nurikabe
        scattered("12345678", 1, 8, 8),  # Hitori
        scattered("ABCDEFGHKLMNOPRSTUW", 0.7, side, side),  # a crossword
        scattered("♔♕♖♗♘♙♟♟♙", 0.35, 8, 8),
        scattered(["2", "4", "8", "16", "32"], 0.6, 4, 4),
        scattered([str(n) for n in range(40)], 0.9, side, side),  # a table
        scattered("01", 1, side, side),
        scattered("0", 0, side, side),
        [
            [str(day) * (0 < day < 32) for day in range(week - first, week - first + 7)]
            for week in range(1, 37, 7)
        ],
        [list(row) for row in ("1234567890", "QWERTYUIOP", "ASDFGHJKL+", "ZXCVBNM=#%")],
    ][seed % 13]
    texts, shown = np.unique(rows, return_inverse=True)
    sprites = [skin.lettered(text) for text in texts.tolist()]
    return worn(staged(sprites, shown.reshape(len(rows), -1), skin, dice.randint(20, 48), dice), dice)[0]


def real():
    """The entries of ../shared/skins, by name."""
    return {entry["id"]: entry for entry in map(json.loads, (SKINS / "index.jsonl").read_text().splitlines())}


def real_picture(entry, form="as it is"):
    """In one of FORMS, with its codes and its cut sides."""
    with Image.open(SKINS / entry["file"]) as file:
        image = on_page(file).copy()
    if form == "JPEG":
        image.save(data := io.BytesIO(), "JPEG", quality=80)
        image = Image.open(data)
    elif form in (0.7, 1.5):
        image = image.resize((round(image.width * form), round(image.height * form)), Image.LANCZOS)
    codes = entry["rows"] and ml.Board.from_text("\n".join(entry["rows"]), mines="unknown").codes
    return image, codes, entry.get("cut")


def verdict(picture, codes=None, cut=""):
    """Exact, doubts (right but for them), part (right, and cut wherever cells are missing), refused, or wrong."""
    try:
        capture = ml.read_capture(picture)
    except ml.FormatError:
        return "refused"
    rows = [] if codes is None else [[SYMBOLS[code] for code in row] for row in codes.tolist()]
    if not (found := rows and shortfall(capture, rows, cut)):
        return "wrong"
    is_exact = np.array_equal(capture.board.window(capture.region), codes)
    return "part" if found[0] else "exact" if is_exact else "doubts"


def mark(name, samples):
    print(f"{name}: {dict(Counter(verdict(*sample) for sample in samples))}", flush=True)


def mark_web(looks, first):
    with ml.Browser(headless=True, window=(1600, 1000)) as browser:
        for number, look in enumerate(looks):
            seeds = range(first + 10 * number, first + 10 * number + 10)
            mark(look, (web_skins.web_board(browser, look, seed) for seed in seeds))


def development():
    for form in FORMS:
        for name, has_board in (("boards", True), ("others", False)):
            entries = [entry for entry in real().values() if bool(entry["rows"]) == has_board]
            mark(f"real {name}, {form}", (real_picture(entry, form) for entry in entries))
    mark("drawn boards", map(drawn, range(200)))
    mark("drawn others", ((puzzle(seed), None) for seed in range(130)))
    mark_web(web_skins.FOR_DEVELOPMENT, 0)
    mark("Tatham's Mines", map(x_games.tatham_mines, range(20)))
    mark("xdemineur", (x_games.clicked_game("xdemineur", seed) for seed in range(6)))
    mark("Tatham's other puzzles", x_games.tatham_puzzles())


def unseen():
    """Whoever mends the reader by these must put others in their place."""
    mark_web(web_skins.UNSEEN, 9000)
    for name in ("xbomb", "ace-minesweeper"):
        mark(name, (x_games.clicked_game(name, seed) for seed in range(10, 20)))
    mark("drawn others", ((puzzle(seed), None) for seed in range(9000, 9130)))


if __name__ == "__main__":
    unseen() if "unseen" in sys.argv else development()
