"""Worker processes on this machine.

multiprocessing will not do: forking is unsafe in a program with threads, spawning runs an unguarded script again,
its pools break when one worker dies, and its workers outlive a killed parent. loky mends only the
first two, and its helper processes import from the working folder, which may be a folder of downloaded files.
"""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from typing import Any

from suchas import limits

_WORKER_BYTES = 1024 * limits.MB
_ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
# glibc hands each large array's pages back when it is freed, and the next array must fault them in again.
REUSE_MEMORY = {"MALLOC_MMAP_MAX_": "0", "MALLOC_ARENA_MAX": "1", "MALLOC_TRIM_THRESHOLD_": str(_WORKER_BYTES)}


class WorkerDied(Exception):
    """A worker ended in the middle of a call."""


def default_workers() -> int:
    """One for each core that we may use, if memory allows."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if not hasattr(os, "sysconf"):
        return cores
    return max(1, min(cores, os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // _WORKER_BYTES))


class Inline:
    """No workers, for jobs that take less time than starting one."""

    size = 1

    def submit(self, call: Callable[[], Any]) -> Future:
        future: Future = Future()
        try:
            future.set_result(call())
        except Exception as error:
            future.set_exception(error)
        return future

    def check(self) -> None:
        pass


class Processes:
    """Each thread tends one worker, which it starts when it first needs it, and again if it dies."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._threads = ThreadPoolExecutor(size)
        self._workers: dict[int, subprocess.Popen[bytes]] = {}
        self._starting = threading.Lock()
        self._closed = False

    def submit(self, call: Callable[[], Any]) -> Future:
        return self._threads.submit(self._call, call)

    def check(self) -> None:
        pass

    def close(self) -> None:
        with self._starting:
            self._closed = True
            for worker in self._workers.values():
                worker.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers.values():
            _reap(worker)

    def _call(self, call: Callable[[], Any]) -> Any:
        worker = self._worker()
        assert worker.stdin and worker.stdout
        try:
            pickle.dump(pickle.dumps(call), worker.stdin)
            worker.stdin.flush()
            succeeded, outcome = pickle.load(worker.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise WorkerDied(f"exit status {_reap(worker)}; if memory ran out, use fewer workers") from None
        if not succeeded:
            raise outcome
        return outcome

    def _worker(self) -> subprocess.Popen[bytes]:
        thread = threading.get_ident()
        with self._starting:
            if self._closed:
                raise WorkerDied("the build was stopped")
            if thread not in self._workers or self._workers[thread].returncode is not None:
                self._workers[thread] = subprocess.Popen(
                    [sys.executable, "-P", "-m", __name__],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=REUSE_MEMORY | os.environ | dict.fromkeys(_ONE_THREAD, "1") | {"PYTHONPATH": _import_path()},
                    start_new_session=True,  # Ctrl-C is for the parent to handle
                )
            return self._workers[thread]


def _import_path() -> str:
    """The parent's, without the working folder, where a stray `json.py` among the pages would be run."""
    return os.pathsep.join(str(entry) for entry in sys.path if entry)


def _reap(worker: subprocess.Popen[bytes]) -> int:
    worker.kill()
    for pipe in filter(None, (worker.stdin, worker.stdout)):
        with suppress(OSError):
            pipe.close()
    return worker.wait()


def _serve() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a library's print must not land among the answers
    calls: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                calls.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)  # the parent is gone

    threading.Thread(target=listen, daemon=True).start()
    while True:
        try:
            answer = pickle.dumps((True, pickle.loads(calls.get())()))
        except Exception as error:
            answer = pickle.dumps((False, _portable(error)))
        answers.write(answer)
        answers.flush()


def _portable(error: Exception) -> Exception:
    """The error as the parent can load it, with the worker's traceback as a note."""
    trace = "".join(traceback.format_exception(error))
    try:
        error = pickle.loads(pickle.dumps(error))
    except Exception:
        error = RuntimeError(f"{type(error).__name__}: {error}")
    error.add_note(trace)
    return error


if __name__ == "__main__":
    with suppress(BrokenPipeError):
        _serve()
    os._exit(0)
