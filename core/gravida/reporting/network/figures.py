"""The network as pyvis data, for the page to draw."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from pyvis.network import Network

from gravida.arrays import Ints
from gravida.assessment.layout import Places
from gravida.assessment.network import PatientNetwork
from gravida.assessment.placing import Placed
from gravida.reporting.network.colouring import Colouring, Symbol
from gravida.reporting.network.wording import Described

OPTIONS = {
    "physics": False,
    "layout": {"improvedLayout": False},
    "nodes": {"chosen": False},
    "interaction": {"dragNodes": False, "selectable": False},
}
NEW = Symbol("New woman", "#00805e", "light-dark(#00805e, #3cc79f)", 9, "star")


@dataclass(frozen=True)
class Drawing:
    nodes: list[dict[str, Any]]
    edges: list[dict[str, int]]
    options: dict[str, Any]
    symbols: dict[str, dict[str, Any]]
    """By a node's group. They are the legend."""
    title: str
    territories: list[dict[str, Any]]


def network_drawing(network: PatientNetwork, each: Sequence[Described], colouring: Colouring) -> Drawing:
    """A node's label is her number. It holds none of her values."""
    numbers = network.cohort.values.index[network.positions]
    territories = [
        {
            "outline": [_xy(corner) for corner in territory.outline],
            **_xy(territory.centre),
            "lines": one.lines,
            "brief": [one.letter, one.rate],
        }
        for territory, one in zip(network.territories, each, strict=True)
    ]
    data = _pyvis_data(
        network.places, network.links, colouring.codes[network.positions], [*map(str, numbers)]
    )
    used = {str(code): vars(colouring.symbols[code]) for code in np.unique(colouring.codes)}
    return Drawing(*data, used, colouring.title, territories)


def chosen_marks(network: PatientNetwork, placed: Placed, colouring: Colouring) -> list[dict[str, Any]]:
    """Hers, and then those of the women most like her, who may not be among the nodes."""

    def mark(position: int, place: complex) -> dict[str, Any]:
        symbol = colouring.symbols[colouring.codes[position]]
        return {**_xy(place), "symbol": vars(symbol), "label": str(network.cohort.values.index[position])}

    if placed.position is None:
        hers = {**_xy(placed.place), "symbol": vars(NEW), "name": NEW.label}
    else:
        hers = mark(placed.position, placed.place) | {"name": name_of_woman(network, placed)}
    return [hers, *map(mark, placed.similar.positions, placed.places)]


def name_of_woman(network: PatientNetwork, placed: Placed) -> str:
    if placed.position is None:
        return NEW.label
    return f"{network.cohort.numbered_by.capitalize()} {placed.values.index[0]}"


def _pyvis_data(places: Places, links: Ints, codes: Ints, labels: Sequence[str]) -> tuple[Any, Any, Any]:
    network = Network()
    network.set_options(json.dumps(OPTIONS))
    for node, (place, code, label) in enumerate(zip(places, codes, labels, strict=True)):
        network.add_node(node, label, group=str(code), **_xy(place))
    # add_edge searches all earlier edges for each new one.
    network.edges = [{"from": first, "to": second} for first, second in links.tolist()]
    nodes, edges, *_, options = network.get_network_data()
    return nodes, edges, json.loads(options)


def _xy(place: complex) -> dict[str, Any]:
    return {"x": round(float(place.real), 1), "y": round(float(place.imag), 1)}
