"""One panel of a Plotly figure, trace by trace, in Matplotlib."""

import re
from dataclasses import dataclass, field
from html import unescape
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgba_array

from gravida.arrays import Floats

DASHES = {
    "dash": "--",
    "dot": ":",
    "dashdot": "-.",
    "longdash": (0, (8, 3)),
    "longdashdot": (0, (8, 2, 1, 2)),
}
MARKERS = {"diamond": "D", "square": "s", "triangle-up": "^", "triangle-down": "v", "x": "X", "cross": "P"}
MARKERS |= {"star": "*", "line-ns": "|", "triangle-left": "<", "triangle-right": ">"}
STEPS = {"hv": "steps-post", "vh": "steps-pre", "hvh": "steps-mid"}
POINTS_A_PIXEL = 0.6


@dataclass(eq=False)
class Panel:
    axes: Axes
    traces: list[Any]
    levels: dict[str, list[str]] = field(default_factory=lambda: {"x": [], "y": []})
    """Of each axis that holds names, in the order in which they are met."""

    def draw(self, barmode: str | None) -> None:
        self._bars([trace for trace in self.traces if trace.type == "bar"], barmode or "group")
        below = None
        for trace in (trace for trace in self.traces if trace.type != "bar"):
            if trace.type not in ("scatter", "scattergl"):
                raise NotImplementedError(f"The report cannot draw a trace of the type {trace.type}.")
            x, y = self._along("x", trace.x), self._along("y", trace.y)
            self._scatter(trace, x, y, below)
            below = (x, y)

    def _along(self, name: str, values: Any) -> Floats:
        values, levels = [] if values is None else list(values), self.levels[name]
        if not any(isinstance(value, str) for value in values):
            return np.array(values, dtype=float)
        levels += [value for value in dict.fromkeys(values) if value not in levels]
        return np.array([levels.index(value) for value in values], dtype=float)

    def _bars(self, bars: list[Any], mode: str) -> None:
        tops: dict[float, float] = {}
        side_by_side = len(bars) if mode == "group" else 1
        for position, bar in enumerate(bars):
            lying = bar.orientation == "h"
            at, length = (self._along(name, bar[name]) for name in ("yx" if lying else "xy"))
            room = np.diff(np.unique(at)).min() if len(np.unique(at)) > 1 else abs(at.sum()) or 1
            width = 0.9 * room / side_by_side if bar.width is None else np.array(bar.width)
            base = (
                np.array([tops.get(place, 0.0) for place in at]) if bar.base is None else np.array(bar.base)
            )
            if mode in ("stack", "relative"):
                tops |= zip(at, base + length, strict=True)
            shift = (position % side_by_side - (side_by_side - 1) / 2) * width
            look = {"color": colour(bar.marker.color), "hatch": "////" if bar.marker.pattern.shape else None}
            look |= {
                "edgecolor": "white",
                "lw": 0,
                "alpha": bar.opacity or bar.marker.opacity,
                "label": _label(bar),
            }
            (self.axes.barh if lying else self.axes.bar)(at + shift, length, width, base, **look)
            self._whiskers(bar, *((base + length, at + shift) if lying else (at + shift, base + length)))

    def _scatter(self, trace: Any, x: Floats, y: Floats, below: tuple[Floats, Floats] | None) -> None:
        axes, label, mode = self.axes, _label(trace), trace.mode or "lines"
        has_line = "lines" in mode and trace.line.width != 0
        if trace.fill not in (None, "none"):
            back: dict[str, Any] = {
                "tozeroy": (x[::-1], 0 * y),
                "tozerox": (0 * x, y[::-1]),
                "toself": ([], []),
            }
            back_x, back_y = back.get(trace.fill) or ((below[0][::-1], below[1][::-1]) if below else ([], []))
            shade = {
                "color": colour(trace.fillcolor or trace.line.color),
                "alpha": None if trace.fillcolor else 0.5,
            }
            axes.fill(
                np.append(x, back_x), np.append(y, back_y), lw=0, label=None if has_line else label, **shade
            )
        if has_line:
            steps = STEPS.get(trace.line.shape, "default")
            axes.plot(x, y, label=label, alpha=trace.opacity, drawstyle=steps, **stroke(trace.line))
        self._whiskers(trace, x, y)
        if "markers" in mode and len(x):
            self._markers(trace, x, y, None if has_line else label)
        if "text" in mode and trace.text is not None:
            where = trace.textposition if isinstance(trace.textposition, str) else ""
            across, up = ("right" in where) - ("left" in where), ("top" in where) - ("bottom" in where)
            look: dict[str, Any] = {
                "ha": ("center", "left", "right")[across],
                "va": ("center", "bottom", "top")[up],
                "fontsize": 8,
            }
            for at_x, at_y, words in zip(x, y, np.broadcast_to(trace.text, len(x)), strict=True):
                axes.annotate(
                    text(words, 40), (at_x, at_y), (5 * across, 5 * up), textcoords="offset points", **look
                )

    def _markers(self, trace: Any, x: Floats, y: Floats, label: str | None) -> None:
        marker = trace.marker
        symbols = np.broadcast_to(marker.symbol if marker.symbol is not None else "circle", len(x))
        sizes = (POINTS_A_PIXEL * np.broadcast_to(6 if marker.size is None else marker.size, len(x))) ** 2
        shades = np.broadcast_to(_shades(marker, trace.line.color), (len(x), 4)).copy()
        shades[:, 3] *= np.multiply(1 if marker.opacity is None else marker.opacity, trace.opacity or 1)
        for place, symbol in enumerate(dict.fromkeys(symbols)):
            own, hollow = symbols == symbol, "open" in symbol or "line" in symbol
            shape = MARKERS.get(symbol.removesuffix("-open"), "o")
            look: dict[str, Any] = {"facecolors": shades[own], "linewidths": 1 if hollow else 0}
            if hollow and shape != "|":
                look |= {"facecolors": "none", "edgecolors": shades[own]}
            self.axes.scatter(
                x[own], y[own], sizes[own], marker=shape, label=None if place else label, zorder=2, **look
            )

    def _whiskers(self, trace: Any, x: Floats, y: Floats) -> None:
        for name, error in (("xerr", trace.error_x), ("yerr", trace.error_y)):
            if error.array is not None:
                sides = np.array(
                    [error.array if error.arrayminus is None else error.arrayminus, error.array], float
                )
                shade = colour(
                    error.color or (trace.marker.color if isinstance(trace.marker.color, str) else None)
                )
                lengths: dict[str, Any] = {name: sides.clip(0)}
                self.axes.errorbar(x, y, fmt="none", ecolor=shade, elinewidth=1, **lengths)


def colour(given: Any) -> Any:
    """Matplotlib does not read rgb(...) or rgba(...)."""
    if given is None or not isinstance(given, str):
        return None if given is None else [colour(each) for each in given]
    if not given.startswith("rgb"):
        return given
    red, green, blue, *alpha = map(float, re.findall(r"[\d.]+", given))
    return (red / 255, green / 255, blue / 255, *(alpha or [1.0]))


def stroke(line: Any) -> dict[str, Any]:
    width = 0.7 * (1 if line.width is None else line.width)
    return {"color": colour(line.color), "linestyle": DASHES.get(line.dash, "-"), "linewidth": width}


def text(label: object, width: int) -> str:
    """A user's own angle brackets are escaped, so any tag is the figure's."""
    lines = re.split(r"<br ?/?>", str(label or ""))
    return "\n".join(fill(unescape(re.sub("<[^>]*>", "", line)), width) for line in lines)


def _shades(marker: Any, otherwise: str | None) -> Floats:
    given = otherwise or "C0" if marker.color is None else marker.color
    if isinstance(given, str) or isinstance(given[0], str):
        return to_rgba_array(colour(given))
    values = np.array(given, dtype=float)
    low = np.nanmin(values) if marker.cmin is None else marker.cmin
    high = np.nanmax(values) if marker.cmax is None else marker.cmax
    stops = [(at, colour(shade)) for at, shade in marker.colorscale or ((0, "#dddddd"), (1, "#000000"))]
    return LinearSegmentedColormap.from_list("", stops)((values - low) / (high - low or 1))


def _label(trace: Any) -> str | None:
    return text(trace.name, 30) if trace.name and trace.showlegend is not False else None
