"""Of which women a condition is true."""

import re
from typing import Any

import numpy as np
import pandas as pd

from gravida.arrays import Flags
from gravida.errors import InputError
from gravida.reading.choices import ColumnChoices
from gravida.reading.conditions import Condition
from gravida.reading.notation import YES_NO_OR_DIGIT, amount_of, date_of, find_name, folded
from gravida.variables.variable import Kind, Variable
from gravida.wording import listed, quoted

_WEEKS_AND_DAYS = re.compile(r"(\d+)[.,]([0-6])")
_UNORDERED = ("is", "is not", "is missing")
COMPARISONS_FOR: dict[Kind, tuple[str, ...]] = {
    "number": ("above", "below", *_UNORDERED),
    "date": ("above", "below", *_UNORDERED),
    "binary": _UNORDERED,
    "category": _UNORDERED,
    "text": ("is missing",),
}


def holds(condition: Condition, column: pd.Series, variable: Variable, limit: float | None = None) -> Flags:
    """Where it is known to be true. `limit` is from `limit_as_read`."""
    allowed = COMPARISONS_FOR[variable.kind]
    if condition.comparison not in allowed:
        remedy = f"Use {' or '.join(map(quoted, allowed))}."
        if variable.kind == "text":
            remedy = "It is an identifier or free text. Mark those women in a yes-or-no column, and use that."
        raise InputError(
            f"{quoted(variable.name)} cannot be compared by {quoted(condition.comparison)}. {remedy}"
        )
    if condition.comparison == "is missing":
        return column.isna().to_numpy()
    compare = {"is": column.eq, "is not": column.ne, "above": column.gt, "below": column.lt}
    value = (
        limit if variable.kind == "number" and limit is not None else typed_value(variable, condition.value)
    )
    return (compare[condition.comparison](value) & column.notna()).to_numpy()


def limit_as_read(condition: Condition, variable: Variable, choices: ColumnChoices) -> float | None:
    """A number is read as the column's cells are, so that a new reading moves both alike."""
    if variable.kind != "number" or condition.comparison == "is missing":
        return None
    limit = typed_value(variable, condition.value)
    if condition.comparison == "is" and folded(condition.value) in map(folded, choices.missing):
        raise InputError(
            f"{quoted(condition.value)} in {quoted(variable.name)} is read as missing, so "
            f'{quoted(str(condition))} is true of nobody. Use "is missing" instead.'
        )
    if choices.from_one:
        return limit - 1
    if choices.weeks_and_days and (days := _WEEKS_AND_DAYS.fullmatch(condition.value)):
        return int(days[1]) + int(days[2]) / 7
    return limit


def typed_value(variable: Variable, text: str) -> Any:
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
        raise InputError(f"To compare {quoted(variable.name)}, give {wanted}, and not {quoted(text)}.")
    return value
