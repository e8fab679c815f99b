"""Odds ratios from one unpenalised logistic regression on all the predictors, as a paper gives them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from gravida.arrays import Floats
from gravida.cohorts.cohort import Cohort
from gravida.metrics.clusters import clusters
from gravida.metrics.estimate import Estimate
from gravida.metrics.logistic import with_intercept
from gravida.metrics.wald import pooled, unpenalised
from gravida.models.encoding import content_order, encode, in_column_order, variable_of_column
from gravida.models.multiple_imputation import imputations
from gravida.progress import Progress, no_progress
from gravida.variables.variable import Variable
from gravida.wording import in_natural_order

IMPUTED_COPIES = 20
MOST_TERMS = 300
Obstacle = Literal["", "separation", "collinear", "too_few"]


@dataclass(frozen=True)
class OddsRatio:
    variable: Variable
    level: str
    """For a category: the level that is compared with `reference`."""
    reference: str
    log_odds: float
    """For one unit. It is NaN where there is an obstacle."""
    margin: float
    obstacle: Obstacle

    @property
    def term(self) -> str:
        return f"{self.variable.name}: {self.level} vs {self.reference}" if self.level else self.variable.name

    def per(self, units: float) -> Estimate:
        with np.errstate(over="ignore"):
            return Estimate(*np.exp(units * (self.log_odds + self.margin * np.array([0, -1, 1]))).tolist())


@dataclass(frozen=True)
class OddsRatios:
    terms: tuple[OddsRatio, ...]
    women: int
    events: int
    left_out: int
    """The women with an outcome who are not in the fit, for want of a predictor."""
    imputations: int
    """0 where nothing was imputed."""
    by_mother: bool


def odds_ratios(
    cohort: Cohort, multiple: bool = False, seed: int = 0, progress: Progress = no_progress
) -> OddsRatios:
    """From complete cases, or pooled over `multiple` imputations. Gaps that were filled only once would
    give intervals that are too narrow. A category's reference is its commonest level."""
    known = cohort.take(cohort.labelled)
    copies = IMPUTED_COPIES if multiple and known.women_with_gaps else 0
    women = known.take(content_order(known) if copies else known.values.notna().all(axis=1).to_numpy())
    terms = [term for variable in cohort.variables for term in _terms(variable, known)]
    mothers = clusters(women.mothers)
    values = margins = np.full(len(terms), np.nan)
    obstacles: list[Obstacle] = ["too_few"] * len(terms)
    if 0 < women.events < len(women) and len(terms) < min(len(women), MOST_TERMS + 1):
        recorded = encode(women.values, women.variables)
        centre, scale = _standardising(women, terms)
        fits = []
        for X in imputations(women, copies, seed) if copies else [recorded]:
            design = with_intercept(np.nan_to_num((_columns(X, women, terms) - centre) / scale))
            fits.append(unpenalised(design, women.outcome, mothers))
            progress(len(fits) / max(copies, 1))
        independent = len(women) if mothers is None else mothers.max() + 1
        values, margins = (part[1:] / scale for part in pooled(fits, independent - len(terms) - 1))
        aliased = np.any([fit.aliased[1:] for fit in fits], axis=0)
        obstacles = np.select([aliased, np.isnan(values)], ["collinear", "separation"], "").tolist()
    found = zip(terms, values.tolist(), margins.tolist(), obstacles, strict=True)
    return OddsRatios(
        tuple(OddsRatio(*term, value, margin, obstacle) for term, value, margin, obstacle in found),
        len(women),
        women.events,
        len(known) - len(women),
        copies,
        mothers is not None,
    )


_Term = tuple[Variable, str, str]


def _terms(variable: Variable, women: Cohort) -> list[_Term]:
    if variable.kind != "category":
        return [(variable, "", "")]
    counts = women.values[variable.name].value_counts()
    levels = [level for level in in_natural_order(variable.levels) if counts[level]]
    reference = max(levels, key=counts.get, default="")
    return [(variable, level, reference) for level in levels if level != reference]


def _standardising(women: Cohort, terms: list[_Term]) -> tuple[Floats, Floats]:
    """Measurements are put on one scale for the arithmetic's sake. Answers and levels stay 0 or 1."""
    centre, scale = np.zeros(len(terms)), np.ones(len(terms))
    for place, (variable, _, _) in enumerate(terms):
        if variable.kind == "number" and (column := women.values[variable.name]).count():
            centre[place], scale[place] = column.mean(), column.std() if column.nunique() > 1 else 1.0
    return centre, scale


def _columns(X: Floats, women: Cohort, terms: list[_Term]) -> Floats:
    """A column for each term, from the encoded values."""
    ordered, of_column = in_column_order(women.variables), variable_of_column(women.variables)
    columns = np.empty((len(X), len(terms)))
    for place, (variable, level, _) in enumerate(terms):
        first = int(np.searchsorted(of_column, ordered.index(variable)))
        if len(variable.levels) == 2:
            columns[:, place] = X[:, first] == variable.levels.index(level)
        else:
            columns[:, place] = X[:, first + (variable.levels.index(level) if level else 0)]
    return columns
