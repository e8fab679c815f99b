"""The frame around every page."""

from functools import partial
from importlib import import_module

import streamlit as st

from gravida.errors import InputError
from gravida_dashboard.assets import asset
from gravida_dashboard.context import context
from gravida_dashboard.faults import log_fault
from gravida_dashboard.navigation import PAGES, Page, register, served_pages
from gravida_dashboard.state.head_start import START_IS_DRAWN, wait_for_libraries
from gravida_dashboard.state.tabs import earlier_work, remember_tab
from gravida_dashboard.state.workspace import workspace
from gravida_dashboard.widgets.in_hand import show_work_in_hand
from gravida_dashboard.widgets.progress import waiting
from gravida_dashboard.widgets.text import plain, show_error
from gravida_dashboard.widgets.unit.session import show_session
from gravida_dashboard.widgets.window import mend_controls

WENT_WRONG = "Something went wrong on this page. Your work is kept."
# In clinic the model may be a saved one, so the cohort in hand would mislead.
OF_THE_COHORT = ("library", *(page.name for page in PAGES if page.group == "Research"))


def main() -> None:
    st.set_page_config(page_title="Gravida", page_icon=asset("icon.svg"), layout="wide")
    st.logo(asset("icon.svg"), size="large")
    st.html(f"<style>{asset('styles/app.css')}</style>")
    show_session()
    shown = st.navigation([register(page, partial(_show, page)) for page in served_pages()], position="top")
    if context().may_use_real_data and (work := earlier_work()):
        wait_for_libraries()
        workspace().carry_on(work)
    # Above the page, and filled after it, since the page can change what is in hand.
    in_hand, page = st.container(key="in-hand", horizontal=True, vertical_alignment="center"), st.container()
    with page:
        shown.run()
    if shown.url_path in OF_THE_COHORT:
        with in_hand:
            show_work_in_hand()
    if (autosave := workspace().work.autosave) and autosave.problem:
        in_hand.warning(f"Your work is not being kept on disk. {plain(autosave.problem)}")
    st.caption(f"Gravida is not a certified medical device. {context().about_data}")
    mend_controls()
    if context().may_use_real_data:
        workspace().form.note_answers()
        remember_tab()
    workspace().waited = 0
    START_IS_DRAWN.set()


def _show(page: Page) -> None:
    if page is not PAGES[0]:
        wait_for_libraries()
    try:
        with waiting():
            workspace().collect()
            if page.group == "Research" and (autosave := workspace().work.autosave):
                autosave.keep_page(page.name)
            import_module(f"gravida_dashboard.views.{page.name}").show()
    except Exception as error:
        log_fault(error)
        st.error(WENT_WRONG)


def show_stray_fault(error: Exception) -> bool:
    """For one in a callback or a fragment, which Streamlit has logged. True withholds its own display."""
    show_error(error if isinstance(error, InputError) else InputError(WENT_WRONG))
    st.button("Back to the page")
    return True
