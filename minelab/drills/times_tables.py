"""Times-table questions, which are the simplest example of the weighted draw."""

from dataclasses import dataclass
from random import Random

from minelab.core import checks
from minelab.drills.question import Question, check_previous
from minelab.drills.weighted import MOST_LEVELS, checked_rng, draw_difficulty


@dataclass(frozen=True)
class _Product(Question):
    a: int
    b: int

    def __post_init__(self) -> None:
        checks.whole(self.a, "a", least=1)
        checks.whole(self.b, "b", least=1)

    @property
    def solution(self) -> str:
        return f"{self.a} × {self.b} = {self.a * self.b}"


class Direct(_Product):
    """A question that asks for a product, such as "3 × 4 = ?"."""

    @property
    def answer(self) -> int:
        return self.a * self.b

    def __str__(self) -> str:
        return f"{self.a} × {self.b} = ?"


class MissingFactor(_Product):
    """A question that asks for a factor, such as "3 × ? = 12"."""

    @property
    def answer(self) -> int:
        return self.b

    def __str__(self) -> str:
        return f"{self.a} × ? = {self.a * self.b}"


class QuestionGenerator:
    """Draws times-table questions, the larger factors more often.

    Pass a `random.Random` as `rng` to get the same questions again.
    """

    def __init__(self, rng: Random | None = None) -> None:
        self._rng = checked_rng(rng)

    def next(self, previous: Question | None, max_table: int) -> Direct | MissingFactor:
        """Return a question other than `previous`. Its two factors are drawn independently, from 1 to `max_table`."""
        check_previous(previous)
        checks.whole(max_table, "max_table", 1, MOST_LEVELS)
        a, b = draw_difficulty(self._rng, max_table), draw_difficulty(self._rng, max_table)
        forms: list[Direct | MissingFactor] = [Direct(a, b), MissingFactor(a, b)]
        # A repeated question takes the other form. Drawing again would make the likeliest factors too rare.
        return self._rng.choice([question for question in forms if question != previous])
