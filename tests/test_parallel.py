import os
from functools import partial

import pytest

from gravida import parallel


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


def test_raising_from_progress_cancels(tasks):
    shares = []

    def cancel_halfway(share):
        shares.append(share)
        if share == 0.5:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        parallel.run_all(tasks, cancel_halfway)
    assert shares[-1] == 0.5
