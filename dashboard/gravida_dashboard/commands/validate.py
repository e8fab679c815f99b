"""Fit models to a cohort, and test them on women they have not seen."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from gravida.cohorts.questions import OpenQuestion
from gravida.errors import InputError
from gravida_dashboard.commands.cluster import add_scheduler
from gravida_dashboard.commands.comparing import add_comparators, add_rule, chosen_rule, comparators
from gravida_dashboard.commands.output import print_progress
from gravida_dashboard.commands.reading import (
    add_columns,
    add_file,
    chosen_columns,
    read_file,
    read_second,
    settling_options,
)

if TYPE_CHECKING:
    from gravida.cohorts.cohort import Cohort
    from gravida.cohorts.table import Table
    from gravida.models.splits import Split

FITTING_OPTIONS = ("seed", "weight", "imputation", "select", "smote", "discretise")
IMPUTATIONS = "mean (the default), mean-matching, nearest-neighbour or regression"


def add_arguments(parser: ArgumentParser) -> None:
    add_file(parser)
    add_columns(parser)
    parser.add_argument("--predictors", nargs="+", action="extend", required=True, metavar="COL")
    parser.add_argument("--model", nargs="+", action="extend", metavar="KIND", help="default: graph logistic")
    parser.add_argument("--json", action="store_true")
    add_scheduler(parser)
    fitting = parser.add_argument_group("how each model is fitted").add_argument
    fitting("--seed", type=int, default=0, metavar="N")
    fitting("--weight", type=float, default=1, metavar="W", help="the training weight, 1 to 1,000")
    fitting("--imputation", default="mean", metavar="NAME", help=IMPUTATIONS)
    fitting("--select", action="store_true", help="rank the variables, and eliminate backwards")
    fitting("--smote", action="store_true", help="even out the classes in each training fold")
    fitting("--discretise", action="store_true", help="cut measurements into bands")
    testing = parser.add_argument_group("who is held out").add_argument
    testing("--folds", type=int, default=5, metavar="N", help="default: 5")
    testing("--repeats", type=int, default=3, metavar="N", help="default: 3")
    testing("--date", metavar="COL", help="test on the latest women instead")
    testing("--later-share", type=float, default=0.3, metavar="P", help="with --date; default: 0.3")
    testing("--centre", metavar="COL", help="hold out each centre in turn instead")
    testing("--split", choices=("folds", "date", "centre"), help="where the columns named do not settle it")
    add_comparators(parser)
    add_rule(parser)
    final = parser.add_argument_group("the model to take forward").add_argument
    final("--choose", metavar="KIND", help="default: the first kind named")
    final("--second-cohort", metavar="FILE", help="test it there too")
    final("--second-reading", default="", metavar="'OPTIONS'", help="reading options for that file alone")
    final("--recalibrate", action="store_true", help="and recalibrate it to that cohort")
    final("--save", metavar="PATH", help="keep it as a .gravida file, which is patient data")
    final("--report", metavar="FOLDER", help="write the report, its figures and tables, and the predictions")
    final("--subgroup", action="append", default=[], metavar="COL", help="in the report, results by this")


def run(options: Namespace) -> None:
    from gravida.models.catalogue import DEFAULT_KINDS
    from gravida.models.recipe import Recipe
    from gravida.parallel import on_cluster
    from gravida.reporting.report.subject import Subject
    from gravida.validation.adjustment import require_prevalence
    from gravida.validation.analysis import validate
    from gravida.validation.comparators import compare
    from gravida.validation.external import recalibrate, validate_externally
    from gravida_dashboard.commands.destinations import Destinations
    from gravida_dashboard.commands.rerun import rerun_command
    from gravida_dashboard.commands.results import print_analysis

    kinds, rule, compared = options.model or DEFAULT_KINDS, chosen_rule(options), comparators(options)
    recipes = [Recipe(kind, **{name: getattr(options, name) for name in FITTING_OPTIONS}) for kind in kinds]
    forward, subgroups = options.choose or kinds[0], tuple(options.subgroup)
    if forward not in kinds or (options.recalibrate and not options.second_cohort):
        raise InputError("--choose names one of the models, and --recalibrate needs --second-cohort.")
    if options.prevalence is not None:
        require_prevalence(options.prevalence)
    inputs = tuple(filter(None, [options.file, options.second_cohort]))
    destinations = Destinations(options.save, options.report, inputs)
    destinations.check()
    table, columns = read_file(options), chosen_columns(options)
    cohort = columns.cohort(table)
    # What can be refused without the models is refused before they are fitted.
    for column in subgroups:
        table.settled(column)
    compare(table, cohort, compared)
    second = _second_table(options, table, cohort) if options.second_cohort else None
    with on_cluster(options.scheduler):
        analysis = validate(cohort, recipes, _split(options), options.seed, print_progress)
    chosen = analysis[forward if forward in analysis.models else analysis.ranking[0]]
    chosen, external = chosen.with_rule(rule).at_prevalence(options.prevalence), None
    if second is not None:
        with _in_second_cohort():
            external = validate_externally(chosen, second)
        chosen = chosen.adjusted(recalibrate(external).adjustment) if options.recalibrate else chosen
    command = rerun_command(
        table.name, table.choices, columns, analysis, chosen, compared, subgroups, external
    )
    contenders = tuple(compare(table, cohort, compared, analysis))
    subject = Subject(analysis, chosen, contenders, table, subgroups, external, command)
    try:
        if destinations.wanted and forward in analysis.failures:
            raise InputError(f"Nothing was written. {analysis.failures[forward]}")
        # First, since printing fails if its reader has gone.
        destinations.write(subject)
    except InputError:
        with suppress(OSError):
            print_analysis(subject, as_json=options.json)
        raise
    print_analysis(subject, as_json=options.json)


def _second_table(options: Namespace, first: Table, cohort: Cohort) -> Table:
    from gravida.validation.second_cohort import second_cohort

    with _in_second_cohort():
        second = read_second(options.second_cohort, options.second_reading, first.choices)
        # Under selection, it is not yet known which predictors the file must have.
        if not options.select:
            second_cohort(cohort, second)
    return second


@contextmanager
def _in_second_cohort() -> Iterator[None]:
    try:
        yield
    except OpenQuestion as asked:
        ways = settling_options(asked.question)
        raise InputError(
            f"In the second cohort: {asked} Give it within --second-reading '...':{ways}"
        ) from None


def _split(options: Namespace) -> Split:
    from gravida.models.splits import CentreSplit, CrossValidation, DateSplit

    named = "date" if options.date else "centre" if options.centre else "folds"
    splits: dict[str, Split] = {
        "folds": CrossValidation(options.folds, options.repeats),
        "date": DateSplit(options.later_share),
        "centre": CentreSplit(),
    }
    return splits[options.split or named]
