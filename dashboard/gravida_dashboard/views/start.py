"""What does Gravida do, and which part of it did I come for?"""

from urllib.parse import quote

import streamlit as st

from gravida.cohorts.example_lines import WOMEN
from gravida.storage.autosave import kept
from gravida_dashboard.assets import asset
from gravida_dashboard.context import context
from gravida_dashboard.navigation import PAGES, go_to
from gravida_dashboard.state.head_start import LIBRARIES_ARE_LOADED, wait_for_libraries
from gravida_dashboard.state.workspace import workspace
from gravida_dashboard.widgets.progress import redraw_when
from gravida_dashboard.widgets.text import plain
from gravida_dashboard.widgets.threshold.component import component
from gravida_dashboard.widgets.window import load_charts, rehearse_models

PICTURE = component("start", style="start", script="local_slider")
MOST_SHOWN = 3
TEACHING = (
    "lessons",
    "For a class",
    "Six short lessons on why a rare outcome is hard to predict.",
    "Open the lessons",
)
TASKS = (
    ("assess", "In clinic", "Enter one woman's first-trimester values and see her risk.", "Assess a woman"),
    (
        "cohort",
        "For a paper",
        "Go from your hospital's spreadsheet to a validated model.",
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
EXAMPLES = {
    "us-births": "Real: gestational diabetes in US births",
    "opt-trial": "Real: pre-eclampsia in the OPT trial",
    "hypertension": "Simulated: pregnancy hypertension",
}


def show() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("Gravida", anchor=False, width="content")
        st.markdown(f"Predict pregnancy complications from first-trimester values. {context().about_data}")
    # scripts/build_start_picture.py stores it, so that this page waits for no model.
    PICTURE(key="start-picture", data={"table": asset("start_picture.json")})
    _show_tasks()
    if context().may_use_real_data:
        with st.container():
            _show_kept_work()
    _show_examples()
    # A class shares one network, and its lessons need no Plotly.
    if context().may_use_real_data:
        load_charts()
        _get_ready()


def _get_ready() -> None:
    """For her first click."""
    if not LIBRARIES_ARE_LOADED.is_set():
        redraw_when(LIBRARIES_ARE_LOADED.is_set)
    elif workspace().work.history is None:
        workspace().open_latest_ahead()
        rehearse_models()


def _show_tasks() -> None:
    tasks = TASKS if context().may_use_real_data else CLASS_TASKS
    for column, (page, heading, about, action) in zip(
        st.columns(len(tasks), border=True), tasks, strict=True
    ):
        with column.container(horizontal=True, vertical_alignment="center", wrap=False):
            with st.container(gap="xsmall"):
                st.html(f'<h2 style="padding: 0; margin: 0; font-size: 1.15rem">{heading}</h2>{about}')
                if st.button(action, type="primary"):
                    go_to(page)
            picture = quote(asset(f"pictures/{page}.svg"))
            st.html(f'<img alt="" width="110" src="data:image/svg+xml,{picture}">', width=110)


def _show_examples() -> None:
    st.header("Or open an example, with its models fitted", anchor=False)
    for column, (name, label) in zip(st.columns(len(EXAMPLES)), EXAMPLES.items(), strict=True):
        with column.container(gap="xsmall"):
            st.button(label, on_click=_open_example, args=(name,))
            st.caption(WOMEN[name])


def _open_example(name: str) -> None:
    wait_for_libraries()
    workspace().load_example(name)
    go_to("models")


def _show_kept_work() -> None:
    if not (works := kept.listing()):
        return
    st.header("Your work", anchor=False)
    st.caption(f"It is kept {context().where_kept} as you go, without identifiers, until you delete it.")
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
        if work.summary:
            st.button("Carry on", key=f"carry-on-{work.name}", on_click=_carry_on, args=(work,))
        with st.popover("Delete", key=f"deleting-{work.name}"):
            st.button("Delete it for good", key=f"delete-{work.name}", on_click=_delete, args=(work,))


def _carry_on(work: kept.Kept) -> None:
    wait_for_libraries()
    if not _is_in_hand(work):
        workspace().carry_on(work.name)
    go_to(work.page if work.page in (page.name for page in PAGES) else "cohort")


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
    workspace().forget_ahead()
    kept.delete(work.name)
