import itertools
import subprocess
import sys
from concurrent.futures import CancelledError
from queue import SimpleQueue
from threading import Event

import pytest

from minelab.jobs.cancelling import cancelled_by, safe_point, wait_for
from minelab.jobs.threads import thread_map


def test_results_keep_their_order_when_a_later_item_finishes_first():
    second_is_done, results = Event(), []

    def square(number):
        if number == 0:
            second_is_done.wait()
        second_is_done.set()
        return number**2

    thread_map(square, range(100), results.append, threads=2)
    assert results == [number**2 for number in range(100)]


def test_the_error_of_the_first_item_is_raised():
    second_has_failed = Event()

    def fail(number):
        if number == 0:
            second_has_failed.wait()
        second_has_failed.set()
        raise ValueError(number)

    with pytest.raises(ValueError, match=r"^0$"):
        thread_map(fail, itertools.count(), threads=2)


def test_cancelling_the_caller_cancels_the_item_that_is_running():
    cancel, endings = Event(), SimpleQueue()

    def wait_for_ever(_):
        cancel.set()
        try:
            wait_for(SimpleQueue())
        except CancelledError:
            endings.put("cancelled")

    with pytest.raises(CancelledError), cancelled_by(cancel), cancelled_by(None):
        thread_map(wait_for_ever, [0], threads=1)
    assert endings.get(timeout=60) == "cancelled"
    safe_point()


def test_a_thread_that_is_stuck_does_not_keep_the_program_alive():
    script = "from minelab.jobs.threads import *; DaemonThreads(1).submit(threading.Event().wait)"
    assert subprocess.run([sys.executable, "-c", script], timeout=60, check=False).returncode == 0
