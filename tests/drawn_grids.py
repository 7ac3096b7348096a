"""Draws plain grids and photographs of them, for the tests of perspective and of refusals."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

COLUMNS, ROWS = 16, 10
# Each of these cells holds a dot of one colour, by which a test finds it again.
DOTS = {(0, 0): (255, 0, 0), (15, 0): (0, 255, 0), (0, 9): (255, 0, 255), (15, 9): (255, 255, 0)}


def board(width=30, height=30):
    """A board of raised cells and digits, with a plain margin of two cells."""
    image = Image.new("RGB", ((COLUMNS + 4) * width, (ROWS + 4) * height), (200, 200, 200))
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(0.7 * min(width, height))
    for x, y in np.ndindex(COLUMNS, ROWS):
        left, top = (x + 2) * width, (y + 2) * height
        right, bottom, middle = left + width, top + height, (left + width / 2, top + height / 2)
        pen.rectangle((left, top, right, bottom), (185, 185, 185), (110, 110, 110))
        if (x, y) in DOTS:
            pen.circle(middle, width / 5, DOTS[x, y])
        elif x > 9:
            pen.line((left + 2, bottom - 2, left + 2, top + 2, right - 2, top + 2), "white", 2)
        elif digit := (x * x + 2 * y) % 4:
            pen.text(middle, str(digit), (20, 20, 130), font, "mm", stroke_width=0.5)
    return image


def mat(size=(900, 700), pitch=44):
    image = Image.new("RGB", size, (40, 90, 90))
    pen = ImageDraw.Draw(image)
    for at in range(0, max(size), pitch):
        pen.line((at, 0, at, size[1]), (190, 190, 190), 2)
        pen.line((0, at, size[0], at), (190, 190, 190), 2)
    return image


def photograph(screen, degrees=0, keystone=(0, 0), desk=None, seed=0):
    """The screen as a camera sees it. A keystone is the share by which one end is nearer than the other."""
    photo = desk or Image.new("RGB", (900, 700), (110, 100, 90))
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    to_screen = np.array([[1, 0, screen.width / 2], [0, 1, screen.height / 2], [0, 0, 1]])
    tilt = np.array([[cos, sin, 0], [-sin, cos, 0], [*np.divide(keystone, screen.size), 1]])
    matrix = to_screen @ tilt @ [[1, 0, -photo.width / 2], [0, 1, -photo.height / 2], [0, 0, 1]]
    numbers = (matrix / matrix[2, 2]).ravel()[:8]
    seen = screen.convert("RGBA").transform(
        photo.size, Image.Transform.PERSPECTIVE, numbers, Image.Resampling.BILINEAR
    )
    photo.paste(seen, mask=seen)
    noise = np.random.default_rng(seed).integers(-5, 6, (photo.height, photo.width, 1))
    return Image.fromarray((photo.filter(ImageFilter.GaussianBlur(1)) + noise).clip(0, 255).astype(np.uint8))
