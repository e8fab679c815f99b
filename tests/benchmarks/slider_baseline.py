"""The Threshold page's figures behind `st.slider`, at its quickest: precomputed, and in a fragment."""

import plotly.graph_objects as go
import streamlit as st

from gravida.cohorts.examples import EXAMPLES
from gravida.reporting.threshold.lookup import Exploration
from gravida.validation.analysis import validate
from gravida.validation.screeners import model_screener

SHOWN = ("risk", "cost-ratio", "tp", "fp", "fn", "tn", "sensitivity", "specificity", "ppv", "net-benefit")


def prepare():
    analysis = validate(EXAMPLES["opt-trial"].cohort())
    best = model_screener(analysis[analysis.ranking[0]])
    return Exploration([best]).lookup, best.held_out.curve.counts


def explore(lookup, curve):
    row = st.slider("Cost ratio", 0, lookup.rows.stops[-1])
    st.text(" | ".join(f"{name} {lookup.rows.texts[name][row]}" for name in SHOWN))
    point = lookup.rows.markers["roc"]
    line = go.Scatter(x=curve.false_positive_rate, y=curve.sensitivity)
    marker = go.Scatter(x=[point.x[row] / 100], y=[1 - point.y[row] / 100])
    st.plotly_chart(go.Figure([line, marker], {"title": f"Stop {row}"}), key="roc")


if __name__ == "__main__":
    st.title("Baseline")
    st.fragment(explore)(*st.cache_resource(prepare)())
