"""Every error that minelab raises on purpose."""

from collections.abc import Iterable


class MinelabError(Exception):
    """The base of all minelab's errors."""


class UsageError(MinelabError, ValueError):
    """An argument that cannot be right."""


class FormatError(MinelabError, ValueError):
    """Text or a file that cannot be read. `line` counts from 1."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause if line is None else f"line {line}: {cause}")
        self.line = line


class ImpossibleBoard(MinelabError):
    """No layout fits the board. `clues` conflict, together with the mine total if `uses_total`."""

    def __init__(self, message: str, clues: Iterable[tuple[int, int]] = (), uses_total: bool = False) -> None:
        super().__init__(message)
        self.clues = frozenset(clues)
        self.uses_total = uses_total


class TooHard(MinelabError):
    """A stated budget of work or memory ran out before the exact answer was found."""


class AlreadyExists(MinelabError, FileExistsError):
    """Writing would destroy something stored."""


class HostError(MinelabError):
    """A game cannot go on: it was misread, ignores its clicks, or is gone."""
