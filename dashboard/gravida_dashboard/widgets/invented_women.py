"""Filling the form with an invented woman."""

import streamlit as st

from gravida.clinical.invented import INVENTED_WOMEN
from gravida_dashboard.classroom import is_classroom
from gravida_dashboard.workspace import workspace


def offer_invented_women() -> None:
    """In class they come first, and a click shows her result. In clinic they are folded away."""
    form = workspace().form
    if is_classroom() and not form.entered:
        st.warning("This is a classroom. Real patients do not belong here: start from an invented woman.")
        if not form.women_seen:
            form.start_from(next(iter(INVENTED_WOMEN.values())))
    place = st.container() if is_classroom() else st.popover("Examples")
    with place.container(horizontal=is_classroom()):
        for name, answers in INVENTED_WOMEN.items():
            st.button(
                f"Invented: {name}", on_click=form.start_from, args=(answers, is_classroom()), wrap=True
            )
