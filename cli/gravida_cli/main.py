"""The `gravida` command. Results go to standard output; progress and messages to standard error."""

import gc
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, contextmanager
from importlib import import_module
from importlib.metadata import version

from gravida.errors import InputError
from gravida.progress import tell
from gravida.reading.questions import OpenQuestion
from gravida_cli.reading import settling_options
from gravida_cli.status import status_line
from gravida_cli.streams import drop_unwritable_output, prepare_streams

# Each imports the modelling package only when it runs, so that --help is instant.
COMMANDS = ("serve", "inspect", "validate", "rerun", "score", "evaluate", "screen", "study", "simulate")
INCOMPLETE, BAD_INPUT, INTERRUPTED = 1, 2, 130


def main(arguments: Sequence[str] | None = None) -> int:
    prepare_streams()
    try:
        options = _parse((sys.argv[1:] if arguments is None else arguments) or ["serve"])
        with ExitStack() as running:
            if options.command != "serve":
                running.enter_context(status_line())
            # Only the commands that fit have a scheduler. With arguments, the process is a caller's.
            if arguments is None and "scheduler" in options and not options.scheduler:
                running.enter_context(_head_start())
            options.run(options)
        sys.stdout.flush()
    except InputError as error:
        questions = (error.question, *error.others) if isinstance(error, OpenQuestion) else ()
        for message in [q.message + settling_options(q) for q in questions] or [str(error)]:
            tell(f"gravida: {message}")
        return BAD_INPUT
    except OSError as error:
        tell(f"gravida: The output is incomplete: {error.strerror or error}.")
        return INCOMPLETE
    except BrokenExecutor:
        tell("gravida: A worker process was stopped, perhaps for lack of memory.")
        return INCOMPLETE
    except KeyboardInterrupt:
        if arguments is None:
            # Python would wait for a fit that is under way, or end beneath it, which crashes CatBoost.
            drop_unwritable_output()
            os._exit(INTERRUPTED)
        return INTERRUPTED
    finally:
        drop_unwritable_output()
    return 0


@contextmanager
def _head_start() -> Iterator[None]:
    """Workers load the libraries on the other cores, while this process loads them and reads the file."""
    from gravida.parallel import same_workers
    from gravida.workers import OBJECTS_BETWEEN_COLLECTIONS

    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    with same_workers(start_now=True):
        yield
    # Or Python would search all of it for garbage on its way out.
    gc.freeze()


def _parse(arguments: Sequence[str]) -> Namespace:
    parser = ArgumentParser(prog="gravida", description="With no command, starts the dashboard.")
    parser.add_argument("--version", action="version", version=version("gravida"))
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name in COMMANDS:
        command = import_module(f"gravida_cli.commands.{name}")
        own = commands.add_parser(name, help=command.__doc__, description=command.__doc__)
        own.set_defaults(run=command.run, command=name)
        command.add_arguments(own)
    try:
        return parser.parse_args(arguments)
    finally:
        # --help prints and exits, and hides a failure to print.
        sys.stdout.flush()
