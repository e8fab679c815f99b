"""A list may hold more than one reading of a woman: in a second column, or in one cell. The worst counts."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gravida.arrays import Floats
from gravida.clinical.alerts import ALERTING, ALERTS
from gravida.clinical.visits import Visits, field
from gravida.cohorts.measures import MEASURES, Measure
from gravida.cohorts.table import Table
from gravida.cohorts.women import read_women, source_name
from gravida.cohorts.wording import quoted
from gravida.errors import InputError
from gravida.notes import joined, marked

_READING = re.compile(r"(?<![\d/])(\d{2,3}) ?/ ?(\d{2,3})(?![\d/])")
_LEADING_NUMBER = re.compile(r"\s*(\d+(?:[.,]\d+)?)(?![\d/.,-])")


def further_columns(table: Table) -> dict[str, str]:
    """Those that the user has called a further reading, each with its measure."""
    chosen = {v.name: table.choices.column(v.name).also for v in table.variables if v.kind == "number"}
    for name, key in chosen.items():
        if key and key not in ALERTING:
            raise InputError(f"{quoted(name)} can be a further reading only of: {', '.join(ALERTING)}.")
    return {name: key for name, key in chosen.items() if key}


def with_worst_readings(women: Visits, table: Table) -> Visits:
    """For alerts and checklists. Her problems then also say where an alert came from."""
    sources = {source_name(table, field(key)) or "": key for key in ALERTING if key in women.faults}
    faulty = {name: women.faults[key] for name, key in sources.items()}
    worst, said = women, {}
    for name, key in further_columns(table).items():
        read = read_women(table, [replace(field(key), name=name)])
        sources[name], faulty[name] = key, read.faults[name].to_numpy()
        faults = {
            **worst.faults,
            key: np.where(worst.is_faulty(key), worst.faults.get(key, ""), faulty[name]),
        }
        worst = replace(worst, faults=faults, problems=tuple(joined(worst.problems, read.problems)))
        before, worst = worst, _at_worst(worst, key, read.values[name].to_numpy())
        changed = np.any([alert.applies(worst) & ~alert.applies(before) for alert in ALERTS], axis=0)
        said[f"Her alert is from {quoted(name)}."] = changed
    for name, key in sources.items():
        for found, values in _glimpsed(
            table, name, MEASURES[key], np.flatnonzero(faulty[name] != "")
        ).items():
            worst = _at_worst(worst, found, values)
    return replace(worst, problems=tuple(joined(marked(said), worst.problems))) if said else worst


def _at_worst(women: Visits, key: str, values: Floats) -> Visits:
    worse = np.fmin if key == "haemoglobin" else np.fmax
    return replace(women, values={**women.values, key: worse(women[key], values)})


def _glimpsed(table: Table, name: str, measure: Measure, places: np.ndarray) -> dict[str, Floats]:
    """From cells that could not be read, such as "165/112 (anxious)". It serves only to raise an alert."""
    column = table.columns[name]
    found: dict[str, Floats] = defaultdict(lambda: np.full(len(table), np.nan))
    for at in places.tolist():
        for key, value in _numbers_in(column.cells[at].as_py(), measure, column.variable.unit):
            found[key][at] = np.fmax(found[key][at], value)
    return found


def _numbers_in(cell: str, measure: Measure, unit: str) -> Iterator[tuple[str, float]]:
    if measure.unit == "mmHg":
        for systolic, diastolic in (map(float, pair) for pair in _READING.findall(cell)):
            if diastolic < systolic <= MEASURES["systolic"].high:
                yield from (("systolic", systolic), ("diastolic", diastolic))
    # A bare pressure is in doubt because it may be the other of the two.
    if (lead := _LEADING_NUMBER.match(cell)) and (measure.unit != "mmHg" or cell[lead.end() :].strip()):
        value = float(lead[1].replace(",", "."))
        if units := measure.likely_units(value):
            yield (
                measure.key,
                float(measure.convert(value, unit if unit in units else units[0], measure.unit)),
            )
