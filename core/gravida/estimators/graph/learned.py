"""The patient network that learns what makes two women alike, and starts from a regression."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from gravida.arrays import Floats, Ints
from gravida.estimators.base import Classifier
from gravida.estimators.graph.classifier import GraphClassifier
from gravida.estimators.graph.network import Network, corrections
from gravida.estimators.graph.similarity import coarse_nodes, graph_of
from gravida.estimators.graph.spreading import spreader_of
from gravida.estimators.linear.ridge_logistic import null_model
from gravida.estimators.linear.spline_logistic import SplineLogistic
from gravida.metrics.logistic import ridge_path, risk_of, with_intercept

SMOOTHING = 0.3
LIKENESS_PENALTY = 3.0
# A variable with no effect still counts a little, as a share of the mean squared weight.
LEAST_LIKENESS = 0.05
# Of each outcome: enough to weigh the variables.
SAMPLE = 4000


class LearnedGraphClassifier(Classifier):
    """Spreads outcomes, and what a regression expected, over a graph. An outcome of NaN is unlabelled.

    `penalty` is the regression's ridge penalty. With None there is no regression, and all is neighbours.
    `width` is as in `GraphClassifier`.
    """

    penalty: float | None = 30.0
    width: float = 0.5

    gives_log_odds = True
    semi_supervised = True

    def _fit(self, X: Floats, y: Floats) -> None:
        (self.network_,) = _networks(X, y, [self.penalty], [self.width])
        self.likeness_ = self.network_.likeness
        women = _spread_through(X)
        self.neighbours_share_ = _unexplained(self.network_.log_odds(women), self.network_.regression(women))

    def _decision_function(self, X: Floats) -> Floats:
        return self.network_.log_odds(X)[:, 0]

    def out_of_fold_scores(
        self, X: Floats, y: Floats, folds: Ints, grid: Sequence[Mapping[str, Any]]
    ) -> Floats:
        """A row for each setting. The distance is learned from outcomes, so each fold learns its own."""
        scores = np.empty((len(grid), len(y)))
        for held in (folds == fold for fold in range(folds.max() + 1)):
            scores[:, held] = self.scores_by_setting(X[~held], y[~held], X[held], grid)
        return scores

    def scores_by_setting(
        self, X: Floats, y: Floats, new: Floats, grid: Sequence[Mapping[str, Any]]
    ) -> Floats:
        """The new women's scores from a fit with each setting, a row for each."""
        settings = [{**self.get_params(), **change} for change in grid]
        penalties, widths = ([*dict.fromkeys(s[name] for s in settings)] for name in ("penalty", "width"))
        networks = [*_networks(X, y, penalties, widths)]
        scores = networks[0].regression(new) + corrections(networks, new)
        return np.array(
            [scores[widths.index(s["width"])][:, penalties.index(s["penalty"])] for s in settings]
        )


def patient_network(**setting: Any) -> Classifier:
    """A setting without a regression's penalty is one of the paper's own form."""
    return LearnedGraphClassifier(**setting) if "penalty" in setting else GraphClassifier(**setting)


def learn_likeness(X: Floats, y: Floats) -> Floats:
    """Each column counts by how far it moves the risk, in a model that lets the risk bend."""
    sample = np.concatenate([_spread_through(np.flatnonzero(y == outcome)) for outcome in (0, 1)])
    X, y = np.asfortranarray(X[sample]), y[sample]
    effects = SplineLogistic(LIKENESS_PENALTY).fit(X, y).effects(X)
    squares = effects.var(axis=0) / np.maximum(X.var(axis=0), 1e-12)
    weights = np.sqrt(squares + LEAST_LIKENESS * squares.mean() + 1e-12)
    # Rounded, so that another machine's last digits do not gather the women into other nodes.
    return (weights / weights.max()).round(3)


def _networks(
    X: Floats, y: Floats, penalties: Sequence[float | None], widths: Sequence[float]
) -> Iterator[Network]:
    """One for each width, with a regression for each penalty."""
    known = ~np.isnan(y)
    women, outcome = X[known], y[known]
    design, likeness = with_intercept(women), learn_likeness(women, outcome)
    coefficients = _regressions(design, outcome, penalties)
    nodes = coarse_nodes(X * likeness)

    def total(values: Floats) -> Floats:
        return np.bincount(nodes.of_woman[known], values, len(nodes.points)).astype(float)[:, None]

    expected = np.hstack([total(risk_of(design @ regression)) for regression in coefficients.T])
    cases, followed = np.tile(total(outcome), len(penalties)), total(np.ones(len(outcome)))
    labels = np.hstack([cases, expected, followed - cases, followed - expected])
    for width in widths:
        spreader = spreader_of(graph_of(nodes, None, width), SMOOTHING)
        counts = spreader.means(labels) * nodes.sizes[:, None]
        yield Network(coefficients, likeness, nodes.points, spreader.graph.sigma, counts)


def _regressions(design: Floats, outcome: Floats, penalties: Sequence[float | None]) -> Floats:
    """A column for each."""
    null, given = null_model(design[:, 1:], outcome), [p for p in penalties if p is not None]
    fits = dict(zip(given, ridge_path(design, outcome, given, null), strict=True))
    return np.column_stack([null if p is None else fits[p].coefficients for p in penalties])


def _spread_through(rows: np.ndarray) -> np.ndarray:
    return rows[:: 1 + len(rows) // SAMPLE]


def _unexplained(score: Floats, regression: Floats) -> float:
    """The share of the score's variance that the regression alone does not give."""
    if min(np.ptp(regression), np.ptp(score)) < 1e-9:
        return 1.0
    return float(1 - np.corrcoef(score[:, 0], regression[:, 0])[0, 1] ** 2)
