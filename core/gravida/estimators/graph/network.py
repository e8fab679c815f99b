"""A fitted network: a regression's log-odds, corrected by what happened to the women nearby.

It is plain arrays, so that one can ship with Gravida and score without the modelling libraries.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gravida.arrays import Floats
from gravida.estimators.distances import squared_distances

# Every woman has this many imaginary neighbours of each outcome, who agree with the regression.
PRIOR_WOMEN = 2.0


@dataclass(frozen=True, eq=False)
class Network:
    """It may hold several regressions, which then share the nodes. Results have a column for each."""

    coefficients: Floats
    """The intercepts are the first row."""
    likeness: Floats
    """How much each column counts in the distance between two women."""
    points: Floats
    """The nodes, in columns that are already multiplied by `likeness`."""
    sigma: float
    counts: Floats
    """By node: its affected women, those that the regression expected, and the same for the unaffected."""

    def log_odds(self, X: Floats) -> Floats:
        return self.regression(X) + self.correction(X)

    def regression(self, X: Floats) -> Floats:
        return X @ self.coefficients[1:] + self.coefficients[0]

    def correction(self, X: Floats) -> Floats:
        """The log of observed over expected odds among her neighbours. No other new woman plays a part."""
        return corrections([self], X)[0]


def corrections(networks: Sequence[Network], X: Floats) -> list[Floats]:
    """Each one's `correction`, for networks that differ only in their width and counts."""
    near: list[list[Floats]] = [[] for _ in networks]
    for distances in squared_distances(X * networks[0].likeness, networks[0].points):
        np.sqrt(distances, out=distances)
        for blocks, network in zip(near, networks, strict=True):
            links = distances * (-1 / network.sigma**2)
            blocks.append(np.exp(links, out=links) @ network.counts.reshape(len(network.points), -1))
    counts = (np.hsplit(np.vstack(blocks) + PRIOR_WOMEN, 4) for blocks in near)
    return [
        np.log(cases * expected_others / (expected * others))
        for cases, expected, others, expected_others in counts
    ]
