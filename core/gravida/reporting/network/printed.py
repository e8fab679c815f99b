"""The network for a paper: as a figure, and its neighbourhoods as a table.

A woman's mark gives her outcome, and its place hints at her values. So a report has the map without marks.
"""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from gravida.assessment.layout import Places
from gravida.assessment.network import PatientNetwork, name_lines, network_inputs, patient_network
from gravida.assessment.territories import HEIGHT, WIDTH
from gravida.reporting.network.colouring import Colouring
from gravida.reporting.network.wording import SMALL, Described, describe_counted, described
from gravida.reporting.style import AFFECTED, SIMULATED_MARK, plain
from gravida.reporting.wording import UNDEFINED, whole_percent
from gravida.spec.results import Results

# Among fewer, a count could give away one woman's outcome.
LEAST_DISCLOSED = 10
DEEPEST_SHADE = 0.6
GROUND, BORDER, LINK = (243, 246, 248), "#55646e", "#d3dbe0"
MARKERS = {"dot": "circle", "triangle": "triangle-up", "triangleDown": "triangle-down"}
_NETWORKS: WeakKeyDictionary[Results, PatientNetwork] = WeakKeyDictionary()


def neighbourhood_figure(results: Results) -> go.Figure:
    network = _network(results)
    return map_figure(network, described(network, results.chosen))


def neighbourhood_table(results: Results) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Neighbourhood": f"{one.letter}. {one.definition}",
            "Women": f"{one.neighbourhood.women:,}",
            "Affected, of those counted": UNDEFINED if _is_withheld(one) else one.count,
            "Share affected": UNDEFINED if one.neighbourhood.is_small else whole_percent(one.share.value),
            "95% interval": UNDEFINED if _is_withheld(one) else one.interval,
        }
        for one in described(_network(results), results.chosen)
    )


def neighbourhood_note(results: Results) -> str:
    """For under either."""
    network = _network(results)
    how = "by more" if network.neighbourhoods.differ else "by no more"
    small = f" {SMALL}" if any(one.is_small for one in network.neighbourhoods.each) else ""
    return f"{describe_counted(network, results.chosen)} The shares differ {how} than chance.{small}"


def map_figure(
    network: PatientNetwork, each: Sequence[Described], colouring: Colouring | None = None
) -> go.Figure:
    """With no colouring it shows no woman, and each territory is shaded by its share affected."""
    x, y = WIDTH / 2 + 10, HEIGHT / 2 + 10
    figure = go.Figure(
        layout={
            "template": "none",
            "height": 420,
            "xaxis": {"visible": False, "range": [-x, x]},
            "yaxis": {"visible": False, "range": [y, -y], "scaleanchor": "x"},
            "legend": {"orientation": "h", "title": plain(colouring.title) if colouring else ""},
        }
    )
    shares = [0.0 if colouring or one.neighbourhood.is_small else one.share.value for one in each]
    for territory, one, share in zip(network.territories, each, shares, strict=True):
        fill = _shade(DEEPEST_SHADE * share / (max(shares) or 1))
        outline = np.append(territory.outline, territory.outline[0])
        figure.add_trace(_lines(outline, BORDER, 0.8).update(fill="toself", fillcolor=fill))
        lines = [*name_lines(one.neighbourhood), one.letter] if _is_withheld(one) else one.lines
        centre, text = territory.centre, "<br>".join(map(plain, lines))
        over_links = fill if colouring else None
        figure.add_annotation(x=centre.real, y=centre.imag, text=text, showarrow=False, bgcolor=over_links)
    if colouring:
        _add_women(figure, network, colouring)
    if network.cohort.simulated:
        figure.add_annotation(x=x, y=y, text=SIMULATED_MARK, showarrow=False, xanchor="right")
    return figure


def _add_women(figure: go.Figure, network: PatientNetwork, colouring: Colouring) -> None:
    breaks = np.full(len(network.links), complex(np.nan, np.nan))
    figure.add_trace(_lines(np.c_[network.places[network.links], breaks].ravel(), LINK, 0.4))
    codes = colouring.codes[network.positions]
    for code in np.unique(codes):
        symbol, places = colouring.symbols[code], network.places[codes == code]
        shape = MARKERS.get(symbol.shape, symbol.shape) + ("-open" if symbol.hollow else "")
        marker = {"color": symbol.colour, "size": 2 * symbol.size, "symbol": shape}
        figure.add_scatter(
            x=places.real, y=places.imag, mode="markers", marker=marker, name=plain(symbol.label)
        )


def _lines(places: Places, colour: str, width: float) -> go.Scatter:
    line = {"color": colour, "width": width}
    return go.Scatter(x=places.real, y=places.imag, mode="lines", line=line, showlegend=False)


def _shade(depth: float) -> str:
    mixed = (1 - depth) * np.array(GROUND) + depth * np.array(hex_to_rgb(AFFECTED))
    return "#" + bytes(mixed.round().astype(np.uint8)).hex()


def _is_withheld(one: Described) -> bool:
    return one.neighbourhood.counted < LEAST_DISCLOSED


def _network(results: Results) -> PatientNetwork:
    """Laid out once for the figure, the table and the note."""
    if results not in _NETWORKS:
        _NETWORKS[results] = patient_network(*network_inputs(results.analysis))
    return _NETWORKS[results]
