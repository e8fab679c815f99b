"""The hybrid, and the other estimators of its paper that have no file of their own."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import expit, logit
from scipy.stats import chi2_contingency
from sklearn.linear_model import LogisticRegression

from gravida.estimators.hybrid import Hybrid, Member
from gravida.estimators.linear import rbf_svm
from gravida.estimators.linear.forward_logistic import ForwardLogistic
from gravida.estimators.neural.boosted_perceptron import BoostedPerceptron, Perceptron
from gravida.metrics.confusion import count_flags
from gravida.metrics.discrimination import auroc
from gravida.metrics.logistic import log_loss, with_intercept
from gravida.models.fitting import fit
from gravida.models.kinds.qiu import KINDS
from gravida.models.recipe import Recipe
from gravida.models.splits import CrossValidation
from gravida.models.training import prepare, train
from tests.invented import cohort_of
from tests.real_cohorts import OPT, real_cohort


def drawn(log_odds, women, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(women, 4))
    return X, (rng.random(women) < expit(log_odds(X))).astype(int)


def crossed(X):
    """No column says anything by itself."""
    return 3 * X[:, 0] * X[:, 1]


def test_forward_selection_enters_the_strongest_first_and_fits_as_scikit_learn_does():
    X, y = drawn(lambda X: 0.5 * X[:, 1] + 1.5 * X[:, 3], 1000)
    weights = np.where(y, 5.0, 1.0)
    padded = np.column_stack([X, np.zeros(1000)])
    ours = ForwardLogistic(alpha=0.001).fit(padded, y, weights)
    theirs = LogisticRegression(C=np.inf, tol=1e-9).fit(X[:, [3, 1]], y, weights)
    assert ours.entered_ == [3, 1]
    assert ours.decision_function(padded) == pytest.approx(theirs.decision_function(X[:, [3, 1]]), abs=2e-3)


def test_a_first_yes_no_column_enters_at_pearsons_p_value():
    table = np.array([[60, 20], [45, 30]])
    x, y = np.repeat([[0, 0, 1, 1], [0, 1, 0, 1]], table.ravel(), axis=1)
    p = chi2_contingency(table, correction=False).pvalue
    assert [ForwardLogistic(p * share).fit(x[:, None] * 1.0, y).entered_ for share in (0.99, 1.01)] == [
        [],
        [0],
    ]


def test_the_perceptrons_gradient_matches_finite_differences():
    (X, y), rng = drawn(crossed, 50), np.random.default_rng(1)
    design, weights, parameters = with_intercept(X), rng.random(50), rng.normal(size=1 + 3 + 5 * 3)
    slopes = approx_fprime(parameters, lambda p: log_loss(y, Perceptron(3, p).log_odds(design), weights))
    assert Perceptron(3, parameters).gradient(design, y, weights) == pytest.approx(slopes, abs=1e-4)


@pytest.mark.parametrize("estimator", [BoostedPerceptron, rbf_svm.RbfSvm, Hybrid])
def test_an_interaction_is_found(estimator):
    X, y = drawn(crossed, 3000, seed=1)
    score = estimator().fit(*drawn(crossed, 1200)).decision_function(X)
    assert auroc(y, score) > auroc(y, crossed(X)) - 0.07


def test_the_svm_ranks_a_rare_outcome_exactly_and_by_approximation(monkeypatch):
    def rare(X):
        return X[:, 0] + X[:, 1] - 4.8

    training, (X, y) = drawn(rare, 1500), drawn(rare, 8000, seed=1)
    exact = rbf_svm.RbfSvm().fit(*training).decision_function(X)
    monkeypatch.setattr(rbf_svm, "MOST_WOMEN_EXACTLY", 0)
    approximate = rbf_svm.RbfSvm().fit(*training).decision_function(X)
    assert y.mean() < 0.025
    assert min(auroc(y, exact), auroc(y, approximate)) > auroc(y, rare(X)) - 0.05
    assert np.corrcoef(exact, approximate)[0, 1] > 0.9


def test_votes_are_weighted_by_confidence():
    class Reads(int):
        def decision_function(self, X):
            return logit(X[:, self])

    hybrid, chances = Hybrid(), np.array([[0.9, 0.4, 0.45], [0.6, 0.7, 0.05], [0.1, 0.2, 0.3]])
    hybrid.classes_, hybrid.n_features_in_ = np.array([False, True]), 3
    hybrid.voters_ = [Member(Reads(column), 0.7) for column in range(3)]
    assert hybrid.predict(chances).tolist() == [False, True, False]
    assert hybrid.confidence(chances) == pytest.approx([1.15 / 3, 1.3 / 3, 2.4 / 3])


def test_a_useless_member_has_no_vote_and_it_is_said_when_all_are_useless():
    hybrid = Hybrid().fit(*drawn(crossed, 1200))
    assert hybrid.logistic_ not in hybrid.voters_
    assert hybrid.svm_ in hybrid.voters_
    assert not hybrid.notice_
    assert "None of the hybrid's three members" in Hybrid().fit(*drawn(lambda X: -1, 1200)).notice_


@pytest.mark.parametrize("kind", [kind.name for kind in KINDS])
@pytest.mark.parametrize("column", [np.ones(12), np.arange(12.0)], ids=["constant", "separating"])
def test_two_events_are_enough_to_fit(kind, column):
    cohort = cohort_of({"a": column}, np.arange(12) > 9)
    assert np.isfinite(fit(cohort, Recipe(kind, weight=1000)).predict(cohort.values).risk).all()


def test_a_higher_weight_finds_more_real_gestational_diabetes_at_the_papers_own_rule():
    cohort = real_cohort(OPT, "Gest.diab")
    cohort = cohort.take(cohort.labelled)
    folds, y = CrossValidation(5, 1).assign(cohort, 0)[0], cohort.outcome
    flagged = {weight: np.empty(len(y), dtype=bool) for weight in (1, 10, 100)}
    for held in (folds == fold for fold in range(5)):
        X = prepare(cohort.take(~held), Recipe("hybrid"))(cohort.values)
        for weight, flags in flagged.items():
            flags[held] = train(Recipe("hybrid", weight=weight), {}, X[~held], y[~held]).predict(X[held])
    plain, middle, heavy = (count_flags(y, flags) for flags in flagged.values())
    assert plain.sensitivity < middle.sensitivity < heavy.sensitivity
    assert middle.sensitivity > 2 * middle.false_positive_rate
