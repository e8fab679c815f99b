"""The little that pages ask of the browser's window."""

from importlib.resources import files

import streamlit as st

from gravida_dashboard.assets import asset

STEPS = [step / 400 for step in range(401)]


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


def rehearse_models() -> None:
    """The browser is slow over the first chart and controls that it draws, so it draws some now, unseen."""
    from gravida.reporting.style import PLOT_CONFIG, blank_figure, line

    plot = blank_figure("x", "y").update_xaxes(tickformat=".0%").update_layout(legend_borderwidth=1)
    for place in range(3):
        plot.add_scatter(x=STEPS, y=STEPS, mode="lines", line=line(place), hovertemplate="%{x}")
    with st.container(key="rehearsal"):
        st.plotly_chart(plot, config=PLOT_CONFIG)
        st.segmented_control("Rehearsal", ["Rehearsal"])
        st.toggle("Rehearsal")


def mend_controls() -> None:
    _run(asset("scripts/controls.js"))


def _run(script: str) -> None:
    st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)
