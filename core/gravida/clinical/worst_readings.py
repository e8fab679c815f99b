"""A list may hold more than one reading of a woman: in a second column, or in one cell. The worst counts."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

import numpy as np

from gravida.arrays import Flags, Floats
from gravida.clinical.alerts import ALERTING, ALERTS
from gravida.clinical.visits import Visits, field
from gravida.cohorts.matching import source_name, stated_unit
from gravida.cohorts.measures import MEASURES, Measure
from gravida.cohorts.reading.clinical import pressure_halves
from gravida.cohorts.table import Table
from gravida.cohorts.women import read_women
from gravida.cohorts.wording import quoted
from gravida.errors import InputError
from gravida.notes import joined, marked

_READING = re.compile(r"(?<![\d/-])(\d{2,3}) ?(?:[/\\-]|over) ?(\d{2,3})(?![\d/-])", re.IGNORECASE)
_IN_A_NOTE = r"(?:\bbp|pressure)\D*\d{2,3} ?(?:/|-|over) ?\d{2,3}\b"
# Not the start of a date, nor a number of weeks or days.
_LEADING_NUMBER = re.compile(
    r"\s*(?:hg?b[ :=]*)?([<>]?) ?(\d+(?:[.,]\d+)?)(?![.,/-]?\d| ?[wd])", re.IGNORECASE
)


def may_hold_readings(table: Table, name: str) -> bool:
    """Numbers, or words with numbers among them. A column that was split speaks through its halves."""
    kind = table.variable(name).kind
    if kind not in ("category", "text") or name in table.identifiers:
        return kind == "number"
    return pressure_halves(name)[0] not in table.columns and table.cells[name].str.contains(r"\d").any()


def further_columns(table: Table) -> dict[str, str]:
    """Those that the user has called a further reading, each with its measure."""
    chosen = {name: table.choices.column(name).also for name in table.columns}
    for name, key in chosen.items():
        if key and key not in ALERTING:
            raise InputError(f"{quoted(name)} can be a further reading only of: {', '.join(ALERTING)}.")
    return {name: key for name, key in chosen.items() if key and may_hold_readings(table, name)}


def with_worst_readings(women: Visits, table: Table) -> Visits:
    """For alerts and checklists. Her problems then also say where an alert came from."""
    sources = {source_name(table, field(key)) or "": key for key in ALERTING if key in women.faults}
    faulty = {name: women.faults[key] for name, key in sources.items()}
    worst = women
    said: dict[str, Flags] = {}
    for name, key in further_columns(table).items():
        read = read_women(table, [replace(field(key), name=name)])
        sources[name], faulty[name] = key, read.faults[name].to_numpy()
        faults = {
            **worst.faults,
            key: np.where(worst.is_faulty(key), worst.faults.get(key, ""), faulty[name]),
        }
        worst = replace(worst, faults=faults, problems=tuple(joined(worst.problems, read.problems)))
        before, worst = worst, _at_worst(worst, key, read.values[name].to_numpy())
        source = f"{_her_alert(key)} is from {quoted(header_of(table, name))}."
        said[source] = said.get(source, False) | _newly_alerted(worst, before)
    for name, key in sources.items():
        before = worst
        for found, values in glimpsed(table, name, MEASURES[key], faulty[name] != "").items():
            worst = _at_worst(worst, found, values)
        if worst is not before:
            guess = f"{_her_alert(key)} is from a cell that could be read only in part: check it."
            said[guess] = said.get(guess, False) | _newly_alerted(worst, before)
    for key, values in _put_in_order(table, {key: name for name, key in reversed(sources.items())}).items():
        worst = _at_worst(worst, key, values)
    for name, cells in pressures_in_notes(table, sources).items():
        before = worst
        for key, values in glimpsed(table, name, MEASURES["systolic"], cells).items():
            worst = _at_worst(worst, key, values)
        noted = f"{_her_alert('systolic')} is from {quoted(name)}: check that it is today's."
        said[noted] = _newly_alerted(worst, before)
    return replace(worst, problems=tuple(joined(marked(said), worst.problems))) if said else worst


def _her_alert(key: str) -> str:
    """She may have another, which is in no doubt."""
    measure = MEASURES[key]
    return f"Her {'pressure' if measure.unit == 'mmHg' else measure.in_sentence} alert"


def header_of(table: Table, name: str) -> str:
    """In the file, where a pressure's two halves are one column."""
    if name in table.cells:
        return name
    return next((header for header in table.cells if name in pressure_halves(header)), name)


def _newly_alerted(women: Visits, before: Visits) -> Flags:
    return np.any([alert.applies(women) & ~alert.applies(before) for alert in ALERTS], axis=0)


def pressures_in_notes(table: Table, used: Collection[str]) -> dict[str, Flags]:
    """The cells of free text, such as "BP rechecked 164/112", in columns that were not ruled out."""
    names = (v.name for v in table.variables if v.kind in ("category", "text") and v.name not in used)
    found = {
        name: table.cells[name].str.contains(_IN_A_NOTE, case=False).to_numpy()
        for name in names
        if table.choices.column(name).measure != "" and may_hold_readings(table, name)
    }
    return {name: cells for name, cells in found.items() if cells.any()}


def _at_worst(women: Visits, key: str, values: Floats) -> Visits:
    worse = np.fmin if key == "haemoglobin" else np.fmax
    return replace(women, values={**women.values, key: worse(women[key], values)})


def _put_in_order(table: Table, sources: Mapping[str, str]) -> dict[str, Floats]:
    """Pressures that are the wrong way round, such as 112/168."""
    names = [sources.get(key) for key in ("systolic", "diastolic")]
    if not all(name and table.variable(name).kind == "number" for name in names):
        return {}
    first, second = (table.values[name].to_numpy() for name in names)
    swapped = (first < second) & ~MEASURES["systolic"].impossible(second, "mmHg")
    return {"systolic": np.where(swapped, second, np.nan), "diastolic": np.where(swapped, first, np.nan)}


def glimpsed(table: Table, name: str, measure: Measure, unread: Flags) -> dict[str, Floats]:
    """From cells that could not be read, such as "165/112 rpt 158/104". It serves only to raise an alert."""
    column = table.columns[name]
    unit = stated_unit(table, column)
    found: dict[str, Floats] = defaultdict(lambda: np.full(len(table), np.nan))
    # Both halves of a split column hold the whole of such a cell, so the first speaks for both.
    if name not in table.cells and measure.key == "diastolic":
        return found
    for at in np.flatnonzero(unread).tolist():
        for key, value in _numbers_in(column.cells[at].as_py(), measure, unit):
            found[key][at] = np.fmax(found[key][at], value)
    return found


def _numbers_in(cell: str, measure: Measure, unit: str) -> Iterator[tuple[str, float]]:
    is_pressure, lead = measure.unit == "mmHg", _LEADING_NUMBER.match(cell)
    if is_pressure and (readings := _READING.findall(cell)):
        for systolic, diastolic in (map(float, pair) for pair in readings):
            if diastolic < systolic <= MEASURES["systolic"].high:
                yield from (("systolic", systolic), ("diastolic", diastolic))
    # A bare pressure is in doubt because it may be the other of the two.
    elif lead and (not is_pressure or cell[lead.end() :].strip()):
        is_low = measure.key == "haemoglobin"
        if lead[1] == (">" if is_low else "<"):
            return
        # Under a limit of 7 is under the alert's 7.
        value = float(lead[2].replace(",", ".")) - 1e-4 * (lead[1] == "<")
        for likeliest in sorted(measure.likely_units(value), key=lambda other: other != unit)[:1]:
            yield measure.key, float(measure.convert(value, likeliest, measure.unit))
