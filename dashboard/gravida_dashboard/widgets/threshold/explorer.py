"""A slider with its 2x2 table and chart, which moves in the browser."""

from collections.abc import Callable

import streamlit as st

from gravida_dashboard.assets import asset


def explorer(name: str) -> Callable[..., object]:
    """The component whose markup is in `scripts/NAME.html`."""
    parts = {part: asset(f"scripts/{part}.html") for part in ("confusion", "chart")}
    return st.components.v2.component(
        f"{name}_explorer",
        html=asset(f"scripts/{name}.html").format(**parts),
        css=asset("styles/threshold.css"),
        js=asset("scripts/threshold.js"),
    )
