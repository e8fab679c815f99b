"""Figures, tables and findings, drawn one way on every page."""

from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from gravida.cohorts.findings import Finding
from gravida.reading.csv_export import to_csv
from gravida.reporting.style import PLOT_CONFIG
from gravida.reporting.templates import table_html
from gravida_dashboard.assets import asset
from gravida_dashboard.widgets.text import plain

MOST_HTML_ROWS = 70


def show_figure(figure: go.Figure, description: str) -> None:
    """The description is for screen readers."""
    st.plotly_chart(figure, config=PLOT_CONFIG, alt=description, key=description)


def show_picture(markup: str) -> None:
    """One that is plain HTML. It needs no script, and follows the theme and the screen's width."""
    st.html(f"<style>{asset('styles/pictures.css')}</style>")
    st.html(markup)


def show_table(table: pd.DataFrame) -> None:
    """As HTML, which wraps, prints and can be read aloud, unless it is long. Its text stays text."""
    if len(table) > MOST_HTML_ROWS:
        st.dataframe(table, hide_index=True)
        return
    st.html(f'<div class="results" tabindex="0">{table_html(table)}</div>')


def offer_csv(label: str, table: pd.DataFrame, name: str, simulated: bool = False) -> None:
    def content() -> bytes:
        # With the byte-order mark, Excel reads the file as UTF-8.
        return to_csv(table.assign(Simulated="yes") if simulated else table).encode("utf-8-sig")

    st.download_button(
        label, content, f"{name}.csv", "text/csv", on_click="ignore", icon=":material/download:"
    )


def show_findings(findings: Sequence[Finding]) -> None:
    if findings:
        with st.container(border=True):
            points = "\n".join(f"- {plain(f.message)} {plain(f.remedy)}" for f in findings)
            st.markdown(f"**Before you rely on this**\n\n{points}")
