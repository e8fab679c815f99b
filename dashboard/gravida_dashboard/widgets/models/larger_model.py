"""Choosing a larger model for a small cohort to build on."""

import streamlit as st

from gravida.errors import InputError
from gravida.models.start import Start, published_starts
from gravida.storage import library
from gravida_dashboard.context import context
from gravida_dashboard.state.workspace import workspace
from gravida_dashboard.widgets.clinic.local_model import open_entry
from gravida_dashboard.widgets.text import plain, show_error

HELP = (
    "A few hundred women are too few to learn from alone. Your cohort then learns only how its women differ "
    "from the larger model's. To build on another hospital's regression, import its analysis in the Library."
)


def choose_start(current: Start | None) -> Start | None:
    """Shown only where there is one to choose."""
    space = workspace()
    cohort = space.work.cohort
    assert cohort is not None
    fitting = space.keep("starts", cohort, lambda: published_starts(cohort))
    saved = [entry for entry in library.entries() if entry.contents] if context().may_use_real_data else []
    offered: dict[str, Start | library.Entry | None] = {
        "Nothing: learn from these women alone": None,
        **{start.label: start for start in (*fitting, current) if start},
        **{f"Saved: {entry.name}": entry for entry in saved},
    }
    if len(offered) == 1:
        return None
    at = list(offered).index(current.label) if current else 0
    key = f"start-{space.fit_edition}"
    choice = offered[st.selectbox("Also build on", offered, at, key=key, help=HELP, persist_state="session")]
    if not isinstance(choice, library.Entry):
        if choice and choice.outcome and not choice.is_named_like(cohort):
            st.caption(
                f"It predicts {choice.outcome}. Your outcome is “{plain(cohort.outcome_title)}”. "
                "If the two are unrelated, building on it may do worse than learning alone."
            )
        return choice
    try:
        name, opened = choice.name + library.SUFFIX, open_entry(choice)
        return (
            space.keep("start", (opened, cohort), lambda: opened.as_start(name, cohort)) if opened else None
        )
    except InputError as error:
        show_error(error)
        return None
