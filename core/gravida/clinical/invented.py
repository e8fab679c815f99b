"""Invented women, for teaching, on whom the guidelines disagree. Their values are as the form takes them."""

from gravida.variables.known import on_form

_USUAL = {
    **{key: "no" for key in on_form("history", "previous_pregnancy") if key != "high_diabetes_ethnicity"},
    "age": "30",
    "gestation": "12+3",
    "fetuses": "1",
    "parity": "0",
    "ethnicity": "white",
    "height": "165 cm",
    "weight": "66 kg",
    "systolic": "114/70",
}
_SECOND_BABY = _USUAL | {"parity": "1", "previous_delivery_weeks": "39", "interval": "3"}
INVENTED_WOMEN = {
    "First baby at 36": _USUAL | {"age": "36"},
    "Twins, second pregnancy": _SECOND_BABY | {"fetuses": "2"},
    "Gestational hypertension last time": _SECOND_BABY | {"previous_gestational_hypertension": "yes"},
    "First baby, BMI 32": _USUAL | {"weight": "87 kg"},
}
