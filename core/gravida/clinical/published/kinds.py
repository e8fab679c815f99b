"""The two kinds of published model. They report what their authors advise, and prescribe nothing."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np
import pandas as pd

from gravida.arrays import Flags, Floats
from gravida.clinical.published.factors import Factor
from gravida.clinical.visits import Visits
from gravida.notes import Notes
from gravida.variables.known import MEASURES, on_form

POSITIVE, NEGATIVE, UNDETERMINED, NOT_APPLICABLE = "positive", "negative", "undetermined", "not_applicable"


@dataclass(frozen=True)
class Regimen:
    """The aspirin that a model's authors advise. Its times are in weeks of gestation."""

    authority: str
    """The short name by which clinicians know the advice."""
    dose: str
    start: int
    stop: int | None = None
    """None for the birth."""
    latest_start: int | None = None
    remark: str = ""


@dataclass(frozen=True, eq=False, kw_only=True)
class PublishedModel:
    name: str
    source: str
    outcome: str
    """As it stands within a sentence."""
    topic: str
    """The heading of her result. Under the outcome's name, "criteria met" would read as a diagnosis."""
    advice: str = ""
    """What it advises for a woman who is positive, or at or above its cut-off."""
    cautions: str = ""
    regimen: Regimen | None = None
    """With one, a unit can choose it as its policy for aspirin."""

    @property
    def label(self) -> str:
        return self.source.partition(":")[0]

    @property
    def inputs(self) -> set[str]:
        """The keys of all the measures that can change its result."""
        raise NotImplementedError


def _with_sources(needs: Iterable[str]) -> set[str]:
    keys = {key for need in needs for key in (need, MEASURES[need].stand_in) if key}
    if keys.intersection(on_form("last_birth", "previous_pregnancy")):
        keys.add("nulliparous")
    return keys | {source for key in keys for source in MEASURES[key].sources}


@dataclass(frozen=True, eq=False, kw_only=True)
class Guideline(PublishedModel):
    """Positive with one of the `high` factors, or two of the `moderate` ones."""

    high: tuple[Factor, ...]
    moderate: tuple[Factor, ...] = ()
    may_consider: tuple[Factor, ...] = ()
    """Moderate factors for which, alone, it says that `treatment` may be considered."""
    treatment: str = "its advice"
    not_for: Mapping[Factor, str] = field(default_factory=dict)
    """To whom it does not apply, with the sentence that says so. If that is unknown, a positive stands."""
    caveats: Mapping[Callable[[Visits], Flags], str] = field(default_factory=dict)
    """Whom a negative verdict must not reassure, with the sentence that says so."""

    @property
    def label(self) -> str:
        return f"{self.source.partition(',')[0]} rule"

    @property
    def factors(self) -> tuple[Factor, ...]:
        return (*self.high, *self.moderate)

    @property
    def inputs(self) -> set[str]:
        return _with_sources(key for f in (*self.factors, *self.not_for) for key in (*f.needs, *f.readings))

    def verdicts(self, women: Visits) -> np.ndarray:
        """Undetermined where the unknown answers could change the result."""
        # An unknown parity settles other answers one way or the other, never both.
        either_way = [women.imputed_with({"nulliparous": first_birth}) for first_birth in (0.0, 1.0)]
        least = np.minimum(*(self._points(visits, unknown=0) for visits in either_way))
        most = np.maximum(*(self._points(visits, unknown=1) for visits in either_way))
        excluded = np.array([np.zeros(len(women)), *(factor.present(women) for factor in self.not_for)])
        conditions = [(excluded == 1).any(axis=0), least >= 2, (most >= 2) | np.isnan(excluded).any(axis=0)]
        return np.select(conditions, [NOT_APPLICABLE, POSITIVE, UNDETERMINED], NEGATIVE)

    def may_be_considered(self, women: Visits, verdicts: np.ndarray) -> Flags:
        has = (factor.present(women) == 1 for factor in self.may_consider)
        return (verdicts == NEGATIVE) & np.any([np.zeros(len(women), bool), *has], axis=0)

    def _points(self, women: Visits, unknown: int) -> Floats:
        present = np.nan_to_num([factor.present(women) for factor in self.factors], nan=unknown)
        return np.repeat([2, 1], [len(self.high), len(self.moderate)]) @ present


@dataclass(frozen=True, eq=False)
class Risks:
    risk: Floats
    """NaN where the model does not apply."""
    notes: Notes
    """Why there is no risk, or the limits that were applied."""
    history_risk: Floats | None = None
    moms: Mapping[str, Floats] = field(default_factory=dict)
    """By marker, before any limit, and NaN if it is left out. They mean nothing where there is no risk."""


@dataclass(frozen=True, eq=False)
class RealWomen:
    """The nearest first."""

    values: pd.DataFrame
    """By each measure's key."""
    outcome: Floats


class Fitted(Protocol):
    """What a model can offer when the women whom it was fitted to ship with it."""

    @property
    def births(self) -> tuple[Floats, Floats]: ...
    @property
    def usual_risk(self) -> float: ...
    def values(self, women: Visits) -> Floats: ...
    def most_like(self, woman: Visits) -> RealWomen: ...


@dataclass(frozen=True, eq=False, kw_only=True)
class RiskModel(PublishedModel):
    column: str
    """The header of its risks in `gravida screen`."""
    cutoff: float | None = None
    """Without one, it advises nothing."""
    outcome_headers: str = ""
    """A pattern for the names under which a cohort's outcome is this model's own."""
    fitted: Fitted | None = None
    short_name: str = ""
    usual_risk: Callable[[], float]
    reads: tuple[str, ...]
    least_needed: str
    """In words, what a cohort must have."""
    not_for: Callable[[Visits], Notes]
    """Why a woman can have no risk from it."""
    equations: Callable[[Visits], Risks]
    wording: Mapping[str, str]
    """The sentence for each code of its own notes."""
    fill_gaps: Callable[[Visits], tuple[Visits, str]] = lambda women: (women, "")
    """For a cohort only, with a note of what was assumed."""

    @property
    def inputs(self) -> set[str]:
        return _with_sources(self.reads)

    def risks(self, women: Visits) -> Risks:
        """Her worst readings decide whether she has a risk. Her mean pressure gives it."""
        refusal, risks = self.not_for(women), self.equations(women.at_usual_pressure())
        risk, notes = np.where(refusal.noted, np.nan, risks.risk), refusal + risks.notes.only(~refusal.noted)
        return replace(risks, risk=risk, notes=notes)
