"""This module gathers everything that the networks are shown of the area around a block."""

from typing import NamedTuple

from minelab.kernels.jit import inline
from minelab.solver.state.arrays import Known
from minelab.strategies.endless.features.reach import Patches, measure_patches, new_patches
from minelab.strategies.endless.layouts import SampledLayouts, new_layouts, sample_mines
from minelab.strategies.endless.window import NEAR, WIDE, Window, load_window, new_window


class View(NamedTuple):
    """A View holds a window, its sampled layouts and its patches."""

    window: Window
    layouts: SampledLayouts
    patches: Patches


class Views(NamedTuple):
    """Views holds a small, cheap view and a large one."""

    near: View  # The two filters use this one.
    wide: View  # The close evaluation uses this one.


def new_views() -> Views:
    """Allocate the near view and the wide view."""

    def view(rings: int, draws: int) -> View:
        window = new_window(rings)
        return View(window, new_layouts(window, draws), new_patches())

    return Views(view(NEAR, draws=1), view(WIDE, draws=2))


@inline
def load_view(known: Known, corner: int, density: float, view: View) -> None:
    """Fill a view with the area around the block whose top-left cell is `corner`."""
    load_window(known, corner, density, view.window)
    sample_mines(view.window, view.layouts)
    measure_patches(view.window, view.patches)
