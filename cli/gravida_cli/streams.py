"""Standard output and standard error, made alike on every system."""

import io
import os
import sys
from typing import TextIO


def prepare_streams() -> None:
    """Both are UTF-8, and a result is either written whole or raises OSError."""
    if sys.stdout is None:
        # It was closed, and `print` would say nothing. Opened only for reading, this refuses each write.
        sys.stdout = _text_stream(os.open(os.devnull, os.O_RDONLY))
    elif (stdout := sys.__stdout__) and sys.stdout is stdout and isinstance(stdout.buffer, io.RawIOBase):
        # Under PYTHONUNBUFFERED, a write that is cut short would pass for a whole one.
        sys.stdout = _text_stream(sys.stdout.fileno())
    if sys.stderr is None:
        sys.stderr = _text_stream(os.open(os.devnull, os.O_WRONLY))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def drop_unwritable_output() -> None:
    """Python would try it again on its way out, print the error, and change the exit code."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _text_stream(descriptor: int) -> TextIO:
    return open(descriptor, "w", buffering=1, encoding="utf-8", closefd=False)
