"""What a model has learned, and how steadily."""

import math
from collections.abc import Sequence
from textwrap import shorten

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from gravida.cohorts.cohort import Cohort
from gravida.metrics.estimate import Estimate
from gravida.models.effects import Effect
from gravida.models.odds_ratios import OddsRatios
from gravida.reporting.cohort_tables import level_titles, titles, titles_by_name
from gravida.reporting.models.odds_ratio_table import comparisons, step_of
from gravida.reporting.style import GUIDE, blank_figure, line, plain, spare_places
from gravida.validation.optimism import Optimism

FOREST = "The unpenalised odds ratios that can be estimated, with 95% intervals, on a logarithmic scale."
EFFECTS = (
    "Each panel shows the women's mean risk if all had that value, and were otherwise as they are (partial "
    "dependence). A curve covers the middle 96% of values. It describes the model, and shows no cause."
)
IMPORTANCE = (
    "How far the AUROC of held-out women falls when one predictor is shuffled, with 95% intervals. "
    "Predictors that stand in for one another each look less important, and none is shown to be a cause."
)
ACROSS, PANELS = 3, 12
MOST_POINTS = 1500
COLOUR = line(next(spare_places()))["color"]


def forest_figure(found: OddsRatios, cohort: Cohort) -> go.Figure:
    rows = [
        (f"{title}, {compared}", term.per(step_of(term, cohort)))
        for term, (title, compared) in zip(found.terms, comparisons(found, cohort), strict=True)
        if not term.obstacle
    ]
    plot = _dots(rows, "Adjusted odds ratio (unpenalised)", 1, cohort.simulated)
    ends = np.clip([[1 / 1.3, 1.3], *([ratio.low, ratio.high] for _, ratio in rows)], 1e-3, 1e3)
    low, high = np.log10(ends.min()) - 0.04, np.log10(ends.max()) + 0.04
    steps = (1,) if high - low > 3 else (1, 2, 5) if high - low > 0.9 else (1, 1.2, 1.5, 2, 3, 4, 5, 6, 8)
    ticks = [
        tick for power in range(-3, 4) for s in steps if low <= math.log10(tick := s * 10.0**power) <= high
    ]
    return plot.update_xaxes(
        type="log", range=[low, high], tickvals=ticks, ticktext=[f"{t:g}" for t in ticks]
    )


def importance_figure(falls: pd.DataFrame, cohort: Cohort) -> go.Figure:
    """`falls` are from `held_out_importance`."""
    named = titles_by_name(cohort)
    rows = [(named[name], Estimate(*fall)) for name, *fall in falls.itertuples()]
    return _dots(rows, "Fall in AUROC when shuffled", 0, cohort.simulated)


def _dots(rows: Sequence[tuple[str, Estimate]], title: str, null: float, simulated: bool) -> go.Figure:
    plot = blank_figure(title, "", simulated=simulated, height=min(80 + 28 * len(rows), 920))
    value, low, high = np.reshape([[e.value, e.low, e.high] for _, e in rows], (-1, 3)).T
    plot.add_scatter(
        x=value,
        y=[plain(label) for label, _ in rows],
        customdata=np.column_stack([low, high]),
        mode="markers",
        marker={"color": COLOUR, "symbol": "square", "size": 9},
        error_x={"array": high - value, "arrayminus": value - low, "thickness": 1.4, "width": 0},
        hovertemplate="%{x:.3~f} (%{customdata[0]:.3~f} to %{customdata[1]:.3~f})<extra></extra>",
        showlegend=False,
    )
    plot.add_shape(type="line", x0=null, x1=null, y0=0, y1=1, yref="y domain", line=GUIDE)
    return plot.update_yaxes(type="category", autorange="reversed")


def effect_figures(found: Sequence[Effect], cohort: Cohort) -> list[go.Figure]:
    """Up to twelve predictors in each, all on one scale of risk."""
    top = max((float(effect.risk.max()) for effect in found), default=1)
    return [
        effect_figure(found[start : start + PANELS], cohort, top) for start in range(0, len(found), PANELS)
    ]


def effect_figure(found: Sequence[Effect], cohort: Cohort, highest: float = 0.0) -> go.Figure:
    top = 1.1 * max(highest, *(float(effect.risk.max()) for effect in found))
    named, levels, across = titles(cohort), level_titles(cohort), min(ACROSS, len(found))
    rows = math.ceil(len(found) / across)
    plot = blank_figure("", "", simulated=cohort.simulated, height=40 + 200 * rows)
    plot.set_subplots(rows, across, horizontal_spacing=0.1, vertical_spacing=0.4 / rows)
    plot.update_xaxes(visible=False).update_yaxes(visible=False)
    for place, effect in enumerate(found):
        variable, at = effect.variable, {"row": place // across + 1, "col": place % across + 1}
        shown = [
            plain(levels[variable][v] if isinstance(v, str) else variable.written(v)) for v in effect.values
        ]
        title, risk = (
            plain(shorten(named[variable], 55, placeholder="…") or named[variable]),
            effect.risk.round(6),
        )
        look = {
            "marker": {"color": COLOUR, "size": 9},
            "line": {"color": COLOUR, "width": 2.2},
            "name": title,
        }
        percent, plainly = (
            {"tickformat": "~%", "range": [0, top]},
            {"visible": True, "zeroline": False, "automargin": True},
        )
        if variable.kind == "category":
            # Names read better down the side than along the foot.
            plot.add_scatter(x=risk, y=shown, mode="markers", **look, **at)
            plot.update_xaxes(title=f"Risk, by {title}", **percent, **plainly, **at)
            plot.update_yaxes(type="category", autorange="reversed", **plainly, **at)
        else:
            is_number = variable.kind == "number"
            plot.add_scatter(
                x=effect.values if is_number else shown,
                y=risk,
                mode="lines" if is_number else "markers",
                **look,
                **at,
            )
            plot.update_xaxes(title=title, type="linear" if is_number else "category", **plainly, **at)
            plot.update_yaxes(title="Risk", **percent, **plainly, **at)
    return plot.update_layout(showlegend=False)


def instability_figure(optimism: Optimism, simulated: bool) -> go.Figure:
    plot = blank_figure("Risk from the final model", "Risk from a bootstrap fit", simulated=simulated)
    own, risks, rng = optimism.own_risk, optimism.risks, np.random.default_rng(0)
    fits, women = (rng.integers(size, size=MOST_POINTS) for size in risks.shape)
    faint = {"color": COLOUR, "size": 4, "opacity": 0.25}
    plot.add_scatter(
        x=own[women].round(5), y=risks[fits, women].round(5), mode="markers", marker=faint, showlegend=False
    )
    groups = np.array_split(np.argsort(own, kind="stable"), int(np.clip(len(own) // 25, 1, 30)))
    middles = np.array([own[group].mean() for group in groups])
    moves = np.array([np.quantile(risks[:, group] - own[group], [0.025, 0.975]) for group in groups])
    for side, limit in enumerate((middles + moves.T).clip(0, 1)):
        look = {
            "mode": "lines",
            "line": {"color": COLOUR, "dash": "dash", "width": 1.6},
            "showlegend": bool(side),
        }
        plot.add_scatter(x=middles.round(5), y=limit.round(5), name="95% range of the fits", **look)
    reach = min(1.15 * float(np.quantile(own, 0.995)), 1)
    plot.add_scatter(x=[0, 1], y=[0, 1], mode="lines", line=GUIDE, showlegend=False, hoverinfo="skip")
    plot.update_xaxes(range=[0, reach], tickformat="~%")
    return plot.update_yaxes(
        range=[0, min(max(reach, 1.15 * float((middles + moves[:, 1]).max())), 1)], tickformat="~%"
    )
