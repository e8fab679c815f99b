"""Printing an analysis: the report's own numbers, as text or as JSON."""

from typing import Any

from gravida.reporting.models.evaluation_tables import (
    AGAINST,
    external_table,
    flagging_table,
    guideline_table,
)
from gravida.reporting.models.model_tables import model_table
from gravida.reporting.models.model_wording import (
    comparison_verdict,
    describe_external,
    describe_makeups,
    external_verdict,
)
from gravida.reporting.models.numbers import metrics_by_key, odds_ratios_by_key, optimism_by_key
from gravida.reporting.models.odds_ratio_table import describe_odds_ratios, odds_ratio_table
from gravida.reporting.models.optimism_table import describe_optimism, optimism_table
from gravida.reporting.report.findings import all_findings
from gravida.reporting.wording import describe_split
from gravida.spec.results import Results
from gravida.validation.evaluation import evaluate_external
from gravida_cli.output import print_findings, print_json, print_table


def print_analysis(results: Results, as_json: bool) -> None:
    if as_json:
        print_json(_as_json(results))
        return
    cohort, chosen = results.cohort, results.chosen
    print(f"{len(cohort):,} women, {cohort.events:,} affected, {cohort.unknown_outcomes:,} with no outcome")
    print(f"Tested by {describe_split(chosen.split)}. {comparison_verdict(results.screeners)}\n")
    print_table(model_table(results.screeners))
    print_makeup(results)
    print_table(flagging_table(results.evaluations, chosen.operating_point.threshold))
    if len(against := guideline_table(chosen, results.comparators)):
        print(AGAINST)
        print_table(against)
    if results.analysis.optimism:
        print(describe_optimism(results.analysis))
        print_table(optimism_table(results.analysis))
    print("Odds ratios.", describe_odds_ratios(results.odds_ratios))
    if len(ratios := odds_ratio_table(results.odds_ratios, cohort)):
        print_table(ratios)
    if results.external:
        print(external_verdict(results.external), describe_external(results.external))
        print_table(external_table(results.external))
    if chosen.model.selection:
        from gravida.reporting.models.model_figures import rank_table

        print_table(rank_table(chosen.model.selection, chosen.model.candidates))
    print_findings(all_findings(results))


def print_makeup(results: Results) -> None:
    if sentences := describe_makeups(results.analysis):
        print(sentences, end="\n\n")


def _as_json(results: Results) -> dict[str, Any]:
    cohort, models = results.cohort, results.analysis.models
    measured = [
        (screener.name, metrics_by_key(screener, result)) for screener, result in results.evaluations.items()
    ]
    return {
        "rows": len(cohort),
        "events": cohort.events,
        "unknown_outcomes": cohort.unknown_outcomes,
        "findings": all_findings(results),
        "models": {
            kind: {
                **result,
                "label": models[kind].model.recipe.label,
                "unlike_anyone": models[kind].held_out.unlike_women,
                "variables": [variable.name for variable in models[kind].model.cohort.variables],
                "tuned": models[kind].model.recipe.tuned,
                "neighbours_share": models[kind].model.neighbours_share,
                **optimism_by_key(results.analysis.optimism.get(kind)),
            }
            for kind, result in measured[: len(models)]
        },
        "odds_ratios": odds_ratios_by_key(results.odds_ratios),
        "comparators": dict(measured[len(models) :]),
        "second_cohort": results.external
        and metrics_by_key(results.external.screener, evaluate_external(results.external)),
    }
