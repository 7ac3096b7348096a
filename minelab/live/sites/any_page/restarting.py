"""The ways to make a page forget its game: its own button, or a load without the entry that stores the game."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from playwright.sync_api import Error, Page

_MOST_SINGLE_TRIES = 4
_SECONDS_TO_PRESS = 2
# An entry with such a name is never removed, even if it should hold the game too.
_VALUABLE = re.compile(
    "score|best|high|record|result|leader|rank|stat(s|istic)|history|consent|token|auth|login", re.IGNORECASE
)
_BUTTON = Path(__file__).with_name("new_game_button.js").read_text(encoding="utf-8")
# This runs in each frame before the page's own scripts, and after the last page has saved its game on leaving.
_EDIT_AND_NOTE = """(edits) => {
  const found = (window[Symbol.for("minelab stored")] = []);
  try {
    for (const area of ["localStorage", "sessionStorage"]) {
      for (const [[origin, place, key], value] of edits) {
        if (origin !== location.origin || place !== area) continue;
        if (value === null) window[area].removeItem(key);
        else window[area].setItem(key, value);
      }
      for (const [key, value] of Object.entries(window[area])) found.push([[location.origin, area, key], value]);
    }
  } catch {} // A sandboxed frame has no storage.
}"""
_NOTED = """window[Symbol.for("minelab stored")] ?? []"""


class Entry(NamedTuple):
    """The place of one value in a page's local storage or session storage."""

    origin: str
    area: str
    key: str


def press_new_game(page: Page) -> bool:
    """Click the page's own button for a new game. Return False if it has none that can be clicked."""
    # A frame from another site may be an advert, and one that has not loaded would never answer.
    for frame in (each for each in page.frames if urlsplit(each.url)[:2] == urlsplit(page.url)[:2]):
        with suppress(Error):  # A frame may go away meanwhile.
            if button := frame.evaluate_handle(_BUTTON).as_element():
                button.click(timeout=1000 * _SECONDS_TO_PRESS)
                return True
    return False


@contextmanager
def storage_edited(page: Page, edits: Mapping[Entry, str | None]) -> Iterator[None]:
    """Give these values to each page that loads within the block. None removes an entry."""
    with page.add_init_script(f"({_EDIT_AND_NOTE})({json.dumps(list(edits.items()))})"):
        yield


def stored_at_load(page: Page) -> dict[Entry, str]:
    """Return the entries from which a page that loaded within `storage_edited` may have restored a game."""
    stored: dict[Entry, str] = {}
    for frame in page.frames:
        with suppress(Error):
            stored |= {Entry(*place): value for place, value in (frame.evaluate(_NOTED) if frame.url else ())}
    return {entry: value for entry, value in stored.items() if not _VALUABLE.search(entry.key)}


def suspects(stored: Mapping[Entry, str]) -> list[list[Entry]]:
    """Return the sets of entries to do without, in turn. A stored game is long, so the longest entry is first."""
    entries = sorted(stored, key=lambda entry: -len(stored[entry]))
    return [[entry] for entry in entries[:_MOST_SINGLE_TRIES]] + ([entries] if len(entries) > 1 else [])
