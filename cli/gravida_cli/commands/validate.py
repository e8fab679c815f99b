"""Fit models to a cohort, and test them on women they have not seen."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from gravida.errors import InputError
from gravida.reading.questions import OpenQuestion
from gravida.spec.options import FITTING_OPTIONS, unguarded
from gravida_cli.cluster import add_scheduler
from gravida_cli.comparing import add_comparators, add_rule, chosen_rule, comparators
from gravida_cli.reading import (
    add_columns,
    add_file,
    chosen_columns,
    chosen_reading,
    second_options,
    settling_options,
    with_every_item,
)
from gravida_cli.status import show_progress

if TYPE_CHECKING:
    from gravida.models.splits import Split
    from gravida.spec.run import Run
    from gravida.spec.spec import Source, Spec
    from gravida.spec.store import Store

IMPUTATIONS = "mean (the default), mean-matching, nearest-neighbour, regression, multiple or complete-cases"
STARTS = "also fit a model that starts from us-gestational-diabetes, us-gestational-hypertension, "
STARTS += "competing_risks or a saved analysis"


def add_arguments(parser: ArgumentParser) -> None:
    add_file(parser)
    add_columns(parser)
    parser.add_argument("--predictors", nargs="+", action="extend", required=True, metavar="COL")
    parser.add_argument("--model", nargs="+", action="extend", metavar="KIND", help="default: graph logistic")
    parser.add_argument("--json", action="store_true")
    add_scheduler(parser)
    fitting = parser.add_argument_group("how each model is fitted").add_argument
    fitting("--build-on", metavar="NAME", help=STARTS)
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
    testing("--bootstrap", type=int, default=0, metavar="N", help="also correct for optimism, by N resamples")
    add_comparators(parser)
    add_rule(parser)
    final = parser.add_argument_group("the model to take forward").add_argument
    final("--choose", metavar="KIND", help="default: the first kind named")
    final("--second-cohort", metavar="FILE", help="test it there too")
    final("--second-reading", default="", metavar="'OPTIONS'", help="reading options for that file alone")
    final("--recalibrate", action="store_true", help="and recalibrate it to that cohort")
    final("--save", metavar="PATH", help="keep the whole analysis as a .gravida file, which is patient data")
    final("--report", metavar="FOLDER", help="write the report, its figures and tables, and the predictions")
    final("--subgroup", action="append", default=[], metavar="COL", help="in the report, results by this")
    final(
        "--baseline", nargs="+", action="extend", default=[], metavar="COL", help="add to the baseline table"
    )


def run(options: Namespace) -> None:
    from gravida.parallel import on_cluster
    from gravida.spec.run import Run, complete
    from gravida.spec.store import Store
    from gravida_cli.destinations import Destinations

    destinations = Destinations(
        options.save,
        options.report,
        (*filter(None, [options.file, options.second_cohort, options.build_on]),),
    )
    spec, store = _spec(options), Store()
    destinations.check()
    spec = replace(spec, source=_source(options.file, options, store))
    if options.second_cohort:
        own = second_options(options.second_reading)
        second = _source(options.second_cohort, own, store, _beside(options.file, options.second_cohort))
        spec = replace(spec, second=second).with_flagging(
            recalibrate_to=second.digest if options.recalibrate else None
        )
    started = Run(spec, store)
    assert started.table is not None
    with_every_item(started.table, options)
    started.check()
    started = _building_on(started, options)
    with _in_second_cohort():
        if options.second_cohort and started.second_table is not None and started.cohort:
            with_every_item(started.second_table, own)
            # Under selection, it is not yet known which predictors the file must have.
            if not options.select:
                started.second_for(started.cohort)
        with on_cluster(options.scheduler):
            results = complete(started, show_progress)
    destinations.deliver(results, started.spec.chosen or "", options.json)


def _spec(options: Namespace) -> Spec:
    """All but its files."""
    from gravida.models.catalogue import DEFAULT_KINDS
    from gravida.models.kinds.updating import BUILT_ON
    from gravida.models.recipe import recipes_for
    from gravida.spec.spec import Fitting, Spec

    built_on = [BUILT_ON.name] if options.build_on else []
    alone = [kind for kind in options.model or DEFAULT_KINDS if kind not in built_on]
    recipes = recipes_for(alone, None, **{name: getattr(options, name) for name in FITTING_OPTIONS})
    kinds = [*built_on, *alone]
    forward = options.choose or kinds[0]
    if forward not in kinds or (options.recalibrate and not options.second_cohort):
        raise InputError("--choose names one of the models, and --recalibrate needs --second-cohort.")
    return Spec(
        columns=chosen_columns(options),
        fitting=Fitting(recipes, _split(options), options.seed),
        chosen=forward,
        comparators=comparators(options),
        subgroups=tuple(map(unguarded, options.subgroup)),
        baseline=tuple(map(unguarded, options.baseline)),
        bootstrap=options.bootstrap,
    ).with_flagging(rule=chosen_rule(options), prevalence=options.prevalence)


def _building_on(started: Run, options: Namespace) -> Run:
    """A larger model is checked against her women, so it joins the spec once they are read."""
    from gravida.models.recipe import recipes_for
    from gravida.storage.saved.files import start_named

    if options.build_on is None or started.cohort is None:
        return started
    start, fitting = start_named(options.build_on, started.cohort), started.spec.fitting
    built_on = recipes_for((), start, seed=options.seed, imputation=options.imputation)
    fitting = replace(fitting, recipes=built_on + fitting.recipes)
    return replace(started, spec=replace(started.spec, fitting=fitting))


def _source(file: str, options: Namespace, store: Store, path: str = "") -> Source:
    from gravida.reading.formats.sources import read_bytes
    from gravida.reading.table import file_name
    from gravida.spec.spec import Source

    choices, content = chosen_reading(options), read_bytes(file)
    source = Source.of(file_name(file), content, choices, path)
    store.files[source.digest] = content
    return source


def _beside(first: str, second: str) -> str:
    """The second's path from the first's folder, if it lies within it. Any other would name her folders."""
    path, folder = Path(second).resolve(), Path(first).resolve().parent
    within = path.relative_to(folder).as_posix() if path.is_relative_to(folder) else ""
    return within.encode(errors="replace").decode()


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
