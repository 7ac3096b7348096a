"""This module loads a page for an adapter, without waiting for requests that never end."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from playwright.sync_api import Page, Request, TimeoutError

from minelab.errors import HostError

Game = TypeVar("Game")

_SECONDS_FOR_EXTRAS = 2  # to wait for pictures, frames and late scripts, after the document itself
_LEAST_PATIENCE = 2
_DRAWS = "() => document.body && new Promise(requestAnimationFrame)"


def load(page: Page, url: str, patience: float, find_game: Callable[[], Game]) -> Game:
    """Load a page, and return the result of `find_game`, which raises a HostError if the page shows no game.

    An advert that never arrives delays the page's load event. If the advert is a script, it delays the page itself.
    So if no game shows, the page is loaded once more, without the requests that were still unanswered.
    """
    patience = max(patience, _LEAST_PATIENCE)
    unanswered: set[Request] = set()

    def sent(request: Request) -> None:
        if not (request.is_navigation_request() and request.frame == page.main_frame):
            unanswered.add(request)

    def ended(request: Request) -> None:
        unanswered.discard(request)

    page.on("request", sent)
    page.on("requestfinished", ended)
    page.on("requestfailed", ended)
    try:
        page.goto(url, wait_until="commit")
        has_loaded = _wait_for_load(page, patience)
        try:
            _wait_for_drawing(page)
            return find_game()
        except HostError:
            if has_loaded:
                raise
        # An advert's address often has a new query each time.
        dropped = {request.url.partition("?")[0] for request in unanswered}
    finally:
        page.remove_listener("request", sent)
        page.remove_listener("requestfinished", ended)
        page.remove_listener("requestfailed", ended)

    def is_dropped(address: str) -> bool:
        return address.partition("?")[0] in dropped

    page.route(is_dropped, lambda route: route.abort())
    try:
        page.reload(wait_until="commit")
        _wait_for_load(page, patience)
        _wait_for_drawing(page)
        return find_game()
    except HostError as error:
        if not dropped:
            raise
        raise HostError(
            f"{min(dropped)[:200]} did not load, and without it {error.cause}", remedies=error.remedies
        ) from error
    finally:
        page.unroute(is_dropped)


def _wait_for_load(page: Page, patience: float) -> bool:
    """Wait for the page's load event, and return whether it came."""
    with suppress(TimeoutError):
        page.wait_for_load_state("domcontentloaded", timeout=1000 * patience)
        page.wait_for_load_state("load", timeout=1000 * _SECONDS_FOR_EXTRAS)
        return True
    return False


def _wait_for_drawing(page: Page) -> None:
    """Wait until the page draws a frame. A screenshot that is asked for before then would never return."""
    if page.evaluate("document.readyState") != "complete":
        try:
            page.wait_for_function(_DRAWS, polling=100, timeout=1000 * _SECONDS_FOR_EXTRAS)
        except TimeoutError:
            raise HostError("the page draws nothing") from None
