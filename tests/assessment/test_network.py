from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist
from sklearn.decomposition import PCA
from sklearn.manifold import trustworthiness

from gravida.assessment.network import in_first_test, patient_network, surroundings
from gravida.models.fitting import fit
from gravida.models.recipe import Recipe
from gravida.models.splits import CrossValidation, DateSplit
from gravida.validation.analysis import validate
from tests.invented import cohort_of, planted


def on_plane(places):
    return np.c_[places.real, places.imag]


@pytest.fixture(scope="module")
def network():
    return patient_network(planted(700, unknown=0.1)[0])


def test_similar_women_sit_together_more_than_on_principal_components(network):
    kept = trustworthiness(network.points, on_plane(network.places), n_neighbors=10)
    assert kept > 0.95
    assert kept > trustworthiness(network.points, PCA(2).fit_transform(network.points), n_neighbors=10)


def test_neighbours_are_the_nearest_in_the_graph_models_space(network):
    model = fit(network.cohort, Recipe("graph"))
    points = model.preparation(network.cohort.values)[network.positions]
    nearest = np.sort(cdist(points, points), axis=1)[:, 1:21]
    found = np.array([network.similar_to(node).distances for node in range(len(points))])
    assert found == pytest.approx(nearest, abs=1e-3)


def test_the_order_of_rows_moves_nobody(network):
    shuffled = patient_network(network.cohort.take(np.random.default_rng(1).permutation(700)))
    assert np.array_equal(shuffled.row_numbers, network.row_numbers)
    assert np.array_equal(shuffled.places, network.places)


@pytest.mark.parametrize("profiles", [1, 2, 5])
def test_identical_women_do_not_hide_one_another(profiles):
    cohort = cohort_of({"parity": np.arange(500.0) % profiles}, np.arange(500) < 50)
    network = patient_network(cohort)
    assert pdist(on_plane(network.places)).min() > 0.9
    # Ties go by lot: by order, the affected would be one another's neighbours.
    assert network.clustering.around_affected < 0.2


def test_cases_cluster_only_where_the_predictors_matter(network):
    assert network.clustering.p_value < 0.01
    assert network.clustering.around_affected > 1.5 * network.clustering.around_unaffected
    noise = patient_network(planted(700, effect=0)[0]).clustering
    assert noise.p_value > 0.025
    assert noise.around_unaffected == pytest.approx(0.1, abs=0.03)


@pytest.mark.parametrize(
    ("events", "drawn", "over_sampled"), [(1000, 40, False), (50, 10, True), (6, 6, True)]
)
def test_a_sample_keeps_the_share_affected_unless_too_few_would_be_seen(events, drawn, over_sampled):
    cohort = cohort_of(np.random.default_rng(0).normal(size=(5000, 2)), np.arange(5000) < events)
    network = patient_network(cohort, most=200)
    assert len(set(network.positions)) == 200
    assert (network.outcome.sum(), network.over_sampled) == (drawn, over_sampled)


def test_the_test_women_are_the_later_ones_or_one_fold():
    cohort = replace(planted(400)[0], dates=np.repeat([2020.0, 2021.0], [280, 120]))
    by_date = validate(cohort, ["logistic"], DateSplit())["logistic"]
    assert np.array_equal(in_first_test(by_date), cohort.dates == 2021)
    by_folds = validate(cohort, ["logistic"], CrossValidation(4, 2))["logistic"]
    assert in_first_test(by_folds).sum() == 100


def test_around_a_new_woman_the_more_similar_are_nearer(network):
    around = surroundings(fit(network.cohort, Recipe("logistic")), planted(1, seed=9)[0].values)
    assert (np.diff(np.abs(around.places)) > 0).all()
    assert pdist(on_plane(np.append(around.places, 0))).min() > 0.9
