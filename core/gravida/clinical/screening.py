"""A whole clinic list, by the guidelines and the competing-risks model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from gravida.clinical.alerts import alert_notes
from gravida.clinical.competing_risks import PretermRisks, preterm_risks
from gravida.clinical.guidelines import GUIDELINES, Guideline
from gravida.clinical.note_wording import in_words
from gravida.clinical.visits import HISTORY, OF_A_PREVIOUS_PREGNANCY
from gravida.clinical.worst_readings import Triage, triage
from gravida.cohorts.table import Table
from gravida.cohorts.variables import Variable
from gravida.errors import InputError
from gravida.matching.columns import ALERTING, Matching, match_columns, require_answers
from gravida.matching.identity import like_its_source, own_identifier
from gravida.matching.match import field
from gravida.matching.tables import as_table
from gravida.matching.vital_signs import named_in
from gravida.notes import Note, Notes

RISK_DECIMALS = 8
# The headers of a complete list, with the measure that each gives.
TEMPLATE = {
    "age": "age",
    "height_cm": "height",
    "weight_kg": "weight",
    **{key: key for key in ("gestation", "fetuses", "ethnicity", "parity", *OF_A_PREVIOUS_PREGNANCY)},
    "previous_delivery_weeks": "previous_delivery_weeks",
    "interval_years": "interval",
    **{key: key for key in ("diabetes", *HISTORY, "systolic", "diastolic", "uterine_pi", "plgf_mom")},
    "haemoglobin_g_dl": "haemoglobin",
    "fasting_glucose_mmol_l": "fasting_glucose",
}


@dataclass(frozen=True, eq=False)
class Screening:
    triage: Triage
    verdicts: dict[Guideline, np.ndarray]
    preterm: PretermRisks
    queries: Notes
    """About her values."""

    @property
    def risk_notes(self) -> Notes:
        women = len(self.preterm.risk)
        return Notes.where(women, {Note("no_preterm_risk"): np.isnan(self.preterm.risk)}) + self.preterm.notes

    def rows(self) -> pd.DataFrame:
        table = self.triage.matching.table
        results = {
            **{guideline.name: verdicts for guideline, verdicts in self.verdicts.items()},
            "preterm_preeclampsia_risk": self.preterm.risk.round(RISK_DECIMALS),
            "alerts": alert_codes(self.triage),
            "note": (self.queries + self.risk_notes).worded(in_words),
        }
        identifier = own_identifier(self.triage.matching)
        rows = pd.DataFrame((identifier or {"id": table.values.index}) | results, index=table.values.index)
        rows = like_its_source(rows, table, in_words([Note("no_values")]))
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
    # The model was made for a usual pressure, and not for the highest of several.
    pressures = {
        key: np.where(as_read.is_unknown(key), women[key], as_read[key]) for key in ("systolic", "diastolic")
    }
    preterm = preterm_risks(replace(women, values={**women.values, **pressures}))
    no_pressure = Notes.where(len(women), {Note("no_pressure"): ~checked.checked["blood pressure"]})
    verdicts = {guideline: guideline.verdicts(women) for guideline in GUIDELINES}
    return Screening(checked, verdicts, preterm, checked.notes + women.unreadable(women.faults) + no_pressure)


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
    found = {*matching.known, *(["fetuses"] if "twins" in matching.known else [])}
    return {header: key for header, key in TEMPLATE.items() if key not in found}
