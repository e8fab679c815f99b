"""A whole clinic list, by the guidelines and the competing-risks model."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from gravida.clinical.alerts import ALERTS, remarks
from gravida.clinical.competing_risks import preterm_risks
from gravida.clinical.guidelines import GUIDELINES
from gravida.clinical.urgent_columns import LOOKS_LIKE, measure_suggested_by, require_urgent_columns_settled
from gravida.clinical.visits import (
    HISTORY,
    OF_A_PREVIOUS_PREGNANCY,
    Visits,
    field,
    known_measures,
    read_visits,
)
from gravida.cohorts.reading.clinical import pressure_halves
from gravida.cohorts.table import Table
from gravida.cohorts.variables import Variable
from gravida.cohorts.women import own_identifier, source_name
from gravida.cohorts.wording import listed, quoted
from gravida.errors import InputError
from gravida.notes import joined, marked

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


def screen(table: Table) -> pd.DataFrame:
    """A row a woman. An unreadable value counts as unknown, withholds her risk, and is in her note."""
    return screening(table, listed_visits(table))


def listed_visits(table: Table) -> Visits:
    if not known_measures(table):
        raise InputError(
            f"No column of this file is a known variable. Name them as here: {', '.join(TEMPLATE)}."
        )
    require_urgent_columns_settled(table)
    return read_visits(table)


def screening(table: Table, women: Visits) -> pd.DataFrame:
    no_pressure = np.isnan(women.mean_arterial_pressure)
    said = marked(remarks(women) | {"No blood pressure was read.": no_pressure})
    risks = preterm_risks(women)
    results = {
        **{guideline.name: guideline.verdicts(women) for guideline in GUIDELINES},
        "preterm_preeclampsia_risk": risks.risk.round(RISK_DECIMALS),
        "alerts": marked({alert.code: alert.applies(women) for alert in ALERTS}),
        "note": joined(women.problems, said, risks.notes),
    }
    identifier = own_identifier(table) or {"id": table.values.index}
    return pd.DataFrame(identifier | results, index=table.values.index)


def blank_headers(variables: Sequence[Variable]) -> list[str]:
    """For a local model's list: its own columns, and those that can raise an alert."""
    has = {variable.measure or measure_suggested_by(variable.name) for variable in variables}
    urgent = [header for header, key in TEMPLATE.items() if key in LOOKS_LIKE and key not in has]
    return [variable.name for variable in variables] + urgent


def describe_columns(table: Table) -> str:
    """A misspelt header must not pass unnoticed: it could hide an alert."""
    found = known_measures(table)
    absent = [header for header, key in TEMPLATE.items() if key not in found]
    if not absent:
        return "Every column of the blank list was found."
    used = {source_name(table, field(key)) for key in found} | set(table.identifiers)
    # A column of readings such as 120/80 is used by way of its halves.
    unused = [quoted(name) for name in table.cells if not used & {name, *pressure_halves(name)}]
    renaming = f"Not used: {listed(unused, 20)}. To use a column, give it a name from those that follow. "
    return f"{renaming * bool(unused)}Not in the file, and so unknown for everyone: {', '.join(absent)}."
