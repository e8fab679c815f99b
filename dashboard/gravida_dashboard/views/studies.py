"""What does each published method do, on its example or on my cohort?"""

from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from gravida.reading.choices import ColumnChoices
from gravida.reporting.exhibits import (
    beside_published,
    describe_full_size,
    describe_run,
    exhibit_figure,
    in_words,
    published_plot,
)
from gravida.reporting.wording import percent
from gravida.spec.serialising import content_key
from gravida.spec.spec import Source
from gravida.storage.ready.studies import ready_study
from gravida.studies.runner import STUDIES, StudyRun, run_study
from gravida.studies.study import Exhibit, Study
from gravida_dashboard.navigation import link_to
from gravida_dashboard.state.workspace import workspace
from gravida_dashboard.widgets.choice import switch
from gravida_dashboard.widgets.progress import show_job
from gravida_dashboard.widgets.results import offer_csv, show_figure, show_picture, show_table
from gravida_dashboard.widgets.text import plain, show_simulated
from gravida_dashboard.widgets.threshold.slider import show_shift

SIMULATED, OWN, PAPERS = "Its simulated cohort", "My cohort", "My file, by the paper's columns"
NOT_THE_SAME = "The published figures are of real people, and ours of simulated ones, so they need not agree."


def show() -> None:
    st.title("Studies", anchor=False)
    controls = st.container(horizontal=True, vertical_alignment="center", gap="medium")
    name = controls.selectbox(
        "Study",
        list(STUDIES),
        format_func=lambda name: STUDIES[name].title,
        key="study",
        persist_state="session",
        label_visibility="collapsed",
        width=380,
    )
    study = STUDIES[name]
    run = _offer_run(study, controls)
    st.header(plain(study.question), anchor=False)
    method, result = st.container(key="picture-first").columns([2, 3], gap="large")
    with method:
        steps = "\n".join(f"1. {plain(step)}" for step in study.method)
        st.markdown(f"**The paper's method**\n{steps}")
        st.caption(plain(study.citation))
    if run:
        with method:
            st.markdown(f"**Our run of it**  \n{plain(run.results.headline)}")
            st.caption(plain(describe_run(run)))
        with result:
            show_simulated(run.cohort.simulated)
            show_picture(published_plot(run))
            st.caption(f"Whiskers are 95% intervals. {NOT_THE_SAME if run.cohort.simulated else ''}")
        _show_exhibits(run)
    else:
        result.info("Run the study to see its results here, beside the published ones.")
    with st.expander("What we did differently from the paper"):
        st.markdown("\n".join(f"- {plain(difference)}" for difference in study.differences))


def _offer_run(study: Study, controls: DeltaGenerator) -> StudyRun | None:
    space, work = workspace(), workspace().work
    sources = [SIMULATED, *([OWN] if work.cohort and work.table else []), *([PAPERS] if work.is_own else [])]
    with controls:
        source = switch("Run it on", sources, f"study-source-{len(sources)}") if sources[1:] else SIMULATED
        size = st.container(key="study-example" if source == SIMULATED else None, width="content")
        full = size.toggle(
            "Full size",
            help=f"{describe_full_size(study, study.quick_repeats)} It can take long.",
            key="study-full",
            persist_state="session",
        )
        ready = ready_study(study.name) if source == SIMULATED and not full else None
        asked = not ready and st.button("Run the study", type="primary")
        if work.table is None:
            link_to("cohort", "Bring your own cohort")
    with st.container(key="notices"):
        if source != SIMULATED and (stated := work.stated_prevalence):
            st.warning(
                f"A study takes the file as it is. Its predictive values and accuracy are for the sample, "
                f"and not for the prevalence of {percent(stated)} that you stated."
            )
        if source == PAPERS:
            other = f"choose “{OWN}”" if work.cohort else "first choose its outcome and predictors on Cohort"
            st.caption(f"For a file with the paper's own headers. For any other, {other}.")
    table, columns = (None if source == SIMULATED else work.table), (work.columns if source == OWN else None)
    job_name, inputs = f"study-{study.name}-{source}-{full}", (table and _content(work.spec.source), columns)
    if asked:
        run = partial(run_study, study.name, table, columns, full=full)
        space.start(job_name, inputs, "Running the study", lambda progress: run(progress=progress))
    with st.container(key="study-progress"):
        return ready or show_job(space.job(job_name, inputs))


def _content(source: Source | None) -> str:
    """What a study reads of a file. A name for its outcome is no part of that."""
    assert source is not None
    unnamed = {name: replace(column, label=None) for name, column in source.choices.columns.items()}
    columns = {name: column for name, column in unnamed.items() if column != ColumnChoices()}
    return content_key(replace(source, choices=replace(source.choices, columns=columns)))


def _show_exhibits(run: StudyRun) -> None:
    st.header("The paper's tables and figures, from our run", anchor=False)
    if run.results.raw_outputs:
        show_shift(run.results.raw_outputs)
    titles = {exhibit.title: exhibit for exhibit in run.results.exhibits}
    comparison = "Beside the published figures"
    shown = st.pills(
        "Tables and figures", [*titles, comparison], default=next(iter(titles)), required=True,
        format_func=plain, wrap=True, label_visibility="collapsed", key=f"exhibit-{hash(tuple(titles))}",
    )  # fmt: skip
    if shown == comparison:
        show_table(in_words(beside_published(run)))
    else:
        _show_exhibit(titles[shown], run.cohort.simulated)


def _show_exhibit(exhibit: Exhibit, simulated: bool) -> None:
    st.caption(plain(exhibit.note))
    if exhibit.chart:
        show_figure(exhibit_figure(exhibit, simulated), exhibit.title)
    with st.expander("Its numbers") if exhibit.chart else st.container():
        show_table(in_words(exhibit.table))
        offer_csv("Download the table", exhibit.table, exhibit.title, simulated)
