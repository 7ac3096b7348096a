"""What any part needs in order to show something: pictures on request, chances in words, and text kept harmless."""

import math
import pkgutil
import sys
import unicodedata
from typing import TYPE_CHECKING, Any, ClassVar

if TYPE_CHECKING:
    from matplotlib.figure import Figure

JUST_UNDER_ONE = math.nextafter(1, 0)


class Drawable:
    """A value that draws itself. It only names its view, so Matplotlib is not loaded until it is asked to."""

    __slots__ = ()
    _view: ClassVar[str]

    def draw(self, **options: Any) -> "Figure":
        """The picture that a notebook shows, as a Matplotlib Figure. Most take `region=(x, y, width, height)`."""
        return view("drawing:draw")(self, **options)

    def _repr_png_(self) -> bytes:
        return view("picture:png")(self.draw())


def view(name: str) -> Any:
    """What "module:name" stands for in `minelab.views`."""
    return pkgutil.resolve_name(f"minelab.views.{name}")


def in_notebook() -> bool:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return hasattr(shell, "kernel")


def as_percent(chance: float, decimals: int = 1, sign: str = "%") -> str:
    """Never 0% or 100% for what is not certain. A cell has room only for `as_percent(chance, 0, "")`."""
    if math.isnan(chance):
        return "unknown"
    if chance in (0, 1):
        return f"{100 * chance:.0f}{sign}"
    least = 10**-decimals
    percent = min(max(100 * chance, least), 100 - least)
    beyond = round(100 * chance - percent, 9)  # counting leaves 1% a hair off
    return f"{'<' if beyond < 0 else '>' if beyond > 0 else ''}{percent:.{decimals}f}{sign}"


def complement(chance: float) -> float:
    """The chance of the opposite, which rounding may not turn into a certainty."""
    return min(1 - chance, JUST_UNDER_ONE) if chance else 1.0


def printable(text: str) -> str:
    """Without the characters that steer a terminal or reorder a line."""
    return "".join("\N{REPLACEMENT CHARACTER}" if _steers(character) else character for character in text)


def spreadsheet_safe(text: str) -> str:
    """For a table's cell: a spreadsheet would run text that starts like a formula."""
    text = printable(text)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _steers(character: str) -> bool:
    return unicodedata.category(character) in ("Cc", "Cf", "Cs", "Zl", "Zp")
