"""New women, from a clinic list or a form, typed as a model's variables are."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from gravida.arrays import Flags, Ints
from gravida.cohorts.choices import ColumnChoices, ReadingChoices
from gravida.cohorts.matching import sources, stated_unit
from gravida.cohorts.measures import MEASURES, SYSTOLIC_OF, WEIGHT_OF, level_label
from gravida.cohorts.questions import OpenQuestion
from gravida.cohorts.reading.clinical import check_pressures, derive_bmi, sole
from gravida.cohorts.reading.columns import Column, read_column
from gravida.cohorts.reading.grid import TEXT
from gravida.cohorts.reading.headers import read_header
from gravida.cohorts.reading.notation import YES_NO_OR_DIGIT, find_name, folded
from gravida.cohorts.reading.numbers import Conventions
from gravida.cohorts.reading.sources import cell_text
from gravida.cohorts.reading.sums import add_up
from gravida.cohorts.table import Table
from gravida.cohorts.variables import Variable
from gravida.cohorts.wording import listed, quoted
from gravida.errors import InputError

NOT_YET = ("unknown", "not known", "not done", "not taken", "awaited", "pending", "declined", "dna", "?")


@dataclass(frozen=True, eq=False)
class Women:
    values: pd.DataFrame
    """A column for each variable. A value with a problem is a gap here, so check `usable` before scoring."""
    problems: tuple[str, ...]
    """For each woman, why she cannot be scored, or ""."""
    faults: pd.DataFrame
    """The same problems, shaped like `values`, to show beside a form's fields."""

    def __len__(self) -> int:
        return len(self.values)

    @property
    def usable(self) -> Flags:
        return np.array([not problem for problem in self.problems], bool)


def read_women(table: Table, variables: Sequence[Variable]) -> Women:
    rows = table.values.index.to_numpy()
    columns = {}
    for question in table.questions:
        if not question.column:
            raise OpenQuestion(question)
    for variable, source in zip(variables, sources(table, variables), strict=True):
        if variable.measure and source.suggestion and source.suggestion.code == "from_one":
            raise OpenQuestion(source.suggestion)
        columns[variable.name] = _read_from(table, source, variable)
    return _gather(columns, rows)


def _read_from(table: Table, source: Column, variable: Variable) -> Column:
    name, rows = source.variable.name, table.values.index.to_numpy()
    if source.cells is not None:
        unit = stated_unit(table, source) or variable.unit
        return _read_as(variable, source.cells, rows, unit, table.choices.column(name), table.conventions)
    if items := table.choices.sums.get(name):
        return add_up(variable.name, [_read_item(table, item, rows) for item in items])
    # The table's own BMI waits on questions that a new woman's "150 lb" does not raise.
    parts = filter(None, (sole(table.columns, key) for key in ("height", WEIGHT_OF[source.variable.measure])))
    return derive_bmi({p.variable.name: _read_from(table, p, p.variable) for p in parts})[name]


def read_woman(answers: Mapping[str, object], variables: Sequence[Variable]) -> Women:
    """One woman, by variable name. Text may carry a unit ("150 lb"); blank, None or absent is a gap."""
    names = [variable.name for variable in variables]
    given = {find_name(name, names) or name: value for name, value in answers.items()}
    strangers = [quoted(name) for name in given if name not in names]
    if strangers and (absent := [quoted(name) for name in names if name not in given]):
        raise InputError(f"There is no variable {listed(strangers)}. Still to give: {listed(absent)}.")
    rows, columns = np.array([1]), {}
    for variable in variables:
        value = given.get(variable.name)
        choices = ColumnChoices(weeks_and_days=None if isinstance(value, str) else False)
        cells = pa.array([cell_text(value)], TEXT)
        columns[variable.name] = _read_as(variable, cells, rows, variable.unit, choices, Conventions())
    return _gather(columns, rows)


def _read_item(table: Table, name: str, rows: Ints) -> Column:
    """One of a sum's items, read afresh so that an answer that is no score stops that woman alone."""
    item = table.columns[table.variable(name).name]
    variable = Variable(name, "binary" if item.variable.kind == "binary" else "number")
    return _read_as(variable, item.cells, rows, "", table.choices.column(name), table.conventions)


def _read_as(
    variable: Variable,
    cells: pa.Array,
    rows: Ints,
    unit: str,
    choices: ColumnChoices,
    conventions: Conventions,
) -> Column:
    # Rules that blank doubtful cells suit a cohort. A woman to be scored gets a note instead.
    choices = replace(
        choices,
        kind=variable.kind,
        measure=variable.measure,
        unit=unit or None,
        stray_text=None,
        impossible="keep" if choices.impossible == "keep" else None,
        genuine=(*choices.genuine, *variable.levels),
    )
    levels = set(map(folded, variable.levels))
    choices = replace(choices, missing=(*choices.missing, *(word for word in NOT_YET if word not in levels)))
    column = read_column(variable.name, cells, rows, choices, conventions)
    if variable.kind == "category":
        return _in_levels(column, variable)
    values, faults, read = column.values, column.faults, column.variable.unit
    if variable.kind == "number" and variable.unit and read != variable.unit:
        measure = MEASURES.get(variable.measure)
        if not measure or read not in measure.units:
            raise InputError(f"{quoted(variable.name)} is in {read}, and is needed in {variable.unit}.")
        values = measure.convert(values, read, variable.unit)
    elif (
        variable.kind == "number" and not unit and read not in ("", "weeks", read_header(variable.name).unit)
    ):
        fault = "has a unit, and the model's own unit is not known; give the number alone"
        faults = {
            int(at): f"{quoted(cells[at].as_py())} {fault}" for at in np.flatnonzero(~np.isnan(values))
        } | faults
    return replace(column, variable=variable, values=values, faults=faults)


def _level_key(level: str) -> str | float:
    word = folded(level)
    return YES_NO_OR_DIGIT.get(word, re.sub("[ _-]", "", word))


def _spelled_out(level: str, variable: Variable) -> str | float:
    return _level_key(MEASURES[variable.measure].spelled_out(folded(level)) if variable.measure else "")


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
    named = listed(
        [level_label(level) if variable.measure and level.islower() else level for level in variable.levels]
    )
    faults = {at: f"{quoted(found[at])} is not one of {named}" for at in unseen}
    values = pd.Categorical.from_codes(codes, pd.Index(variable.levels, dtype="str"))
    return replace(column, variable=variable, values=values, faults=faults)


def _gather(columns: dict[str, Column], rows: Ints) -> Women:
    index = pd.Index(rows, name="row")
    values, faults = {}, np.full((len(rows), len(columns)), "", object)
    problems = [""] * len(rows)
    for place, (name, column) in enumerate(check_pressures(columns, rows, ReadingChoices()).items()):
        values[name] = column.values.copy()
        values[name][list(column.faults)] = None
        for at, fault in column.faults.items():
            faults[at, place] = fault
            # A column that is worked out repeats the fault of another, as a swapped pressure does.
            swapped = column.variable.measure in SYSTOLIC_OF and fault in problems[at]
            if not (swapped or (column.cells is None and problems[at])):
                problems[at] = f"{problems[at]} {name}: {fault}.".lstrip()
    return Women(
        pd.DataFrame(values, index), tuple(problems), pd.DataFrame(faults, index, list(columns), object)
    )
