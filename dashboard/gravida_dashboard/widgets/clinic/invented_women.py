"""Filling the form with an invented woman."""

import streamlit as st

from gravida.clinical.invented import INVENTED_WOMEN
from gravida_dashboard.context import context
from gravida_dashboard.state.workspace import workspace


def offer_invented_women(folded: bool = False) -> None:
    form = workspace().form
    if not context().may_use_real_data:
        st.caption("This is a classroom. Real patients do not belong here: start from an invented woman.")
        if not form.edition:
            form.start_from(*next(iter(INVENTED_WOMEN.items())))
    place = st.popover("Examples") if folded else st.container()
    with place.container(horizontal=not folded, gap="xsmall"):
        for name, answers in INVENTED_WOMEN.items():
            st.button(
                f"Invented: {name}",
                on_click=form.start_from,
                args=(name, answers),
                icon=":material/check:" if name == form.invented else None,
                wrap=True,
            )
