"""Graph-based semi-supervised learning as a classifier of new women, in the form of Lee et al. (2022)."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

import numpy as np

from gravida.arrays import Flags, Floats, Ints
from gravida.estimators.base import Classifier
from gravida.estimators.graph.similarity import Nodes, gather_nodes, graph_of
from gravida.estimators.graph.spreading import Spreader, spreader_of

Readout = Literal["difference", "share"]
# A share of exactly 0 has no log-odds, so each is drawn this far towards the cohort's own.
SHRINKAGE = 0.05


class GraphClassifier(Classifier):
    """Spreads cases (`p`) and non-cases (`q`) over the patient graph. An outcome of NaN is unlabelled.

    The readout is the paper's `p - q` ("difference") or the log-odds of `p / (p + q)` ("share"). A woman
    whom no label reaches scores NaN.

    So that one grid suits any cohort, `sigma^2` is `width` times the mean distance between two women,
    and `mu` is `smoothing` over the mean degree. Both are kept, as `sigma_` and `mu_`.
    """

    neighbours: int | None = None
    width: float = 1.0
    smoothing: float = 1.0
    readout: Readout = "share"

    semi_supervised = True

    def _fit(self, X: Floats, y: Floats) -> None:
        nodes = gather_nodes(X)
        self.spreader_ = spreader_of(graph_of(nodes, self.neighbours, self.width), self.smoothing)
        self.sigma_, self.mu_ = self.spreader_.graph.sigma, self.spreader_.mu
        self.labels_ = _labels(nodes, y)

    def spread(self, X: Floats) -> Floats:
        """`p` and `q`, a row for each new woman."""
        distinct, which = np.unique(X, axis=0, return_inverse=True)
        return self.spreader_.spread_to(distinct, self.labels_)[which]

    def _decision_function(self, X: Floats) -> Floats:
        cases, non_cases = self.labels_.sum(axis=0)
        return read_out(self.spread(X), self.readout, cases / (cases + non_cases))

    def out_of_fold_scores(
        self, X: Floats, y: Floats, folds: Ints, grid: Sequence[Mapping[str, Any]]
    ) -> Floats:
        """Each woman's score with her fold's labels hidden, a row for each setting.

        With a row of `folds` for each repeat, each setting has a row for each repeat. All folds and
        repeats share a graph and its factorisation, and both readouts share a solve.
        """
        nodes, repeats = gather_nodes(X), np.atleast_2d(folds)
        labels = [hide_folds(nodes, y == outcome, repeats) for outcome in (1, 0)]
        widths = repeats.max(axis=1, keepdims=True) + 1
        labelling = repeats % widths + widths.cumsum(axis=0) - widths

        def solve(spreader: Spreader) -> Floats:
            return np.array([spreader.spread(own)[nodes.of_woman, labelling].ravel() for own in labels]).T

        return self._read_grid(nodes, y, grid, solve).reshape(len(grid), *folds.shape)

    def scores_by_setting(
        self, X: Floats, y: Floats, new: Floats, grid: Sequence[Mapping[str, Any]]
    ) -> Floats:
        """The new women's scores from a fit with each setting, a row for each."""
        nodes, (distinct, which) = gather_nodes(X), np.unique(new, axis=0, return_inverse=True)
        labels = _labels(nodes, y)
        return self._read_grid(nodes, y, grid, lambda spreader: spreader.spread_to(distinct, labels)[which])

    def _read_grid(
        self, nodes: Nodes, y: Floats, grid: Sequence[Mapping[str, Any]], solve: Callable[[Spreader], Floats]
    ) -> Floats:
        """Neighbouring settings share their graph, and their solve, as far as they agree."""
        scores, graph, solved = [], None, None
        for setting in ({**self.get_params(), **change} for change in grid):
            shape = (setting["neighbours"], setting["width"], setting["smoothing"])
            if graph is None or solved is None or shape[:2] != solved[:2]:
                graph = graph_of(nodes, *shape[:2])
            if shape != solved:
                spread, solved = solve(spreader_of(graph, shape[2])), shape
            scores.append(read_out(spread, setting["readout"], float(np.nanmean(y))))
        return np.array(scores)


def hide_folds(nodes: Nodes, women: Flags, repeats: Ints) -> Floats:
    """A column for each fold of each repeat: the nodes' counts of these women outside it.

    What remains of a class is scaled up to its full count. Otherwise a fold that hides more cases would
    score lower throughout, and hidden women would score unlike new ones.
    """
    kept = [women & (folds != fold) for folds in repeats for fold in range(folds.max() + 1)]
    counts = np.array([nodes.total(shown) for shown in kept]).T
    return counts * women.sum() / counts.sum(axis=0)


def read_out(spread: Floats, readout: Readout, prevalence: float) -> Floats:
    cases, non_cases = np.maximum(spread, 0).T
    reached = np.where(cases + non_cases > 0, cases + non_cases, np.nan)
    if readout == "difference":
        return np.where(np.isnan(reached), np.nan, cases - non_cases)
    share = (1 - SHRINKAGE) * cases / reached + SHRINKAGE * prevalence
    return np.log(share / (1 - share))


def _labels(nodes: Nodes, outcome: Floats) -> Floats:
    return np.column_stack([nodes.total(outcome == 1), nodes.total(outcome == 0)])
