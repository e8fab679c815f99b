"""From what is in the form's boxes to one woman, with what is wrong with each box."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from gravida.assessment.from_visit import extra_variables
from gravida.clinical.form import SHARED_BOXES, for_models, form_table, read_visit
from gravida.clinical.policy import Policy
from gravida.clinical.predictors import read_women
from gravida.clinical.visits import Visits, read_visits
from gravida.cohorts.cohort import Cohort
from gravida.matching.columns import ALERTING, match_columns
from gravida.reading.table import Table
from gravida.reporting.clinic.form_layout import DIABETES_TYPE, NEVER_ASSUMED, OWN, Field
from gravida.variables.known import MEASURES, on_form

# So short a text, while it is being typed, is the start of a value and no slip.
JUST_BEGUN = 2


@dataclass(frozen=True, eq=False)
class FilledForm:
    woman: Visits
    known: Mapping[str, str]
    """The answers to the questions that she was asked, by the keys of MEASURES."""
    others: Mapping[str, str]
    """Those that only a local model asks for, by its own names."""
    policy: Policy
    hidden: tuple[str, ...]
    """The boxes that her other answers make needless. What they hold is not read."""
    faults: Mapping[str, str]
    """By box."""

    @property
    def table(self) -> Table:
        return for_models(self.known, self.woman, self.policy, self.others)


def read_form(
    typed: Mapping[str, str],
    fields: Mapping[str, Sequence[Field]],
    policy: Policy,
    cohorts: Sequence[Cohort] = (),
    typing: str = "",
) -> FilledForm:
    """`typing` is the box that she has yet to leave. Nothing is called wrong with it until she does."""
    hidden = _needless(typed)
    asked = {
        f.name: typed.get(f.name, "") for found in fields.values() for f in found if f.name not in hidden
    }
    others = {name.removeprefix(OWN): asked.pop(name) for name in list(asked) if name.startswith(OWN)}
    if kind := asked.pop(DIABETES_TYPE, ""):
        asked["diabetes"] = kind
    woman = read_visit(asked, policy)
    faults = _by_box(woman)
    if typing in faults and len(asked.get(typing, "").strip()) <= JUST_BEGUN:
        woman = read_visit(asked := asked | {typing: ""}, policy)
    form = FilledForm(woman, asked, others, policy, hidden, {})
    for cohort in cohorts if any(others.values()) else ():
        faults |= _own_faults(form, cohort)
    return replace(form, faults={box: why for box, why in faults.items() if box != typing})


def in_same_units(typed: Mapping[str, str], before: Policy, now: Policy) -> dict[str, str]:
    """A bare number keeps the unit that it was typed in, unless it was impossible in that unit."""
    kept = dict(typed)
    for key, unit in before.units.items():
        if unit != now.units[key] and (number := typed.get(key, "").strip()):
            reading = read_visit({key: f"{number} {unit}"})
            kept[key] = (
                number if reading.is_unknown(key)[0] or reading.is_faulty(key)[0] else f"{number} {unit}"
            )
    return kept


def _needless(typed: Mapping[str, str]) -> tuple[str, ...]:
    has_given_birth, is_settled = _what_follows(typed.get("parity", ""), typed.get("ethnicity", ""))
    return (
        *(["previous_pregnancy"] if has_given_birth else on_form("last_birth", "previous_pregnancy")),
        *([NEVER_ASSUMED] if is_settled and not typed.get(NEVER_ASSUMED) else []),
        *(["ivf"] if typed.get("transfer_date", "").strip() else []),
        *([] if typed.get("diabetes") == "yes" else [DIABETES_TYPE]),
    )


@lru_cache(maxsize=64)
def _what_follows(parity: str, ethnicity: str) -> tuple[bool, bool]:
    woman = read_visits(match_columns(form_table({"parity": parity, "ethnicity": ethnicity})))
    return bool(woman["parity"][0] > 0), not woman.is_unknown(NEVER_ASSUMED)[0]


def _by_box(woman: Visits) -> dict[str, str]:
    faults = {key: found[0] for key, found in woman.faults.items() if found}
    if "birth_date" in faults:
        faults["birth_date"] = f"give an age or a birth date. As a date, {faults['birth_date']}"
    return {SHARED_BOXES.get(key, key): f"{why}." for key, why in reversed(faults.items())}


def _own_faults(form: FilledForm, cohort: Cohort) -> dict[str, str]:
    matching = match_columns(form_table({}, others=form.others), cohort)
    unreadable = read_women(matching, read_visits(matching), extra_variables(cohort)).unreadable.of(0)
    columns = {s.key: s.column for s in matching.suspects} | {
        k: m.column or "" for k, m in matching.known.items()
    }
    return {OWN + note.variable: f"{note.detail}." for note in unreadable} | {
        OWN
        + columns[key]: f"enter today's {MEASURES[key].in_sentence} above too, so that it can raise an alert."
        for key in ALERTING
        if form.others.get(columns.get(key, "")) and form.woman.is_unknown(key)[0]
    }
