"""A fitted model's variables for new women: from their own columns, or worked out from others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from gravida.arrays import Flags, Floats
from gravida.clinical.alerts import is_late
from gravida.clinical.visits import Visits
from gravida.cohorts.cohort import Excluded
from gravida.cohorts.exclusions import would_leave_out
from gravida.matching.columns import DATED_BY, Matching
from gravida.matching.doubts import doubt_about
from gravida.matching.match import Match
from gravida.matching.vital_signs import PRESSURE
from gravida.notes import Notes
from gravida.reading.choices import ReadingChoices
from gravida.reading.columns.column import Column
from gravida.reading.columns.derived import check_pressures, inherited_faults
from gravida.variables.known import MEASURES
from gravida.variables.variable import Variable
from gravida.wording import quoted

# One woman is not asked such a question. She gets a note instead.
IN_DOUBT = {
    "model_unit": "has a unit, and the model's own unit is not known; give the number alone",
    "codes": "meant no in the model's own file; give yes or no",
}
# Today's measure, for each that is of before pregnancy.
TODAYS = {measure.stand_in: key for key, measure in MEASURES.items() if measure.stand_in}


@dataclass(frozen=True, eq=False)
class Women:
    values: pd.DataFrame
    """A column for each variable. A value that cannot be read is a gap here."""
    unreadable: Notes


def read_women(matching: Matching, visits: Visits, variables: Sequence[Variable]) -> Women:
    index, values, notes = matching.table.values.index, {}, Notes(len(visits))
    columns = {variable.name: _column(matching, matching.own[variable], visits) for variable in variables}
    for name, column in check_pressures(columns, index.to_numpy(), ReadingChoices()).items():
        values[name] = column.values.copy()
        values[name][list(column.faults)] = None
        notes += Notes.unreadable(len(index), name, column.faults)
    return Women(pd.DataFrame(values, index), notes)


def stand_ins(matching: Matching, visits: Visits, variables: Sequence[Variable]) -> dict[str, Floats]:
    """Early in pregnancy, today's weight says far more of that before it than the cohort's average does.

    Not where the table has the earlier one, nor for a model that weighs both, which would see no gain.
    """
    if {variable.measure for variable in variables} & {*TODAYS.values()}:
        return {}
    found = {}
    for variable in variables:
        match, key = matching.own[variable], TODAYS.get(variable.measure)
        if key and variable.kind == "number" and not (match.column or match.follows_from):
            measure = MEASURES[key]
            hers = measure.convert(visits[key], measure.unit, variable.unit or measure.unit)
            found[variable.name] = np.where(is_late(visits), np.nan, hers)
    return found


def left_out(matching: Matching, visits: Visits, step: Excluded) -> tuple[Flags, Flags]:
    """The women whom an exclusion fits, and those of whom the table does not say."""
    if (variable := step.variable) is None:
        return np.zeros(len(visits), bool), np.ones(len(visits), bool)
    women = read_women(matching, visits, [variable])
    values = women.values[variable.name]
    # A level that the cohort never had is not the one that it kept.
    other = women.unreadable.noted & (variable.kind == "category" and step.exclusion.comparison == "is not")
    return would_leave_out(step, values) | other, values.isna().to_numpy() & ~other


def _column(matching: Matching, match: Match, visits: Visits) -> Column:
    variable, key = match.variable, match.variable.measure
    column = _as_read(match) if match.is_readable else _blank(variable, len(visits))
    known = matching.known.get(key)
    is_same_column = match.follows_from or not known or known.column == match.column
    if key and variable.kind != "category" and is_same_column:
        # As the guidelines take it: no previous birth means no previous pre-eclampsia.
        measure = MEASURES[key]
        follows = measure.convert(visits[key], measure.unit, variable.unit or measure.unit)
        column = replace(column, values=np.where(np.isnan(column.values), follows, column.values))
        if key in PRESSURE and visits.calendar:
            # In clinic, the mean of her readings.
            unread = {at: why for at, why in column.faults.items() if np.isnan(follows[at])}
            column = replace(
                column, values=np.where(np.isnan(follows), column.values, follows), faults=unread
            )
    faults = inherited_faults({part: visits.faults.get(part, {}) for part in match.follows_from})
    if key in DATED_BY:
        # One date that cannot be used does not matter if another has dated her.
        faults = {at: why for at, why in faults.items() if np.isnan(column.values[at])}
    return replace(column, faults=column.faults | faults)


def _as_read(match: Match) -> Column:
    question = doubt_about(match) if len(match.table) == 1 else None
    if question and question.code in IN_DOUBT:
        return replace(match.read, faults={0: f"{quoted(match.cells[0].as_py())} {IN_DOUBT[question.code]}"})
    return match.read


def _blank(variable: Variable, women: int) -> Column:
    if variable.kind == "category":
        levels = pd.Index(variable.levels, dtype="str")
        return Column(variable, None, pd.Categorical.from_codes(np.full(women, -1), levels))
    return Column(variable, None, np.full(women, np.nan))
