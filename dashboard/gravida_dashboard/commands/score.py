"""Score a list of women with a saved analysis, as CSV."""

from argparse import ArgumentParser, Namespace

from gravida.errors import InputError
from gravida_dashboard.commands.output import print_csv, tell
from gravida_dashboard.commands.reading import add_file, read_file


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("saved", metavar="SAVED", help="a .gravida file")
    add_file(parser)
    parser.add_argument(
        "--accept-change", action="store_true", help="score though an upgrade moved the risks"
    )


def run(options: Namespace) -> None:
    from gravida.assessment.scoring import score
    from gravida.cohorts.summary import rows_set_aside
    from gravida.storage.saved import open_analysis

    saved = open_analysis(options.saved)
    if saved.changed and not options.accept_change:
        raise InputError(f"{saved.change_message} Add --accept-change, or validate it afresh.")
    table = read_file(options, saved.choices)
    print_csv(score(saved.model(options.accept_change), table))
    if note := rows_set_aside(table):
        tell(note)
