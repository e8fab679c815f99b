"""Whatever predicts the outcome, as one kind of thing, so that all share every figure and table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from gravida.arrays import Floats, Ints
from gravida.cohorts.cohort import Cohort
from gravida.errors import InputError
from gravida.metrics.calibration import Calibration
from gravida.metrics.confusion import Confusion, count_flags
from gravida.metrics.discrimination import roc_curve
from gravida.models.splits import INNER_FOLDS, deal_folds
from gravida.validation.analysis import Analysis, ValidatedModel
from gravida.validation.held_out import HeldOutPredictions

Scale = Literal["risk", "marker", "rule"]


@dataclass(frozen=True, eq=False)
class Contender:
    name: str
    """A model's kind, a guideline's name, or a column's."""
    label: str
    scale: Scale
    """What `held_out.risk` holds. Only a risk has a calibration; a marker only ranks; a rule is 1 or 0."""
    held_out: HeldOutPredictions
    note: str = ""
    """What was lacking, and what was assumed."""
    cut_in_words: Callable[[float], str] | None = None
    """For a marker: a threshold of its score, in its own values."""
    factors: tuple[int, int] | None = None
    """For a guideline: how many of its factors can count in this cohort, and of how many."""

    @property
    def calibration(self) -> Calibration:
        return self.held_out.calibration if self.scale == "risk" else Calibration(*[np.nan] * 4)

    @property
    def own_flags(self) -> Confusion[float]:
        """For a rule: its 2x2 table, by its own criteria."""
        return count_flags(self.held_out.outcome, self.held_out.risk == 1)

    def weighted_to(self, prevalence: float | None) -> "Contender":
        """A comparator's risks stay as they are: they were given for the population, whatever was sampled."""
        return replace(self, held_out=replace(self.held_out, prevalence=prevalence))


@dataclass(frozen=True, eq=False)
class Paired:
    """Two contenders on the women whom both have scored."""

    outcome: Floats
    first: Floats
    second: Floats
    centres: Ints | None

    @property
    def can_be_compared(self) -> bool:
        return min(self.outcome.sum(), (1 - self.outcome).sum()) >= 2


def model_contender(validated: ValidatedModel) -> Contender:
    return Contender(validated.model.recipe.kind, validated.model.recipe.label, "risk", validated.held_out)


def all_contenders(
    analysis: Analysis | None, comparators: Sequence[Contender], prevalence: float | None
) -> tuple[Contender, ...]:
    """The models as they were tested, then the comparators, all at any stated prevalence."""
    models = analysis.models.values() if analysis else ()
    return (
        *(model_contender(validated.at_prevalence(prevalence)) for validated in models),
        *(comparator.weighted_to(prevalence) for comparator in comparators),
    )


def given_predictions(cohort: Cohort, scores: Floats, rows: Ints, label: str) -> HeldOutPredictions:
    """Scores that nothing here was fitted to, for those of `rows` who have one.

    Folds are dealt all the same, so that a threshold rule is never scored on the women who chose it.
    """
    rows = rows[~np.isnan(scores[rows]) & cohort.labelled[rows]]
    outcome, scores = cohort.outcome[rows], scores[rows]
    rarer = int(min(outcome.sum(), (1 - outcome).sum()))
    if rarer < 2:
        raise InputError(f'"{label}" needs values for at least two affected and two unaffected women.')
    order, folds = np.lexsort((outcome, scores)), np.empty(len(rows), dtype=np.int64)
    folds[order] = deal_folds(outcome[order], None, min(INNER_FOLDS, rarer), np.random.default_rng(0))
    curves = tuple(
        roc_curve(outcome[folds != fold], scores[folds != fold]) for fold in range(folds.max() + 1)
    )
    return HeldOutPredictions(
        rows, outcome, folds[None], scores[None], np.zeros((1, len(rows)), bool), (curves,)
    )


def paired(first: Contender, second: Contender) -> Paired:
    a, b = first.held_out, second.held_out
    _, in_first, in_second = np.intersect1d(a.rows, b.rows, assume_unique=True, return_indices=True)
    centres = None if a.centres is None else a.centres[in_first]
    return Paired(a.outcome[in_first], a.risk[:, in_first], b.risk[:, in_second], centres)


def best_first(contenders: Sequence[Contender]) -> list[Contender]:
    return sorted(contenders, key=lambda contender: -contender.held_out.auroc.value)
