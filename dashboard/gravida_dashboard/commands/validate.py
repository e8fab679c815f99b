"""Fit models to a cohort, and test them on women they have not seen."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from gravida_dashboard.commands.comparing import add_comparators, add_rule, chosen_rule
from gravida_dashboard.commands.evaluate import figures
from gravida_dashboard.commands.output import print_findings, print_json, print_progress, print_table, tell
from gravida_dashboard.commands.reading import add_columns, add_file, chosen_columns, read_file

if TYPE_CHECKING:
    from gravida.validation.analysis import ValidatedModel

FITTING_OPTIONS = ("seed", "weight", "imputation", "select", "smote", "discretise")


def add_arguments(parser: ArgumentParser) -> None:
    add_file(parser)
    add_columns(parser)
    parser.add_argument("--predictors", nargs="+", action="extend", required=True, metavar="COL")
    parser.add_argument("--model", nargs="+", action="extend", metavar="KIND", help="default: graph logistic")
    parser.add_argument("--seed", type=int, default=0, metavar="N")
    parser.add_argument("--save", metavar="PATH", help="keep the first kind named; the file is patient data")
    parser.add_argument("--json", action="store_true")
    fitting = parser.add_argument_group("how each model is fitted")
    fitting.add_argument(
        "--weight", type=float, default=1, metavar="W", help="the training weight, 1 to 1,000"
    )
    fitting.add_argument(
        "--imputation", default="mean", help="mean, mean-matching, nearest-neighbour or regression"
    )
    fitting.add_argument("--select", action="store_true", help="rank the variables, and eliminate backwards")
    fitting.add_argument("--smote", action="store_true", help="even out the classes in each training fold")
    fitting.add_argument("--discretise", action="store_true", help="cut measurements into bands")
    split = parser.add_argument_group("who is held out")
    split.add_argument("--folds", type=int, default=5, metavar="N", help="default: 5")
    split.add_argument("--repeats", type=int, default=3, metavar="N", help="default: 3")
    split.add_argument("--date", metavar="COL", help="test on the latest women instead")
    split.add_argument(
        "--later-share", type=float, default=0.3, metavar="P", help="with --date; default: 0.3"
    )
    add_comparators(parser)
    add_rule(parser)


def run(options: Namespace) -> None:
    from gravida.cohorts.findings import cohort_findings
    from gravida.errors import InputError
    from gravida.models.catalogue import DEFAULT_KINDS
    from gravida.models.recipe import Recipe
    from gravida.models.splits import CrossValidation, DateSplit
    from gravida.reporting.model_figures import rank_table
    from gravida.reporting.model_tables import model_table
    from gravida.reporting.wording import describe_split, verdict
    from gravida.storage.saved import save
    from gravida.validation.analysis import validate
    from gravida.validation.contenders import model_contender
    from gravida.validation.findings import analysis_findings

    fitting = {name: getattr(options, name) for name in FITTING_OPTIONS}
    recipes, rule = [Recipe(kind, **fitting) for kind in options.model or DEFAULT_KINDS], chosen_rule(options)
    table = read_file(options)
    cohort = chosen_columns(options).cohort(table)
    split = (
        DateSplit(options.later_share) if options.date else CrossValidation(options.folds, options.repeats)
    )
    analysis = validate(cohort, recipes, split, options.seed, print_progress)
    models = {
        kind: validated.with_rule(rule).at_prevalence(options.prevalence)
        for kind, validated in analysis.models.items()
    }
    findings = [*cohort_findings(cohort, table), *analysis_findings(analysis)]
    if options.json:
        print_json(
            {
                "rows": len(cohort),
                "events": cohort.events,
                "unknown_outcomes": cohort.unknown_outcomes,
                "findings": [asdict(finding) for finding in findings],
                "models": {kind: _figures(validated) for kind, validated in models.items()},
            }
        )
    else:
        print(
            f"{len(cohort):,} women, {cohort.events:,} affected, {cohort.unknown_outcomes:,} with no outcome"
        )
        print(f"Tested by {describe_split(split)}. {verdict(analysis)}\n")
        print_table(model_table([model_contender(validated) for validated in models.values()]))
        if selection := next(iter(models.values())).model.selection:
            print_table(rank_table(selection))
        print_findings(findings)
    if options.save:
        if recipes[0].kind not in models:
            raise InputError(f"Nothing was saved. {analysis.failures[recipes[0].kind]}")
        save(models[recipes[0].kind], options.save, table.choices)
        tell(f"Saved {recipes[0].kind} to {options.save}. It is patient data: keep it as such.")


def _figures(validated: ValidatedModel) -> dict[str, Any]:
    from gravida.validation.evaluation import evaluate_model

    [result] = evaluate_model(validated).values()
    return {
        **figures(result),
        "unlike_anyone": validated.held_out.unlike_women,
        "variables": [variable.name for variable in validated.model.cohort.variables],
        "tuned": validated.model.recipe.tuned,
    }
