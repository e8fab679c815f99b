from scipy.stats import binom

from tests.benchmarks.coverage import LEAST_COVERAGE, MOST_WIDTH, STRENGTHS, coverage

COHORTS = 30


def test_the_cross_validated_interval_holds_the_fitted_models_auroc():
    """So few cohorts can only catch a gross fault. `tests.benchmarks.coverage` measures the rate."""
    found = coverage(30, STRENGTHS["modest"], COHORTS, seed=1)
    assert round(found.covered * COHORTS) >= binom.ppf(0.05, COHORTS, LEAST_COVERAGE)
    assert found.width <= MOST_WIDTH
