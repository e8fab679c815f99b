"""A table's columns at a glance."""

import numpy as np
import pandas as pd

from gravida.reading.table import Table


def column_summary(table: Table) -> pd.DataFrame:
    """`name`, `kind`, `unit`, `missing` and `mean`.

    The mean of a yes-or-no column is its share of yes. A column with an open question has none yet.
    """
    in_doubt = {question.column for question in table.questions}
    averaged = set(numeric_columns(table)) - in_doubt
    return pd.DataFrame(
        {
            "name": variable.name,
            "kind": "identifier" if variable.name in table.identifiers else variable.kind,
            "unit": variable.unit,
            "missing": int(table.values[variable.name].isna().sum()),
            "mean": table.values[variable.name].mean() if variable.name in averaged else np.nan,
        }
        for variable in table.variables
    )


def usable_columns(table: Table) -> list[str]:
    """Those that could be an outcome or a predictor."""
    return [variable.name for variable in table.variables if variable.is_usable]


def two_valued_columns(table: Table) -> list[str]:
    """Those that could be an outcome, perhaps once a stray value or two are settled."""
    return [name for name in usable_columns(table) if table.values[name].nunique() <= 10]


def numeric_columns(table: Table) -> list[str]:
    """Those that could be a risk or a marker."""
    return [variable.name for variable in table.variables if variable.kind in ("number", "binary")]


def rows_set_aside(table: Table) -> str:
    """For whoever scores a list: a woman taken for a footnote must not go unnoticed."""
    return " ".join(f"{change.message}." for change in table.changes if change.may_be_women)
