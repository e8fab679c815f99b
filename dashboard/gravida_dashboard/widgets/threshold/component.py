"""Putting a slider's markup, styles and scripts together. Start uses it, so it imports nothing heavy."""

from collections.abc import Callable

import streamlit as st

from gravida_dashboard.assets import asset


def component(markup: str, style: str, script: str) -> Callable[..., object]:
    """Each names a file in `assets`, which adds to what every slider shares."""
    parts = {part: asset(f"scripts/{part}.html") for part in ("risks", "confusion", "chart")}
    return st.components.v2.component(
        f"{markup}_explorer",
        html=asset(f"scripts/{markup}.html").format(**parts),
        css=asset("styles/risks.css") + asset(f"styles/{style}.css"),
        js=asset("scripts/drawing.js") + asset(f"scripts/{script}.js"),
    )
