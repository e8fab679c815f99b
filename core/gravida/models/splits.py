"""Who is held out from which fit.

A split gives a row of fold numbers for each repeat. Women in fold `NEVER_HELD_OUT` always train.
"""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd

from gravida.arrays import Flags, Floats, Ints
from gravida.checks import check_fields
from gravida.cohorts.cohort import Cohort
from gravida.cohorts.columns import ALL_DIFFERENT
from gravida.errors import InputError
from gravida.estimators.fold_assignment import assign_folds
from gravida.metrics.discrimination import in_mixed_centres
from gravida.models.encoding import content_order
from gravida.wording import quoted

NEVER_HELD_OUT = -1
INNER_FOLDS = 5
MOST_REPEATS = 100
MOST_CENTRES = 50
LEAST_EVENTS_A_SIDE = 5


def inner_folds(cohort: Cohort, seed: int) -> Ints:
    """The folds that tune and calibrate within a training set."""
    folds = min(INNER_FOLDS, smaller_class(cohort))
    return assign_folds(cohort.outcome, cohort.mothers, folds, np.random.default_rng(seed))


def smaller_class(cohort: Cohort) -> int:
    """How many of the rarer class can go to different folds: mothers, where they are known."""
    return min(cohort.mothers_among(cohort.outcome == outcome) for outcome in (0, 1))


def random_test(cohort: Cohort, share: float, rng: np.random.Generator) -> Flags:
    """One stratified split: this share of the affected, of the unaffected and of the unknown."""
    place = assign_folds(cohort.outcome, cohort.mothers, len(cohort), rng)
    return np.floor((place + 1) * share) > np.floor(place * share)


def require_events(cohort: Cohort, least: int, purpose: str, remedy: str) -> None:
    if smaller_class(cohort) < least:
        raise InputError(
            f"Too few events {purpose}: {_affected_and_not(cohort)}, and at least {least} of each are "
            f"needed. {remedy}{_how_grouped(cohort)}"
        )


def _affected_and_not(cohort: Cohort) -> str:
    affected, unaffected = (cohort.mothers_among(cohort.outcome == outcome) for outcome in (1, 0))
    once = "counting each mother once, " if cohort.distinct_mothers < len(cohort) else ""
    return (
        f"{once}{affected} {'woman is' if affected == 1 else 'women are'} affected and {unaffected} are not"
    )


def _how_grouped(cohort: Cohort) -> str:
    if not cohort.mothers_sign:
        return ""
    return (
        f" Rows that {cohort.mothers_sign} were taken to be one mother's. If that is wrong, name the "
        f'mother\'s identifier (--mother), or give "{ALL_DIFFERENT}" for it.'
    )


@dataclass(frozen=True)
class CrossValidation:
    """Repeated stratified folds."""

    folds: int = 5
    repeats: int = 3
    design: Literal["cross-validation"] = field(default="cross-validation", repr=False, kw_only=True)

    def __post_init__(self) -> None:
        check_fields(self)

    def assign(self, cohort: Cohort, seed: int) -> Ints:
        if self.folds < 2 or not 1 <= self.repeats <= MOST_REPEATS:
            raise InputError(f"Cross-validation needs 2 folds or more, and 1 to {MOST_REPEATS} repeats.")
        remedy = "Use fewer folds, a commoner outcome or a larger cohort."
        require_events(cohort, 2 * self.folds, f"for {self.folds} folds", remedy)
        order, rng = content_order(cohort), np.random.default_rng(seed)
        ordered = cohort.take(order)
        folds = np.empty((self.repeats, len(cohort)), dtype=np.int64)
        for repeat in folds:
            repeat[order] = assign_folds(ordered.outcome, ordered.mothers, self.folds, rng)
        return folds


@dataclass(frozen=True)
class DateSplit:
    """Train on earlier women and test on later ones. Women with no date train."""

    later_share: float = 0.3
    """The cut falls on the date that leaves nearest to this share for the test."""
    design: Literal["date"] = field(default="date", repr=False, kw_only=True)

    def __post_init__(self) -> None:
        check_fields(self)

    def assign(self, cohort: Cohort, seed: int) -> Ints:
        later = self.later(cohort)
        for side, women in (("before", ~later), ("from", later)):
            remedy = "Move the date, or use cross-validation."
            require_events(cohort.take(women), LEAST_EVENTS_A_SIDE, f"{side} the split date", remedy)
        return np.where(later, 0, NEVER_HELD_OUT)[None, :]

    def later(self, cohort: Cohort) -> Flags:
        """A mother goes by her last pregnancy, so that nothing later than the date trains."""
        dates = pd.Series(_dates(cohort))
        if cohort.mothers is not None:
            dates = dates.groupby(cohort.mothers).transform("max")
        return dates.to_numpy() >= self.date(cohort)

    def date(self, cohort: Cohort) -> float:
        """The first date of the test, as a year with its fraction."""
        known = _dates(cohort)[~np.isnan(_dates(cohort))]
        dates, counts = np.unique(known, return_counts=True)
        from_each = counts[::-1].cumsum()[::-1] / len(known)
        return float(dates[np.abs(from_each - self.later_share).argmin()])


def _dates(cohort: Cohort) -> Floats:
    if cohort.dates is None or np.isnan(cohort.dates).all():
        raise InputError("A split by date needs a date or year column, and this cohort names none.")
    return cohort.dates


@dataclass(frozen=True)
class CentreSplit:
    """Hold each centre out in turn. Women with no centre train."""

    design: Literal["centre"] = field(default="centre", repr=False, kw_only=True)

    def assign(self, cohort: Cohort, seed: int) -> Ints:
        if cohort.centres is None:
            raise InputError("A split by centre needs a centre column, and this cohort names none.")
        centre = pd.Series(cohort.centres.codes).where(cohort.centres.codes >= 0)
        if cohort.mothers is not None:
            # A mother seen at two centres is held out with one of them, and never trains her own model.
            centre = centre.groupby(cohort.mothers).transform("min")
        tested = np.unique(centre[cohort.labelled].dropna())
        if not 2 <= len(tested) <= MOST_CENTRES:
            raise InputError(
                f"A split by centre needs 2 to {MOST_CENTRES} centres with known outcomes, and this cohort "
                f"has {len(tested):,}. Choose another column, or use cross-validation."
            )
        folds = np.where(centre.isin(tested), np.searchsorted(tested, centre), NEVER_HELD_OUT)
        remedy = "Use cross-validation, and read its results by centre."
        for fold, code in enumerate(tested):
            purpose = f"outside the centre {quoted(str(cohort.centres.categories[int(code)]))}"
            require_events(cohort.take(folds != fold), LEAST_EVENTS_A_SIDE, purpose, remedy)
        require_events(
            cohort.take(folds != NEVER_HELD_OUT), LEAST_EVENTS_A_SIDE, "with a known centre", remedy
        )
        if not in_mixed_centres(cohort.outcome, folds)[folds != NEVER_HELD_OUT].any():
            raise InputError(
                f"No centre has both affected and unaffected women, so none can test a model. {remedy}"
            )
        return folds[None, :]


Split = CrossValidation | DateSplit | CentreSplit
