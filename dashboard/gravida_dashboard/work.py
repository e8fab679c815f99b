"""What a visitor is working on, as frozen values."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cache
from typing import TYPE_CHECKING

from gravida.cohorts.columns import Columns
from gravida.cohorts.questions import Answer, OpenQuestion
from gravida.errors import InputError
from gravida.progress import Progress, no_progress
from gravida_dashboard.classroom import PREPARED

if TYPE_CHECKING:
    from gravida.cohorts.choices import ReadingChoices
    from gravida.cohorts.cohort import Cohort
    from gravida.cohorts.table import Table
    from gravida.decisions.rules import Rule
    from gravida.validation.analysis import Analysis, ValidatedModel
    from gravida.validation.comparators import Comparators


@dataclass(frozen=True, eq=False)
class Upload:
    content: bytes
    name: str
    choices: ReadingChoices

    def read(self, progress: Progress) -> Work | Unread:
        from gravida.cohorts.table import read_table

        try:
            return Work(self, read_table(self.content, self.name, self.choices.lenient(), progress))
        except InputError as error:
            return Unread(self, error)


@dataclass(frozen=True, eq=False)
class Unread:
    upload: Upload
    problem: InputError

    @property
    def answers(self) -> tuple[Answer, ...]:
        return self.problem.question.answers if isinstance(self.problem, OpenQuestion) else ()


@dataclass(frozen=True, eq=False)
class Work:
    """A file and all that follows from it. Changing a field replaces every field below it."""

    upload: Upload | None = None
    table: Table | None = None
    columns: Columns = field(default_factory=Columns)
    cohort: Cohort | None = None
    problem: InputError | None = None
    """Why the columns give no cohort."""
    analysis: Analysis | None = None
    chosen: ValidatedModel | None = None
    """The model, with its rule, that Threshold, Network and Assess show."""
    second: Table | None = None
    """A second cohort, on which the chosen model is tested."""
    comparators: Comparators | None = None
    saved_choices: ReadingChoices | None = None
    own_rule: Rule | None = None
    own_prevalence: float | None = None
    """These two hold while no model is fitted: for the user's own risk column, and for the next fit."""
    matched: str | None = None
    """The label of the guideline that the rule is to flag as many women as."""

    @property
    def chosen_rule(self) -> Rule | None:
        return self.chosen.chosen_rule if self.chosen else self.own_rule

    @property
    def stated_prevalence(self) -> float | None:
        return self.chosen.stated_prevalence if self.chosen else self.own_prevalence

    @property
    def model_under_test(self) -> Hashable:
        """What a test on a second cohort depends on. Recalibrating to that cohort does not change it."""
        chosen = self.chosen
        if chosen is None:
            return None
        fit = (chosen.unadjusted or chosen).held_out
        return fit, chosen.model.cohort.variables, chosen.rule, self.stated_prevalence

    def predicts_as(self, other: Work) -> bool:
        """Whether the outcome and its event are the same. An obvious event may be named or not."""
        mine, theirs = (
            (self.cohort, other.cohort) if self.cohort and other.cohort else (self.columns, other.columns)
        )
        return self.columns.outcome == other.columns.outcome and mine.event == theirs.event

    def has_cohort_of(self, other: Work) -> bool:
        mine, theirs = self.cohort, other.cohort
        return bool(self.table is other.table and mine and theirs and mine.fits_alike(theirs))

    def continuing(self, before: Work) -> Work:
        """For the same file and outcome: her choices, and her models if none of their values has changed."""
        from gravida.models.splits import CrossValidation

        work = replace(
            self,
            comparators=before.comparators,
            own_rule=before.chosen_rule,
            own_prevalence=before.stated_prevalence,
            matched=before.matched,
        )
        cohort, chosen = self.cohort, before.chosen
        if not (chosen and before.analysis and cohort and cohort.fits_alike(before.analysis.cohort)):
            return work
        # A saved analysis does not know the column by which its women were held out.
        if before.table is None and not isinstance(chosen.split, CrossValidation):
            return work
        analysis = before.analysis.of(cohort)
        again = analysis[chosen.model.recipe.kind].like(chosen)
        # A second cohort is read in the model's units, so a recalibration to it holds only for those.
        if cohort.variables == before.analysis.cohort.variables:
            again = again.adjusted(chosen.adjustment)
        return replace(work, analysis=analysis, chosen=again, second=before.second)

    def lacks(self, file: str) -> bool:
        """Whether this is a saved analysis of a file of that name."""
        return self.table is None and self.cohort is not None and self.cohort.name == file

    @property
    def choices(self) -> ReadingChoices:
        """How its file was read."""
        choices = self.table.choices if self.table is not None else self.saved_choices
        assert choices is not None
        return choices


@cache
def example_work(name: str) -> Work:
    from gravida.cohorts.examples import EXAMPLES

    example = EXAMPLES[name]
    table = example.table()
    columns = Columns(example.outcome, predictors=example.predictors, date=example.date)
    return Work(table=table, columns=columns, cohort=columns.cohort(table))


def fit_example(name: str, progress: Progress = no_progress) -> Analysis:
    """An example holds nobody's upload, so this fit then serves every visitor."""
    from gravida.validation.analysis import validate

    cohort = example_work(name).cohort
    assert cohort is not None
    return PREPARED.setdefault("example", {}).setdefault(name, validate(cohort, progress=progress))
