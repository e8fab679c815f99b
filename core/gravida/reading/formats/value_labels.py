"""Whether the value labels of an SPSS or Stata column name its categories, or only annotate its numbers."""

import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

from gravida.reading.notation import GAPS, folded

_NO_ANSWER = re.compile(r"unknown|missing|refus|declin|n.t know|\bnot \w+(ed|wn|ne|en|ble)\b|no answer")


def names_categories(column: pd.Series, labels: Mapping[Any, str]) -> bool:
    """Labels on the ends of a scale do not, nor does one on 0. A stray code with no label changes nothing."""
    values = column.dropna()
    bare = values[~values.isin(list(labels))]
    if bare.empty or not isinstance(bare.iloc[0], int | float):
        return True
    on_a_scale = bare.between(min(labels), max(labels)).sum() > len(values) / 10
    return len(labels) > bare.nunique() and not on_a_scale


def doubtful_codes(column: pd.Series, labels: Mapping[Any, str]) -> list[Any]:
    """Among measurements, the labelled values that may be no measurement, such as 0 for "Not weighed"."""
    bare = column[~column.isin(list(labels))].dropna()
    low, high = bare.min(), bare.max()
    margin = max(1, (high - low) / 3)
    return [
        code
        for code, label in labels.items()
        if not low - margin <= code <= high + margin
        or code < 0 <= low
        or folded(label) in GAPS
        or _NO_ANSWER.search(folded(label))
    ]
