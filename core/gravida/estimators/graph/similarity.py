"""The patient-similarity graph, built apart from the solver that spreads outcomes over it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.tree import DecisionTreeRegressor

from gravida.arrays import Floats, Ints

EXACT_NODES = 1500
GROUPED_NODES = 600
COARSE_NODES = 200
COARSE_SAMPLE = 2000
COARSE_COLUMNS = 6
# Distances that differ only by rounding are ties, and all tied women are linked.
TIE = 1 + 1e-9


@dataclass(frozen=True, eq=False)
class Nodes:
    """The graph's nodes. Identical women share one, which is exact and makes row order irrelevant."""

    points: Floats
    sizes: Floats
    of_woman: Ints

    @cached_property
    def distances(self) -> Floats:
        return squareform(pdist(self.points))

    @cached_property
    def typical_distance(self) -> float:
        """The mean distance between two women."""
        share = self.sizes / self.sizes.sum()
        return float(share @ self.distances @ share) or 1.0

    def total(self, per_woman: Floats) -> Floats:
        return np.bincount(self.of_woman, per_woman, len(self.points)).astype(float)


def gather_nodes(women: Floats, limit: int = EXACT_NODES) -> Nodes:
    """A node for each distinct woman or, above `limit` of them, for each small group of near-identical women.

    Grouping bounds time and memory whatever the cohort's size. It never sees an outcome.
    """
    points, of_woman, sizes = np.unique(women, axis=0, return_inverse=True, return_counts=True)
    if len(points) > limit:
        tree = DecisionTreeRegressor(max_leaf_nodes=GROUPED_NODES, max_features="sqrt", random_state=0)
        leaves, group = np.unique(tree.fit(points, points, sizes).apply(points), return_inverse=True)
        points, of_woman, sizes = tree.tree_.value[leaves, :, 0], group[of_woman], np.bincount(group, sizes)
    return Nodes(points, sizes.astype(float), of_woman)


def coarse_nodes(women: Floats) -> Nodes:
    """Few enough to be built anew in every inner fold. A sample draws the groups, and everyone joins one."""
    step = 1 + len(women) // COARSE_SAMPLE
    # So shallow a tree has no splits to spare for the columns that vary least.
    spread = women[::step].var(axis=0).round(9)
    widest = women[:, np.argsort(-spread, kind="stable")[:COARSE_COLUMNS]].astype(np.float32)
    sample = widest[::step][np.lexsort(widest[::step].T)]
    tree = DecisionTreeRegressor(max_leaf_nodes=COARSE_NODES, random_state=0)
    leaves = tree.fit(sample, sample, check_input=False).apply(widest, check_input=False)
    of_woman = np.cumsum(np.bincount(leaves) > 0)[leaves] - 1
    sizes = np.bincount(of_woman).astype(float)
    return Nodes(
        np.column_stack([np.bincount(of_woman, column) / sizes for column in women.T]), sizes, of_woman
    )


@dataclass(frozen=True, eq=False)
class Graph:
    """Weights `exp(-distance / sigma^2)` on the symmetric union of nearest neighbours.

    Lee et al., Scientific Reports 2022;12:15793. With `neighbours=None`, everyone is linked.
    """

    nodes: Nodes
    neighbours: int | None
    sigma: float

    @cached_property
    def weights(self) -> Floats:
        """Between one woman of a node and one of another; 1 within a node."""
        return self._weigh(self.nodes.distances, self._node_reach)

    def weights_to(self, women: Floats) -> Floats:
        """The edges that new women would have, by the same rule, with the graph's own edges frozen."""
        distances = cdist(women, self.nodes.points)
        return self._weigh(distances, self._reach(distances))

    @cached_property
    def _node_reach(self) -> Floats:
        return self._reach(self.nodes.distances)

    def _reach(self, distances: Floats) -> Floats:
        """The distance to the last of each row's neighbours, not counting her own node."""
        if self.neighbours is None or self.neighbours >= distances.shape[1]:
            return np.full(len(distances), np.inf)
        others = np.where(distances > 0, distances, np.inf)
        others.partition(self.neighbours - 1, axis=1)
        return others[:, self.neighbours - 1] * TIE

    def _weigh(self, distances: Floats, reach: Floats) -> Floats:
        weights = np.exp(distances * (-1 / self.sigma**2))
        weights *= (distances <= reach[:, None]) | (distances <= self._node_reach)
        return weights


def graph_of(nodes: Nodes, neighbours: int | None, width: float) -> Graph:
    return Graph(nodes, neighbours, sigma=float(np.sqrt(width * nodes.typical_distance)))
