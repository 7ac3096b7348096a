"""The progress bar, and notices that are printed beside it."""

import sys
from typing import TYPE_CHECKING, Any, TextIO

from minelab.core.interrupts import held
from minelab.display import in_notebook, printable

if TYPE_CHECKING:
    from tqdm import tqdm


def is_watched() -> bool:
    """Tell whether the output goes to a notebook or a terminal, rather than to a log or a pipe."""
    return in_notebook() or bool(sys.stderr and sys.stderr.isatty())


@held
def progress_bar(
    total: int | None, unit: str = "games", shown: bool | None = None, **options: Any
) -> "tqdm[Any]":
    """Make a tqdm bar, with any of tqdm's options. By default it is shown in a notebook or a terminal.

    It is plain text in a notebook too, because a widget leaves nothing to see once the notebook is saved.
    """
    from tqdm import tqdm

    return tqdm(
        total=total,
        unit=f" {unit}",
        disable=not (is_watched() if shown is None else shown),
        file=_stream(),
        mininterval=0.5,
        smoothing=0.1,
        **options,
    )


def print_notice(line: str) -> None:
    print(printable(line), file=_stream())


def _stream() -> TextIO:
    return sys.stdout if in_notebook() else sys.stderr  # a notebook paints standard error red
