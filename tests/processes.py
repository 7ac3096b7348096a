"""Watches real processes."""

import time

import psutil


def wait_until(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def children_of(process):
    """All but Python's resource tracker, which tqdm's lock starts on macOS, and everywhere since Python 3.14."""
    return [child for child in process.children() if not _is_resource_tracker(child)]


def _is_resource_tracker(process):
    try:
        return "multiprocessing.resource_tracker" in " ".join(process.cmdline())
    except psutil.NoSuchProcess:
        return False
