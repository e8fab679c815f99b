"""Which of the things that Gravida does did I come for?"""

import streamlit as st

from gravida_dashboard.app import LIBRARIES
from gravida_dashboard.navigation import go_to
from gravida_dashboard.workspace import workspace

TASKS = (
    ("assess", "In clinic", "Enter one woman's first-trimester values and see her risk.", "Assess a woman"),
    (
        "cohort",
        "For research",
        "Upload your hospital's spreadsheet, compare models and choose whom to flag.",
        "Upload a cohort",
    ),
)
EXAMPLES = (
    ("opt-trial", "Real: pre-eclampsia in the OPT trial"),
    ("hypertension", "Simulated: pregnancy hypertension"),
)


def show() -> None:
    st.title("Gravida")
    st.markdown("Predict pregnancy complications from first-trimester values. Nothing leaves this computer.")
    for column, (page, heading, about, action) in zip(
        st.columns(len(TASKS), border=True), TASKS, strict=True
    ):
        column.subheader(heading, anchor=False)
        column.markdown(about)
        if column.button(action, type="primary"):
            go_to(page)
    st.subheader("Or try an example", anchor=False)
    st.markdown("One click opens a cohort and fits its models.")
    with st.container(horizontal=True):
        for name, label in EXAMPLES:
            if st.button(label):
                LIBRARIES.join()
                workspace().load_example(name)
                go_to("models")
