"""A file and a cohort, in tables."""

import pandas as pd

from gravida.cohorts.cohort import Cohort
from gravida.cohorts.summary import column_summary
from gravida.cohorts.table import Table
from gravida.cohorts.variables import Variable
from gravida.reporting.wording import percent


def column_table(table: Table) -> pd.DataFrame:
    columns = column_summary(table).replace({"kind": {"binary": "yes or no"}}).round(2)
    return columns.set_axis(["Column", "Read as", "Unit", "Missing", "Mean"], axis="columns")


def change_table(table: Table) -> pd.DataFrame:
    rows = [(change.column or "The whole file", change.message, change.count) for change in table.changes]
    return pd.DataFrame(rows, columns=["Where", "What was done", "Times"])


def predictor_table(cohort: Cohort) -> pd.DataFrame:
    rows = []
    for variable in cohort.variables:
        column = cohort.values[variable.name]
        gaps = f"{column.isna().sum():,} ({percent(column.isna().mean())})" if column.hasnans else "none"
        rows.append((variable.name, _values(variable, column), gaps))
    return pd.DataFrame(rows, columns=["Predictor", "Values", "Missing"])


def _values(variable: Variable, column: pd.Series) -> str:
    if variable.kind == "category":
        return ", ".join(variable.levels)
    if variable.kind == "binary":
        return f"{percent(column.mean())} yes"
    return f"{column.min():g} to {column.max():g}, median {column.median():g}"
