from dataclasses import replace

import numpy as np
import pytest

from gravida.errors import InputError
from gravida.estimators.preprocessing.imputers import ChainedImputer
from gravida.metrics.discrimination import auroc
from gravida.models.fitting import fit, train_again
from gravida.models.multiple_imputation import imputations
from gravida.models.recipe import Recipe
from gravida.models.regression import equation_of
from gravida.models.splits import CrossValidation
from gravida.validation.analysis import validate
from gravida.validation.findings import analysis_findings
from tests.benchmarks.missing_at_random import TRUE, coverage, with_gaps
from tests.invented import cohort_of, planted

MULTIPLE, COMPLETE = (Recipe("logistic", imputation=name) for name in ("multiple", "complete-cases"))
QUICK = CrossValidation(3, 1)


def test_pooled_intervals_cover_the_truth_where_complete_cases_do_not():
    # Of 120 intervals that truly cover 95%, fewer than 90% would do so one time in a hundred.
    pooled = coverage(40, 600)
    assert pooled["covered"].mean() >= 0.9
    assert pooled["bias"].abs().max() < 0.12
    assert coverage(40, 600, multiple=False)["covered"]["age"] < 0.6


def test_every_gap_takes_a_real_value_and_the_copies_differ():
    cohort, _ = planted(300, gaps=0.2)
    first, second = imputations(cohort, 2, 0)
    assert np.isin(first[:, 0], cohort.values["a"]).all()
    assert (first[:, 3:].sum(axis=1) == 1).all()
    assert ((first != second)[:, 0] <= cohort.values["a"].isna()).all()
    assert (first != second).any()


def test_a_new_womans_gaps_get_their_conditional_means():
    covariance = np.array([[1, 0.6, 0.5], [0.6, 1, 0.4], [0.5, 0.4, 1]])
    rng = np.random.default_rng(0)
    X = rng.multivariate_normal([0, 0, 0], covariance, 8000)
    imputer = ChainedImputer().fit(np.where(rng.random(X.shape) < 0.2, np.nan, X))
    assert imputer.transform(np.array([[2, np.nan, np.nan]]))[0] == pytest.approx([2, 1.2, 1], abs=0.07)


def test_the_pooled_model_keeps_the_true_effects():
    terms = equation_of(fit(with_gaps(10_000, 0), MULTIPLE)).terms
    assert [term.coefficients[0] for term in terms] == pytest.approx([*TRUE.values()], abs=0.12)


def test_no_outcome_leaks_through_the_imputed_values():
    rng = np.random.default_rng(0)
    X = np.where(rng.random((500, 20)) < 0.5, np.nan, rng.normal(size=(500, 20)))
    noise = cohort_of(X, rng.random(500) < 0.3)
    validated = validate(noise, [MULTIPLE], QUICK)["logistic"]
    assert validated.held_out.auroc.value == pytest.approx(0.5, abs=0.07)
    assert auroc(noise.outcome, validated.model.out_of_fold_risk) == pytest.approx(0.5, abs=0.07)


@pytest.mark.parametrize("recipe", [MULTIPLE, replace(MULTIPLE, kind="graph"), COMPLETE])
def test_a_woman_gets_the_same_risk_alone_in_a_batch_and_after_saving(recipe):
    (cohort, _), new = planted(300, gaps=0.1, unknown=0.05), planted(12, seed=1, gaps=0.3)[0].values
    model = fit(cohort, recipe)
    risks = model.predict(new).risk.tolist()
    assert [model.predict(new[at : at + 1]).risk[0] for at in range(12)] == risks
    assert (
        replace(model, training=train_again(cohort, model.recipe, None)).predict(new).risk.tolist() == risks
    )


def test_complete_cases_are_fitted_and_tested_as_if_the_others_were_not_there():
    cohort, _ = planted(500, gaps=0.08)
    complete = cohort.values.notna().all(axis=1).to_numpy()
    analysis = validate(cohort, [COMPLETE], QUICK)
    ours, alone = analysis["logistic"], validate(cohort.take(complete), ["logistic"], QUICK)["logistic"]
    assert ours.held_out.rows.tolist() == np.flatnonzero(complete).tolist()
    assert ours.operating_point.threshold == alone.operating_point.threshold
    assert ours.at_prevalence(0.02).adjustment == alone.at_prevalence(0.02).adjustment
    assert "common_gaps" in [finding.code for finding in analysis_findings(analysis)]
    with pytest.raises(InputError):
        validate(cohort, [COMPLETE, "graph"])
