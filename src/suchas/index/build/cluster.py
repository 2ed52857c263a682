"""The workers of a Dask cluster."""

from __future__ import annotations

import os
import pkgutil
import re
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import suchas
from suchas.errors import SuchasError, require
from suchas.index.build.running import Task

CONNECT_SECONDS = 10
WORKER_WAIT_SECONDS = 60
"""How long a build waits while the cluster has no worker at all."""

_CHECK_SECONDS = 2
_SAME_EVERYWHERE = "Install the same version of suchas on the scheduler and on every worker."


class Cluster:
    def __init__(self, address: str) -> None:
        if not re.fullmatch(r"((tcp|tls)://)?[^/\s]+:\d+/?", address):
            raise SuchasError(f'"{address}" is not the address of a Dask scheduler. Write it as tcp://HOST:8786.')
        distributed = require("distributed", "cluster", "Indexing on a cluster")
        self._address = address
        try:
            self._client = distributed.Client(address.rstrip("/"), timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise SuchasError(
                f'No Dask scheduler answers at "{address}" ({error}). Start one with "dask scheduler", '
                "or leave out --cluster to index on this machine."
            ) from error
        self.size = 0
        self._submitted = 0
        self._checked = 0.0
        self._staffed = time.monotonic()

    def prepare(self, shared: Sequence[str], waiting: Callable[[], None]) -> None:
        """Wait for a worker, and make sure that all of them run our version and see the `shared` paths."""
        self.check()
        while not self.size:
            waiting()
            time.sleep(0.2)
            self.check()
        # Only the standard library is sent here, since a worker may have no suchas at all.
        version = partial(pkgutil.resolve_name, "suchas:__version__")
        for worker, found in self._client.run(version, on_error="return").items():
            if not isinstance(found, OSError):  # a worker that has just left
                _check_version(f"The worker {worker}", found)
        try:
            found = self._client.run_on_scheduler(version)
        except ImportError as error:
            found = error
        _check_version("The scheduler", found)
        for worker, unseen in self._client.run(_unseen, shared, on_error="ignore").items():
            if unseen:
                raise SuchasError(
                    f'The worker {worker} cannot see "{unseen}". '
                    "The index and local inputs must be on shared storage, at the same path on every machine."
                )

    def submit(self, call: Callable[[], Any]) -> Task:
        self._submitted += 1
        guarded = partial(_call, suchas.__version__, call)
        return self._client.submit(
            guarded, key=f"suchas-{self._client.id}-{self._submitted}", priority=-self._submitted
        )

    def check(self) -> None:
        now = time.monotonic()
        if self._client.status == "running" and now - self._checked < _CHECK_SECONDS:
            return
        self._checked = now
        try:
            if self._client.status != "running":
                raise ConnectionError
            self.size = sum(self._client.nthreads().values())
        except (OSError, RuntimeError) as error:
            raise SuchasError(
                f'The scheduler at "{self._address}" is gone. Start it and run the command again: '
                "finished shards are kept."
            ) from error
        if self.size:
            self._staffed = now
        elif now - self._staffed > WORKER_WAIT_SECONDS:
            raise SuchasError(
                f'The scheduler at "{self._address}" has had no worker for {WORKER_WAIT_SECONDS} s. '
                'Start some with "dask worker" and run the command again: finished shards are kept.'
            )

    def close(self) -> None:
        with suppress(OSError):
            self._client.close(timeout=CONNECT_SECONDS)


def _check_version(who: str, found: object, wanted: str = "") -> None:
    wanted = wanted or suchas.__version__
    if found != wanted:
        has = f"suchas {found}" if isinstance(found, str) else "no suchas"
        raise SuchasError(f"{who} has {has}, and this machine has {wanted}. {_SAME_EVERYWHERE}")


def _unseen(paths: Sequence[str]) -> str:
    return next((path for path in paths if not os.path.lexists(path)), "")


def _call(version: str, call: Callable[[], Any]) -> Any:
    _check_version("A worker that joined later", suchas.__version__, version)
    return call()
