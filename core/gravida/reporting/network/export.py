"""The map as SVG or PNG. Plotly's own export needs a browser; this draws the same traces with Matplotlib."""

import io
from html import unescape
from typing import Any

import plotly.graph_objects as go
from matplotlib.figure import Figure

from gravida.reporting.drawing import drawing

# A journal's full width.
INCHES = 7.2
DOTS_AN_INCH = 600
LETTERS = 12
MARKERS = {"circle": "o", "square": "s", "diamond": "D", "triangle-up": "^", "triangle-down": "v"}


def export_map(plot: go.Figure, form: str) -> bytes:
    """`form` is "svg" or "png"."""
    drawn = io.BytesIO()
    unsigned = dict.fromkeys(("Creator", "Date", "Format", "Type") if form == "svg" else ("Software",))
    with drawing():
        paint_map(plot).savefig(drawn, format=form, dpi=DOTS_AN_INCH, metadata=unsigned, bbox_inches="tight")
    return drawn.getvalue()


def paint_map(plot: go.Figure) -> Figure:
    """A figure of `map_figure`. Call it, and save what it gives, within `drawing()`."""
    across, down = plot.layout.xaxis.range, plot.layout.yaxis.range
    points = 72 * INCHES / (across[1] - across[0])
    figure = Figure(figsize=(INCHES, (down[0] - down[1]) * points / 72))
    axes = figure.add_axes((0, 0, 1, 1), xlim=across, ylim=down)
    axes.set_axis_off()
    marks = {}
    for trace in plot.data:
        if trace.fill:
            axes.fill(trace.x, trace.y, color=trace.fillcolor, lw=0)
            axes.plot(trace.x, trace.y, color=trace.line.color, lw=trace.line.width, zorder=4)
        elif trace.mode == "lines":
            axes.plot(trace.x, trace.y, color=trace.line.color, lw=trace.line.width)
        else:
            marker, shape = trace.marker, trace.marker.symbol.removesuffix("-open")
            hollow = {"mew": 0} if shape == marker.symbol else {"mfc": "white", "mew": 0.6}
            (line,) = axes.plot(trace.x, trace.y, MARKERS[shape], c=marker.color, ms=marker.size * points)
            line.update(hollow)
            marks[line] = unescape(trace.name)
    for note in plot.layout.annotations:
        text = unescape(note.text.replace("<br>", "\n"))
        if not note.xanchor:
            box = {"fc": note.bgcolor or "none", "lw": 0, "pad": 1}
            axes.text(note.x, note.y, text, ha="center", va="center", size=LETTERS * points, bbox=box)
        else:
            axes.text(note.x, note.y, text, ha="right", va="bottom", size=LETTERS * points, alpha=0.7)
    if marks:
        title = unescape(plot.layout.legend.title.text or "")
        where: dict[str, Any] = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "ncols": 5}
        axes.legend(list(marks), list(marks.values()), title=title, frameon=False, fontsize=8, **where)
    return figure
