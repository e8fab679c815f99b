"""One woman against one guideline: its verdict, and why."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from gravida.arrays import Flags
from gravida.clinical.alerts import MID_PREGNANCY
from gravida.clinical.competing_risks import question
from gravida.clinical.factors import CHRONIC_HYPERTENSION, Factor
from gravida.clinical.guidelines import NEGATIVE, UNDETERMINED, Guideline
from gravida.clinical.visits import Visits
from gravida.cohorts.measures import MEASURES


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


def checklist(guideline: Guideline, woman: Visits) -> Checklist:
    def hers(marks: Mapping[str, Flags]) -> tuple[str, ...]:
        return tuple(text for text, marked in marks.items() if marked[0])

    verdict = str(guideline.verdicts(woman)[0])
    return Checklist(
        guideline,
        verdict,
        hers(present(guideline.high, woman)),
        hers(present(guideline.moderate, woman)),
        hers(open_questions({guideline: np.array([verdict])}, woman)),
        verdict == NEGATIVE and bool(hers(present(guideline.may_consider, woman))),
    )


def present(factors: Iterable[Factor], women: Visits) -> dict[str, Flags]:
    return {factor.label: factor.present(women) == 1 for factor in factors}


def each_said_once(factors: Iterable[Factor], women: Visits) -> dict[str, Flags]:
    """As `present`, for several guidelines at once, which may word one fact in two ways."""
    factors = list(dict.fromkeys(factors))
    has = present(factors, women)
    for first, second in permutations(factors, 2):
        if others := [key for key in second.needs if key not in first.needs]:
            if {*first.needs} < {*second.needs}:
                has[second.label] &= ~has[first.label] | np.any([women[key] == 1 for key in others], axis=0)
        # Of two limits on one value, as "Age 35 or more" and "Age 40 or more", the later is the higher.
        elif first.needs == second.needs and factors.index(first) < factors.index(second):
            has[first.label] &= ~has[second.label]
    return has


def open_questions(verdicts: Mapping[Guideline, np.ndarray], women: Visits) -> dict[str, Flags]:
    """What would settle an undetermined verdict, and of whom to ask it."""
    asked: dict[str, Flags] = {}
    for guideline, verdict in verdicts.items():
        undetermined = verdict == UNDETERMINED
        for factor in filter(None, (*guideline.factors, guideline.not_for)):
            in_doubt = undetermined & np.isnan(factor.present(women))
            for text, whom in _to_settle(factor, women).items():
                asked[text] = (in_doubt & whom) | asked.get(text, False)
    return asked


def _to_settle(factor: Factor, women: Visits) -> dict[str, Flags]:
    """Her unknown answers and unread values; or, where she has given them all, a confirmation."""
    unknown = {question(key): women.is_unknown(key) for key in factor.needs}
    unknown |= {MEASURES[key].label: women.is_faulty(key) for key in factor.readings}
    answered = ~np.any(list(unknown.values()), axis=0)
    late = (women["gestation"] >= MID_PREGNANCY) & (factor is CHRONIC_HYPERTENSION)
    return unknown | {
        f"Whether her pressure was raised before {MID_PREGNANCY} weeks": answered & late,
        f"Confirming {factor.label.lower()}": answered & ~late,
    }
