"""One woman against one guideline: its verdict, and why."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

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
