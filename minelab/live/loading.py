"""This module loads a page for an adapter, without waiting for requests that never end."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.client import responses
from typing import Any, TypeVar

from playwright.sync_api import Error, Page, Request, Response, TimeoutError

from minelab.core import checks
from minelab.display import printable
from minelab.errors import HostError, Misreading, UsageError

Game = TypeVar("Game")

_SECONDS_FOR_EXTRAS = 2  # to wait for pictures, frames and late scripts, after the document itself
_LEAST_PATIENCE = 2
_MOST_PATIENCE = 500
_FIRST_ERROR_STATUS, _FIRST_SERVER_ERROR = 400, 500
_CHECK_IT = "check the address"
_NETWORK_ERRORS = {
    "ERR_CONNECTION_REFUSED": "its server refuses the connection",
    "ERR_FILE_NOT_FOUND": "there is no such file",
    "ERR_INTERNET_DISCONNECTED": "there is no network",
    "ERR_NAME_NOT_RESOLVED": "its host was not found",
}
_DRAWS = "() => document.body && new Promise(requestAnimationFrame)"


def check_patience(patience: Any) -> float:
    """Return the seconds for which an adapter may wait for a game, after checking them."""
    if checks.seconds(patience, "patience") > _MOST_PATIENCE:
        raise UsageError(f"must be at most {_MOST_PATIENCE} seconds, not {patience!r}", argument="patience")
    return float(patience)


@contextmanager
def address_checked(page: Page) -> Iterator[None]:
    """Raise a HostError that says so, if the last page that the block loads gives an HTTP error or a network error."""
    answers: list[Response] = []

    def answered(response: Response) -> None:
        if response.request.is_navigation_request() and response.frame == page.main_frame:
            answers.append(response)

    page.on("response", answered)
    try:
        yield
    except Exception as error:
        _check_status(answers)
        # The errors of `goto` end with "net::ERR_NAME at ADDRESS".
        if isinstance(error, Error) and (found := re.search(r"net::(ERR_\w+) at (\S+)", error.message)):
            why = _NETWORK_ERRORS.get(found[1], f"Chromium reports {found[1]}")
            raise HostError(f"{_short(found[2])} cannot be loaded, as {why}", remedies=(_CHECK_IT,)) from None
        raise
    finally:
        page.remove_listener("response", answered)
    _check_status(answers)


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
        _go_to(page, url)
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
        _go_to(page, url)
        _wait_for_load(page, patience)
        _wait_for_drawing(page)
        return find_game()
    except HostError as error:
        if not dropped:
            raise
        kind = Misreading if isinstance(error, Misreading) else HostError
        raise kind(
            f"{_short(min(dropped))} did not load, and without it {error.cause}", remedies=error.remedies
        ) from error
    finally:
        page.unroute(is_dropped)


def _go_to(page: Page, url: str) -> None:
    with address_checked(page):
        # If the address has a "#", the same page only scrolls and gives no response.
        if page.goto(url, wait_until="commit") is None:
            page.reload(wait_until="commit")


def _check_status(answers: list[Response]) -> None:
    if answers and (status := answers[-1].status) >= _FIRST_ERROR_STATUS:
        meaning = f" ({responses[status]})" if status in responses else ""
        is_passing = status >= _FIRST_SERVER_ERROR or status == HTTPStatus.TOO_MANY_REQUESTS
        raise HostError(
            f"{_short(answers[-1].url)} gives HTTP error {status}{meaning}",
            remedies=("try again later" if is_passing else _CHECK_IT,),
        ) from None


def _short(address: str) -> str:
    return printable(address[:200])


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
