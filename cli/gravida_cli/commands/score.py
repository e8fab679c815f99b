"""Score a list of women with a saved analysis, as CSV."""

from argparse import ArgumentParser, Namespace

from gravida.errors import InputError
from gravida.progress import tell
from gravida_cli.output import print_csv
from gravida_cli.reading import add_file, read_file, settling_options


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("saved", metavar="SAVED", help="a .gravida file")
    add_file(parser)
    parser.add_argument("--model", metavar="KIND", help="default: the one that was taken forward")
    parser.add_argument(
        "--accept-change", action="store_true", help="score though an upgrade moved the risks"
    )


def run(options: Namespace) -> None:
    from gravida.assessment.scoring import score_women
    from gravida.matching.columns import match_columns, require_answers
    from gravida.reading.summary import rows_set_aside
    from gravida.reporting.clinic.file_wording import describe_checks
    from gravida.storage.saved.files import open_analysis

    saved = open_analysis(options.saved, options.model)
    if saved.changed and not options.accept_change:
        raise InputError(f"{saved.change_message} Add --accept-change, or validate it afresh.")
    model = saved.model(options.accept_change)
    matching = match_columns(read_file(options, saved.choices), model.model.cohort)
    require_answers(matching.model_questions)
    scored = score_women(model, matching)
    print_csv(scored.rows())
    tell(f"{describe_checks(scored.triage)} {rows_set_aside(matching.table)}".strip())
    for question in matching.questions:
        tell(f"{question.message} Until then, it alerts by its worst reading.{settling_options(question)}")
