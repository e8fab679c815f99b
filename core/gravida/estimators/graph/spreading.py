"""Spreading labels over a graph: `f = (I + mu L)^-1 y`, with `L = D - W` (Lee et al. 2022).

With `m` women in a node, the same equations read `(M + mu L) f = Y` for the nodes' means and label
totals, where an edge weighs as much as all the edges between the two nodes' women.
"""

from functools import cached_property

import numpy as np
from scipy.linalg import cho_factor, cho_solve, lapack

from gravida.arrays import Floats
from gravida.estimators.graph.similarity import Graph

TOLERANCE = 1e-11
BATCH = 512


class Spreader:
    """One factorisation, which does not depend on labels, and so serves any number of labellings."""

    def __init__(self, graph: Graph, mu: float) -> None:
        self.graph, self.mu = graph, mu
        sizes = graph.nodes.sizes
        self._degrees = graph.weights @ sizes
        system = graph.weights * sizes
        system *= -mu * sizes[:, None]
        system[np.diag_indices_from(system)] += sizes * (1 + mu * self._degrees)
        self._factor = cho_factor(system.T, lower=True, overwrite_a=True, check_finite=False)

    def means(self, labels: Floats) -> Floats:
        """The mean value in each node, for each column of the nodes' label totals."""
        if len(labelled := np.flatnonzero(labels.any(axis=1))) >= labels.shape[1]:
            return cho_solve(self._factor, labels, check_finite=False)
        # Many labellings of a few affected women: it is less work to spread each of them once.
        each = np.equal.outer(np.arange(len(labels)), labelled).astype(float)
        return cho_solve(self._factor, each, check_finite=False) @ labels[labelled]

    def spread(self, labels: Floats) -> Floats:
        """The value of an unlabelled woman in each node, for each column of the nodes' label totals.

        It is the node's mean, less what its women's own labels add to that.
        """
        own = labels / (self.graph.nodes.sizes * (1 + self.mu * self._degrees))[:, None]
        return self.means(labels) - own

    def spread_to(self, women: Floats, labels: Floats) -> Floats:
        """The value of each new woman in the graph that holds the training women and her alone.

        Her edges `e` raise her neighbours' degrees, so with `z = (A + diag e)^-1 e` her value is
        `z'Y / (1 + sum e - e'z)`. No other new woman plays a part.
        """
        values = np.empty((len(women), labels.shape[1]))
        for start in range(0, len(women), BATCH):
            batch = slice(start, start + BATCH)
            edges = self.graph.weights_to(women[batch]) * (self.mu * self.graph.nodes.sizes)
            solved = self._solve_with(edges)
            values[batch] = solved @ labels / (1 + np.vecdot(edges, 1 - solved))[:, None]
        return values

    @cached_property
    def _inverse(self) -> Floats:
        lower = np.tril(lapack.dpotri(self._factor[0], lower=True)[0])
        return lower + np.tril(lower, -1).T

    def _solve_with(self, edges: Floats) -> Floats:
        """Conjugate gradients, a row a woman. One woman barely changes `A`, so with `A^-1` as the
        preconditioner a few steps reach rounding error."""
        scale = np.maximum(edges.max(axis=1, keepdims=True), np.finfo(float).tiny)
        residual = edges / scale
        solved, direction, pushed = (np.zeros_like(edges) for _ in range(3))
        previous = np.ones((len(edges), 1))
        goal = None
        for _ in range(edges.shape[1] + 10):
            guess = residual @ self._inverse
            size = np.vecdot(residual, guess)[:, None]
            goal = size * TOLERANCE**2 if goal is None else goal
            open_rows = size > goal
            if not open_rows.any():
                break
            carry = np.divide(size, previous, out=np.zeros_like(size), where=open_rows)
            direction = guess + carry * direction
            pushed = residual + carry * pushed  # A times the direction, without the product
            change = pushed + edges * direction
            curvature = np.vecdot(direction, change)[:, None]
            step = np.divide(size, curvature, out=np.zeros_like(size), where=open_rows)
            solved += step * direction
            residual -= step * change
            previous = size
        return solved * scale


def spreader_of(graph: Graph, smoothing: float) -> Spreader:
    sizes = graph.nodes.sizes
    mean_degree = sizes @ graph.weights @ sizes / sizes.sum()
    return Spreader(graph, float(smoothing / mean_degree))
