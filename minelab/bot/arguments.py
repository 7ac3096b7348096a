"""Checks the arguments of `Bot.start` in the caller's process, before anything is started or written."""

import inspect
import math
import os
from contextlib import suppress
from numbers import Real
from pathlib import Path
from typing import Any

import psutil

from minelab.bench.workers.pickling import UNPICKLABLE, pickled_with_modules, pickled_without_modules
from minelab.bot.order import Order
from minelab.core import checks
from minelab.decide.player import as_player
from minelab.errors import UsageError
from minelab.jobs.store import folder_path
from minelab.live.browser import Browser
from minelab.live.chromium import checked_settings
from minelab.live.pace import Pace
from minelab.live.sites import choose
from minelab.live.sites.practice import Practice

_GIGABYTE = 10**9
_SHARE_OF_THE_LIMIT = 0.9  # The rest is for what a game gains before it has ended.
_BROWSERS_SHARE = 0.5  # of the machine's memory
# These wait longer than the browser's own limits do, so that its more exact errors come first.
_SECONDS_TO_BEGIN, _WAITS_TO_BEGIN, _USUAL_PATIENCE = 90, 4, 15
_SECONDS_A_STEP, _CLICKS_A_STEP = 660, 1000


def order_for(
    folder: Any, seconds: Any, player: Any, site: Any, max_score: Any, memory: Any, options: dict[str, Any]
) -> Order:
    """Return the order that these arguments give, or raise UsageError."""
    path, player = folder_path(folder), as_player(player)
    if "strategy" in options:
        raise UsageError("a bot takes its strategy as player=")
    of_the_browser = inspect.signature(Browser).parameters
    of_the_site = {name: value for name, value in options.items() if name not in of_the_browser}
    adapter = choose(site, of_the_site).adapter
    checked_settings(options.get("headless"), False, options.get("window", of_the_browser["window"].default))
    if isinstance(profile := options.get("profile"), str | os.PathLike) and os.fspath(profile):
        options = options | {"profile": Path(profile).expanduser().absolute()}
        if path.resolve().is_relative_to(options["profile"].resolve()):
            raise UsageError("the bot's folder cannot be the profile or lie inside it: name two folders")
    # An adapter that is already made has its own seed, and begins every game with it.
    has_seeds = isinstance(adapter, Practice) and adapter is not site
    pause = 0 if options.get("pace") is None else Pace(options["pace"]).pause
    return Order(
        folder=path,
        seconds=None if seconds in (None, math.inf) else _positive(seconds, "seconds"),
        player_name=str(player.name),
        parts=_pickled((player, site, options)),
        has_seeds=has_seeds,
        seed=None if not has_seeds or options.get("seed") is None else int(options["seed"]),
        max_score=None if max_score is None else checks.whole(max_score, "max_score", least=1),
        python_bytes=_positive(memory, "memory") * _GIGABYTE * _SHARE_OF_THE_LIMIT,
        browser_bytes=psutil.virtual_memory().total * _BROWSERS_SHARE,
        seconds_to_begin=_SECONDS_TO_BEGIN + _WAITS_TO_BEGIN * (options.get("patience") or _USUAL_PATIENCE),
        seconds_a_step=_SECONDS_A_STEP + _CLICKS_A_STEP * pause,
    )


def _positive(value: Any, name: str) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not float(value) > 0:
        raise UsageError(f"must be a number above 0, not {value!r}", argument=name)
    return float(value)


def _pickled(parts: tuple[Any, ...]) -> bytes:
    with suppress(*UNPICKLABLE):
        return pickled_with_modules(parts)
    try:
        return pickled_without_modules(parts)
    except UNPICKLABLE as error:
        raise UsageError(
            f"the player or the site uses something that cannot be sent to the bot: {error}"
        ) from None
