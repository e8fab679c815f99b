"""What Lee et al. (2022) compare their model with: a short form of the ACOG rule, and PlGF."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from gravida.arrays import Flags, Floats
from gravida.clinical.published import acog
from gravida.clinical.published.factors import answer, threshold
from gravida.clinical.published.kinds import POSITIVE
from gravida.clinical.visits import Visits, with_derived
from gravida.cohorts.cohort import Cohort
from gravida.reading.table import Table
from gravida.variables.known import MEASURES
from gravida.variables.variable import Variable

LEAST_FACTORS = 3
DISEASES = ("previous_preeclampsia", "chronic_hypertension", "diabetes", "kidney_disease", "sle_or_aps")
AGE, BMI = threshold("age", "age", ">=", 35), threshold("BMI", "bmi", ">", 30)
HIGH = tuple(answer(key, MEASURES[key].in_sentence) for key in DISEASES)
SHORT_ACOG = replace(acog.MODEL, high=HIGH, moderate=(answer("nulliparous", "nulliparity"), AGE, BMI))
# The rule reads one column for each factor: the first of these that the file has.
PREFERRED = {"nulliparous": ("nulliparous", "parity"), "bmi": ("bmi_before", "bmi")}


@dataclass(frozen=True, eq=False)
class AppliedRule:
    cohort: Cohort
    """The same women, with the columns that the rule reads as their variables."""
    flagged: Flags
    absent: tuple[str, ...]
    """The factors for which the file has no column."""


def find_guideline(cohort: Cohort, table: Table) -> AppliedRule | None:
    """None if the file has so few of its factors that it would be another rule."""
    variables: dict[str, Variable] = {}
    absent = []
    for factor in SHORT_ACOG.factors:
        found = {key: _column(cohort, table, key) for key in PREFERRED.get(factor.needs[0], factor.needs)}
        if columns := [(key, variable) for key, variable in found.items() if variable]:
            variables.update(columns[:1])
        else:
            absent.append(factor.label)
    if len(variables) < LEAST_FACTORS:
        return None
    values = table.values.loc[cohort.values.index, [variable.name for variable in variables.values()]]
    given = {key: values[variable.name].to_numpy() for key, variable in variables.items()}
    if diabetes := variables.get("diabetes"):
        given["diabetes"] = np.where(values[diabetes.name].isin([1, "type_1", "type_2"]), "yes", "none")
    flagged = SHORT_ACOG.verdicts(Visits(with_derived(given, len(cohort)), {})) == POSITIVE
    return AppliedRule(replace(cohort, variables=(*variables.values(),), values=values), flagged, (*absent,))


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
