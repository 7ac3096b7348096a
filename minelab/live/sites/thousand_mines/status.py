"""This module reads the score, lives and mode from the texts of the site's status panel."""

import re

from minelab.errors import HostError

_FILLED_HEARTS = "♥❤🖤"


def read_score(text: str) -> int:
    digits = re.sub(r"[^0-9]", "", text)  # This drops whatever separates the thousands.
    if not digits:
        raise HostError(f"#score holds no number, but {text[:40]!r}")
    return int(digits)


def read_lives(text: str) -> int | None:
    """Return the lives left, or None if they are unlimited or written in an unknown way.

    How the site writes more than three lives is unknown, so several ways are accepted.
    """
    hearts = sum(map(text.count, _FILLED_HEARTS))
    if number := re.search(r"(\+?)\s*([0-9]+)", text):
        return int(number[2]) + (hearts if number[1] else 0)
    return None if "∞" in text else hearts or None


def lives_lost(first_lives: int | None, earned: int, lives: int | None) -> int | None:
    """Return the lives given and earned, minus those left. Return None if the texts give no such count."""
    if first_lives is None or lives is None:
        return None
    lost = first_lives + earned - lives
    return lost if lost >= 0 else None


def names_mode(text: str, mode: str) -> bool:
    return mode in text.lower()
