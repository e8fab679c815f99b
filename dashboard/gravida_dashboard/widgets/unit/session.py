"""Who is signed in, on every page, with the script that clears the screen when her session ends."""

import streamlit as st

from gravida_dashboard.assets import asset
from gravida_dashboard.context import context

SESSION = st.components.v2.component("session", js=asset("scripts/session.js"))


def show_session() -> None:
    if person := context().person:
        data = {"name": person.name, "session": person.session, "idleSeconds": context().idle_seconds}
        SESSION(key="session", data=data | {"style": asset("styles/session.css")})
