"""From a table to a cohort: which column is the outcome, and which may predict it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from gravida.arrays import Floats
from gravida.cohorts.cohort import NO_PREDICTORS, Cohort
from gravida.cohorts.columns import ALL_DIFFERENT, Columns, Exclusion
from gravida.cohorts.exclusions import exclude
from gravida.cohorts.mothers.grouping import Mothers, found_mothers, named_mothers
from gravida.errors import InputError
from gravida.reading.columns.derived import pressure_halves
from gravida.reading.formats.sources import cell_text
from gravida.reading.notation import YES_NO_OR_DIGIT, find_name, folded, number_text
from gravida.reading.questions import Answer, OpenQuestion, Question
from gravida.reading.table import Table
from gravida.variables.variable import Variable
from gravida.wording import in_rows, listed, quoted


@dataclass(frozen=True, eq=False)
class Outcome:
    name: str
    values: Floats
    """1 affected, 0 unaffected, NaN unknown."""
    event: str
    """How the file spells an affected woman's outcome."""


def make_cohort(
    table: Table,
    outcome: str,
    predictors: Sequence[str] | None,
    event: str | None = None,
    date: str | None = None,
    mother: str | None = None,
    centre: str | None = None,
    exclusions: Sequence[Exclusion] = (),
) -> Cohort:
    """With `predictors=None`, the cohort serves only to evaluate risks that the file already holds."""
    eligible = exclude(table, exclusions)
    whole, table = table, eligible.table
    result = read_outcome(table, outcome, event)
    if predictors is not None and not predictors:
        raise InputError(NO_PREDICTORS)
    names = [column for name in predictors or () for column in _or_its_halves(table, name)]
    variables = tuple(dict.fromkeys(_predictor(table, name, result.name) for name in names))
    values = table.values[[variable.name for variable in variables]]
    if not mother:
        mothers = found_mothers(whole, values, result.values, table.variable(centre).name if centre else "")
    elif folded(mother) == ALL_DIFFERENT and not find_name(mother, table.columns):
        mothers = Mothers()
    elif table.variable(mother) in variables:
        raise InputError(f"{quoted(mother)} identifies the mother, so it cannot also be a predictor.")
    else:
        mothers = named_mothers(table, mother, values, result.values)
    return Cohort(
        name=table.name,
        variables=variables,
        values=values,
        outcome_name=result.name,
        event=result.event,
        outcome=result.values,
        dates=_years(table, date) if date else None,
        mothers=mothers.codes,
        simulated=table.simulated,
        centres=_classes(table, table.settled(centre), "the centre") if centre else None,
        excluded=eligible.excluded,
        outcome_label=(table.choices.column(result.name).label or "").strip(),
        choices=whole.choices_for_a_model,
        mothers_sign=mothers.sign,
        named=Columns(date=date, mother=mother, centre=centre),
    )


def cohort_of(table: Table, columns: Columns) -> Cohort:
    chosen: dict[str, Any] = {**vars(columns), "predictors": columns.predictors or None}
    return make_cohort(table, **chosen)


def outcome_values(table: Table, column: str) -> tuple[str, ...]:
    """The values that could be the event. For a yes-or-no column, no comes first."""
    return tuple(_classes(table, table.variable(column)).categories)


def read_outcome(table: Table, outcome: str, event: str | None = None) -> Outcome:
    variable = table.settled(outcome)
    name, classes = variable.name, _classes(table, variable)
    levels = list(classes.categories)
    shown = listed([quoted(level) for level in levels])
    if len(levels) < 2:
        held = f"only one value, {shown}" if levels else "no values"
        raise InputError(f"The outcome {quoted(name)} has {held}. It needs affected and unaffected women.")
    event = table.choices.column(name).event if event is None else str(event)
    chosen = _level(event, levels, variable) if event else levels[1] if variable.kind == "binary" else None
    if len(levels) > 2:
        raise _third_value(table, name, classes, chosen)
    if chosen is None:
        problem = f"has no value {quoted(event)}" if event else "does not say which value is the event"
        message = f"The outcome {quoted(name)} {problem}. Say which of {shown} marks an affected woman."
        answers = tuple(Answer(f"{level} is affected", "event", level, name) for level in levels)
        raise OpenQuestion(Question("event", name, message, (), answers))
    return Outcome(name, np.where(classes.codes < 0, np.nan, classes.codes == levels.index(chosen)), chosen)


def _classes(table: Table, variable: Variable, role: str = "the outcome") -> pd.Categorical:
    _check_usable(table, variable, role)
    classes = pd.Categorical(table.values[variable.name])
    if variable.kind == "binary":
        return classes.rename_categories(lambda value: table.columns[variable.name].spellings[int(value)])
    return classes.rename_categories(cell_text) if variable.kind == "number" else classes


def _level(event: str, levels: list[str], variable: Variable) -> str | None:
    word = folded(event)
    if word.replace(".", "", 1).isdecimal():
        word = number_text(float(word))
    if variable.kind == "binary" and (answer := YES_NO_OR_DIGIT.get(word)) is not None:
        return levels[int(answer)]
    return next((level for level in levels if folded(level) == word), None)


def _third_value(table: Table, name: str, classes: pd.Categorical, event: str | None) -> InputError:
    counts = classes.value_counts().sort_values(ascending=False, kind="stable")
    problem = (
        f"The outcome {quoted(name)} has {len(counts):,} values ({listed([*map(quoted, counts.index)])})"
    )
    if len(counts) > 10:
        return InputError(f"{problem}. Choose a column with two: affected and unaffected.")
    *_, rarest = (level for level in counts.index if level != event)
    rows = tuple(table.values.index[classes == rarest].tolist())
    answers = [
        Answer(f"{level} is unknown", "missing", (level,), name)
        for level in counts.index[::-1]
        if level != event
    ]
    answers += [
        Answer(f"Count {rarest} as {level}", "replacements", ((rarest, level),), name)
        for level in counts.index
        if level != rarest
    ]
    message = f"{problem}, and needs two. Say what {quoted(rarest)} in {in_rows(rows)} means."
    return OpenQuestion(Question("third_outcome", name, message, rows, tuple(answers)))


def _identifier(name: str, consequence: str) -> OpenQuestion:
    message = f"{quoted(name)} looks like an identifier, so {consequence}."
    answer = Answer("It identifies nobody", "identifier", False, name)
    return OpenQuestion(Question("identifier", name, message, (), (answer,)))


def _check_usable(table: Table, variable: Variable, role: str) -> None:
    if variable.name in table.identifiers:
        raise _identifier(variable.name, f"it cannot be {role}")
    if not variable.is_usable:
        held = "dates" if variable.kind == "date" else "free text"
        raise InputError(
            f"{quoted(variable.name)} holds {held}, so it cannot be {role}. Choose another column."
        )


def _or_its_halves(table: Table, name: str) -> list[str]:
    """A column of readings such as 120/80 stands for both of its pressures."""
    variable = table.variable(name)
    halves = pressure_halves(variable.name)
    return halves if variable.kind == "text" and set(halves) <= set(table.columns) else [name]


def _predictor(table: Table, name: str, outcome: str) -> Variable:
    variable = table.variable(name)
    name = variable.name
    if name == outcome:
        raise InputError(f"{quoted(name)} is the outcome, so it cannot also be a predictor.")
    if shared := sorted(table.origins(name) & table.origins(outcome)):
        why = (
            f"{quoted(outcome)} is defined from it"
            if name in shared
            else f"both come from {quoted(shared[0])}"
        )
        raise InputError(
            f"{quoted(name)} would give the outcome away, since {why}. Leave it out of the predictors."
        )
    _check_usable(table, variable, "a predictor")
    table.settled_predictor(name)
    if table.values[name].isna().all():
        raise InputError(f"{quoted(name)} is empty, so it cannot be a predictor. Leave it out.")
    return variable


def _years(table: Table, name: str) -> Floats:
    variable = table.settled(name)
    column = table.values[variable.name]
    if variable.kind == "date":
        return (column.dt.year + (column.dt.day_of_year - 1) / (365 + column.dt.is_leap_year)).to_numpy(float)
    if variable.kind == "number" and column.count() and column.dropna().between(1900, 2200).all():
        return column.to_numpy(float)
    name = variable.name
    if name in table.identifiers:
        raise _identifier(name, "it cannot place the women in time")
    message = f"{quoted(name)} holds no dates or years, so it cannot place the women in time."
    raise OpenQuestion(
        Question("kind", name, message, (), (Answer("Read it as dates", "kind", "date", name),))
    )
