"""A report's tables and figures, from the same code as the pages'."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd
import plotly.graph_objects as go

from gravida.models.preparation import IMPUTATIONS
from gravida.progress import Progress, no_progress
from gravida.reporting import cohort_tables
from gravida.reporting.models import model_figures, model_tables
from gravida.reporting.models.evaluation_tables import CROSS_FITTED, FLAGGING, external_table, flagging_table
from gravida.reporting.models.model_wording import (
    describe_prevalence,
    describe_unapplied,
    external_verdict,
)
from gravida.reporting.report.equation import HOW_TO_USE, equation
from gravida.reporting.threshold.figures import cost_figure, decision_figure, decision_table
from gravida.reporting.wording import percent
from gravida.spec.results import Results
from gravida.validation.analysis import ValidatedModel
from gravida.validation.screeners import Screener, best_first

RANKS = (
    "1 is the most useful. RFE drops the weakest in turn, from a support vector machine (SVM) or a "
    "logistic model."
)
UPRIGHT = "The upright dotted line is the chosen threshold."
# Only the first is the same at any prevalence.
PERFORMANCE_FIGURES = (
    ("ROC curves", model_figures.roc_figure, "The grey diagonal is chance."),
    ("Precision and recall", model_figures.precision_recall_figure, "The level grey line is chance."),
    (
        "Calibration",
        model_figures.calibration_figure,
        "Smoothed, with 95% bands. The grey diagonal is ideal.",
    ),
    ("Risks by outcome", model_figures.risk_distribution_figure, "The last bar holds all higher risks."),
)


@dataclass(frozen=True, eq=False)
class Item:
    title: str
    content: pd.DataFrame | go.Figure
    note: str = ""

    @property
    def is_table(self) -> bool:
        return isinstance(self.content, pd.DataFrame)


def contents(results: Results, progress: Progress = no_progress) -> dict[str, list[Item]]:
    """By section. A table with no rows is left out."""
    sections = {
        "The women": _women(results),
        "Performance": _performance(results, progress),
        "At the threshold": _noting(_adjusted(results), _at_threshold(results)),
        "In a second cohort": _second_cohort(results),
        "The final model": _final_model(results),
    }
    shown = {name: [i for i in items if not i.is_table or len(i.content)] for name, items in sections.items()}
    return {name: items for name, items in shown.items() if items}


def _noting(note: str, items: list[Item]) -> list[Item]:
    """Each may be lifted out of the report, so each carries the note."""
    return [replace(item, note=f"{item.note} {note}".strip()) for item in items]


def _adjusted(results: Results) -> str:
    adjustment = results.chosen.adjustment
    if adjustment and adjustment.recalibrated_to:
        only = f"Only {results.chosen.model.recipe.label} is recalibrated to {adjustment.recalibrated_to}."
        return f"For a prevalence of {percent(adjustment.prevalence)}. {only}"
    return f"For a prevalence of {percent(adjustment.prevalence)}." if adjustment else ""


def _women(results: Results) -> list[Item]:
    cohort = results.cohort
    items = [
        Item("Flow", cohort_tables.flow_table(cohort)),
        Item("By outcome", cohort_tables.baseline_table(cohort)),
        Item("Followed against lost", cohort_tables.follow_up_table(cohort)),
        Item(
            "Patterns of gaps",
            cohort_tables.gap_table(cohort),
            f"In all {len(cohort):,} women, followed or not.",
        ),
    ]
    if results.table:
        used = {"", cohort.outcome_name, *(variable.name for variable in cohort.variables)}
        used |= {*results.guidelines_columns, *results.subgroups}
        changes = cohort_tables.change_table(results.table)
        items.append(
            Item(
                "How the file was read", changes[[change.column in used for change in results.table.changes]]
            )
        )
    return items


def _performance(results: Results, progress: Progress) -> list[Item]:
    cohort, screeners, stated = results.cohort, results.screeners, results.chosen.stated_prevalence
    chosen = next(c for c in screeners if c.name == results.chosen.model.recipe.name)
    intervals = Item("In held-out women", _with_intervals(screeners, progress), model_tables.INTERVALS)
    differences = model_tables.difference_table(screeners)
    roc, *by_prevalence = (
        Item(title, draw(screeners, cohort.simulated), note) for title, draw, note in PERFORMANCE_FIGURES
    )
    items = [
        *_noting(describe_prevalence(stated), [intervals]),
        Item("Paired differences", differences, model_tables.describe_differences(screeners)),
        roc,
        *_noting(_adjusted(results) if stated else "", by_prevalence),
    ]
    by_group = model_tables.NO_GROUP_PREVALENCE if stated else ""
    if cohort.centres is not None:
        items.append(Item(f"{chosen.label}, by centre", model_tables.centre_table(chosen, cohort), by_group))
    for column in results.subgroups:
        items.append(
            Item(
                f"{chosen.label}, by {column}",
                model_tables.subgroup_table(chosen, results.groups(column), cohort),
                f"{cohort_tables.describe_recount(results.table, column)} {by_group}".strip(),
            )
        )
    return items


def _with_intervals(screeners: Sequence[Screener], progress: Progress) -> pd.DataFrame:
    table = model_tables.interval_table(screeners, progress)
    return table.set_index("Model").T.rename_axis(columns=None).reset_index(names="Measure")


def _at_threshold(results: Results) -> list[Item]:
    screeners = list(results.evaluations)
    ranked = {screener: results.evaluations[screener] for screener in best_first(screeners)}
    drawn = (screeners, results.chosen.operating_point.threshold, results.cohort.simulated)
    note = FLAGGING + (
        f" {CROSS_FITTED}" if any(result.point.cross_fitted for result in ranked.values()) else ""
    )
    return [
        Item("Who is flagged", flagging_table(ranked, drawn[1]), note),
        Item("Decision curves", decision_figure(*drawn), f"Higher is better. {UPRIGHT}"),
        Item("Expected cost", cost_figure(*drawn), f"Lower is better. {UPRIGHT}"),
        Item("Net benefit", decision_table(screeners)),
    ]


def _second_cohort(results: Results) -> list[Item]:
    if (external := results.external) is None:
        return []
    note = f"{external_verdict(external)} {describe_unapplied(external)}"
    calibration = model_figures.calibration_figure([external.screener], external.cohort.simulated)
    return [
        Item(f"{external.screener.label}, before any recalibration", external_table(external), note),
        Item("Calibration in the second cohort", calibration),
    ]


def _without_gaps(validated: ValidatedModel) -> str:
    if (imputation := validated.model.recipe.imputation) == "mean":
        return ""
    return f"It needs every value: only the saved analysis can fill a gap by {IMPUTATIONS[imputation]}."


def _levels(validated: ValidatedModel) -> str:
    if not any(variable.levels for variable in validated.model.cohort.variables):
        return ""
    shares = " Where it is missing, each level takes its share of the cohort."
    reference = "A category's reference level has a coefficient of 0."
    return reference + (shares if validated.model.recipe.imputation == "mean" else "")


def _recounted(results: Results) -> list[str]:
    return [cohort_tables.describe_recount(results.table, v.name) for v in results.cohort.variables]


def _final_model(results: Results) -> list[Item]:
    chosen, items = results.chosen, []
    if selection := chosen.model.selection:
        ranks = model_figures.rank_table(selection, chosen.model.candidates)
        items.append(Item("Ranks of the candidate predictors", ranks, RANKS))
    for name, validated in results.analysis.models.items():
        validated = chosen if name == chosen.model.recipe.name else validated.like(chosen)
        if (terms := equation(validated.model)) is not None:
            prevalence = _adjusted(results) if validated.adjustment else ""
            said = HOW_TO_USE, _levels(validated), prevalence, *_recounted(results), _without_gaps(validated)
            note = " ".join(filter(None, said))
            items.append(Item(f"The equation: {validated.model.recipe.label}", terms, note))
    return items
