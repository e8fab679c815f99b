"""One line on a terminal, which shows that a command is at work until it first prints."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass
from threading import Event, Thread
from time import monotonic
from typing import Any, TextIO, cast

from gravida.progress import reason_for_wait

QUIET_SECONDS, REDRAW_SECONDS = 1.0, 0.25
_share = 0.0


def show_progress(share: float) -> None:
    global _share
    _share = share


@contextmanager
def status_line() -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    ended = Event()
    drawing = Thread(target=_draw, args=(sys.stderr, ended), daemon=True)

    def end() -> None:
        ended.set()
        drawing.join()

    stdout, stderr = (cast(TextIO, _Watched(stream, end)) for stream in (sys.stdout, sys.stderr))
    drawing.start()
    try:
        with redirect_stdout(stdout), redirect_stderr(stderr):
            yield
    finally:
        end()


def _draw(terminal: TextIO, ended: Event) -> None:
    started, line = monotonic(), ""
    with suppress(OSError):
        while not ended.wait(REDRAW_SECONDS if line else QUIET_SECONDS):
            done = f", {_share:.0%} done" if 0 < _share < 1 else ""
            said = f"{monotonic() - started:.0f} s so far{done}. {reason_for_wait() or 'Ctrl+C stops it.'}"
            print(f"\r{(line := said.ljust(len(line)))}", end="", file=terminal, flush=True)
        if line:
            print(f"\r{' ' * len(line)}\r", end="", file=terminal, flush=True)


@dataclass(frozen=True)
class _Watched:
    stream: TextIO
    before_writing: Callable[[], None]

    def __getattr__(self, name: str) -> Any:
        if name in ("write", "buffer"):
            self.before_writing()
        return getattr(self.stream, name)
