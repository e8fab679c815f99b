"""A Plotly figure as SVG or PNG. Plotly's own export needs a browser; this draws it again with Matplotlib.

It knows lines, points, bands, error bars and bars, in any grid of panels, with shapes and annotations.
"""

import io
import re
from hashlib import sha256
from typing import Any

import plotly.graph_objects as go
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse, Rectangle
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter
from matplotlib.transforms import Transform, blended_transform_factory

from gravida.reporting.drawing import drawing
from gravida.reporting.report.traces import Panel, colour, stroke, text
from gravida.reporting.style import SIMULATED_MARK

NARROW_INCHES, WIDE_INCHES = 4.4, 6.6
PIXELS_AN_INCH = 108
PRINT_DPI = 300


class Drawing:
    """Laid out once, for both formats."""

    def __init__(self, plot: go.Figure, wide: bool = False) -> None:
        self.inches = WIDE_INCHES if wide else NARROW_INCHES
        with drawing():
            self._figure = _draw(plot, self.inches)

    def svg(self) -> str:
        drawn = self._saved("svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))).decode()
        # Matplotlib names a clip by its unrounded box, whose last digits differ from one layout to the next.
        for name, box in re.findall(r'(?s)<clipPath id="(\w+)">(.*?)</clipPath>', drawn):
            drawn = drawn.replace(name, f"p{sha256(box.encode()).hexdigest()[:10]}")
        return drawn[drawn.index("<svg") :]

    def png(self) -> bytes:
        return self._saved("png", dpi=PRINT_DPI, pil_kwargs={"compress_level": 3})

    def _saved(self, kind: str, **options: Any) -> bytes:
        with drawing():
            self._figure.savefig(saved := io.BytesIO(), format=kind, **options)
            self._figure.set_layout_engine(None)
        return saved.getvalue()


def _draw(plot: go.Figure, inches: float) -> Figure:
    layout = plot.layout
    figure = Figure(figsize=(inches, (layout.height or 400) / PIXELS_AN_INCH), layout="constrained")
    panels = _panels(figure, plot)
    for (x, y), panel in panels.items():
        panel.draw(layout.barmode)
        _label_axis(panel, "x", _axis(plot, x))
        _label_axis(panel, "y", _axis(plot, y))
    for shape in layout.shapes:
        _draw_shape(shape, *_place(shape, panels))
    for note in layout.annotations:
        if note.text == SIMULATED_MARK:
            figure.text(1, 0, SIMULATED_MARK, ha="right", va="bottom", alpha=0.7)
        elif note.text and note.xref and "domain" in note.xref and (note.x, note.y) == (0.5, 1):
            _place(note, panels)[0].set_title(text(note.text, 50), fontsize=9)
        elif note.text:
            _annotate(note, *_place(note, panels))
    if layout.showlegend is not False and any(axes.get_legend_handles_labels()[0] for axes in figure.axes):
        figure.legend(
            loc="outside upper left", ncols=2 if inches < WIDE_INCHES else 3, frameon=False, fontsize=8
        )
    return figure


def _axis(plot: go.Figure, name: str) -> Any:
    key = f"{name[0]}axis{name[1:]}"
    return plot.layout[key] if key in plot.layout else plot.layout[f"{name[0]}axis"]


def _panels(figure: Figure, plot: go.Figure) -> dict[tuple[str, str], Panel]:
    """By the names of their axes. The grid's rows and columns are as large as Plotly's domains."""
    traces: dict[tuple[str, str], list[Any]] = {}
    for trace in (trace for trace in plot.data if trace.visible in (None, True)):
        traces.setdefault((trace.xaxis or "x", trace.yaxis or "y"), []).append(trace)
    traces = traces or {("x", "y"): []}

    def domain(name: str) -> tuple[float, ...]:
        return tuple(_axis(plot, _axis(plot, name).overlaying or name).domain or (0, 1))

    columns, rows = (
        sorted({domain(x) for x, _ in traces}),
        sorted({domain(y) for _, y in traces}, reverse=True),
    )
    widths, heights = ([end - start for start, end in spans] for spans in (columns, rows))
    grid = figure.add_gridspec(len(rows), len(columns), width_ratios=widths, height_ratios=heights)
    panels: dict[tuple[str, str], Panel] = {}
    cells: dict[tuple[int, int], Axes] = {}
    leaders: dict[str, Axes] = {}
    for (x, y), own in traces.items():
        cell, (lead_x, lead_y) = (
            (rows.index(domain(y)), columns.index(domain(x))),
            (_axis(plot, n).matches or n for n in (x, y)),
        )
        if cell in cells:
            axes = cells[cell].twinx()
        else:
            axes = cells[cell] = figure.add_subplot(
                grid[cell], sharex=leaders.get(lead_x), sharey=leaders.get(lead_y)
            )
        leaders = {lead_x: axes, lead_y: axes} | leaders
        panels[x, y] = Panel(axes, own)
    return panels


def _label_axis(panel: Panel, name: str, layout: Any) -> None:
    axes, axis, levels = panel.axes, getattr(panel.axes, f"{name}axis"), panel.levels[name]
    axes.set(**{f"{name}label": text(layout.title.text, 48 if axes.get_position().width > 0.4 else 22)})
    scale, suffix = (100, "%") if "%" in (layout.tickformat or "") else (1, layout.ticksuffix or "")
    if is_log := layout.type == "log":
        axes.set(**{f"{name}scale": "log"})
        axis.set_minor_formatter(NullFormatter())
    axis.set_major_locator(LogLocator() if is_log else MaxNLocator("auto", steps=[1, 2, 5, 10]))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{round(scale * value, 6):,.10g}{suffix}"))
    if levels:
        axis.set_ticks(range(len(levels)), [text(level, 52 if name == "y" else 14) for level in levels])
        axes.set(**{f"{name}lim": (-0.6, len(levels) - 0.4)})
    elif layout.tickvals is not None:
        axis.set_ticks(
            list(layout.tickvals), layout.ticktext and [text(label, 52) for label in layout.ticktext]
        )
    if layout.range:
        axes.set(**{f"{name}lim": [10**end for end in layout.range] if is_log else layout.range})
    elif layout.rangemode == "tozero":
        axes.set(**{f"{name}lim": (0, None)})
    if layout.autorange == "reversed":
        axis.set_inverted(True)
    if layout.showticklabels is False:
        axis.set_tick_params(label1On=False)
    if layout.visible is False:
        axis.set_visible(False)
        axes.spines["bottom" if name == "x" else "left"].set_visible(False)
    if layout.scaleanchor:
        axes.set_aspect("equal")


def _place(mark: Any, panels: dict[tuple[str, str], Panel]) -> tuple[Axes, Transform]:
    """The panel of a shape or an annotation, and what its coordinates are measured in."""
    refs = (mark.xref or "x", mark.yref or "y")
    named = [ref.split()[0] for ref in refs]
    axes = panels[max(panels, key=lambda key: sum(name in key for name in named))].axes
    whole = axes.transAxes if len(panels) == 1 else axes.figure.transFigure
    x, y = (
        whole if ref == "paper" else axes.transAxes if "domain" in ref else axes.transData for ref in refs
    )
    return axes, blended_transform_factory(x, y)


def _draw_shape(shape: Any, axes: Axes, transform: Transform) -> None:
    if shape.type in ("rect", "circle"):
        size = (shape.x1 - shape.x0, shape.y1 - shape.y0)
        patch = (
            Rectangle((shape.x0, shape.y0), *size)
            if shape.type == "rect"
            else Ellipse((shape.x0 + size[0] / 2, shape.y0 + size[1] / 2), *size)
        )
        patch.set(
            fc=colour(shape.fillcolor) or "none", ec=colour(shape.line.color) or "none", alpha=shape.opacity
        )
        patch.set(transform=transform, linewidth=stroke(shape.line)["linewidth"], zorder=0, clip_on=False)
        axes.add_artist(patch)
    elif shape.type == "line":
        ends = ([shape.x0, shape.x1], [shape.y0, shape.y1])
        axes.plot(*ends, transform=transform, scalex=False, scaley=False, **stroke(shape.line))


def _annotate(note: Any, axes: Axes, transform: Transform) -> None:
    x, y = (0.5 if place is None else place for place in (note.x, note.y))
    look = {
        "ha": note.xanchor if note.xanchor in ("left", "right") else "center",
        "va": note.yanchor if note.yanchor in ("top", "bottom") else "center",
        "multialignment": note.align or "center",
        "color": colour(note.font.color),
        "fontsize": 8.5,
    }
    shift = (0.7 * (note.xshift or 0), 0.7 * (note.yshift or 0))
    axes.annotate(
        text(note.text, 200), (x, y), shift, transform, "offset points", annotation_clip=False, **look
    )
