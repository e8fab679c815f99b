"""The clinic form's answers, as a list of one woman."""

import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import date

from gravida.clinical.policy import Policy
from gravida.clinical.visits import Visits
from gravida.clinical.worst_readings import triage
from gravida.matching.columns import match_columns
from gravida.matching.tables import list_of_one
from gravida.reading.choices import ColumnChoices, ReadingChoices
from gravida.reading.notation import PRESSURES, amount_of, date_of, folded
from gravida.reading.table import Table
from gravida.variables.known import MEASURES, SYSTOLIC_OF
from gravida.wording import quoted

Answers = Mapping[str, object]
# The box that takes each measure which has none of its own.
SHARED_BOXES = {
    "birth_date": "age",
    "diastolic": "systolic",
    "uterine_pi_left": "uterine_pi",
    "uterine_pi_right": "uterine_pi",
}
_SLIPPED_SLASH = re.compile(r"\s*\d{2,3}[.,]\d{2,3}\s*")
_LEFT_AND_RIGHT = re.compile(r"l?\s*([\d.,]*\d)(?:\s*[/;]\s*|,?\s+)r?\s*([\d.,]+)")


def form_table(answers: Answers, policy: Policy | None = None, others: Answers | None = None) -> Table:
    """`answers` are by the keys of MEASURES, and `others` by a model's own names."""
    policy, cells, columns = policy or Policy(), {}, {}
    units = policy.units
    for key, value in _unpacked(answers, policy.day_first).items():
        # No file has this header, so no file's choices, such as a code for missing, reach her own values.
        cells[header := f"{key}: form"] = value
        unit = units.get(key) or MEASURES[key].unit
        columns[header] = ColumnChoices("text", False, measure=key, unit=unit or None, from_one=False)
    choices = ReadingChoices(columns=columns, day_first=policy.day_first)
    return list_of_one({**cells, **(others or {})}, choices)


def read_visit(answers: Answers, policy: Policy | None = None) -> Visits:
    """With her worst readings. Every key of `answers` counts as asked."""
    policy = policy or Policy()
    woman = triage(match_columns(form_table(answers, policy)), policy.dating).worst
    faults = {**{key: {} for key in answers}, **woman.faults}
    for low, high in SYSTOLIC_OF.items():
        whole, apart = re.match(PRESSURES, str(answers.get(high))), str(answers.get(low) or "").strip()
        if whole and apart not in ("", whole["diastolic"]):
            faults[low] = {
                0: f"{quoted(apart)} differs from the {whole[0].strip()} in the systolic box; clear one"
            }
    if _SLIPPED_SLASH.fullmatch(typed := str(answers.get("systolic"))) and not answers.get("diastolic"):
        faults |= {
            key: {0: f"{quoted(typed)} needs a slash between its halves"} for key in ("systolic", "diastolic")
        }
    return replace(woman, faults=faults)


def for_models(answers: Answers, woman: Visits, policy: Policy, others: Answers | None = None) -> Table:
    """Her form with what was worked out in place of her dates, so that her birth date goes no further."""
    given = _unpacked(answers, policy.day_first)
    given = {key: value for key, value in given.items() if MEASURES[key].kind != "date"}
    for key in ("age", "gestation", "ivf"):
        if not (woman.is_unknown(key)[0] or woman.is_faulty(key)[0]):
            given[key] = float(woman[key][0])
    return form_table(given, policy, others)


def _unpacked(answers: Answers, day_first: bool | None) -> dict[str, object]:
    """Those that were given, with what shares a box taken apart: 150/95, 1.9 / 2.1, or a birth date."""
    given = {key: value for key, value in answers.items() if value is not None and str(value).strip()}
    for low, high in SYSTOLIC_OF.items():
        if whole := re.match(PRESSURES, str(given.get(high))):
            given |= {high: whole["systolic"], low: whole["diastolic"]}
    if _SLIPPED_SLASH.fullmatch(str(given.get("systolic"))):
        # As its own diastolic it cannot be read, and so it alerts by the worst that it could mean.
        given.setdefault("diastolic", given["systolic"])
    if sides := _LEFT_AND_RIGHT.fullmatch(folded(str(given.get("uterine_pi")))):
        del given["uterine_pi"]
        given |= {"uterine_pi_left": sides[1], "uterine_pi_right": sides[2]}
    # Whatever is no age may be a mistyped birth date, which a message about an age would repeat.
    age = given.get("age")
    if isinstance(age, str) and (not amount_of(folded(age)) or re.search(r"\d{5}", age)):
        given["birth_date"] = given.pop("age")
    for key in [key for key in given if MEASURES[key].kind == "date"]:
        typed = re.sub(r"^\s*(\d\d?)(\d\d)(\d\d)\s*$", r"\1/\2/\3", str(given[key]))
        given[key] = typed if key == "birth_date" else _with_year(typed, day_first)
    return given


def _with_year(typed: str, day_first: bool | None) -> str:
    """A day and a month alone, as in "7 Oct", are the latest such day."""
    today = date.today()
    this_year, last_year = (f"{typed.strip()} {year}" for year in (today.year, today.year - 1))
    orders = (True, False) if day_first is None else (day_first,)
    days = [day for first in orders if (day := date_of(folded(this_year), first))]
    return typed if not days else this_year if min(days) <= today else last_year
