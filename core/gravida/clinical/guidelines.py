"""The guidelines' checklists, as data. They report what a guideline advises, and prescribe nothing."""

from dataclasses import dataclass

import numpy as np

from gravida.arrays import Flags, Floats
from gravida.clinical.factors import (
    BMI_FROM_35,
    BMI_OVER_30,
    CHRONIC_HYPERTENSION,
    DIABETES,
    FAMILY_PREECLAMPSIA,
    FIRST_BIRTH,
    LONG_INTERVAL,
    TWINS,
    Factor,
    age_from,
    answer,
    either,
)
from gravida.clinical.visits import Visits
from gravida.cohorts.measures import FOLLOWS_FROM

POSITIVE, NEGATIVE, UNDETERMINED, NOT_APPLICABLE = "positive", "negative", "undetermined", "not_applicable"


@dataclass(frozen=True)
class Guideline:
    """Positive with one of the `high` factors, or two of the `moderate` ones."""

    name: str
    title: str
    outcome: str
    topic: str
    """What it decides. Under the outcome's name, "criteria met" would read as a diagnosis."""
    advice: str
    """What it advises for a woman who is positive."""
    high: tuple[Factor, ...]
    moderate: tuple[Factor, ...] = ()
    may_consider: tuple[Factor, ...] = ()
    """Moderate factors for which, alone, it says that its advice may be considered."""
    not_for: Factor | None = None
    cautions: str = ""

    @property
    def factors(self) -> tuple[Factor, ...]:
        return (*self.high, *self.moderate)

    @property
    def reads(self) -> set[str]:
        """The keys of all the measures that can settle one of its factors."""
        keys = {key for f in filter(None, (*self.factors, self.not_for)) for key in (*f.needs, *f.readings)}
        keys |= {"bmi_before"} if "bmi" in keys else set()
        return keys | {source for key in keys for source in FOLLOWS_FROM.get(key, ())}

    def verdicts(self, women: Visits) -> np.ndarray:
        """Undetermined where the unknown answers could change the result."""
        # An unknown parity settles other answers one way or the other, never both.
        either_way = [women.supposing({"nulliparous": first_birth}) for first_birth in (0.0, 1.0)]
        least = np.minimum(*(self._points(visits, unknown=0) for visits in either_way))
        most = np.maximum(*(self._points(visits, unknown=1) for visits in either_way))
        excluded = self.not_for.present(women) if self.not_for else np.zeros(len(women))
        return np.select(
            [excluded == 1, least >= 2, (most >= 2) | np.isnan(excluded)],
            [NOT_APPLICABLE, POSITIVE, UNDETERMINED],
            NEGATIVE,
        )

    def may_be_considered(self, women: Visits, verdicts: np.ndarray) -> Flags:
        has = (factor.present(women) == 1 for factor in self.may_consider)
        return (verdicts == NEGATIVE) & np.any([np.zeros(len(women), bool), *has], axis=0)

    def _points(self, women: Visits, unknown: int) -> Floats:
        present = np.nan_to_num([factor.present(women) for factor in self.factors], nan=unknown)
        return np.repeat([2, 1], [len(self.high), len(self.moderate)]) @ present


DISEASES = (CHRONIC_HYPERTENSION, DIABETES, answer("kidney_disease"), answer("sle_or_aps"))
SOCIAL = (answer("black", "Black race, as a proxy for racism"), answer("low_income"))
ASPIRIN = "Aspirin to prevent pre-eclampsia"
ASPIRIN_CAUTIONS = (
    "Before aspirin, ask about allergy to aspirin or NSAIDs, aspirin-sensitive asthma or nasal polyps, "
    "bleeding or an active ulcer, and severe liver disease."
)

ACOG = Guideline(
    "acog",
    "ACOG and USPSTF, 2021",
    "Pre-eclampsia",
    ASPIRIN,
    "aspirin 81 mg a day until delivery, begun between 12 and 28 weeks and best before 16",
    high=(*DISEASES, answer("previous_preeclampsia"), TWINS),
    moderate=(
        FIRST_BIRTH,
        FAMILY_PREECLAMPSIA,
        age_from(35),
        BMI_OVER_30,
        either(
            "A previous small baby or adverse outcome, or over 10 years since",
            LONG_INTERVAL,
            answer("previous_small_baby_or_adverse_outcome"),
        ),
        answer("ivf"),
        *SOCIAL,
    ),
    may_consider=SOCIAL,
    cautions=ASPIRIN_CAUTIONS,
)
NICE_PREECLAMPSIA = Guideline(
    "nice_preeclampsia",
    "NICE NG133, 2019",
    "Pre-eclampsia",
    ASPIRIN,
    "aspirin 75 to 150 mg a day from 12 weeks until the birth",
    high=(
        *DISEASES,
        either(
            "Hypertensive disease in a previous pregnancy",
            answer("previous_preeclampsia"),
            answer("previous_gestational_hypertension"),
        ),
    ),
    moderate=(TWINS, FIRST_BIRTH, FAMILY_PREECLAMPSIA, age_from(40), BMI_FROM_35, LONG_INTERVAL),
    cautions=ASPIRIN_CAUTIONS,
)
NICE_GDM = Guideline(
    "nice_gdm",
    "NICE NG3, 2015",
    "Gestational diabetes",
    "Testing for gestational diabetes",
    "a test for gestational diabetes",
    high=(
        BMI_OVER_30,
        answer("previous_baby_4500g"),
        answer("previous_gdm"),
        answer("relative_with_diabetes"),
        answer("high_diabetes_ethnicity"),
    ),
    not_for=DIABETES,
)
GUIDELINES = (ACOG, NICE_PREECLAMPSIA, NICE_GDM)
