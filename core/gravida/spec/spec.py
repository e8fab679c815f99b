"""Everything that was chosen about an analysis, as one frozen value. It holds no woman's values."""

from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Annotated, Any, Self

from pydantic import PlainSerializer, PlainValidator

from gravida.cohorts.columns import Columns
from gravida.decisions.rules import Rule
from gravida.models.recipe import Recipe
from gravida.models.splits import CrossValidation, Split
from gravida.reading.choices import ReadingChoices
from gravida.validation.adjustment import Adjustment
from gravida.validation.comparators import Comparators

Choices = Annotated[
    ReadingChoices, PlainSerializer(ReadingChoices.to_json), PlainValidator(ReadingChoices.from_json)
]


@dataclass(frozen=True)
class Source:
    """A file, and how it is read."""

    name: str
    digest: str = ""
    """Of its bytes. Empty where they were never seen, as for a data frame."""
    choices: Choices = field(default_factory=ReadingChoices)
    path: str = ""
    """From the cohort's folder, where that is more than its name."""

    @classmethod
    def of(cls, name: str, content: bytes, choices: ReadingChoices, path: str = "") -> Self:
        return cls(name, sha256(content).hexdigest(), choices, path)


@dataclass(frozen=True)
class Fitting:
    recipes: tuple[Recipe, ...] = ()
    split: Split = field(default_factory=CrossValidation)
    seed: int = 0


@dataclass(frozen=True)
class Flagging:
    """Who is flagged, and for what population. None of this carries over to another outcome."""

    outcome: str | None = None
    event: str | None = None
    rule: Rule | None = None
    matched: str | None = None
    """The label of the guideline that the rule is to flag as many women as."""
    prevalence: float | None = None
    pinned: tuple[float, ...] = ()
    """Thresholds, as risks, that she keeps to compare."""
    recalibrate_to: str | None = None
    """The digest of a second cohort's file. It applies while that file is the second cohort."""
    saved_recalibration: Adjustment | None = None
    """That of a model which was saved without its second cohort."""
    saved_for: str = ""
    """That model's key. The recalibration applies to no other."""


@dataclass(frozen=True)
class Spec:
    source: Source | None = None
    columns: Columns = field(default_factory=Columns)
    fitting: Fitting = field(default_factory=Fitting)
    chosen: str | None = None
    """The name of the model to take forward. Left out, it is the one that ranks women best."""
    comparators: Comparators = field(default_factory=Comparators)
    second: Source | None = None
    """Its choices are its own, and are laid over the first file's."""
    by_outcome: tuple[Flagging, ...] = ()
    subgroups: tuple[str, ...] = ()
    baseline: tuple[str, ...] = ()
    """Columns that the baseline table describes, beside the predictors."""
    bootstrap: int = 0
    """How many resamples correct each model for optimism. With 0, none does."""

    @property
    def flagging(self) -> Flagging:
        blank = Flagging(self.columns.outcome, self.columns.event)
        return next(
            (f for f in self.by_outcome if (f.outcome, f.event) == (blank.outcome, blank.event)), blank
        )

    @property
    def second_path(self) -> str:
        """From the cohort's folder, where two files cannot have one name."""
        assert self.second is not None
        path = self.second.path or self.second.name
        return f"second/{path}" if self.source and path == self.source.name else path

    def with_flagging(self, **choices: Any) -> Self:
        others = (flagging for flagging in self.by_outcome if flagging != self.flagging)
        return replace(self, by_outcome=(*others, replace(self.flagging, **choices)))

    def recalibrated(self, model: str) -> Self:
        """That model stays the chosen one, though a better may be fitted later."""
        assert self.second is not None
        return replace(self.not_recalibrated(), chosen=model).with_flagging(recalibrate_to=self.second.digest)

    def not_recalibrated(self) -> Self:
        return self.with_flagging(recalibrate_to=None, saved_recalibration=None, saved_for="")

    def with_columns(self, **choices: Any) -> Self:
        return replace(self, columns=replace(self.columns, **choices))
