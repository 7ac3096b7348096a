"""This module defines Storage, which holds everything that is known of a game in progress."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from minelab.cells import (
    HIDDEN,
    MINE,
    SYMBOLS,
    UNREAD,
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

_Batch = tuple[np.ndarray, np.ndarray, np.ndarray]  # A batch holds xs, ys and codes.
_NO_CHANGE = (np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, np.uint8))


class Storage:
    """A Storage holds everything that a session knows about its game. You reach it as `session.storage`.

    It is sparse, so it also holds an endless board. An update costs only as much as it changes, and the
    solver looks again only at the clues that the update touched.

    Attributes:
        score: The sum of the digits on all open cells.
    """

    def __init__(self, blank: Board) -> None:
        self.snapshot = Snapshot(blank)
        self.knowledge = Knowledge.of(blank)
        self.score = 0
        # During a transaction, these batches are kept from the solver.
        self._held_back: list[_Batch] | None = None

    @property
    def board(self) -> Board:
        """The board as it was last read."""
        return self.snapshot.board

    def status(self, cell: Cell) -> Status:
        """Return what is known about a cell, such as ACTIVE or FRONTIER."""
        return self.snapshot.status(cell)

    def focus(self, cell: Cell) -> Focus | None:
        """Return whether a cell still waits for a stage of the solver.

        A clue with an undecided neighbour is TO_REDUCE or REDUCED. An undecided cell beside a clue is
        TO_PROCESS or PROCESSED. For any other cell, the result is None.
        """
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
        """Return a cell's zone: the undecided cells that touch exactly the same clues as it does.

        The result is empty unless the cell is undecided and lies beside a clue.
        """
        clues = self._clues_of(cell)
        return frozenset(
            other for clue in clues[:1] for other in neighbours(clue) if self._clues_of(other) == clues
        )

    def _clues_of(self, cell: Cell) -> list[Cell]:
        code = self.knowledge.code
        return [other for other in neighbours(cell) if code(other) <= 8] if code(cell) == HIDDEN else []

    def note_step(self, safe: frozenset[Cell], mines: frozenset[Cell], to_visualize: Iterable[Cell]) -> None:
        """Record the cells that the solver has proved, and those that the coming clicks may change."""
        notes = self.snapshot.notes
        if mines:
            notes = notes.changed(*as_arrays(mines), np.full(len(mines), PROVEN_MINE, np.uint8))
        self.snapshot = Snapshot(self.board, notes, safe, frozenset(to_visualize))

    def update(self, patches: Sequence[Patch], standing: Standing | None = None) -> None:
        """Take in a batch of captured patches. Cells beyond them that may have changed become TO_VISUALIZE.

        If the patches contradict what is known, this raises Misreading and changes nothing.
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
            self._pass_to_solver(batches)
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
    def transaction(self) -> Iterator[None]:
        """Undo the updates made in a `with` block if it raises.

        The solver learns of them only if it does not.
        """
        before = self.snapshot, self.score
        batches = self._held_back = []
        try:
            yield
        except BaseException:
            self.snapshot, self.score = before
            raise
        finally:
            self._held_back = None
        self._pass_to_solver(batches)

    def reset_solver(self) -> None:
        """Recover from an interrupted step, by forgetting the proofs that were not acted on and queuing every clue."""
        self.knowledge = Knowledge.of(self.snapshot.with_proven_flags_as_mines())
        self.score = sum(int(codes[codes <= 8].sum()) for _, codes in self.board.pieces())

    def restore(self, snapshot: Snapshot, proven_safe: Collection[Cell] | None) -> None:
        """Take up a recorded game. The solver learns the snapshot's proven mines, and these safe cells.

        With None for the safe cells, it learns only what the board shows.
        """
        self.snapshot, self.score = snapshot, snapshot.board.score or 0
        self.knowledge = Knowledge.of(snapshot.board)
        if proven_safe is None:
            return
        for square, notes in snapshot.notes:
            rows, columns = np.nonzero((notes == PROVEN_MINE) & (snapshot.board.window(square) != MINE))
            self.knowledge.learn(columns + square.x, rows + square.y, np.full(len(rows), MINE, np.uint8))
        hidden = [cell for cell in proven_safe if self.knowledge.code(cell) == HIDDEN]
        self.knowledge.learn(*as_arrays(hidden), np.full(len(hidden), UNREAD, np.uint8))

    def _pass_to_solver(self, batches: list[_Batch]) -> None:
        for batch in batches:
            self.knowledge.learn(*batch)

    def _check(self, diff: PatchDiff, opened: _Batch, board: Board) -> None:
        """Raise Misreading if a patch changes an open cell or contradicts a proof."""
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
    """Return those of the cells that no patch has read."""
    for (left, top, width, height), codes in patches:
        cells = [
            (x, y)
            for x, y in cells
            if not (0 <= x - left < width and 0 <= y - top < height)
            or codes.item(y - top, x - left) == UNSEEN
        ]
    return cells
