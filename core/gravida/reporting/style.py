"""What every figure shares. A dash or a shape always repeats a colour."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import count
from typing import Any
from zlib import crc32

import plotly.graph_objects as go

from gravida.models.catalogue import CATALOGUE, MAIN_KINDS
from gravida.validation.comparators import PUBLISHED
from gravida.validation.screeners import Screener

# One colour means one thing everywhere. styles/app.css has the same for pages.
AFFECTED, UNAFFECTED, FALSE_ALARM, MISSED = "#d55e00", "#a9b8c2", "#0b6a8f", "#1b2831"
# Every colour of a model stands out from a white page and from a dark one. Each main kind has its own.
MAIN_COLOURS = ("#8455d6", "#1a9850", "#d6509f", "#b08500", "#5c7cfa")
# All other models share these, and differ by their dashes.
COLOURS = ("#c23b5a", "#7f8f1f", "#7d7fb5", "#b9777f", "#a347a3", "#12998f", "#9c6b4e")
NAMED = tuple(dict.fromkeys([*MAIN_KINDS, *PUBLISHED, *CATALOGUE]))
DASHES = ("solid", "dash", "dot", "dashdot", "longdash")
GUIDE = {"color": "#8c99a3", "width": 1, "dash": "dot"}
SHAPES = ("diamond", "square", "triangle-up", "circle", "x")
SIMULATED_MARK = "Simulated data"
PLOT_CONFIG = {
    "displaylogo": False,
    "showSendToCloud": False,
    "toImageButtonOptions": {"format": "svg"},
    "modeBarButtonsToRemove": ["select2d", "lasso2d", "autoScale2d", "zoomIn2d", "zoomOut2d"],
}


def plain(text: str) -> str:
    """Plotly reads tags in labels."""
    return escape(text, quote=False)


def places(names: Sequence[str]) -> list[int]:
    """For `line`. A model's place follows from its name alone, and so does that of a user's own column."""
    looks, found = len(COLOURS) * len(DASHES), {name: place for place, name in enumerate(NAMED)}
    for name in sorted({*names} - {*NAMED}):
        # Only two columns that would look exactly alike have to be moved apart.
        start = len(NAMED) + crc32(name.encode()) % looks
        found[name] = next(place for place in count(start) if place not in found.values())
    return [found[name] for name in names]


def spare_places(beside: Sequence[int] = ()) -> Iterator[int]:
    """For series that are not models, in other colours than those beside them while there are any."""
    taken = {line(place)["color"] for place in beside}
    return (place for place in count(len(NAMED)) if taken >= {*COLOURS} or line(place)["color"] not in taken)


def placed(screeners: Sequence[Screener], given: Sequence[int] = ()) -> list[tuple[int, Screener]]:
    """`given` are their places in a wider comparison."""
    return list(zip(given or places([screener.name for screener in screeners]), screeners, strict=True))


def line(position: int) -> dict[str, Any]:
    colour = MAIN_COLOURS[position] if position < len(MAIN_COLOURS) else COLOURS[position % len(COLOURS)]
    return {"color": colour, "dash": DASHES[position % len(DASHES)], "width": 2.2}


def blank_figure(x_title: str, y_title: str, *, simulated: bool = False, height: int = 400) -> go.Figure:
    figure = go.Figure(
        layout={
            "template": "none",
            "height": height,
            "margin": {"l": 60, "r": 32, "t": 24, "b": 48},
            "xaxis": {"title": plain(x_title), "zeroline": False, "automargin": True},
            "yaxis": {"title": plain(y_title), "zeroline": False, "automargin": True},
            "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
            # Along the top, it would cover the legend.
            "modebar": {"orientation": "v"},
        }
    )
    if simulated:
        corner = {"xref": "paper", "yref": "paper", "x": 1, "y": 0, "xanchor": "right", "yanchor": "top"}
        figure.add_annotation(text=SIMULATED_MARK, showarrow=False, yshift=-48, opacity=0.7, **corner)
        figure.update_layout(margin_b=70)
    return figure
