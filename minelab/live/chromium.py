"""This module finds a Chromium, or downloads one, and starts it."""

import logging
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from minelab.core import checks
from minelab.errors import NoBrowser, UsageError
from minelab.jobs.scratch import Scratch
from minelab.live.adapter import LOOPBACK
from minelab.remedies import LeaveOut

if TYPE_CHECKING:
    from playwright.sync_api import BrowserContext, Playwright

SETTING = "MINELAB_CHROMIUM"
SANDBOX_SETTING = "MINELAB_SANDBOX"
_MAC_FOLDERS = ("/Applications", "~/Applications")
_WINDOWS_FOLDERS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")  # environment variables


class Settings(NamedTuple):
    """How to start Chromium."""

    headless: bool
    offline: bool
    window: tuple[int, int]


class _Brand(NamedTuple):
    commands: tuple[str, ...]
    mac_app: str
    windows_path: str


# The first of these that is installed is used.
_BRANDS = (
    _Brand(("chromium", "chromium-browser"), "Chromium", "Chromium/Application/chrome.exe"),
    _Brand(
        ("google-chrome", "google-chrome-stable", "chrome"),
        "Google Chrome",
        "Google/Chrome/Application/chrome.exe",
    ),
    _Brand(
        ("microsoft-edge", "microsoft-edge-stable", "msedge"),
        "Microsoft Edge",
        "Microsoft/Edge/Application/msedge.exe",
    ),
)
_ADVICE = (
    "install Chrome, Edge or Chromium (on Debian: apt install chromium), or run "
    f"'python -m playwright install --with-deps chromium', or set {SETTING} to the path of one"
)
_SANDBOX_ADVICE = (
    "install a browser that brings its own (Google Chrome, or on Debian: apt install chromium-sandbox), or allow "
    f"user namespaces. To go on without one, for pages that you trust, set {SANDBOX_SETTING}=off in the environment"
)
# These are Chromium's own messages, and the one that Playwright puts in their place.
_SANDBOX_FAILED = re.compile("No usable sandbox|SUID sandbox|move to new namespace|sandboxing failed")
_INSTALL_SECONDS = 600

# Playwright's own switches turn off Chromium's traffic, except that to these hosts.
_BACKGROUND_HOSTS = ("accounts.google.com", "update.googleapis.com")
_QUIET = ["--disable-quic", "--disable-domain-reliability", "--no-pings"]
# Without the first switch, a killed Chromium may lose the last minutes of a page's local storage.
_FOR_A_PROFILE = ["--enable-aggressive-domstorage-flushing", "--hide-crash-restore-bubble"]
_ONLINE = ["--host-resolver-rules=" + ", ".join(f"MAP {host} ^NOTFOUND" for host in _BACKGROUND_HOSTS)]
_OFFLINE = [
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ^NOTFOUND" + "".join(f", EXCLUDE {host}" for host in LOOPBACK),
]

_log = logging.getLogger("minelab")


def has_display() -> bool:
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def checked_settings(headless: bool | None, offline: bool, window: Any) -> Settings:
    """Return the settings that these arguments of a Browser give, or raise UsageError."""
    if not isinstance(window, tuple | list) or len(window) != 2:
        raise UsageError(f"window must be (width, height) in pixels, not {window!r}")
    width, height = (checks.whole(side, "a side of the window", 300, 8000) for side in window)
    headless = not has_display() if headless is None else bool(headless)
    if not (headless or has_display()):
        raise UsageError("there is no display to show a window on", remedies=(LeaveOut("headless", False),))
    return Settings(headless, offline, (width, height))


def installed() -> str | None:
    """Return the path of the browser that the user chose, or else of an installed one, or None."""
    if chosen := os.environ.get(SETTING):
        if path := shutil.which(os.path.expanduser(chosen)):
            return path
        raise UsageError(
            f"{SETTING} is {chosen!r}, which is not a program",
            remedies=("set it to the path of Chrome, Edge or Chromium", "unset it"),
        )
    return next(filter(None, map(shutil.which, _candidate_paths())), None)


def _candidate_paths() -> Iterator[str]:
    for commands, app, windows_path in _BRANDS:
        yield from commands
        for folder in map(os.path.expanduser, _MAC_FOLDERS):
            yield f"{folder}/{app}.app/Contents/MacOS/{app}"
        for folder in filter(None, map(os.environ.get, _WINDOWS_FOLDERS)):
            yield str(Path(folder, windows_path))


def wants_sandbox() -> bool:
    """Return whether to start Chromium in its sandbox. Chromium refuses to do that as root."""
    choice = checks.one_of(os.environ.get(SANDBOX_SETTING) or "on", SANDBOX_SETTING, ("on", "off"))
    return choice == "on" and (sys.platform == "win32" or os.geteuid() != 0)


def playwrights_own(path: str) -> str:
    """Return `path`, where Playwright keeps its own Chromium. Download that first if it is not there."""
    if not Path(path).exists():
        _log.warning("No Chrome, Edge or Chromium was found, so Playwright's is being downloaded.")
        command = [sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"]
        try:
            subprocess.run(command, capture_output=True, timeout=_INSTALL_SECONDS, check=True)
        except (OSError, subprocess.SubprocessError):
            raise NoBrowser(
                f"no browser was found, and Playwright's could not be downloaded: {_ADVICE}"
            ) from None
    return path


def launch(
    playwright: "Playwright", settings: Settings, scratch: Scratch, profile: Path | None
) -> "BrowserContext":
    """Start Chromium with one blank page. Playwright talks to it through a pipe, so it opens no debugging port.

    Chromium keeps its data in `profile`, or else in `scratch`, which also takes all its temporary files.
    """
    from playwright.sync_api import Error

    headless, offline, (width, height) = settings
    program = installed() or playwrights_own(playwright.chromium.executable_path)
    switches = [*_QUIET, *(_OFFLINE if offline else _ONLINE), *(_FOR_A_PROFILE if profile else ())]
    switches += ["--disable-gpu"] if headless else [f"--window-size={width},{height}"]
    switches += [f"--disk-cache-dir={scratch.path / 'cache'}"]
    data = profile or scratch.path
    try:
        # A notebook's stop button signals the kernel's children too, and must not close the browser.
        return playwright.chromium.launch_persistent_context(
            data,
            executable_path=program,
            headless=headless,
            args=switches,
            chromium_sandbox=wants_sandbox(),
            handle_sigint=False,
            timeout=60_000,
            viewport={"width": width, "height": height} if headless else None,
            no_viewport=not headless,
            artifacts_dir=scratch.path / "artifacts",
        )
    except Error as error:
        if _SANDBOX_FAILED.search(error.message):
            raise NoBrowser(f"{program} cannot start its sandbox on this system: {_SANDBOX_ADVICE}") from None
        raise NoBrowser(f"{program} did not start ({error.message.splitlines()[0]}): {_ADVICE}") from error
    finally:
        # Chromium makes a temporary folder for this socket, and leaves it behind if it is killed.
        if (socket := data / "SingletonSocket").is_socket() and socket.is_symlink():
            scratch.adopt(socket.readlink().parent)
