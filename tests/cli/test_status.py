import io
import os
import subprocess
import sys
import time

import pytest

from gravida_cli import status


class Terminal(io.StringIO):
    def isatty(self):
        return True

    @property
    def shown(self):
        """What is left on the screen, where a carriage return writes over its line."""
        line = ""
        for part in self.getvalue().split("\r"):
            line = part + line[len(part) :]
        return line.strip()


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(status, "QUIET_SECONDS", 0)
    monkeypatch.setattr(status, "REDRAW_SECONDS", 0.01)
    monkeypatch.setattr(status, "_share", 0.0)


def test_a_terminal_shows_the_share_done_until_the_results_take_its_place(monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    monkeypatch.setattr(sys, "stdout", terminal)
    with status.status_line():
        status.show_progress(0.42)
        deadline = time.monotonic() + 30
        while "42%" not in terminal.getvalue():
            assert time.monotonic() < deadline
            time.sleep(0.01)
        print("result", end="")
        time.sleep(0.05)
    assert terminal.shown == "result"


def test_a_file_or_a_pipe_gets_no_line(capsys):
    with status.status_line():
        time.sleep(0.05)
    assert capsys.readouterr() == ("", "")


COMPILING = """
import threading, numpy as np
from gravida.estimators.trees.growing import NODE, add_leaves
from gravida.progress import COMPILING

heard = []
threading.Thread(target=lambda: heard.append(COMPILING.wait()), daemon=True).start()
add_leaves(np.zeros(1, NODE), np.zeros(1, int), np.zeros((1, 1)), False, np.zeros(1))
print(bool(heard), COMPILING.is_set())
"""


def test_compiling_is_announced_only_when_it_happens(tmp_path):
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    runs = [subprocess.check_output([sys.executable, "-c", COMPILING], env=env, text=True) for _ in range(2)]
    assert [run.split() for run in runs] == [["True", "False"], ["False", "False"]]
