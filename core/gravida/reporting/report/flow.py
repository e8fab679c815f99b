"""The flow of participants, from the file's rows to the women who were analysed."""

from textwrap import wrap

import plotly.graph_objects as go

from gravida.reporting.cohort_tables import describe_condition
from gravida.reporting.style import blank_figure, plain
from gravida.reporting.wording import percent
from gravida.spec.results import Results

INK = {"color": "#1b2831", "width": 1.2}
LINE_PIXELS = 17
# Across the figure, from 0 to 1: the boxes of those who stay, and of those who leave.
STAYING, LEAVING = (0.06, 0.46), (0.5, 0.995)


def flow_figure(results: Results) -> go.Figure:
    cohort, analysed = results.cohort, results.chosen.model.analysed
    excluded = [
        f"{describe_condition(step.quotable, cohort.choices)}: {step.women:,}"
        + (f" ({step.unknown:,} with no value stayed)" if step.unknown else "")
        for step in cohort.excluded
    ]
    left_out, gaps = sum(step.women for step in cohort.excluded), int((cohort.labelled & ~analysed).sum())
    unit = "Rows" if cohort.distinct_mothers < len(cohort) else "Women"
    lost = [f"Outcome unknown: {cohort.unknown_outcomes:,}"] if cohort.unknown_outcomes else []
    lost += [f"A predictor was missing: {gaps:,}"] if gaps else []
    women, events = int(analysed.sum()), int(cohort.outcome[analysed].sum())
    tested = results.chosen.held_out.outcome

    chart = _Chart(blank_figure("", "", simulated=cohort.simulated))
    chart.box([f"{unit} in the file: {len(cohort) + left_out:,}"], STAYING)
    if excluded:
        chart.leave([f"Excluded: {left_out:,}", *excluded])
        chart.box([f"Eligible: {len(cohort):,}"], STAYING)
    chart.leave(lost)
    chart.box(
        [
            f"Analysed: {women:,}",
            f"Affected: {events:,} ({percent(events / women)})",
            f"Unaffected: {women - events:,}",
        ],
        STAYING,
    )
    if len(tested) < women:
        chart.leave([f"Used for training only: {women - len(tested):,}"])
        chart.box(
            [f"Tested: {len(tested):,}", f"Affected: {tested.sum():,.0f} ({percent(tested.mean())})"], STAYING
        )
    chart.plot.update_xaxes(visible=False, range=[0, 1]).update_yaxes(
        visible=False, range=[chart.down + 0.2, -0.2]
    )
    return chart.plot.update_layout(height=round(LINE_PIXELS * chart.down) + 20, showlegend=False)


class _Chart:
    """Drawn from the top. Heights are in lines of text."""

    def __init__(self, plot: go.Figure) -> None:
        self.plot, self.down = plot, 0.0

    def box(self, texts: list[str], span: tuple[float, float]) -> None:
        lines = [plain(line) for text in texts for line in wrap(text, 50)]
        top, self.down = self.down, self.down + len(lines) + 0.8
        self.plot.add_shape(type="rect", x0=span[0], x1=span[1], y0=top, y1=self.down, line=INK)
        middle = {"x": sum(span) / 2, "y": (top + self.down) / 2}
        self.plot.add_annotation(text="<br>".join(lines), showarrow=False, **middle)

    def leave(self, texts: list[str]) -> None:
        """An arrow down to the next box, and one aside to those who leave on the way."""
        top, stem = self.down, sum(STAYING) / 2
        self.down += 0.5
        if texts:
            self.box(texts, LEAVING)
            level = (top + 0.5 + self.down) / 2
            self._arrow([stem, LEAVING[0] - 0.007], [level, level], "triangle-right")
        self.down += 0.7
        self._arrow([stem, stem], [top, self.down - 0.25], "triangle-down")

    def _arrow(self, x: list[float], y: list[float], head: str) -> None:
        self.plot.add_scatter(x=x, y=y, mode="lines", line=INK)
        self.plot.add_scatter(
            x=x[1:], y=y[1:], mode="markers", marker={"symbol": head, "size": 10, "color": INK["color"]}
        )
