"""Before the first step, this module checks that the page has what the driver needs, and measures how it behaves."""

from collections.abc import Callable, Sequence
from time import monotonic, sleep
from typing import NamedTuple

from playwright.sync_api import Page, TimeoutError

from minelab.cells import FLAG, HIDDEN, Cell, Region
from minelab.errors import HostError
from minelab.live import overlays
from minelab.live.adapter import Click
from minelab.live.sites.thousand_mines.driver import Driver
from minelab.live.sites.thousand_mines.status import names_mode

OPENING = Region(-2, -2, 3, 3)
_FAR_AWAY = Region(400, 400, 1, 1)
_NEVER_SHOWN = (-400, 400)
_LEAST_CLICK_SECONDS = 2  # Playwright waits a few frames for a button to keep still.

_MISSING = """() => {
  const missing = ["#control", "#control #anchor", "#status #score", "#status #helth"]
    .filter((selector) => !document.querySelector(selector));
  const tiles = [...document.querySelectorAll("#anchor canvas")].filter(({ id }) => /^-?\\d+x-?\\d+$/.test(id));
  const box = document.getElementById("anchor")?.getBoundingClientRect();
  if (box && !(box.width > 0 && Math.abs(box.width - box.height) < 1)) missing.push("a square box for #anchor");
  if (!tiles.length) missing.push("canvas tiles in #anchor with ids such as 0x0");
  if (tiles.some(({ width, height }) => width !== 512 || height !== 512)) missing.push("tiles of 512x512 pixels");
  try {
    tiles[0]?.toDataURL();
  } catch {
    missing.push("tiles whose pixels can be exported");
  }
  return missing;
}"""


class Habits(NamedTuple):
    """How a page behaves, as measured at the start of its game."""

    clicks_outside: bool  # whether a click beyond the window works
    paints_outside: bool  # whether tiles beyond the window are kept up to date
    paint_frames: int  # how many frames pass until a click shows
    adds_outside: bool  # whether a tile that was never on the screen is added when one of its cells changes


def press(page: Page, selector: str, patience: float) -> None:
    buttons = page.locator(selector).locator("visible=true")
    _wait_for(lambda: [] if buttons.count() else [selector], patience)
    try:
        buttons.first.click(timeout=1000 * max(patience, _LEAST_CLICK_SECONDS))
    except TimeoutError:
        name = overlays.overlay_over(buttons.first)
        raise (overlays.blocked(name) if name else _lacking([f"{selector} that can be clicked"])) from None


def choose_mode(page: Page, mode: str, patience: float) -> None:
    """Start a game in this mode. The site keeps its mode buttons off the screen, so only a script can click one."""
    selector = f"#new-game-{mode}"
    _wait_for(lambda: [] if page.locator(selector).count() else [selector], patience)
    page.locator(selector).first.evaluate("(button) => button.click()")

    def find_other_mode() -> list[str]:
        shown = "".join(page.locator("#mode").all_text_contents())
        return [] if names_mode(shown, mode) else [f"{mode!r} in #mode after {selector}, not {shown[:40]!r}"]

    _wait_for(find_other_mode, patience)


def check_elements(page: Page, patience: float) -> None:
    _wait_for(lambda: page.evaluate(_MISSING), patience)


def _wait_for(find_missing: Callable[[], Sequence[str]], patience: float) -> None:
    deadline = monotonic() + patience
    while missing := find_missing():
        if monotonic() > deadline:
            raise _lacking(missing)
        sleep(0.05)


def _lacking(missing: Sequence[str]) -> HostError:
    return HostError(f"the page lacks what the driver relies on: {'; '.join(missing)}")


def measure_habits(driver: Driver, patience: float) -> Habits:
    """Measure the page by flagging a cell beside the opening, on the screen and then off it. The flag is removed."""
    opening = "an opening of zeros from (-2, -2) to (0, 0), at a pitch of 25 pixels"
    _wait_for(lambda: [opening] if driver.read([OPENING])[0].any() else [], patience)
    cell = _first_hidden(driver)
    lags = [_right_click(driver, cell)]
    if _code(driver, cell) != FLAG:
        raise _lacking(["a flag in answer to a script's right click"])
    lags += _unmark(driver, cell)
    frames, ms = max(lag["frames"] for lag in lags), max(lag["ms"] for lag in lags)
    # One frame on a busy machine can outlast a timer, so the time counts as well as the frames.
    driver.do("assume", paintFrames=min(frames, 2), paintMs=1.25 * ms if frames else 0)

    driver.do("centre", region=_FAR_AWAY)
    clicks_outside, paints_outside = _flag_off_screen(driver, cell)
    adds_outside = paints_outside and _flag_off_screen(driver, _NEVER_SHOWN)[1]
    driver.do("centre", region=OPENING)
    driver.do("assume", clicksOutside=clicks_outside, paintsOutside=paints_outside, addsOutside=adds_outside)
    return Habits(clicks_outside, paints_outside, frames, adds_outside)


def _flag_off_screen(driver: Driver, cell: Cell) -> tuple[bool, bool]:
    """Return whether a right click beyond the window flags this cell, and whether that is painted there."""
    with driver.paced():
        driver.click([Click(cell, "right")], anywhere=True)
    is_painted = _code(driver, cell, "anywhere") == FLAG
    is_flagged = _code(driver, cell) == FLAG
    _unmark(driver, cell)
    return is_flagged, is_painted


def _code(driver: Driver, cell: Cell, where: str = "screen") -> int:
    return driver.read([Region(*cell, 1, 1)], where)[0].item()


def _first_hidden(driver: Driver) -> Cell:
    for x in range(1, 2000):
        if _code(driver, (x, -1)) == HIDDEN:
            return x, -1
    raise _lacking(["a hidden cell beside the opening"])


def _right_click(driver: Driver, cell: Cell) -> dict[str, int]:
    """Make a right click, and return the frames and milliseconds that it took to show."""
    with driver.paced():
        lag = driver.do("timeRightClick", cell=cell)
    if lag:
        return lag
    raise _lacking(["an answer to a script's right click"])


def _unmark(driver: Driver, cell: Cell) -> list[dict[str, int]]:
    lags: list[dict[str, int]] = []
    while _code(driver, cell) != HIDDEN:
        if len(lags) == 3:
            raise _lacking(["right clicks that take a flag away"])
        lags.append(_right_click(driver, cell))
    return lags
