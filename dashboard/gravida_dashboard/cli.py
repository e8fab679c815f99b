"""The `gravida` command. Results go to standard output; progress and messages to standard error."""

import sys
from argparse import ArgumentParser
from collections.abc import Sequence

from gravida.errors import InputError
from gravida_dashboard.commands import serve

# Each imports the modelling package only when it runs, so that --help is instant.
COMMANDS = (serve,)
BAD_INPUT = 2


def main(arguments: Sequence[str] | None = None) -> int:
    parser = ArgumentParser(prog="gravida", description="With no command, starts the dashboard.")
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
        print(f"gravida: {error}", file=sys.stderr)
        return BAD_INPUT
    return 0
