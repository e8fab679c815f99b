"""Choosing a file, its outcome and its predictors."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from gravida.cohorts.building import outcome_values
from gravida.cohorts.columns import ALL_DIFFERENT
from gravida.cohorts.examples import EXAMPLES
from gravida.errors import InputError
from gravida.reading.choices import ReadingChoices
from gravida.reading.notation import find_name
from gravida.reading.questions import Answer, OpenQuestion
from gravida.reading.summary import rows_set_aside, two_valued_columns, usable_columns
from gravida.reading.table import Table
from gravida.spec.spec import Spec
from gravida_dashboard.state.workspace import widget_value, workspace
from gravida_dashboard.widgets.choice import one_or_none
from gravida_dashboard.widgets.cohort.exclusions import choose_exclusions
from gravida_dashboard.widgets.cohort.new_columns import define_or_name
from gravida_dashboard.widgets.files.data_dictionary import choose_dictionary, offers_dictionary_above
from gravida_dashboard.widgets.files.questions import ask
from gravida_dashboard.widgets.fold import fold
from gravida_dashboard.widgets.progress import show_until_done
from gravida_dashboard.widgets.text import plain, show_error

FORMATS = "CSV, Excel, OpenDocument, SPSS, Stata or Parquet, a row for each woman. It stays on this computer."


def choose_source() -> None:
    space = workspace()
    key = f"upload-{space.edition}"

    def read() -> None:
        if upload := widget_value(key):
            space.read_upload(upload.getvalue(), upload.name)

    own, examples = st.columns(2, gap="large")
    own.file_uploader("Your own file", key=key, on_change=read, help=FORMATS)
    examples.markdown("<small>Or an example</small>", unsafe_allow_html=True)
    with examples.container(horizontal=True):
        for name, example in EXAMPLES.items():
            st.button(example.title, on_click=space.load_example, args=(name,), help=example.about)
    space.wait_for_reading()
    show_until_done(space.reading)
    if space.unread and isinstance(space.unread.problem, OpenQuestion):
        ask(space.unread.problem.question)
    elif space.unread:
        show_error(space.unread.problem)
    if table := space.work.table:
        st.header(plain(table.name), anchor=False)
        if set_aside := rows_set_aside(table):
            st.caption(f"{plain(set_aside)} To change that, open “How the file was read”, below.")
        if space.work.example:
            st.caption(EXAMPLES[space.work.example].about)
            return
        _explain_correction()
        if offers_dictionary_above(table):
            choose_dictionary(table)


def _explain_correction() -> None:
    space = workspace()
    before, source = space.work.history and space.work.history.neighbour(-1), space.work.spec.source
    if not (before and before.source and source and before.source.digest != source.digest):
        return
    afresh = Spec(replace(source, choices=ReadingChoices()))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Your choices for the earlier file were kept for this one.", width="content")
        st.button(
            "Start afresh",
            type="tertiary",
            icon=":material/restart_alt:",
            on_click=space.edit,
            args=(lambda _: afresh, True),
        )


def choose_columns(table: Table) -> None:
    space = workspace()
    chosen = space.work.columns
    outcomes = space.wait_for(
        "outcomes", table, "Looking at the columns", lambda _: two_valued_columns(table)
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if outcome := _one_of("Outcome", outcomes, chosen.outcome, _choose_outcome):
            _choose_event(table, outcome, chosen.event)
            if space.work.is_own:
                _offer_label(outcome, table.choices.column(outcome).label)
    columns = usable_columns(table)
    predictors = _choose_predictors(table, columns)
    with st.container():
        _ask_about_codes(table, predictors)
    if space.work.is_own:
        fold("Define a column, or give one a plain name", lambda: define_or_name(table))
    choose_exclusions(table)
    with st.expander("Dates, centres and repeat pregnancies"):
        names = [variable.name for variable in table.variables]
        for role, label, options in (
            ("date", "Date or year, to test on later women", names),
            ("centre", "Hospital or clinic, to test on other centres", columns),
            ("mother", "Mother's identifier, to keep her pregnancies together", [ALL_DIFFERENT, *names]),
        ):
            _one_of(label, options, getattr(chosen, role), partial(_select, role))


def _select(role: str, name: str | None) -> None:
    workspace().select(**{role: name})


def _choose_outcome(outcome: str | None) -> None:
    """With the event that she chose for it before, if any."""
    events = [flagging.event for flagging in workspace().work.spec.by_outcome if flagging.outcome == outcome]
    workspace().select(outcome=outcome, event=events[-1] if events else None)


def _choose_predictors(table: Table, usable: Sequence[str]) -> list[str]:
    """One that can no longer be used stays on offer, so that she can take it out."""
    space = workspace()
    key, present = f"predictors-{space.edition}", space.work.columns.predictors
    chosen = [table.variable(name).name for name in present]
    waiting = [name for name in space.work.spec.columns.predictors if name not in present]
    return st.multiselect(
        "Predictors",
        list(dict.fromkeys([*usable, *chosen])),
        default=chosen,
        select_all=False,
        wrap=True,
        placeholder="Choose what is known at the first visit",
        key=key,
        on_change=lambda: space.select(predictors=(*widget_value(key), *waiting)),
    )


def _ask_about_codes(table: Table, predictors: Sequence[str]) -> None:
    """One at a time. An example is not read again."""
    work = workspace().work
    if not work.is_own or isinstance(work.problem, OpenQuestion):
        return
    if question := next((q for q in table.possible_codes if q.column in predictors), None):
        ask(question)


def _offer_label(outcome: str, label: str | None) -> None:
    key = f"label-{outcome}-{workspace().edition}"

    def name_it() -> None:
        workspace().answer(Answer("Name it", "label", widget_value(key).strip() or None, outcome))

    with st.popover("Name it", key=f"{key}-popover"), st.form(f"{key}-form", border=False):
        st.text_input("The outcome in plain words, for the clinic and the report", label or "", 80, key)
        st.form_submit_button("Use this name", on_click=name_it)


def _choose_event(table: Table, outcome: str, given: str | None) -> None:
    """Yes and 1 explain themselves. Between any other two values, nothing is chosen for her."""
    try:
        values = outcome_values(table, outcome)
    except InputError:
        # The cohort's own problem says why.
        return
    obvious = values[-1] if values and table.variable(outcome).kind == "binary" else None
    settled = table.choices.column(outcome).event or obvious

    def choose(event: str | None) -> None:
        workspace().edit(
            lambda spec: spec.with_columns(event=None if event == settled else event).with_flagging()
        )

    cohort = workspace().work.cohort
    _one_of("Affected means", values, cohort.event if cohort else given or settled, choose, outcome, 150)


def _one_of(
    label: str,
    options: Sequence[str],
    chosen: str | None,
    choose: Callable[[str | None], None],
    scope: str = "",
    width: int | None = None,
) -> str | None:
    """Opens on what the spec holds, even where that would not be offered anew."""
    key, chosen = f"{label}-{scope}-{workspace().edition}", chosen and (find_name(chosen, options) or chosen)
    return one_or_none(
        label,
        list(dict.fromkeys([*options, *filter(None, [chosen])])),
        "Not chosen",
        chosen=chosen,
        key=key,
        width=width or "stretch",
        on_change=lambda: choose(widget_value(key) or None),
    )
