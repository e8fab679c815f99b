"""The network as pyvis data. Size, shape or outline repeats whatever a colour says."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from pyvis.network import Network
from scipy.special import expit, logit

from gravida.arrays import Floats, Ints
from gravida.assessment.layout import Places
from gravida.assessment.network import PatientNetwork, Surroundings, in_first_test
from gravida.reporting.network.wording import OUTCOMES, outcome_codes
from gravida.reporting.style import COLOURS
from gravida.reporting.wording import percent
from gravida.validation.analysis import ValidatedModel

BLUE, VERMILION, GREEN, _, ORANGE, SKY, GREY = COLOURS
# The canvas's units between two women who almost touch.
SPACING = 20
OPTIONS = {
    "physics": False,
    "layout": {"improvedLayout": False},
    "edges": {"width": 1.2, "color": {"color": GREY, "opacity": 0.5}},
    "nodes": {"chosen": False},
    "interaction": {"dragNodes": False, "selectable": False},
}


@dataclass(frozen=True)
class Symbol:
    label: str
    colour: str
    size: float = 7.5
    shape: str = "dot"
    hollow: bool = False
    ringed: bool = False


@dataclass(frozen=True)
class Drawing:
    nodes: list[dict[str, Any]]
    edges: list[dict[str, int]]
    options: dict[str, Any]
    symbols: dict[str, dict[str, Any]]
    """By a node's group."""
    legend: list[dict[str, Any]]


BY_OUTCOME = (
    Symbol(OUTCOMES[0], VERMILION, 13),
    Symbol(OUTCOMES[1], SKY),
    Symbol(OUTCOMES[2], GREY, hollow=True),
)
FLAGGED = Symbol("Flagged (outlined)", SKY, ringed=True)
TRAINING = Symbol("Training", GREY)
TEST = Symbol("Test", GREY, shape="triangle")
HER = Symbol("This woman", GREEN, 18, "star", ringed=True)


def network_drawing(
    network: PatientNetwork,
    validated: ValidatedModel,
    *,
    by_risk: bool = False,
    mark_flagged: bool = True,
    mark_test: bool = True,
) -> Drawing:
    risk, cohort = validated.cohort_risk[network.positions], network.cohort
    edges = expit(logit(np.nanmean(cohort.outcome)) + np.log([0.5, 1, 2]))
    palette = _risk_bands(edges) if by_risk else BY_OUTCOME
    kinds = np.digitize(risk, edges) if by_risk else outcome_codes(network.outcome)
    flagged = (risk >= validated.operating_point.threshold) & mark_flagged
    tested = in_first_test(validated)[network.positions] & mark_test
    symbols = [
        replace(palette[kind], ringed=bool(ringed), shape=(TEST if test else TRAINING).shape)
        for kind, ringed, test in zip(kinds, flagged, tested, strict=True)
    ]
    legend = [*palette, *([FLAGGED] if mark_flagged else []), *([TRAINING, TEST] if mark_test else [])]
    return _drawing(network.places, network.links, symbols, network.names, legend)


def surroundings_drawing(around: Surroundings) -> Drawing:
    """It holds the similar women's outcomes, and no value or row number of theirs."""
    others = len(around.places)
    to_her = np.c_[np.arange(others), np.full(others, others)]
    symbols = [*(BY_OUTCOME[code] for code in outcome_codes(around.similar.outcome)), HER]
    places, links = np.append(around.places, 0), np.vstack([around.links, to_her])
    return _drawing(places, links, symbols, [symbol.label for symbol in symbols], [HER, *BY_OUTCOME])


def _risk_bands(edges: Floats) -> tuple[Symbol, ...]:
    low, middle, high = map(percent, edges)
    return (
        Symbol(f"Under {low}", BLUE, 6),
        Symbol(f"{low} to {middle}", SKY, 8),
        Symbol(f"{middle} to {high}", ORANGE, 10),
        Symbol(f"{high} or more", VERMILION, 13),
    )


def _drawing(
    places: Places, links: Ints, symbols: Sequence[Symbol], labels: Sequence[str], legend: Sequence[Symbol]
) -> Drawing:
    groups = {symbol: str(group) for group, symbol in enumerate(dict.fromkeys(symbols))}
    network = Network()
    network.set_options(json.dumps(OPTIONS))
    for node, (place, symbol, label) in enumerate(zip(places * SPACING, symbols, labels, strict=True)):
        x, y = round(place.real), round(place.imag)
        network.add_node(node, label, symbol.shape, group=groups[symbol], x=x, y=y)
    # add_edge searches all earlier edges for each new one.
    network.edges = [{"from": first, "to": second} for first, second in links.tolist()]
    nodes, edges, *_, options = network.get_network_data()
    by_group = {group: vars(symbol) for symbol, group in groups.items()}
    return Drawing(nodes, edges, json.loads(options), by_group, [vars(symbol) for symbol in legend])
