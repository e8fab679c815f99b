"""Leaving women out, and counting them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from gravida.arrays import Flags
from gravida.cohorts.cohort import Excluded
from gravida.cohorts.columns import Exclusion
from gravida.errors import InputError
from gravida.reading.choices import ColumnChoices
from gravida.reading.headers import header_words, hinted_measure, read_header
from gravida.reading.notation import YES_NO_OR_DIGIT, amount_of, date_of, find_name, folded, number_text
from gravida.reading.table import Table
from gravida.variables.variable import Kind, Variable
from gravida.wording import listed, quoted

_TWINS = re.compile(r"twins?|(twin|multiple|multifetal) (pregnancy|gestation)")
_WEEKS_AND_DAYS = re.compile(r"(\d+)[.,]([0-6])")
_UNORDERED = ("is", "is not", "is missing")
COMPARISONS_FOR: dict[Kind, tuple[str, ...]] = {
    "number": ("above", "below", *_UNORDERED),
    "date": ("above", "below", *_UNORDERED),
    "binary": _UNORDERED,
    "category": _UNORDERED,
    "text": ("is missing",),
}


@dataclass(frozen=True)
class _Usual:
    label: str
    kind: Kind = "binary"
    comparison: str = "is"
    value: str = "yes"


USUAL = {
    "chronic_hypertension": _Usual("No chronic hypertension"),
    "fetuses": _Usual("Singletons only", "number", "above", "1"),
    "diabetes": _Usual("No diabetes before pregnancy"),
}


@dataclass(frozen=True, eq=False)
class Eligible:
    table: Table
    excluded: tuple[Excluded, ...]


def exclude(table: Table, exclusions: Sequence[Exclusion]) -> Eligible:
    """In order, so that a woman is counted under the first exclusion that fits her."""
    counted = []
    for stated in exclusions:
        variable = table.settled(stated.column)
        exclusion = _with_limit_as_read(stated, variable, table.choices.column(variable.name))
        column = table.values[variable.name]
        fits = _fits(column, variable, exclusion)
        if fits.all():
            raise InputError(f"Excluding {quoted(str(exclusion))} leaves no women. Remove or change it.")
        unknown = int(column[~fits].isna().sum())
        checkable = variable.is_usable and exclusion.comparison != "is missing"
        named = replace(exclusion, column=variable.name)
        # So that the clinic form, which asks these of everyone, can turn away a woman like those left out.
        if (key := _likely_measure(table, variable)) in USUAL and variable.kind == USUAL[key].kind:
            variable = replace(variable, measure=key)
        counted.append(Excluded(named, int(fits.sum()), unknown, variable if checkable else None))
        table = table.take(~fits)
    return Eligible(table, tuple(counted))


def would_leave_out(step: Excluded, values: pd.Series) -> Flags:
    """Which new women, by these values of the step's variable, as read."""
    assert step.variable is not None
    return _fits(values, step.variable, step.exclusion)


def stated_as_read(exclusion: Exclusion, variable: Variable, choices: ColumnChoices) -> Exclusion:
    """For an analysis saved by a version in which an exclusion's value was of the column as read."""
    if variable.kind != "number" or not exclusion.value:
        return exclusion
    limit = _value(variable, exclusion.value)
    return replace(
        exclusion, value=number_text(limit + 1) if choices.from_one else exclusion.value, as_read=limit
    )


def _with_limit_as_read(exclusion: Exclusion, variable: Variable, choices: ColumnChoices) -> Exclusion:
    """Its value is read as the column's cells are, so that a new reading moves both alike."""
    if variable.kind != "number" or exclusion.comparison == "is missing" or exclusion.as_read is not None:
        return exclusion
    limit = _value(variable, exclusion.value)
    if exclusion.comparison == "is" and folded(exclusion.value) in map(folded, choices.missing):
        raise InputError(
            f"{quoted(exclusion.value)} in {quoted(variable.name)} is read as missing, so "
            f'{quoted(str(exclusion))} would leave out nobody. Exclude by "is missing" instead.'
        )
    if choices.from_one:
        limit -= 1
    elif choices.weeks_and_days and (days := _WEEKS_AND_DAYS.fullmatch(exclusion.value)):
        limit = int(days[1]) + int(days[2]) / 7
    return replace(exclusion, as_read=limit)


def usual_exclusions(table: Table) -> dict[str, Exclusion]:
    """Those that studies commonly make, by name, where the table seems to have a column for them."""
    usual: dict[str, Exclusion] = {}
    for variable in table.variables:
        if (rule := USUAL.get(_likely_measure(table, variable))) and variable.kind == rule.kind:
            usual.setdefault(rule.label, Exclusion(variable.name, rule.comparison, rule.value))
        elif variable.kind == "binary" and _TWINS.fullmatch(header_words(variable.name)):
            usual.setdefault(USUAL["fetuses"].label, Exclusion(variable.name, "is", "yes"))
    return usual


def _likely_measure(table: Table, variable: Variable) -> str:
    likely = read_header(variable.name).measure or hinted_measure(variable.name)
    unsettled = table.choices.column(variable.name).measure is None
    return variable.measure or (likely.key if likely and unsettled else "")


def _fits(column: pd.Series, variable: Variable, exclusion: Exclusion) -> Flags:
    allowed = COMPARISONS_FOR[variable.kind]
    if exclusion.comparison not in allowed:
        raise InputError(
            f"{quoted(variable.name)} cannot be compared by {quoted(exclusion.comparison)}. "
            f"Use {' or '.join(map(quoted, allowed))}."
        )
    if exclusion.comparison == "is missing":
        return column.isna().to_numpy()
    compare = {"is": column.eq, "is not": column.ne, "above": column.gt, "below": column.lt}
    as_read = exclusion.as_read if variable.kind == "number" else None
    limit = _value(variable, exclusion.value) if as_read is None else as_read
    return (compare[exclusion.comparison](limit) & column.notna()).to_numpy()


def _value(variable: Variable, text: str) -> Any:
    word = folded(text)
    value: Any
    if variable.kind == "category":
        value, wanted = find_name(text, variable.levels), f"one of {listed([*map(quoted, variable.levels)])}"
    elif variable.kind == "binary":
        value, wanted = (YES_NO_OR_DIGIT | {"f": 0.0, "t": 1.0}).get(word), "yes or no"
    elif variable.kind == "date":
        days = {date_of(word, first) for first in (True, False)} - {None}
        value, wanted = np.datetime64(days.pop()) if len(days) == 1 else None, "a date such as 2024-01-31"
    else:
        amount, wanted = amount_of(word), "a plain number, in the column's own unit"
        value = None
        if amount and amount.unit in ("", variable.unit):
            value = amount.comma if amount.point is None else amount.point
            value = None if "," in word and amount.comma not in (None, value) else value
    if value is None:
        raise InputError(f"To exclude by {quoted(variable.name)}, give {wanted}, and not {quoted(text)}.")
    return value
