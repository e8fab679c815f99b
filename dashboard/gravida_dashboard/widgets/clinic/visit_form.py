"""The one form for a clinic visit. It starts blank, and every value is typed as text and read in core."""

from collections.abc import Sequence
from typing import Any
from uuid import uuid4

import streamlit as st

from gravida.assessment.from_visit import extra_variables, measures_needed, usual_values
from gravida.clinical.alerts import her_alerts
from gravida.clinical.form import form_table, read_visit
from gravida.clinical.note_wording import in_words
from gravida.clinical.predictors import read_women
from gravida.clinical.visits import Visits, read_visits
from gravida.cohorts.cohort import Cohort
from gravida.matching.columns import ALERTING, match_columns
from gravida.matching.match import field
from gravida.reporting.clinic.visit_wording import summary
from gravida.variables.known import BOXES, MEASURES, level_label, on_form
from gravida.variables.variable import Variable
from gravida.wording import in_natural_order
from gravida_dashboard.state.form_state import UNKNOWN, Entered
from gravida_dashboard.state.workspace import widget_value, workspace
from gravida_dashboard.widgets.choice import one_or_none
from gravida_dashboard.widgets.clinic.visit_result import show_alerts
from gravida_dashboard.widgets.text import plain
from gravida_dashboard.widgets.window import put_cursor_in, scroll_to_top

UNIT_CHOICES = {key: (MEASURES[key].unit, box.other_unit) for key, box in BOXES.items() if box.other_unit}
DIABETES_TYPES = {"1": "type_1", "2": "type_2", "2, on insulin": "type_2_on_insulin"}
AT_RISK = "high_diabetes_ethnicity"
NO_UNIT = "Where a box names no unit, use that of the model's own file. Its hint shows the scale."
REFUSED = "outline: 2px solid #d55e00; outline-offset: -2px; border-radius: 0.5rem"
GRID_COLUMNS = 3

Answers = dict[str, str | None]


def was_asked_for(entered: Entered, model_cohort: Cohort | None) -> bool:
    """Whether she has been asked all that this model needs."""
    own, extra = _more_to_ask(model_cohort, entered.woman["parity"][0] > 0)
    return entered.asked >= {*own, *extra}


def _more_to_ask(model_cohort: Cohort | None, has_given_birth: bool) -> tuple[list[Variable], list[str]]:
    """A local model's own variables, and the known ones that it needs and the form lacks."""
    if model_cohort is None:
        return [], []
    settled = {*BOXES, "previous_pregnancy"} if has_given_birth else {*BOXES}
    needed = {*measures_needed(model_cohort)} - settled
    return extra_variables(model_cohort), [key for key in MEASURES if key in needed]


def show_form(model_cohort: Cohort | None) -> Entered | None:
    """What was entered, once the clinician asks for the result and every value can be read."""
    workspace().form.catch_up()
    top = st.container()
    left, right = st.container(key="visit-form").columns([6, 5], gap="large")
    with left.container(gap="xsmall"):
        answers = _ask_measures(on_form("today"))
        has_given_birth = _has_given_birth(answers["parity"])
        answers |= _ask_measures(on_form("bloods", "last_birth") if has_given_birth else on_form("bloods"))
        own, extra = _more_to_ask(model_cohort, has_given_birth)
        # In a container, a row that comes or goes does not move the fold below, and so close it.
        with st.container(gap="xsmall"):
            if extra or own:
                st.markdown("**For the local model**")
            if any(variable.kind == "number" and not variable.unit for variable in own):
                st.caption(NO_UNIT)
            answers |= _ask_measures(extra)
            others = _ask_own(own, model_cohort) if model_cohort else {}
        markers = on_form("markers")
        with st.expander("Glucose and markers, if measured", any(map(workspace().form.answer, markers))):
            answers |= _ask_measures(markers)
    with right.container(gap=None):
        history = _ask_history(["diabetes"])
        with st.container(gap=None):
            if (diabetes := history["diabetes"]) == "yes":
                diabetes = DIABETES_TYPES.get(_radio("diabetes-type", "Its type", [*DIABETES_TYPES]), "yes")
        questions = on_form("history", "previous_pregnancy") if has_given_birth else on_form("history")
        history |= _ask_history([key for key in questions if key not in history])
    typed, units = answers | history | {"diabetes": diabetes}, {key: _unit(key) for key in answers}
    woman = workspace().keep("woman", (*typed.items(), *units.items()), lambda: read_visit(typed, units))
    problems = _problems(woman) + (
        _own_problems(woman, others, own, model_cohort) if model_cohort and own else []
    )
    with right.container(horizontal=True, horizontal_alignment="right"):
        noes = dict.fromkeys(history, "no")
        if answers["ethnicity"] != "white":
            # That is the clinician's to say, and must not be swept up with the rest.
            del noes[AT_RISK]
        label = "None of the others" if "yes" in history.values() else "None of these"
        st.button(label, on_click=workspace().form.fill_blanks, args=(noes,), key="none-of-these")
        asked = st.button("Show her result", type="primary") or workspace().form.take_request()
    if workspace().form.women_seen and not any(typed.values()):
        with right:
            put_cursor_in(workspace().form.key("age"))
    # While she types, nothing may move the boxes. Once she asks, the answer must be in view.
    with top if asked else left.container():
        if problems:
            _show_problems(woman, problems, asked)
        elif not asked and (worked_out := summary(woman)):
            st.caption(plain(worked_out))
    if problems or not asked:
        return None
    return Entered(woman, form_table(typed, units, others), frozenset((*own, *extra)))


def _show_problems(woman: Visits, problems: Sequence[str], asked: bool) -> None:
    # A slip in one box must not hold back what another says.
    show_alerts([alert for alert in her_alerts(woman) if alert.code != "check_value"])
    st.error("  \n".join(map(plain, ["No result yet.", *problems] if asked else problems)))
    if boxes := [f".st-key-{workspace().form.key(key)} input" for key in woman.faults if woman.faults[key]]:
        st.html(f"<style>{', '.join(boxes)} {{ {REFUSED} }}</style>")
    if asked:
        scroll_to_top(uuid4())


def _has_given_birth(typed: str | None) -> bool:
    return workspace().keep(
        "parous", typed, lambda: bool(typed and read_visit({"parity": typed})["parity"][0] > 0)
    )


def _problems(woman: Visits) -> list[str]:
    faults = {MEASURES[key].label: found[0] for key, found in woman.faults.items() if found}
    if faults.get("Systolic pressure") == faults.get("Diastolic pressure"):
        faults.pop("Systolic pressure", None)
    problems = [f"{name}: {fault}." for name, fault in faults.items()]
    if woman.is_faulty(*UNIT_CHOICES)[0]:
        problems.append("A unit may follow the number, as in 1.64 m, 150 lb or 118 g/L.")
    return problems


def _own_problems(woman: Visits, others: Answers, own: Sequence[Variable], cohort: Cohort) -> list[str]:
    matching = match_columns(form_table({}, others=others), cohort)
    unreadable = read_women(matching, read_visits(matching), own).unreadable.of(0)
    vital_signs = {s.key: s.column for s in matching.suspects} | {
        k: m.column for k, m in matching.known.items()
    }
    return [
        *(in_words([note]) for note in unreadable),
        *(
            f"Enter today's {MEASURES[key].in_sentence} above too, so that it can raise an alert."
            for key in ALERTING
            if others.get(vital_signs.get(key) or "") and woman.is_unknown(key)[0]
        ),
    ]


def choose_units() -> None:
    with st.popover("Units"):
        for key, units in UNIT_CHOICES.items():
            kept: dict[str, Any] = {"key": f"unit-{key}", "persist_state": "session"}
            st.radio(MEASURES[key].label, units, horizontal=True, on_change=_keep_values, args=(key,), **kept)
        st.caption("These stay for the next woman. A unit typed after a number, as in 150 lb, comes first.")


def _keep_values(key: str) -> None:
    """A number that is already typed keeps its unit, unless it was impossible in that unit."""
    form, [before] = workspace().form, set(UNIT_CHOICES[key]) - {_unit(key)}
    for box in {key, f"{key}_before"} & MEASURES.keys():
        typed = (form.answer(box) or "").strip()
        reading = read_visit({box: f"{typed} {before}"})
        if typed and not reading.is_unknown(box)[0] and not reading.is_faulty(box)[0]:
            form.clear(box)
            form.fill_blanks({box: f"{typed} {before}"})


def _unit(key: str) -> str:
    return widget_value(f"unit-{key.removesuffix('_before')}") or MEASURES[key].unit


def _in_grid(items: Sequence[Any]) -> list[tuple[Any, Any]]:
    """Each item with its place, in rows, so that Tab moves across and then down."""
    rows = [st.columns(GRID_COLUMNS, vertical_alignment="bottom") for _ in range(0, len(items), GRID_COLUMNS)]
    return [(item, rows[at // GRID_COLUMNS][at % GRID_COLUMNS]) for at, item in enumerate(items)]


def _label(key: str) -> str:
    return BOXES[key].label if key in BOXES and BOXES[key].label else MEASURES[key].label


def _ask_measures(keys: Sequence[str]) -> Answers:
    answers = {}
    for key, place in _in_grid(keys):
        unit = "weeks+days" if key == "gestation" else _unit(key)
        answers[key] = _box(place, field(key), f"{_label(key)} ({unit})" if unit else _label(key), key)
    return answers


def _ask_own(variables: Sequence[Variable], cohort: Cohort) -> Answers:
    return {
        v.name: _box(place, v, v.name, f"own-{v.name}", usual_values(cohort, v))
        for v, place in _in_grid(variables)
    }


def _box(place: Any, variable: Variable, label: str, name: str, hint: str = "") -> str | None:
    kept: dict[str, Any] = {"key": workspace().form.key(name), "persist_state": "session"}
    if variable.kind == "number":
        # The number of births decides which questions follow, so it counts while it is typed.
        return place.text_input(
            plain(label), placeholder=hint, autocomplete="off", live=name == "parity", **kept
        )
    shown = level_label if name in MEASURES and variable.levels else str
    levels, changed = variable.levels or ("no", "yes"), _ask_risk_again if name == "ethnicity" else None
    offered = levels if name in MEASURES else in_natural_order(levels)
    with place:
        return one_or_none(plain(label), offered, UNKNOWN, shown, on_change=changed, **kept)


def _ask_risk_again() -> None:
    """A "no" that was given before her ethnicity was may not hold for it."""
    form = workspace().form
    if form.answer("ethnicity") != "white" and form.answer(AT_RISK) == "no":
        form.clear(AT_RISK)


def _ask_history(keys: Sequence[str]) -> Answers:
    answers = {key: _radio(key, _label(key), ("no", "yes"), BOXES[key].help) for key in keys}
    return {key: None if answer == UNKNOWN else answer for key, answer in answers.items()}


def _radio(name: str, label: str, answers: Sequence[str], hint: str = "") -> str:
    kept: dict[str, Any] = {"key": workspace().form.key(name), "persist_state": "session"}
    return st.radio(label, (UNKNOWN, *answers), horizontal=True, width="stretch", help=hint or None, **kept)
