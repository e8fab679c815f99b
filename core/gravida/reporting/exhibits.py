"""A study's tables and figures."""

from collections.abc import Iterable, Mapping
from math import isnan

import pandas as pd
import plotly.graph_objects as go

from gravida.cohorts.findings import repeat_findings
from gravida.metrics.estimate import Estimate
from gravida.models.catalogue import CATALOGUE
from gravida.reporting.interval_plot import Row, interval_plot
from gravida.reporting.style import GUIDE, NAMED, SHAPES, blank_figure, line, places, plain, spare_places
from gravida.reporting.wording import UNDEFINED, figure, limits
from gravida.studies.hypertension.exhibits import ACOG
from gravida.studies.measures import COUNTS, count_words, headers
from gravida.studies.runner import StudyRun
from gravida.studies.study import Chart, Exhibit, Measures, Study
from gravida.validation.comparators import PUBLISHED

PLACE_BY_LABEL = {
    CATALOGUE[name].label if name in CATALOGUE else PUBLISHED[name]: place for place, name in enumerate(NAMED)
} | {ACOG: NAMED.index("acog")}
LABELS = {
    "training_auroc": "AUROC in training",
    "auroc_low": "AUROC, lower 95% limit",
    "auroc_high": "AUROC, upper 95% limit",
    "cv_accuracy": "Cross-validated accuracy",
    "cv_accuracy_sd": "Cross-validated accuracy, SD over folds",
    "precision": "Precision",
    "recall": "Recall",
}
MOST_MARKERS = 40


def exhibit_figure(exhibit: Exhibit, simulated: bool) -> go.Figure:
    chart, table = exhibit.chart, exhibit.table
    assert chart is not None
    groups = list(table.groupby(chart.by, sort=False)) if chart.by else [("", table)]
    if chart.kind == "dot":
        plot = blank_figure(chart.y, "", simulated=simulated, height=min(170 + 18 * len(table), 900))
        plot.update_yaxes(type="category", autorange="reversed").update_xaxes(showgrid=True)
        # Grouped dots would otherwise start at zero, as bars do.
        ends = table[[chart.y, *(chart.between or ())]].stack().astype(float)
        margin = 0.05 * (ends.max() - ends.min()) or 0.01
        plot.update_xaxes(range=[ends.min() - margin, ends.max() + margin])
        plot.update_layout(scattermode="group", scattergap=0.4)
    else:
        title = f"{chart.y}, and {chart.beside.lower()} (thin)" if chart.beside else chart.y
        plot = blank_figure(chart.x, title, simulated=simulated)
        if chart.log_x:
            plot.update_xaxes(type="log", tickvals=table[chart.x].unique(), tickformat=",~g")
    for position, (name, rows) in zip(_places(name for name, _ in groups), groups, strict=True):
        group = str(position)
        plot.add_trace(_trace(chart, rows, position).update(name=plain(str(name)), legendgroup=group))
        if chart.beside:
            thin = _trace(Chart("line", chart.x, chart.beside), rows, position).update(name=chart.beside)
            plot.add_trace(thin.update(mode="lines", line_width=1, legendgroup=group, showlegend=False))
    return plot.update_layout(showlegend=chart.by is not None)


def _places(labels: Iterable[object]) -> list[int]:
    """A model keeps its own, in whichever study it appears."""
    own = [PLACE_BY_LABEL.get(str(label)) for label in labels]
    spare = spare_places([place for place in own if place is not None])
    return [next(spare) if place is None else place for place in own]


def _trace(chart: Chart, rows: pd.DataFrame, position: int) -> go.Scatter:
    values, whiskers = rows[chart.y], None
    if chart.between:
        low, high = chart.between
        whiskers = {"array": rows[high] - values, "arrayminus": values - rows[low], "thickness": 1}
        whiskers["color"] = GUIDE["color"]
    if chart.kind == "dot":
        marker = {"color": line(position)["color"], "symbol": SHAPES[position % len(SHAPES)], "size": 10}
        if not chart.by and rows[chart.x].isin(PLACE_BY_LABEL).all():
            marker["color"] = [line(place)["color"] for place in _places(rows[chart.x])]
        names = [plain(str(name)) for name in rows[chart.x]]
        return go.Scatter(y=names, x=values, orientation="h", mode="markers", error_x=whiskers, marker=marker)
    mode = "lines+markers" if len(rows) <= MOST_MARKERS else "lines"
    return go.Scatter(x=rows[chart.x], y=values, error_y=whiskers, mode=mode, line=line(position))


def in_words(table: pd.DataFrame) -> pd.DataFrame:
    """Numbers as text, with the same decimals down a column."""

    def column_text(column: pd.Series) -> pd.Series:
        if pd.api.types.is_bool_dtype(column):
            return column.map({True: "yes", False: "no"})
        if not pd.api.types.is_numeric_dtype(column):
            return column.fillna(UNDEFINED)
        known = column.dropna()
        exact = (places for places in range(3) if ((known.round(places) - known).abs() < 1e-9).all())
        decimals = next(exact, 4 if known.abs().max() < 0.05 else 3)
        return column.astype(float).map(lambda value: figure(value, decimals))

    return table.apply(column_text)


def beside_published(run: StudyRun) -> pd.DataFrame:
    """Each figure that the paper gives, beside ours."""
    ours: Measures = run.results.models
    heading = "Ours, on simulated women" if run.cohort.simulated else "Ours, on this cohort"
    return pd.DataFrame(
        {
            "Model": CATALOGUE[kind].label,
            "Measure": measure_label(measure),
            heading: ours.get(kind, {}).get(measure, float("nan")),
            "Its 95% interval": _interval(ours.get(kind, {}), measure),
            "Counted from": _counted(ours.get(kind, {}), measure),
            "Published, on the paper's cohort": value,
        }
        for kind, measures in run.study.published.items()
        for measure, value in measures.items()
    )


def published_plot(run: StudyRun) -> str:
    """The study's main measures, with the paper's marked on the same scale."""
    study, nan = run.study, float("nan")
    place_of = dict(zip(run.results.models, places([*run.results.models]), strict=True))
    groups = {
        measure_label(measure): [
            Row(CATALOGUE[kind].label, _estimate(ours, measure), place_of[kind], published)
            for kind, ours in run.results.models.items()
            if not isnan(published := study.published.get(kind, {}).get(measure, nan))
            or measure == study.compared[0]
        ]
        for measure in study.compared
    }
    return interval_plot(groups, "Simulated" if run.cohort.simulated else "Your cohort")


def _estimate(ours: Mapping[str, float], measure: str) -> Estimate:
    name = "sensitivity" if measure == "recall" else measure
    return Estimate(*(ours.get(key, float("nan")) for key in (measure, f"{name}_low", f"{name}_high")))


def _interval(ours: Mapping[str, float], measure: str) -> str:
    found = _estimate(ours, measure)
    return UNDEFINED if isnan(found.low) else limits(found, lambda limit: figure(limit, 3))


def _counted(ours: Mapping[str, float], measure: str) -> str:
    """Flagging nobody gives a perfect false-positive rate, which must not pass for a match."""
    if not ours.keys() >= {*COUNTS}:
        return UNDEFINED
    affected, found, unaffected, false_alarms = (count_words(ours[name]) for name in COUNTS)
    if measure in ("sensitivity", "recall"):
        return f"{found} of {affected} affected found"
    if measure in ("specificity", "false_positive_rate"):
        nobody = "" if ours["found"] or ours["false_alarms"] else "; nobody was flagged"
        return f"{false_alarms} of {unaffected} unaffected flagged{nobody}"
    if measure.startswith(("cv_", "training_")):
        return UNDEFINED
    return f"{affected} affected, {unaffected} unaffected"


def measure_label(key: str) -> str:
    return LABELS.get(key) or headers(key)[key]


def describe_full_size(study: Study, repeats: int, full: bool = False) -> str:
    """What the full size has that such a run lacks."""
    more = [f"{study.full_repeats:,} {study.repeats_of}"] if repeats < study.full_repeats else []
    more += [study.also_at_full_size] if study.also_at_full_size and not full else []
    return f"Full size has {', and '.join(more)}." if more else "That is the full size."


def describe_run(run: StudyRun) -> str:
    cohort = run.cohort
    who = "simulated people" if cohort.simulated else f"rows of {cohort.name}"
    caution = " This shows the method; it says nothing of the paper's results." if cohort.simulated else ""
    caution += "".join(f" {finding.message}" for finding in repeat_findings(cohort))
    size = describe_full_size(run.study, run.repeats, run.full)
    return (
        f"From {len(cohort):,} {who}, {cohort.events:,} of them affected. "
        f"{run.study.repeats_of.capitalize()} in this run: {run.repeats:,}. {size}{caution}"
    )
