"""Which of a table's columns play which part."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gravida.cohorts.cohort import Cohort
    from gravida.cohorts.table import Table


@dataclass(frozen=True)
class Columns:
    """The arguments of `make_cohort`, as far as they have been chosen."""

    outcome: str | None = None
    event: str | None = None
    predictors: tuple[str, ...] = ()
    date: str | None = None
    mother: str | None = None

    def cohort(self, table: Table) -> Cohort:
        # Imported here, so that the dashboard's first page paints without pandas.
        from gravida.cohorts.building import make_cohort

        return make_cohort(table, **vars(self) | {"predictors": self.predictors or None})
