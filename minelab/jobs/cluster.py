"""A Dask cluster on this machine's cores: loopback only, quiet, with no dashboard, and closed to other users."""

import asyncio
import logging
import os
from collections.abc import Callable
from contextlib import ExitStack
from tempfile import TemporaryDirectory
from typing import Any

from minelab.errors import MinelabError
from minelab.jobs.child import Child

_LOOPBACK = "127.0.0.1"
_MOST_RESTARTS = 5  # of each worker, with no batch finished in between
_CONFIG: dict[str, Any] = {
    "distributed.scheduler.allowed-failures": 0,  # a batch that kills one worker must not go on to kill the rest
    "distributed.scheduler.worker-ttl": None,  # silence is no sign of death: a laptop may sleep
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    "distributed.worker.profile.enabled": False,
    "distributed.admin.low-level-log-length": 10,
}


class OwnCluster(ExitStack):
    """A cluster whose workers are our own child processes. Leaving the `with` block ends them."""

    def start(self, workers: int, prepare: Callable[[], None], *imports: str) -> Any:
        """Start the cluster, and return its client. `prepare` runs while the workers import `imports`."""
        self._imports = ("distributed", *imports)
        self._folder = self.enter_context(TemporaryDirectory(prefix="minelab-", ignore_cleanup_errors=True))
        self._children: list[Child] = []
        self._restarts = 0
        self.callback(self._end_workers)
        for _ in range(workers):
            self._children.append(Child(*self._imports))
        prepare()

        import dask
        from distributed import Client, LocalCluster, Security

        self.enter_context(dask.config.set(_CONFIG))
        dasks_log = logging.getLogger("distributed")
        self.callback(dasks_log.setLevel, dasks_log.level)
        dasks_log.setLevel(logging.CRITICAL)
        # Whoever can connect can run code, so every party must show a key that only our own processes have.
        self._security = Security.temporary()
        # Dask always opens an HTTP port. This one has no pages, and is not the usual 8787.
        scheduler = {"dashboard": False, "dashboard_address": f"{_LOOPBACK}:0"}
        cluster = LocalCluster(
            n_workers=0,
            host=_LOOPBACK,
            protocol="tls://",
            security=self._security,
            dashboard_address=None,
            silence_logs=logging.CRITICAL,
            scheduler_kwargs=scheduler,
        )
        self._address = self.enter_context(cluster).scheduler_address
        client = self.enter_context(Client(cluster, security=self._security, set_as_default=False))
        self.callback(self._end_workers)  # first, or the scheduler would wait for their batches
        for child in self._children:
            child.call(_work, self._address, self._security, self._folder)
        return client

    def replace_dead_workers(self, progressed: bool) -> None:
        if progressed:
            self._restarts = 0
        for index, child in enumerate(self._children):
            if (status := child.process.poll()) is not None:
                self._restarts += 1
                if self._restarts > _MOST_RESTARTS * len(self._children):
                    raise MinelabError(
                        f"the workers keep dying before they finish a task (exit status {status})"
                    )
                child.end()
                self._children[index] = Child(*self._imports)
                self._children[index].call(_work, self._address, self._security, self._folder)

    def _end_workers(self) -> None:
        for child in self._children:
            child.end()


def _work(tell: object, address: str, security: Any, folder: str) -> None:
    import dask
    from distributed import Worker

    async def serve() -> None:
        async with Worker(
            address,
            security=security,
            nthreads=1,
            host=_LOOPBACK,
            dashboard_address=f"{_LOOPBACK}:0",
            memory_limit=0,
            local_directory=folder,
        ) as worker:
            await worker.finished()

    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    with dask.config.set(_CONFIG):
        asyncio.run(serve())
    os._exit(0)  # so that it is replaced
