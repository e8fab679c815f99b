"""How a file was read, and the reader's questions."""

from collections.abc import Callable

import streamlit as st

from gravida.cohorts.questions import Answer, Question, listed
from gravida.cohorts.reading.sums import is_score
from gravida.cohorts.table import Table
from gravida.reporting.cohort_tables import change_table, column_table
from gravida_dashboard.widgets.text import plain
from gravida_dashboard.workspace import workspace


def ask(question: Question, answer_with: Callable[[Answer], None] | None = None) -> None:
    st.warning(plain(question.message))
    with st.container(horizontal=True):
        for answer in question.answers:
            key = f"answer-{question.code}-{question.column}-{answer.label}"
            st.button(
                plain(answer.label), key=key, on_click=answer_with or workspace().answer, args=(answer,)
            )


def choose_sums(table: Table) -> None:
    """For an uploaded file. An example is not read again."""
    space, sums = workspace(), table.choices.sums
    if space.work.upload is None:
        return
    with st.expander("Add up items", expanded=bool(sums)):
        st.caption("Make one predictor from several answers. Yes counts 1, and a gap leaves the sum a gap.")
        for name, items in sums.items():
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(f"{name}: {listed(items)}")
                removal = Answer("Remove", "sums", (), name)
                st.button(
                    "Remove", key=f"sum-{name}", type="tertiary", on_click=space.answer, args=(removal,)
                )
        scores = [v.name for v in table.variables if is_score(v) and v.name not in sums]
        with st.container(horizontal=True, vertical_alignment="bottom"):
            name = st.text_input("Name of the sum", key=f"name-of-sum-{space.edition}", width=220)
            chosen = st.multiselect(
                "Items", scores, select_all=False, wrap=True, key=f"items-{space.edition}"
            )
            if st.button("Add up", disabled=len(chosen) < 2):
                space.answer(Answer("Add up", "sums", tuple(chosen), name.strip() or " + ".join(chosen)))
                st.rerun()


def show_reading(table: Table) -> None:
    with st.expander("How the file was read"):
        st.dataframe(workspace().keep("columns", table, lambda: column_table(table)), hide_index=True)
        if table.changes:
            st.dataframe(change_table(table), hide_index=True)
