"""This module reads the names of walled games: the three levels, and sizes such as 50x50/500."""

import re
from typing import Any

from minelab.core import checks

LEVELS = {"beginner": (9, 9, 10), "intermediate": (16, 16, 40), "expert": (30, 16, 99)}


def walled_shape(value: Any) -> tuple[int, ...] | None:
    """Return the width, height and mines of a level or a size, or None if the value is neither."""
    level = LEVELS.get(value.strip().lower()) if isinstance(value, str) else None
    return level or size_numbers(value, 3)


def size_numbers(value: Any, count: int) -> tuple[int, ...] | None:
    """Return the `count` numbers of a tuple, or of text such as "30x16/99". Return None for anything else."""
    if isinstance(value, str):
        found = re.fullmatch("[x/]".join([r"(\d{1,9})"] * count), value.strip().lower())
        return tuple(map(int, found.groups())) if found else None
    if isinstance(value, tuple | list) and len(value) == count:
        return tuple(checks.whole(number, "each part of a size") for number in value)
    return None
