"""First-trimester visits: the known variables, in their own units, from a form, a list or a cohort."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gravida.arrays import Flags, Floats, Ints
from gravida.cohorts.matching import source_name
from gravida.cohorts.measures import MEASURES, SYSTOLIC_OF, WEIGHT_OF, body_mass_index
from gravida.cohorts.reading.notation import PRESSURES, amount_of, folded
from gravida.cohorts.table import Table
from gravida.cohorts.variables import Variable
from gravida.cohorts.women import Women, read_woman, read_women
from gravida.cohorts.wording import quoted

OF_A_PREVIOUS_PREGNANCY = (
    "previous_preeclampsia",
    "previous_gestational_hypertension",
    "previous_small_baby_or_adverse_outcome",
    "previous_gdm",
    "previous_baby_4500g",
)
HISTORY = (
    *("chronic_hypertension", "kidney_disease", "sle_or_aps", "ivf", "smoker", "mother_had_preeclampsia"),
    *("sister_had_preeclampsia", "relative_with_diabetes", "high_diabetes_ethnicity", "low_income"),
)
# A plain "yes" is diabetes of unknown type.
MORE_LEVELS = {"diabetes": ("type_2_on_insulin", "yes"), "ethnicity": ("other",)}


@dataclass(frozen=True, eq=False)
class Visits:
    values: Mapping[str, np.ndarray]
    """For every key of MEASURES. What is unknown, or could not be read, is NaN; in a category, ""."""
    faults: Mapping[str, np.ndarray]
    """For each key that was given, why a woman's value could not be read, or ""."""
    problems: tuple[str, ...]
    """All of a woman's faults in one text."""
    as_typed: tuple[tuple[str, str], ...] = ()
    """For one woman: the key and the text of each value that she gave in another unit."""

    def __len__(self) -> int:
        return len(self.values["age"])

    def __getitem__(self, key: str) -> Floats:
        """A number, or an answer as 1, 0 or NaN. For diabetes, whether she has any."""
        return 1 - self.is_level(key, "none") if key == "diabetes" else self.values[key]

    def is_level(self, key: str, level: str) -> Floats:
        return np.where(self.is_unknown(key), np.nan, self.values[key] == level)

    def is_unknown(self, key: str) -> Flags:
        return self.values[key] == "" if MEASURES[key].kind == "category" else np.isnan(self.values[key])

    def is_faulty(self, *keys: str) -> Flags:
        given = (self.faults[key] != "" for key in keys if key in self.faults)
        return np.any([np.zeros(len(self), dtype=bool), *given], axis=0)

    @property
    def mean_arterial_pressure(self) -> Floats:
        return (self["systolic"] + 2 * self["diastolic"]) / 3

    def supposing(self, answers: Mapping[str, Any]) -> "Visits":
        """The same visits, with these answers wherever hers are unknown."""
        filled = {
            key: np.where(self.is_unknown(key), given, self.values[key]) for key, given in answers.items()
        }
        return replace(self, values=_completed({**self.values, **filled}))

    def without(self, key: str, women: Flags | bool = True) -> "Visits":
        gap = "" if MEASURES[key].kind == "category" else np.nan
        return replace(self, values={**self.values, key: np.where(women, gap, self.values[key])})

    def take(self, rows: Ints) -> "Visits":
        values, faults = ({key: part[key][rows] for key in part} for part in (self.values, self.faults))
        return Visits(values, faults, tuple(self.problems[row] for row in rows))


def field(key: str, unit: str = "") -> Variable:
    """Its name states its unit, so that it is never matched to a column of bare numbers by name alone."""
    measure = MEASURES[key]
    unit = unit or measure.unit
    variable = measure.variable(f"{measure.label} ({unit})" if unit else measure.label, unit)
    return replace(variable, levels=(*variable.levels, *MORE_LEVELS.get(key, ())))


def read_visit(answers: Mapping[str, object], units: Mapping[str, str] | None = None) -> Visits:
    """One woman, by the keys of MEASURES. `units` names those of bare numbers, if not the usual ones.

    A systolic pressure may be a whole reading, such as 150/95.
    """
    given = {key: value for key, value in answers.items() if value not in (None, "")}
    clashes = {}
    for low, high in SYSTOLIC_OF.items():
        if whole := re.match(PRESSURES, str(given.get(high))):
            if (apart := str(given.get(low, "")).strip()) not in ("", whole["diastolic"]):
                clashes[low] = (
                    f"{quoted(apart)} differs from the {whole[0].strip()} in the systolic box; clear one"
                )
            given |= {high: whole["systolic"], low: whole["diastolic"]}
    fields = {key: field(key, (units or {}).get(key, "")) for key in given}
    women = read_woman({fields[key].name: value for key, value in given.items()}, list(fields.values()))
    visits = _visits(women, fields)
    faults = {key: visits.faults.get(key, np.array([""])) for key in {**answers, **given}}
    for key, clash in clashes.items():
        faults[key] = np.array([clash])
        visits = replace(visits, problems=(f"{visits.problems[0]} {MEASURES[key].label}: {clash}.".lstrip(),))
    typed = ((key, _in_other_unit(str(given[key]), fields[key])) for key in given)
    return replace(visits, faults=faults, as_typed=tuple((key, text) for key, text in typed if text))


def _in_other_unit(typed: str, box: Variable) -> str:
    amount = amount_of(folded(typed))
    if not amount or (amount.unit or box.unit) == MEASURES[box.measure].unit:
        return ""
    return typed.strip() if amount.unit else f"{typed.strip()} {box.unit}"


def known_measures(table: Table) -> list[str]:
    # No rule reads a previous pregnancy, and a list may hold free text under that header.
    return [key for key in MEASURES if key != "previous_pregnancy" and source_name(table, field(key))]


def read_visits(table: Table, keys: Sequence[str] | None = None) -> Visits:
    """A known variable that the table lacks is unknown for everyone."""
    fields = {key: field(key) for key in (known_measures(table) if keys is None else keys)}
    return _visits(read_women(table, list(fields.values())), fields)


def _visits(women: Women, fields: Mapping[str, Variable]) -> Visits:
    def column(key: str) -> np.ndarray:
        measure = MEASURES[key]
        if key not in fields:
            return np.full(len(women), "" if measure.kind == "category" else np.nan)
        given = women.values[fields[key].name].array
        if measure.kind == "category":
            return np.array([*given.categories, ""])[given.codes]
        return measure.convert(given.to_numpy(), fields[key].unit, measure.unit)

    faults = dict(zip(fields, women.faults.to_numpy().T, strict=True))
    return Visits(_completed({key: column(key) for key in MEASURES}), faults, women.problems)


def _completed(values: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Adds what follows from the other answers."""
    parity, ethnicity, fetuses = values["parity"], values["ethnicity"], values["fetuses"]
    first_birth = np.where(np.isnan(parity), values["nulliparous"], parity == 0)
    follows = {
        "nulliparous": first_birth,
        "previous_pregnancy": np.where(first_birth == 0, 1, values["previous_pregnancy"]),
        "fetuses": np.where(np.isnan(fetuses), 1 + values["twins"], fetuses),
        "twins": np.where(np.isnan(fetuses), values["twins"], fetuses > 1),
        "black": np.where(ethnicity == "", values["black"], ethnicity == "black"),
    }
    for key in OF_A_PREVIOUS_PREGNANCY:
        follows[key] = np.where(np.isnan(values[key]) & (first_birth == 1), 0, values[key])
    for key, weight in WEIGHT_OF.items():
        # Rounded, so that 76.8 kg at 160 cm is 30 and not over it.
        worked_out = body_mass_index(values[weight], values["height"]).round(6)
        follows[key] = np.where(np.isnan(values[key]), worked_out, values[key])
    return {**values, **follows}
