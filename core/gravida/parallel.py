"""Running many fits, with progress: on this machine's cores, or on the user's own cluster."""

import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from threading import Lock, Thread
from time import monotonic, process_time
from typing import TypeVar

from joblib import Parallel, cpu_count, delayed, parallel_config

from gravida.errors import InputError
from gravida.progress import Progress, no_progress
from gravida.workers import Worker, ready_to_fit, submit_to_shared

Result = TypeVar("Result")
# More threads would mostly wait for the interpreter's lock.
MOST_THREADS = 4
# Workers are started for a job with this much left to do on each core, unless its threads keep them busy.
WORKER_WORTHY_SECONDS = 3.0
BUSY_SHARE = 0.85
CONNECT_SECONDS = 10
_CORES = Lock()
_WORKERS: ContextVar[list[Worker] | None] = ContextVar("workers", default=None)
_ON_CLUSTER = ContextVar("on_cluster", default=False)
_is_serving_many = False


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


def start_on_shared_worker(task: Callable[[], Result]) -> Future[Result]:
    return submit_to_shared(task, _shared_workers())


def run_all(tasks: Sequence[Callable[[], Result]], progress: Progress = no_progress) -> list[Result]:
    """The tasks' results, in order."""
    results: list[Result] = []
    where = _on_cluster if _ON_CLUSTER.get() else _on_shared_workers if _is_serving_many else _on_our_cores
    finished = where(tasks)
    # A fit's matrices are small, and the linear algebra's own threads would only get in each other's way.
    with ready_to_fit().limit(limits=1, user_api="blas"):
        for result in finished:
            results.append(result)
            try:
                progress(len(results) / len(tasks))
            except BaseException as cancellation:
                finished.throw(cancellation)
    return results


@contextmanager
def same_workers(start_now: bool = False) -> Iterator[list[Worker]]:
    """All the work in this block shares its workers, which end with it."""
    if (workers := _WORKERS.get()) is not None:
        yield workers
        return
    token = _WORKERS.set(workers := [])
    try:
        if start_now:
            workers.extend(Worker() for _ in range(1, min(cpu_count(), MOST_THREADS)))
        yield workers
    finally:
        _WORKERS.reset(token)
        for worker in workers:
            worker.end()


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


def _on_cluster(tasks: Sequence[Callable[[], Result]]) -> Generator[Result]:
    return Parallel(n_jobs=-1, return_as="generator")(delayed(task)() for task in tasks)


def _on_our_cores(tasks: Sequence[Callable[[], Result]]) -> Generator[Result]:
    """Each core has a thread, which does tasks itself until it has a worker that is ready for them.

    Threads start at once and share the women, but they hold each other up wherever a fit runs Python.
    """
    if (cores := min(cpu_count(), len(tasks))) < 2 or not _CORES.acquire(blocking=False):
        yield from (task() for task in tasks)
        return
    futures: list[Future[Result]] = [Future() for _ in tasks]
    left, started, used_before = deque(zip(tasks, futures, strict=True)), monotonic(), process_time()
    with ExitStack() as ending:
        ending.callback(_CORES.release)
        workers, threads = ending.enter_context(same_workers()), 0
        ending.callback(left.clear)
        # scikit-learn changes the filters for a moment, and two threads may put back each other's.
        ending.enter_context(warnings.catch_warnings())
        for done, future in enumerate(futures, start=1):
            while threads < min(cores, max(MOST_THREADS, 1 + len(workers))):
                # A script's exit waits for these, since CatBoost crashes if Python ends beneath it.
                Thread(target=_work_through, args=(left, threads, workers)).start()
                threads += 1
            yield future.result()
            # Processor time, because on a busy machine more processes would not help.
            used, available = process_time() - used_before, cores * (monotonic() - started)
            is_long = used / max(done, len(tasks) - len(left)) * len(left) >= cores * WORKER_WORTHY_SECONDS
            if is_long and WORKER_WORTHY_SECONDS / 2 <= used < BUSY_SHARE * available:
                workers.extend(Worker() for _ in range(1 + len(workers), cores))


def _work_through(
    left: deque[tuple[Callable[[], Result], Future[Result]]], core: int, workers: list[Worker]
) -> None:
    with suppress(IndexError):
        while True:
            task, future = left.popleft()
            has_worker = core >= MOST_THREADS or (0 < core <= len(workers) and workers[core - 1].is_ready)
            try:
                future.set_result(workers[core - 1].run(task) if has_worker else task())
            except BaseException as error:
                future.set_exception(error)


def _on_shared_workers(tasks: Sequence[Callable[[], Result]]) -> Generator[Result]:
    """No job takes every worker, so jobs take turns. A cancelled one only stops handing in its tasks."""
    workers = _shared_workers()
    running: deque[Future[Result]] = deque()
    try:
        for task in tasks:
            running.append(submit_to_shared(task, workers))
            if len(running) == workers - 1:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        for future in running:
            future.cancel()


def _shared_workers() -> int:
    return max(2, cpu_count())
