"""A whole clinic list, by the guidelines and the competing-risks model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from gravida.clinical.alerts import ALERTS, remarks
from gravida.clinical.competing_risks import preterm_risks
from gravida.clinical.guidelines import GUIDELINES
from gravida.clinical.urgent_columns import LOOKS_LIKE, measure_suggested_by, require_nothing_passed_over
from gravida.clinical.visits import (
    HISTORY,
    OF_A_PREVIOUS_PREGNANCY,
    Visits,
    field,
    known_measures,
    read_visits,
)
from gravida.clinical.worst_readings import further_columns, pressures_in_notes, with_worst_readings
from gravida.cohorts.identity import own_identifier
from gravida.cohorts.matching import source_name
from gravida.cohorts.measures import MEASURES
from gravida.cohorts.questions import Answer, Question
from gravida.cohorts.reading.clinical import pressure_halves
from gravida.cohorts.table import Table
from gravida.cohorts.variables import Variable
from gravida.cohorts.wording import listed, quoted
from gravida.errors import InputError
from gravida.notes import joined, marked

RISK_DECIMALS = 8
# By the kind that a column was read as, the kinds of variable that it may be.
MAY_HOLD = {
    "number": ("number",),
    "binary": ("binary", "category", "number"),
    "category": ("category", "binary", "number"),
}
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
    rows: pd.DataFrame
    women: Visits
    """With each one's worst readings."""


def screen(table: Table) -> pd.DataFrame:
    """A row a woman. An unreadable value counts as unknown, withholds her risk, and is in her note."""
    return screening(table).rows


def screening(table: Table) -> Screening:
    require_nothing_passed_over(table)
    if not known_measures(table):
        raise InputError(
            f"No column of this file is a known variable. Name them as here: {', '.join(TEMPLATE)}."
        )
    women = with_worst_readings(as_read := read_visits(table), table)
    said = marked(remarks(women) | {"No blood pressure was read.": np.isnan(women.mean_arterial_pressure)})
    # The model was made for a usual pressure, and not for the highest of several.
    pressures = {
        key: np.where(as_read.is_unknown(key), women[key], as_read[key]) for key in ("systolic", "diastolic")
    }
    risks = preterm_risks(replace(women, values={**women.values, **pressures}))
    results = {
        **{guideline.name: guideline.verdicts(women) for guideline in GUIDELINES},
        "preterm_preeclampsia_risk": risks.risk.round(RISK_DECIMALS),
        "alerts": marked({alert.code: alert.applies(women) for alert in ALERTS}),
        "note": joined(women.problems, said, risks.notes),
    }
    identifier = own_identifier(table) or {"id": table.values.index}
    return Screening(pd.DataFrame(identifier | results, index=table.values.index), women)


def blank_headers(variables: Sequence[Variable] = ()) -> list[str]:
    """In words. For a local model's list: its own columns, and those that can raise an alert."""
    has = {variable.measure or measure_suggested_by(variable.name) for variable in variables}
    wanted = [key for key in (*TEMPLATE.values(), "hba1c") if key in LOOKS_LIKE or not variables]
    headers = [field(key).name.removesuffix(" (MoM)") for key in wanted if key not in has]
    return [variable.name for variable in variables] + headers


def absent_measures(table: Table) -> dict[str, str]:
    """The part of TEMPLATE that the file does not give."""
    found = {*known_measures(table)}
    found |= {"fetuses"} if "twins" in found else set()
    return {header: key for header, key in TEMPLATE.items() if key not in found}


def unused_columns(table: Table) -> list[str]:
    used = {source_name(table, field(key)) for key in known_measures(table)}
    used |= {*table.identifiers, *further_columns(table)}
    # A column of readings such as 120/80 is used by way of its halves.
    return [name for name in table.cells if not used & {name, *pressure_halves(name)}]


def possible_matches(table: Table) -> list[Question]:
    """For each column that was not used, the absent variables that it could be."""
    absent = [MEASURES[key] for key in absent_measures(table).values()]
    absent += [MEASURES["twins"]] * (MEASURES["fetuses"] in absent)
    matches = []
    for name in unused_columns(table):
        kinds = MAY_HOLD.get(table.variable(name).kind, ())
        answers = tuple(
            Answer(
                measure.label + f" ({unit})" * (unit not in measure.label),
                "measure",
                f"{measure.key}:{unit}",
                name,
            )
            for measure in absent
            if measure.kind in kinds
            for unit in measure.units
        )
        matches += [Question("measure", name, f"What does {quoted(name)} hold?", (), answers)] * bool(answers)
    return matches


def describe_unused(table: Table, most: int) -> str:
    """Each sentence with a space after it."""
    unused = unused_columns(table)
    notes = pressures_in_notes(table, {*table.columns} - {*unused})
    groups = {
        "Not used": [name for name in unused if name not in notes],
        "Searched only for pressures": notes,
    }
    return "".join(
        f"{how}: {listed([*map(quoted, names)], most)}. " for how, names in groups.items() if names
    )


def describe_columns(table: Table) -> str:
    """A misspelt header must not pass unnoticed: it could hide an alert."""
    if not (absent := absent_measures(table)):
        return "Every column of the blank list was found."
    unused = describe_unused(table, 20)
    renaming = "To use a column, give it a name from those that follow. " * bool(unused)
    return f"{unused}{renaming}Not in the file, and so unknown for everyone: {', '.join(absent)}."
