"""Errors in the explorer's words. A player has the mouse and the keyboard, and cannot pass arguments."""

from minelab.core.text.symbols import BLANKS
from minelab.errors import MinelabError
from minelab.remedies import Give, InPython, LeaveOut, Wording


class _PageWording(Wording):
    def give(self, remedy: Give) -> str:
        """Of all the arguments, only `symbols` has a counterpart: the player can edit the text."""
        edits = [_edit(symbol, cell) for symbol, cell in (remedy.arguments.get("symbols") or {}).items()]
        return f"{' and '.join(dict.fromkeys(edits))} in the text" if edits else ""

    def leave_out(self, remedy: LeaveOut) -> str:
        return ""

    def in_python(self, remedy: InPython) -> str:
        return ""


def for_the_page(error: MinelabError) -> str:
    """Return the error's message, with only the advice that a player can follow."""
    return error.worded(_PageWording())


def _edit(symbol: str, cell: str) -> str:
    name = "blank" if symbol in BLANKS else repr(symbol)
    return f"replace each {name} with {cell!r}" if cell else f"delete each {name}"
