"""All that a spec gives, as the commands print it, the report describes it and a save keeps it."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import pandas as pd

from gravida.clinical.published.registry import MODELS
from gravida.cohorts.cohort import Cohort
from gravida.errors import InputError
from gravida.matching.columns import match_columns
from gravida.models.odds_ratios import OddsRatios
from gravida.reading.table import Table
from gravida.spec.spec import Spec
from gravida.validation.analysis import Analysis, ValidatedModel
from gravida.validation.comparators import PUBLISHED, Scores
from gravida.validation.evaluation import Evaluation, evaluate
from gravida.validation.external import ExternalValidation
from gravida.validation.screeners import Screener, all_screeners, model_screener
from gravida.validation.second_cohort import SecondCohort
from gravida.variables.known import MEASURES
from gravida.wording import quoted


@dataclass(frozen=True, eq=False)
class Results:
    analysis: Analysis
    chosen: ValidatedModel
    """The model to put forward, with its threshold and any adjustment."""
    spec: Spec = field(default_factory=Spec)
    comparators: tuple[Screener, ...] = ()
    table: Table | None = None
    """The cohort's file, where it is at hand."""
    external: ExternalValidation | None = None
    scores: tuple[Scores, ...] = ()
    """The comparators', for every woman."""
    second: SecondCohort | None = None

    @property
    def subgroups(self) -> tuple[str, ...]:
        """Columns of the table."""
        return () if self.table is None else tuple(self.table.variable(n).name for n in self.spec.subgroups)

    @cached_property
    def described(self) -> Cohort:
        """The cohort, with the further columns that were picked for the baseline table."""
        cohort = self.cohort
        if self.table is None or not self.spec.baseline:
            return cohort
        table = self.table.take(self.table.values.index.isin(cohort.values.index))
        picked = dict.fromkeys(table.variable(name) for name in self.spec.baseline)
        more = [v for v in picked if v.is_usable and v.name not in (cohort.outcome_name, *cohort.values)]
        values = cohort.values.join(table.values[[variable.name for variable in more]])
        return replace(cohort, variables=(*cohort.variables, *more), values=values)

    @cached_property
    def odds_ratios(self) -> OddsRatios:
        return self.chosen.odds_ratios()

    @property
    def is_recalibrated(self) -> bool:
        return bool(self.chosen.adjustment and self.chosen.adjustment.recalibrated_to)

    @property
    def cohort(self) -> Cohort:
        return self.analysis.cohort

    @property
    def tested_on_all(self) -> bool:
        """Not under a split by date, nor with complete cases, nor where some women have no centre."""
        return len(self.chosen.held_out.rows) == self.cohort.labelled.sum()

    @cached_property
    def screeners(self) -> tuple[Screener, ...]:
        return all_screeners(self.analysis, self.comparators, self.chosen.stated_prevalence)

    @cached_property
    def evaluations(self) -> dict[Screener, Evaluation]:
        """Each at the chosen rule, for the population that the chosen model is meant for."""
        chosen, prevalence = self.chosen, self.chosen.held_out.prevalence
        results: dict[Screener, Evaluation] = {}
        for kind, model in self.analysis.models.items():
            validated = chosen if kind == chosen.model.recipe.name else model.like(chosen)
            screener = model_screener(validated).weighted_to(prevalence)
            results[screener] = evaluate(screener, point=validated.operating_point)
        comparators = (comparator.weighted_to(prevalence) for comparator in self.comparators)
        return results | {comparator: evaluate(comparator, chosen.rule) for comparator in comparators}

    @cached_property
    def guidelines_columns(self) -> dict[str, str]:
        """Those that a published comparator could read, each with what it was taken for."""
        if self.table is None or not any(comparator.name in PUBLISHED for comparator in self.comparators):
            return {}
        compared = {comparator.name for comparator in self.comparators}
        needed = {key for name in compared & {*MODELS} for key in MODELS[name].inputs}
        known = match_columns(self.table).known
        named = {match.column: MEASURES[key].in_sentence for key, match in known.items() if key in needed}
        return {name: label for name, label in named.items() if name and name != self.cohort.outcome_name}

    def groups(self, column: str) -> pd.Series:
        assert self.table is not None
        return self.table.values.loc[self.cohort.values.index, self.table.settled(column).name]


def require_report_columns(spec: Spec, table: Table) -> None:
    for column in spec.subgroups:
        table.settled(column)
    for column in spec.baseline:
        if not table.settled(column).is_usable:
            raise InputError(
                f"{quoted(column)} holds dates or free text, so it cannot be in the baseline table."
            )
