import signal

import pytest


@pytest.fixture
def signals_are_heard():
    """A run in the background, or under nohup, ignores these. The commands that it starts would too."""
    before = {number: signal.signal(number, signal.SIG_DFL) for number in (signal.SIGINT, signal.SIGHUP)}
    yield
    for number, handler in before.items():
        signal.signal(number, handler)
