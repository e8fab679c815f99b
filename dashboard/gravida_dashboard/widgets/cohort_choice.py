"""Choosing a file, its outcome and its predictors."""

from collections.abc import Sequence

import streamlit as st

from gravida.cohorts.building import outcome_values
from gravida.cohorts.columns import ALL_DIFFERENT, Columns
from gravida.cohorts.examples import EXAMPLES
from gravida.cohorts.questions import Answer, OpenQuestion
from gravida.cohorts.summary import rows_set_aside, two_valued_columns, usable_columns
from gravida.cohorts.table import Table
from gravida_dashboard.widgets.choice import NO_ANSWER, one_or_none
from gravida_dashboard.widgets.cohort_exclusions import choose_exclusions
from gravida_dashboard.widgets.data_dictionary import choose_dictionary, offers_dictionary_above
from gravida_dashboard.widgets.progress import show_until_done
from gravida_dashboard.widgets.reading import ask
from gravida_dashboard.widgets.text import plain, show_error
from gravida_dashboard.workspace import start_widget_at, widget_value, workspace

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
        if space.work.upload and offers_dictionary_above(table):
            choose_dictionary(table)
        for example in EXAMPLES.values():
            if space.work.upload is None and example.title == table.name:
                st.caption(example.about)


def choose_columns(table: Table) -> None:
    space = workspace()
    chosen = space.work.columns
    outcomes = space.wait_for(
        "outcomes", table, "Looking at the columns", lambda _: two_valued_columns(table)
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        outcome = _one_of("Outcome", outcomes, chosen.outcome)
        event = _choose_event(table, outcome, chosen) if outcome else None
        if outcome and space.work.upload:
            _offer_label(outcome, table.choices.column(outcome).label)
    columns = usable_columns(table)
    predictors = st.multiselect(
        "Predictors",
        columns,
        default=[name for name in chosen.predictors if name in columns],
        select_all=False,
        wrap=True,
        placeholder="Choose what is known at the first visit",
        key=f"predictors-{space.edition}",
    )
    about_codes = st.container()
    choose_exclusions(table)
    with st.expander("Dates, centres and repeat pregnancies"):
        names = [variable.name for variable in table.variables]
        date = _one_of("Date or year, to test on later women", names, chosen.date)
        centre = _one_of("Hospital or clinic, to test on other centres", columns, chosen.centre)
        mother = _one_of(
            "Mother's identifier, to keep her pregnancies together", [ALL_DIFFERENT, *names], chosen.mother
        )
    space.select(Columns(outcome, event, tuple(predictors), date, mother, centre, chosen.exclusions))
    with about_codes:
        _ask_about_codes(table, predictors)


def _ask_about_codes(table: Table, predictors: Sequence[str]) -> None:
    """One at a time. An example is not read again."""
    work = workspace().work
    if work.upload is None or isinstance(work.problem, OpenQuestion):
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


def _choose_event(table: Table, outcome: str, chosen: Columns) -> str | None:
    """Yes and 1 explain themselves. Between any other two values, nothing is chosen for her."""
    values = outcome_values(table, outcome)
    obvious = values[-1] if values and table.variable(outcome).kind == "binary" else None
    given = chosen.event if chosen.outcome == outcome else None
    event = _one_of(
        "Affected means", values, given or table.choices.column(outcome).event or obvious, outcome, 150
    )
    return None if event == obvious else event


def _one_of(
    label: str, options: Sequence[str], chosen: str | None, scope: str = "", width: int | None = None
) -> str | None:
    """Opens on what the workspace holds."""
    key = f"{label}-{scope}-{workspace().edition}"
    start_widget_at(key, chosen if chosen in options else NO_ANSWER)
    return one_or_none(label, options, "Not chosen", key=key, width=width or "stretch")
