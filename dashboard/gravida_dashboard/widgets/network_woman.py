"""One woman on the network: a row that is looked up or clicked, or a new woman.

Nothing that is worked out for a new woman is kept, so she is gone once `woman_to_place` is.
"""

from collections.abc import Mapping
from secrets import token_hex
from weakref import ref

import streamlit as st

from gravida.assessment.from_visit import usual_values
from gravida.assessment.network import LINKS, PatientNetwork
from gravida.assessment.placing import Placed, asked_of_her, look_up, place_new, typed_woman
from gravida.assessment.scoring import Assessment
from gravida.clinical.form import form_table
from gravida.clinical.invented import INVENTED_WOMEN
from gravida.cohorts.cohort import Cohort
from gravida.errors import InputError
from gravida.reading.table import Table
from gravida.reporting.network.figures import name_of_woman
from gravida.reporting.network.wording import (
    Described,
    beside_similar,
    describe_home,
    describe_risk,
    describe_similar,
)
from gravida.validation.analysis import ValidatedModel
from gravida.variables.variable import Variable
from gravida.wording import in_natural_order
from gravida_dashboard.context import context
from gravida_dashboard.state.workspace import widget_value, workspace
from gravida_dashboard.widgets.choice import one_or_none
from gravida_dashboard.widgets.results import show_table
from gravida_dashboard.widgets.text import plain, show_error

FORM = "new-woman"
REMOVED = "new-women-removed"


def ask_number(network: PatientNetwork) -> None:
    counted = network.cohort.numbered_by
    st.text_input(
        f"Woman, by her {counted} number",
        placeholder=f"Click a woman, or type her {counted} number",
        key=_number_key(),
        persist_state="session",
        label_visibility="collapsed",
        autocomplete="off",
    )


def choose_number(number: str) -> None:
    st.session_state[_number_key()] = number


def _number_key() -> str:
    """Each new woman has a box that starts empty, so that no row that was chosen earlier hides her."""
    space = workspace()
    if (her := space.woman_to_place) is None:
        return f"network-number-{space.edition}"
    return space.keep("network number", ref(her), lambda: f"network-number-{token_hex(4)}")


def show_woman(network: PatientNetwork, validated: ValidatedModel, each: list[Described]) -> Placed | None:
    typed, her, new = (widget_value(_number_key()) or "").strip(), workspace().woman_to_place, None
    try:
        if typed:
            placed: Placed | None = look_up(network, typed)
        elif her is not None:
            new, placed = place_new(network, validated, her)
        else:
            return None
    except InputError as error:
        show_error(error)
        return None
    with st.container(border=True, key="neighbours", gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.subheader(name_of_woman(network, placed) if placed else "New woman", anchor=False)
            if new:
                st.button("Remove her", on_click=_remove, type="tertiary")
            else:
                st.button("Close", on_click=choose_number, args=("",), type="tertiary")
        if new and new.note:
            (st.error if new.alerts else st.caption if placed else st.warning)(plain(new.note))
        if placed:
            _show_placed(validated, placed, new, each)
    return placed


def _show_placed(
    validated: ValidatedModel, placed: Placed, new: Assessment | None, each: list[Described]
) -> None:
    risk = new.risk if new else validated.cohort_risk[placed.position]
    assert risk is not None
    said = plain(describe_home(placed, each)), describe_similar(placed.similar)
    st.markdown("  \n".join([f"**{describe_risk(float(risk), validated)}**", *said]))
    table = beside_similar(validated, placed, new)
    show_table(table.iloc[:, : LINKS + 2])
    with st.popover(f"All {len(placed.similar.positions)}, side by side"):
        st.caption("The most similar comes first. So few women give no risk of their own.")
        show_table(table)


def offer_new_woman(network: PatientNetwork, validated: ValidatedModel) -> None:
    fold = st.popover("Place a new woman", key=FORM, on_change="rerun")
    if not context().may_use_real_data:
        fold.caption("This is a classroom, so she is an invented woman.")
        for name, answers in INVENTED_WOMEN.items():
            fold.button(f"Invented: {name}", on_click=_place_invented, args=(answers,), wrap=True)
        return
    space, cohort = workspace(), validated.model.cohort
    # These boxes empty when the page is left, and when she is removed.
    blank = f"{FORM}-{space.edition}-{widget_value(REMOVED)}"
    keys = {variable: f"{blank}-{variable.name}" for variable in asked_of_her(network, cohort)}

    def submit() -> None:
        answers = {variable.name: widget_value(key) or None for variable, key in keys.items()}
        _place(typed_woman(answers, cohort))

    with fold.form(blank, border=False, width=480):
        boxes = list(keys.items())
        for row in (boxes[start : start + 2] for start in range(0, len(boxes), 2)):
            for column, (variable, key) in zip(st.columns(2, vertical_alignment="bottom"), row, strict=False):
                with column:
                    _ask(variable, key, network.cohort)
        st.form_submit_button("Place her", on_click=submit, type="primary")


def _ask(variable: Variable, key: str, cohort: Cohort) -> None:
    label = plain(variable.name)
    if variable.kind == "number":
        st.text_input(label, placeholder=usual_values(cohort, variable), autocomplete="off", key=key)
    else:
        one_or_none(label, in_natural_order(variable.levels or ("no", "yes")), "unknown", key=key)


def _place(her: Table) -> None:
    workspace().woman_to_place = her
    st.session_state[FORM] = False


def _place_invented(answers: Mapping[str, str]) -> None:
    """The examples' models ask for her weight before pregnancy, and the clinic form does not."""
    _place(form_table({"weight_before": answers["weight"], **answers}))


def _remove() -> None:
    workspace().woman_to_place = None
    st.session_state[REMOVED] = token_hex(4)
    choose_number("")
