"""Keeps other people's text from acting as anything else."""

import unicodedata


def printable(text: str) -> str:
    """Without the characters that steer a terminal or reorder a line."""
    return "".join("\N{REPLACEMENT CHARACTER}" if _steers(character) else character for character in text)


def inert(text: str) -> str:
    """For a table's cell: a spreadsheet would run text that starts like a formula."""
    text = printable(text)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _steers(character: str) -> bool:
    return unicodedata.category(character) in ("Cc", "Cf", "Cs", "Zl", "Zp")
