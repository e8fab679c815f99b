import numpy as np
import pytest
from scipy.special import expit

from gravida.estimators.graph import classifier as graph_classifier
from gravida.estimators.graph.classifier import GraphClassifier
from gravida.estimators.graph.similarity import GROUPED_NODES, gather_nodes
from gravida.metrics.discrimination import auroc
from tests.estimators import closed_form

SETTINGS = [
    {"neighbours": None, "width": 1.0, "smoothing": 0.3},
    {"neighbours": 20, "width": 0.3, "smoothing": 10.0},
    {"neighbours": 3, "width": 0.05, "smoothing": 1000.0},
]


def women(tied, count=150, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.integers(4, size=(count, 3)).astype(float) if tied else rng.normal(size=(count, 3))
    y = (rng.random(count) < expit(X[:, 0] - 2)).astype(float)
    return X, np.where(rng.random(count) < 0.2, np.nan, y)


def signed(y):
    return np.nan_to_num(2 * y - 1)


@pytest.mark.parametrize("tied", [False, True])
@pytest.mark.parametrize("setting", SETTINGS)
def test_the_solver_equals_the_closed_form(setting, tied):
    X, y = women(tied)
    model = GraphClassifier(**setting).fit(X, y)
    weights = closed_form.edges(X, X, setting["neighbours"], model.sigma_)
    cases, non_cases = model.spreader_.spread(model.labels_)[model.spreader_.graph.nodes.of_woman].T
    unlabelled = np.isnan(y)
    expected = closed_form.solve(weights, model.mu_, signed(y))
    assert (cases - non_cases)[unlabelled] == pytest.approx(expected[unlabelled], abs=1e-8)


@pytest.mark.parametrize("tied", [False, True])
@pytest.mark.parametrize("setting", SETTINGS)
def test_a_new_woman_equals_a_fresh_solve_with_her_edges(setting, tied):
    X, y = women(tied)
    new, _ = women(tied, count=8, seed=1)
    model = GraphClassifier(**setting, readout="difference").fit(X, y)

    def fresh(labels):
        graph = (setting["neighbours"], model.sigma_, model.mu_)
        return [closed_form.solve_with_her(X, her, *graph, labels) for her in new]

    assert model.decision_function(new) == pytest.approx(fresh(signed(y)), abs=1e-8)
    assert model.spread(new)[:, 0] == pytest.approx(fresh(y == 1), abs=1e-8)


def test_shared_factorisations_equal_a_solve_for_each_fold():
    X, y = women(tied=True)
    folds, grid = np.arange(len(y)) % 3, [{**s, "readout": "difference"} for s in SETTINGS]
    for setting, scores in zip(grid, GraphClassifier().out_of_fold_scores(X, y, folds, grid), strict=True):
        model = GraphClassifier(**setting).fit(X, y)
        weights = closed_form.edges(X, X, setting["neighbours"], model.sigma_)
        for fold in range(3):
            shown = [(y == value) & (folds != fold) for value in (1, 0)]
            labels = shown[0] * (y == 1).sum() / shown[0].sum() - shown[1] * (y == 0).sum() / shown[1].sum()
            expected = closed_form.solve(weights, model.mu_, labels)
            assert scores[folds == fold] == pytest.approx(expected[folds == fold], abs=1e-8)


@pytest.mark.parametrize("readout", ["share", "difference"])
def test_an_island_with_no_label_gets_no_score(readout):
    X = np.array([[0.0], [1], [10], [11], [50], [51]])
    model = GraphClassifier(neighbours=1, readout=readout).fit(X, np.array([0, 0, 1, 1, np.nan, np.nan]))
    scores = model.decision_function(X)
    assert np.isnan(scores).tolist() == [False] * 4 + [True] * 2
    assert scores[2] > scores[0]


def test_a_woman_whose_weights_underflow_gets_no_score():
    model = GraphClassifier().fit(*women(tied=False))
    assert np.isnan(model.decision_function(np.full((1, 3), 1e6))).all()


def test_grouping_a_large_cohort_ranks_women_as_the_exact_graph_does(monkeypatch):
    X, y = women(tied=False, count=2500)
    new, outcome = women(tied=False, count=800, seed=1)
    grouped = GraphClassifier().fit(X, y)
    monkeypatch.setattr(graph_classifier, "gather_nodes", lambda X: gather_nodes(X, limit=len(X)))
    exact = GraphClassifier().fit(X, y)
    assert (len(grouped.labels_), len(exact.labels_)) == (GROUPED_NODES, 2500)
    scores = [model.decision_function(new) for model in (grouped, exact)]
    assert np.corrcoef(scores)[0, 1] > 0.999
    assert auroc(outcome, scores[0]) == pytest.approx(auroc(outcome, scores[1]), abs=0.003)
