import os

import pytest
from joblib.externals.loky import get_reusable_executor

from gravida import parallel

# The tests run a process a core, and the servers that they start inherit this.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(autouse=True)
def data_folder(tmp_path_factory, monkeypatch):
    """No test reads or writes the user's own."""
    monkeypatch.setenv("GRAVIDA_DATA", str(tmp_path_factory.mktemp("data")))


@pytest.fixture(autouse=True)
def shared_workers_end_with_their_test(monkeypatch):
    """joblib would take over a unit server's pool, which lacks what it adds to its own."""
    yield
    if parallel._is_serving_many:
        get_reusable_executor(reuse=True).shutdown()
