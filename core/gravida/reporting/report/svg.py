"""A Plotly figure as SVG. Plotly's own export needs a browser; this draws the same traces with Matplotlib."""

import io
import warnings
from collections.abc import Sequence
from html import unescape
from textwrap import fill
from threading import Lock
from typing import Any

import numpy as np
import plotly.graph_objects as go
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter
from plotly.colors import unlabel_rgb

from gravida.reporting.style import SIMULATED_MARK

# Text stays text, to be edited or searched, and a dollar sign is not mathematics.
STYLE: Any = {"svg.fonttype": "none", "svg.hashsalt": "gravida", "text.parse_math": False, "font.size": 9}
STYLE |= {"axes.spines.top": False, "axes.spines.right": False, "font.family": "sans-serif"}
DASHES = {"solid": "-", "dash": "--", "dot": ":", "dashdot": "-.", "longdash": (0, (8, 3))}
MARKERS = {"diamond": "D", "square": "s", "triangle-up": "^", "circle": "o", "x": "X"}
# Matplotlib's settings are global.
_DRAWING = Lock()


def to_svg(plot: go.Figure) -> str:
    panels = sorted({(trace.yaxis or "y")[1:] for trace in plot.data}) or [""]
    with _DRAWING, rc_context(STYLE), warnings.catch_warnings():
        # The viewer's own fonts draw the text, so a glyph that Matplotlib's lacks is no fault.
        warnings.filterwarnings("ignore", "Glyph")
        figure = Figure(figsize=(4.4, plot.layout.height / 108), layout="constrained")
        for panel, axes in zip(
            panels, figure.subplots(len(panels), sharex=True, squeeze=False)[:, 0], strict=True
        ):
            _draw_panel(axes, [trace for trace in plot.data if (trace.yaxis or "y")[1:] == panel])
            _label_axis(axes, "x", plot.layout[f"xaxis{panel}"])
            _label_axis(axes, "y", plot.layout[f"yaxis{panel}"])
        for shape in plot.layout.shapes:
            figure.axes[0].axvline(shape.x0, **_stroke(shape.line))
        if any(note.text == SIMULATED_MARK for note in plot.layout.annotations):
            figure.text(1, 0, SIMULATED_MARK, ha="right", va="bottom", alpha=0.7)
        figure.legend(loc="outside upper left", ncols=2, frameon=False, fontsize=8)
        drawn = io.StringIO()
        figure.savefig(drawn, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return drawn.getvalue()[drawn.getvalue().index("<svg") :]


def _draw_panel(axes: Axes, traces: Sequence[Any]) -> None:
    for position, trace in enumerate(traces):
        label = _text(trace.name, 30) if trace.showlegend is not False else None
        if trace.type == "bar":
            width = (np.diff(trace.x).min() if len(trace.x) > 1 else trace.x[0]) * 0.9 / len(traces)
            x = np.array(trace.x) + (position - (len(traces) - 1) / 2) * width
            hatch = "////" if trace.marker.pattern.shape else None
            axes.bar(
                x, trace.y, width, label=label, color=trace.marker.color, hatch=hatch, edgecolor="white", lw=0
            )
            axes.set_title(_text(trace.meta, 50), fontsize=9)
        elif trace.fill == "tonexty":
            shade = np.array(unlabel_rgb(trace.fillcolor)[:3]) / 255
            axes.fill_between(trace.x, traces[position - 1].y, trace.y, color=shade, alpha=0.14, lw=0)
        elif trace.mode == "markers":
            axes.plot(trace.x, trace.y, MARKERS[trace.marker.symbol], color=trace.marker.color, label=label)
        elif trace.line.width != 0:
            axes.plot(trace.x, trace.y, label=label, **_stroke(trace.line))


def _stroke(line: Any) -> dict[str, Any]:
    return {
        "color": line.color,
        "linestyle": DASHES[line.dash or "solid"],
        "linewidth": 0.7 * (line.width or 1),
    }


def _label_axis(axes: Axes, name: str, layout: Any) -> None:
    axes.set(**{f"{name}label": _text(layout.title.text, 45)})
    if layout.range or layout.rangemode == "tozero":
        axes.set(**{f"{name}lim": layout.range or (0, None)})
    scale, suffix = (100, "%") if "%" in (layout.tickformat or "") else (1, layout.ticksuffix or "")
    getattr(axes, f"{name}axis").set_major_formatter(
        FuncFormatter(lambda value, _: f"{round(scale * value, 6):g}{suffix}")
    )


def _text(label: str | None, width: int) -> str:
    return fill(unescape(label or ""), width)
