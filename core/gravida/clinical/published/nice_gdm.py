"""Whom to test, by NICE's guideline on diabetes in pregnancy."""

from gravida.clinical.alerts import raised_glucose
from gravida.clinical.published.factors import BMI_OVER_30, DIABETES, answer
from gravida.clinical.published.kinds import Guideline

HISTORY = ("previous_baby_4500g", "previous_gdm", "relative_with_diabetes", "high_diabetes_ethnicity")
MODEL = Guideline(
    name="nice_gdm",
    source="NICE NG3, 2015",
    outcome="gestational diabetes",
    topic="Testing for gestational diabetes",
    advice="a test for gestational diabetes",
    high=(BMI_OVER_30, *map(answer, HISTORY)),
    not_for={DIABETES: "She has diabetes already."},
    caveats={raised_glucose: "But see her fasting glucose, above."},
)
