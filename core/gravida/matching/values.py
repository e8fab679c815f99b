"""A column's cells, read as the variable that it was matched to."""

import re
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa

from gravida.arrays import Ints
from gravida.errors import InputError
from gravida.matching.cell_memory import read_or_recall
from gravida.reading.choices import ColumnChoices
from gravida.reading.columns.column import Column, read_column
from gravida.reading.columns.numbers import Conventions
from gravida.reading.columns.sums import add_up
from gravida.reading.headers import read_header
from gravida.reading.notation import YES_NO_OR_DIGIT, find_name, folded
from gravida.reading.table import Table
from gravida.variables.known import MEASURES, Measure, level_label
from gravida.variables.variable import Variable
from gravida.wording import listed, quoted

NOT_YET = ("unknown", "not known", "not done", "not taken", "awaited", "pending", "declined", "dna", "?")
# Their units convert alike whatever is measured; those of a concentration do not.
_OF_ANYTHING = ("weight", "height", "systolic", "interval", "gestation")
# No measurement comes near it. Far beyond it, a model's arithmetic overflows: trees use single precision.
LARGEST_NUMBER = 1e20


def read_as(variable: Variable, table: Table, source: Column, unit: str) -> Column:
    name = source.variable.name
    if source.cells is None:
        return add_up(variable.name, [_read_item(table, item) for item in table.choices.sums[name]])
    way = (variable, name, table.choices.column(name), unit, table.conventions)
    rows = table.values.index.to_numpy()
    return read_or_recall(
        source.cells, (*way, *rows[:1].tolist()), partial(_read_cells, source.cells, rows, *way)
    )


def _read_cells(
    cells: pa.Array,
    rows: Ints,
    variable: Variable,
    name: str,
    chosen: ColumnChoices,
    unit: str,
    conventions: Conventions,
) -> Column:
    levels = set(map(folded, variable.levels))
    # Another file's column, under another name, may have other codes.
    codes = dict(variable.codes) if find_name(name, [variable.name]) else {}
    # Rules that blank doubtful cells suit a cohort. A woman to be scored gets a note instead.
    choices = replace(
        chosen,
        kind=variable.kind,
        measure=variable.measure,
        unit=unit or None,
        stray_text=None,
        impossible="keep" if chosen.impossible == "keep" else None,
        genuine=(*chosen.genuine, *variable.levels),
        missing=(*chosen.missing, *(word for word in NOT_YET if word not in levels)),
        replacements={**{c: label for c, label in codes.items() if c not in levels}, **chosen.replacements},
    )
    column = read_column(variable.name, cells, rows, choices, conventions)
    if variable.kind == "category":
        return _in_levels(column, variable)
    if variable.kind == "number":
        column = _without_huge_numbers(column)
    values, written, wanted = column.values, column.variable.unit, variable.unit or chosen.model_unit
    if variable.kind == "number" and written and wanted and written != wanted:
        measure = scale_for(variable, name, written)
        if not measure or wanted not in measure.units:
            raise InputError(f"{quoted(name)} is in {written}, and is needed in {wanted}. Convert it.")
        values = measure.convert(values, written, wanted)
    return replace(column, variable=variable, values=values)


def scale_for(variable: Variable, header: str, unit: str) -> Measure | None:
    """The measure by which its values, in this unit or in none that is stated, can be converted."""
    named = (read_header(name).measure for name in (variable.name, header))
    likely = [m for m in (MEASURES.get(variable.measure), *named) if m and m.kind == "number"]
    if not unit:
        return next(iter(likely), None)
    return next((m for m in (*likely, *(MEASURES[key] for key in _OF_ANYTHING)) if unit in m.units), None)


def _without_huge_numbers(column: Column) -> Column:
    huge = np.abs(column.values) > LARGEST_NUMBER
    faults = {
        at: f"{quoted(column.cells[at].as_py())} is too large to be a measurement"
        for at in np.flatnonzero(huge).tolist()
    }
    return replace(column, values=np.where(huge, np.nan, column.values), faults=faults | column.faults)


def _read_item(table: Table, name: str) -> Column:
    """One of a sum's items, read afresh so that an answer that is no score stops that woman alone."""
    item = table.columns[table.variable(name).name]
    return read_as(Variable(name, "binary" if item.variable.kind == "binary" else "number"), table, item, "")


def _level_key(level: str) -> str | float:
    word = folded(level)
    return YES_NO_OR_DIGIT.get(word, re.sub("[ _-]", "", word))


def _spelled_out(level: str, variable: Variable) -> str | float:
    return _level_key(MEASURES[variable.measure].spelled_out(folded(level)) if variable.measure else "")


def level_name(variable: Variable, level: str) -> str:
    return level_label(level) if variable.measure and variable.levels and level.islower() else level


def _in_levels(column: Column, variable: Variable) -> Column:
    places = {_level_key(level): place for place, level in enumerate(variable.levels)}
    if variable.measure == "diabetes" and "none" in places:
        places.setdefault(0.0, places["none"])
    if variable.measure == "diabetes" and "2" in map(folded, column.values.categories):
        # Beside a 2, a 1 is a type and not a yes.
        places.pop(1.0, None)
    exact = {folded(level): place for place, level in enumerate(variable.levels)}
    found = column.values
    known = [
        exact.get(folded(level), places.get(_level_key(level), places.get(_spelled_out(level, variable), -1)))
        for level in found.categories
    ]
    codes = np.array([*known, -1])[found.codes]
    unseen = np.flatnonzero((codes < 0) & (found.codes >= 0)).tolist()
    named = listed([level_name(variable, level) for level in variable.levels])
    faults = {at: f"{quoted(found[at])} is not one of {named}" for at in unseen}
    values = pd.Categorical.from_codes(codes, pd.Index(variable.levels, dtype="str"))
    return replace(column, variable=variable, values=values, faults=faults)
