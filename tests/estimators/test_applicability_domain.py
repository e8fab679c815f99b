import numpy as np
import pytest

from gravida.estimators.applicability_domain import fit_domain


@pytest.mark.parametrize(("women", "columns"), [(300, 2), (1400, 11), (20_000, 30)])
def test_under_one_in_a_hundred_ordinary_women_are_unlike(women, columns):
    rng = np.random.default_rng(0)
    cohort, new = rng.gamma(4, size=(women, columns)), rng.gamma(4, size=(10_000, columns))
    assert fit_domain(cohort).is_unlike(new).mean() < 0.01


def test_a_rare_risk_factor_or_two_do_not_make_a_woman_unlike():
    rng = np.random.default_rng(0)
    cohort = np.column_stack([rng.normal(size=1000), rng.random((1000, 2)) < 0.004])
    assert not fit_domain(cohort).is_unlike(np.array([[0.0, 1, 1]])).any()
