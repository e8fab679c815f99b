"""A running job's bar."""

import streamlit as st

from gravida_dashboard.jobs import Job, Result
from gravida_dashboard.widgets.text import show_error

POLL_SECONDS = 0.3


def show_job(job: Job[Result] | None) -> Result | None:
    """Its bar while it runs, or its problem; and its result once it has one."""
    if job and job.running:
        _show_progress(job)
    elif job and job.problem:
        show_error(job.problem)
    elif job and job.result is None:
        st.button(f"{job.label} was cancelled. Start again", on_click=job.start, type="tertiary")
    return job.result if job else None


@st.fragment(run_every=POLL_SECONDS)
def _show_progress(job: Job) -> None:
    """Redraws the whole page when the job ends."""
    with st.container(horizontal=True, vertical_alignment="bottom", border=True):
        st.progress(job.share, f"{job.label}. You can use other pages meanwhile.")
        if st.button("Cancel", key=f"cancel-{job.label}"):
            job.cancel()
    if not job.running:
        st.rerun()
