"""Models and comparators on the same axes. Curves lie on fixed grids, so no point is one woman's."""

from collections.abc import Sequence
from html import unescape

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from gravida.arrays import Floats
from gravida.cohorts.cohort import Cohort
from gravida.metrics.calibration_curve import calibration_curve
from gravida.metrics.calibration_groups import calibration_groups
from gravida.metrics.confusion import Confusion
from gravida.models.selection import Selection
from gravida.reporting.cohort_tables import titles_by_name
from gravida.reporting.style import (
    AFFECTED,
    GUIDE,
    SHAPES,
    UNAFFECTED,
    blank_figure,
    line,
    placed,
    plain,
)
from gravida.reporting.wording import describe_tuned
from gravida.validation.analysis import Analysis
from gravida.validation.own_point import own_point, rule_counts
from gravida.validation.screeners import Screener

SENSITIVITY = "Affected women flagged (sensitivity)"
GRID = np.linspace(0, 1, 401)
SHARE_AXIS = {"range": [-0.01, 1.01], "tickformat": ".0%"}
BIN_WIDTHS = np.outer([1e-5, 1e-4, 1e-3, 1e-2], [1, 2, 5]).ravel()
MOST_BINS = 25
MOST_IN_CORNER = 5


def roc_figure(screeners: Sequence[Screener], simulated: bool) -> go.Figure:
    plot = blank_figure("Unaffected women flagged (false-positive rate)", SENSITIVITY, simulated=simulated)
    _guide(plot, [0, 1], [0, 1])
    for position, screener in placed(screeners):
        if screener.scale == "rule":
            own = own_point(screener.held_out)
            x, y = np.array([[own.false_positive_rate], [own.sensitivity.value]])
        else:
            x, y = np.append(0, GRID), np.append(0, screener.held_out.sensitivity_at(GRID))
        _draw(plot, position, screener, x, y, "Finds %{y:.0%}, with %{x:.1%} false positives")
    if len(screeners) <= MOST_IN_CORNER:
        corner = {"x": 1, "xanchor": "right", "y": 0.03, "bgcolor": "rgba(0,0,0,0)"}
        # Unframed, a guideline's key would pass for a second point.
        corner |= {"bordercolor": GUIDE["color"], "borderwidth": 1}
        plot.update_layout(legend={"orientation": "v", "tracegroupgap": 0, **corner}, margin_t=8)
    return plot.update_xaxes(SHARE_AXIS).update_yaxes(SHARE_AXIS)


def precision_recall_figure(screeners: Sequence[Screener], simulated: bool) -> go.Figure:
    """The dotted line is what flagging at random gives."""
    plot = blank_figure(SENSITIVITY, "Flagged women affected (precision)", simulated=simulated)
    _guide(plot, [0, 1], [_prevalence(screeners[0])] * 2)
    for position, screener in placed(screeners):
        if screener.scale == "rule":
            counts = rule_counts(screener.held_out)
            found, false = np.array([[counts.sensitivity], [counts.false_positive_rate]])
        else:
            # Precision is not linear between two thresholds, but the false-positive rate is.
            curve, found = screener.held_out.curve.counts, GRID[4::4]
            false = np.interp(-found, -curve.sensitivity, curve.false_positive_rate)
        precision = Confusion(found, false, 1 - found, 1 - false).at_prevalence(_prevalence(screener)).ppv
        _draw(
            plot,
            position,
            screener,
            found,
            precision,
            "Finds %{x:.0%}; %{y:.1%} of those flagged are affected",
        )
    return plot.update_xaxes(SHARE_AXIS).update_yaxes(rangemode="tozero", tickformat="~%")


def calibration_figure(screeners: Sequence[Screener], simulated: bool) -> go.Figure:
    """Of those that give risks, each with its 95% band. On the dotted line, risks are true to their word."""
    plot = blank_figure("Predicted risk", "Observed share affected", simulated=simulated)
    _guide(plot, [0, 1], [0, 1])
    widest, highest = 0.0, 0.0
    for position, screener in placed(screeners):
        held_out = screener.held_out
        if screener.scale != "risk":
            continue
        curve = calibration_curve(held_out.outcome, held_out.risk, held_out.prevalence, held_out.mothers)
        if curve is None:
            continue
        red, green, blue = hex_to_rgb(line(position)["color"])
        band = {"mode": "lines", "line_width": 0, "showlegend": False, "hoverinfo": "skip"}
        for edge, y, fill in (("lower", curve.low, None), ("upper", curve.high, "tonexty")):
            plot.add_scatter(
                x=curve.predicted.round(6),
                y=y.round(6),
                name=plain(f"{screener.label}, {edge} 95% limit"),
                legendgroup=str(position),
                fill=fill,
                fillcolor=f"rgba({red},{green},{blue},0.14)",
                **band,
            )
        _draw(
            plot,
            position,
            screener,
            curve.predicted,
            curve.observed,
            "Predicted %{x:.1%}, observed %{y:.1%}",
        )
        widest, highest = max(widest, curve.predicted[-1]), max(highest, curve.observed.max())
    if not widest:
        plot.add_annotation(text="No curve can be drawn from these scores", x=0.5, y=0.8, showarrow=False)
    plot.update_xaxes(range=[0, min(1.03 * widest, 1) or 1], tickformat="~%")
    return plot.update_yaxes(range=[0, min(1.25 * max(widest, highest), 1) or 1], tickformat="~%")


def calibration_detail(screener: Screener, simulated: bool) -> go.Figure:
    """One screener's curve, its women in groups with their 95% intervals, and beneath, where risks lie."""
    plot, held_out = calibration_figure([screener], simulated), screener.held_out
    if screener.scale != "risk":
        return plot
    groups = calibration_groups(held_out.outcome, held_out.risk, held_out.prevalence, held_out.mothers)
    colour, breaks = line(placed([screener])[0][0])["color"], np.full(len(groups.predicted), np.nan)
    plot.add_scatter(
        x=groups.predicted.repeat(3).round(6),
        y=np.column_stack([groups.low, groups.high, breaks]).ravel().round(6),
        mode="lines",
        line={"color": colour, "width": 1},
        showlegend=False,
        hoverinfo="skip",
    )
    plot.add_scatter(
        x=groups.predicted.round(6),
        y=groups.observed.round(6),
        name="Women grouped by risk",
        mode="markers",
        marker={"color": colour, "size": 8, "symbol": "circle"},
        hovertemplate="Predicted %{x:.1%}, observed %{y:.1%}",
    )
    edges = _bin_edges(max(np.quantile(held_out.risk, 0.99), groups.predicted.max()), 2 * MOST_BINS)
    for bar in _risk_bars(screener, edges):
        plot.add_trace(bar.update(xaxis="x2", yaxis="y2", meta=None))
    across = {"range": [0, edges[-1]], "tickformat": "~%", "zeroline": False}
    top = min(1.08 * max(edges[-1], groups.high.max()), 1.02)
    return plot.update_layout(
        height=440,
        legend_traceorder="normal",
        xaxis={**across, "title": "", "showticklabels": False},
        yaxis={"domain": [0.27, 1], "range": [0, top]},
        xaxis2={**across, "title": "Predicted risk", "anchor": "y2", "matches": "x"},
        yaxis2={"domain": [0, 0.2], "title": "Share of group", "tickformat": ".0%", "nticks": 3},
    )


def risk_distribution_figure(screeners: Sequence[Screener], simulated: bool) -> go.Figure:
    """A panel for each that gives risks. The last bar holds all higher risks too."""
    risks = [screener for screener in screeners if screener.scale == "risk"]
    plot = blank_figure("", "", simulated=simulated, height=max(400, 70 + 120 * len(risks)))
    if not risks:
        return plot
    plot.update_annotations(y=1, yanchor="top", yshift=-26)
    plot.set_subplots(len(risks), 1, shared_xaxes=True, vertical_spacing=0.2 / len(risks))
    edges = _bin_edges(max(np.quantile(screener.held_out.risk, 0.99) for screener in risks), MOST_BINS)
    for row, screener in enumerate(risks, 1):
        for bar in _risk_bars(screener, edges):
            plot.add_trace(bar.update(showlegend=row == 1), row=row, col=1)
        above = {
            "xref": "x domain",
            "yref": "y domain",
            "x": 0.5,
            "y": 1,
            "yanchor": "top",
            "showarrow": False,
        }
        plot.add_annotation(text=plain(screener.label), row=row, col=1, **above)
    plot.update_xaxes(tickformat="~%").update_yaxes(tickformat=".0%", title="Share of group")
    return plot.update_xaxes(title="Predicted risk", row=len(risks), col=1)


def _bin_edges(top: float, most_bins: int) -> Floats:
    width = BIN_WIDTHS[top <= most_bins * BIN_WIDTHS][0]
    return width * np.arange(max(np.ceil(top / width), 1) + 1)


def _risk_bars(screener: Screener, edges: Floats) -> list[go.Bar]:
    bars = []
    for outcome, name, colour, shape in ((0, "Unaffected", UNAFFECTED, ""), (1, "Affected", AFFECTED, "/")):
        risk = screener.held_out.risk[:, screener.held_out.outcome == outcome]
        bars.append(
            go.Bar(
                x=((edges[:-1] + edges[1:]) / 2).round(6),
                y=(np.histogram(risk, np.append(edges[:-1], np.inf))[0] / risk.size).round(4),
                name=name,
                meta=plain(screener.label),
                legendgroup=name,
                marker={"color": colour, "pattern": {"shape": shape, "solidity": 0.8, "size": 4}},
                hovertemplate="%{y:.0%} have a risk near %{x:.2~%}",
            )
        )
    return bars


def _guide(plot: go.Figure, x: Sequence[float], y: Sequence[float]) -> None:
    plot.add_scatter(x=x, y=y, mode="lines", line=GUIDE, showlegend=False, hoverinfo="skip")


def _draw(plot: go.Figure, position: int, screener: Screener, x: Floats, y: Floats, hover: str) -> None:
    """A screener keeps its colour and dash from one figure to the next."""
    plot.add_scatter(
        x=x.round(6),
        y=y.round(6),
        name=plain(screener.label),
        legendgroup=str(position),
        showlegend=True,
        mode="markers" if screener.scale == "rule" else "lines",
        line=line(position),
        marker={"color": line(position)["color"], "size": 12, "symbol": SHAPES[position % len(SHAPES)]},
        hovertemplate=hover,
    )


def _prevalence(screener: Screener) -> float:
    return screener.held_out.prevalence or float(screener.held_out.outcome.mean())


def settings_table(analysis: Analysis) -> pd.DataFrame:
    """What tuning chose for each final model."""
    recipes = [validated.model.recipe for validated in analysis.models.values()]
    return pd.DataFrame(
        {"Model": recipe.label, "Tuned settings": describe_tuned(recipe)} for recipe in recipes
    )


def rank_table(selection: Selection, candidates: Cohort) -> pd.DataFrame:
    ranks = selection.ranks.round(1).map("{:g}".format)
    kept = ["yes" if name in selection.kept else "no" for name in ranks.index]
    return ranks.assign(Kept=kept).rename(titles_by_name(candidates)).reset_index(names="Variable")


def elimination_figure(selection: Selection, simulated: bool) -> go.Figure:
    plot = blank_figure("Variables kept", "AUROC of the patient network", simulated=simulated, height=320)
    plot.add_scatter(x=selection.curve.index, y=selection.curve, mode="lines+markers", line=line(0))
    return plot.add_vline(len(selection.kept), line=GUIDE)


def drawn_table(plot: go.Figure) -> pd.DataFrame:
    """The numbers that a figure of this module draws, as shares from 0 to 1."""
    x_title = [axis.title.text for axis in plot.select_xaxes()][-1]
    y_title = " or ".join(dict.fromkeys(axis.title.text for axis in plot.select_yaxes()))
    return pd.DataFrame(
        [
            [unescape(", ".join(filter(None, (trace.meta, trace.name)))), x, y]
            for trace in plot.data
            if trace.name
            for x, y in zip(trace.x, trace.y, strict=True)
        ],
        columns=["Series", x_title, y_title],
    )
