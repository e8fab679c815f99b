"""What every figure shares. Colours are Okabe and Ito's, and a dash or a shape always repeats them."""

from collections.abc import Sequence
from html import escape
from itertools import count
from typing import Any

import plotly.graph_objects as go

from gravida.models.catalogue import DEFAULT_KINDS
from gravida.validation.screeners import Screener

# One colour means one thing everywhere. styles/app.css has the same for pages.
AFFECTED, UNAFFECTED, FALSE_ALARM, MISSED = "#d55e00", "#a9b8c2", "#0b6a8f", "#1b2831"
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8c8c8c")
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
    """For `line`. The default models keep their own in any company, and the others take those left free."""
    free = (place for place in count() if place >= len(DEFAULT_KINDS) or DEFAULT_KINDS[place] not in names)
    return [DEFAULT_KINDS.index(name) if name in DEFAULT_KINDS else next(free) for name in names]


def placed(screeners: Sequence[Screener], given: Sequence[int] = ()) -> list[tuple[int, Screener]]:
    """`given` are their places in a wider comparison."""
    return list(zip(given or places([screener.name for screener in screeners]), screeners, strict=True))


def line(position: int) -> dict[str, Any]:
    return {"color": COLOURS[position % len(COLOURS)], "dash": DASHES[position % len(DASHES)], "width": 2.2}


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
        figure.add_annotation(text=SIMULATED_MARK, showarrow=False, yshift=-26, opacity=0.7, **corner)
    return figure
