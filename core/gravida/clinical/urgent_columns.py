"""The columns of a list that can raise an alert. None of them may be passed over in silence."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from gravida.arrays import Flags
from gravida.clinical.alerts import ALERTING, ALERTS, remarks
from gravida.clinical.visits import Visits, field, known_measures, read_visits
from gravida.cohorts.measures import MEASURES
from gravida.cohorts.questions import Answer, OpenQuestion, Question
from gravida.cohorts.table import Table
from gravida.cohorts.women import source_name
from gravida.cohorts.wording import quoted
from gravida.errors import InputError
from gravida.notes import joined, marked

LOOKS_LIKE = {
    "systolic": r"systol|sbp",
    "diastolic": r"diastol|dbp",
    "hba1c": r"a1c",
    "haemoglobin": r"ha?emoglobin|(?<![a-z])(hb|hgb)(?![a-z])",
    "fasting_glucose": r"glucose|fpg",
}


def measure_suggested_by(header: str) -> str | None:
    return next((key for key, pattern in LOOKS_LIKE.items() if re.search(pattern, header, re.I)), None)


def require_urgent_columns_settled(table: Table) -> None:
    for name, key in _unsettled(table, known_measures(table)).items():
        label = MEASURES[key].label.lower()
        answers = [
            Answer(f"Today's {label}, in {u}", "measure", f"{key}:{u}", name) for u in MEASURES[key].units
        ]
        message = f"{quoted(name)} may hold {label}, which can raise an alert. Is it the one to use?"
        offered = (
            *answers * (table.choices.column(name).measure != key),
            Answer("Leave it out", "measure", "", name),
        )
        raise OpenQuestion(Question("measure", name, message, (), offered))


def alerting_values(table: Table) -> Visits:
    """Only what raises an alert or changes its meaning, from the columns that are not in doubt."""
    women = read_visits(table, _beyond_doubt(table, (*ALERTING, "gestation")))
    # Diabetes only silences a remark, so a cell of it that cannot be read is worth no note.
    diabetes = read_visits(table, _beyond_doubt(table, ["diabetes"])).values["diabetes"]
    return women.supposing({"diabetes": diabetes})


def alert_notes(table: Table) -> list[str]:
    """For a list that a local model scores. A column in doubt stops nothing, and is tried in each unit."""
    women = alerting_values(table)
    raised = {alert.title.lower(): alert.applies(women) for alert in ALERTS}
    for name, key in _unsettled(table, _beyond_doubt(table, list(MEASURES))).items():
        raised |= _alerts_supposing(table, name, key)
    return joined(marked(raised, "; ", "ALERT: {}."), remark_notes(women))


def remark_notes(women: Visits) -> list[str]:
    return joined(marked(remarks(women)), women.problems)


def _beyond_doubt(table: Table, keys: Sequence[str]) -> list[str]:
    found = []
    for key in keys:
        with suppress(InputError):
            if source_name(table, field(key)):
                found.append(key)
    return found


def _alerts_supposing(table: Table, name: str, key: str) -> dict[str, Flags]:
    """Those that this column would raise if it held that measure, in each unit that it could be in."""
    measure, values, stated = MEASURES[key], table.values[name].to_numpy(float), table.variable(name).unit
    blank = read_visits(table, [])
    raised: dict[str, Flags] = {}
    for unit in [stated] if stated in measure.units else measure.units:
        possible = np.where(measure.impossible(values, unit), np.nan, values)
        supposed = blank.supposing({key: measure.convert(possible, unit, measure.unit)})
        condition = f"if {quoted(name)} is today's {measure.label.lower()} in {unit}"
        raised |= {f"{alert.title.lower()}, {condition}": alert.applies(supposed) for alert in ALERTS}
    return raised


def _unsettled(table: Table, known: Sequence[str]) -> dict[str, str]:
    """The columns that give none of these measures and were not ruled out, with the one that each may be."""
    used = {source_name(table, field(key)) for key in known}
    names = (v.name for v in table.variables if v.kind == "number" and v.name not in used)
    return {
        name: key
        for name in names
        if (key := measure_suggested_by(name)) and table.choices.column(name).measure != ""
    }
