import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.linear_model import LogisticRegression

from gravida.estimators.graph.learned import SMOOTHING, LearnedGraphClassifier, learn_likeness
from gravida.estimators.graph.network import PRIOR_WOMEN
from gravida.metrics.discrimination import auroc
from gravida.models.fitting import fit
from gravida.models.recipe import Recipe
from tests.invented import planted, u_shaped


def test_it_equals_the_formula_written_out_with_a_node_for_each_woman():
    rng = np.random.default_rng(0)
    X, new = rng.normal(size=(150, 3)), rng.normal(size=(7, 3))
    y = np.where(np.arange(150) < 20, np.nan, X[:, 0] ** 2 + X[:, 1] + rng.normal(size=150) > 2)
    model, known = LearnedGraphClassifier(penalty=3.0, width=0.5).fit(X, y), ~np.isnan(y)
    regression = LogisticRegression(C=1 / 3, tol=1e-12).fit(X[known], y[known])
    distances = cdist(X * model.likeness_, X * model.likeness_)
    scale = 0.5 * distances.mean()
    weights, expected = np.exp(-distances / scale), regression.predict_proba(X)[:, 1]
    system = np.eye(150) + SMOOTHING / weights.sum(1).mean() * (np.diag(weights.sum(1)) - weights)
    labels = np.where(known, [y, expected, 1 - y, 1 - expected], 0).T
    links = np.exp(-cdist(new * model.likeness_, X * model.likeness_) / scale)
    a, b, c, d = (links @ np.linalg.solve(system, labels) + PRIOR_WOMEN).T
    by_hand = regression.decision_function(new) + np.log((a / c) / (b / d))
    assert model.decision_function(new) == pytest.approx(by_hand, abs=1e-5)


def test_a_measurement_that_is_dangerous_at_both_ends_counts_most_in_the_distance():
    cohort, _ = u_shaped()
    likeness = learn_likeness(cohort.values.to_numpy(), cohort.outcome)
    assert likeness[0] == 1
    assert likeness[2:].max() < 0.4


def test_neighbours_find_a_u_shaped_risk_that_regression_misses_and_get_the_credit():
    (cohort, _), (new, truth) = u_shaped(), u_shaped(5000, seed=1)
    network, logistic = (fit(cohort, Recipe(kind)) for kind in ("graph", "logistic"))
    found, straight = (auroc(new.outcome, model.predict(new.values).risk) for model in (network, logistic))
    assert found > max(straight + 0.1, auroc(new.outcome, truth) - 0.03)
    assert network.neighbours_share > 0.8


def test_a_straight_risk_is_credited_to_the_regression():
    assert fit(planted(1400)[0], Recipe("graph")).neighbours_share < 0.1


@pytest.mark.parametrize(("penalty", "width"), [(30.0, 0.5), (0.3, 0.25), (None, 0.25)])
def test_inner_folds_give_a_half_on_wide_noise(penalty, width):
    """A distance learned from everyone, and not in each fold, would make cases look alike."""
    cohorts = np.random.default_rng(0).normal(size=(5, 900, 30))
    y, folds, model = (
        np.tile([0.0, 0.0, 1.0], 300),
        np.arange(900) % 5,
        LearnedGraphClassifier(penalty, width),
    )
    found = [auroc(y, model.out_of_fold_scores(X, y, folds, [{}])[0]) for X in cohorts]
    assert np.mean(found) == pytest.approx(0.5, abs=0.03)


def test_the_focused_network_learns_a_rare_outcome_about_as_well_as_regression():
    cohort, new = planted(1500, effect=0.6, base=-3.2)[0], planted(8000, 1, effect=0.6, base=-3.2)[0]
    risks = (fit(cohort, Recipe(kind)).predict(new.values).risk for kind in ("focused-network", "logistic"))
    focused, logistic = (auroc(new.outcome, risk) for risk in risks)
    assert focused > logistic - 0.03
