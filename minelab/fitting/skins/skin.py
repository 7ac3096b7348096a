"""This module makes up a game's appearance, with a sprite for each thing that a cell can show."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from minelab.fitting.skins import icons, lettering
from minelab.fitting.skins.paint import BLACK, SIDE, WHITE, Colour, Dice, luma, mixed
from minelab.fitting.skins.tiles import KINDS, TileSettings, merging, tile
from minelab.vision.network import BLANK_HIDDEN, BLANK_OPEN, FLAGGED, MINED, OTHER, QUERIED

# The sprites are numbered as the network's sights, then go on with these.
DECORATED, ALSO_OTHER = OTHER + 1, OTHER + 2
SIGHT_OF_SPRITE = np.array([*range(OTHER + 1), BLANK_HIDDEN, OTHER])

_USUAL_INKS = (
    *(BLACK, (0, 0, 255), (0, 128, 0), (255, 0, 0), (0, 0, 128)),
    *((128, 0, 0), (0, 128, 128), BLACK, (128, 128, 128)),
)
_FOREIGN = "9999ACEFHKMNRUVWXYadehkmnw+=#%&♔♕♖♗♘♙♚♛♜♝♞♟○○■□▲◆✓✗←→↑↓☺♥♠"


class Skin:
    """A skin is a random choice of tiles, colours and digits."""

    def __init__(self, dice: Dice) -> None:
        self._dice = dice
        self._styles = dice.choice(KINDS)
        self.hidden = dice.near((192, 192, 192), 4) if dice.chance(0.2) else dice.colour()
        alike = dice.chance({"bevel": 0.6, "designed": 0.15}.get(self._styles[0], 0))
        different = dice.choice([dice.shade(self.hidden, 18, 70), dice.against(self.hidden, contrast=25)])
        self.open = dice.shade(self.hidden, 0, 12) if alike else different
        self._settings = TileSettings(dice, self.open)
        self.line = self._settings.line
        self.chequer = dice.uniform(4, 12) if self._styles[1] == "plain" and dice.chance(0.6) else 0
        self._height = SIDE * dice.choice([dice.uniform(0.28, 0.82), dice.uniform(0.5, 0.7)])
        self._stretch = dice.choice([1, 1, dice.uniform(0.8, 1.4)])
        self._shift = dice.gauss(0, 1.3), dice.gauss(0, 1.6)
        self._rim = dice.choice([BLACK, WHITE]) if dice.chance(0.1) else None
        self._glow = dice.uniform(0.4, 1) if dice.chance(0.07) else 0
        self._digits = lettering.digits(dice)

    @property
    def has_buttons(self) -> bool:
        """This is true if even open cells are shaded, so that any grid of them passes for an untouched board."""
        return self._styles[1] in ("glossy", "sunken", "rough", "quiet")

    def sprites(self) -> list[Image.Image]:
        dice = self._dice
        hidden, opened = tile(self._styles[0], self.hidden, self._settings), self._open_tile(self.open)
        sprites = self._clues(opened)
        flagged, ground = hidden.copy(), self.hidden
        is_slab = self._styles[0] in ("plain", "dashed")
        if dice.chance(0.15):
            ground = dice.colour()
            flagged = tile(dice.choice([self._styles[0], "spaced"]), ground, self._settings)
        elif is_slab:
            flagged = merging(ground, self.open, dice)
        icons.flag(flagged, ground, dice)
        ground = dice.choice([self.open, self.open, self.hidden, (250, 20, 20)])
        mined, decorated = self._open_tile(ground), hidden.copy()
        icons.mine(mined, ground, dice)
        icons.sparkles(decorated, self.hidden, dice)
        if is_slab:
            decorated = merging(self.hidden, self.open, dice)
        mark = lettering.typeset("?", dice.choice(lettering.FONTS[:10]), dice.randint(0, 2))
        queried = self._stamped(hidden, mark, dice.against(self.hidden, dice.choice([BLACK, None])))
        by_sight = {
            FLAGGED: flagged,
            MINED: mined,
            QUERIED: queried,
            BLANK_HIDDEN: hidden,
            BLANK_OPEN: opened,
        }
        sprites += [by_sight[sight] for sight in sorted(by_sight)]
        return [*sprites, self._foreign(opened, mined), decorated, self._foreign(opened, mined)]

    def lettered(self, text: str) -> Image.Image:
        """Draw an open cell that shows the text."""
        opened = self._open_tile(self.open)
        if not text:
            return opened
        ink = WHITE if luma(self.open) < 128 else BLACK
        is_clue = len(text) == 1 and text in "012345678"
        mask = self._digits[int(text)] if is_clue else lettering.typeset(text, lettering.SANS)
        return self._stamped(opened, mask, ink)

    def _open_tile(self, colour: Colour) -> Image.Image:
        return tile(self._styles[1], colour, self._settings)

    def _clues(self, opened: Image.Image) -> list[Image.Image]:
        dice, sprites = self._dice, []
        scheme, one_ink = dice.choice(["usual", "usual", "any", "any", "one"]), dice.against(self.open)
        has_own_grounds, dims = dice.chance(0.12), dice.chance(0.12)
        for mask, usual in zip(self._digits, _USUAL_INKS, strict=True):
            ground = mixed(self.open, dice.colour(), dice.uniform(0.3, 1)) if has_own_grounds else self.open
            wish = {"usual": dice.near(usual, 30), "one": one_ink}.get(scheme)
            ink = dice.against(ground, wish, 35)
            if dims and dice.chance(0.6):
                ink = dice.shade(ground, 14, 50)
            sprites.append(self._stamped(self._open_tile(ground) if has_own_grounds else opened, mask, ink))
        return sprites

    def _foreign(self, opened: Image.Image, mined: Image.Image) -> Image.Image:
        """Draw a cell that the network should reject: a symbol from another game or a table, or a crossed-out mine."""
        dice = self._dice
        if dice.chance(0.08):
            crossed = mined.copy()
            for line in ((6, 6, 42, 42), (6, 42, 42, 6)):
                ImageDraw.Draw(crossed).line(line, (250, 0, 0), 5)
            return crossed
        if dice.chance(0.35):
            mask = lettering.typeset(str(dice.randint(10, 39)), dice.choice(lettering.FONTS))
        else:
            mask = lettering.typeset(dice.choice(_FOREIGN), dice.choice(lettering.FONTS[:2]))
        return self._stamped(opened, mask, dice.against(self.open))

    def _stamped(self, face: Image.Image, mask: Image.Image, ink: Colour) -> Image.Image:
        width = min(SIDE * 0.84, mask.width * self._height / mask.height * self._stretch)
        mask = mask.resize((max(2, round(width)), round(self._height)), Image.Resampling.BILINEAR)
        x, y = (round((SIDE - size) / 2 + shift) for size, shift in zip(mask.size, self._shift, strict=True))
        face = face.copy()
        if self._glow:
            halo = mask.crop((-9, -9, mask.width + 9, mask.height + 9)).filter(ImageFilter.GaussianBlur(4))
            face.paste(mixed(self.open, ink, self._glow), (x - 9, y - 9), halo)
        if self._rim:
            rim = mask.crop((-1, -1, mask.width + 1, mask.height + 1)).filter(ImageFilter.MaxFilter(3))
            face.paste(self._rim, (x, y), rim)
        face.paste(ink, (x, y), mask)
        return face
