"""CSV that is safe to open in a spreadsheet."""

import re
from functools import cache

import pandas as pd

_FORMULA = re.compile(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d*[.,]?\d+([eE][+-]?\d+)?")
# Where the list separator is a semicolon or a tab, a spreadsheet starts a new cell after one.
_INNER_FORMULA = re.compile(r'([;\t\r\n])(?=[ "]*[=+\-@])')


def as_text(value: object) -> object:
    """An apostrophe before whatever a spreadsheet would run. Numbers, negative ones too, are left alone."""
    if not isinstance(value, str) or _NUMBER.fullmatch(value):
        return value
    text = _INNER_FORMULA.sub(r"\1'", value)
    return f"'{text}" if _FORMULA.match(value) else text


def to_csv(frame: pd.DataFrame) -> str:
    """The frame without its index."""
    safe = frame.set_axis(range(frame.shape[1]), axis="columns")
    # Verdicts and notes repeat down a list, so each is read once.
    escaped = cache(as_text)
    for place in safe.select_dtypes(exclude=["number", "bool", "datetime"]):
        safe[place] = safe[place].map(lambda value: escaped(value) if isinstance(value, str) else value)
    header = [as_text(str(name)) for name in frame.columns]
    return safe.to_csv(index=False, header=header, lineterminator="\n")
