"""This module defines what a Session needs from a host, which is the game that it plays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, TypeGuard, runtime_checkable

from minelab.cells import Cell, Codes, Region
from minelab.core.actions import PathfinderPlan
from minelab.core.board import Board

Patch = tuple[Region, Codes]  # The codes may include QUESTION, and UNSEEN for a cell that was not read.


@dataclass(frozen=True)
class Sight:
    """A Sight is what a host reports when a session looks at it.

    Attributes:
        patches: Pairs of a `Region` and an array of the cell codes in it.
        state: One of "playing", "won" and "lost".
        score: The sum of all open digits, or None if the host shows no such sum. The session uses it to check
            what it has read.
        lives: The lives that are left, or None if the game does not limit them.
        moved: Whether a person has moved the view since the last call of `look([])`.
        touched: The cells that a person has clicked since that call, if the host can tell.
        lives_lost: The lives lost since the game began, or None if the host does not count them.
        undisturbed: Whether the host is sure that nobody else has used this game, and will raise `Disturbed`
            in place of the next clicks if somebody does. A session then needs no look before those clicks.
        revision: A number that changes whenever a cell or a mark may have changed, or None if the host keeps none.
            While it stays the same, a session does not read the cells again before its clicks.
    """

    patches: Sequence[Patch]
    state: str = "playing"
    score: int | None = None
    lives: int | None = None
    moved: bool = False
    touched: Sequence[Cell] = ()
    lives_lost: int | None = None
    undisturbed: bool = False
    revision: int | None = None


@runtime_checkable
class Host(Protocol):
    """A Host is a game that a `Session` can play. It holds the mines, shows cells and takes clicks.

    `Game` and `Browser` are hosts. So is any object of yours that has these four methods.
    """

    def blank_board(self) -> Board:
        """Return the board with nothing open. It gives the game's size and total, or its density."""

    def look(self, regions: Sequence[Region] | None) -> Sight:
        """Read at least these regions. With None, read everything that has been played."""

    def act(self, plan: PathfinderPlan) -> None:
        """Make the plan's clicks in order. A flag action leaves its cell flagged, whatever mark it had."""

    def clear(self, cells: Sequence[Cell]) -> None:
        """Take the flags and question marks off these cells."""


@runtime_checkable
class LiveHost(Host, Protocol):
    """A LiveHost is a host with a screen, which takes time to draw.

    Its `act` and `clear` raise Disturbed if a person interferes.

    If its sights can be `undisturbed`, it may also have a method `prepare(patches)`. A session calls that in
    place of the look before the clicks. The patches hold what the session knows of the regions that it will read
    after the clicks.
    """

    def picture(self, region: Region | None = None) -> bytes:
        """Return a PNG picture of the region. With None, return a picture of the whole window."""


# For a protocol, `isinstance` takes about as long as a whole step of a simulated game.


def is_host(value: object) -> TypeGuard[Host]:
    """Return whether an object has the methods of a Host."""
    return all(getattr(value, name, None) is not None for name in ("blank_board", "look", "act", "clear"))


def is_live(host: Host) -> TypeGuard[LiveHost]:
    """Return whether a host is a LiveHost."""
    return getattr(host, "picture", None) is not None
