import os

import pytest

# The tests run a process a core, and the servers that they start inherit this.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(autouse=True)
def data_folder(tmp_path_factory, monkeypatch):
    """No test reads or writes the user's own."""
    monkeypatch.setenv("GRAVIDA_DATA", str(tmp_path_factory.mktemp("data")))
