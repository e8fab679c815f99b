from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

from gravida.metrics.wald import Coefficients, pooled
from gravida.models.odds_ratios import odds_ratios
from gravida.reporting.models.odds_ratio_table import odds_ratio_table, separation_findings
from tests.invented import cohort_of, planted


def by_statsmodels(values, outcome, reference=None, **options):
    design = pd.get_dummies(values, dtype=float).drop(columns=reference or [])
    fitted = sm.Logit(outcome, sm.add_constant(design)).fit(disp=0, tol=1e-12, **options)
    return np.exp(np.column_stack([fitted.params, fitted.conf_int()]))[1:]


def per_unit(terms):
    return np.array([[*vars(term.per(1)).values()] for term in terms])


@pytest.mark.parametrize("repeats", [False, True])
def test_they_equal_statsmodels_on_complete_cases(repeats):
    cohort, _ = planted(700, gaps=0.05, unknown=0.05)
    values = cohort.values.assign(a=3000 + 500 * cohort.values["a"], c=1.0 * (cohort.values["c"] > 1))
    mothers = np.random.default_rng(0).integers(300, size=700) if repeats else None
    cohort, used = (
        replace(cohort, values=values, mothers=mothers),
        cohort.labelled & values.notna().all(axis=1),
    )
    options = {"cov_type": "cluster", "cov_kwds": {"groups": mothers[used]}} if repeats else {}
    reference = f"clinic_{values['clinic'][cohort.labelled].mode()[0]}"
    found = odds_ratios(cohort)
    assert per_unit(found.terms) == pytest.approx(
        by_statsmodels(values[used], cohort.outcome[used], reference, **options), abs=1e-8
    )
    assert (found.women, found.by_mother) == (used.sum(), repeats)


def test_two_levels_give_the_cross_product_ratio_against_the_commoner():
    side = pd.Categorical(np.repeat(["left", "left", "right", "right"], [12, 28, 10, 90]))
    [term] = odds_ratios(cohort_of({"side": side}, np.repeat([1, 0, 1, 0], [12, 28, 10, 90]))).terms
    assert (term.level, term.per(1).value) == ("left", pytest.approx(12 * 90 / (28 * 10)))


@pytest.mark.parametrize("women", [400, 20_000])
def test_a_separated_term_gets_no_number_and_the_others_their_limits(women):
    cohort, _ = planted(women)
    rare = np.isin(np.arange(women), np.flatnonzero(cohort.outcome == 0)[:2])
    cohort = cohort_of({"a": cohort.values["a"], "rare": 1.0 * rare}, cohort.outcome)
    found = odds_ratios(cohort)
    assert [term.obstacle for term in found.terms] == ["", "separation"]
    assert per_unit(found.terms[:1]) == pytest.approx(
        by_statsmodels(cohort.values[["a"]][~rare], cohort.outcome[~rare])
    )
    assert np.isnan(per_unit(found.terms[1:])).all()
    assert not any(character.isdigit() for character in odds_ratio_table(found, cohort).iloc[1, 2])
    assert [finding.code for finding in separation_findings(found)] == ["separation"]


def test_separation_by_a_sum_and_collinearity_are_told_apart():
    a, b, c = np.random.default_rng(0).normal(size=(3, 200))
    assert {term.obstacle for term in odds_ratios(cohort_of({"a": a, "b": b}, a + b > 0)).terms} == {
        "separation"
    }
    twice = odds_ratios(cohort_of({"a": a, "twice": 2 * a, "b": b, "same": 0 * a}, c > 0))
    assert [term.obstacle for term in twice.terms] == ["collinear", "collinear", "", "collinear"]


def test_rubins_rules_by_hand():
    fits = [Coefficients(np.array([value]), np.array([0.04]), np.array([False])) for value in (0.4, 0.5, 0.6)]
    total = 0.04 + (1 + 1 / 3) * 0.01
    freedom = 2 * (1 + 0.04 / (4 / 3 * 0.01)) ** 2
    assert np.ravel(pooled(fits, 1e12)) == pytest.approx([0.5, stats.t.ppf(0.975, freedom) * total**0.5])
