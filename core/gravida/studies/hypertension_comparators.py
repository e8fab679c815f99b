"""What Lee et al. (2022) compare their model with: a short form of the ACOG rule, and PlGF."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from gravida.arrays import Flags, Floats
from gravida.cohorts.cohort import Cohort
from gravida.cohorts.table import Table
from gravida.cohorts.variables import Variable

HIGH, MODERATE = 2, 1
LEAST_FACTORS = 3


def _has(column: pd.Series) -> pd.Series:
    return column.isin([1, "type_1", "type_2"])


@dataclass(frozen=True)
class Factor:
    label: str
    points: int
    """One high-risk factor counts as two moderate ones."""
    sources: dict[str, Callable[[pd.Series], pd.Series]]
    """By measure, the preferred first: who has the factor. A gap is a no."""


FACTORS = (
    Factor("previous pre-eclampsia", HIGH, {"previous_preeclampsia": _has}),
    Factor("chronic hypertension", HIGH, {"chronic_hypertension": _has}),
    Factor("diabetes", HIGH, {"diabetes": _has}),
    Factor("kidney disease", HIGH, {"kidney_disease": _has}),
    Factor("lupus or antiphospholipid syndrome", HIGH, {"sle_or_aps": _has}),
    Factor("nulliparity", MODERATE, {"nulliparous": _has, "parity": lambda births: births == 0}),
    Factor("age", MODERATE, {"age": lambda age: age >= 35}),
    Factor("BMI", MODERATE, dict.fromkeys(("bmi_before", "bmi"), lambda bmi: bmi > 30)),
)


@dataclass(frozen=True, eq=False)
class Guideline:
    cohort: Cohort
    """The same women, with the columns that the rule reads as their variables."""
    flagged: Flags
    absent: tuple[str, ...]
    """The factors for which the file has no column."""


def find_guideline(cohort: Cohort, table: Table) -> Guideline | None:
    """None if the file has so few of its factors that it would be another rule."""
    points = np.zeros(len(cohort))
    variables, absent = [], []
    for factor in FACTORS:
        for measure, present in factor.sources.items():
            if variable := _column(cohort, table, measure):
                points += factor.points * present(_values(cohort, table, variable)).to_numpy(bool)
                variables.append(variable)
                break
        else:
            absent.append(factor.label)
    if len(variables) < LEAST_FACTORS:
        return None
    values = table.values.loc[cohort.values.index, [variable.name for variable in variables]]
    women = replace(cohort, variables=tuple(variables), values=values)
    return Guideline(women, points >= HIGH, tuple(absent))


def find_plgf(cohort: Cohort, table: Table) -> Floats:
    """As a score, negated because low values mean risk. NaN where it was not measured."""
    variable = _column(cohort, table, "plgf_mom") or _column(cohort, table, "plgf")
    return -_values(cohort, table, variable).to_numpy(float) if variable else np.full(len(cohort), np.nan)


def _column(cohort: Cohort, table: Table, measure: str) -> Variable | None:
    """Never the outcome, nor a column about which the reader still has a question."""
    for name, column in table.columns.items():
        variable = column.variable
        named = variable.kind == "binary" and name.casefold() == measure
        usable = name != cohort.outcome_name and not column.questions
        if (named or variable.measure == measure) and usable and _values(cohort, table, variable).count():
            return variable
    return None


def _values(cohort: Cohort, table: Table, variable: Variable) -> pd.Series:
    return table.values.loc[cohort.values.index, variable.name]
