"""A whole clinic list, by every published model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from gravida.clinical.alerts import alert_notes
from gravida.clinical.checklist import open_questions, present
from gravida.clinical.note_wording import in_words
from gravida.clinical.published.kinds import Guideline, RiskModel, Risks
from gravida.clinical.published.registry import FACTORS, GUIDELINES, RISK_MODELS
from gravida.clinical.worst_readings import Triage, triage
from gravida.errors import InputError
from gravida.matching.columns import ALERTING, Matching, match_columns, require_answers
from gravida.matching.identity import aligned_to_source, own_identifier
from gravida.matching.match import field
from gravida.matching.tables import as_table
from gravida.matching.vital_signs import named_in
from gravida.notes import Note, Notes
from gravida.reading.table import Table
from gravida.variables.known import BOXES, MEASURES, on_form
from gravida.variables.variable import Variable

RISK_DECIMALS = 8
_COLUMNS = (
    *("age", "height", "weight", "gestation", "fetuses", "ethnicity", "parity"),
    *on_form("previous_pregnancy", "last_birth", "history", "today"),
    *("uterine_pi", "plgf_mom", *on_form("bloods"), "fasting_glucose"),
)
# The headers of a complete list, with the measure that each gives.
TEMPLATE = {MEASURES[key].header or key: key for key in _COLUMNS}


@dataclass(frozen=True, eq=False)
class Screening:
    triage: Triage
    verdicts: dict[Guideline, np.ndarray]
    risks: dict[RiskModel, Risks]
    queries: Notes
    """About her values."""

    @property
    def risk_notes(self) -> Notes:
        notes = Notes(women := len(self.triage.worst))
        for model, risks in self.risks.items():
            notes += Notes.where(women, {Note("no_published_risk", model.outcome): np.isnan(risks.risk)})
            notes += risks.notes
        return notes

    @property
    def factor_notes(self) -> Notes:
        """Her risk factors, and what is still to ask her."""
        women, asked = self.triage.worst, {*BOXES, *(key for factor in FACTORS for key in factor.needs)}
        lacking = {MEASURES[key].question for key in asked - {*women.faults} if women.is_unknown(key).all()}
        # Her own gaps come before those of the whole file.
        to_ask = sorted(open_questions(self.verdicts, women).items(), key=lambda item: item[0] in lacking)
        flags = {Note("risk_factor", name): has for name, has in present(FACTORS, women).items()}
        return Notes.where(len(women), flags | {Note("to_settle", name): whom for name, whom in to_ask})

    def rows(self) -> pd.DataFrame:
        table = self.triage.matching.table
        results = {
            **{guideline.name: verdicts for guideline, verdicts in self.verdicts.items()},
            **{model.column: risks.risk.round(RISK_DECIMALS) for model, risks in self.risks.items()},
            "alerts": alert_codes(self.triage),
            "note": (self.queries + self.risk_notes).worded(in_words),
        }
        identifier = own_identifier(self.triage.matching)
        rows = pd.DataFrame((identifier or {"id": table.values.index}) | results, index=table.values.index)
        rows = aligned_to_source(rows, table, in_words([Note("no_values")]))
        return rows if identifier else rows.assign(id=rows.index.to_flat_index())


def screen(women: Table | pd.DataFrame) -> pd.DataFrame:
    """A row a woman. An unreadable value counts as unknown, withholds her risk, and is in her note."""
    return screening(match_columns(as_table(women))).rows()


def screening(matching: Matching) -> Screening:
    require_answers(matching.questions)
    if not matching.known:
        raise InputError(
            f"No column of this file is a known variable. Name them as here: {', '.join(TEMPLATE)}."
        )
    checked = triage(matching)
    women, as_read = checked.worst, checked.as_read
    # A risk model is made for a usual pressure, and not for the highest of several.
    pressures = {
        key: np.where(as_read.is_unknown(key), women[key], as_read[key]) for key in ("systolic", "diastolic")
    }
    usual = replace(women, values={**women.values, **pressures})
    risks = {model: model.risks(women, usual) for model in RISK_MODELS}
    no_pressure = Notes.where(len(women), {Note("no_pressure"): ~checked.checked["blood pressure"]})
    verdicts = {guideline: guideline.verdicts(women) for guideline in GUIDELINES}
    return Screening(checked, verdicts, risks, checked.notes + women.unreadable(women.faults) + no_pressure)


def alert_codes(checked: Triage) -> np.ndarray:
    return alert_notes(checked.worst).worded(lambda notes: " ".join(note.value for note in notes))


def blank_headers(variables: Sequence[Variable] = ()) -> list[str]:
    """In words. For a local model's list: its own columns, and those that can raise an alert."""
    has = {key for variable in variables for key in (variable.measure, *named_in(variable.name)[:1])}
    wanted = [key for key in (*TEMPLATE.values(), "hba1c") if key in ALERTING or not variables]
    headers = [field(key).name.removesuffix(" (MoM)") for key in wanted if key not in has]
    return [variable.name for variable in variables] + headers


def absent_measures(matching: Matching) -> dict[str, str]:
    """The part of TEMPLATE that the file does not give."""
    found = {*matching.known, *(key for key in MEASURES if MEASURES[key].sources_among(matching.known))}
    return {header: key for header, key in TEMPLATE.items() if key not in found}
