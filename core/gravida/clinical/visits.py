"""First-trimester visits: the known variables, in their own units, from a form, a list or a cohort."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from gravida.arrays import Flags, Floats, Ints
from gravida.matching.columns import Matching
from gravida.matching.match import Match
from gravida.notes import Notes
from gravida.reading.choices import ReadingChoices
from gravida.reading.columns.derived import check_pressures
from gravida.reading.notation import amount_of, folded
from gravida.variables.known import MEASURES, level_label, on_form
from gravida.variables.variable import Variable

Basis = Literal["read", "further", "doubtful", "in_text", "supposed"]


@dataclass(frozen=True, eq=False)
class Reading:
    """What one column says of one known variable."""

    key: str
    values: np.ndarray
    source: Match
    basis: Basis = "read"

    def typed(self, at: int) -> str:
        return self.source.cells[at].as_py().strip()

    def in_other_unit(self, at: int) -> str:
        """As it was typed, where that was not in the variable's own unit."""
        amount = amount_of(folded(self.typed(at)))
        if not amount or (amount.unit or self.source.unit) == MEASURES[self.key].unit:
            return ""
        return self.typed(at) if amount.unit else f"{self.typed(at)} {self.source.unit}"


@dataclass(frozen=True, eq=False)
class Calendar:
    """Where each pregnancy lies in the year. A date is in days since 1970, or NaN."""

    visit: Floats
    days: Floats
    """Of gestation, at the visit."""
    dated_by: np.ndarray
    """One of "gestation", "transfer", "scan" and "period", or "" for none."""
    notes: Notes
    in_doubt: Flags
    """Whose dates may hide a slip, and are to be checked."""

    def day_of(self, gestation_days: float) -> Floats:
        return self.visit + gestation_days - self.days


@dataclass(frozen=True, eq=False)
class Visits:
    values: Mapping[str, np.ndarray]
    """For every key of MEASURES. What is unknown, or could not be read, is NaN; in a category, ""."""
    faults: Mapping[str, Mapping[int, str]]
    """For each key that was given: why a value could not be read, by the woman's place."""
    readings: tuple[Reading, ...] = ()
    calendar: Calendar | None = None
    """A cohort has none."""
    usual: Mapping[str, Floats] = field(default_factory=dict)
    """Her mean pressures, where `values` holds her worst."""

    def __len__(self) -> int:
        return len(self.values["age"])

    def __getitem__(self, key: str) -> Floats:
        """A number, or an answer as 1, 0 or NaN. For diabetes, whether she has any."""
        return 1 - self.is_level(key, "none") if key == "diabetes" else self.values[key]

    def is_level(self, key: str, level: str) -> Floats:
        return np.where(self.is_unknown(key), np.nan, self.values[key] == level)

    def is_unknown(self, key: str) -> Flags:
        return MEASURES[key].is_gap(self.values[key])

    def or_stand_in(self, key: str) -> Floats:
        return np.where(self.is_unknown(key), self[MEASURES[key].stand_in or key], self[key])

    def is_faulty(self, *keys: str) -> Flags:
        faulty = np.zeros(len(self), bool)
        faulty[[at for key in keys for at in self.faults.get(key, ())]] = True
        return faulty

    def unreadable(self, keys: Iterable[str]) -> Notes:
        notes = Notes(len(self))
        for key in keys:
            notes += Notes.unreadable(len(self), MEASURES[key].label, self.faults.get(key, {}))
        return notes

    def reading_behind(self, key: str, at: int) -> Reading | None:
        """The one from which her value is taken."""
        return next((r for r in self.readings if r.key == key and r.values[at] == self.values[key][at]), None)

    @property
    def days(self) -> Floats:
        return (self["gestation"] * 7).round()

    def at_usual_pressure(self) -> "Visits":
        """A risk model is made for that, and not for the highest of several."""
        means = {key: np.where(np.isnan(mean), self[key], mean) for key, mean in self.usual.items()}
        return replace(self, values={**self.values, **means})

    @property
    def mean_arterial_pressure(self) -> Floats:
        return (self["systolic"] + 2 * self["diastolic"]) / 3

    def imputed_with(self, answers: Mapping[str, Any]) -> "Visits":
        """The same visits, with these answers wherever hers are unknown."""
        filled = {
            key: np.where(self.is_unknown(key), given, self.values[key]) for key, given in answers.items()
        }
        return replace(self, values=with_derived({**self.values, **filled}, len(self)))

    def without(self, key: str, whom: Flags | bool = True) -> "Visits":
        return replace(self, values={**self.values, key: np.where(whom, MEASURES[key].gap, self.values[key])})

    def asked_everything(self) -> "Visits":
        """A first pregnancy settles all that is asked of earlier ones, and so hides that a file lacks it."""
        others = np.flatnonzero(self["nulliparous"] != 1)
        return self.take(others) if len(others) else self

    def take(self, rows: Ints) -> "Visits":
        places = dict(zip(rows.tolist(), range(len(rows)), strict=True))
        faults = {
            key: {places[at]: why for at, why in found.items() if at in places}
            for key, found in self.faults.items()
        }
        return Visits({key: values[rows] for key, values in self.values.items()}, faults)


def read_visits(matching: Matching) -> Visits:
    """A known variable that the table lacks, or whose column is in question, is unknown for everyone.

    Dates are left to `dating`, since a cohort's results must not depend on today's.
    """
    table = matching.table
    matches = {key: m for key, m in matching.known.items() if m.is_readable and m.variable.kind != "date"}
    read = {match.variable.name: match.read for match in matches.values()}
    checked = check_pressures(read, table.values.index.to_numpy(), ReadingChoices())
    columns = dict(zip(matches, checked.values(), strict=True))
    values = {}
    for key, column in columns.items():
        if column.variable.kind == "category":
            values[key] = np.array([*column.values.categories, ""])[column.values.codes]
        else:
            values[key] = column.values.copy()
            values[key][list(column.faults)] = np.nan
    return Visits(
        with_derived(values, len(table)),
        {key: column.faults for key, column in columns.items()},
        tuple(Reading(key, values[key], match) for key, match in matches.items()),
    )


def visits_of(values: pd.DataFrame, variables: Iterable[Variable]) -> Visits:
    """From a cohort's predictors, which are already read and checked."""
    given = {v.measure: _in_own_terms(values[v.name], v) for v in variables if v.measure and v.is_usable}
    return Visits(with_derived(given, len(values)), {})


def _in_own_terms(column: pd.Series, variable: Variable) -> np.ndarray:
    measure = MEASURES[variable.measure]
    if measure.kind != "category":
        return measure.convert(column.to_numpy(float), variable.unit or measure.unit, measure.unit)
    if variable.kind == "binary":
        return np.select([column == 1, column == 0], ["yes", "none"], "")
    known = {folded(words): level for level in measure.levels for words in (level, level_label(level))}
    levels = [known.get(folded(level)) or measure.spelled_out(level) for level in variable.levels]
    return np.array([*levels, ""])[column.cat.codes]


def with_derived(given: Mapping[str, np.ndarray], women: int) -> dict[str, np.ndarray]:
    """Every measure: as it was given, or derived from the others, or unknown."""
    values = {key: given[key] if key in given else np.full(women, m.gap) for key, m in MEASURES.items()}
    for key, measure in MEASURES.items():
        if measure.derivation:
            # Rounded, so that 76.8 kg at 160 cm is 30 and not over it.
            derived = measure.derivation.formula(values).round(6)
            first, second = (derived, values[key]) if measure.derivation.overrules else (values[key], derived)
            values[key] = np.where(np.isnan(first), second, first)
    for key in on_form("previous_pregnancy"):
        values[key] = np.where(np.isnan(values[key]) & (values["nulliparous"] == 1), 0, values[key])
    return values
