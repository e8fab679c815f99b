"""First-trimester visits: the known variables, in their own units, from a form, a list or a cohort."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from gravida.arrays import Flags, Floats
from gravida.cohorts.measures import MEASURES, WEIGHT_OF, body_mass_index
from gravida.cohorts.table import Table
from gravida.cohorts.variables import Variable
from gravida.cohorts.women import Women, read_woman, read_women, source_name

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
OTHER_NAMES = {
    **dict.fromkeys(("afro_caribbean", "african_american", "black_african", "black_caribbean"), "black"),
    **dict.fromkeys(("caucasian", "white_british"), "white"),
}
# A plain "yes" is diabetes of unknown type.
MORE_LEVELS = {"ethnicity": tuple(OTHER_NAMES), "diabetes": ("type_2_on_insulin", "yes")}


@dataclass(frozen=True, eq=False)
class Visits:
    values: pd.DataFrame
    """A column for every key of MEASURES. What is unknown, or could not be read, is a gap."""
    faults: pd.DataFrame
    """For each key that was given, what is wrong with a woman's value, or ""."""
    problems: tuple[str, ...]
    """All of a woman's faults in one text."""

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, key: str) -> Floats:
        """A number, or an answer as 1, 0 or NaN. For diabetes, whether she has any."""
        if key == "diabetes":
            return 1 - self.is_level(key, "none")
        return self.values[key].to_numpy(float)

    def is_level(self, key: str, level: str) -> Floats:
        return np.where(self.values[key].isna(), np.nan, self.values[key] == level)

    def is_unknown(self, key: str) -> Flags:
        return self.values[key].isna().to_numpy()

    def is_faulty(self, *keys: str) -> Flags:
        return (self.faults.reindex(columns=list(keys), fill_value="") != "").any(axis=1).to_numpy()

    @property
    def mean_arterial_pressure(self) -> Floats:
        return (self["systolic"] + 2 * self["diastolic"]) / 3

    def supposing(self, answers: Mapping[str, object]) -> "Visits":
        """The same visits, with these answers wherever hers are unknown."""
        return replace(self, values=_completed(self.values.fillna(dict(answers))))


def field(key: str, unit: str = "") -> Variable:
    """Its name states its unit, so that it is never matched to a column of bare numbers by name alone."""
    measure = MEASURES[key]
    unit = unit or measure.unit
    variable = measure.variable(f"{measure.label} ({unit})" if unit else measure.label, unit)
    return replace(variable, levels=(*variable.levels, *MORE_LEVELS.get(key, ())))


def read_visit(answers: Mapping[str, object], units: Mapping[str, str] | None = None) -> Visits:
    """One woman, by the keys of MEASURES. `units` names those of bare numbers, if not the usual ones."""
    fields = {key: field(key, (units or {}).get(key, "")) for key in answers}
    women = read_woman({fields[key].name: value for key, value in answers.items()}, list(fields.values()))
    return _visits(women, fields)


def known_measures(table: Table) -> list[str]:
    return [key for key in MEASURES if source_name(table, field(key))]


def read_visits(table: Table, keys: Sequence[str] | None = None) -> Visits:
    """A known variable that the table lacks is unknown for everyone."""
    fields = {key: field(key) for key in (known_measures(table) if keys is None else keys)}
    return _visits(read_women(table, list(fields.values())), fields)


def _visits(women: Women, fields: Mapping[str, Variable]) -> Visits:
    def column(key: str) -> Floats | pd.Series:
        given = women.values[fields[key].name] if key in fields else pd.Series(np.nan, women.values.index)
        measure = MEASURES[key]
        if measure.kind == "category":
            return given.astype(object).replace(OTHER_NAMES)
        return measure.convert(
            given.to_numpy(), fields[key].unit if key in fields else measure.unit, measure.unit
        )

    values = pd.DataFrame({key: column(key) for key in MEASURES}, women.values.index)
    return Visits(_completed(values), women.faults.set_axis(list(fields), axis="columns"), women.problems)


def _completed(values: pd.DataFrame) -> pd.DataFrame:
    """Adds what follows from the other answers."""
    parity, ethnicity = values["parity"], values["ethnicity"]
    first_birth = (parity == 0).astype(float).where(parity.notna(), values["nulliparous"])
    follows = {
        "nulliparous": first_birth,
        "black": (ethnicity == "black").astype(float).where(ethnicity.notna(), values["black"]),
        **{
            key: values[key].mask(values[key].isna() & (first_birth == 1), 0)
            for key in OF_A_PREVIOUS_PREGNANCY
        },
    }
    for key, weight in WEIGHT_OF.items():
        # Rounded, so that 76.8 kg at 160 cm is 30 and not over it.
        worked_out = body_mass_index(values[weight].to_numpy(), values["height"].to_numpy()).round(6)
        follows[key] = values[key].where(values[key].notna(), worked_out)
    return values.assign(**follows)
