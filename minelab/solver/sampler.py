"""This module defines `sample`, which draws random layouts that fit a board."""

import numpy as np

from minelab.cells import HIDDEN, MINE, Region
from minelab.core import checks
from minelab.core.board import Board
from minelab.core.interrupts import stoppable
from minelab.core.tiles import check_dense
from minelab.errors import UsageError
from minelab.game.game import check_seed
from minelab.jobs.cancelling import safe_point
from minelab.solver.conflict import naming_conflicts
from minelab.solver.counting.count import Counted, Prior, count_up
from minelab.solver.counting.risks import QUICK_WORK, total_prior
from minelab.solver.counting.sampling import fill_interior, fill_zones, find_paths
from minelab.solver.layout_count import with_any_plan
from minelab.solver.methods import deduce_or_raise, mine_odds
from minelab.solver.state.components import active_clues, gather
from minelab.solver.state.knowledge import Knowledge, with_prior

MOST_CELLS_DRAWN = 2_000_000_000  # This limits one answer, in which each cell takes a byte.
_BYTES_A_CALL = 1 << 19  # A batch of uniforms and layouts this large stays in the processor's cache.


def sample(
    board: Board,
    count: int,
    seed: int | None = None,
    trust_flags: bool = False,
    *,
    region: Region | tuple[int, int, int, int] | None = None,
    mines: int | None = None,
    density: float | None = None,
) -> np.ndarray:
    """Draw random layouts of mines that fit a board.

    The layouts are independent, and have the same chances as in `probabilities`.

    Args:
        board: The position.
        count: How many layouts to draw.
        seed: A whole number that makes the result repeatable. By default it is random.
        trust_flags: Whether flags count as known mines. By default they count as hidden cells.
        region: The cells to cover, as `(x, y, width, height)`. By default it is the board's region.
        mines: A total to use in place of the board's own.
        density: A density to use in place of the board's own total or density.

    Returns:
        An array of booleans, indexed by [layout, row, column], that is True on every mine.

    Raises:
        ImpossibleBoard: No layout of mines fits the board.
        TooHard: Counting needs more work than the solver's budget allows.
        UsageError: The board has no total or density and neither was given, or the answer would be too large.

    Examples:
        >>> layouts = ml.sample(ml.Board.from_text("1..\\n...", mines=2), 1000, seed=0)
        >>> layouts.shape, int(layouts[:, :, 2].sum())
        ((1000, 2, 3), 1000)
    """
    board, density = with_prior(board, mines, density)
    count, rng = checks.whole(count, "count"), np.random.default_rng(check_seed(seed))
    region = board.region if region is None else _checked(region)
    check_dense(region)
    if count * max(region.area, 1) > MOST_CELLS_DRAWN:
        raise UsageError(
            f"{count:,} layouts of {region.width}x{region.height} are over the limit of {MOST_CELLS_DRAWN:,} "
            f"cells: draw at most {MOST_CELLS_DRAWN // max(region.area, 1):,} at a time, with a new seed each time"
        )
    with stoppable:
        knowledge = Knowledge.of(board, trust_flags)
        if density:
            knowledge.density = density
        with naming_conflicts(board, trust_flags):
            deduce_or_raise(knowledge, "count")
        return Sampler(knowledge, region, None if board.endless else board.region).draw(count, rng)


class Sampler:
    """A Sampler draws layouts of a region from a counted Knowledge. It keeps its circuit between batches."""

    def __init__(self, knowledge: Knowledge, region: Region, walls: Region | None) -> None:
        knowledge.reduce()
        known, plane = knowledge.known, knowledge.plane
        self._region, self._density = region, knowledge.density
        self._certain = (knowledge.codes_in(region) == MINE).ravel()

        # A total links every cell. Without one, only the components and cells that the region meets matter.
        seeds, scope = active_clues(known), walls or region
        if not knowledge.has_total:
            seeds = seeds[_places(region.grown(1), *plane.coordinates(seeds)) >= 0]
            scope = scope.overlap(region)
        rows, columns = np.nonzero(
            (knowledge.codes_in(scope) == HIDDEN) & (knowledge.frontier_risks_in(scope) == 0)
        )
        self._interior = _places(region, columns + scope.x, rows + scope.y)
        clues, self._zones = gather(known, seeds)
        in_use = np.arange(8) < self._zones["extent"][:, None]
        self._places = _places(region, *plane.coordinates(self._zones["cells"] * in_use))

        prior = Prior(False, 0, 0, mine_odds(knowledge.density))
        self._prior = total_prior(known, self._zones) if knowledge.has_total else prior
        self._counted: Counted = with_any_plan(count_up, clues, self._zones, self._prior)
        knowledge.check(self._counted.status)
        self._paths = find_paths(clues, self._zones, self._counted, self._prior)

    def draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """Draw layouts. Each uses the same number of uniforms, so the result does not depend on the batch size."""
        counted, zones, interior = self._counted, self._zones, self._interior
        tables = len(counted.tables)
        uniforms_each = (
            1 + tables + (min(self._prior.mines, len(interior)) if self._density is None else len(interior))
        )
        step = 1 + min(
            _BYTES_A_CALL // (8 * uniforms_each + len(self._certain)), QUICK_WORK // (1 + counted.work)
        )
        bounds = self._paths.shares.cumsum()
        bounds /= bounds[-1]
        fewest, queue = int(counted.states["low"][counted.root]), np.empty((tables, 2), np.int64)
        layouts = np.empty((count, len(self._certain)), bool)
        for start in range(0, count, step):
            safe_point()
            batch = layouts[start : start + step]
            batch[:] = self._certain
            uniforms = rng.random((len(batch), uniforms_each))
            totals = fewest + bounds.searchsorted(uniforms[:, tables], "right")
            fill_zones(counted, self._paths, zones, self._places, totals, uniforms, queue, batch)
            if self._density is None:
                fill_interior(interior, self._prior.mines - totals, uniforms, tables + 1, batch)
            else:
                batch[:, interior] = uniforms[:, tables + 1 :] < self._density
        return layouts.reshape(count, self._region.height, self._region.width)


def _checked(region: Region | tuple[int, int, int, int]) -> Region:
    try:
        x, y, width, height = region
    except (TypeError, ValueError):
        raise UsageError(f"region must be (x, y, width, height), not {region!r}") from None
    return Region(*checks.cell((x, y)), checks.whole(width, "width"), checks.whole(height, "height"))


def _places(region: Region, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    """Return the index of each cell in the region's flattened array, or -1 for a cell outside the region."""
    xs, ys = xs - region.x, ys - region.y
    return np.where(
        (xs >= 0) & (xs < region.width) & (ys >= 0) & (ys < region.height), ys * region.width + xs, -1
    )
