"""All calls to Playwright are made on one thread.

Playwright's objects work only on the thread that made them, and its blocking calls cannot run inside a notebook's
event loop.
"""

import asyncio
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any, TypeVar

from playwright.sync_api import Page, Playwright, sync_playwright

from minelab.errors import HostError
from minelab.live import chromium
from minelab.remedies import InPython

Result = TypeVar("Result")

_SECONDS_TO_CLOSE = 3
_SECONDS_BETWEEN_CHECKS = 0.5


class _Request:
    """A job and its result.

    A Future would not do: Ctrl-C in the caller could leave its lock held, and the browser's thread stuck on it.
    """

    def __init__(self, job: Callable[[Page], Any]) -> None:
        self.job, self.wanted = job, True
        self.result: Any = None
        self.error: BaseException | None = None
        self.done = threading.Lock()
        self.done.acquire()


class BrowserThread:
    """The thread that owns Chromium, and runs jobs on its page in order.

    The caller only waits. So Ctrl-C reaches the caller at once, and never interrupts a job halfway.
    """

    def __init__(self, headless: bool, offline: bool, window: tuple[int, int]) -> None:
        self.gone: str | None = None  # why there is no browser any more
        self._launch = headless, offline, window
        self._page: Page | None = None
        self._process: int | None = None
        self._requests: SimpleQueue[_Request | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._serve, name="minelab browser", daemon=True)
        self._thread.start()

    def run(self, job: Callable[[Page], Result], seconds: float | None = None) -> Result:
        """Run `job(page)` and return its result. Raise HostError if that takes more than `seconds`."""
        if threading.current_thread() is self._thread and self._page:
            return job(self._page)
        request, began = _Request(job), monotonic()
        try:
            self._requests.put(request)
            while not request.done.acquire(timeout=0.1):
                if not self._thread.is_alive() and request.done.locked():
                    raise self._gone_error()
                if seconds is not None and monotonic() - began > seconds:
                    raise HostError(
                        f"the browser has not answered for {seconds:.0f} s",
                        remedies=(InPython("close it, and open another"),),
                    )
        finally:
            request.wanted = False
        if request.error:
            raise request.error
        return request.result

    def close(self) -> None:
        self.gone = self.gone or "was closed"
        self._requests.put(None)
        if threading.current_thread() is self._thread:
            return
        # With no process, Chromium is still starting or has already ended.
        self._thread.join(_SECONDS_TO_CLOSE if self._process else 0)
        if self._thread.is_alive() and self._process:  # The thread is stuck in a job.
            with suppress(OSError):
                os.kill(self._process, getattr(signal, "SIGKILL", signal.SIGTERM))
            self._process = None
            self._thread.join(_SECONDS_TO_CLOSE)

    def _serve(self) -> None:
        with suppress(Exception), ExitStack() as cleanup:  # Closing a crashed browser fails in many ways.
            while request := self._next_request():
                try:
                    request.result = self._do(request.job, cleanup) if request.wanted else None
                except BaseException as error:  # noqa: BLE001 (it is raised in the caller)
                    request.error = error
                request.done.release()
                del request  # It would keep a dropped Browser from being collected.
        self._process = None

    def _next_request(self) -> _Request | None:
        """Wait for a request. Return None once the page is gone, because Chromium would outlive its last window."""
        while not self.gone:
            try:
                return self._requests.get(timeout=_SECONDS_BETWEEN_CHECKS)
            except Empty:
                if self._page:
                    self._check_alive(self._page)
        return None

    def _do(self, job: Callable[[Page], Result], cleanup: ExitStack) -> Result:
        if self.gone:
            raise self._gone_error()
        page = self._page = self._page or self._open(cleanup)
        try:
            return job(page)
        except Exception as error:
            self._check_alive(page)
            if self.gone:
                raise self._gone_error() from error
            raise

    def _open(self, cleanup: ExitStack) -> Page:
        headless, _, (width, height) = self._launch
        playwright = _start_playwright()
        cleanup.callback(playwright.stop)
        browser = chromium.launch(playwright, *self._launch)
        cleanup.callback(browser.close)
        processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
        self._process = next(process["id"] for process in processes if process["type"] == "browser")
        if headless:
            page = browser.new_page(viewport={"width": width, "height": height})
        else:
            page = browser.new_page(no_viewport=True)
        page.on("crash", lambda _: setattr(self, "gone", "has crashed"))
        return page

    def _check_alive(self, page: Page) -> None:
        # Playwright receives events only during a call. The first call may fail with the error of a user's listener.
        for _ in range(2):
            with suppress(Exception):  # A dead driver raises no Playwright Error.
                return page.wait_for_timeout(20)
        self.gone = self.gone or "was closed, or has crashed"

    def _gone_error(self) -> HostError:
        return HostError(
            f"the browser {self.gone or 'has ended'}", remedies=(InPython("open another with ml.Browser()"),)
        )


def _start_playwright() -> Playwright:
    if sys.platform != "win32":
        return sync_playwright().start()
    # Playwright takes its loop from the policy, and the one that Jupyter sets cannot start subprocesses.
    policy = asyncio.get_event_loop_policy()
    asyncio.set_event_loop_policy(asyncio.WindowsProactorEventLoopPolicy())
    try:
        return sync_playwright().start()
    finally:
        asyncio.set_event_loop_policy(policy)
