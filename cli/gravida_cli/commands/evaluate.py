"""Evaluate risks, markers or guidelines against the outcome, with no model fitted."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from gravida.errors import InputError
from gravida_cli.comparing import add_comparators, add_rule, chosen_rule, comparators
from gravida_cli.output import print_findings, print_json, print_table
from gravida_cli.reading import add_columns, add_file, chosen_columns, read_file

if TYPE_CHECKING:
    from gravida.decisions.rules import Rule


def add_arguments(parser: ArgumentParser) -> None:
    add_file(parser)
    add_columns(parser)
    add_comparators(parser)
    add_rule(parser)
    parser.add_argument("--json", action="store_true")


def run(options: Namespace) -> None:
    from gravida.cohorts.building import cohort_of
    from gravida.cohorts.findings import repeat_findings
    from gravida.metrics.discrimination import delong_test
    from gravida.reporting.models.evaluation_tables import evaluation_table
    from gravida.reporting.models.numbers import metrics_by_key
    from gravida.validation.evaluation import evaluate_given
    from gravida.validation.findings import comparator_findings
    from gravida.validation.screeners import paired

    if not (options.risk or options.marker or options.published):
        raise InputError("Say what to evaluate, with --risk, --marker or --published.")
    rule, table = _rule(options), read_file(options)
    cohort = cohort_of(table, chosen_columns(options))
    results = evaluate_given(table, cohort, comparators(options), rule, options.prevalence)
    screeners = list(results)
    findings, test = repeat_findings(cohort) + comparator_findings(screeners), None
    if len(screeners) > 1:
        both = paired(*screeners[:2])
        if both.can_be_compared:
            test = delong_test(both.outcome, both.first[0], both.second[0], mothers=both.mothers)
    if not options.json:
        print_table(evaluation_table(results))
        if test:
            print(f"The first two AUROCs, by DeLong's paired test: z = {test.z:.2f}, p = {test.p:.3g}")
        print_findings(findings)
        return
    overall = {
        "threshold": options.threshold,
        "rows": len(cohort),
        "events": cohort.events,
        "unknown_outcomes": cohort.unknown_outcomes,
        "delong_z": test and test.z,
        "delong_p": test and test.p,
        "findings": findings,
    }
    if taken := overall.keys() & {screener.name for screener in screeners}:
        raise InputError(f"A column called '{taken.pop()}' would hide a key of the JSON. Rename it.")
    print_json(
        overall | {screener.name: metrics_by_key(screener, result) for screener, result in results.items()}
    )


def _rule(options: Namespace) -> Rule:
    """--threshold is a marker's own value, unless it could be a risk and there are risks to flag by."""
    from gravida.decisions.rules import DEFAULT_RULE, Rule

    if options.marker and options.threshold is not None:
        has_risks = options.risk or (options.published and options.preterm)
        if not (has_risks and 0 < options.threshold < 1):
            return Rule("marker", options.threshold)
    return chosen_rule(options) or DEFAULT_RULE
