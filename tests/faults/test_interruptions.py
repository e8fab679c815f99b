"""A command that is interrupted, or loses a worker, ends cleanly and leaves no process behind."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

pytestmark = [
    pytest.mark.skipif(os.name != "posix", reason="it needs POSIX's signals"),
    pytest.mark.skipif(os.cpu_count() == 1, reason="one core has no workers"),
    pytest.mark.usefixtures("signals_are_heard"),
]

FITTING = """
import os, time
from gravida import parallel

def task(parent=os.getpid()):
    if os.getpid() != parent:
        os.write(1, b"%d\\n" % os.getpid())
        time.sleep(60)

with parallel.same_workers(start_now=True) as workers:
    workers[0].run(task)
"""


BUSY_COMMAND = """
import os, sys, time
from gravida import parallel
from gravida_cli.commands import validate
from gravida_cli.main import main

def busy():
    os.write(1, b"begun\\n")
    time.sleep(600)

def dying(_):
    with parallel.same_workers() as workers:
        workers[0].run(lambda: os._exit(1))

validate.run = dying if sys.argv[2] == "dying" else lambda _: parallel.run_all([busy, busy])
sys.exit(main())
"""


@pytest.mark.parametrize(("how", "status", "lines"), [("busy", 130, 0), ("dying", 1, 1)])
def test_ctrl_c_or_a_lost_worker_ends_a_command_at_once_with_no_traceback(how, status, lines):
    command = [sys.executable, "-c", BUSY_COMMAND, "validate", how, "--outcome", "PE", "--predictors", "Age"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, process_group=0
    ) as running:
        try:
            if running.stdout.readline():
                os.killpg(running.pid, signal.SIGINT)
            said = running.communicate(timeout=60)[1]
        finally:
            running.kill()
    assert (running.returncode, len(said.splitlines())) == (status, lines)


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGKILL"])
def test_no_worker_outlives_its_parent(name):
    with subprocess.Popen(
        [sys.executable, "-c", FITTING], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as parent:
        worker = int(parent.stdout.readline())
        children = psutil.Process(parent.pid).children(recursive=True)
        try:
            assert worker in [child.pid for child in children]
            parent.send_signal(getattr(signal, name))
            deadline = time.monotonic() + 20
            while any(map(is_alive, children)):
                assert time.monotonic() < deadline
                time.sleep(0.05)
            assert parent.stderr.read() == b""
        finally:
            for child in filter(is_alive, children):
                child.kill()
