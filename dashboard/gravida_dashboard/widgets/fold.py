"""A fold that costs nothing while it is closed. Streamlit's own draws what it hides."""

from collections.abc import Callable

import streamlit as st


def fold(label: str, show: Callable[[], object], expanded: bool = False, key: str = "") -> None:
    expander = st.expander(label, expanded, key=key or label, on_change="rerun")
    if expander.open:
        with expander:
            show()
