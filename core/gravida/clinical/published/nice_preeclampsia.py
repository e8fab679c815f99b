"""The aspirin checklist of NICE's guideline on hypertension in pregnancy."""

from gravida.clinical.published import factors
from gravida.clinical.published.factors import FIRST_BIRTH, TWINS, answer, either, threshold
from gravida.clinical.published.kinds import Guideline, Regimen

HYPERTENSIVE_DISEASE = either(
    "Hypertensive disease in a previous pregnancy",
    answer("previous_preeclampsia"),
    answer("previous_gestational_hypertension"),
)
AUTOIMMUNE_DISEASE = either("Autoimmune disease", factors.LUPUS, factors.OTHER_AUTOIMMUNE)
AGE, BMI = threshold("Age 40 or more", "age", ">=", 40), threshold("BMI 35 or more", "bmi", ">=", 35)
MODEL = Guideline(
    name="nice_preeclampsia",
    source="NICE NG133, 2019",
    outcome="pre-eclampsia",
    topic=factors.ASPIRIN,
    advice="aspirin 75 to 150 mg a day from 12 weeks until the birth",
    cautions=factors.ASPIRIN_CAUTIONS,
    # NG133 names no last week for starting. ACOG's is the latest that any rule here names.
    regimen=Regimen("NICE", "75 to 150 mg a day", 12, latest_start=28),
    high=(*factors.DISEASES, AUTOIMMUNE_DISEASE, HYPERTENSIVE_DISEASE),
    moderate=(TWINS, FIRST_BIRTH, factors.FAMILY_PREECLAMPSIA, AGE, BMI, factors.LONG_INTERVAL),
)
