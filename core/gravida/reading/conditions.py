"""Conditions on a column, by which women are excluded and new columns are defined."""

from dataclasses import dataclass

from gravida.errors import InputError
from gravida.variables.variable import Variable

COMPARISONS = ("is", "is not", "above", "below", "is missing")


@dataclass(frozen=True)
class Condition:
    column: str
    comparison: str
    """One of COMPARISONS."""
    value: str = ""
    """As the file writes it, in the column's own unit; a date as 2024-01-31."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "value", str(self.value).strip())
        if self.comparison not in COMPARISONS or bool(self.value) == (self.comparison == "is missing"):
            raise InputError(
                'A condition is a column, then "is", "is not", "above" or "below" and a value, '
                'or a column and "is missing".'
            )

    def __str__(self) -> str:
        return f"{self.column} {self.comparison} {self.value}".strip()


@dataclass(frozen=True)
class Definition:
    """A yes-or-no column that is worked out from others."""

    conditions: tuple[Condition, ...]
    any_of: bool = False
    """Whether one condition is enough. Otherwise all must hold."""
    sources: tuple[Variable, ...] = ()
    """Each condition's column in a model's own file. A cohort sets them, so a new file is read alike."""

    def __str__(self) -> str:
        clauses = (f"{c.column} is {c.comparison.removeprefix('is')} {c.value}" for c in self.conditions)
        return (" or " if self.any_of else " and ").join(" ".join(clause.split()) for clause in clauses)
