"""The columns of a list that can raise an alert. None of them may be passed over in silence."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from gravida.arrays import Flags
from gravida.clinical.alerts import ALERTING, ALERTS, remarks
from gravida.clinical.visits import Visits, field, known_measures, read_visits
from gravida.clinical.worst_readings import (
    further_columns,
    glimpsed,
    header_of,
    may_hold_readings,
    with_worst_readings,
)
from gravida.cohorts.matching import source_name
from gravida.cohorts.measures import MEASURES
from gravida.cohorts.questions import Answer, OpenQuestion, Question
from gravida.cohorts.table import Table
from gravida.cohorts.wording import listed, quoted
from gravida.errors import InputError
from gravida.notes import joined, marked

LOOKS_LIKE = {
    "diastolic": r"diastol|dbp",
    "systolic": r"systol|sbp|(?<![a-z])bp(?![a-z])|blood.?pressure",
    "hba1c": r"a1c",
    "haemoglobin": r"ha?emoglobin|(?<![a-z])(hb|hgb|fbc|cbc)(?![a-z])",
    "fasting_glucose": r"gluc|sugar|^fasting$|(?<![a-z])(fpg|fbg|fbs|bsl|bgl|rbs|rbg)(?![a-z])",
}


def measure_suggested_by(header: str) -> str | None:
    return next((key for key, pattern in LOOKS_LIKE.items() if re.search(pattern, header, re.I)), None)


def require_nothing_passed_over(table: Table) -> None:
    """Asks about another sheet of women, and about each column in doubt."""
    if table.alike_sheets:
        message = (
            f"The sheets {listed([*map(quoted, table.alike_sheets)])} each hold a list. Choose one at a time."
        )
        sheets = tuple(Answer(name, "sheet", name) for name in table.alike_sheets)
        raise OpenQuestion(Question("sheet", "", message, (), sheets))
    known = known_measures(table)
    for name, key in _unsettled(table, known).items():
        raise OpenQuestion(
            _question(table, name, key, source_name(table, field(key)) if key in known else None)
        )


def _question(table: Table, name: str, key: str, beside: str | None) -> Question:
    """One question for both halves of a column of readings such as 120/80."""
    measure, whole, stated = MEASURES[key], header_of(table, name), table.variable(name).unit
    in_words = table.variable(name).kind != "number"
    what = "blood pressure" if whole != name or (in_words and key == "systolic") else measure.in_sentence
    units = [stated] if stated in measure.units else list(measure.units)
    message = f"{quoted(whole)} may hold {what}, which can raise an alert."
    if beside:
        message += f" Is it a further reading from today, beside {quoted(header_of(table, beside))}?"
        answers = [Answer(f"Yes, in {u}: alert on the worse one", "also", f"{key}:{u}", whole) for u in units]
    else:
        message += " Is it the one to use?"
        answers = [Answer(f"Today's {what}, in {u}", "measure", f"{key}:{u}", whole) for u in units]
        answers *= table.choices.column(name).measure != key
    return Question("measure", whole, message, (), (*answers, Answer("Leave it out", "measure", "", whole)))


def alerting_values(table: Table) -> Visits:
    """Only what raises an alert or changes its meaning, from the columns that are not in doubt."""
    women = read_visits(table, beyond_doubt(table, (*ALERTING, "gestation")))
    # Diabetes only silences a remark, so a cell of it that cannot be read is worth no note.
    diabetes = read_visits(table, beyond_doubt(table, ["diabetes"])).values["diabetes"]
    return with_worst_readings(women.supposing({"diabetes": diabetes}), table)


def alert_notes(table: Table) -> list[str]:
    """For a list that a local model scores. A column in doubt stops nothing, and is tried in each unit."""
    women = alerting_values(table)
    raised = {alert.title.lower(): alert.applies(women) for alert in ALERTS}
    for name, key in _unsettled(table, beyond_doubt(table, list(MEASURES))).items():
        raised |= _alerts_supposing(table, name, key)
    return joined(marked(raised, "; ", "ALERT: {}."), remark_notes(women))


def remark_notes(women: Visits) -> list[str]:
    return joined(marked(remarks(women)), women.problems)


def beyond_doubt(table: Table, keys: Sequence[str]) -> list[str]:
    """Those of these measures that the table gives, with no question to ask first."""
    found = []
    for key in keys:
        with suppress(InputError):
            if source_name(table, field(key)):
                found.append(key)
    return found


def _alerts_supposing(table: Table, name: str, key: str) -> dict[str, Flags]:
    """Those that this column would raise if it held that measure, in each unit that it could be in."""
    measure, blank = MEASURES[key], read_visits(table, [])
    if table.variable(name).kind != "number":
        supposed = blank.supposing(glimpsed(table, name, measure, np.ones(len(table), bool)))
        return {
            f"{alert.title.lower()}, if {quoted(name)} is from today": alert.applies(supposed)
            for alert in ALERTS
        }
    values, stated = table.values[name].to_numpy(float), table.variable(name).unit
    raised: dict[str, Flags] = {}
    for unit in [stated] if stated in measure.units else measure.units:
        possible = np.where(measure.impossible(values, unit), np.nan, values)
        supposed = blank.supposing({key: measure.convert(possible, unit, measure.unit)})
        condition = f"if {quoted(name)} is today's {measure.in_sentence} in {unit}"
        raised |= {f"{alert.title.lower()}, {condition}": alert.applies(supposed) for alert in ALERTS}
    return raised


def _unsettled(table: Table, known: Sequence[str]) -> dict[str, str]:
    """The columns that give none of these measures and were not ruled out, with the one that each may be."""
    used = {source_name(table, field(key)) for key in known} | set(further_columns(table))
    return {
        name: key
        for name in table.columns
        if name not in used
        and (key := measure_suggested_by(name))
        and table.choices.column(name).measure != ""
        and may_hold_readings(table, name)
    }
