"""A screener is a model, a guideline or a marker, with its held-out scores. All share every figure."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from gravida.arrays import Floats, Ints
from gravida.cohorts.cohort import Cohort
from gravida.errors import InputError
from gravida.metrics.calibration import Calibration
from gravida.metrics.clusters import clusters
from gravida.metrics.discrimination import roc_curve
from gravida.models.splits import INNER_FOLDS, assign_folds, smaller_class
from gravida.validation.analysis import Analysis, ValidatedModel
from gravida.validation.held_out import HeldOutPredictions

Scale = Literal["risk", "marker", "rule"]


@dataclass(frozen=True, eq=False)
class Screener:
    name: str
    """A recipe's name, a guideline's name, or a column's."""
    label: str
    scale: Scale
    """What `held_out.risk` holds. Only a risk has a calibration; a marker only ranks; a rule is 1 or 0."""
    held_out: HeldOutPredictions
    note: str = ""
    """What was lacking, and what was assumed."""
    cut_form: str = ""
    """For a marker: a threshold in words, with a place for its {value} or its {risk}."""
    factors: tuple[int, int] | None = None
    """For a guideline: how many of its factors can count in this cohort, and of how many."""
    sign: int = 1
    """For a marker: -1 where a lower value is worse, so that its score is its value negated."""
    fitted: bool = False
    """Whether it is one of the analysis's models."""

    @property
    def calibration(self) -> Calibration:
        return self.held_out.calibration if self.scale == "risk" else Calibration(*[np.nan] * 4)

    def in_own_values(self, score: float) -> float:
        return self.sign * score + 0.0

    def weighted_to(self, prevalence: float | None) -> "Screener":
        """A comparator's risks stay as they are: they were given for the population, whatever was sampled."""
        return replace(self, held_out=replace(self.held_out, prevalence=prevalence))


@dataclass(frozen=True, eq=False)
class Paired:
    """Two screeners on the women whom both have scored."""

    outcome: Floats
    first: Floats
    second: Floats
    centres: Ints | None
    mothers: Ints | None

    @property
    def can_be_compared(self) -> bool:
        return min(self.outcome.sum(), (1 - self.outcome).sum()) >= 2


def model_screener(validated: ValidatedModel) -> Screener:
    recipe = validated.model.recipe
    return Screener(recipe.name, recipe.label, "risk", validated.held_out, fitted=True)


def all_screeners(
    analysis: Analysis | None, comparators: Sequence[Screener], prevalence: float | None
) -> tuple[Screener, ...]:
    """The models as they were tested, then the comparators, all at any stated prevalence."""
    models = analysis.models.values() if analysis else ()
    return (
        *(model_screener(validated.at_prevalence(prevalence)) for validated in models),
        *(comparator.weighted_to(prevalence) for comparator in comparators),
    )


def given_predictions(cohort: Cohort, scores: Floats, rows: Ints, label: str) -> HeldOutPredictions:
    """Scores that nothing here was fitted to, for those of `rows` who have one.

    Folds are dealt all the same, so that a threshold rule is never scored on the women who chose it.
    """
    rows = rows[~np.isnan(scores[rows]) & cohort.labelled[rows]]
    outcome, scores, mothers = cohort.outcome[rows], scores[rows], clusters(cohort.mothers, rows)
    if (rarer := smaller_class(cohort.only(()).take(rows))) < 2:
        raise InputError(f'"{label}" needs values for at least two affected and two unaffected women.')
    order = np.lexsort((outcome, scores) if mothers is None else (mothers, outcome, scores))
    folds, rng = np.empty(len(rows), dtype=np.int64), np.random.default_rng(0)
    folds[order] = assign_folds(outcome[order], clusters(mothers, order), min(INNER_FOLDS, rarer), rng)
    trainings = [folds != fold for fold in range(folds.max() + 1)]
    if not all(np.ptp(outcome[training]) for training in trainings):
        raise InputError(f'"{label}" needs values for more mothers who were never affected.')
    curves = tuple(roc_curve(outcome[training], scores[training]) for training in trainings)
    unlike = np.zeros((1, len(rows)), bool)
    return HeldOutPredictions(rows, outcome, folds[None], scores[None], unlike, (curves,), mothers=mothers)


def paired(first: Screener, second: Screener) -> Paired:
    a, b = first.held_out, second.held_out
    _, in_first, in_second = np.intersect1d(a.rows, b.rows, assume_unique=True, return_indices=True)
    centres = None if a.centres is None else a.centres[in_first]
    mothers = clusters(a.mothers, in_first)
    return Paired(a.outcome[in_first], a.risk[:, in_first], b.risk[:, in_second], centres, mothers)


def best_first(screeners: Sequence[Screener]) -> list[Screener]:
    return sorted(screeners, key=lambda screener: -np.nan_to_num(screener.held_out.auroc.value))
