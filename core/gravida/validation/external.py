"""Testing a fitted model on a second cohort, and recalibrating it to that cohort."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from gravida.arrays import Floats
from gravida.cohorts.building import make_cohort, outcome_values
from gravida.cohorts.choices import ReadingChoices
from gravida.cohorts.cohort import Cohort, Excluded
from gravida.cohorts.columns import Exclusion
from gravida.cohorts.matching import source_name, sources
from gravida.cohorts.reading.notation import YES_NO_OR_DIGIT, find_name, folded
from gravida.cohorts.table import Table
from gravida.cohorts.variables import Variable
from gravida.cohorts.women import read_women
from gravida.cohorts.wording import in_rows, quoted
from gravida.errors import InputError
from gravida.metrics.calibration import calibration_fits, log_odds
from gravida.metrics.confusion import Confusion, count_flags
from gravida.models.splits import LEAST_EVENTS_A_SIDE, require_events
from gravida.validation.adjustment import Adjustment
from gravida.validation.analysis import ValidatedModel
from gravida.validation.contenders import Contender, given_predictions
from gravida.validation.held_out import HeldOutPredictions

LEAST_EVENTS_TO_RECALIBRATE = 20
MOST_SHARED = 0.1


@dataclass(frozen=True, eq=False)
class ExternalValidation:
    cohort: Cohort
    """The second one, with the model's variables."""
    contender: Contender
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
    choices: ReadingChoices
    """How its file was read."""
    renamed: Mapping[str, str]
    """The first file's name for a column, and this file's, where they differ."""


@dataclass(frozen=True, eq=False)
class Recalibration:
    adjustment: Adjustment
    """Fitted to the whole second cohort."""
    contender: Contender
    """Cross-fitted: each woman's risk is recalibrated by the other folds."""


def validate_externally(
    validated: ValidatedModel, table: Table, outcome: str | None = None, event: str | None = None
) -> ExternalValidation:
    """Read `table` with the first file's choices. Its outcome has the first's name, unless one is given.

    An earlier recalibration is set aside, since it may have been fitted to these very women.
    """
    if validated.adjustment and validated.adjustment.recalibrated_to:
        validated = validated.adjusted(None)
    first, label = validated.model.cohort, validated.model.recipe.label
    wanted = Variable(outcome or first.outcome_name, "category")
    outcome = sources(table, [*first.variables, wanted])[-1].variable.name
    in_this_file = {step: _as_named_in(table, step) for step in first.excluded}
    applied = list(filter(None, in_this_file.values()))
    second = make_cohort(
        table, outcome, None, event or _same_event(first, table, outcome), exclusions=applied
    )
    women = read_women(table, first.variables)
    eligible = women.values.index.isin(second.values.index)
    second = replace(second, variables=first.variables, values=women.values[eligible])
    require_events(second, LEAST_EVENTS_A_SIDE, "in the second cohort", "Use a larger one.")
    _require_new_women(first, second)

    rows, prediction = np.flatnonzero(second.labelled), validated.model.predict(second.values)
    held_out = replace(
        given_predictions(second, prediction.risk, rows, label), unlike=prediction.unlike[None, rows]
    )
    plain = validated.unadjusted.model.predict(second.values) if validated.unadjusted else prediction
    return ExternalValidation(
        second,
        Contender("external", label, "risk", held_out),
        validated.operating_point.threshold,
        count_flags(held_out.outcome, held_out.risk >= validated.operating_point.threshold),
        int((~women.usable[eligible][rows]).sum()),
        tuple(step for step, exclusion in in_this_file.items() if exclusion is None),
        plain.risk[rows],
        validated.stated_prevalence,
        table.choices,
        {
            v.name: name
            for v in (*first.variables, wanted)
            if (name := source_name(table, v)) and not find_name(name, [v.name])
        },
    )


def _as_named_in(table: Table, step: Excluded) -> Exclusion | None:
    """A limit is in the first file's unit, so it does not pass to another column in another unit."""
    if find_name(step.exclusion.column, table.columns):
        return step.exclusion
    if not (step.variable and (name := source_name(table, step.variable))):
        return None
    alike = (table.variable(name).kind, table.variable(name).unit) == (step.variable.kind, step.variable.unit)
    return replace(step.exclusion, column=name) if alike else None


def recalibrate(external: ExternalValidation) -> Recalibration:
    """A new intercept and slope for the model's log-odds. The women keep their order."""
    held_out, risk, name = external.contender.held_out, external.unadjusted_risk, external.cohort.name
    require_events(external.cohort, LEAST_EVENTS_TO_RECALIBRATE, "to recalibrate", "Use a larger cohort.")
    _require_ranking(held_out, name)
    crossed, [folds] = np.empty(len(risk)), held_out.folds
    for held in (folds == fold for fold in range(folds.max() + 1)):
        crossed[held] = _fitted(held_out.outcome[~held], risk[~held], name)(risk[held])
    contender = replace(
        external.contender,
        name="recalibrated",
        label="Recalibrated (cross-fitted)",
        held_out=replace(held_out, risk=crossed[None]),
    )
    return Recalibration(_fitted(held_out.outcome, risk, name), contender)


def _fitted(outcome: Floats, risk: Floats, name: str) -> Adjustment:
    intercept, slope = calibration_fits(outcome, log_odds(risk), np.ones(len(risk)))[1].tolist()
    if not slope > 0:
        raise InputError(
            f"The model cannot be recalibrated: it has no positive calibration slope in {quoted(name)}. "
            "Fit a new model to that cohort."
        )
    return Adjustment(intercept, slope, float(outcome.mean()), name or "a second cohort")


def _require_ranking(held_out: HeldOutPredictions, name: str) -> None:
    if held_out.may_be_chance:
        raise InputError(
            f"The model is not shown to beat chance in {quoted(name)}, and recalibration cannot mend that. "
            "Check which outcome is the event, or fit a new model to that cohort."
        )


def _same_event(first: Cohort, table: Table, outcome: str) -> str | None:
    """The first's event, where both spell the outcome alike. The 1 of 0/1 is not the 1 of 1/2."""
    answers_yes_or_no = folded(first.event) in YES_NO_OR_DIGIT
    if table.variable(outcome).kind == "binary":
        return first.event if answers_yes_or_no else None
    return first.event if not answers_yes_or_no and first.event in outcome_values(table, outcome) else None


def _require_new_women(first: Cohort, second: Cohort) -> None:
    """Some women match by chance: about as many as have a twin within the first cohort."""
    seen, new = (pd.util.hash_pandas_object(cohort.values, index=False) for cohort in (first, second))
    shared, by_chance = new.isin(seen), seen.duplicated(keep=False).mean()
    if shared.mean() > by_chance + MOST_SHARED + 3 * np.sqrt(by_chance * (1 - by_chance) / len(new)):
        raise InputError(
            f"{shared.sum():,} women of the second cohort have the very values of women whom the model "
            f"learned from ({in_rows(shared.index[shared].tolist())}). Some may match by chance, "
            "but not so many, and the test would flatter it. Use a file without the first cohort's women."
        )
