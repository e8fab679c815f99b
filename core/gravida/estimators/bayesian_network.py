"""A discrete Bayesian network that predicts from the outcome's Markov blanket."""

import numpy as np
from scipy.special import xlogy

from gravida.arrays import Floats, Ints
from gravida.estimators.base import WeightedClassifier
from gravida.estimators.preprocessing.discretiser import Discretiser

OUTCOME = 0
INTERVALS = 4
MOST_PARENTS = 2
# Pure maximum likelihood would call impossible whatever the training women happened not to show.
PSEUDO_COUNT = 0.5


class BayesianNetwork(WeightedClassifier):
    """Node 0 is the outcome, and node `i + 1` is column `i` cut into quarters.

    Arrows are added one at a time, while one improves Akaike's criterion. Only the tables of the outcome and
    of its children bear on a risk, so only those are kept. Weights change the tables and not the arrows.
    """

    gives_log_odds = True

    def _fit(self, X: Floats, y: Floats, weights: Floats) -> None:
        self.discretiser_ = Discretiser(INTERVALS).fit(X)
        nodes = np.vstack([y.astype(int), self.discretiser_.codes(X).T])
        levels = nodes.max(axis=1) + 1
        self.parents_ = _learn_parents(nodes, levels)
        self.log_tables_ = {}
        for node, parents in enumerate(self.parents_):
            if OUTCOME in (family := [*parents, node]):
                counts = np.full(levels[family], PSEUDO_COUNT)
                np.add.at(counts, tuple(nodes[family]), weights)
                self.log_tables_[node] = np.log(counts / counts.sum(axis=-1, keepdims=True))

    def _decision_function(self, X: Floats) -> Floats:
        codes = self.discretiser_.codes(X).T

        def log_chance(outcome: int) -> Floats:
            nodes = np.vstack([np.full(len(X), outcome), codes])
            tables = self.log_tables_.items()
            return np.sum([table[tuple(nodes[[*self.parents_[n], n]])] for n, table in tables], axis=0)

        return log_chance(1) - log_chance(0)


def _learn_parents(nodes: Ints, levels: Ints) -> list[list[int]]:
    parents: list[list[int]] = [[] for _ in nodes]
    gains = np.column_stack([_gains(nodes, levels, child, []) for child in range(len(nodes))])
    reaches = np.eye(len(nodes), dtype=bool)
    while (allowed := np.where(reaches.T, 0.0, gains)).max() > 0:
        # An arrow often gains the same both ways. The first wins, so it then points away from the outcome.
        parent, child = map(int, np.argwhere(allowed >= allowed.max() * (1 - 1e-9))[0])
        parents[child].append(parent)
        reaches |= np.outer(reaches[:, parent], reaches[child])
        full = len(parents[child]) == MOST_PARENTS
        gains[:, child] = 0.0 if full else _gains(nodes, levels, child, parents[child])
    return parents


def _gains(nodes: Ints, levels: Ints, child: int, parents: list[int]) -> Floats:
    """For each node as one more parent: the log-likelihood gained, less the parameters added."""
    family = [*parents, child]
    cells = int(levels[family].prod())
    cell = np.ravel_multi_index(tuple(nodes[family]), levels[family])
    counts = np.array([np.bincount(node * cells + cell, minlength=INTERVALS * cells) for node in nodes])
    counts = counts.reshape(len(nodes), INTERVALS, -1, levels[child])

    def log_likelihood(tables: Ints) -> Floats:
        shares = tables / np.maximum(tables.sum(axis=-1, keepdims=True), 1)
        return xlogy(tables, shares).sum(axis=(1, 2, 3))

    added = (levels - 1) * levels[parents].prod() * (levels[child] - 1)
    gained = log_likelihood(counts) - log_likelihood(counts.sum(axis=1, keepdims=True))
    return np.where(added > 0, gained - added, 0.0)
