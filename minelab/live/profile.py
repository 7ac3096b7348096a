"""A profile is a folder that keeps the cookies and the local storage of sites, from one browser to the next."""

import json
import logging
import os
from contextlib import ExitStack, suppress
from pathlib import Path
from time import monotonic
from typing import Any

from playwright.sync_api import BrowserContext, Error

from minelab.core.checksums import verify_checksum, with_checksum
from minelab.core.files import cannot_write, write_whole
from minelab.display import printable
from minelab.errors import AlreadyExists, FormatError, MinelabError, UsageError
from minelab.jobs.scratch import SECONDS_TO_QUIT, is_left_within
from minelab.jobs.store import Format, Store, reading

_FORMAT = Format("profile", "browser profile")
_OWN_PREFIX = ".minelab-"  # of the lock and of unfinished files, which a stop may leave in a new profile
_SECONDS_BETWEEN_SAVES = 0.5
_SESSION_COOKIE = -1  # Playwright gives this as the time at which such a cookie expires.

_log = logging.getLogger("minelab")


class Profile:
    """A profile that is locked for one browser.

    Chromium keeps its own data in a subfolder. It writes its cookies only every 30 seconds, and forgets session
    cookies when it ends. So the profile also holds a copy of the cookies.
    """

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        if not isinstance(folder, str | os.PathLike) or not os.fspath(folder):
            raise UsageError(f"must be the path of a folder, not {folder!r}", argument="profile")
        try:
            self._folder = Path(os.path.expanduser(folder)).resolve()
            self.chromium_folder = self._folder / "chromium"
            with ExitStack() as claim:
                self._claim(claim)
                self._claimed = claim.pop_all()
        except MinelabError:
            raise
        except (OSError, ValueError) as error:
            raise cannot_write(folder, error) from None
        self._cookies = self._folder / "cookies.json"
        self._saved: list[Any] | None = None
        self._saved_at = -_SECONDS_BETWEEN_SAVES

    def release(self) -> None:
        self._claimed.close()

    def restore_cookies(self, context: BrowserContext) -> None:
        if not self._cookies.exists():
            return
        try:
            with reading(self._cookies):
                verify_checksum(saved := json.loads(self._cookies.read_bytes()))
                cookies = saved["cookies"]
        except (
            FormatError
        ) as error:  # Chromium's own copy lacks only the session cookies and the latest ones.
            _log.warning("%s, so some of the profile's cookies may be missing", error)
            return
        for cookie in cookies:
            with suppress(Error):  # A cookie that Chromium refuses must not cost the others.
                context.add_cookies([cookie])

    def save_cookies(self, context: BrowserContext) -> None:
        """Save a copy of the cookies, unless that was done a moment ago."""
        if monotonic() - self._saved_at >= _SECONDS_BETWEEN_SAVES:
            self._write(context.cookies())

    def close(self, context: BrowserContext) -> None:
        """Close Chromium. It saves its lasting cookies as it ends, so the copy keeps only the others."""
        self._write(cookies := context.cookies())
        context.close()
        self._write([cookie for cookie in cookies if cookie["expires"] == _SESSION_COOKIE])

    def _write(self, cookies: list[Any]) -> None:
        self._saved_at = monotonic()
        if cookies != self._saved:
            self._saved = cookies
            try:
                write_whole(
                    self._cookies, with_checksum(_FORMAT.header(_FORMAT.version, cookies=cookies)).encode()
                )
            except UsageError as error:  # A full disk is no reason to end the game.
                _log.warning("%s", error)

    def _claim(self, claim: ExitStack) -> None:
        folder, store, name = self._folder, Store(_FORMAT, self._folder), printable(str(self._folder))
        if not store.exists and folder.exists() and not _is_empty_folder(folder):
            raise AlreadyExists(
                f"{name} is not a profile that minelab has made, so it was left as it is",
                remedies=("choose a new or an empty folder",),
            )
        in_use = AlreadyExists(
            f"the profile {name} is in use by another browser",
            remedies=("close that browser", "choose another folder"),
        )
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            claim.enter_context(store.claim())
        except AlreadyExists:
            raise in_use from None
        folder.chmod(0o700)
        if not store.exists:
            store.write_manifest()
        # The lock of a killed Python is free at once, while its Chromium takes a moment to end.
        if not is_left_within(self.chromium_folder, 2 * SECONDS_TO_QUIT):
            raise in_use
        # Chromium would trust a lock that it left under another host name, as in a restarted container.
        for stale in self.chromium_folder.glob("Singleton*"):
            stale.unlink()


def _is_empty_folder(path: Path) -> bool:
    return path.is_dir() and all(name.startswith(_OWN_PREFIX) for name in os.listdir(path))
