"""Apply the guidelines and the competing-risks model to a clinic list, as CSV."""

from argparse import ArgumentParser, Namespace

from gravida_dashboard.commands.output import print_csv, tell
from gravida_dashboard.commands.reading import add_file, read_file


def add_arguments(parser: ArgumentParser) -> None:
    add_file(parser)


def run(options: Namespace) -> None:
    from gravida.clinical.screening import describe_columns, screen
    from gravida.cohorts.summary import rows_set_aside

    table = read_file(options)
    print_csv(screen(table))
    tell(f"{describe_columns(table)} {rows_set_aside(table)}".strip())
