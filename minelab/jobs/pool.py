"""A pool of child processes, for work that is too little or too local for Dask."""

import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from typing import TypeVar

from minelab.core.interrupts import held, stoppable
from minelab.errors import MinelabError
from minelab.jobs.cancelling import safe_point
from minelab.jobs.child import Child, cause_of_death
from minelab.jobs.cores import usable_cores

Name = TypeVar("Name")
Result = TypeVar("Result")

_POLL_SECONDS = 0.005


@stoppable
def run_jobs(
    jobs: Mapping[Name, Callable[[], Result]],
    keep: Callable[[Name, Result], object],
    imports: Sequence[str] = (),
    processes: int | None = None,
    while_waiting: Callable[[], object] = lambda: None,
) -> None:
    """Run each job in a child process, by default one on each core. `keep` gets each result as it comes.

    The children first import the modules named in `imports`, all at the same time.
    """
    waiting = deque(jobs)
    busy: dict[Child, Name] = {}

    def give_job(child: Child) -> None:
        if waiting:
            busy[child] = waiting.popleft()
            child.call(_run, jobs[busy[child]])

    with ExitStack() as ending:
        children = []
        for _ in range(min(processes or usable_cores(), len(jobs))):
            with held:
                children.append(child := Child(*imports))
                ending.callback(child.end)
        for child in children:
            give_job(child)
        while busy:
            time.sleep(_POLL_SECONDS)
            safe_point()
            while_waiting()
            for child in [child for child in busy if child.has_answered]:
                try:
                    name, result = busy.pop(child), child.answer()
                except EOFError:
                    raise MinelabError(f"a worker has died ({cause_of_death(child.end())})") from None
                give_job(child)
                keep(name, result)


def _run(tell: object, job: Callable[[], Result]) -> Result:
    return job()
