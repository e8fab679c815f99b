"""The decision curve and the expected-cost curve, for print."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from gravida.reporting.style import GUIDE, blank_figure, plain
from gravida.reporting.threshold.curves import (
    EXPECTED_COST,
    NET_BENEFIT,
    THRESHOLD_TITLE,
    CurveKind,
    curves,
    plot,
    reach_of,
)
from gravida.reporting.wording import figure, percent
from gravida.validation.screeners import Screener

TABLE_STEPS = np.array([0.05, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8])


def decision_table(screeners: Sequence[Screener]) -> pd.DataFrame:
    """Net benefit per 1,000 women: a row for each way of flagging, and a column for each threshold."""
    thresholds = (reach_of(screeners) * TABLE_STEPS).round(6)
    rows = [
        [curve.label, *(figure(value, 1) for value in curve.values)]
        for curve in curves(NET_BENEFIT, screeners, thresholds)
    ]
    return pd.DataFrame(rows, columns=["Net benefit per 1,000, at", *(f"{100 * t:g}%" for t in thresholds)])


def _figure(
    measure: CurveKind, screeners: Sequence[Screener], threshold: float | None, simulated: bool
) -> go.Figure:
    drawn = plot(measure, screeners, threshold or 0.0)
    chart = blank_figure(THRESHOLD_TITLE, measure.title, simulated=simulated)
    for curve in drawn.curves:
        chart.add_scatter(
            x=100 * drawn.thresholds, y=curve.values, name=plain(curve.label), mode="lines", line=curve.stroke
        )
    if threshold:
        chart.add_vline(
            100 * threshold, line=GUIDE, annotation={"text": f"Threshold {percent(threshold)}"}, opacity=1
        )
    chart.update_xaxes(range=[0, 100 * drawn.reach], ticksuffix="%")
    return chart.update_yaxes(range=[drawn.low, drawn.high], hoverformat=".1f")


decision_figure = partial(_figure, NET_BENEFIT)
cost_figure = partial(_figure, EXPECTED_COST)
