"""Boards that Chromium draws from web_skins.css. They share no code, and few fonts, with the skins of training."""

import io
from pathlib import Path
from random import Random

import numpy as np
from midgames import position
from PIL import Image

from minelab.cells import FLAG, HIDDEN

STYLES = Path(__file__).with_suffix(".css").read_text("utf-8")
_LOOKS = [line.split()[0][1:] for line in STYLES.split("\n\n")[1].splitlines() if line.startswith(".")]
Random(15).shuffle(_LOOKS)
FOR_DEVELOPMENT, UNSEEN = _LOOKS[:10], _LOOKS[10:]  # by lot

_INKS = ("black", "#1545d8", "#1b7f2a", "#d32020", "#202080", "#802020", "#008080", "#111", "#666")


def web_board(browser, look, seed):
    """Half are left as they are; the rest are scaled, or saved as JPEG."""
    dice, codes = Random(seed), position(seed)[0]
    cells = "".join(_cell(code, (x + y) % 2) for (y, x), code in np.ndenumerate(codes))
    sizes = {"p": dice.randint(18, 40), "left": dice.randint(20, 160), "above": dice.randint(2, 24)}
    style = "".join(f"--{name}: {size}px;" for name, size in sizes.items())
    html = f"""<meta charset="utf-8"><style>{STYLES}</style>
        <body class="{look}"
            style="{style} --hue: {dice.randrange(360)}; --columns: {codes.shape[1]}">
        <section><h1>Minesweeper</h1><nav><span>Mines: {dice.randint(1, 99)}</span><button>New game</button>
        <span>{dice.randint(0, 300)} s</span></nav><main>{cells}</main><p>Right-click to flag.</p></section>"""

    def shot(page):
        page.set_content(html)
        return page.locator("body").screenshot()

    image, wear = Image.open(io.BytesIO(browser.call(shot))).convert("RGB"), dice.random()
    if wear < 0.25:
        scale = dice.uniform(0.75, 1.5)
        image = image.resize((round(image.width * scale), round(image.height * scale)), Image.BICUBIC)
    elif wear < 0.5:
        image.save(data := io.BytesIO(), "JPEG", quality=dice.randint(70, 92))
        image = Image.open(data)
    return image, codes


def _cell(code, is_odd):
    kind = {HIDDEN: "h", FLAG: "h f", 0: "o z"}.get(code, "o")
    ink, text = (_INKS[code], code) if kind == "o" else (_INKS[0], "")
    return f'<i class="{kind} {"odd" * is_odd}" style="--ink: {ink}">{text}</i>'
