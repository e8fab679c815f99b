"""Worker processes. They hold patients' rows in memory only, and none outlives its parent."""

import gc
import os
import signal
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module
from multiprocessing import resource_tracker
from threading import Lock, Thread
from time import sleep
from typing import Any, TypeVar

import numpy as np
import psutil
from joblib.externals.loky import ProcessPoolExecutor, get_reusable_executor
from threadpoolctl import ThreadpoolController

Result = TypeVar("Result")
PARENT_CHECK_SECONDS = 0.25
# A shared worker that has nothing to do ends after this long, and gives back its memory.
IDLE_SECONDS = 120
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"), "1"
)
REUSED_BYTES = 31 * 2**20
# Python's default of 700 spends a sixth of the libraries' loading on looking for garbage.
OBJECTS_BETWEEN_COLLECTIONS = 50_000
_STARTING = Lock()


class Worker:
    """One job's own. It loads the libraries while the job goes on without it."""

    def __init__(self) -> None:
        with _starting() as options:
            self._process = ProcessPoolExecutor(1, **options)
            self._loaded = self._process.submit(_load)

    @property
    def is_ready(self) -> bool:
        return self._loaded.done() and not self._loaded.exception()

    def run(self, task: Callable[[], Result]) -> Result:
        return self._process.submit(task).result()

    def end(self) -> None:
        self._process.shutdown(kill_workers=True)


def submit_to_shared(task: Callable[[], Result], workers: int) -> Future[Result]:
    """To the pool that all of a server's visitors share."""
    with _starting() as options:
        return get_reusable_executor(workers, timeout=IDLE_SECONDS, **options).submit(task)


@cache
def ready_to_fit() -> ThreadpoolController:
    """Prepares this process, and gives the control of its libraries' own threads."""
    # Two threads cannot safely begin to load scikit-learn, and the controller finds only what is loaded.
    import_module("sklearn.tree")
    # Once the C library has freed a block this large, it keeps smaller ones and reuses them. Otherwise it
    # asks the system anew for each passing array, which takes a sixth of a fit's time.
    np.empty(REUSED_BYTES, np.uint8)
    return ThreadpoolController()


@contextmanager
def _starting() -> Iterator[dict[str, Any]]:
    """joblib starts a process that frees our semaphores if we are killed, and would call that a leak."""
    with _STARTING:
        before = os.environ.get("PYTHONWARNINGS")
        os.environ["PYTHONWARNINGS"] = ",".join(filter(None, [before, "ignore:resource_tracker:UserWarning"]))
        try:
            with _interrupts_held():
                yield {"initializer": _start, "initargs": (os.getpid(),), "env": ONE_THREAD}
        finally:
            if before is None:
                del os.environ["PYTHONWARNINGS"]
            else:
                os.environ["PYTHONWARNINGS"] = before


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A process that starts meanwhile inherits this, and so prints no traceback for an early Ctrl+C."""
    if sys.platform == "win32":
        yield
        return
    # Starting this helper lets interrupts through again, so it comes first.
    resource_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start(parent: int) -> None:
    Thread(target=_end_with, args=(parent,), daemon=True).start()
    # Ctrl+C reaches every process of a terminal, and the parent deals with it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    # So that the pages stay quick while every core is fitting.
    if hasattr(os, "nice"):
        os.nice(5)


def _load() -> None:
    ready_to_fit()
    import_module("gravida.validation.analysis")


def _end_with(parent: int) -> None:
    """A parent that is killed has no chance to end its workers."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            sleep(PARENT_CHECK_SECONDS)
    os._exit(1)
