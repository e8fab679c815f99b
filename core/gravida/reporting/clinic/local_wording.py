"""A local model's result for one woman, in words."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from gravida.assessment.reasons import Reason
from gravida.assessment.scoring import unmodelled_factors
from gravida.assessment.visit import LocalResult
from gravida.clinical.note_wording import in_words
from gravida.clinical.published.kinds import POSITIVE
from gravida.clinical.published.us_births import NO_FIGURE
from gravida.clinical.visits import Visits
from gravida.cohorts.cohort import Cohort
from gravida.models.fitting import FittedModel
from gravida.notes import Note
from gravida.reporting.clinic.card_wording import RiskCard, chance
from gravida.reporting.models.model_wording import describe_makeup
from gravida.reporting.network.wording import describe_similar
from gravida.reporting.wording import headed_lists, percent, with_interval
from gravida.storage.saved.files import model_version
from gravida.validation.analysis import ValidatedModel
from gravida.variables.known import MEASURES
from gravida.variables.variable import Variable
from gravida.wording import listed

MOST_REASONS = 3
MOST_NAMED = 12
UNUSUAL_SDS = 2
BY_OUTCOME = " The cohort was sampled by outcome, so that count is no risk."


def local_card(local: LocalResult, woman: Visits, standing: str) -> RiskCard:
    validated, assessment = local.validated, local.assessment
    cohort, threshold = validated.model.cohort, percent(validated.operating_point.threshold)
    variables = cohort.variables
    whose = f"The unit's model, version {local.version}" if local.version else "Local model"
    name = f"{whose}: {validated.model.recipe.label}"
    named, makeup = (cohort.outcome_title, name), describe_makeup(validated.model)
    evidence = (
        f"Learned from the {cohort.labelled.sum():,} women with a known outcome in {cohort.name}, "
        f"{cohort.events:,} affected. "
        f"In women it had not seen, its AUROC was {with_interval(validated.held_out.auroc)}: 0.5 is chance, "
        f"and 1 is perfect. {'Fingerprint' if local.version else 'Model version'} "
        f"{model_version(validated)}."
    )
    if validated.adjustment:
        evidence += f" Its risks are adjusted to a prevalence of {percent(validated.adjustment.prevalence)}."

    def noted(*codes: str) -> list[Note]:
        return [note for note in assessment.notes if note.code in codes]

    warnings = [in_words(noted("stood_in", "exclusion_unknown"))]
    if cohort.simulated:
        warnings.append("SIMULATED DATA: this model is not for care.")
    if validated.held_out.may_be_chance:
        warnings.append("This model is not shown to beat chance.")
    lacking = [v for v in variables if pd.isna(assessment.values[v.name].array[0])]
    if assessment.risk is None:
        why = in_words(noted("excluded", "unreadable", "too_few_values", "unlike_anyone", *NO_FIGURE))
        if noted("too_few_values"):
            why += f" Not known: {listed(_labels(lacking, cohort), MOST_NAMED)}."
        elif noted("unlike_anyone"):
            why += f" {_what_is_unusual(cohort, assessment.values)}"
        reason = (why[0].upper() + why[1:], "This does not mean that her risk is low.", evidence)
        warning = " ".join(warnings).strip()
        return RiskCard(
            *named, "No estimate", "none", reason, warning, name, f"{reason[0]} {warning}".strip()
        )
    interval, outside = local.interval, {note.variable for note in noted("outside_range")}
    if gaps := [_filled_in(validated.model, variable) for variable in lacking]:
        warnings.append(f"Values not known: {len(gaps)} of {len(variables)}.")
    if local.deciding:
        warnings.append(
            f"Whether she is flagged depends on: {listed(_labels(local.deciding, cohort))}. Fill that in."
        )
    warnings.append(in_words(unmodelled_factors(cohort, woman).of(0)))
    if odd := _labels(local.falsely_reassuring, cohort):
        warnings.append(
            f"This model lowers her risk for what usually raises it: {listed(odd)}. Do not be reassured."
        )
    spread = f"95% interval {percent(interval.low)} to {percent(interval.high)}. " if interval else ""
    lines = [f"{spread}{'Flagged' if assessment.flagged else 'Not flagged'} at the threshold of {threshold}."]
    if gaps:
        lines.append(
            f"Not given, so filled in: {listed(gaps, MOST_NAMED)}. The interval does not allow for that."
        )
    lines += headed_lists({"Raised by": _reasons(local, True), "Lowered by": _reasons(local, False)})
    if local.reasons:
        lines.append("Those describe the model, and are not causes.")
    if not assessment.flagged:
        lines.append(describe_predictors(cohort))
    lines += headed_lists(
        {"Outside the cohort's range": [_label(v, cohort) for v in variables if v.name in outside]}
    )
    if local.similar:
        lines.append(describe_similar(local.similar) + (BY_OUTCOME if validated.stated_prevalence else ""))
    tone, warning = POSITIVE if assessment.flagged else "none", "\n".join(filter(None, [*warnings, standing]))
    return RiskCard(
        *(*named, chance(assessment.risk), tone, (*lines, evidence), warning, name),
        remark=" ".join(filter(None, [*warnings, makeup])),
        risk=assessment.risk,
        usual=validated.adjustment.prevalence if validated.adjustment else cohort.prevalence,
        cutoff=validated.operating_point.threshold,
    )


def unit_model_name(version: int, validated: ValidatedModel) -> str:
    """With its fingerprint, since a restore can undo a version and give its number to another."""
    return f"the unit's model version {version} ({model_version(validated)})"


def _what_is_unusual(cohort: Cohort, hers: pd.DataFrame) -> str:
    numbers = cohort.values.select_dtypes("number")
    z_scores = (hers[numbers.columns].iloc[0] - numbers.mean()) / numbers.std()
    distances = z_scores.abs().nlargest(MOST_REASONS)
    named = {variable.name: _label(variable, cohort) for variable in cohort.variables}
    unusual = [named[name] for name in distances.index[distances > UNUSUAL_SDS]]
    return f"Most unusual: {listed(unusual)}." if unusual else "Her values are unusual only in combination."


def describe_predictors(cohort: Cohort) -> str:
    """A low risk says nothing of what the model was never told."""
    return f"This model weighs only: {listed(_labels(cohort.variables, cohort), MOST_NAMED)}."


def _filled_in(model: FittedModel, variable: Variable) -> str:
    label = _label(variable, model.cohort)
    if model.recipe.imputation != "mean":
        return f"{label} (from her other values)"
    if variable.kind == "binary":
        share = model.cohort.values[variable.name].mean()
        return f"{label} (as the cohort's average: {share:.0%} answered yes)"
    if variable.kind == "category":
        return f"{label} (as a mix of the cohort's answers)"
    (mean,), unit = _as_on_the_form(variable, model.cohort.values[variable.name].mean())
    return f"{label} (as about {mean}{unit})"


def _labels(variables: Sequence[Variable], cohort: Cohort) -> list[str]:
    return [_label(variable, cohort) for variable in variables]


def _label(variable: Variable, cohort: Cohort) -> str:
    """As on the form. A file's header may be a code."""
    return MEASURES[variable.measure].label if variable.measure else cohort.choices.title(variable.name)


def _reason(reason: Reason, cohort: Cohort) -> str:
    variable, effect = reason.variable, f"×{reason.ratio:.2g}"
    label = _label(variable, cohort)
    if variable.kind == "binary":
        return f"{label}{'' if reason.hers else ': no'} ({effect})"
    if reason.typical is None:
        level = cohort.choices.level_title(variable.name, str(reason.hers))
        return f"{label}: {level} ({effect} against the cohort's mix)"
    (hers, typical), unit = _as_on_the_form(variable, reason.hers, reason.typical)
    return f"{label} {hers}{unit} ({effect} against a typical {typical})"


def _as_on_the_form(variable: Variable, *values: Any) -> tuple[list[str], str]:
    """The values and their unit. A known variable is given as in the rest of her result."""
    if variable.kind != "number" or not (measure := MEASURES.get(variable.measure)):
        return [variable.written(value) for value in values], ""
    converted = measure.convert(np.array(values), variable.unit or measure.unit, measure.unit)
    return [variable.written(value) for value in converted], f" {measure.unit}".rstrip()


def _reasons(local: LocalResult, raising: bool) -> list[str]:
    cohort = local.validated.model.cohort
    return [_reason(reason, cohort) for reason in local.reasons if (reason.ratio > 1) == raising][
        :MOST_REASONS
    ]
