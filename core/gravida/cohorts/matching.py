"""Which column of a new file holds each of a model's, or a guideline's, variables."""

from collections.abc import Sequence

import numpy as np

from gravida.cohorts.measures import MEASURES, Measure, unit_in_words
from gravida.cohorts.questions import Answer, OpenQuestion, Question
from gravida.cohorts.reading.clinical import sole
from gravida.cohorts.reading.columns import Column
from gravida.cohorts.reading.headers import read_header
from gravida.cohorts.reading.notation import find_name
from gravida.cohorts.table import Table
from gravida.cohorts.variables import Variable
from gravida.cohorts.wording import listed, quoted
from gravida.errors import InputError

ENOUGH_TO_JUDGE = 30


def source_name(table: Table, variable: Variable) -> str | None:
    """The table's column from which this variable would be read."""
    source = _source(table, variable)
    return source.variable.name if source else None


def stated_unit(table: Table, column: Column) -> str:
    """Also of a column that was not read as numbers, since most of its cells hold words."""
    name = column.variable.name
    return column.variable.unit or table.choices.column(name).unit or read_header(name).unit


def refuse_lacking(table: Table, names: Sequence[str]) -> None:
    if not names:
        return
    said = (
        table.lacks(names[0])
        if len(names) == 1
        else f"The file has no columns {listed([*map(quoted, names)], 30)}."
    )
    raise InputError(f"{said} Rename or add columns in the file, and give it again. A cell may be blank.")


def sources(table: Table, variables: Sequence[Variable]) -> list[Column]:
    sources = {variable.name: _source(table, variable) for variable in variables}
    refuse_lacking(table, [name for name, source in sources.items() if source is None])
    return list(filter(None, sources.values()))


def _source(table: Table, variable: Variable) -> Column | None:
    """The column of the same name, or else the only one that is the same measure."""
    if name := find_name(variable.name, table.columns):
        return table.columns[name]
    if variable.measure:
        if column := sole(table.columns, variable.measure):
            return column
        measure = MEASURES[variable.measure]
        alike = [
            column
            for name, column in table.columns.items()
            if (chosen := table.choices.column(name).measure) == measure.key
            or (read_header(name).measure is measure and chosen != "")
        ]
        # A header with no unit is enough only where no other unit could pass for this one.
        unmistakable = len(measure.units) == 1 or measure.unit in ("mmHg", "weeks")
        if len(alike) == 1 and (unmistakable or stated_unit(table, alike[0])):
            return alike[0]
        if len(alike) == 1 and _could_hold(alike[0], measure):
            raise OpenQuestion(_which_unit(alike[0], measure))
    return None


def _which_unit(column: Column, measure: Measure) -> Question:
    """The likeliest unit first, and none in which its middle value is impossible."""
    name, units, such_as = column.variable.name, list(measure.units), ""
    if column.variable.kind == "number" and len(known := column.values[~np.isnan(column.values)]):
        middle = float(np.quantile(known, 0.5, method="lower"))
        units, such_as = measure.likely_units(middle) or units, f", with values such as {middle:.4g},"
    answers = [Answer(f"In {unit_in_words(u)}", "measure", f"{measure.key}:{u}", name) for u in units]
    which = f"say which unit it is in: {listed(units)}" if units[1:] else f"confirm that it is in {units[0]}"
    message = f"If {quoted(name)}{such_as} is her {measure.in_sentence}, {which}."
    return Question(
        "measure", name, message, (), (*answers, Answer("It is something else", "measure", "", name))
    )


def _could_hold(column: Column, measure: Measure) -> bool:
    """Not an interval in bands, nor a weight that can only be the baby's. A few rows prove neither."""
    judged = measure.key in ("interval", "weight") and len(column.values) >= ENOUGH_TO_JUDGE
    return column.suggestion is not None or not judged
