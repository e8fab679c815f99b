"""Testing a fitted model on a second cohort, and recalibrating it to that cohort."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from gravida.arrays import Floats
from gravida.cohorts.cohort import Cohort, Excluded
from gravida.errors import InputError
from gravida.metrics.calibration import calibration_fits, log_odds
from gravida.metrics.confusion import Confusion, count_flags
from gravida.models.splits import LEAST_EVENTS_A_SIDE, require_events
from gravida.validation.adjustment import Adjustment
from gravida.validation.analysis import ValidatedModel
from gravida.validation.screeners import Screener, given_predictions
from gravida.validation.second_cohort import SecondCohort
from gravida.wording import quoted

LEAST_EVENTS_TO_RECALIBRATE = 20


@dataclass(frozen=True, eq=False)
class ExternalValidation:
    cohort: Cohort
    """The second one, with the model's variables."""
    screener: Screener
    """The model, unchanged, on every woman there whose outcome is known."""
    threshold: float
    counts: Confusion[float]
    """At the threshold that was set in the first cohort."""
    unreadable: int
    """Women with a value that cannot be used. It is taken as a gap, and they stay in every figure."""
    unapplied: tuple[Excluded, ...]
    """The first cohort's exclusions for which this file has no column."""
    unadjusted_risk: Floats
    stated_prevalence: float | None
    """That to which the model's risks were shifted."""
    renamed: Mapping[str, str]
    """The first file's name for a column, and this file's, where they differ."""
    incomplete: int = 0
    """Under complete cases, the women with an outcome who were left out for a gap."""


@dataclass(frozen=True, eq=False)
class Recalibration:
    adjustment: Adjustment
    """Fitted to the whole second cohort."""
    screener: Screener
    """Cross-fitted: each woman's risk is recalibrated by the other folds."""


def validate_on(validated: ValidatedModel, matched: SecondCohort) -> ExternalValidation:
    """An earlier recalibration is set aside, since it may have been fitted to these very women."""
    if validated.adjustment and validated.adjustment.recalibrated_to:
        validated = validated.adjusted(None)
    label = validated.model.recipe.label
    admitted = validated.model.recipe.admits(matched.cohort) | ~matched.cohort.labelled
    second, incomplete = matched.cohort.take(admitted), int((~admitted).sum())
    if incomplete:
        where = "among the second cohort's complete cases"
        require_events(second, LEAST_EVENTS_A_SIDE, where, "Use a larger one, or impute the gaps.")
    rows, prediction = np.flatnonzero(second.labelled), validated.model.predict(second.values)
    held_out = replace(
        given_predictions(second, prediction.risk, rows, label), unlike=prediction.unlike[None, rows]
    )
    plain = validated.unadjusted.model.predict(second.values) if validated.unadjusted else prediction
    return ExternalValidation(
        second,
        Screener("external", label, "risk", held_out),
        validated.operating_point.threshold,
        count_flags(held_out.outcome, held_out.risk >= validated.operating_point.threshold),
        int(matched.unreadable[admitted][rows].sum()),
        matched.unapplied,
        plain.risk[rows],
        validated.stated_prevalence,
        matched.renamed,
        incomplete,
    )


def recalibrate(external: ExternalValidation) -> Recalibration:
    """A new intercept and slope for the model's log-odds. The women keep their order."""
    held_out, risk, name = external.screener.held_out, external.unadjusted_risk, external.cohort.name
    require_events(external.cohort, LEAST_EVENTS_TO_RECALIBRATE, "to recalibrate", "Use a larger cohort.")
    if held_out.may_be_chance:
        raise InputError(
            f"The model is not shown to beat chance in {quoted(name)}, and recalibration cannot mend that. "
            "Check which outcome is the event, or fit a new model to that cohort."
        )
    crossed, [folds] = np.empty(len(risk)), held_out.folds
    for held in (folds == fold for fold in range(folds.max() + 1)):
        crossed[held] = _fitted(held_out.outcome[~held], risk[~held], name)(risk[held])
    screener = replace(
        external.screener,
        name="recalibrated",
        label="Recalibrated (cross-fitted)",
        held_out=replace(held_out, risk=crossed[None]),
    )
    return Recalibration(_fitted(held_out.outcome, risk, name), screener)


def _fitted(outcome: Floats, risk: Floats, name: str) -> Adjustment:
    intercept, slope = calibration_fits(outcome, log_odds(risk), np.ones(len(risk)))[1].tolist()
    if not slope > 0:
        raise InputError(
            f"The model cannot be recalibrated: it has no positive calibration slope in {quoted(name)}. "
            "Fit a new model to that cohort."
        )
    return Adjustment(intercept, slope, float(outcome.mean()), name or "a second cohort")
