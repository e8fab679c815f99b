"""The `gravida` command. Results go to standard output; progress and messages to standard error."""

import os
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from importlib.metadata import version

from gravida.cohorts.questions import OpenQuestion
from gravida.errors import InputError
from gravida_dashboard.commands import evaluate, inspect, score, screen, serve, simulate, study, validate
from gravida_dashboard.commands.reading import settling_options

# Each imports the modelling package only when it runs, so that --help is instant.
COMMANDS = (serve, inspect, validate, score, evaluate, screen, study, simulate)
BAD_INPUT, INTERRUPTED = 2, 130


def main(arguments: Sequence[str] | None = None) -> int:
    parser = ArgumentParser(prog="gravida", description="With no command, starts the dashboard.")
    parser.add_argument("--version", action="version", version=version("gravida"))
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for command in COMMANDS:
        name = command.__name__.rpartition(".")[2]
        own = commands.add_parser(name, help=command.__doc__, description=command.__doc__)
        own.set_defaults(run=command.run)
        command.add_arguments(own)
    options = parser.parse_args((sys.argv[1:] if arguments is None else arguments) or ["serve"])
    try:
        options.run(options)
    except InputError as error:
        ways_out = settling_options(error.question) if isinstance(error, OpenQuestion) else ""
        print(f"gravida: {error}{ways_out}", file=sys.stderr)
        return BAD_INPUT
    except BrokenPipeError:
        # The reader, such as `head`, has all that it wanted.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return INTERRUPTED
    return 0
