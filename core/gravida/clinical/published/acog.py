"""The aspirin checklist of ACOG and the US Preventive Services Task Force."""

from gravida.clinical.published import factors
from gravida.clinical.published.factors import answer, either, threshold
from gravida.clinical.published.kinds import Guideline, Regimen

SOCIAL = (answer("black"), answer("low_income"))
LAST_PREGNANCY = either(
    "A previous small baby or adverse outcome, or over 10 years since",
    factors.LONG_INTERVAL,
    answer("previous_small_baby_or_adverse_outcome"),
)
MODEL = Guideline(
    name="acog",
    source="ACOG and USPSTF, 2021",
    outcome="pre-eclampsia",
    topic=factors.ASPIRIN,
    advice="aspirin 81 mg a day until delivery, begun between 12 and 28 weeks and best before 16",
    cautions=factors.ASPIRIN_CAUTIONS,
    regimen=Regimen("ACOG", "81 mg a day", 12, latest_start=28, remark="It is best begun before 16 weeks."),
    high=(*factors.DISEASES, factors.LUPUS, answer("previous_preeclampsia"), factors.TWINS),
    moderate=(
        *(factors.FIRST_BIRTH, factors.FAMILY_PREECLAMPSIA, threshold("Age 35 or more", "age", ">=", 35)),
        *(factors.BMI_OVER_30, LAST_PREGNANCY, answer("ivf"), *SOCIAL),
    ),
    may_consider=SOCIAL,
    treatment="aspirin",
)
