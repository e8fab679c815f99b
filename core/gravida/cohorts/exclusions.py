"""Leaving women out, and counting them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from gravida.arrays import Flags
from gravida.cohorts.cohort import Excluded
from gravida.cohorts.columns import Exclusion
from gravida.errors import InputError
from gravida.reading.choices import ColumnChoices
from gravida.reading.columns.comparisons import holds, limit_as_read, typed_value
from gravida.reading.headers import header_words, hinted_measure, read_header
from gravida.reading.notation import number_text
from gravida.reading.table import Table
from gravida.variables.variable import Kind, Variable
from gravida.wording import quoted

_TWINS = re.compile(r"twins?|(twin|multiple|multifetal) (pregnancy|gestation)")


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
        exclusion, choices = stated, table.choices.column(variable.name)
        if stated.as_read is None:
            exclusion = replace(stated, as_read=limit_as_read(stated, variable, choices))
        column = table.values[variable.name]
        fits = holds(exclusion, column, variable, exclusion.as_read)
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
    return holds(step.exclusion, values, step.variable, step.exclusion.as_read)


def stated_as_read(exclusion: Exclusion, variable: Variable, choices: ColumnChoices) -> Exclusion:
    """For an analysis saved by a version in which an exclusion's value was of the column as read."""
    if variable.kind != "number" or not exclusion.value:
        return exclusion
    limit = typed_value(variable, exclusion.value)
    return replace(
        exclusion, value=number_text(limit + 1) if choices.from_one else exclusion.value, as_read=limit
    )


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
