"""The known clinical variables: their units, what is possible, and what headers call them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from gravida.arrays import Flags, Floats
from gravida.cohorts.variables import Kind, Variable


@dataclass(frozen=True)
class Scale:
    """A value in this unit, times `factor`, plus `offset`, is in the measure's own unit."""

    factor: float = 1.0
    offset: float = 0.0
    most: float = np.inf
    """A greater number is in this unit only where that is stated."""


@dataclass(frozen=True)
class Measure:
    key: str
    label: str
    aliases: str = ""
    """Other headers that mean it, between commas."""
    unit: str = ""
    low: float = -np.inf
    high: float = np.inf
    usual: float = np.nan
    reason: str = ""
    """Why nothing beyond `low` and `high` is believed."""
    other_units: Mapping[str, Scale] = field(default_factory=dict)
    kind: Kind = "number"
    levels: tuple[str, ...] = ()
    counted: bool = False
    shorthand: Mapping[str, str] = field(default_factory=dict)
    """Patterns for what clinicians write, each with the number or level that it stands for."""

    @property
    def in_sentence(self) -> str:
        """Its label, with a capital only where it is an abbreviation."""
        abbreviated = any(letter.isupper() for letter in self.label.split()[0][1:])
        return self.label if abbreviated else self.label.lower()

    @property
    def units(self) -> dict[str, Scale]:
        return {self.unit: Scale(), **self.other_units}

    def variable(self, name: str = "", unit: str = "") -> Variable:
        return Variable(name or self.label, self.kind, self.levels, unit or self.unit, self.key)

    def spelled_out(self, text: str) -> str:
        """The level that a clinician's shorthand stands for, or ""."""
        words = " ".join(re.findall(r"[^\W_]+", text.casefold()))
        return next((level for form, level in self.shorthand.items() if re.fullmatch(form, words)), "")

    def convert(self, values: Floats | float, source: str, target: str) -> Floats:
        if source == target:
            return np.asarray(values)
        old, new = self.units[source], self.units[target]
        with np.errstate(over="ignore"):
            return (np.asarray(values) * old.factor + old.offset - new.offset) / new.factor

    def impossible(self, values: Floats | float, unit: str) -> Flags:
        own = self.convert(values, unit, self.unit)
        return (own < self.low - 1e-9) | (own > self.high + 1e-9) | (self.counted & (own > np.floor(own)))

    def likely_units(self, value: float) -> list[str]:
        """The units in which this value is possible, the likeliest first."""
        units = [u for u, s in self.units.items() if not (self.impossible(value, u) or value > s.most)]
        return sorted(units, key=lambda unit: self._from_usual(value, unit))

    def _from_usual(self, value: float, unit: str) -> float:
        """Rounded, so that 118 g/L is as near as 11.8 g/dL."""
        return round(abs(float(self.convert(value, unit, self.unit)) - self.usual), 6)

    def refusal(self, value: float, unit: str) -> str:
        """Why a value is impossible, to follow the value itself."""
        if self.counted and value % 1:
            return "is not a whole number"
        low, high = (f"{self.convert(limit, self.unit, unit):.4g}" for limit in (self.low, self.high))
        # The unit comes first: an HbA1c of 53 mmol/mol is diabetes, and 5.3% is not.
        others = self.likely_units(value)
        slips = [f"it may be in {' or '.join(map(unit_in_words, others))}"] if others else []
        tenth = self._from_usual(value / 10, unit)
        if not self.impossible(value / 10, unit) and all(tenth < self._from_usual(value, u) for u in others):
            slips.append("a decimal point may be missing")
        slip = f"; {', or '.join(slips)}" * bool(slips)
        return f"is outside the possible {f'{low} to {high} {unit}'.strip()} ({self.reason}){slip}"


def level_label(level: str) -> str:
    return _LEVELS.get(level, level.replace("_", " ").capitalize().replace("asian", "Asian"))


def unit_in_words(unit: str) -> str:
    """To follow "in"."""
    return {"in": "inches", "m": "metres"}.get(unit, unit)


def _history(key: str, label: str, aliases: str = "") -> Measure:
    return Measure(key, label, aliases, kind="binary")


_SURVIVED = "beyond what a woman at a clinic visit can have"
_RECORDED = "beyond the extremes recorded in pregnancy"
_ASSAY = "beyond what the test reports"
_KPA = {"kPa": Scale(7.50062)}
_WEEKS = {"days": Scale(1 / 7)}

_OTHER = "((any )?other )?"
_ASIAN = "((asian|british|or) )*"
_ETHNICITIES = {
    rf"{_OTHER}mixed( .*)?|white (and )?(black|asian)( .*)?": "mixed",
    rf"{_OTHER}white( .*)?|caucasian": "white",
    rf"{_OTHER}black( .*)?|afro caribbean|african american": "black",
    rf"{_ASIAN}(indian|pakistani|bangladeshi|sri lankan)": "south_asian",
    rf"{_ASIAN}(chinese|japanese|korean)": "east_asian",
    rf"{_OTHER}ethnic group": "other",
}
_DIABETES = {
    "none": "none",
    "t(ype)? ?1( ?dm?| diabetes)?": "type_1",
    "t(ype)? ?2( ?dm?| diabetes)?|type 2 on insulin": "type_2",
    "yes type unknown": "yes",
}
_LEVELS = {"delfia": "DELFIA", "roche_cobas": "Roche Cobas", "yes": "Yes (type unknown)"}

# fmt: off
_WEIGHT = Measure("weight", "Weight", "wt, body weight", "kg", 20, 350, 68, _RECORDED,
                  {"lb": Scale(0.45359237)})
_BMI = Measure("bmi", "BMI", "body mass index", "kg/m²", 9, 95, 25, _RECORDED)
_SYSTOLIC = Measure("systolic", "Systolic pressure", "sbp, sys", "mmHg", 50, 300, 112, _SURVIVED, _KPA)
_DIASTOLIC = Measure("diastolic", "Diastolic pressure", "dbp, dia", "mmHg", 20, 200, 65, _SURVIVED, _KPA)

MEASURES = {measure.key: measure for measure in (
    Measure("age", "Age", "mage, mager", "years", 9, 75, 30, _RECORDED),
    Measure("height", "Height", "ht, mheight, m ht", "cm", 70, 230, 164, _RECORDED,
            {"m": Scale(100), "in": Scale(2.54)}),
    _WEIGHT,
    replace(_WEIGHT, key="weight_before", label="Weight before pregnancy", aliases="wt before, pwgt r"),
    _BMI,
    replace(_BMI, key="bmi_before", label="BMI before pregnancy", aliases="body mass index before"),
    _SYSTOLIC,
    _DIASTOLIC,
    replace(_SYSTOLIC, key="systolic_earlier", label="Systolic pressure at an earlier visit",
            aliases="sbp earlier"),
    replace(_DIASTOLIC, key="diastolic_earlier", label="Diastolic pressure at an earlier visit",
            aliases="dbp earlier"),
    Measure("gestation", "Gestation", "gestational age, ga, gest, gest age", "weeks", 2, 45, 12,
            "no pregnancy is dated outside it", _WEEKS),
    Measure("fetuses", "Number of fetuses", "plurality, dplural, number of babies, no of babies", "",
            1, 9, 1, _RECORDED, counted=True,
            shorthand={"single(ton)?": "1", "(dcda |mcda |mcma )?twins?": "2", "triplets?": "3"}),
    Measure("parity", "Previous births", "para", "", 0, 25, 1, _RECORDED, counted=True,
            # At booking, a primip is in her first pregnancy. After the plus come losses, which are no births.
            shorthand={"nullip(arous)?|primip?|primigravida": "0",
                       r"(?:(?:g ?\d\d? ?)?p(?:ara)? ?)?(\d\d?)(?: ?\+ ?\d\d?)?": r"\1"}),
    Measure("previous_delivery_weeks", "Gestation at the previous birth", "previous delivery", "weeks",
            20, 45, 39, "an earlier loss is not a birth, and none comes later", _WEEKS),
    Measure("interval", "Time since the last pregnancy", "interpregnancy interval, pregnancy interval",
            "years", 0, 45, 3, "the length of reproductive life", {"months": Scale(1 / 12)}),
    Measure("haemoglobin", "Haemoglobin", "hemoglobin, hb, hgb", "g/dL", 2, 24, 12.7, _SURVIVED,
            {"g/L": Scale(0.1), "mmol/L": Scale(1.611)}),
    Measure("fasting_glucose", "Fasting glucose",
            "fasting plasma glucose, fasting blood glucose, fasting blood sugar, fpg, fbg, fbs",
            "mmol/L", 1, 40, 4.6, _SURVIVED, {"mg/dL": Scale(1 / 18), "g/L": Scale(100 / 18, most=3)}),
    # The master equation between the IFCC and NGSP scales.
    Measure("hba1c", "HbA1c", "a1c", "%", 3.5, 20, 5.2, _ASSAY, {"mmol/mol": Scale(0.09148, 2.152)}),
    Measure("uterine_pi", "Uterine artery pulsatility index", "uterine artery pi, uta pi, utpi", "",
            0.2, 6, 1.6, _ASSAY),
    Measure("plgf", "PlGF", "placental growth factor", "pg/mL", 1, 10_000, 35, _ASSAY, {"ng/L": Scale()}),
    Measure("plgf_mom", "PlGF MoM", "plgf, placental growth factor", "MoM", 0.01, 15, 1, _ASSAY),
    Measure("map_mom", "Mean arterial pressure MoM", "map", "MoM", 0.3, 3, 1, _SURVIVED),
    Measure("uterine_pi_mom", "Uterine artery index MoM", "uterine pi, uta pi", "MoM", 0.1, 5, 1, _ASSAY),
    Measure("plgf_analyser", "PlGF analyser", "plgf analyzer", kind="category",
            levels=("delfia", "kryptor", "roche_cobas")),
    Measure("ethnicity", "Ethnicity", "ethnic origin, ethnic group", kind="category", shorthand=_ETHNICITIES,
            levels=("black", "east_asian", "mixed", "south_asian", "white")),
    Measure("diabetes", "Diabetes", "diabetes mellitus, pre-existing diabetes, diabetes before",
            kind="category", levels=("none", "type_1", "type_2"), shorthand=_DIABETES),
    _history("black", "Black ethnicity"),
    _history("twins", "Twins or more", "multiple pregnancy, twin pregnancy"),
    _history("nulliparous", "Nulliparous", "nulliparity"),
    _history("previous_pregnancy", "Previous pregnancy", "multigravida"),
    _history("previous_preeclampsia", "Previous pre-eclampsia",
             "history of pre-eclampsia, previous pe, previous pet"),
    _history("previous_gestational_hypertension", "Previous gestational hypertension", "previous pih"),
    _history("previous_small_baby_or_adverse_outcome", "Previous small baby or adverse outcome"),
    _history("previous_gdm", "Previous gestational diabetes", "history of gestational diabetes"),
    _history("previous_baby_4500g", "Previous baby of 4.5 kg or more", "previous macrosomia"),
    _history("chronic_hypertension", "Chronic hypertension",
             "pre-existing hypertension, chronic htn, essential htn, essential hypertension"),
    _history("kidney_disease", "Kidney disease", "chronic kidney disease, renal disease, ckd"),
    _history("sle_or_aps", "Lupus or antiphospholipid syndrome", "sle aps, lupus aps"),
    _history("mother_had_preeclampsia", "Her mother had pre-eclampsia", "mother pet"),
    _history("sister_had_preeclampsia", "A sister had pre-eclampsia", "sister pet"),
    _history("relative_with_diabetes", "First-degree relative with diabetes",
             "family history of diabetes, fh diabetes, fh of diabetes"),
    _history("high_diabetes_ethnicity", "Ethnicity with a high prevalence of diabetes",
             "ethnicity with much diabetes"),
    _history("ivf", "Conceived by IVF", "in vitro fertilisation, in vitro fertilization"),
    Measure("smoker", "Smoker", "smoking, smokes", kind="binary",
            shorthand={"(never|non|ex|former)([ -]?smoke[rd])?": "0", "current( smoker)?|smoker": "1"}),
    _history("low_income", "Lower income"),
)}
# fmt: on

SYSTOLIC_OF = {"diastolic": "systolic", "diastolic_earlier": "systolic_earlier"}
WEIGHT_OF = {"bmi": "weight", "bmi_before": "weight_before"}
FOLLOWS_FROM = {
    **{bmi: ("height", weight) for bmi, weight in WEIGHT_OF.items()},
    "black": ("ethnicity",),
    "nulliparous": ("parity",),
    "previous_pregnancy": ("parity",),
    "twins": ("fetuses",),
    "fetuses": ("twins",),
}


def body_mass_index(weight_kg: Floats | float, height_cm: Floats | float) -> Floats:
    return np.asarray(weight_kg) / (np.asarray(height_cm) / 100) ** 2
