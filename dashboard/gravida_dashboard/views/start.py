"""Which of the things that Gravida does did I come for?"""

import streamlit as st

from gravida.storage.autosave import kept
from gravida_dashboard.app import wait_for_libraries
from gravida_dashboard.context import context
from gravida_dashboard.navigation import PAGES, go_to
from gravida_dashboard.state.workspace import workspace
from gravida_dashboard.widgets.text import plain

MOST_SHOWN = 3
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
    ("us-births", "Real: gestational diabetes in US births"),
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
            _show_kept_work()
    st.header("Or try an example", anchor=False)
    st.markdown("One click opens a cohort, with its models fitted.")
    with st.container(horizontal=True):
        for name, label in EXAMPLES:
            if st.button(label):
                wait_for_libraries()
                workspace().load_example(name)
                go_to("models")


def _show_kept_work() -> None:
    if not (works := kept.listing()):
        return
    st.header("Your work", anchor=False)
    st.caption("It is kept on this computer as you go, without identifiers, until you delete it.")
    for work in works[:MOST_SHOWN]:
        _show_work(work)
    if earlier := works[MOST_SHOWN:]:
        with st.expander(f"Earlier work ({len(earlier)})", key="earlier-work"):
            for work in earlier:
                _show_work(work)


def _is_in_hand(work: kept.Kept) -> bool:
    autosave = workspace().work.autosave
    return bool(autosave and autosave.name == work.name)


def _show_work(work: kept.Kept) -> None:
    about, actions = st.container(border=True).columns([5, 2], vertical_alignment="center")
    when = f"{work.used:%d %B %Y at %H:%M}".lstrip("0")
    about.markdown(f"{_describe(work.summary)} :gray[Last used on {when}.]")
    with actions.container(horizontal=True, horizontal_alignment="right", gap="xsmall"):
        if work.summary and st.button("Carry on", key=f"carry-on-{work.name}"):
            wait_for_libraries()
            if not _is_in_hand(work):
                workspace().carry_on(work.name)
            go_to(work.page if work.page in (page.name for page in PAGES) else "cohort")
        with st.popover("Delete", key=f"deleting-{work.name}"):
            st.button("Delete it for good", key=f"delete-{work.name}", on_click=_delete, args=(work,))


def _describe(summary: kept.Summary | None) -> str:
    if summary is None:
        return "This work is damaged, or was kept by a newer Gravida."
    fitted = {0: "no model fitted", 1: "1 model fitted"}.get(
        summary.models, f"{summary.models} models fitted"
    )
    state = f"{plain(summary.outcome)}, with {'a fit begun' if summary.is_fitting else fitted}"
    return f"**{plain(summary.file)}**  \n{state if summary.outcome else 'No outcome is chosen yet'}."


def _delete(work: kept.Kept) -> None:
    if _is_in_hand(work):
        workspace().put_away()
    kept.delete(work.name)
