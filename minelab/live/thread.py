"""All calls to Playwright are made on one thread.

Playwright's objects work only on the thread that made them, and its blocking calls cannot run inside a notebook's
event loop.
"""

import asyncio
import os
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any, TypeVar

import psutil
from playwright.sync_api import BrowserContext, Page, Playwright, sync_playwright

from minelab.errors import HostError, MinelabError
from minelab.jobs.scratch import Scratch
from minelab.live import chromium
from minelab.live.profile import Profile
from minelab.remedies import InPython

Result = TypeVar("Result")

_SECONDS_TO_CLOSE = 3
_SECONDS_TO_SAVE = 10  # more, for a Chromium that is writing its profile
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

    The caller only waits. So Ctrl-C reaches the caller at once, and never interrupts a job halfway. The thread
    releases the profile when it ends.
    """

    def __init__(self, settings: chromium.Settings, profile: Profile | None = None) -> None:
        self.gone: str | None = None  # why there is no browser any more
        self._settings, self._profile = settings, profile
        self._page: Page | None = None
        self._scratch: Scratch | None = None
        self._driver: psutil.Process | None = None  # Playwright's own process, which starts Chromium
        self._overdue: _Request | None = None
        self._is_starting = self._is_closing = False
        self._requests: SimpleQueue[_Request | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._serve, name="minelab browser", daemon=True)
        self._thread.start()

    @property
    def is_hung(self) -> bool:
        """Whether a job has run out of time, and has still not ended."""
        return self._overdue is not None and self._overdue.done.locked()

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
                    self._overdue = request
                    raise HostError(
                        f"the browser has not answered for {seconds:.0f} s",
                        remedies=(InPython("close it, and open another"),),
                    )
        finally:
            request.wanted = False
        if request.error:
            if self.gone:  # The profile must be free by the time that the caller opens another browser.
                self.close()
            raise request.error
        return request.result

    def check_open(self) -> None:
        """Raise HostError if the browser is gone."""
        if self.gone:
            self.close()
            raise self._gone_error()

    def close(self) -> None:
        """Let Chromium save its data and end. Kill it if it is stuck, and then Playwright's driver if that is."""
        self.gone = self.gone or "was closed"
        self._requests.put(None)
        # A browser that is still starting closes by itself, and only its profile is worth the wait.
        if threading.current_thread() is self._thread or (self._is_starting and not self._profile):
            return
        self._thread.join(_SECONDS_TO_CLOSE)
        if self._is_closing and self._profile:
            self._thread.join(_SECONDS_TO_SAVE)
        if self._thread.is_alive() and self._scratch:
            self._scratch.end_users()
            self._thread.join(_SECONDS_TO_CLOSE)
        if self._thread.is_alive() and self._driver:
            with suppress(psutil.Error):
                self._driver.kill()
            self._thread.join(_SECONDS_TO_CLOSE)
        if self._thread.is_alive() and self._scratch:  # The thread is stuck in the user's own code.
            self._scratch.remove()
            if self._profile:
                self._profile.release()

    def _serve(self) -> None:
        with suppress(Exception), ExitStack() as cleanup:  # Closing a crashed browser fails in many ways.
            if self._profile:
                cleanup.callback(self._profile.release)
            while request := self._next_request():
                try:
                    request.result = self._do(request.job, cleanup) if request.wanted else None
                except BaseException as error:  # noqa: BLE001 (it is raised in the caller)
                    request.error = error
                request.done.release()
                del request  # It would keep a dropped Browser from being collected.
            self._is_closing = True

    def _next_request(self) -> _Request | None:
        """Wait for a request. Return None once the page is gone, because Chromium would outlive its last window."""
        while not self.gone:
            if self._profile and self._page:
                with suppress(Exception):  # The next job or check finds out that the browser is gone.
                    self._profile.save_cookies(self._page.context)
            try:
                return self._requests.get(timeout=_SECONDS_BETWEEN_CHECKS)
            except Empty:
                if self._page:
                    self._check_alive(self._page)
        return None

    def _do(self, job: Callable[[Page], Result], cleanup: ExitStack) -> Result:
        self.check_open()
        page = self._page = self._page or self._open(cleanup)
        try:
            return job(page)
        except Exception as error:
            self._check_alive(page)
            if self.gone:
                raise self._gone_error() from error
            raise

    def _open(self, cleanup: ExitStack) -> Page:
        self._is_starting = True
        try:
            return self._launch(cleanup)
        except MinelabError:
            raise
        except Exception as error:  # Playwright raises a plain Exception if its driver dies.
            raise HostError(f"the browser ended while it started ({str(error)[:200]})") from error
        finally:
            self._is_starting = False

    def _launch(self, cleanup: ExitStack) -> Page:
        profile, scratch = self._profile, Scratch()
        cleanup.callback(scratch.remove)
        self._scratch = scratch
        playwright = _start_playwright()
        cleanup.callback(playwright.stop)
        context = chromium.launch(
            playwright, self._settings, scratch, profile.chromium_folder if profile else None
        )
        cleanup.callback(context.close)
        self._driver = _driver_of(context)
        page = context.pages[0]
        page.on("crash", self._on_crash)
        if profile:
            profile.restore_cookies(context)
            cleanup.callback(profile.close, context)
            # A page may save its data as it is left, and Chromium does not wait for that when it ends.
            cleanup.callback(page.goto, "about:blank", timeout=1000 * _SECONDS_TO_CLOSE)
        return page

    def _on_crash(self, page: Page) -> None:
        """Close a crashed page, because a call through the DevTools protocol would wait on it for ever."""
        self.gone = "has crashed"
        with suppress(Exception):
            page.close()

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


def _driver_of(context: BrowserContext) -> psutil.Process | None:
    """Return the child of this process that has started Chromium."""
    assert context.browser
    processes = context.browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    main = next(process["id"] for process in processes if process["type"] == "browser")
    with suppress(psutil.Error):  # A packaged Chromium may number its processes in its own way.
        return next((each for each in psutil.Process(main).parents() if each.ppid() == os.getpid()), None)
    return None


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
