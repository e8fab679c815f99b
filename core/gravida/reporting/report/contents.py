"""A report's tables and figures, from the same code as the pages'.

An `Item` in any list here is numbered, and goes into the HTML, the Word file, the figures and the workbook.
"""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from gravida.errors import InputError
from gravida.models.effects import effects
from gravida.progress import Progress, no_progress, stage
from gravida.reporting import cohort_tables
from gravida.reporting.models import evaluation_tables as tables
from gravida.reporting.models import explaining_figures as explaining
from gravida.reporting.models import model_figures, model_tables
from gravida.reporting.models.model_wording import describe_prevalence, describe_unapplied, external_verdict
from gravida.reporting.models.odds_ratio_table import describe_odds_ratios, odds_ratio_table
from gravida.reporting.models.optimism_table import describe_instability, describe_optimism, optimism_table
from gravida.reporting.network.printed import neighbourhood_figure, neighbourhood_note, neighbourhood_table
from gravida.reporting.report.blocks import Item, Paragraph, Section
from gravida.reporting.report.equation import describe_equation, equation_table
from gravida.reporting.report.flow import flow_figure
from gravida.reporting.threshold.figures import cost_figure, decision_figure, decision_table
from gravida.reporting.threshold.pinned import PINNED_CAPTION, pinned_table
from gravida.reporting.wording import percent
from gravida.spec.results import Results
from gravida.validation.held_out_importance import held_out_importance
from gravida.validation.screeners import Screener, best_first

RANKS = (
    "1 is the most useful. RFE drops the weakest in turn, from a support vector machine (SVM) or a "
    "logistic model."
)
UPRIGHT = "The upright dotted line is the chosen threshold."
CALIBRATION = (
    "The curve is smoothed, and each dot is a group of women with similar risks, with 95% intervals. "
    "The grey diagonal is ideal. The bars show which risks were given."
)
BASELINE = "Every woman with a known outcome is here. Percentages are of those who have a value."
WITH_A_GAP = "A woman who lacks a value is placed as if she had the mean, or the answer of most women."
# Beyond this, shuffling takes longer than validating, and no reader gets through the curves.
MOST_EXPLAINED = 48


def main_results(results: Results, progress: Progress = no_progress) -> list[Item]:
    screeners, simulated = results.screeners, results.cohort.simulated
    stated, threshold = (
        describe_prevalence(results.chosen.stated_prevalence),
        results.chosen.operating_point.threshold,
    )
    intervals = _with_intervals(screeners, stage(progress, 0, 0.3))
    decisions = decision_figure(list(results.evaluations), threshold, simulated)
    return [
        Item("Flow of participants", flow_figure(results), wide=True),
        Item("The women, by outcome", cohort_tables.baseline_table(results.described), BASELINE),
        *_odds_ratios(results),
        *_noting(stated, Item("Performance in held-out women", intervals, model_tables.INTERVALS)),
        Item("ROC curves", model_figures.roc_figure(screeners, simulated), "The grey diagonal is chance."),
        *_noting(_stated(results), _calibration("Calibration", _tested(results), simulated)),
        *_noting(_adjusted(results), _who_is_flagged(results), *_pinned(results)),
        Item(
            "Against the guidelines",
            tables.guideline_table(results.chosen, results.comparators),
            tables.AGAINST,
        ),
        *_noting(_adjusted(results), Item("Decision curves", decisions, f"Higher is better. {UPRIGHT}")),
        *_second_cohort(results),
    ]


def supplement(results: Results, progress: Progress = no_progress) -> list[Section]:
    return [
        Section("The women", [*_women(results), *_neighbourhoods(results)]),
        Section("More on performance", [*_performance(results), *_bootstrap(results), *_subgroups(results)]),
        Section("The final model", _final_model(results, stage(progress, 0.3, 1))),
        Section("The other models", [*_other_equations(results)]),
    ]


def _noting(note: str, *items: Item) -> list[Item]:
    """Each may be lifted out of the report, so each carries the note."""
    return [replace(item, note=f"{item.note} {note}".strip()) for item in items]


def _adjusted(results: Results) -> str:
    adjustment = results.chosen.adjustment
    if adjustment and adjustment.recalibrated_to:
        only = f"Only {results.chosen.model.recipe.label} is recalibrated to {adjustment.recalibrated_to}."
        return f"For a prevalence of {percent(adjustment.prevalence)}. {only}"
    return f"For a prevalence of {percent(adjustment.prevalence)}." if adjustment else ""


def _stated(results: Results) -> str:
    """For what is drawn from the models as they were tested, which no recalibration changes."""
    return _adjusted(results) if results.chosen.stated_prevalence else ""


def _tested(results: Results) -> Screener:
    """The chosen model, as it was tested."""
    return next(each for each in results.screeners if each.name == results.chosen.model.recipe.name)


def _calibration(title: str, screener: Screener, simulated: bool) -> Item:
    return Item(
        title, model_figures.calibration_detail(screener, simulated), f"{screener.label}. {CALIBRATION}"
    )


def _pinned(results: Results) -> list[Item]:
    table = pinned_table(results)
    return [] if table is None else [Item("Thresholds side by side", table, PINNED_CAPTION)]


def _neighbourhoods(results: Results) -> list[Item]:
    note = f"{neighbourhood_note(results)} {WITH_A_GAP if results.cohort.women_with_gaps else ''}".strip()
    return [
        Item("Neighbourhoods of similar women", neighbourhood_figure(results), note, wide=True),
        Item("The neighbourhoods' women", neighbourhood_table(results), note),
    ]


def _odds_ratios(results: Results) -> list[Item]:
    found, cohort = results.odds_ratios, results.cohort
    table = Item(
        "Adjusted odds ratios, unpenalised", odds_ratio_table(found, cohort), describe_odds_ratios(found)
    )
    if not 0 < sum(not term.obstacle for term in found.terms) <= MOST_EXPLAINED:
        return [table]
    return [table, Item("Forest plot", explaining.forest_figure(found, cohort), explaining.FOREST, wide=True)]


def _with_intervals(screeners: Sequence[Screener], progress: Progress) -> pd.DataFrame:
    table = model_tables.interval_table(screeners, progress)
    return table.set_index("Model").T.rename_axis(columns=None).reset_index(names="Measure")


def _who_is_flagged(results: Results) -> Item:
    ranked = {screener: results.evaluations[screener] for screener in best_first(list(results.evaluations))}
    crossed = tables.CROSS_FITTED if any(result.point.cross_fitted for result in ranked.values()) else ""
    table = tables.flagging_table(ranked, results.chosen.operating_point.threshold)
    return Item("Who is flagged", table, f"{tables.FLAGGING} {crossed}".strip())


def _second_cohort(results: Results) -> list[Item]:
    if (external := results.external) is None:
        return []
    note = f"{external.screener.label}, before any recalibration, with 95% intervals. "
    note += f"{external_verdict(external)} {describe_unapplied(external)}"
    in_own_colour = replace(external.screener, name=results.chosen.model.recipe.name)
    return [
        Item("In the second cohort", tables.external_table(external), note.strip()),
        _calibration("Calibration in the second cohort", in_own_colour, external.cohort.simulated),
    ]


def _women(results: Results) -> list[Item]:
    cohort = results.cohort
    # With fewer, their column would be empty.
    enough_lost = cohort.unknown_outcomes >= cohort_tables.FEWEST_SHOWN
    items = [
        *([Item("Followed against lost", cohort_tables.follow_up_table(cohort))] if enough_lost else []),
        Item(
            "Patterns of gaps",
            cohort_tables.gap_table(cohort),
            f"In all {len(cohort):,} women, followed or not.",
        ),
    ]
    if table := results.table:
        names = {
            cohort.outcome_name,
            *results.described.values,
            *results.guidelines_columns,
            *results.subgroups,
        }
        used = {""}.union(*map(table.origins, names))
        changes = cohort_tables.change_table(table)[[change.column in used for change in table.changes]]
        items.append(Item("How the file was read", changes))
    return items


def _performance(results: Results) -> list[Item]:
    screeners, simulated, flagging = results.screeners, results.cohort.simulated, list(results.evaluations)
    others = [each for each in screeners if each.scale == "risk" and each is not _tested(results)]
    precision = model_figures.precision_recall_figure(screeners, simulated)
    risks = model_figures.risk_distribution_figure(screeners, simulated)
    cost = cost_figure(flagging, results.chosen.operating_point.threshold, simulated)
    return [
        Item(
            "Paired differences",
            model_tables.difference_table(screeners),
            model_tables.describe_differences(screeners),
        ),
        *_noting(_adjusted(results), Item("Net benefit", decision_table(flagging))),
        *_noting(
            _stated(results), *(_calibration(f"Calibration of {s.label}", s, simulated) for s in others)
        ),
        *_noting(_stated(results), Item("Precision and recall", precision, "The level grey line is chance.")),
        *_noting(_stated(results), Item("Risks by outcome", risks, "The last bar holds all higher risks.")),
        *_noting(_adjusted(results), Item("Expected cost", cost, f"Lower is better. {UPRIGHT}")),
    ]


def _bootstrap(results: Results) -> list[Item]:
    analysis, chosen = results.analysis, results.chosen
    if (optimism := analysis.optimism.get(chosen.model.recipe.name)) is None:
        return []
    plot = explaining.instability_figure(optimism, results.cohort.simulated)
    unadjusted = "The risks are those of this cohort, before any adjustment." if chosen.adjustment else ""
    return _noting(
        unadjusted,
        Item("Instability of each woman's risk", plot, describe_instability(chosen, optimism)),
        Item("Corrected for optimism", optimism_table(analysis), describe_optimism(analysis)),
    )


def _subgroups(results: Results) -> list[Item]:
    cohort, chosen = results.cohort, results.chosen
    tested = _tested(results)
    sampled = model_tables.NO_GROUP_PREVALENCE if chosen.stated_prevalence else ""
    note = f"{tested.label}. {tables.BY_GROUP} {sampled}"
    groups = {} if cohort.centres is None else {"": pd.Series(cohort.centres, cohort.values.index)}
    groups |= {column: results.groups(column) for column in results.subgroups}
    return [
        Item(
            f"Results by {cohort.choices.title(column) or 'centre'}",
            tables.group_table(tested, chosen, women, cohort, column),
            f"{note.strip()} {cohort_tables.describe_recount(results.table, column)}".strip(),
        )
        for column, women in groups.items()
    ]


def _final_model(results: Results, progress: Progress) -> list[Item | Paragraph]:
    chosen, label = results.chosen, results.chosen.model.recipe.label
    blocks: list[Item | Paragraph] = []
    if (terms := equation_table(chosen.model)) is None:
        blocks.append(Paragraph(f"{label} cannot be written as an equation. The saved analysis holds it."))
    else:
        blocks.append(Item("The equation", terms, f"{label}. {describe_equation(chosen, results.table)}"))
    if selection := chosen.model.selection:
        ranks = model_figures.rank_table(selection, chosen.model.candidates)
        blocks.append(Item("Ranks of the candidate predictors", ranks, RANKS))
    if len(results.cohort.variables) > MOST_EXPLAINED:
        return [
            *blocks,
            Paragraph("With so many predictors, their effects and importance are left out."),
        ]
    for place, plot in enumerate(
        explaining.effect_figures(effects(chosen.model, stage(progress, 0, 0.2)), results.cohort)
    ):
        title = "Each predictor's effect on risk" + (", continued" if place else "")
        blocks.append(
            Item(title, plot, f"{label}. {explaining.EFFECTS} {_adjusted(results)}".strip(), wide=True)
        )
    try:
        falls = held_out_importance(chosen, stage(progress, 0.2, 1))
    except InputError as error:
        return [*blocks, Paragraph(f"Importance could not be measured. {error}")]
    plot = explaining.importance_figure(falls, results.cohort)
    return [*blocks, Item("Permutation importance", plot, f"{label}. {explaining.IMPORTANCE}", wide=True)]


def _other_equations(results: Results) -> list[Item]:
    chosen = results.chosen
    others = (
        v.like(chosen) for name, v in results.analysis.models.items() if name != chosen.model.recipe.name
    )
    return [
        Item(
            f"The equation of {other.model.recipe.label}",
            terms,
            f"This is not the final model. {describe_equation(other, results.table)}",
        )
        for other in others
        if (terms := equation_table(other.model)) is not None
    ]
