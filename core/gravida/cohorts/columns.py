"""Which of a table's columns play which part, and who is left out."""

from dataclasses import dataclass, field

from gravida.errors import InputError

COMPARISONS = ("is", "is not", "above", "below", "is missing")
ALL_DIFFERENT = "none"
"""In place of the mother's identifier: every row is a different woman."""


@dataclass(frozen=True)
class Exclusion:
    """Leaves out the women of whom this is known to be true."""

    column: str
    comparison: str
    """One of COMPARISONS."""
    value: str = ""
    """As the file writes it, in the column's own unit; a date as 2024-01-31."""
    as_read: float | None = field(default=None, compare=False)
    """The same limit among the values as read, such as 0 for a parity of 1 that counts this pregnancy.

    A cohort sets it, so that the exclusion means the same for a new woman and in another file.
    """

    def __post_init__(self) -> None:
        object.__setattr__(self, "value", str(self.value).strip())
        if self.comparison not in COMPARISONS or bool(self.value) == (self.comparison == "is missing"):
            raise InputError(
                'An exclusion is a column, then "is", "is not", "above" or "below" and a value, '
                'or a column and "is missing".'
            )

    def __str__(self) -> str:
        text = f"{self.column} {self.comparison} {self.value}".strip()
        from_one = self.as_read is not None and self.value == f"{self.as_read + 1:g}"
        return f"{text}, counting this pregnancy" if from_one else text


@dataclass(frozen=True)
class Columns:
    """The arguments of `make_cohort`, as far as they have been chosen."""

    outcome: str | None = None
    event: str | None = None
    predictors: tuple[str, ...] = ()
    date: str | None = None
    mother: str | None = None
    centre: str | None = None
    exclusions: tuple[Exclusion, ...] = ()
