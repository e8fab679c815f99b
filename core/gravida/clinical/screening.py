"""A whole clinic list, by every published model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gravida.clinical.alerts import alert_notes
from gravida.clinical.checklist import open_questions, present
from gravida.clinical.dating import TERM_DAYS
from gravida.clinical.note_wording import in_words
from gravida.clinical.plan import Plan, make_plan
from gravida.clinical.policy import Policy
from gravida.clinical.published.registry import FACTORS
from gravida.clinical.worst_readings import Triage, triage
from gravida.errors import InputError
from gravida.matching.columns import ALERTING, DATED_BY, Matching, match_columns, require_answers
from gravida.matching.identity import aligned_to_source, own_identifier
from gravida.matching.match import field
from gravida.matching.tables import as_table
from gravida.matching.vital_signs import named_in
from gravida.notes import Note, Notes
from gravida.reading.table import Table
from gravida.variables.known import MEASURES, on_form
from gravida.variables.variable import Variable

RISK_DECIMALS = 8
_COLUMNS = (
    *("age", "height", "weight", "gestation", "fetuses", "ethnicity", "parity"),
    *on_form("previous_pregnancy", "last_birth", "history"),
    *("systolic", "diastolic", "uterine_pi", "plgf_mom", "haemoglobin", "fasting_glucose"),
)
# The headers of a complete list, with the measure that each gives.
TEMPLATE = {MEASURES[key].header or key: key for key in _COLUMNS}
_IN_PLACE_OF = {"age": ("birth_date",), "gestation": ("visit_date", "last_period", "crl", "scan_date")}


@dataclass(frozen=True, eq=False)
class Screening:
    triage: Triage
    plan: Plan
    queries: Notes
    """About her values."""

    @property
    def risk_notes(self) -> Notes:
        notes = Notes(women := len(self.triage.worst))
        for model, risks in self.plan.risks.items():
            notes += Notes.where(women, {Note("no_published_risk", model.outcome): np.isnan(risks.risk)})
            notes += risks.notes
        return self.her_own(notes, "holds_without", "counted_as_usual")

    @property
    def factor_notes(self) -> Notes:
        """Her risk factors, and what is still to ask her."""
        women = self.triage.worst
        flags = {Note("risk_factor", name): has for name, has in present(FACTORS, women).items()}
        flags |= {Note("to_settle", name): w for name, w in open_questions(self.plan.verdicts, women).items()}
        return self.her_own(Notes.where(len(women), flags), "to_settle")

    def her_own(self, notes: Notes, *codes: str) -> Notes:
        """Without the notes of these codes that name what the whole file lacks. That is said once."""
        absent = [MEASURES[key] for key in absent_measures(self.triage.matching).values()]
        keys = {measure.key for measure in absent}
        absent += [
            m for m in MEASURES.values() if keys.intersection(m.sources) and m.key not in TEMPLATE.values()
        ]
        lacking = {name for measure in absent for name in (measure.label, measure.question)}
        marks = (mark for mark in notes.marks if not (mark[0].code in codes and mark[0].variable in lacking))
        return Notes(notes.women, tuple(marks))

    def rows(self) -> pd.DataFrame:
        table, calendar = self.triage.matching.table, self.triage.worst.calendar
        assert calendar is not None
        due = calendar.day_of(TERM_DAYS).astype("datetime64[D]")
        risks = {model: found.risk.round(RISK_DECIMALS) for model, found in self.plan.risks.items()}
        # Programs may count on the places of the columns up to the note, so any others follow it.
        results = {
            **{guideline.name: verdicts for guideline, verdicts in self.plan.verdicts.items()},
            **{model.column: risk for model, risk in risks.items() if not model.fitted},
            "alerts": alert_codes(self.triage),
            "note": (self.queries + self.risk_notes).worded(in_words),
            **{model.column: risk for model, risk in risks.items() if model.fitted},
            "gestation_days": pd.array(calendar.days, "Int64"),
            "due_date": np.where(np.isnat(due), "", due.astype(str)),
        }
        identifier = own_identifier(self.triage.matching)
        rows = pd.DataFrame((identifier or {"id": table.values.index}) | results, index=table.values.index)
        rows = aligned_to_source(rows, table, in_words([Note("no_values")]))
        return rows if identifier else rows.assign(id=rows.index.to_flat_index())


def screen(women: Table | pd.DataFrame) -> pd.DataFrame:
    """A row a woman. An unreadable value counts as unknown, and is in her note."""
    return screening(match_columns(as_table(women))).rows()


def screening(matching: Matching, policy: Policy | None = None) -> Screening:
    require_answers(matching.questions)
    if not matching.known.keys() - {"birth_date", "visit_date"}:
        raise InputError(
            f"No column of this file is a known variable. Name them as here: {', '.join(TEMPLATE)}."
        )
    policy = policy or Policy()
    checked = triage(matching, policy.dating)
    women = checked.worst
    no_pressure = Notes.where(len(women), {Note("no_pressure"): ~checked.checked["blood pressure"]})
    queries = checked.notes + women.unreadable(women.faults) + no_pressure
    return Screening(checked, make_plan(women, policy), queries)


def alert_codes(checked: Triage) -> np.ndarray:
    return alert_notes(checked.worst).worded(lambda notes: " ".join(note.value for note in notes))


def blank_headers(variables: Sequence[Variable] = ()) -> list[str]:
    """In words. For a local model's list: its own columns, and those that can raise an alert."""
    has = {key for variable in variables for key in (variable.measure, *named_in(variable.name)[:1])}
    wanted = [key for key in (*TEMPLATE.values(), "hba1c") if key in ALERTING or not variables]
    wanted = [column for key in wanted if key not in has for column in (key, *_IN_PLACE_OF.get(key, ()))]
    headers = [
        "Age when due (years)" if key == "age" else field(key).name.removesuffix(" (MoM)") for key in wanted
    ]
    return [variable.name for variable in variables] + headers


def absent_measures(matching: Matching) -> dict[str, str]:
    """The part of TEMPLATE that the file does not give."""
    found = {*matching.known, *(key for key in MEASURES if MEASURES[key].sources_among(matching.known))}
    found |= {key for key, sources in DATED_BY.items() if found.intersection(sources)}
    return {header: key for header, key in TEMPLATE.items() if key not in found}
