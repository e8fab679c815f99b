"""The larger model from which a small cohort's model starts. It reads the cohort's own predictors."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gravida.arrays import Floats
from gravida.clinical.published.kinds import RiskModel
from gravida.clinical.published.registry import RISK_MODELS
from gravida.clinical.visits import Visits, visits_of
from gravida.cohorts.cohort import Cohort
from gravida.cohorts.mothers.overlap import with_same_values
from gravida.errors import InputError
from gravida.metrics.calibration import log_odds
from gravida.models.encoding import encode, in_column_order, variable_of_column
from gravida.models.equation import Equation
from gravida.reading.headers import header_words, read_header
from gravida.reading.notation import find_name, folded
from gravida.variables.known import MEASURES
from gravida.variables.variable import Variable
from gravida.wording import listed, quoted

PUBLISHED_STARTS = {model.name: model for model in RISK_MODELS}
LEAST_COVERED = 0.5
ONE_UNIT = ("age", "bmi", "bmi_before")
# In standard deviations of her own values. Two hospitals' means differ by less, and two units' by more.
OTHER_SCALE = 2.0


@dataclass(frozen=True)
class Start:
    name: str
    """A published model's, or the file's name of another hospital's saved analysis."""
    equation: Equation | None = None
    """That hospital's."""

    def __post_init__(self) -> None:
        if self.equation is None and self.name not in PUBLISHED_STARTS:
            raise InputError(
                f"There is no model {quoted(self.name)} to build on. "
                f"Name a saved analysis's file, or one of {', '.join(PUBLISHED_STARTS)}."
            )

    @property
    def label(self) -> str:
        return f"The regression in {quoted(self.name)}" if self.equation else self._published.label

    @property
    def outcome(self) -> str | None:
        """What a published model predicts."""
        return None if self.equation else self._published.outcome

    def is_named_like(self, cohort: Cohort) -> bool:
        """Whether her outcome's name is that of a published model's own."""
        pattern = None if self.equation else self._published.outcome_headers
        return bool(pattern and re.search(pattern, header_words(cohort.outcome_title)))

    @property
    def _published(self) -> RiskModel:
        return PUBLISHED_STARTS[self.name]

    def log_odds(self, values: pd.DataFrame, variables: Sequence[Variable]) -> Floats:
        """Each row by itself. It is NaN where she lacks what a published model must have."""
        if self.equation:
            return self.equation.log_odds(in_terms_of(self.equation.variables, values, variables))
        women, _ = self._published.fill_gaps(visits_of(values, variables))
        return log_odds(self._published.equations(women).risk)

    def fits(self, cohort: Cohort) -> bool:
        try:
            self.require_fitting(cohort)
        except InputError:
            return False
        return True

    def require_fitting(self, cohort: Cohort) -> None:
        if self.equation:
            _require_comparable(self.equation, cohort, self.label)
        elif np.isnan(self.log_odds(cohort.values, as_known(cohort))).mean() > LEAST_COVERED:
            raise InputError(f"To build on it, the predictors must include {self._published.least_needed}.")
        elif learned_from(self._published, visits_of(cohort.values, as_known(cohort)), cohort.outcome):
            raise same_women(self.label)


def published_starts(cohort: Cohort) -> list[Start]:
    """Those that fit her predictors, with any for her own outcome first."""
    fitting = [start for start in map(Start, PUBLISHED_STARTS) if start.fits(cohort)]
    return sorted(fitting, key=lambda start: not start.is_named_like(cohort))


def as_known(cohort: Cohort) -> tuple[Variable, ...]:
    """Its variables. A bare "age" or "bmi" is taken at its word, since it can be in only one unit."""

    def known(variable: Variable) -> Variable:
        likely, is_open = (
            read_header(variable.name).measure,
            cohort.choices.column(variable.name).measure is None,
        )
        if (
            variable.kind == "number"
            and not variable.measure
            and is_open
            and likely
            and likely.key in ONE_UNIT
        ):
            return likely.variable(variable.name)
        return variable

    return tuple(map(known, cohort.variables))


def same_women(label: str) -> InputError:
    return InputError(
        f"{label} was fitted to these same women, or to many of them, so a test on them would flatter it. "
        "Build on a model of other women, or fit this cohort alone."
    )


def learned_from(model: RiskModel, women: Visits, outcome: Floats) -> bool:
    """Whether these are the women whom a ready-made model was fitted to."""
    if model.fitted is None:
        return False
    (theirs, their_outcome), hers = model.fitted.births, model.fitted.values(women).round(1)
    shared = ~np.isnan(hers).all(axis=0)
    return share_women(pd.DataFrame(theirs[:, shared]), their_outcome, pd.DataFrame(hers[:, shared]), outcome)


def share_women(first: pd.DataFrame, first_outcome: Floats, second: pd.DataFrame, outcome: Floats) -> bool:
    """In a large cohort nearly any age and BMI has its twin. Among the few who were affected it has not."""
    affected = (first[first_outcome == 1], second[outcome == 1])
    return any(len(b) and with_same_values(a, b) for a, b in ((first, second), affected))


def in_terms_of(theirs: Sequence[Variable], values: pd.DataFrame, hers: Sequence[Variable]) -> pd.DataFrame:
    """Her predictors as another model's variables: by what they measure, or else by their names."""
    women, by_name = visits_of(values, hers), {variable.name: variable for variable in hers}

    def column(wanted: Variable) -> Floats | pd.Categorical:
        own = by_name.get(find_name(wanted.name, by_name) or "")
        own = own or next((v for v in hers if v.measure and v.measure == wanted.measure), None)
        if wanted.kind == "category":
            levels = {folded(level): level for level in wanted.levels}
            given = values[own.name] if own and own.kind == "category" else pd.Series("", values.index)
            named = given.map(lambda level: levels.get(folded(level)), na_action="ignore").astype(object)
            return pd.Categorical(named, wanted.levels)
        if wanted.measure and not (own and not own.measure):
            measure = MEASURES[wanted.measure]
            return measure.convert(women.or_stand_in(measure.key), measure.unit, wanted.unit or measure.unit)
        is_alike = own and own.kind == wanted.kind and len({own.unit, wanted.unit} - {""}) < 2
        return values[own.name].to_numpy(float) if own and is_alike else np.full(len(values), np.nan)

    return pd.DataFrame({variable.name: column(variable) for variable in theirs})


def _require_comparable(equation: Equation, cohort: Cohort, label: str) -> None:
    values = in_terms_of(equation.variables, cohort.values, as_known(cohort))
    if lacking := [quoted(name) for name in values if values[name].isna().mean() > LEAST_COVERED]:
        raise InputError(
            f"{label} needs {listed(lacking)} among the predictors, with the same name, unit and levels."
        )
    hers = encode(values, equation.variables)[cohort.labelled]
    offsets = np.abs(np.nanmean(hers, axis=0) - [term.mean for term in equation.terms])
    variables = in_column_order(equation.variables)
    of_column = [variables[place] for place in variable_of_column(variables)]
    for variable, offset, spread in zip(of_column, offsets, np.nanstd(hers, axis=0), strict=True):
        if variable.kind == "number" and offset > OTHER_SCALE * spread > 0:
            raise InputError(f"{quoted(variable.name)} seems to be in another unit here than in that model.")
    if offsets.max() < 1e-9:
        raise same_women(label)
