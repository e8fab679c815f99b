"""The clinic form's answers, as a list of one woman."""

import re
from collections.abc import Mapping
from dataclasses import replace

from gravida.clinical.visits import Visits
from gravida.clinical.worst_readings import triage
from gravida.matching.columns import match_columns
from gravida.matching.tables import list_of_one
from gravida.reading.choices import ColumnChoices, ReadingChoices
from gravida.reading.notation import PRESSURES
from gravida.reading.table import Table
from gravida.variables.known import MEASURES, SYSTOLIC_OF
from gravida.wording import quoted

Answers = Mapping[str, object]


def form_table(
    answers: Answers, units: Mapping[str, str] | None = None, others: Answers | None = None
) -> Table:
    """`answers` and their `units` are by the keys of MEASURES, and `others` by a model's own names."""
    given, cells, columns = _with_halves(answers), {}, {}
    for key, value in given.items():
        # No file has this header, so no file's choices, such as a code for missing, reach her own values.
        cells[header := f"{key}: form"] = value
        unit = (units or {}).get(key) or MEASURES[key].unit
        columns[header] = ColumnChoices("text", False, measure=key, unit=unit or None, from_one=False)
    return list_of_one({**cells, **(others or {})}, ReadingChoices(columns=columns))


def read_visit(answers: Answers, units: Mapping[str, str] | None = None) -> Visits:
    """With her worst readings. Every key of `answers` counts as asked."""
    woman = triage(match_columns(form_table(answers, units))).worst
    faults = {**{key: {} for key in answers}, **woman.faults}
    for low, high in SYSTOLIC_OF.items():
        whole, apart = re.match(PRESSURES, str(answers.get(high))), str(answers.get(low) or "").strip()
        if whole and apart not in ("", whole["diastolic"]):
            faults[low] = {
                0: f"{quoted(apart)} differs from the {whole[0].strip()} in the systolic box; clear one"
            }
    return replace(woman, faults=faults)


def _with_halves(answers: Answers) -> dict[str, object]:
    """Those that were given. A systolic box may hold a whole reading, such as 150/95."""
    given = {key: value for key, value in answers.items() if value not in (None, "")}
    for low, high in SYSTOLIC_OF.items():
        if whole := re.match(PRESSURES, str(given.get(high))):
            given |= {high: whole["systolic"], low: whole["diastolic"]}
    return given
