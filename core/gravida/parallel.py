"""Running many fits, with progress: here, on this machine's cores, or on the user's own cluster."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, partial
from importlib import import_module
from statistics import fmean
from threading import Lock, Thread
from time import sleep, thread_time
from typing import Any, TypeVar

import psutil
from joblib import Parallel, cpu_count, delayed, parallel_config
from joblib.externals.loky import get_reusable_executor
from threadpoolctl import ThreadpoolController

from gravida.errors import InputError
from gravida.progress import Progress, no_progress

Result = TypeVar("Result")
# Worker processes take about this long to start, so shorter work stays in this one.
WORKER_START_SECONDS = 2.5
# Tasks this long are mostly arithmetic on arrays, which threads can do side by side with no wait to start.
THREAD_WORTHY_SECONDS = 0.06
CONNECT_SECONDS = 10
PARENT_CHECK_SECONDS = 0.25
# Cancelling a job ends the workers, so only one job at a time may have them.
_WORKERS = Lock()
_ON_CLUSTER = ContextVar("on_cluster", default=False)
# A shared worker that has nothing to do ends after this long, and gives back its memory.
IDLE_WORKER_SECONDS = 120
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"), "1"
)
_SUBMITTING = Lock()
_is_serving_many = False


@cache
def _thread_pools() -> ThreadpoolController:
    # It finds only the libraries that are loaded, and SciPy brings its own.
    import_module("scipy.linalg")
    return ThreadpoolController()


def keep_work_out_of_this_process() -> None:
    """For a server with many visitors, all of whom would wait while a task held the interpreter's lock."""
    global _is_serving_many
    _is_serving_many = True


def run_apart(task: Callable[[], Result]) -> Result:
    """One long task: on a worker if this process serves many visitors, and otherwise here."""
    return run_all([task])[0] if _is_serving_many else task()


def apart(work: Callable[[Progress], Result]) -> Callable[[Progress], Result]:
    """The same for work that tells its progress, which a worker cannot do."""
    return (lambda _: run_apart(partial(work, no_progress))) if _is_serving_many else work


def run_all(tasks: Sequence[Callable[[], Result]], progress: Progress = no_progress) -> list[Result]:
    """The tasks' results, in order."""
    results: list[Result] = []
    locally = _on_shared_workers if _is_serving_many else _here_then_on_workers
    finished = _farmed_out(tasks) if _ON_CLUSTER.get() else locally(tasks)
    # A fit's matrices are small, and the linear algebra's own threads would only get in each other's way.
    with _thread_pools().limit(limits=1, user_api="blas"):
        for result in finished:
            results.append(result)
            try:
                progress(len(results) / len(tasks))
            except BaseException as cancellation:
                finished.throw(cancellation)
    return results


@contextmanager
def on_cluster(scheduler: str | None) -> Iterator[None]:
    """Sends the fits, and so the cohort's values, to the Dask cluster at this address, if one is given."""
    if scheduler is None:
        yield
        return
    try:
        from distributed import Client

        client = Client(scheduler, timeout=CONNECT_SECONDS)
    except ImportError:
        raise InputError('Dask is not installed. In Gravida\'s folder, run: pip install ".[dask]"') from None
    except (OSError, ValueError):
        raise InputError(f"No Dask scheduler answers at {scheduler}.") from None
    token = _ON_CLUSTER.set(True)
    try:
        with client, parallel_config(backend="dask"):
            yield
    finally:
        _ON_CLUSTER.reset(token)


def _here_then_on_workers(tasks: Sequence[Callable[[], Result]]) -> Generator[Result]:
    costs: list[float] = []
    for done, task in enumerate(tasks):
        if _worth_workers(costs, left=len(tasks) - done) and _WORKERS.acquire(blocking=False):
            try:
                with _quiet_resource_tracker():
                    # Without max_nbytes=None, joblib would write patients' rows to temporary files.
                    results = _farmed_out(
                        tasks[done:], max_nbytes=None, initializer=_start_worker, initargs=(os.getpid(),)
                    )
                yield from results
            finally:
                _WORKERS.release()
            return
        if len(costs) >= 3 and fmean(costs[1:]) > THREAD_WORTHY_SECONDS and _WORKERS.acquire(blocking=False):
            try:
                yield from _farmed_out(tasks[done:], backend="threading")
            finally:
                _WORKERS.release()
            return
        # Processor time, because on a busy machine more processes would not help.
        started = thread_time()
        result = task()
        costs.append(thread_time() - started)
        yield result


def _on_shared_workers(tasks: Sequence[Callable[[], Result]]) -> Generator[Result]:
    """No job takes every worker, so jobs take turns. A cancelled one only stops handing in its tasks."""
    workers = max(2, cpu_count())
    running: deque[Future[Result]] = deque()
    try:
        for task in tasks:
            with _SUBMITTING, _quiet_resource_tracker():
                pool = get_reusable_executor(
                    workers,
                    timeout=IDLE_WORKER_SECONDS,
                    initializer=_start_worker,
                    initargs=(os.getpid(),),
                    env=ONE_THREAD,
                )
                running.append(pool.submit(task))
            if len(running) == workers - 1:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        for future in running:
            future.cancel()


def _farmed_out(tasks: Sequence[Callable[[], Result]], **options: Any) -> Generator[Result]:
    return Parallel(n_jobs=-1, return_as="generator", **options)(delayed(task)() for task in tasks)


def _worth_workers(costs: Sequence[float], left: int) -> bool:
    # The first task also pays for imports, so it counts only if it is long.
    if left < 2 or (len(costs) < 3 and sum(costs) <= WORKER_START_SECONDS):
        return False
    return fmean(costs[1:] or costs) * left > 3 * WORKER_START_SECONDS


@contextmanager
def _quiet_resource_tracker() -> Iterator[None]:
    """joblib starts a process that frees our semaphores if we are killed, and would call that a leak."""
    before = os.environ.get("PYTHONWARNINGS")
    os.environ["PYTHONWARNINGS"] = ",".join(filter(None, [before, "ignore:resource_tracker:UserWarning"]))
    try:
        yield
    finally:
        if before is None:
            del os.environ["PYTHONWARNINGS"]
        else:
            os.environ["PYTHONWARNINGS"] = before


def _start_worker(parent: int) -> None:
    Thread(target=_end_with, args=(parent,), daemon=True).start()
    # So that the pages stay quick while every core is fitting.
    if hasattr(os, "nice"):
        os.nice(5)


def _end_with(parent: int) -> None:
    """A worker holds patients' rows, and a parent that is killed has no chance to end it."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            sleep(PARENT_CHECK_SECONDS)
    os._exit(1)
