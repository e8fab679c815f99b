"""Running many fits, with progress."""

from collections.abc import Callable, Sequence
from time import perf_counter
from typing import TypeVar

from joblib import Parallel, delayed

Progress = Callable[[float], None]
"""Hears the share of the work that is done. It may raise, to cancel the rest."""

Result = TypeVar("Result")
# Worker processes take about this long to start, so shorter work stays in this one.
WORKER_START_SECONDS = 2.0


def no_progress(share: float) -> None:
    """For callers who are not watching."""


def run_all(tasks: Sequence[Callable[[], Result]], progress: Progress = no_progress) -> list[Result]:
    """The tasks' results, in order."""
    results: list[Result] = []
    started = perf_counter()
    for task in tasks:
        results.append(task())
        progress(len(results) / len(tasks))
        elapsed, left = perf_counter() - started, len(tasks) - len(results)
        if left > 1 and elapsed > 0.2 and elapsed / len(results) * left > 3 * WORKER_START_SECONDS:
            break
    if rest := tasks[len(results) :]:
        # Without max_nbytes=None, joblib would write patients' rows to temporary files.
        workers = Parallel(n_jobs=-1, return_as="generator", max_nbytes=None)
        finished = workers(delayed(task)() for task in rest)
        for result in finished:
            results.append(result)
            try:
                progress(len(results) / len(tasks))
            except BaseException as cancellation:
                finished.throw(cancellation)
    return results
