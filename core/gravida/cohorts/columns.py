"""Which of a table's columns play which part, and who is left out."""

from dataclasses import dataclass, field

from gravida.reading.conditions import Condition

ALL_DIFFERENT = "none"
"""In place of the mother's identifier: every row is a different woman."""


@dataclass(frozen=True)
class Exclusion(Condition):
    """Leaves out the women of whom this is known to be true."""

    as_read: float | None = field(default=None, compare=False)
    """The same limit among the values as read, such as 0 for a parity of 1 that counts this pregnancy.

    A cohort sets it, so that the exclusion means the same for a new woman and in another file.
    """

    def __str__(self) -> str:
        text = super().__str__()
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
