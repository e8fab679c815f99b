"""The ready-made model of gestational hypertension. On a birth certificate, that includes pre-eclampsia."""

from gravida.clinical.alerts import unconfirmed_hypertension
from gravida.clinical.published.factors import (
    FAMILY_PREECLAMPSIA,
    LONG_INTERVAL,
    OTHER_AUTOIMMUNE,
    Factor,
    answer,
)
from gravida.clinical.published.us_births import BirthsNetwork, ready_made

HISTORY = ("previous_preeclampsia", "previous_gestational_hypertension", "kidney_disease", "sle_or_aps")
MODEL = ready_made(
    BirthsNetwork("Gestational hypertension", already="chronic_hypertension"),
    headers=r"gest.*(hypert|hbp|htn)|(hypert|hbp|htn).*gest|\bpih\b",
    high_risk=(*map(answer, HISTORY), OTHER_AUTOIMMUNE),
    alert=unconfirmed_hypertension,
    reading="blood pressure",
    readings=("systolic", "diastolic"),
    weaker=(
        FAMILY_PREECLAMPSIA,
        LONG_INTERVAL,
        *map(answer, ("previous_small_baby_or_adverse_outcome", "ivf", "black")),
        Factor(
            "A pressure of 130/80 or more",
            ("systolic", "diastolic"),
            lambda women: ((women["systolic"] >= 130) | (women["diastolic"] >= 80)).astype(float),
        ),
    ),
)
