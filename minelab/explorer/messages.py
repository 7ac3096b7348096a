"""Errors in the explorer's words. A player has the mouse and the keyboard, and cannot pass arguments."""

from minelab.core.text.symbols import BLANKS
from minelab.errors import MinelabError
from minelab.remedies import Give, InPython, LeaveOut, Wording


class _PageWording(Wording):
    def __init__(self, is_on_show: bool) -> None:
        self._is_on_show = is_on_show

    def give(self, remedy: Give) -> str:
        """Two arguments have a counterpart: the player can enter the mine total, and can edit a text's symbols."""
        if "mines" in remedy.arguments and self._is_on_show:
            return "press Edit and enter the mine total"
        edits = [_edit(symbol, cell) for symbol, cell in (remedy.arguments.get("symbols") or {}).items()]
        return f"{' and '.join(dict.fromkeys(edits))} in the text" if edits else ""

    def leave_out(self, remedy: LeaveOut) -> str:
        return ""

    def in_python(self, remedy: InPython) -> str:
        return remedy.in_the_explorer


def for_the_page(error: MinelabError, is_on_show: bool = True) -> str:
    """Return the error's message, with only the advice that a player can follow.

    `is_on_show` says that the error is about the board on the page, and not about a file that failed to open.
    """
    return error.worded(_PageWording(is_on_show))


def _edit(symbol: str, cell: str) -> str:
    name = "blank" if symbol in BLANKS else repr(symbol)
    return f"replace each {name} with {cell!r}" if cell else f"delete each {name}"
