"""One grid of cells in a figure. Each layer is one Matplotlib artist, however many cells it covers."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.colors import to_rgba_array
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator, StrMethodFormatter
from matplotlib.transforms import Affine2D

from minelab.cells import MAX_CELLS, Cell, Region, as_arrays
from minelab.views import shapes
from minelab.views.palette import FAINT_INK, INK, CellStyle

DPI = 100
MOST_DETAILED_SIDE = 160
_LARGEST_CELL, _SMALLEST_CELL = 34, 14  # pixels
_OVERVIEW_SIDE, _NARROWEST_OVERVIEW = 640, 60
_SMALLEST_MARK = 6

Window = Callable[[Region], np.ndarray]


@dataclass(frozen=True)
class Scale:
    """The size at which a region is drawn. In an overview the cells are too small to hold text."""

    region: Region
    cell: float  # pixels
    width: int
    height: int
    overview: bool

    @classmethod
    def of(cls, region: Region, room: int) -> "Scale":
        """Choose a scale that fits `room` pixels, but keep the cells large enough to read."""
        side = max(region.width, region.height)
        if side <= MOST_DETAILED_SIDE:
            cell = min(_LARGEST_CELL, max(_SMALLEST_CELL, room // side))
            return cls(region, cell, cell * region.width, cell * region.height, False)
        width, height = (max(_NARROWEST_OVERVIEW, _OVERVIEW_SIDE * n // side) for n in region[2:])
        return cls(region, _OVERVIEW_SIDE / side, width, height, True)


class Panel:
    """The axes of one board, with methods that draw on its cells and collect the legend."""

    def __init__(self, axes: Axes, scale: Scale) -> None:
        self.axes, self.scale, self.region = axes, scale, scale.region
        self.legend: dict[str, CellStyle] = {}
        self._edges = (
            self.region.x - 0.5,
            self.region.right - 0.5,
            self.region.bottom - 0.5,
            self.region.y - 0.5,
        )
        self._draw_axes()
        if not scale.overview:
            self._draw_grid()

    def sample(self, window: Window, parts: Iterable[Region], rest: float) -> np.ndarray:
        """Return a value for each cell, or for each pixel of an overview.

        Every cell whose value differs from `rest` must lie in one of `parts`.
        """
        region = self.region
        if not self.scale.overview:
            return window(region)
        rows, columns = min(region.height, self.scale.height), min(region.width, self.scale.width)
        pixels = np.full((rows, columns), rest)
        for part in [region] if region.grown(1).area <= MAX_CELLS else map(region.overlap, parts):
            if part.area:
                values = window(part)
                ys, xs = np.nonzero(values != rest)
                row = (ys + (part.y - region.y)) * rows // region.height
                pixels[row, (xs + (part.x - region.x)) * columns // region.width] = values[ys, xs]
        return pixels

    def paint(self, kinds: np.ndarray, styles: Sequence[CellStyle]) -> None:
        """Draw an array from `sample`, whose values are indices into `styles`."""
        fills = to_rgba_array([style.fill or "none" for style in styles])
        image = np.round(255 * fills).astype(np.uint8)[kinds]
        self.axes.imshow(image, extent=self._edges, origin="upper", aspect="auto", interpolation="nearest")
        for kind in np.unique(kinds):
            style = styles[kind]
            if style.name:
                self.legend[style.name] = style._replace(shape=None) if self.scale.overview else style
            if style.shape is not None and not self.scale.overview:
                ys, xs = np.nonzero(kinds == kind)
                self._stamp([style.shape], xs + self.region.x, ys + self.region.y, style.ink)

    def mark(self, cells: Iterable[Cell], style: CellStyle, edge: str = "none") -> None:
        """Draw some cells over what is there. They stay visible in an overview."""
        xs, ys = as_arrays(filter(self.region.holds, cells))
        if len(xs) and style.fill:
            self._stamp([shapes.SQUARE], xs, ys, style.fill)
        if len(xs) and style.shape is not None:
            self._stamp([style.shape], xs, ys, style.ink, edge)
        if len(xs) and style.name:
            self.legend[style.name] = style

    def write(self, labels: dict[Cell, str], ink: str, height: float = 0.44, most_width: float = 0.8) -> None:
        cells = [] if self.scale.overview else list(filter(self.region.holds, labels))
        paths = {text: shapes.lettering(text, height, most_width) for text in {labels[c] for c in cells}}
        if cells:
            self._stamp([paths[labels[cell]] for cell in cells], *as_arrays(cells), ink)

    def outline(self, regions: Iterable[Region]) -> None:
        boxes = []
        for part in map(self.region.overlap, regions):
            if part.area:
                left, top, right, bottom = part.x - 0.5, part.y - 0.5, part.right - 0.5, part.bottom - 0.5
                boxes.append([(left, top), (right, top), (right, bottom), (left, bottom)])
        if boxes:
            frames = PolyCollection(boxes, facecolors="none", edgecolors=INK, linewidths=2, linestyles="--")
            frames.set(zorder=4, clip_on=False)
            self.axes.add_collection(frames, autolim=False)
            self.legend["captured next"] = CellStyle(None, shapes.DASHED_FRAME, INK)

    def _stamp(self, paths: list[Path], xs: np.ndarray, ys: np.ndarray, ink: str, edge: str = "none") -> None:
        inches = max(self.scale.cell, _SMALLEST_MARK) / DPI
        stamps = PathCollection(
            paths,
            offsets=np.column_stack([xs, ys]),
            offset_transform=self.axes.transData,
            transform=Affine2D().scale(inches) + self.axes.figure.dpi_scale_trans,
            facecolors=ink,
            edgecolors=edge,
            linewidths=0.9,
            zorder=3,
            clip_on=False,
            snap=False,
        )
        self.axes.add_collection(stamps, autolim=False)

    def _draw_axes(self) -> None:
        self.axes.set(xlim=self._edges[:2], ylim=self._edges[2:])
        digits = max(len(f"{edge:,.0f}") for edge in self._edges[:2])
        for axis, ticks in (
            (self.axes.xaxis, self.scale.width // (16 + 8 * digits)),
            (self.axes.yaxis, self.scale.height // 30),
        ):
            axis.set_major_locator(MaxNLocator(max(1, ticks), integer=True, steps=[1, 2, 5], min_n_ticks=1))
            axis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        self.axes.tick_params(length=2, labelsize=7.5, colors=FAINT_INK, labelcolor=INK)
        self.axes.grid(False)
        for spine in self.axes.spines.values():
            spine.set_color(FAINT_INK)

    def _draw_grid(self) -> None:
        left, right, bottom, top = self._edges
        lines = [[(x, top), (x, bottom)] for x in np.arange(left + 1, right)]
        lines += [[(left, y), (right, y)] for y in np.arange(top + 1, bottom)]
        grid = LineCollection(lines, colors=FAINT_INK, linewidths=72 / DPI, alpha=0.25, zorder=2)
        self.axes.add_collection(grid, autolim=False)
