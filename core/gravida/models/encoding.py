"""Variables as columns of numbers. Nothing here is learned from the women."""

from collections.abc import Sequence
from typing import cast
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from gravida.arrays import Floats, Ints
from gravida.cohorts.cohort import Cohort
from gravida.variables.variable import Variable

_ORDERS: WeakKeyDictionary[Cohort, Ints] = WeakKeyDictionary()


def in_column_order(variables: Sequence[Variable]) -> list[Variable]:
    """By name, so that the order in which predictors were listed changes nothing."""
    return sorted(variables, key=lambda variable: variable.name.casefold())


def encode(values: pd.DataFrame, variables: Sequence[Variable]) -> Floats:
    """A column for a number, a yes/no answer or a pair of levels; else one a level. Gaps stay NaN."""
    columns = _columns(values, variables)
    # Stacking rows and turning them once is quicker than writing each column across the rows.
    return np.ascontiguousarray(np.vstack(columns).T) if columns else np.empty((len(values), 0))


def variable_of_column(variables: Sequence[Variable]) -> Ints:
    """For each encoded column, its variable's position in `in_column_order`."""
    widths = [len(_encoded_levels(v)) if v.kind == "category" else 1 for v in in_column_order(variables)]
    return np.repeat(np.arange(len(widths)), widths)


def _columns(values: pd.DataFrame, variables: Sequence[Variable]) -> list[Floats]:
    return [_encode(values[variable.name], variable) for variable in in_column_order(variables)]


def _encode(column: pd.Series, variable: Variable) -> Floats:
    if variable.kind != "category":
        return column.to_numpy(dtype=float)
    codes = cast(pd.Categorical, column.array).codes
    return np.where(codes < 0, np.nan, codes == _encoded_levels(variable)[:, None])


def _encoded_levels(variable: Variable) -> Ints:
    return np.array([1]) if len(variable.levels) == 2 else np.arange(len(variable.levels))


def content_order(cohort: Cohort) -> Ints:
    """An order that follows from the women's values alone, so that a file's row order never matters."""
    if cohort not in _ORDERS:
        _ORDERS[cohort] = _sorted_by_content(cohort)
    return _ORDERS[cohort].copy()


def _sorted_by_content(cohort: Cohort) -> Ints:
    mothers = [] if cohort.mothers is None else [cohort.mothers]
    # Single precision, so that the last digit of a re-saved file does not reorder it.
    keys = np.vstack([*_columns(cohort.values, cohort.variables), cohort.outcome, *mothers], dtype="f4")
    keys[np.isnan(keys)] = np.inf
    rows = np.ascontiguousarray((keys + 0.0).T, dtype=">f4")
    return np.argsort(rows.view(f"V{rows[0].nbytes}").ravel(), kind="stable")
