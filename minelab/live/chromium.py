"""Finds, or installs, a Chromium, and starts it."""

import logging
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from minelab.errors import NoBrowser, UsageError
from minelab.live.adapter import LOOPBACK

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Playwright

SETTING = "MINELAB_CHROMIUM"
_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_PLACES = (
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"%PROGRAMFILES%\Google\Chrome\Application\chrome.exe",
    r"%PROGRAMFILES(X86)%\Google\Chrome\Application\chrome.exe",
    r"%LOCALAPPDATA%\Google\Chrome\Application\chrome.exe",
)
_ADVICE = (
    "install Chrome or Chromium (on Debian: apt install chromium), or run "
    f"'python -m playwright install --with-deps chromium', or set {SETTING} to the path of one"
)
_INSTALL_SECONDS = 600

# Playwright's own switches turn off Chromium's traffic, except that to these hosts.
_CALLED_UNASKED = ("accounts.google.com", "update.googleapis.com")
_QUIET = ["--disable-quic", "--disable-domain-reliability", "--no-pings"]
_ONLINE = ["--host-resolver-rules=" + ", ".join(f"MAP {host} ^NOTFOUND" for host in _CALLED_UNASKED)]
_OFFLINE = [
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ^NOTFOUND" + "".join(f", EXCLUDE {host}" for host in LOOPBACK),
]

_log = logging.getLogger("minelab")


def has_display() -> bool:
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def installed() -> str | None:
    if chosen := os.environ.get(SETTING):
        if path := shutil.which(os.path.expanduser(chosen)):
            return path
        raise UsageError(f"{SETTING} is {chosen!r}, which is not a program")
    places = (*_PROGRAMS, *map(os.path.expandvars, _PLACES))
    return next(filter(None, map(shutil.which, places)), None)


def playwrights_own(path: str) -> str:
    """Playwright's Chromium, which belongs at `path`, downloaded if it is not there."""
    if not Path(path).exists():
        _log.warning("No Chrome or Chromium was found, so Playwright's is being downloaded.")
        command = [sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"]
        try:
            subprocess.run(command, capture_output=True, timeout=_INSTALL_SECONDS, check=True)
        except (OSError, subprocess.SubprocessError):
            raise NoBrowser(
                f"no browser was found, and Playwright's could not be downloaded: {_ADVICE}"
            ) from None
    return path


def launch(playwright: "Playwright", headless: bool, offline: bool, window: tuple[int, int]) -> "Browser":
    from playwright.sync_api import Error

    program = installed() or playwrights_own(playwright.chromium.executable_path)
    switches = [*_QUIET, *(_OFFLINE if offline else _ONLINE)]
    switches += ["--disable-gpu"] if headless else [f"--window-size={window[0]},{window[1]}"]
    try:
        # A notebook's stop button signals the kernel's children too, and must not close the browser.
        return playwright.chromium.launch(
            executable_path=program, headless=headless, args=switches, handle_sigint=False, timeout=60_000
        )
    except Error as error:
        raise NoBrowser(f"{program} did not start ({error.message.splitlines()[0]}): {_ADVICE}") from error
