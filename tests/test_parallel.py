import os
import time
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from functools import partial
from threading import Barrier

import psutil
import pytest

from gravida import parallel
from tests.cli.commands import gravida
from tests.invented import planted


def slowly(value):
    sum(range(1_000_000))
    return value, os.getpid()


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(parallel, "cpu_count", lambda: 2)


@pytest.fixture
def tasks():
    return [partial(slowly, value) for value in range(8)]


def test_the_first_tasks_run_side_by_side_in_this_process():
    both = Barrier(2, timeout=30)
    assert parallel.run_all([lambda: both.wait() * 0 + os.getpid()] * 2) == [os.getpid()] * 2


def until_a_worker_has_run(value, parent, sign):
    if os.getpid() != parent:
        sign.touch()
    elif not sign.exists():
        time.sleep(0.2)
    return value, os.getpid()


def test_long_work_gains_a_worker_keeps_its_order_and_ends_the_worker(monkeypatch, tmp_path):
    monkeypatch.setattr(parallel, "WORKER_WORTHY_SECONDS", 0)
    tasks = [partial(until_a_worker_has_run, value, os.getpid(), tmp_path / "run") for value in range(600)]
    shares = []
    values, processes = zip(*parallel.run_all(tasks, shares.append), strict=True)
    [worker] = set(processes) - {os.getpid()}
    assert values == tuple(range(600))
    assert shares == [done / 600 for done in range(1, 601)]
    assert not psutil.pid_exists(worker)


def test_cores_beyond_the_threads_wait_for_their_workers(monkeypatch, tmp_path):
    monkeypatch.setattr(parallel, "WORKER_WORTHY_SECONDS", 0)
    monkeypatch.setattr(parallel, "MOST_THREADS", 1)
    tasks = [partial(until_a_worker_has_run, value, os.getpid(), tmp_path / "run") for value in range(6)]
    values, processes = zip(*parallel.run_all(tasks), strict=True)
    assert values == tuple(range(6))
    assert len(set(processes)) == 2


def test_a_tasks_error_reaches_the_caller_and_frees_the_cores():
    with pytest.raises(ZeroDivisionError):
        parallel.run_all([int, lambda: 1 / 0, int])
    both = Barrier(2, timeout=30)
    assert sorted(parallel.run_all([both.wait] * 2)) == [0, 1]


def test_no_task_begins_after_a_cancellation():
    begun = []

    def cancel(share):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        parallel.run_all([lambda: begun.append(0) or time.sleep(0.05)] * 1000, cancel)
    time.sleep(0.1)
    count = len(begun)
    time.sleep(0.2)
    assert len(begun) == count < 1000


def test_raising_from_progress_cancels(tasks):
    shares = []

    def cancel_halfway(share):
        shares.append(share)
        if share == 0.5:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        parallel.run_all(tasks, cancel_halfway)
    assert shares[-1] == 0.5


def test_a_loopback_cluster_gives_identical_results(tmp_path):
    from distributed import LocalCluster

    cohort, _ = planted(300, gaps=0.05)
    cohort.values.assign(affected=cohort.outcome).to_csv(tmp_path / "women.csv", index=False)
    command = (
        "validate",
        tmp_path / "women.csv",
        "--outcome",
        "affected",
        "--predictors",
        "a",
        "b",
        "--json",
    )
    on_loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": tmp_path}
    with LocalCluster(n_workers=1, threads_per_worker=2, **on_loopback) as cluster:
        there = gravida(*command, "--scheduler", cluster.scheduler_address)
        assert cluster.scheduler.n_tasks > 1
    assert there.out == gravida(*command).out


def test_a_server_of_many_does_no_task_itself_and_one_jobs_end_spares_anothers(tasks, monkeypatch):
    def cancel(share):
        raise InterruptedError

    monkeypatch.setattr(parallel, "_is_serving_many", True)
    with ThreadPoolExecutor(1) as other_visitor:
        cancelled = other_visitor.submit(parallel.run_all, tasks, cancel)
        values, processes = zip(*parallel.run_all(tasks), strict=True)
    assert isinstance(cancelled.exception(), InterruptedError)
    assert values == tuple(range(8))
    assert os.getpid() not in (*processes, parallel.run_apart(os.getpid))
    with pytest.raises(BrokenExecutor):
        parallel.run_apart(partial(os._exit, 1))
    assert parallel.run_apart(int) == 0
