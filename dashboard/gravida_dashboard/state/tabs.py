"""Carrying on after a reload or a restart, either of which gives a tab a new session."""

from dataclasses import dataclass, field
from secrets import token_hex
from weakref import WeakValueDictionary

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from gravida.storage.autosave import kept
from gravida_dashboard.assets import asset
from gravida_dashboard.context import context
from gravida_dashboard.state.workspace import Workspace, widget_value, workspace

KEY = "tab-memory"
MEMORY = st.components.v2.component("tab_memory", js=asset("scripts/tab.js"))


@dataclass(eq=False)
class Tab:
    space: Workspace
    session: str
    sign_in: str
    """On a unit's server, the next person at the desk has the same browser tab."""
    name: str = field(default_factory=lambda: token_hex(16))
    after: str = ""
    """The name that the browser's tab had in its last session."""


# A closed tab's session holds its Tab for two minutes. After that only its kept work is left.
_TABS: WeakValueDictionary[str, Tab] = WeakValueDictionary()


def earlier_work() -> str | None:
    """Takes over what this tab left in memory. Failing that, gives the name of its work on disk."""
    tab, earlier = _tab(), (widget_value(KEY) or {}).get("earlier")
    if not earlier or earlier["asker"] != tab.name or earlier["tab"] == tab.after:
        return None
    tab.after = earlier["tab"]
    # A tab that is still connected was duplicated, and stays its own.
    last = _TABS.get(tab.after)
    if last and last.sign_in == tab.sign_in and not runtime.get_instance().is_active_session(last.session):
        del _TABS[last.name]
        st.session_state["workspace"] = tab.space = last.space
        last.space.form.put_back()
        return None
    return next((work.name for work in kept.listing() if work.name == earlier["work"]), None)


def remember_tab() -> None:
    tab, space = _tab(), workspace()
    work = space.work.autosave.name if space.work.autosave else ""
    if space.reading and space.reading.awaited and not space.work.autosave:
        # Her work is still being opened, and another reload must find it again.
        work = ((widget_value(KEY) or {}).get("earlier") or {}).get("work", "")
    data = {"tab": tab.name, "after": tab.after, "work": work}
    MEMORY(key=KEY, data=data, on_earlier_change=lambda: None, on_reconnected_change=lambda: None)


def _tab() -> Tab:
    if "tab" not in st.session_state:
        run, person = get_script_run_ctx(), context().person
        new = Tab(workspace(), run.session_id if run else "", person.session if person else "")
        st.session_state["tab"] = new
        _TABS[new.name] = new
    tab: Tab = st.session_state["tab"]
    return tab
