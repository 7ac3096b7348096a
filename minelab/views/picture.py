"""Converts a figure to a small PNG."""

import io

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

from minelab.views.fonts import families_for, legible

_COLOURS = 256


class Picture(Figure):
    """A Figure that a notebook shows even when pyplot was never imported."""

    def draw(self, renderer: RendererBase) -> None:
        """Draw the figure with fonts that cover its text, which may hold a user's name in any script."""
        for text in self.findobj(Text):
            if not (words := text.get_text()).isascii():
                text.set_text(legible(words))
                text.set_fontfamily(list(dict.fromkeys([*text.get_fontfamily(), *families_for(words)])))
        super().draw(renderer)

    def _repr_png_(self) -> bytes:
        return png(self)


def png(figure: Figure) -> bytes:
    """Return a Matplotlib Figure as the bytes of a small PNG.

    The PNG has a palette of the figure's 256 commonest colours. Those stay exact, where Pillow's own palette would
    shift them.
    """
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    pixels = np.asarray(canvas.buffer_rgba()).view("<u4")[..., 0] & 0xFFFFFF
    colours, counts = np.unique(pixels, return_counts=True)
    channels = (colours[:, None] >> np.array([0, 8, 16]) & 255).astype(np.float32)
    palette = channels[np.argsort(-counts, kind="stable")[:_COLOURS]]
    nearest = np.zeros(1 << 24, np.uint8)
    nearest[colours] = ((palette**2).sum(axis=1) - 2 * channels @ palette.T).argmin(axis=1)
    image = Image.fromarray(nearest[pixels])
    image.putpalette(palette.astype(np.uint8).tobytes())
    file = io.BytesIO()
    image.save(file, "png")
    return file.getvalue()
