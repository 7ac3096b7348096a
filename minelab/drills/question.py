"""What the questions of both decks have in common."""

import re
from abc import ABC, abstractmethod
from typing import Any

from minelab.errors import UsageError


class Question(ABC):
    """`str(question)` asks it, and gives nothing away."""

    choices: tuple[str, ...] = ()  # every reply that makes sense, if they are few

    @property
    @abstractmethod
    def answer(self) -> int | str: ...

    @property
    @abstractmethod
    def solution(self) -> str:
        """The answer, and why."""

    @property
    def prompt(self) -> str:
        """The words alone, to go with a picture."""
        return str(self)

    def read(self, reply: object) -> int | str:
        """A reply in the form of `answer`. A typo raises UsageError."""
        if not re.fullmatch(r"\d{1,18}", text := str(reply).strip()):
            raise UsageError("answer with a whole number")
        return int(text)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


def check_previous(previous: object) -> None:
    if not isinstance(previous, Question | None):
        raise UsageError(f"previous must be the last question, or None at first, not {previous!r}")
