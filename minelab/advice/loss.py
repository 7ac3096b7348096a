"""The verdict on the click that lost the game in a screenshot."""

from dataclasses import dataclass
from typing import Literal

from minelab.advice.candidate import Candidate
from minelab.cells import Cell
from minelab.core.board import Board

Verdict = Literal["needless", "guess", "unknown"]


@dataclass(frozen=True)
class Loss:
    """What a screenshot of a lost game tells of its last click. `advise` gives one as `advice.loss`.

    Attributes:
        headline: One line that gives the verdict.
        findings: Sentences on the click's risk, and on what else could have been opened.
        caveats: Sentences on what the picture cannot tell.
        fatal: The mine that was clicked, or None if the picture does not tell.
        verdict: "needless" if the risk could have been avoided, and "guess" if it could not, as in `review`.
            It is "unknown" if the picture does not tell.
        before: The position before the click, with the mines hidden again. It is None if the picture does not tell.
        risk: The chance, on `before`, that the fatal cell was a mine, or None. It is rough unless the whole board
            and its total are known.
        safe: The cells that are proved safe on `before`.
        best: The move that `advise` gives on `before`, or None.
    """

    headline: str
    findings: tuple[str, ...] = ()
    caveats: tuple[str, ...] = ()
    fatal: Cell | None = None
    verdict: Verdict = "unknown"
    before: Board | None = None
    risk: float | None = None
    safe: frozenset[Cell] = frozenset()
    best: Candidate | None = None

    @property
    def wrong_flags(self) -> frozenset[Cell]:
        """The flags on cells that are proved safe on `before`."""
        return frozenset() if self.before is None else self.safe.intersection(self.before.find("F"))
