"""One woman against one guideline: its verdict, and why."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from gravida.arrays import Flags
from gravida.clinical.alerts import MID_PREGNANCY, is_late
from gravida.clinical.published.factors import CHRONIC_HYPERTENSION, Factor
from gravida.clinical.published.kinds import NEGATIVE, UNDETERMINED, Guideline
from gravida.clinical.visits import Visits
from gravida.variables.known import MEASURES, on_form


@dataclass(frozen=True)
class Checklist:
    guideline: Guideline
    verdict: str
    high: tuple[str, ...]
    """The factors that she has, as are the moderate ones."""
    moderate: tuple[str, ...]
    questions: tuple[str, ...]
    """The answers that would settle an undetermined verdict."""
    may_consider: bool
    why_not: tuple[str, ...]
    """Why it does not apply to her."""
    caveats: tuple[str, ...]


def checklist(guideline: Guideline, woman: Visits, verdicts: np.ndarray | None = None) -> Checklist:
    """`verdicts` spares working hers out again."""

    def hers(marks: Mapping[str, Flags]) -> tuple[str, ...]:
        return tuple(text for text, marked in marks.items() if marked[0])

    def her_factors(factors: Iterable[Factor]) -> tuple[str, ...]:
        """Parts of one factor count once, so they stand as one."""
        return tuple(filter(None, (" / ".join(hers(present([factor], woman))) for factor in factors)))

    [verdict] = verdicts = guideline.verdicts(woman) if verdicts is None else verdicts
    return Checklist(
        guideline,
        str(verdict),
        her_factors(guideline.high),
        her_factors(guideline.moderate),
        hers(open_questions({guideline: verdicts}, woman)),
        bool(guideline.may_be_considered(woman, verdicts)[0]),
        tuple(why for factor, why in guideline.not_for.items() if factor.present(woman)[0] == 1),
        tuple(text for holds, text in guideline.caveats.items() if verdict == NEGATIVE and holds(woman)[0]),
    )


def present(factors: Iterable[Factor], women: Visits) -> dict[str, Flags]:
    """Who has what, with a factor's parts in place of itself, and each fact once."""
    facts = {part.label: part for factor in factors for part in factor.parts or [factor]}
    has = {label: fact.present(women) == 1 for label, fact in facts.items()}
    # Of two limits on one value, as "Age 35 or more" and "Age 40 or more", only the higher is named.
    for lower, higher in permutations(facts.values(), 2):
        if lower.needs == higher.needs and lower.limit < higher.limit:
            has[lower.label] &= ~has[higher.label]
    return has


def open_questions(verdicts: Mapping[Guideline, np.ndarray], women: Visits) -> dict[str, Flags]:
    """What would settle an undetermined verdict, and of whom to ask it."""
    asked: dict[str, Flags] = {}
    for guideline, verdict in verdicts.items():
        undetermined = verdict == UNDETERMINED
        for factor in (*guideline.factors, *guideline.not_for):
            in_doubt = undetermined & np.isnan(factor.present(women))
            for text, whom in _to_settle(factor, women):
                asked[text] = (in_doubt & whom) | asked.get(text, False)
    return asked


def _to_settle(factor: Factor, women: Visits) -> list[tuple[str, Flags]]:
    """Her unknown answers and unread values; or, where she has given them all, a confirmation."""
    unknown = [asked for key in factor.needs for asked in _asking_for(key, women)]
    unknown += [(MEASURES[key].label, women.is_faulty(key)) for key in factor.readings]
    answered = ~np.any([whom for _, whom in unknown], axis=0)
    late = is_late(women) & (factor is CHRONIC_HYPERTENSION)
    return [
        *unknown,
        (f"Whether her pressure was raised before {MID_PREGNANCY} weeks", answered & late),
        (f"Confirming {factor.label.lower()}", answered & ~late),
    ]


def _asking_for(key: str, women: Visits) -> list[tuple[str, Flags]]:
    """As the form asks it: a BMI by its parts, and a previous pregnancy only once she has had one."""
    gap, births_unknown = women.is_unknown(key), women.is_unknown("nulliparous")
    if key in on_form("last_birth", "previous_pregnancy"):
        births, own = MEASURES["nulliparous"].question, MEASURES[key].question
        return [(births, gap & births_unknown), (own, gap & ~births_unknown)]
    return [(MEASURES[part].label, gap & women.is_unknown(part)) for part in MEASURES[key].asked_as]
