"""Lengths of time, as people write them."""

import re

from minelab.errors import UsageError

_UNITS = {"d": 86_400, "h": 3600, "m": 60, "s": 1}
_NUMBER = r"(\d+(?:\.\d*)?|\.\d+)\s*"
_WORDS = ("d|days?", "h|hrs?|hours?", "m|mins?|minutes?", "s|secs?|seconds?")
_DURATION = re.compile(
    "".join(rf"(?:{_NUMBER}(?:{words})\s*)?" for words in _WORDS), re.IGNORECASE | re.ASCII
)


def parse_duration(text: str, name: str) -> float:
    """Return the seconds in a text such as "8h" or "1h30m". A bare number is refused, since "8" may mean hours."""
    match = _DURATION.fullmatch(text.strip())
    numbers = match.groups("0") if match else ()
    if seconds := sum(float(number) * unit for number, unit in zip(numbers, _UNITS.values(), strict=False)):
        return seconds
    raise UsageError(f"must be a length of time such as 8h, 90m, 1h30m or 45s, not {text!r}", argument=name)


def as_duration(seconds: float) -> str:
    """Write seconds in at most two units, as in "45s", "12m05s" or "7h30m"."""
    minutes, rest = divmod(round(max(seconds, 0)), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}h{minutes:02}m" if hours else f"{minutes}m{rest:02}s" if minutes else f"{rest}s"
