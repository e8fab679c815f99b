"""Apply the guidelines and the competing-risks model to a clinic list, as CSV."""

from argparse import ArgumentParser, Namespace

from gravida.progress import tell
from gravida_cli.output import print_csv
from gravida_cli.reading import add_file, read_file

MOST_NAMED = 20


def add_arguments(parser: ArgumentParser) -> None:
    add_file(parser)


def run(options: Namespace) -> None:
    from gravida.clinical.screening import absent_measures, screening
    from gravida.matching.columns import match_columns
    from gravida.reading.summary import rows_set_aside
    from gravida.reporting.clinic.file_wording import describe_checks, describe_unused

    screened = screening(matching := match_columns(read_file(options)))
    print_csv(screened.rows())
    absent = ", ".join(absent_measures(matching))
    said = (
        describe_checks(screened.triage),
        describe_unused(matching, MOST_NAMED),
        absent and f"Not in the file, and so unknown for everyone: {absent}.",
        rows_set_aside(matching.table),
    )
    tell(" ".join(filter(None, said)))
