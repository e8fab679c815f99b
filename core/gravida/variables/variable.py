"""What a column means. A variable drives both the checks on a file and the form for one woman."""

from dataclasses import dataclass
from math import isnan
from typing import Literal

Kind = Literal["number", "binary", "category", "date", "text"]


@dataclass(frozen=True)
class Variable:
    """A typed column.

    In a frame of values, a number is a float, a binary variable is 0.0 (no) or 1.0 (yes), a category is a
    pandas categorical over `levels`, and a date is a datetime. A gap is NaN or NaT.
    """

    name: str
    kind: Kind
    levels: tuple[str, ...] = ()
    unit: str = ""
    measure: str = ""
    """The known clinical variable that this is, if any; with `unit`, it gives the plausible range."""
    codes: tuple[tuple[str, str], ...] = ()
    """Where its file labelled its values: each code, with the label that was read in its place."""

    @property
    def is_usable(self) -> bool:
        """As an outcome or a predictor."""
        return self.kind not in ("text", "date")

    def written(self, value: float | str) -> str:
        if isinstance(value, str) or isnan(value):
            return value if isinstance(value, str) else ""
        if self.kind == "binary":
            return "yes" if value else "no"
        return f"{round(value, 1 if abs(value) >= 10 else 3):g}"
