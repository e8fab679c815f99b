"""Running many fits, with progress."""

from collections.abc import Callable, Sequence
from statistics import fmean
from time import thread_time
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
    costs: list[float] = []
    for task in tasks:
        # Processor time, because on a busy machine more processes would not help.
        started = thread_time()
        results.append(task())
        costs.append(thread_time() - started)
        progress(len(results) / len(tasks))
        if _worth_workers(costs, left=len(tasks) - len(results)):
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


def _worth_workers(costs: Sequence[float], left: int) -> bool:
    # The first task also pays for imports, so it counts only if it is long.
    typical = fmean(costs[1:] or costs)
    return (
        left > 1
        and (len(costs) > 2 or typical > WORKER_START_SECONDS)
        and typical * left > 3 * WORKER_START_SECONDS
    )
