"""Models side by side."""


import pandas as pd
import plotly.graph_objects as go

from gravida.models.selection import Selection
from gravida.reporting.style import GUIDE, blank_figure, line
from gravida.reporting.wording import figure, with_interval
from gravida.validation.analysis import Analysis


def roc_figure(analysis: Analysis) -> go.Figure:
    plot = blank_figure(
        "Unaffected women flagged (false-positive rate)",
        "Affected women flagged (sensitivity)",
        simulated=analysis.cohort.simulated,
    )
    plot.add_scatter(x=[0, 1], y=[0, 1], mode="lines", line=GUIDE, showlegend=False, hoverinfo="skip")
    for position, validated in enumerate(analysis.models.values()):
        curve = validated.held_out.curve
        plot.add_scatter(
            x=curve.counts.false_positive_rate,
            y=curve.counts.sensitivity,
            customdata=curve.thresholds,
            name=validated.model.recipe.label,
            mode="lines",
            line=line(position),
            hovertemplate="From a risk of %{customdata:.1%}: finds %{y:.0%}, false positives %{x:.0%}",
        )
    axis = {"range": [-0.01, 1.01], "tickformat": ".0%"}
    return plot.update_xaxes(axis).update_yaxes(axis)


def model_table(analysis: Analysis) -> pd.DataFrame:
    """A row a model, the best first."""
    rows = []
    for kind in analysis.ranking:
        held_out, gap = analysis[kind].held_out, analysis.behind_best.get(kind)
        rows.append(
            {
                "Model": analysis[kind].model.recipe.label,
                "AUROC (95% interval)": with_interval(held_out.auroc),
                "Behind the best by": with_interval(gap) if gap else "",
                "Observed / expected": figure(held_out.calibration.observed_expected),
                "Calibration slope": figure(held_out.calibration.slope),
                "Brier score": figure(held_out.calibration.brier, 4),
            }
        )
    return pd.DataFrame(rows)


def settings_table(analysis: Analysis) -> pd.DataFrame:
    """What tuning chose for each final model."""
    rows = []
    for validated in analysis.models.values():
        tuned = validated.model.recipe.tuned or {}
        chosen = ", ".join(f"{name} {'all' if value is None else value}" for name, value in tuned.items())
        rows.append({"Model": validated.model.recipe.label, "Tuned settings": chosen.replace("_", " ")})
    return pd.DataFrame(rows)


def rank_table(selection: Selection) -> pd.DataFrame:
    ranks = selection.ranks.round(1).map("{:g}".format)
    kept = ["yes" if name in selection.kept else "no" for name in ranks.index]
    return ranks.assign(Kept=kept).reset_index(names="Variable")


def elimination_figure(selection: Selection, simulated: bool) -> go.Figure:
    plot = blank_figure("Variables kept", "AUROC of the patient network", simulated=simulated, height=320)
    plot.add_scatter(x=selection.curve.index, y=selection.curve, mode="lines+markers", line=line(0))
    return plot.add_vline(len(selection.kept), line=GUIDE)
