"""This module reads a screenshot of the site, in which the grid must be found and anything may lie over the cells."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import ndimage

from minelab.cells import HIDDEN, MINE, UNSEEN, Codes, beside, count_around
from minelab.vision.pictures import Pixels
from minelab.vision.thousand_mines.digits import BARE
from minelab.vision.thousand_mines.faces import ART, PITCH
from minelab.vision.thousand_mines.frames import Frames, find_frames
from minelab.vision.thousand_mines.grid import Grid, likely_grids, refitted
from minelab.vision.thousand_mines.grid_lines import find_lines
from minelab.vision.thousand_mines.survey import survey

_HEADER_ROWS = 5  # The page's header and its shadow cover this many rows at the smallest zoom.
_SAMPLED_ROWS = 8


class Reading(NamedTuple):
    codes: Codes
    grid: Grid
    evidence: int  # how many cells show that this is a board's grid
    framed_cells: int


def read_screen(pixels: Pixels) -> Reading | None:
    """Read the board in a picture. Return None if it shows no board in the colours of 1000mines.com."""
    height, width = pixels.shape[:2]
    lines = find_lines(pixels)
    best = None
    for grid in likely_grids(lines, width, height):
        reading = _read(pixels, grid)
        if reading.evidence and (best is None or _rank(reading) > _rank(best)):
            best = reading
        if reading.evidence >= max(8, reading.framed_cells / 3):
            break
    if best is None:
        return None
    grid = refitted(best.grid, lines, (best.codes <= 8) | (best.codes == MINE))
    if not np.allclose(grid, best.grid, rtol=0, atol=0.002) and grid.across.cells and grid.down.cells:
        again = _read(pixels, grid)
        if _rank(again) >= _rank(best):
            return again
    return best


def _rank(reading: Reading) -> tuple[int, bool]:
    return reading.evidence, reading.grid.across.pitch == PITCH


def _read(pixels: Pixels, grid: Grid) -> Reading:
    frames = find_frames(pixels, grid)
    framed = frames.drawn.sum(axis=0) >= 2
    nothing = Reading(np.full(framed.shape, UNSEEN, np.uint8), grid, 0, 0)
    if not framed.any():
        return nothing
    lined = frames.drawn.sum(axis=0) > 0
    # The rows with the most framed cells are enough to refuse most grids, which spares other games' pictures the rest.
    sample = lined.copy()
    sample[
        np.argsort(-(framed.sum(axis=1) + 2 * frames.closed.sum(axis=1)), kind="stable")[_SAMPLED_ROWS:]
    ] = False
    first = survey(pixels, grid, framed, sample)
    if _is_another_game(first.faces, frames.closed):
        return nothing
    faces, zero_grey, crossed = map(np.add, first, survey(pixels, grid, framed, ~sample))
    if _is_another_game(np.where(lined, faces, 0), frames.closed):
        return nothing
    cut = ~np.outer(grid.down.whole(), grid.across.whole())
    faces[(crossed & (faces != ART)) | cut] = UNSEEN
    on_zero_grey = ((faces == 0) | (faces == ART)) & (zero_grey >= 0.1)
    codes = _confirmed(faces, on_zero_grey, frames)
    codes[_false_openings(codes, on_zero_grey, frames, cut)] = UNSEEN
    # Black and white marks prove nothing: a line seen through the wrong grid is one.
    is_evidence = ((codes >= 1) & (codes <= 6) & frames.closed) | ((codes == MINE) & frames.drawn.any(axis=0))
    if np.count_nonzero(is_evidence & beside(crossed & (faces != ART))) > 0.6 * is_evidence.sum():
        return nothing  # The board's own lines run through this grid's cells.
    return Reading(codes, grid, int(is_evidence.sum()), int(frames.closed.sum()))


def _is_another_game(faces: Codes, closed: np.ndarray) -> bool:
    """Say whether the faces hold none of the site's digits and explosions, or many inks that the site does not use."""
    digits = _is_digit(faces)
    has_evidence = ((digits & closed) | (faces == MINE)).any()
    return bool(
        not has_evidence or np.count_nonzero((faces == BARE) & closed) > 2 + np.count_nonzero(digits) / 4
    )


def _confirmed(faces: Codes, on_zero_grey: np.ndarray, frames: Frames) -> Codes:
    """Return the codes of the faces that their lines and their neighbours confirm. The others are UNSEEN."""
    codes = faces.copy()
    lineless = ~frames.drawn.any(axis=0) & ~frames.unknowable.all(axis=0)
    codes[(faces == BARE) | (_is_digit(faces) & lineless)] = UNSEEN
    among_spikes = beside(faces == MINE) & (frames.drawn.sum(axis=0) >= 2)
    # A black 7 or a white 8 may really be lettering, or another digit that has lost its colour.
    codes[np.isin(faces, (7, 8)) & ~frames.closed & ~among_spikes] = UNSEEN
    codes[np.isin(faces, (7, 8)) & (count_around(faces == UNSEEN) >= 3)] = UNSEEN
    codes[(faces == 0) & ~frames.closed] = UNSEEN  # A grey button looks like a zero, but has no lines.
    uncovered = (frames.sharp | frames.unknowable).all(axis=0) & frames.closed & ~beside(codes == UNSEEN)
    codes[faces == ART] = np.where(uncovered & on_zero_grey, 0, UNSEEN)[faces == ART]
    codes[_decor(faces, on_zero_grey, frames)] = 0
    # Zeros and blasts open all their neighbours: one that looks hidden is covered, or not drawn yet.
    codes[(codes == HIDDEN) & (beside((codes == 0) | (codes == MINE)) | _header(codes))] = UNSEEN
    return codes


def _false_openings(codes: Codes, on_zero_grey: np.ndarray, frames: Frames, cut: np.ndarray) -> np.ndarray:
    """Return the zeros that may really be hidden cells under a grey overlay.

    Such a cell can seem to have its lines, because short stubs of line stick out of its open neighbours. No hidden
    cell touches a true zero, so a patch of zeros is true or false as a whole. A patch is true if it has a line that
    no digit is near enough to have drawn. Any other patch must be surrounded by digits that have room for their
    mines outside it.
    """
    zeros = codes == 0
    grey = sliding_window_view(np.pad(zeros | on_zero_grey, 1), (3, 3))
    by_side = grey[..., :2], grey[..., 1:], grey[..., :2, :], grey[..., 1:, :]  # the six cells that touch it
    has_own_line = zeros & (frames.drawn & [six.all(axis=(2, 3)) for six in by_side]).any(axis=0)
    room = 8 - count_around(codes <= 8)
    contradicts = ~cut & ~zeros & ~(_is_digit(codes) & (codes <= room))
    patches, _ = ndimage.label(zeros, np.ones((3, 3)))
    return np.isin(patches, np.setdiff1d(patches[zeros & beside(contradicts)], patches[has_own_line]))


def _decor(faces: Codes, on_zero_grey: np.ndarray, frames: Frames) -> np.ndarray:
    """Return the cells under decor. Decor hides the lines within its 3x3 zeros, but not their outline or grey."""
    found = np.zeros(faces.shape, bool)
    if min(faces.shape) < 3:
        return found

    def blocks(cells: np.ndarray) -> np.ndarray:
        return sliding_window_view(cells, (3, 3))

    left, right, top, bottom = map(blocks, frames.drawn | frames.unknowable)
    outlined = (left[..., 0] & right[..., 2] & top[..., 0, :] & bottom[..., 2, :]).all(axis=2)
    on_zeros = blocks(on_zero_grey).copy()
    on_zeros[..., 1, 1] = True
    pictured = (blocks(faces == ART).sum(axis=(2, 3)) >= 3) & ~frames.drawn[:, 1:-1, 1:-1].all(axis=0)
    for row, column in np.argwhere(outlined & on_zeros.all(axis=(2, 3)) & pictured):
        found[row : row + 3, column : column + 3] = True
    return found


def _header(codes: Codes) -> np.ndarray:
    """Return the rows under the page's header. It has the colour of hidden cells, so only its shadow reveals it."""
    shadows = np.flatnonzero((codes[1:_HEADER_ROWS] == UNSEEN).mean(axis=1) >= 0.9)
    covered = shadows[0] + 1 if len(shadows) else 0
    return (np.arange(len(codes)) < covered)[:, None]


def _is_digit(codes: Codes) -> np.ndarray:
    return (codes >= 1) & (codes <= 8)
