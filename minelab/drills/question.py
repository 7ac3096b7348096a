"""The base class of every practice question."""

import re
from abc import ABC, abstractmethod
from typing import Any

from minelab.errors import UsageError


class Question(ABC):
    """A practice question. `str(question)` asks it, without giving the answer away."""

    choices: tuple[str, ...] = ()  # every reply that makes sense, if they are few

    @property
    @abstractmethod
    def answer(self) -> int | str: ...

    @property
    @abstractmethod
    def solution(self) -> str:
        """The answer, with its explanation."""

    @property
    def prompt(self) -> str:
        """The question's words without its board, to go with a picture."""
        return str(self)

    def read(self, reply: object) -> int | str:
        """Convert a reply to the form of `answer`. Raise UsageError if it is no possible answer."""
        if not re.fullmatch(r"\d{1,18}", text := str(reply).strip()):
            raise UsageError("answer with a whole number")
        return int(text)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


def check_previous(previous: object) -> None:
    if not isinstance(previous, Question | None):
        raise UsageError(f"previous must be the last question, or None at first, not {previous!r}")
