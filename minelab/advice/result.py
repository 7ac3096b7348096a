"""Advice: the answer, as figures and in words."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from threading import Event
from typing import TYPE_CHECKING, Literal

from minelab.advice.candidate import Candidate
from minelab.advice.seen import Seen
from minelab.cells import FLAG, HIDDEN, Cell, in_reading_order, neighbours
from minelab.core.board import Board
from minelab.display import Drawable, as_estimate, as_percent, as_range, counted

if TYPE_CHECKING:
    from minelab.chances.play_outs import Progress
    from minelab.chances.win_chance import WinChance

ASSUMED_DENSITY = 0.2  # with no total; about that of Expert
_MOST_LISTED = 40

State = Literal["safe", "guess", "untouched", "won", "lost", "unseen"]


@dataclass(frozen=True, repr=False)
class Advice(Drawable):
    """What `advise` found. `headline`, `reason`, `outlook`, `remarks` and `caveats` say it in words.

    `state` is "safe" if a cell is, "guess", "untouched" before a protected first click, "won", "lost", or
    "unseen" if only cells that a picture lacks or doubts are left. In the last three there is no `move`.

    >>> advice = ml.advise(ml.Board.from_text("1.\\n1.", mines=1))
    >>> advice.state, advice.fifty_fifties, advice.with_chances().move.win
    ('guess', (((1, 0), (1, 1)),), 0.5)
    """

    _view = "advice:advice"

    seen: Seen  # the board, with the `doubts` and the `frame` of its picture
    state: State
    safe: frozenset[Cell] = frozenset()  # hidden or flagged cells that are proved safe
    mines: frozenset[Cell] = frozenset()  # and proved mines
    safe_unseen: frozenset[Cell] = frozenset()  # safe too, but doubted or cut off, so perhaps open already
    is_exact: bool = True  # if not, the board was too hard: risks are estimates, and proofs may be missing
    candidates: tuple[Candidate, ...] = ()  # the move, then its rivals if it is a guess
    reason: str = ""  # why the move was chosen, in whole sentences
    fifty_fifties: tuple[tuple[Cell, ...], ...] = ()  # the cells of each that nothing outside it can settle
    dead: frozenset[Cell] = frozenset()  # undecided cells that can show only one number
    chance: "WinChance | None" = None  # after `with_chances`
    better: Candidate | None = None  # after `with_chances`: a candidate that clearly wins more than the move

    @property
    def board(self) -> Board:
        return self.seen.board

    @property
    def move(self) -> Candidate | None:
        """What `best` opens. Where that cannot be seen, or there is no total, the safest cell that can."""
        return self.candidates[0] if self.candidates else None

    @property
    def wrong_flags(self) -> frozenset[Cell]:
        """The flags on cells that are proved safe."""
        return frozenset(cell for cell in self.safe if self.board.code(cell) == FLAG)

    @property
    def unproven_flags(self) -> frozenset[Cell]:
        """The flags on cells that may or may not be mines."""
        flags = self.board.find("F") if self.state != "lost" else ()
        return frozenset(flags) - self.mines - self.safe

    @property
    def can_weigh(self) -> bool:
        """Whether `with_chances` has anything to add: it needs a move, a total, and every cell read."""
        return bool(self.move) and self.board.mines is not None and self.seen.is_whole and self.is_exact

    def with_chances(
        self, games: int = 1000, seed: int = 0, progress: "Progress" = None, cancel: Event | None = None
    ) -> "Advice":
        """The same advice with `chance`, `better` and each candidate's `win`, by `win_chance`. It takes seconds.

        `progress(done, total)` is called, on this thread, as games are played; an exact search calls nothing.
        Set `cancel` from any thread, and this raises `concurrent.futures.CancelledError` within moments.
        """
        from minelab.advice.chances import weighed

        if not self.can_weigh:
            return self
        return replace(self, **weighed(self.board, self.candidates, games, seed, progress, cancel)._asdict())

    @property
    def headline(self) -> str:
        """One line: what to do."""
        if not (move := self.move):
            return {
                "won": "Every safe cell is open: the game is won.",
                "lost": "The game is lost.",
                "unseen": "No cell that could be read is left to open.",
            }[self.state]
        if self.state == "untouched":
            return f"Start at {move.cell}."
        if self.state == "safe":
            return f"{counted(len(self.safe), 'cell is', 'cells are')} safe: {listed(self.safe)}."
        is_sure = self.is_exact and self.seen.is_whole and not self.board.lacks_total and not self._unread
        if is_sure and self.better:
            return (
                f"No cell is safe. The first choice was {move.cell}, with a risk of {self.in_words(move.risk)}, "
                f"but {self.better.cell} wins more often."
            )
        if is_sure:
            return (
                f"No cell is safe. The best guess is {move.cell}, with a risk of {self.in_words(move.risk)}."
            )
        return (
            f"No cell can be proved safe from what is known. If you must guess, try {move.cell}, "
            f"with a risk of {self.in_words(move.risk)}."
        )

    def in_words(self, risk: float) -> str:
        """A risk, with no more precision than it has."""
        is_rough = not (self.is_exact and self.seen.is_whole) or self.board.lacks_total
        return as_estimate(risk, "roughly ") if is_rough and risk else as_percent(risk)

    @property
    def outlook(self) -> str:
        """The chance to win, and the better move if there is one. Empty before `with_chances`."""
        move, chance, better = self.move, self.chance, self.better
        if not (move and chance) or move.win is None or move.low is None or move.high is None:
            return ""
        if chance.exact:
            text = f"With perfect play from there, you win {as_percent(move.win)} of the time."
        else:
            details = filter(None, [as_range(move.low, move.high), f"in {counted(chance.games, 'game')}"])
            text = f"From there, minelab wins {as_estimate(move.win)} of the time ({', '.join(details)})."
        if better and better.win is not None:
            wins = as_percent(better.win) if chance.exact else as_estimate(better.win)
            text += f" This closer look shows that {better.cell} is better: it wins {wins}."
        return text

    @property
    def remarks(self) -> list[str]:
        """A line on the wrong flags, one on each forced 50/50, and before a guess one on the other dead cells."""
        lines = []
        if wrong := self.wrong_flags:
            lines.append(
                f"{counted(len(wrong), 'flag is', 'flags are')} wrong, with no mine beneath: {listed(wrong)}."
            )
        lines += [f"A 50/50 that no number can ever settle: {listed(group)}." for group in self.fifty_fifties]
        if self.state == "guess" and (dead := self.dead.difference(*self.fifty_fifties)):
            cells = counted(len(dead), "cell is", "cells are")
            lines.append(
                f"{cells} dead (only one number is possible, so the number tells nothing new): {listed(dead)}."
            )
        return lines

    @property
    def caveats(self) -> list[str]:
        """What the answer could not take into account. Its safe cells and mines hold all the same."""
        lines, guessing = [], self.state in ("guess", "unseen")
        if doubts := self.seen.doubts:
            cells = counted(len(doubts), "cell")
            effect = (
                "a safe cell may have been missed, and risks may be off" if guessing else "more may be safe"
            )
            lines.append(f"{cells} could not be read, so {effect}: {listed(doubts)}.")
        if guessing and (safe := self.safe_unseen & doubts):
            lines.append(
                f"Before you guess, open whichever of these is hidden, as it is safe: {listed(safe)}."
            )
        if guessing and self.seen.frame:
            rest = (
                "some cells just outside it are safe"
                if self.safe_unseen - doubts
                else "a safe cell may be there"
            )
            lines.append(f"If the board goes on beyond what is shown, {rest}.")
        if guessing and (unread := self._unread):
            lines.append(f"Before you guess, enter the missing numbers of {listed(unread)}.")
        if self.board.lacks_total and self.state == "guess":
            lines.append(
                f"The mine total is not known, so the risks suppose that {as_percent(ASSUMED_DENSITY, 0)} of cells "
                "are mines. The total could change them, or prove a cell safe."
            )
        if not self.is_exact:
            lines.append("The position is too hard to count, so risks are estimates and more may be safe.")
        return lines

    @property
    def _unread(self) -> list[Cell]:
        """Open cells whose numbers are missing, and would count a cell that is not proved a mine."""
        board = self.board

        def is_in_question(cell: Cell) -> bool:
            return board.holds(cell) and board.code(cell) in (HIDDEN, FLAG) and cell not in self.mines

        return [cell for cell in board.find("+") if any(map(is_in_question, neighbours(cell)))]

    def __repr__(self) -> str:
        reason = self.reason if self.state != "safe" else ""
        return "\n".join(filter(None, [self.headline, reason, self.outlook, *self.remarks, *self.caveats]))


def listed(cells: Collection[Cell], most: int = _MOST_LISTED) -> str:
    """In reading order."""
    more = f" and {len(cells) - most:,} more" if len(cells) > most else ""
    return " ".join(map(str, in_reading_order(cells)[:most])) + more
