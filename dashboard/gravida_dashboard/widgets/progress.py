"""A running job's bar."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import ceil
from time import monotonic

import streamlit as st

from gravida.errors import InputError
from gravida.progress import reason_for_wait
from gravida_dashboard.state.jobs import Job, Pending, Result
from gravida_dashboard.widgets.text import show_error

POLL_SECONDS = 0.3
SETTLED_SECONDS, SETTLED_SHARE = 5, 0.1


def show_job(job: Job[Result] | None) -> Result | None:
    """Its bar while it runs, or its problem; and its result once it has one."""
    with waiting():
        return job.outcome() if job else None
    return None


def show_until_done(job: Job | None) -> None:
    """For a job whose result only the next run of the page can use."""
    if show_job(job) is not None:
        st.rerun()


@contextmanager
def waiting() -> Iterator[None]:
    """A result that is not ready, or cannot be had, ends the block. Its bar or its problem is shown."""
    try:
        yield
    except Pending as pending:
        if (job := pending.job).cancelled:
            st.button(f"{job.label} was cancelled. Start again", f"again-{id(job)}", on_click=job.start)
        else:
            _show_progress(job)
    except InputError as error:
        show_error(error)


@st.fragment(run_every=POLL_SECONDS)
def _show_progress(job: Job) -> None:
    """Redraws the whole page when the job ends."""
    with st.container(horizontal=True, vertical_alignment="bottom", border=True):
        seconds = monotonic() - job.started
        said = f"{job.label}, {_timing(seconds, job.share)}. {reason_for_wait()}".strip()
        st.progress(job.share, f"{said} You can use other pages meanwhile.")
        if not job.shared and st.button("Cancel", key=f"cancel-{id(job)}"):
            job.cancel()
    if not job.running:
        st.rerun()


def _timing(seconds: float, share: float) -> str:
    """The time left follows from this job's own pace, once it has one."""
    if seconds < SETTLED_SECONDS or share < SETTLED_SHARE:
        return f"{seconds:.0f} s so far"
    left = seconds * (1 - share) / share
    return f"about {left / 60:.0f} minutes left" if left > 100 else f"about {5 * ceil(left / 5)} s left"


def redraw_when_done(job: Job) -> None:
    """With no bar, for a page that does not wait for the job."""
    redraw_when(lambda: not job.running)


@st.fragment(run_every=1)
def redraw_when(is_time: Callable[[], bool]) -> None:
    if is_time():
        st.rerun()
