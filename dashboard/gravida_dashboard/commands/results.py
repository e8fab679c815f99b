"""Printing an analysis: the report's own numbers, as text or as JSON."""

from dataclasses import asdict
from typing import Any

from gravida.reporting.evaluation_tables import external_table, flagging_table
from gravida.reporting.model_tables import model_table
from gravida.reporting.model_wording import comparison_verdict, describe_external, external_verdict
from gravida.reporting.report.subject import Subject
from gravida.reporting.wording import describe_split
from gravida.validation.evaluation import evaluate_external
from gravida_dashboard.commands.evaluate import figures
from gravida_dashboard.commands.output import print_findings, print_json, print_table


def print_analysis(subject: Subject, as_json: bool) -> None:
    if as_json:
        print_json(_as_json(subject))
        return
    cohort, chosen = subject.cohort, subject.chosen
    print(f"{len(cohort):,} women, {cohort.events:,} affected, {cohort.unknown_outcomes:,} with no outcome")
    print(f"Tested by {describe_split(chosen.split)}. {comparison_verdict(subject.contenders)}\n")
    print_table(model_table(subject.contenders))
    print_table(flagging_table(subject.evaluations, chosen.operating_point.threshold))
    if subject.external:
        print(external_verdict(subject.external), describe_external(subject.external))
        print_table(external_table(subject.external))
    if chosen.model.selection:
        from gravida.reporting.model_figures import rank_table

        print_table(rank_table(chosen.model.selection, chosen.model.candidates))
    print_findings(subject.findings)


def _as_json(subject: Subject) -> dict[str, Any]:
    cohort, models = subject.cohort, subject.analysis.models
    results = [
        (contender.name, figures(contender, result)) for contender, result in subject.evaluations.items()
    ]
    return {
        "rows": len(cohort),
        "events": cohort.events,
        "unknown_outcomes": cohort.unknown_outcomes,
        "findings": [asdict(finding) for finding in subject.findings],
        "models": {
            kind: {
                **result,
                "label": models[kind].model.recipe.label,
                "unlike_anyone": models[kind].held_out.unlike_women,
                "variables": [variable.name for variable in models[kind].model.cohort.variables],
                "tuned": models[kind].model.recipe.tuned,
            }
            for kind, result in results[: len(models)]
        },
        "comparators": dict(results[len(models) :]),
        "second_cohort": subject.external
        and figures(subject.external.contender, evaluate_external(subject.external)),
    }
