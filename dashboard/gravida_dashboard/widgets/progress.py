"""A running job's bar."""

import streamlit as st

from gravida_dashboard.jobs import Job

POLL_SECONDS = 0.3


@st.fragment(run_every=POLL_SECONDS)
def show_progress(job: Job) -> None:
    """Redraws the whole page when the job ends."""
    with st.container(horizontal=True, vertical_alignment="bottom", border=True):
        st.progress(job.share, f"{job.label}. You can use other pages meanwhile.")
        if st.button("Cancel", key=f"cancel-{job.label}"):
            job.cancel()
    if not job.running:
        st.rerun()
