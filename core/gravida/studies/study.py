"""What a study is, and what it gives. The runner, the page and the command know nothing more of one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Literal

import pandas as pd

from gravida.arrays import Floats, Ints
from gravida.cohorts.building import cohort_of, make_cohort
from gravida.cohorts.cohort import Cohort
from gravida.cohorts.columns import Columns
from gravida.errors import InputError
from gravida.models.recipe import Recipe
from gravida.models.training import require_feasible
from gravida.progress import Progress
from gravida.reading.notation import find_name
from gravida.reading.table import Table

# One for a test and one for each of ten folds, with a few to spare.
LEAST_EVENTS = 15

Measures = Mapping[str, Mapping[str, float]]
"""For each model, its figures by name: `auroc`, `sensitivity` and so on."""


@dataclass(frozen=True)
class Chart:
    """How to draw an exhibit's table, by the names of its columns."""

    kind: Literal["line", "dot"]
    """Dots lie in rows, and `x` names each row."""
    x: str
    y: str
    by: str | None = None
    """A line, or a colour of dots, for each value of this column."""
    between: tuple[str, str] | None = None
    """The columns with the two ends of each value's whisker."""
    log_x: bool = False
    beside: str | None = None
    """A second column on the same scale as `y`, drawn thin."""


@dataclass(frozen=True, eq=False)
class Exhibit:
    """A table or figure of the paper, with our numbers. A column of the paper's own says "Published"."""

    title: str
    note: str
    table: pd.DataFrame
    chart: Chart | None = None


@dataclass(frozen=True, eq=False)
class RawOutputs:
    """A model's outputs for women whose outcome is known. They are not risks."""

    outcome: Floats
    output: Floats
    mothers: Ints | None = None


@dataclass(frozen=True, eq=False)
class Results:
    headline: str
    models: Measures
    exhibits: tuple[Exhibit, ...]
    raw_outputs: RawOutputs | None = None


@dataclass(frozen=True, eq=False)
class Run:
    cohort: Cohort
    table: Table
    """For columns beside the predictors. `cohort.values.index` names the cohort's rows in it."""
    repeats: int
    full: bool
    """Whether the paper's full size was asked for."""
    seed: int
    progress: Progress


@dataclass(frozen=True)
class Study:
    name: str
    title: str
    citation: str
    question: str
    method: tuple[str, ...]
    """The paper's, in a few short steps."""
    repeats_of: str
    """What is repeated, in the plural, to follow "the number of": "splits"."""
    quick_repeats: int
    full_repeats: int
    published: Measures
    differences: tuple[str, ...]
    """What we do otherwise than the paper, and what we chose where it is silent."""
    papers_cohort: Callable[[Table], Cohort]
    """From a table with the paper's own columns, or the simulated cohort's."""
    protocol: Callable[[Run], Results]
    compared: tuple[str, ...] = ("auroc",)
    """The measures that are drawn beside the paper's: the first for every model, and the rest where given."""
    also_at_full_size: str = ""
    """What else than the repeats is larger, to follow "Full size has"."""

    def cohort(self, table: Table, columns: Columns | None) -> Cohort:
        """`columns` may name the mother alone, and leave the rest to the paper."""
        if columns and columns != Columns(mother=columns.mother):
            return cohort_of(table, columns)
        cohort = self.papers_cohort(table)
        if not (columns and columns.mother):
            return cohort
        named = make_cohort(table, cohort.outcome_name, None, cohort.event, mother=columns.mother)
        rows = table.values.index.get_indexer(cohort.values.index)
        cohort = cohort.only(v.name for v in cohort.variables if not find_name(columns.mother, [v.name]))
        return replace(cohort, mothers=named.take(rows).mothers, mothers_sign="")


def why_left_out(kind: str, cohort: Cohort) -> str:
    """Why this kind of model cannot be fitted to the cohort. Empty if it can."""
    try:
        require_feasible(cohort, Recipe(kind))
    except InputError as reason:
        return str(reason).removesuffix(" Choose another model.")
    return ""
