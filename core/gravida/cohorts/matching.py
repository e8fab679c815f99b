"""Which column of a new file holds each of a model's, or a guideline's, variables."""

from collections.abc import Collection, Sequence
from difflib import SequenceMatcher

import numpy as np

from gravida.cohorts.measures import MEASURES, Measure, unit_in_words
from gravida.cohorts.questions import Answer, OpenQuestion, Question
from gravida.cohorts.reading.clinical import sole
from gravida.cohorts.reading.columns import Column
from gravida.cohorts.reading.headers import read_header
from gravida.cohorts.reading.notation import find_name, folded
from gravida.cohorts.table import Table
from gravida.cohorts.variables import Variable
from gravida.cohorts.wording import listed, quoted
from gravida.errors import InputError

ENOUGH_TO_JUDGE = 30
MAY_STAND_FOR = {
    "number": ("number",),
    "binary": ("binary", "category"),
    "category": ("category", "binary", "number"),
}


def source_name(table: Table, variable: Variable) -> str | None:
    """The table's column from which this variable would be read."""
    source = _source(table, variable)
    return source.variable.name if source else None


def stated_unit(table: Table, column: Column) -> str:
    """Also of a column that was not read as numbers, since most of its cells hold words."""
    name = column.variable.name
    return column.variable.unit or table.choices.column(name).unit or read_header(name).unit


def sources(table: Table, variables: Sequence[Variable]) -> list[Column]:
    """Asks about the first that is lacking, and names the others."""
    found = {variable: _source(table, variable) for variable in variables}
    columns = list(filter(None, found.values()))
    if not (lacking := [variable for variable, source in found.items() if source is None]):
        return columns
    names = [quoted(variable.name) for variable in lacking]
    said = f"The file has no columns {listed(names, 30)}." if names[1:] else table.lacks(lacking[0].name)
    if answers := stand_ins(table, lacking[0], [column.variable.name for column in columns]):
        message = f"{said} Say which column holds {names[0]}, or add it to the file. A cell may be blank."
        raise OpenQuestion(Question("column", "", message, (), answers))
    raise InputError(f"{said} Rename or add columns in the file, and give it again. A cell may be blank.")


def stand_ins(table: Table, variable: Variable, taken: Collection[str] = ()) -> tuple[Answer, ...]:
    """The free columns that could hold it, those with the likest names first."""
    free = [
        v.name
        for v in table.variables
        if v.kind in MAY_STAND_FOR.get(variable.kind, ())
        and v.name not in taken
        and not table.choices.column(v.name).stands_for
    ]
    free.sort(key=lambda name: -SequenceMatcher(None, folded(name), folded(variable.name)).ratio())
    return tuple(Answer(name, "stands_for", variable.name, name) for name in free)


def _source(table: Table, variable: Variable) -> Column | None:
    """The column said to stand for it, or that of the same name, or the only one that is the same measure."""
    if column := _stand_in(table, variable):
        return column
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
        if len(alike) == 1 and (_has_one_unit(measure) or stated_unit(table, alike[0])):
            return alike[0]
        if len(alike) == 1 and _could_hold(alike[0], measure):
            raise OpenQuestion(_which_unit(alike[0], measure))
    return None


def _stand_in(table: Table, variable: Variable) -> Column | None:
    for name, chosen in table.choices.columns.items():
        if chosen.stands_for == variable.name and (found := find_name(name, table.columns)):
            column, measure = table.columns[found], MEASURES.get(variable.measure)
            if measure and not (_has_one_unit(measure) or stated_unit(table, column)):
                raise OpenQuestion(_which_unit(column, measure))
            return column
    return None


def _has_one_unit(measure: Measure) -> bool:
    """A header with no unit is enough only where no other unit could pass for this one."""
    return len(measure.units) == 1 or measure.unit in ("mmHg", "weeks")


def _which_unit(column: Column, measure: Measure) -> Question:
    """The likeliest unit first, and none in which its middle value is impossible."""
    name, units, such_as = column.variable.name, list(measure.units), ""
    if column.variable.kind == "number" and len(known := column.values[~np.isnan(column.values)]):
        middle = float(np.quantile(known, 0.5, method="lower"))
        units, such_as = measure.likely_units(middle) or units, f", with values such as {middle:.4g},"
    answers = [Answer(f"In {unit_in_words(u)}", "measure", f"{measure.key}:{u}", name) for u in units]
    named = [*map(unit_in_words, units)]
    which = f"say which unit it is in: {listed(named)}" if named[1:] else f"confirm that it is in {named[0]}"
    message = f"If {quoted(name)}{such_as} is her {measure.in_sentence}, {which}."
    return Question(
        "measure", name, message, (), (*answers, Answer("It is something else", "measure", "", name))
    )


def _could_hold(column: Column, measure: Measure) -> bool:
    """Not an interval in bands, nor a weight that can only be the baby's. A few rows prove neither."""
    judged = measure.key in ("interval", "weight") and len(column.values) >= ENOUGH_TO_JUDGE
    return column.suggestion is not None or not judged
