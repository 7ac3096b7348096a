"""How a game stands after it was played."""

from dataclasses import dataclass

from minelab.board import Board
from minelab.cells import Cell
from minelab.drawable import Drawable


@dataclass(frozen=True, repr=False)
class Outcome(Drawable):
    board: Board
    state: str
    guesses: list[Cell]  # in order, a first click included
    score: int
    lives_lost: int

    @property
    def won(self) -> bool:
        return self.state == "won"

    def __repr__(self) -> str:
        counts = f"score {self.score:,}, guesses {len(self.guesses):,}, lives lost {self.lives_lost:,}"
        return f"<Outcome: {self.state}; {counts}>"
