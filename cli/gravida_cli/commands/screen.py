"""Apply the guidelines and the published risk models to a clinic list, as CSV."""

from argparse import ArgumentParser, Namespace

from gravida.progress import tell
from gravida_cli.output import print_csv
from gravida_cli.reading import add_file, read_file

MOST_NAMED = 20


def add_arguments(parser: ArgumentParser) -> None:
    add_file(parser)
    parser.add_argument(
        "--dating",
        choices=("scan", "acog"),
        default="scan",
        help="scan (the default) dates by the crown-rump length; acog keeps a last period that is near it",
    )
    parser.add_argument(
        "--crl-formula", choices=("robinson", "intergrowth"), default="robinson", help="default: robinson"
    )


def run(options: Namespace) -> None:
    from gravida.clinical.dating import Dating
    from gravida.clinical.policy import Policy
    from gravida.clinical.screening import absent_measures, screening
    from gravida.matching.columns import match_columns
    from gravida.reading.summary import rows_set_aside
    from gravida.reporting.clinic.file_wording import describe_assumed, describe_checks, describe_unused

    policy = Policy(dating=Dating(options.dating, options.crl_formula))
    screened = screening(matching := match_columns(read_file(options)), policy)
    print_csv(screened.rows())
    absent = ", ".join(header for header in absent_measures(matching) if header != "other_autoimmune")
    said = (
        describe_checks(screened.triage),
        describe_unused(matching, MOST_NAMED),
        absent and f"Not in the file, and so unknown for everyone: {absent}.",
        describe_assumed(screened.triage),
        rows_set_aside(matching.table),
    )
    tell(" ".join(filter(None, said)))
