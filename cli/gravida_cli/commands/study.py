"""Run a paper's own protocol, on its simulated cohort or on a file."""

from argparse import ArgumentParser, Namespace

from gravida.errors import InputError
from gravida.study_names import STUDY_NAMES
from gravida_cli.cluster import add_scheduler
from gravida_cli.output import print_json, print_table
from gravida_cli.reading import add_columns, add_file, chosen_columns, read_file
from gravida_cli.status import show_progress

MOST_PRINTED_ROWS = 60


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help=f"{', '.join(STUDY_NAMES[:-1])} or {STUDY_NAMES[-1]}")
    add_file(parser, nargs="?")
    add_columns(parser, required=False)
    parser.add_argument(
        "--predictors", nargs="+", metavar="COL", help="for a file without the paper's columns"
    )
    parser.add_argument("--date", metavar="COL", help="for a protocol that tests on later women")
    parser.add_argument("--repeats", type=int, metavar="N")
    parser.add_argument("--full", action="store_true", help="the paper's full size, and not the quick form")
    parser.add_argument("--seed", type=int, default=0, metavar="N")
    parser.add_argument("--json", action="store_true")
    add_scheduler(parser)


def run(options: Namespace) -> None:
    from gravida.cohorts.columns import Columns
    from gravida.cohorts.findings import repeat_findings
    from gravida.parallel import on_cluster
    from gravida.reporting.exhibits import beside_published, describe_run, in_words
    from gravida.studies.runner import run_study

    chosen = chosen_columns(options)
    columns = None if chosen == Columns() else chosen
    if columns and columns != Columns(mother=columns.mother) and not (columns.outcome and columns.predictors):
        raise InputError("To choose the columns, give both --outcome and --predictors.")
    table = read_file(options) if options.file else None
    size = {"repeats": options.repeats, "full": options.full}
    with on_cluster(options.scheduler):
        done = run_study(options.name, table, columns, **size, seed=options.seed, progress=show_progress)
    study, results = done.study, done.results
    if options.json:
        print_json(
            {
                "study": study.name,
                "simulated": done.cohort.simulated,
                "rows": len(done.cohort),
                "events": done.cohort.events,
                "findings": repeat_findings(done.cohort),
                "repeats": done.repeats,
                "models": results.models,
                "published": study.published,
                "differences": study.differences,
                "tables": {exhibit.title: exhibit.table.to_dict("records") for exhibit in results.exhibits},
            }
        )
        return
    print(f"{study.title}: {study.citation}\n{describe_run(done)}\n{results.headline}\n")
    for exhibit in results.exhibits:
        print(f"{exhibit.title}\n{exhibit.note}")
        if exhibit.chart and len(exhibit.table) > MOST_PRINTED_ROWS:
            print("(A figure: see the Studies page, or --json.)\n")
        else:
            print_table(in_words(exhibit.table))
    print_table(in_words(beside_published(done)))
    print("What we did differently", *study.differences, sep="\n- ")
