"""All that the networks are shown of the ground around a block."""

from typing import NamedTuple

from minelab.kernels.jit import inline
from minelab.solver.state.arrays import Known
from minelab.strategies.endless.features.reach import Patches, measure_patches, new_patches
from minelab.strategies.endless.layouts import SampledLayouts, lay, new_layouts
from minelab.strategies.endless.window import NEAR, WIDE, Window, load_window, new_window


class View(NamedTuple):
    window: Window
    layouts: SampledLayouts
    patches: Patches


class Views(NamedTuple):
    near: View  # for the sieves
    wide: View  # for a close look


def new_views() -> Views:
    def view(rings: int, draws: int) -> View:
        window = new_window(rings)
        return View(window, new_layouts(window, draws), new_patches())

    return Views(view(NEAR, draws=1), view(WIDE, draws=2))


@inline
def load_view(known: Known, corner: int, density: float, view: View) -> None:
    load_window(known, corner, density, view.window)
    lay(view.window, view.layouts)
    measure_patches(view.window, view.patches)
