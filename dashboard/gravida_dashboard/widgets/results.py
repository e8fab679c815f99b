"""Figures, tables and findings, drawn one way on every page."""

from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from gravida.cohorts.findings import Finding
from gravida.reporting.style import PLOT_CONFIG
from gravida_dashboard.widgets.text import plain


def show_figure(figure: go.Figure, description: str) -> None:
    """The description is for screen readers."""
    st.plotly_chart(figure, config=PLOT_CONFIG, alt=description, key=description)


def show_table(table: pd.DataFrame) -> None:
    """A short table, as HTML: it wraps, prints and can be read aloud, and pandas escapes its text."""
    st.html(f'<div class="results" tabindex="0">{table.to_html(index=False, border=0, na_rep="")}</div>')


def show_findings(findings: Sequence[Finding]) -> None:
    if findings:
        with st.container(border=True):
            points = "\n".join(f"- {plain(f.message)} {plain(f.remedy)}" for f in findings)
            st.markdown(f"**Before you rely on this**\n\n{points}")
