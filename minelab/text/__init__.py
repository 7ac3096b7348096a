"""Board text, read as people type or save it, and written in one clean form."""

from minelab.text.reader import parse
from minelab.text.writer import write

__all__ = ["parse", "write"]
