"""Reads a game's date in each way that programs write it. A nonsensical date gives None, and is no error."""

import re
from contextlib import suppress
from datetime import datetime, timedelta

EPOCH = datetime(1970, 1, 1)
_YEARS = range(1990, 2100)
_DAY_FIRST = re.compile(r"(\d{1,2})\.(\d{1,2})\.(\d{4})\.(\d{1,2}):(\d{1,2}):(\d{1,2})")
_YEAR_FIRST = re.compile(r"(\d{4})-(\d{1,2})-(\d{1,2})[t ](\d{1,2}):(\d{1,2}):(\d{1,2})")
_MICROSECONDS_FROM = 10**13


def from_fields(year: int, month: int, day: int, hour: int, minute: int, second: int) -> datetime | None:
    with suppress(ValueError):
        return datetime(year, month, day, hour, minute, second) if year in _YEARS else None
    return None


def from_stamp(stamp: int) -> datetime | None:
    """Return the date for seconds or microseconds since 1970, in UTC."""
    with suppress(OverflowError):
        date = EPOCH + timedelta(seconds=stamp // 10**6 if stamp > _MICROSECONDS_FROM else stamp)
        return date if date.year in _YEARS else None
    return None


def from_text(text: str) -> datetime | None:
    if found := _DAY_FIRST.match(text):
        day, month, year, hour, minute, second = map(int, found.groups())
        return from_fields(year, month, day, hour, minute, second)
    if found := _YEAR_FIRST.match(text):
        return from_fields(*map(int, found.groups()))
    return from_stamp(int(text)) if re.fullmatch("[0-9]{1,18}", text) else None
