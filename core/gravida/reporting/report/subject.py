"""What a report is about."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from gravida.clinical.guidelines import GUIDELINES
from gravida.cohorts.cohort import Cohort
from gravida.cohorts.findings import Finding, cohort_findings
from gravida.cohorts.measures import MEASURES
from gravida.cohorts.table import Table
from gravida.matching.columns import match_columns
from gravida.reporting.threshold.wording import describe_miss
from gravida.validation.analysis import Analysis, ValidatedModel
from gravida.validation.comparators import COMPETING_RISKS, PUBLISHED
from gravida.validation.contenders import Contender, all_contenders, model_contender
from gravida.validation.evaluation import Evaluation, evaluate
from gravida.validation.external import ExternalValidation
from gravida.validation.findings import analysis_findings, comparator_findings, external_findings


@dataclass(frozen=True, eq=False)
class Subject:
    analysis: Analysis
    chosen: ValidatedModel
    """The model to put forward, with its threshold and any adjustment."""
    comparators: tuple[Contender, ...] = ()
    table: Table | None = None
    """The cohort's file, where it is at hand."""
    subgroups: tuple[str, ...] = ()
    """Columns of the table."""
    external: ExternalValidation | None = None
    command: str = ""
    """What reruns the analysis."""

    @property
    def cohort(self) -> Cohort:
        return self.analysis.cohort

    @property
    def tested_on_all(self) -> bool:
        """Not under a split by date, nor where some women have no centre."""
        return len(self.chosen.held_out.rows) == self.cohort.labelled.sum()

    @cached_property
    def contenders(self) -> tuple[Contender, ...]:
        return all_contenders(self.analysis, self.comparators, self.chosen.stated_prevalence)

    @cached_property
    def evaluations(self) -> dict[Contender, Evaluation]:
        """Each at the chosen rule, for the population that the chosen model is meant for."""
        chosen, prevalence = self.chosen, self.chosen.held_out.prevalence
        results: dict[Contender, Evaluation] = {}
        for kind, model in self.analysis.models.items():
            validated = chosen if kind == chosen.model.recipe.name else model.like(chosen)
            contender = model_contender(validated).weighted_to(prevalence)
            results[contender] = evaluate(contender, point=validated.operating_point)
        comparators = (comparator.weighted_to(prevalence) for comparator in self.comparators)
        return results | {comparator: evaluate(comparator, chosen.rule) for comparator in comparators}

    @cached_property
    def findings(self) -> list[Finding]:
        return [
            *cohort_findings(self.cohort, self.table),
            *analysis_findings(self.analysis),
            *(external_findings(self.external) if self.external else ()),
            *comparator_findings(self.comparators),
            *(
                Finding("missed_target", f"{contender.label}: {miss}", "Compare it by its ROC curve instead.")
                for contender, result in self.evaluations.items()
                if (miss := describe_miss(result.point))
            ),
        ]

    @cached_property
    def guidelines_columns(self) -> dict[str, str]:
        """Those that a published comparator could read, each with what it was taken for."""
        if self.table is None or not any(comparator.name in PUBLISHED for comparator in self.comparators):
            return {}
        compared = {comparator.name for comparator in self.comparators}
        needed = {key for guideline in GUIDELINES if guideline.name in compared for key in guideline.reads}
        known = match_columns(self.table).known
        keys = [key for key in known if key in needed or COMPETING_RISKS in compared]
        named = {known[key].column: MEASURES[key].in_sentence for key in keys}
        return {name: label for name, label in named.items() if name and name != self.cohort.outcome_name}

    def groups(self, column: str) -> pd.Series:
        assert self.table is not None
        return self.table.values.loc[self.cohort.values.index, self.table.settled(column).name]
