"""The ready-made model of gestational diabetes."""

from gravida.clinical.alerts import raised_glucose, unconfirmed_diabetes
from gravida.clinical.published.factors import Factor, answer
from gravida.clinical.published.us_births import BirthsNetwork, ready_made

# The ADA's early abnormal glucose metabolism starts here, in per cent.
RAISED_HBA1C = 5.9
MODEL = ready_made(
    BirthsNetwork("Gestational diabetes", already="diabetes"),
    headers=r"gest.*(diab|\bdm\b)|diab.*gest|\bgdm\b",
    high_risk=(answer("previous_gdm"),),
    alert=unconfirmed_diabetes,
    reading="glucose",
    readings=("fasting_glucose", "hba1c"),
    weaker=(
        *map(answer, ("relative_with_diabetes", "previous_baby_4500g", "high_diabetes_ethnicity")),
        Factor(
            "Asian ethnicity",
            ("ethnicity",),
            lambda women: (
                women.is_level("ethnicity", "south_asian") + women.is_level("ethnicity", "east_asian")
            ),
        ),
        Factor(
            "Raised glucose",
            ("fasting_glucose", "hba1c"),
            lambda women: (raised_glucose(women) | (women["hba1c"].round(2) >= RAISED_HBA1C)).astype(float),
        ),
    ),
)
