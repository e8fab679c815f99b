"""Speed is stated as a ratio to a baseline that did the same work in the same run."""

import os
from concurrent.futures import ProcessPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing import get_context
from statistics import median
from time import process_time
from timeit import repeat
from unittest import mock

import psutil
from joblib.externals.loky import get_reusable_executor
from threadpoolctl import threadpool_limits


@dataclass(frozen=True)
class Comparison:
    work: str
    baseline: str
    ours_seconds: float
    baseline_seconds: float
    target: float
    """How many times faster ours should be."""
    agreement: str
    """How closely the two results agreed, as measured."""

    @property
    def ratio(self):
        return self.baseline_seconds / self.ours_seconds

    @property
    def met(self):
        return self.ratio >= self.target


def seconds(work, repeats=5):
    """The median time that `work()` takes."""
    return median(repeat(work, number=1, repeat=repeats))


def on_one_core(work):
    """The processor time of `work()`, and its result.

    With more threads, the linear algebra spins while it waits, and the processor's clock counts that as work.
    """
    with mock.patch("gravida.parallel.cpu_count", return_value=1), threadpool_limits(1):
        started, result = process_time(), work()
        return process_time() - started, result


def in_a_new_process(work, *arguments):
    """The result, and the peak memory in bytes of that process and all that it starts."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        process = psutil.Process(pool.submit(os.getpid).result())
        future, peak = pool.submit(_and_end_workers, work, arguments), 0
        while not wait([future], timeout=0.1).done:
            with suppress(psutil.NoSuchProcess):
                peak = max(
                    peak, sum(p.memory_info().rss for p in (process, *process.children(recursive=True)))
                )
        return future.result(), peak


def _and_end_workers(work, arguments):
    try:
        return work(*arguments)
    finally:
        get_reusable_executor(reuse=True).shutdown()
