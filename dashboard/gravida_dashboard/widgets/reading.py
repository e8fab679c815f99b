"""How a file was read, and the reader's questions."""

import streamlit as st

from gravida.cohorts.questions import Question
from gravida.cohorts.table import Table
from gravida.reporting.cohort_tables import change_table, column_table
from gravida_dashboard.widgets.text import plain
from gravida_dashboard.workspace import workspace


def ask(question: Question) -> None:
    st.warning(plain(question.message))
    with st.container(horizontal=True):
        for answer in question.answers:
            key = f"answer-{question.code}-{question.column}-{answer.label}"
            st.button(plain(answer.label), key=key, on_click=workspace().answer, args=(answer,))


def show_reading(table: Table) -> None:
    with st.expander("How the file was read"):
        st.dataframe(workspace().keep("columns", table, lambda: column_table(table)), hide_index=True)
        if table.changes:
            st.dataframe(change_table(table), hide_index=True)
