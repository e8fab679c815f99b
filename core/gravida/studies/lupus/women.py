"""The women of Ma's study: the paper's columns, its encoding, and who is left untouched."""

import re
from dataclasses import dataclass, replace

import numpy as np

from gravida.arrays import Floats, Ints
from gravida.cohorts.building import make_cohort
from gravida.cohorts.cohort import Cohort
from gravida.cohorts.simulated.lupus import DATE, LATER_SHARE, OUTCOME
from gravida.models.preparation import learn_preparation
from gravida.models.splits import DateSplit, random_test, require_events
from gravida.reading.table import Table

DAILY_PROTEIN = re.compile(r"protein.*[(\[ ]g ?/ ?(24|d\b|day)", re.IGNORECASE)
KIDNEY_DAMAGE = 0.5
PAPERS_EVENT_RATE = 49 / 469
LEAST_EARLIER_EVENTS = 8
LEAST_UNTOUCHED_EVENTS = 3


def papers_cohort(table: Table) -> Cohort:
    """The paper does not name all its variables, so every other usable column predicts."""
    others = {table.variable(OUTCOME).name, table.variable(DATE).name, *table.identifiers}
    usable = [v.name for v in table.variables if v.is_usable and v.name not in others]
    predictors = [name for name in usable if table.values[name].nunique() > 1]
    return make_cohort(table, OUTCOME, predictors, date=DATE)


def with_excess_protein(cohort: Cohort) -> Cohort:
    """The paper's equation 1. A blank counts as none, since the test follows a raised routine test."""
    names = [v.name for v in cohort.variables if v.kind == "number" and DAILY_PROTEIN.search(v.name)]
    values = cohort.values.copy()
    for name in names:
        values[name] = (values[name] - KIDNEY_DAMAGE).clip(lower=0).fillna(0)
    return replace(cohort, values=values)


@dataclass(frozen=True, eq=False)
class Women:
    """Prepared women. The untouched ones take no part in scaling, training, stopping or choosing."""

    X: Floats
    y: Floats
    untouched_X: Floats
    untouched_y: Floats
    dated: bool
    """Whether the untouched women are the later ones, and not a random part."""
    left_out: int
    """Earlier women beyond the number that the networks train on."""
    mothers: Ints | None
    untouched_mothers: Ints | None


def set_apart(cohort: Cohort, most: int, seed: int) -> Women:
    rng = np.random.default_rng(seed)
    cohort = with_excess_protein(cohort.take(cohort.labelled))
    dated = cohort.dates is not None and len(np.unique(cohort.dates[~np.isnan(cohort.dates)])) > 1
    untouched = DateSplit(LATER_SHARE).later(cohort) if dated else random_test(cohort, LATER_SHARE, rng)
    earlier, later = cohort.take(~untouched), cohort.take(untouched)
    remedy = "Choose a commoner outcome or a larger cohort" + (", or name no date." if dated else ".")
    require_events(earlier, LEAST_EARLIER_EVENTS, "to train the networks", remedy)
    require_events(later, LEAST_UNTOUCHED_EVENTS, "among the women left untouched", remedy)
    sample = _at_most(earlier, most, rng)
    prepared = learn_preparation(sample)
    return Women(
        prepared(sample.values),
        sample.outcome,
        prepared(later.values),
        later.outcome,
        dated,
        len(earlier) - len(sample),
        sample.mothers,
        later.mothers,
    )


def _at_most(cohort: Cohort, most: int, rng: np.random.Generator) -> Cohort:
    """A random sample. Cases rarer than the paper's are kept up to its share, or none might be left."""
    if len(cohort) <= most:
        return cohort
    cases, others = (rng.permutation(np.flatnonzero(cohort.outcome == label)) for label in (1, 0))
    share = np.clip(cohort.prevalence, PAPERS_EVENT_RATE, 1 - PAPERS_EVENT_RATE)
    cases = cases[: round(share * most)]
    return cohort.take(np.append(cases, others[: most - len(cases)]))
