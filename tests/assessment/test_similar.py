import numpy as np
import pytest
from scipy.stats import zscore

from gravida.assessment.similar import similar_women
from gravida.models.fitting import fit
from gravida.models.recipe import Recipe
from tests.invented import cohort_of, planted


def test_they_are_the_nearest_in_standard_deviations():
    rng = np.random.default_rng(0)
    columns = rng.normal(size=(300, 3)) * [1, 100, 0.01]
    cohort = cohort_of(columns, rng.random(300) < 0.2)
    similar = similar_women(fit(cohort, Recipe("logistic")), cohort.values.iloc[[5]])
    distances = np.linalg.norm(zscore(columns) - zscore(columns)[5], axis=1)
    assert similar.positions.tolist() == np.argsort(distances)[:20].tolist()
    assert similar.distances == pytest.approx(np.sort(distances)[:20])
    assert similar.affected == cohort.outcome[similar.positions].sum()


@pytest.mark.parametrize("seed", range(3))
def test_tied_women_are_shown_in_proportion_whatever_the_order_of_rows(seed):
    outcome = np.tile(np.repeat([1, 0, np.nan], [30, 150, 20]), 2)
    cohort = cohort_of({"smoker": np.repeat([0.0, 1.0], 200)}, outcome)
    shuffled = cohort.take(np.random.default_rng(seed).permutation(400))
    similar = similar_women(fit(shuffled, Recipe("logistic")), cohort.values.iloc[[0]])
    assert (similar.affected, similar.unaffected, similar.unknown) == (3, 15, 2)
    assert not similar.distances.any()


def test_a_small_cohort_gives_everyone_once():
    cohort, _ = planted(15, base=0, gaps=0.1)
    similar = similar_women(fit(cohort, Recipe("logistic")), cohort.values.iloc[[0]])
    assert sorted(similar.positions) == list(range(15))
