import numpy as np
import pytest
from sklearn import inspection
from sklearn.linear_model import LogisticRegression

from gravida.metrics.discrimination import auroc
from gravida.models.fitting import fit
from gravida.models.recipe import Recipe
from gravida.validation import importance
from gravida.validation.importance import permutation_importance
from tests.invented import cohort_of, planted


def test_it_agrees_with_scikit_learn_within_the_noise_of_shuffling():
    women = planted(500)[0].only("abc")
    women = cohort_of(women.values.round(), women.outcome)
    model = LogisticRegression().fit(women.values, women.outcome)
    ours = permutation_importance(model.decision_function, women, {"auroc": auroc}, 150)["auroc"]
    theirs = inspection.permutation_importance(
        model, women.values, women.outcome, scoring="roc_auc", n_repeats=150, random_state=1
    )
    assert np.all(np.abs(ours.mean - theirs.importances_mean) < 4 * theirs.importances_std * np.sqrt(2 / 150))
    assert ours.sd.to_numpy() == pytest.approx(theirs.importances_std, rel=0.3)


def test_the_only_variable_of_a_perfect_model_is_worth_half_its_auroc():
    outcome = np.arange(1000) % 2
    women = cohort_of({"self": outcome}, outcome)
    found = permutation_importance(lambda values: values["self"].to_numpy(), women, {"auroc": auroc})
    assert found["auroc"].mean["self"] == pytest.approx(0.5, abs=0.01)


def test_a_fitted_model_is_read_by_variable_with_gaps_and_in_batches(monkeypatch):
    model = fit(planted(1500)[0], Recipe("logistic"))
    new, _ = planted(1500, seed=1, gaps=0.05, unknown=0.05)

    def found():
        by = permutation_importance(lambda values: model.predict(values).risk, new, {"auroc": auroc}, 5)
        return by["auroc"]

    whole = found()
    assert whole.falls.shape == (5, 4)
    assert whole.mean["a"] > whole.mean["b"] > 0.02 > whole.mean[["c", "clinic"]].abs().max()
    monkeypatch.setattr(importance, "ROWS_AT_ONCE", 3000)
    assert found().falls.equals(whole.falls)
