"""Defining a yes-or-no column from conditions, and giving a column and its levels plain names."""

import streamlit as st

from gravida.errors import InputError
from gravida.reading.columns.comparisons import holds, limit_as_read
from gravida.reading.conditions import Condition
from gravida.reading.notation import find_name
from gravida.reading.summary import usable_columns
from gravida.reading.table import Table
from gravida.variables.known import MEASURES
from gravida.wording import in_natural_order, quoted
from gravida_dashboard.state.workspace import workspace
from gravida_dashboard.widgets.choice import one_or_none, switch
from gravida_dashboard.widgets.cohort.condition import choose_condition
from gravida_dashboard.widgets.files.questions import read_again
from gravida_dashboard.widgets.text import plain, show_error

DEFINE, NAME = "Define a column", "Plain names"
JOINED = {False: "All must hold", True: "One is enough"}
FACTORS = {
    key: measure.label for key, measure in MEASURES.items() if measure.kind == "binary" or key == "diabetes"
}


def define_or_name(table: Table) -> None:
    if switch("What to do", (DEFINE, NAME), "define-or-name") == DEFINE:
        _list_definitions(table)
        _define(table)
    else:
        _name(table)


def _list_definitions(table: Table) -> None:
    for name, definition in table.choices.definitions.items():
        with st.container(horizontal=True, vertical_alignment="center"):
            if found := find_name(name, table.columns):
                column = table.values[found]
                yes, no = (column == 1).sum(), (column == 0).sum()
                counts = f"{yes:,} yes, {no:,} no, {len(column) - yes - no:,} unknown"
                st.markdown(f"**{plain(name)}**: {plain(str(definition))} ({counts})", width="stretch")
            else:
                st.markdown(plain(table.lacks(name)), width="stretch")
            if st.button("Remove", key=f"undefine-{name}", type="tertiary"):
                read_again(table.choices.define(name))


def _define(table: Table) -> None:
    key = f"define-{workspace().edition}-{len(table.choices.definitions)}"
    conditions: list[Condition] = []
    name = st.text_input(
        "Name of the new column", max_chars=80, key=key, placeholder="Such as Preterm birth", live=True
    )
    # Each complete condition brings up an empty row for another.
    while True:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            label = f"Condition {len(conditions) + 1}, if you need it" if conditions else "It is yes where"
            if (condition := choose_condition(table, label, f"{key}-{len(conditions)}")) is None:
                break
        conditions.append(condition)
    any_of = len(conditions) > 1 and st.radio(
        "Of these conditions", JOINED, 0, JOINED.__getitem__, f"{key}-any", horizontal=True
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        factor = one_or_none(
            "The guidelines may read it as",
            sorted(FACTORS, key=FACTORS.__getitem__),
            "Nothing, unless its name says so",
            FACTORS.__getitem__,
            key=f"{key}-factor",
        )
        asked = st.button("Define", disabled=not (name.strip() and conditions))
    st.caption("A woman with a gap stays unknown, unless her other values settle it.")
    if asked:
        try:
            _require_sound(table, name, conditions)
        except InputError as error:
            show_error(error)
        else:
            read_again(
                table.choices.define(name, *conditions, any_of=any_of).with_column(
                    name.strip(), measure=factor
                )
            )


def _require_sound(table: Table, name: str, conditions: list[Condition]) -> None:
    if find_name(name.strip(), [*table.columns, *table.choices.definitions]):
        raise InputError(f"There is already a column {quoted(name.strip())}. Choose another name.")
    for condition in conditions:
        variable = table.variable(condition.column)
        limit = limit_as_read(condition, variable, table.choices.column(variable.name))
        holds(condition, table.values[variable.name].head(), variable, limit)


def _name(table: Table) -> None:
    name = st.selectbox("Column to name", usable_columns(table), None, key="to-name", placeholder="Column")
    st.caption("A plain name appears in the report and on the clinic form. Your file keeps its own.")
    if name is None:
        return
    given, key = table.choices.column(name), f"names-{name}-{workspace().edition}"
    with st.form(key, border=False, enter_to_submit=False):
        label = st.text_input("Its plain name", given.label or "", 80, placeholder=name)
        with st.container(horizontal=True):
            levels = {
                level: st.text_input(
                    plain(level), given.level_labels.get(level, ""), key=f"{key}-{level}", width=170
                ).strip()
                for level in in_natural_order(table.variable(name).levels)
            }
        asked = st.form_submit_button("Use these names")
    if asked:
        named = {level: text for level, text in levels.items() if text}
        read_again(table.choices.with_column(name, label=label.strip() or None, level_labels=named))
