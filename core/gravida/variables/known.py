"""The known clinical variables: their headers, units, possible values, boxes on the form and formulas."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Literal

import numpy as np

from gravida.arrays import Flags, Floats
from gravida.variables.variable import Kind, Variable

# The last two are asked only of a woman who has given birth.
Section = Literal[
    "dating", "more_dating", "her", "today", "more_markers", "history", "last_birth", "previous_pregnancy"
]


@dataclass(frozen=True)
class Scale:
    """A value in this unit, times `factor`, plus `offset`, is in the measure's own unit."""

    factor: float = 1.0
    offset: float = 0.0
    most: float = np.inf
    """A greater number is in this unit only where that is stated."""


@dataclass(frozen=True)
class Box:
    """A measure's place on the clinic form."""

    section: Section
    position: float = np.inf
    label: str = ""
    other_unit: str = ""
    help: str = ""
    example: str = ""
    """The form of what to type. It holds no number, which could pass for an answer."""


@dataclass(frozen=True)
class Derivation:
    sources: tuple[str, ...]
    formula: Callable[[Mapping[str, np.ndarray]], Floats]
    """From the measures' values in their own units. It gives NaN where they do not settle it."""
    overrules: bool = False
    """Whether it is believed before the measure's own column."""
    partial: bool = False
    """Whether it settles only some women, so that the others must be asked."""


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
    more_levels: tuple[str, ...] = ()
    """Those that only the form and the published models know."""
    counted: bool = False
    shorthand: Mapping[str, str] = field(default_factory=dict)
    """Patterns for what clinicians write, each with the number or level that it stands for."""
    hint: str = ""
    """A pattern for headers that are too loose to settle it."""
    box: Box | None = None
    header: str = ""
    """Its column in a list, where the key alone would leave its unit in doubt."""
    derivation: Derivation | None = None
    stand_in: str = ""
    """The measure that a guideline takes where this one is unknown."""
    other_form: str = ""
    """The measure that makes this one needless, as a MoM does a concentration."""

    @property
    def sources(self) -> tuple[str, ...]:
        return self.derivation.sources if self.derivation else ()

    @property
    def asked_as(self) -> tuple[str, ...]:
        """The measures to ask her for: a height and a weight in place of a BMI."""
        return (self.key,) if self.box or not self.derivation or self.derivation.partial else self.sources

    @property
    def question(self) -> str:
        first, *others = (MEASURES[key] for key in self.asked_as)
        return " and ".join([first.label, *(other.in_sentence for other in others)])

    @property
    def in_sentence(self) -> str:
        """Its label, with a capital only where it is an abbreviation."""
        abbreviated = any(letter.isupper() for letter in self.label.split()[0][1:])
        return self.label if abbreviated else self.label[0].lower() + self.label[1:]

    @property
    def units(self) -> dict[str, Scale]:
        return {self.unit: Scale(), **self.other_units}

    @property
    def gap(self) -> str | float:
        return "" if self.kind == "category" else np.nan

    def sources_among(self, keys: Collection[str]) -> tuple[str, ...]:
        """All of its sources, or none."""
        return self.sources if all(source in keys for source in self.sources) else ()

    def is_gap(self, values: np.ndarray) -> Flags:
        return values == "" if self.kind == "category" else np.isnan(values)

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
        slip = f"; {', or '.join(slips)}" if slips else ""
        return f"is outside the possible {f'{low} to {high} {unit}'.strip()} ({self.reason}){slip}"


def level_label(level: str) -> str:
    return _LEVELS.get(level, level.replace("_", " ").capitalize().replace("asian", "Asian"))


def unit_in_words(unit: str) -> str:
    """To follow "in"."""
    return {"in": "inches", "m": "metres"}.get(unit, unit)


def _yes_no(key: str, label: str, aliases: str = "", box: Box | None = None, hint: str = "") -> Measure:
    return Measure(key, label, aliases, kind="binary", box=box, hint=hint)


def _date(key: str, label: str, aliases: str, box: Box | None = None) -> Measure:
    return Measure(key, label, aliases, kind="date", box=box)


def _much_diabetes(her: Mapping[str, np.ndarray]) -> Floats:
    group = her["ethnicity"]
    return np.select([np.isin(group, ("south_asian", "black")), group == "white"], [1.0, 0.0], np.nan)


def _bmi_from(weight: str) -> Derivation:
    return Derivation(("height", weight), lambda her: her[weight] / (her["height"] / 100) ** 2)


def _yes_if(source: str, condition: Callable[[np.ndarray], Flags]) -> Derivation:
    def formula(her: Mapping[str, np.ndarray]) -> Floats:
        return np.where(MEASURES[source].is_gap(her[source]), np.nan, condition(her[source]))

    return Derivation((source,), formula, overrules=True)


_SURVIVED = "beyond what a woman at a clinic visit can have"
_RECORDED = "beyond the extremes recorded in pregnancy"
_ASSAY = "beyond what the test reports"
_KPA = {"kPa": Scale(7.50062)}
_BEFORE, _HISTORY = partial(Box, "previous_pregnancy"), partial(Box, "history")
_A_DATE = "day month year"
_WEEKS = {"days": Scale(1 / 7)}

_OTHER = "((any )?other )?"
_ASIAN = "((asian|british|or) )*"
_ETHNICITIES = {
    rf"{_OTHER}mixed( .*)?|white (and )?(black|asian)( .*)?": "mixed",
    # For them, white does not settle whether diabetes is common.
    rf"{_OTHER}white (.* )?(middle east(ern)?|arab|north african|turkish|kurdish|iranian)( .*)?": (
        "white_middle_eastern"
    ),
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
_LEVELS = {
    "delfia": "DELFIA",
    "roche_cobas": "Roche Cobas",
    "yes": "Yes (type unknown)",
    "white_middle_eastern": "White (Middle Eastern)",
}

# fmt: off
_WEIGHT = Measure("weight", "Weight", "wt, body weight", "kg", 20, 350, 68, _RECORDED,
                  {"lb": Scale(0.45359237)})
_BMI = Measure("bmi", "BMI", "body mass index", "kg/m²", 9, 95, 25, _RECORDED)
_SYSTOLIC = Measure("systolic", "Systolic pressure", "sbp, sys", "mmHg", 50, 300, 112, _SURVIVED, _KPA)
_UTERINE = Measure("uterine_pi", "Uterine artery pulsatility index", "uterine artery pi, uta pi, utpi", "",
                   0.2, 6, 1.6, _ASSAY)
_DIASTOLIC = Measure("diastolic", "Diastolic pressure", "dbp, dia", "mmHg", 20, 200, 65, _SURVIVED, _KPA)

MEASURES = {measure.key: measure for measure in (
    Measure("age", "Age", "mage, mager, age when due, age at due date", "years", 9, 75, 30, _RECORDED,
            box=Box("her", 1, "Age when due", example="or birth date",
                    help="Her age on the due date, and not today. Her birth date gives it exactly.")),
    _date("birth_date", "Birth date", "dob, d o b, date of birth, birthdate"),
    _date("visit_date", "Visit date", "date of visit, appointment date, clinic date, date seen"),
    _date("last_period", "Last period", "lmp, lmp date, date of lmp, last menstrual period, "
          "date of last period", Box("dating", 1, example=_A_DATE, help="Its first day.")),
    Measure("crl", "Crown-rump length", "", "mm", 1, 150, 60, "it is measured only in early pregnancy",
            {"cm": Scale(10, most=0)}, box=Box("dating", 2, "Crown-rump"), header="crl_mm"),
    _date("scan_date", "Scan date", "date of scan, ultrasound date",
          Box("more_dating", 1, example="if not today")),
    _date("transfer_date", "Embryo transfer date", "ivf transfer date, date of transfer",
          Box("more_dating", 2, "IVF transfer date", example=_A_DATE)),
    Measure("embryo_days", "Embryo age at transfer", "embryo day, embryo age", "days", 2, 7, 5,
            "embryos are transferred in their first week", counted=True,
            box=Box("more_dating", 3, "Embryo age")),
    Measure("height", "Height", "ht, mheight, m ht", "cm", 70, 230, 164, _RECORDED,
            {"m": Scale(100), "in": Scale(2.54)}, box=Box("her", 2, other_unit="in"), header="height_cm"),
    replace(_WEIGHT, box=Box("her", 3, other_unit="lb"), header="weight_kg", stand_in="weight_before"),
    replace(_WEIGHT, key="weight_before", label="Weight before pregnancy", aliases="wt before, pwgt r"),
    replace(_BMI, derivation=_bmi_from("weight"), stand_in="bmi_before"),
    replace(_BMI, key="bmi_before", label="BMI before pregnancy", aliases="body mass index before",
            derivation=_bmi_from("weight_before")),
    replace(_SYSTOLIC, box=Box("today", 1, "Blood pressure", example="one or more", help=(
        "Systolic/diastolic, with a space between readings. Risks use the mean, and alerts the worst."))),
    _DIASTOLIC,
    replace(_SYSTOLIC, key="systolic_earlier", label="Systolic pressure at an earlier visit",
            aliases="sbp earlier"),
    replace(_DIASTOLIC, key="diastolic_earlier", label="Diastolic pressure at an earlier visit",
            aliases="dbp earlier"),
    Measure("gestation", "Gestation", "gestational age, ga, gest, gest age", "weeks", 2, 45, 12,
            "no pregnancy is dated outside it", _WEEKS,
            box=Box("dating", 3, "Or gestation", example="weeks+days")),
    Measure("fetuses", "Number of fetuses", "plurality, dplural, number of babies, no of babies", "",
            1, 9, 1, _RECORDED, counted=True, box=Box("her", 6, "Fetuses"),
            shorthand={"single(ton)?": "1", "(dcda |mcda |mcma )?twins?": "2", "triplets?": "3"},
            derivation=Derivation(("twins",), lambda her: 1 + her["twins"])),
    Measure("parity", "Previous births", "para", "", 0, 25, 1, _RECORDED, counted=True, box=Box("her", 4),
            # At booking, a primip is in her first pregnancy. After the plus come losses, which are no births.
            shorthand={"nullip(arous)?|primip?|primigravida": "0",
                       r"(?:(?:g ?\d\d? ?)?p(?:ara)? ?)?(\d\d?)(?: ?\+ ?\d\d?)?": r"\1"}),
    Measure("previous_delivery_weeks", "Gestation at the previous birth", "previous delivery", "weeks", 20,
            45, 39, "an earlier loss is not a birth, and none comes later", _WEEKS,
            box=Box("last_birth", 1, "Last birth at")),
    Measure("interval", "Time from the last birth to this conception",
            "interpregnancy interval, pregnancy interval, time since the last pregnancy",
            "years", 0, 45, 3, "the length of reproductive life", {"months": Scale(1 / 12)},
            box=Box("last_birth", 2, "From that birth to this conception",
                    help="A miscarriage between them does not reset it."), header="interval_years"),
    Measure("haemoglobin", "Haemoglobin", "hemoglobin, hb, hgb", "g/dL", 2, 24, 12.7, _SURVIVED,
            {"g/L": Scale(0.1), "mmol/L": Scale(1.611)},
            box=Box("today", 2, other_unit="g/L"), header="haemoglobin_g_dl"),
    Measure("fasting_glucose", "Fasting glucose",
            "fasting plasma glucose, fasting blood glucose, fasting blood sugar, fpg, fbg, fbs",
            "mmol/L", 1, 40, 4.6, _SURVIVED, {"mg/dL": Scale(1 / 18), "g/L": Scale(100 / 18, most=3)},
            box=Box("today", 6, other_unit="mg/dL"), header="fasting_glucose_mmol_l"),
    # The master equation between the IFCC and NGSP scales.
    Measure("hba1c", "HbA1c", "a1c", "%", 3.5, 20, 5.2, _ASSAY, {"mmol/mol": Scale(0.09148, 2.152)},
            box=Box("today", 3, other_unit="mmol/mol")),
    *(replace(_UTERINE, key=f"uterine_pi_{side}", label=f"{side.title()} uterine artery index",
              aliases=", ".join(f"{name} {word}" for word in (side, side[0])
                                for name in ("uterine pi", *_UTERINE.aliases.split(", "))))
      for side in ("left", "right")),
    replace(_UTERINE, box=Box("today", 4, "Uterine artery PI", example="left / right"),
            other_form="uterine_pi_mom", derivation=Derivation(
                ("uterine_pi_left", "uterine_pi_right"),
                lambda her: (her["uterine_pi_left"] + her["uterine_pi_right"]) / 2)),
    Measure("plgf", "PlGF", "placental growth factor", "pg/mL", 1, 10_000, 35, _ASSAY, {"ng/L": Scale()},
            box=Box("more_markers", 1, "PlGF level"), other_form="plgf_mom"),
    Measure("plgf_mom", "PlGF MoM", "plgf, placental growth factor", "MoM", 0.01, 15, 1, _ASSAY,
            box=Box("today", 5, "PlGF"), other_form="plgf"),
    Measure("map_mom", "Mean arterial pressure MoM", "map", "MoM", 0.3, 3, 1, _SURVIVED,
            box=Box("more_markers", 4, "Mean pressure"), other_form="systolic"),
    Measure("uterine_pi_mom", "Uterine artery index MoM", "uterine pi, uta pi", "MoM", 0.1, 5, 1, _ASSAY,
            box=Box("more_markers", 3, "Uterine PI"), other_form="uterine_pi"),
    Measure("plgf_analyser", "PlGF analyser", "plgf analyzer", kind="category",
            levels=("delfia", "kryptor", "roche_cobas"), box=Box("more_markers", 2), other_form="plgf_mom"),
    Measure("ethnicity", "Ethnicity", "ethnic origin, ethnic group", kind="category", shorthand=_ETHNICITIES,
            levels=("black", "east_asian", "mixed", "south_asian", "white"),
            more_levels=("white_middle_eastern", "other"), box=Box("her", 5)),
    Measure("diabetes", "Diabetes", "diabetes mellitus, pre-existing diabetes, preexisting diabetes, "
            "diabetes before",
            kind="category", levels=("none", "type_1", "type_2"), shorthand=_DIABETES,
            more_levels=("type_2_on_insulin", "yes"), box=_HISTORY(2)),
    Measure("black", "Black ethnicity", kind="binary",
            derivation=_yes_if("ethnicity", lambda group: group == "black")),
    Measure("twins", "Twins or more", "multiple pregnancy, twin pregnancy", kind="binary",
            derivation=_yes_if("fetuses", lambda fetuses: fetuses > 1)),
    Measure("nulliparous", "Nulliparous", "nulliparity", kind="binary",
            derivation=_yes_if("parity", lambda births: births == 0)),
    # Measures are derived in this order, so "nulliparous" is settled by now.
    Measure("previous_pregnancy", "Previous pregnancy", "multigravida", kind="binary", derivation=Derivation(
        ("parity",), lambda her: np.where(her["nulliparous"] == 0, 1, np.nan), overrules=True, partial=True)),
    _yes_no("previous_preeclampsia", "Previous pre-eclampsia",
            "history of pre-eclampsia, previous pe, previous pet", _BEFORE(label="Pre-eclampsia")),
    _yes_no("previous_gestational_hypertension", "Previous gestational hypertension",
            "previous pih", _BEFORE(label="Gestational hypertension")),
    _yes_no("previous_small_baby_or_adverse_outcome", "Previous small baby or adverse outcome",
            box=_BEFORE(label="Small baby or adverse outcome")),
    _yes_no("previous_gdm", "Previous gestational diabetes", "history of gestational diabetes",
            _BEFORE(label="Gestational diabetes")),
    _yes_no("previous_baby_4500g", "Previous baby of 4.5 kg or more", "previous macrosomia",
            _BEFORE(label="Baby of 4.5 kg or more")),
    _yes_no("chronic_hypertension", "Chronic hypertension",
            "pre-existing hypertension, chronic htn, essential htn, essential hypertension",
            _HISTORY(1), hint="hypertension|htn|hbp pre|(urf )?chyper"),
    _yes_no("kidney_disease", "Kidney disease", "chronic kidney disease, renal disease, ckd",
            _HISTORY(3)),
    _yes_no("sle_or_aps", "Lupus or antiphospholipid syndrome", "sle aps, lupus aps",
            _HISTORY(4, "Lupus or APS", help="APS is antiphospholipid syndrome."), hint="lupus|sle|aps"),
    _yes_no("other_autoimmune", "Other autoimmune disease", "other autoimmune",
            _HISTORY(5, "Other autoimmune")),
    _yes_no("mother_had_preeclampsia", "Her mother had pre-eclampsia", "mother pet",
            _HISTORY(label="Mother had pre-eclampsia")),
    _yes_no("sister_had_preeclampsia", "A sister had pre-eclampsia", "sister pet",
            _HISTORY(label="Sister had pre-eclampsia")),
    _yes_no("relative_with_diabetes", "First-degree relative with diabetes",
            "family history of diabetes, fh diabetes, fh of diabetes",
            _HISTORY(label="Parent or sibling with diabetes")),
    Measure("high_diabetes_ethnicity", "Ethnicity with a high prevalence of diabetes",
            "ethnicity with much diabetes", kind="binary",
            derivation=Derivation(("ethnicity",), _much_diabetes, partial=True),
            box=_HISTORY(label="Origin where diabetes is common",
                         help="Such as Middle Eastern. It is yours to say.")),
    _yes_no("ivf", "Conceived by IVF", "in vitro fertilisation, in vitro fertilization",
            _HISTORY(6, "IVF")),
    Measure("smoker", "Smoker", "smoking, smokes", kind="binary", hint="(use )?tob(acco)?( use)?",
            shorthand={"(never|non|ex|former)([ -]?smoke[rd])?": "0", "current( smoker)?|smoker": "1"},
            box=_HISTORY(7)),
    _yes_no("low_income", "Lower income", box=_HISTORY(8)),
)}
# fmt: on

SYSTOLIC_OF = {"diastolic": "systolic", "diastolic_earlier": "systolic_earlier"}
BOXES = {key: measure.box for key, measure in MEASURES.items() if measure.box}


def on_form(*sections: Section) -> list[str]:
    """The keys of these sections' measures, in the form's order."""
    return [key for section in sections for key in _in_section(section)]


@cache
def _in_section(section: Section) -> list[str]:
    return sorted(
        (key for key in BOXES if BOXES[key].section == section), key=lambda key: BOXES[key].position
    )
