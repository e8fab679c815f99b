import os
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from functools import partial
from threading import get_ident

import pytest

from gravida import parallel
from tests.cli.commands import gravida
from tests.invented import planted


def slowly(value):
    sum(range(1_000_000))
    return value, os.getpid()


@pytest.fixture
def tasks(monkeypatch):
    monkeypatch.setattr(parallel, "WORKER_START_SECONDS", 0)
    return [partial(slowly, value) for value in range(8)]


def test_long_work_moves_to_workers_and_keeps_its_order(tasks):
    shares = []
    values, processes = zip(*parallel.run_all(tasks, shares.append), strict=True)
    assert values == tuple(range(8))
    assert len(set(processes)) > 1
    assert shares == [done / 8 for done in range(1, 9)]


def test_work_too_short_for_workers_moves_to_threads_and_keeps_its_order(monkeypatch):
    monkeypatch.setattr(parallel, "THREAD_WORTHY_SECONDS", 0)
    tasks = [partial(lambda value: (slowly(value), get_ident()), value) for value in range(8)]
    results, threads = zip(*parallel.run_all(tasks), strict=True)
    assert results == tuple((value, os.getpid()) for value in range(8))
    assert len(set(threads)) > 1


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
