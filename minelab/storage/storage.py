"""Storage: all that is known of a game in progress."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from minelab.cells import (
    HIDDEN,
    MINE,
    SYMBOLS,
    UNSEEN,
    Cell,
    as_arrays,
    as_cells,
    copy_overlap,
    is_clue,
    neighbours,
)
from minelab.core.board import Board, Standing
from minelab.core.host import Patch
from minelab.core.tiles import Tiles
from minelab.errors import Misreading
from minelab.solver.state.knowledge import Knowledge
from minelab.storage.patch_diff import PatchDiff, diff_patch
from minelab.storage.status import CAPTURED, PROVEN_MINE, Focus, Snapshot, Status

_Batch = tuple[np.ndarray, np.ndarray, np.ndarray]  # xs, ys and codes
_NO_CHANGE = (np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, np.uint8))


class Storage:
    """All that a session knows of its game: `status(cell)`, `focus(cell)` and `zone(cell)`.

    It is sparse and unbounded. An update costs what it changes, and wakes only the clues that it touches.
    """

    def __init__(self, blank: Board) -> None:
        self.snapshot = Snapshot(blank)
        self.knowledge = Knowledge.of(blank)
        self.score = 0  # the sum of the open digits
        self._held_back: list[_Batch] | None = None  # from the solver, during a trial

    @property
    def board(self) -> Board:
        return self.snapshot.board

    def status(self, cell: Cell) -> Status:
        return self.snapshot.status(cell)

    def focus(self, cell: Cell) -> Focus | None:
        """For a clue with an undecided neighbour, its focus. For an undecided cell beside a clue, its zone's."""
        knowledge = self.knowledge
        if is_clue(knowledge.code(cell)) and any(
            knowledge.code(other) == HIDDEN for other in neighbours(cell)
        ):
            return Focus.TO_REDUCE if knowledge.waits_for_reduction(cell) else Focus.REDUCED
        if clues := self._clues_of(cell):
            waiting = any(map(knowledge.waits_for_csp, clues))
            return Focus.TO_PROCESS if waiting else Focus.PROCESSED
        return None

    def zone(self, cell: Cell) -> frozenset[Cell]:
        """The undecided cells that touch exactly the same clues as this one; none if it is not on the frontier."""
        clues = self._clues_of(cell)
        return frozenset(
            other for clue in clues[:1] for other in neighbours(clue) if self._clues_of(other) == clues
        )

    def _clues_of(self, cell: Cell) -> list[Cell]:
        code = self.knowledge.code
        return [other for other in neighbours(cell) if code(other) <= 8] if code(cell) == HIDDEN else []

    def note_step(self, safe: frozenset[Cell], mines: frozenset[Cell], to_visualize: Iterable[Cell]) -> None:
        """The solver has seen everything and proved these, and clicks are about to change `to_visualize`."""
        notes = self.snapshot.notes
        if mines:
            notes = notes.changed(*as_arrays(mines), np.full(len(mines), PROVEN_MINE, np.uint8))
        self.snapshot = Snapshot(self.board, notes, safe, frozenset(to_visualize))

    def update(self, patches: Sequence[Patch], standing: Standing | None = None) -> None:
        """Take in one batch of captures. Cells beyond them that may have changed become TO_VISUALIZE.

        Raises Misreading, and changes nothing, if they contradict what is known.
        """
        old = self.snapshot
        board, notes, points = old.board.changed(*_NO_CHANGE, standing), old.notes, 0
        waiting, batches = list(old.to_visualize), []
        for patch in patches:
            diff = _diff_patch(patch, board, notes)
            xs, ys, codes = diff.changed
            if len(xs):
                codes = codes.astype(np.uint8)
                opened = xs[: diff.opened], ys[: diff.opened], codes[: diff.opened]
                self._check(diff, opened, board)
                board, points = board.changed(xs, ys, codes), points + diff.points
                waiting += as_cells(*diff.beyond)
                batches.append(opened)
            if diff.captured.size:
                xs, ys = diff.captured
                notes = notes.changed(xs, ys, np.full(len(xs), CAPTURED, np.uint8))
        just_opened = frozenset(cell for xs, ys, _ in batches for cell in as_cells(xs, ys))
        if self._held_back is None:
            self._teach(batches)
        else:
            self._held_back += batches
        self.score += points
        self.snapshot = Snapshot(
            board,
            notes,
            old.proven_safe - just_opened,
            frozenset(_unread(patches, waiting)),
            old.just_visualized | just_opened,
        )

    @contextmanager
    def on_trial(self) -> Iterator[None]:
        """Undo the updates made inside if it raises. The solver learns of them only if it does not."""
        before = self.snapshot, self.score
        batches = self._held_back = []
        try:
            yield
        except BaseException:
            self.snapshot, self.score = before
            raise
        finally:
            self._held_back = None
        self._teach(batches)

    def reconsider(self) -> None:
        """Forget what the solver proved and was not acted on, and wake every clue: for a step cut short."""
        self.knowledge = Knowledge.of(self.snapshot.with_proven_flags_as_mines())
        self.score = sum(int(codes[codes <= 8].sum()) for _, codes in self.board.pieces())

    def _teach(self, batches: list[_Batch]) -> None:
        for batch in batches:
            self.knowledge.learn(*batch)

    def _check(self, diff: PatchDiff, opened: _Batch, board: Board) -> None:
        wrong = diff.rewritten
        if wrong < 0:
            contradicts = self.knowledge.contradicts(*opened)
            if not np.count_nonzero(contradicts):
                return
            wrong = int(contradicts.argmax())
        x, y, code = diff.changed[:, wrong].tolist()
        proof = "proved to be a mine" if self.knowledge.code((x, y)) == MINE else "proved safe"
        was = proof if diff.rewritten < 0 else f"read as {board[x, y]!r}"
        raise Misreading(f"cell {x, y} reads as {SYMBOLS[code]!r}, but was {was}", (x, y))


def _diff_patch(patch: Patch, board: Board, notes: Tiles) -> PatchDiff:
    region, codes = patch
    outer = region.grown(1) if board.endless else region.grown(1).overlap(board.region)
    seen = np.full((outer.height, outer.width), UNSEEN, np.uint8)
    copy_overlap(codes, region, seen, outer)
    return diff_patch(seen, board.tiles.window(outer), notes.window(outer), outer.x, outer.y)


def _unread(patches: Sequence[Patch], cells: Iterable[Cell]) -> Iterable[Cell]:
    for (left, top, width, height), codes in patches:
        cells = [
            (x, y)
            for x, y in cells
            if not (0 <= x - left < width and 0 <= y - top < height)
            or codes.item(y - top, x - left) == UNSEEN
        ]
    return cells
