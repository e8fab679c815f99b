"""How a file was read, and the means to overrule it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

import streamlit as st

from gravida.reading.choices import ColumnChoices
from gravida.reading.formats.delimited import ENCODINGS, encoding_label
from gravida.reading.table import Table
from gravida.reporting.cohort_tables import KINDS, change_table, column_table
from gravida.variables.known import MEASURES
from gravida_dashboard.state.workspace import workspace
from gravida_dashboard.widgets.files.data_dictionary import choose_dictionary, offers_dictionary_above
from gravida_dashboard.widgets.files.questions import ask, read_again
from gravida_dashboard.widgets.results import show_table

Choice = TypeVar("Choice")
MOST_QUESTIONS = 3
DAY_FIRST = {True: "1 February", False: "2 January"}
VISITS = {"rows": "A row each", "columns": "Side by side"}
HIDDEN_ROWS = {"read": "Read them", "skip": "Leave them out"}
YES_NO = {True: "Yes", False: "No"}


def show_reading(table: Table) -> None:
    space = workspace()
    changes, columns, layout, questions = st.tabs(
        ["Changes", "Columns", "Sheet and layout", "Open questions"], key="how-read-tabs", on_change="rerun"
    )
    with changes:
        if table.changes:
            show_table(change_table(table))
        else:
            st.markdown("Nothing was changed.")
    with columns:
        listing, editor = st.columns([2, 1], gap="medium")
        listing.dataframe(
            space.keep("columns", table, lambda: column_table(table)),
            hide_index=True,
            placeholder="",
            column_config={"Column": st.column_config.Column(width=200)},
        )
    if not space.work.is_own:
        layout.markdown("An example is always read the same way.")
    else:
        with editor:
            _overrule_column(table)
        with layout:
            _overrule_layout(table)
            if not offers_dictionary_above(table):
                choose_dictionary(table)
    with questions:
        _show_questions(table)


def _show_questions(table: Table) -> None:
    if not table.questions:
        st.markdown("None.")
        return
    st.caption(
        "A question about a column matters only if you use that column. Each answer brings up the next."
    )
    asked_above = getattr(workspace().work.problem, "question", None)
    for question in [q for q in table.questions if q != asked_above][:MOST_QUESTIONS]:
        ask(question)


def _overrule_layout(table: Table) -> None:
    given, grid, key = table.choices, table.untyped.grid, f"layout-{workspace().edition}"
    chosen: dict[str, Any] = {}
    with st.form(key, border=False):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if len(table.sheets) > 1:
                chosen["sheet"] = _setting("Sheet", {name: name for name in table.sheets}, given.sheet)
            chosen["header_row"] = st.number_input(
                "Header row", 0, value=given.header_row, placeholder="As found", help="0 for none.", width=180
            )
            chosen["day_first"] = _setting("01/02 is", DAY_FIRST, given.day_first)
            chosen["decimal"] = _setting("A half is written", {".": "0.5", ",": "0,5"}, given.decimal)
            if given.visits:
                chosen["visits"] = _setting("Visits", VISITS, given.visits)
            if grid.encoding:
                names = {name: encoding_label(name) for name in (*ENCODINGS, given.encoding or grid.encoding)}
                chosen["encoding"] = _setting("Encoding", names, given.encoding)
            if grid.hidden:
                chosen["hidden_rows"] = _setting("Hidden rows", HIDDEN_ROWS, given.hidden_rows)
        chosen["keep_foot"] = st.checkbox("The last rows are women, and not totals or notes", given.keep_foot)
        asked = st.form_submit_button("Read again")
    if asked:
        read_again(replace(given, **chosen))


def _overrule_column(table: Table) -> None:
    names = [name for name, column in table.columns.items() if column.cells is not None]
    name = st.selectbox(
        "Change how a column is read", names, index=None, placeholder="Column", key="overruled"
    )
    if name is None:
        return
    given, kind = table.choices.own(name), table.variable(name).kind
    measures = {"": "None of them"} | {
        f"{key}:{unit}": f"{measure.label} ({unit})" if unit else measure.label
        for key, measure in sorted(MEASURES.items(), key=lambda item: item[1].label)
        for unit in measure.units
        if measure.kind == kind or (key, kind) == ("diabetes", "binary")
    }
    known = given.measure and f"{given.measure}:{given.unit or ''}"
    settings: dict[str, Any] = {}
    with st.form(f"column-{name}-{workspace().edition}", border=False):
        chosen = _setting("Known variable", measures, known)
        with st.container(horizontal=True):
            settings["kind"] = _setting("It holds", KINDS, given.kind)
            settings["identifier"] = _setting("It identifies her", YES_NO, given.identifier)
        settings["missing"] = _codes("Values that mean missing", given.missing, "Such as 999")
        settings["genuine"] = _codes("Values that only look missing", given.genuine, "Such as NA")
        with st.container(horizontal=True):
            apply = st.form_submit_button("Apply")
            undo = st.form_submit_button(
                "Undo my choices", type="tertiary", disabled=given == ColumnChoices()
            )
    if undo:
        read_again(table.choices.with_column(name, **vars(ColumnChoices())))
    elif apply:
        if chosen != known:
            measure, _, unit = (chosen or "").partition(":")
            settings |= {"measure": None if chosen is None else measure, "unit": unit or None}
        read_again(table.choices.with_column(name, **settings))


def _setting(label: str, labels: Mapping[Choice, str], given: Choice | None) -> Choice | None:
    """None leaves it to the reader."""
    options = [None, *labels]
    shown = ["As found", *labels.values()]
    place = options.index(given) if given in options else 0
    return options[st.selectbox(label, range(len(options)), place, shown.__getitem__)]


def _codes(label: str, given: tuple[str, ...], hint: str) -> tuple[str, ...]:
    codes = list(dict.fromkeys(given))
    return tuple(st.multiselect(label, codes, codes, accept_new_options=True, placeholder=hint))
