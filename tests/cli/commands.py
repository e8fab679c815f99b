"""Running the command line in this process."""

import io
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass

from gravida_cli.main import main


@dataclass(frozen=True)
class Run:
    code: int
    out: str
    err: str


def gravida(*arguments):
    out, err = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        code = main([str(argument) for argument in arguments])
    return Run(code, out.buffer.getvalue().decode(), err.getvalue())
