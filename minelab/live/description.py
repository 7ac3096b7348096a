"""This module describes a browser's game in plain values, for a recording's header."""

import inspect
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import urlsplit

from minelab.live.adapter import Adapter
from minelab.live.sites import SITES

# These options decide how a game goes. People share recordings, so no other option is ever written.
_RULES = ("mode", "density", "seed", "lives", "points_per_life", "switches", "url")


def describe(adapter: Adapter) -> dict[str, Any]:
    """Return an adapter's site, and the rules that it was given. A user's own adapter gives only its name."""
    site = next((name for name, kind in SITES.items() if type(adapter) is kind), None)
    if site is None:
        return {"host": "browser", "site": None, "adapter": type(adapter).__name__}
    options = inspect.signature(SITES[site]).parameters
    rules = {name: getattr(adapter, name) for name in _RULES if name in options}
    if "url" in rules:
        rules["url"] = _without_secrets(rules["url"])
    return {"host": "browser", "site": site} | rules


def _without_secrets(url: str) -> str:
    """Drop an address's user name, password, query and fragment, and the folders of a local file."""
    parts = urlsplit(url)
    if parts.scheme in ("http", "https"):
        # Some servers put a session's key after a semicolon in the path.
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.partition(';')[0]}"
    return f"file:{PurePosixPath(parts.path).name}" if parts.scheme == "file" else f"{parts.scheme}:"
