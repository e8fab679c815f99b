"""The women that a model learns from."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from gravida.arrays import Flags, Floats, Ints
from gravida.cohorts.columns import Columns, Exclusion
from gravida.metrics.sample_size import SampleSize, minimum_sample_size
from gravida.reading.choices import ReadingChoices
from gravida.variables.variable import Variable

# Fewer than this may be recognised by what is said of them.
FEW_WOMEN = 5
NO_PREDICTORS = "There are no predictors. Choose at least one column to predict the outcome from."


@dataclass(frozen=True)
class Excluded:
    exclusion: Exclusion
    women: int
    unknown: int
    """The women who stayed because their value is not known."""
    variable: Variable | None = None
    """Its column, where a new woman can be checked against it."""

    @property
    def may_name_a_woman(self) -> bool:
        """A record number can pass for a measurement or a category, but it fits very few women."""
        column = self.variable
        is_unknown = column is None or (column.kind != "binary" and not column.measure)
        return self.exclusion.comparison == "is" and is_unknown and self.women < FEW_WOMEN

    @property
    def quotable(self) -> Exclusion:
        """For whatever others will read."""
        return (
            replace(self.exclusion, value="(a value withheld)") if self.may_name_a_woman else self.exclusion
        )


@dataclass(frozen=True, eq=False)
class Cohort:
    """Predictors and an outcome, a row a woman. It holds no identifier."""

    name: str
    variables: tuple[Variable, ...]
    values: pd.DataFrame
    """A column for each of `variables`, in that order, indexed by the row's number in the file."""
    outcome_name: str
    event: str
    """How the file spells an affected woman's outcome."""
    outcome: Floats
    """1 affected, 0 unaffected, NaN unknown."""
    dates: Floats | None = None
    """Each woman's place in time, for a split by date: a year with its fraction, NaN where unknown."""
    mothers: Ints | None = None
    """Equal for the pregnancies of one mother; a code, not her identifier."""
    simulated: bool = False
    centres: pd.Categorical | None = None
    """Each woman's hospital or clinic; a gap where unknown."""
    excluded: tuple[Excluded, ...] = ()
    outcome_label: str = ""
    """The user's own words for an outcome whose header is a code."""
    numbered_by: str = "row"
    """What the index of `values` counts. A saved analysis does not know the file's rows."""
    choices: ReadingChoices = field(default_factory=ReadingChoices)
    """How its file was read, and so how a new woman's values are."""
    mothers_sign: str = ""
    """Where `mothers` were found from the values: what one woman's rows do, to follow "rows that"."""
    named: Columns = field(default_factory=Columns)
    """The columns that were named for its dates, centres and mothers."""

    def __repr__(self) -> str:
        women = f"{len(self):,} {'simulated women' if self.simulated else 'women'}, {self.events:,} affected"
        return f"<{self.name}: {women} by {self.outcome_title}, {len(self.variables)} predictors>"

    def __len__(self) -> int:
        return len(self.outcome)

    @property
    def outcome_title(self) -> str:
        return self.outcome_label or self.outcome_name

    @property
    def labelled(self) -> Flags:
        return ~np.isnan(self.outcome)

    @property
    def events(self) -> int:
        return int((self.outcome == 1).sum())

    @property
    def unknown_outcomes(self) -> int:
        return int(np.isnan(self.outcome).sum())

    @property
    def prevalence(self) -> float:
        """Among the women whose outcome is known."""
        return float(np.nanmean(self.outcome))

    @property
    def distinct_mothers(self) -> int:
        return self.mothers_among(np.ones(len(self), bool))

    def mothers_among(self, rows: Flags) -> int:
        return int(rows.sum()) if self.mothers is None else len(pd.unique(self.mothers[rows]))

    @property
    def women_with_gaps(self) -> int:
        return int(self.values.isna().any(axis=1).sum())

    @property
    def columns(self) -> Columns:
        predictors = (v.name for v in self.variables)
        exclusions = (replace(step.exclusion, as_read=None) for step in self.excluded)
        return replace(
            self.named,
            outcome=self.outcome_name,
            event=self.event,
            predictors=tuple(predictors),
            exclusions=tuple(exclusions),
        )

    @property
    def sample_size(self) -> SampleSize:
        """Riley's minimum for a regression on these predictors."""
        parameters = sum(len(v.levels) - 1 if v.kind == "category" else 1 for v in self.variables)
        return minimum_sample_size(parameters, self.prevalence)

    def only(self, names: Iterable[str]) -> Self:
        """The same women with only these variables."""
        wanted = set(names)
        variables = tuple(variable for variable in self.variables if variable.name in wanted)
        return replace(self, variables=variables, values=self.values[[v.name for v in variables]])

    def take(self, rows: Ints | Flags) -> Self:
        """The same cohort with only these women."""
        return replace(
            self,
            values=self.values.iloc[rows],
            outcome=self.outcome[rows],
            dates=None if self.dates is None else self.dates[rows],
            mothers=None if self.mothers is None else self.mothers[rows],
            centres=None if self.centres is None else self.centres[rows],
        )
