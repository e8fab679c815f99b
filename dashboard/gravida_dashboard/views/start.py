"""Which of the things that Gravida does did I come for?"""

import streamlit as st

from gravida.storage.autosave.kept import Kept
from gravida_dashboard.app import wait_for_libraries
from gravida_dashboard.context import context
from gravida_dashboard.navigation import PAGES, go_to
from gravida_dashboard.state.workspace import workspace
from gravida_dashboard.widgets.kept_work import is_in_hand, show_kept_work

TEACHING = (
    "lessons",
    "For teaching",
    "Six short lessons on why a rare outcome is hard to predict.",
    "Open the lessons",
)
TASKS = (
    ("assess", "In clinic", "Enter one woman's first-trimester values and see her risk.", "Assess a woman"),
    (
        "cohort",
        "For research",
        "Upload your hospital's spreadsheet, compare models and choose whom to flag.",
        "Upload a cohort",
    ),
    TEACHING,
)
CLASS_TASKS = (
    TEACHING,
    (
        "assess",
        "As in clinic",
        "Pick an invented woman and see where the guidelines disagree.",
        "Assess a woman",
    ),
)
EXAMPLES = (
    ("opt-trial", "Real: pre-eclampsia in the OPT trial"),
    ("hypertension", "Simulated: pregnancy hypertension"),
)


def show() -> None:
    tasks = TASKS if context().may_use_real_data else CLASS_TASKS
    st.title("Gravida", anchor=False)
    st.markdown(f"Predict pregnancy complications from first-trimester values. {context().about_data}")
    for column, (page, heading, about, action) in zip(
        st.columns(len(tasks), border=True), tasks, strict=True
    ):
        column.header(heading, anchor=False)
        column.container(height="stretch").markdown(about)
        if column.button(action, type="primary"):
            go_to(page)
    if context().may_use_real_data:
        with st.container():
            show_kept_work(_carry_on)
    st.header("Or try an example", anchor=False)
    st.markdown("One click opens a cohort, with its models fitted.")
    with st.container(horizontal=True):
        for name, label in EXAMPLES:
            if st.button(label):
                wait_for_libraries()
                workspace().load_example(name)
                go_to("models")


def _carry_on(work: Kept) -> None:
    wait_for_libraries()
    if not is_in_hand(work):
        workspace().carry_on(work.name)
    go_to(work.page if work.page in (page.name for page in PAGES) else "cohort")
