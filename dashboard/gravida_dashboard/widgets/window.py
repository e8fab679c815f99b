"""The little that pages ask of the browser's window."""

from importlib.resources import files

import streamlit as st

from gravida_dashboard.assets import asset


def scroll_to_top(occasion: object = "") -> None:
    """Once, and again only for another occasion."""
    _run(f"document.querySelector('[data-testid=stMain]').scrollTo(0, 0) /* {occasion} */")


def load_charts() -> None:
    """The browser takes seconds to load Plotly, which it can do while she reads or waits."""
    # By Streamlit's own script, since an unseen chart would make this server load pandas.
    scripts = files("streamlit").joinpath("static/static/js").iterdir()
    name = next(script.name for script in scripts if script.name.startswith("PlotlyChart."))
    with st.container(key="unseen"):
        _run(f"({asset('scripts/load_charts.js')})('./static/js/{name}')")


def mend_controls() -> None:
    _run(asset("scripts/controls.js"))


def _run(script: str) -> None:
    st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)
