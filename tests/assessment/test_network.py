from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist, pdist
from sklearn.manifold import trustworthiness

from gravida.assessment.network import in_first_test, network_inputs, patient_network
from gravida.assessment.placing import look_up, place_new, typed_woman
from gravida.assessment.scoring import assess
from gravida.assessment.similar import similar_women
from gravida.assessment.territories import CHANNEL
from gravida.cohorts.building import make_cohort
from gravida.errors import InputError
from gravida.matching.tables import list_of_one
from gravida.models.splits import CrossValidation, DateSplit
from gravida.reading.choices import ReadingChoices
from gravida.reading.table import read_table
from gravida.validation.analysis import validate
from tests.invented import cohort_of, planted


def on_plane(places):
    return np.c_[places.real, places.imag]


def gaps(network):
    """Between each two territories: from a corner of one to a side of the other."""

    def gap(corners, outline):
        sides = np.roll(outline, -1) - outline
        along = np.clip(((corners[:, None] - outline) / sides).real, 0, 1)
        return np.abs(corners[:, None] - outline - along * sides).min()

    outlines = [territory.outline for territory in network.territories]
    found = np.zeros((len(outlines), len(outlines)))
    for a, b in combinations(range(len(outlines)), 2):
        found[a, b] = found[b, a] = min(gap(outlines[a], outlines[b]), gap(outlines[b], outlines[a]))
    return found


def pieces(network):
    touching = gaps(network) < CHANNEL / 2
    return len(np.unique(np.linalg.matrix_power(touching, len(touching)), axis=0))


@pytest.fixture(scope="module")
def analysis():
    return validate(planted(700, unknown=0.1)[0], ["logistic", "graph"], CrossValidation(2, 1))


@pytest.fixture(scope="module")
def network(analysis):
    return patient_network(*network_inputs(analysis))


@pytest.fixture(scope="module")
def sampled(analysis):
    return patient_network(*network_inputs(analysis), most=150)


def test_similar_women_sit_together(network):
    points = network.points[network.positions]
    assert trustworthiness(points, on_plane(network.places), n_neighbors=10) > 0.9


def test_the_distance_is_the_fitted_networks_and_finds_what_was_planted(analysis, network):
    assert network.points == pytest.approx(analysis["graph"].model.positions(network.cohort.values))
    assert [variable.name for variable in network.weights][:2] == ["a", "b"]


def test_without_a_network_every_predictor_counts_alike():
    analysis = validate(planted(200)[0], ["logistic"], CrossValidation(2, 1))
    network = patient_network(*network_inputs(analysis))
    assert list(network.weights.values()) == pytest.approx([1] * 4)
    assert network.neighbourhoods.counted.all()


def test_a_continuum_is_one_piece_and_real_clusters_are_two():
    rng = np.random.default_rng(0)
    X, outcome = rng.normal(size=(600, 3)), rng.random(600) < 0.2
    continuum = patient_network(cohort_of(X, outcome))
    assert (len(continuum.territories), pieces(continuum)) == (7, 1)
    assert pieces(patient_network(cohort_of(X + 30 * (np.arange(600) < 250)[:, None], outcome))) == 2


def test_each_woman_is_drawn_within_her_own_territory(network):
    for home, place in zip(network.homes[network.positions], network.places, strict=True):
        outline = network.territories[home].outline
        assert abs(np.angle((np.roll(outline, -1) - place) / (outline - place)).sum()) > 6


def test_the_order_of_rows_moves_nobody(analysis, sampled):
    shuffled = sampled.cohort.take(np.random.default_rng(1).permutation(700))
    again = patient_network(shuffled, analysis["graph"].model, most=150)
    assert shuffled.values.index[again.positions].equals(sampled.cohort.values.index[sampled.positions])
    assert again.places == pytest.approx(sampled.places)


@pytest.mark.parametrize(("women", "profiles"), [(300, 1), (300, 2), (300, 5), (8, 8)])
def test_identical_or_few_women_do_not_hide_one_another(women, profiles):
    columns = {"parity": np.arange(float(women)) % profiles, "blank": np.full(women, np.nan)}
    network = patient_network(cohort_of(columns, np.arange(women) < women / 4))
    assert pdist(on_plane(network.places)).min() > 12


def test_a_woman_who_is_not_drawn_is_found_with_her_neighbours_in_the_whole_cohort(sampled):
    row = int(np.setdiff1d(np.arange(10, 70), sampled.positions)[0])
    placed = look_up(sampled, f"Row {row}")
    assert placed.position == row
    assert (
        placed.similar.positions.tolist()
        == cdist(sampled.points[[row]], sampled.points)[0].argsort()[1:21].tolist()
    )
    assert len({placed.place, *placed.places}) == 21
    assert np.abs(placed.places - placed.place).mean() < np.abs(sampled.places - placed.place).mean() / 2


@pytest.mark.parametrize("typed", ["700", "seven", "1.5", "9" * 40])
def test_a_number_that_nobody_has_opens_nobody(sampled, typed):
    with pytest.raises(InputError):
        look_up(sampled, typed)


def test_a_new_woman_has_the_risk_and_the_neighbours_that_assess_gives_her(analysis, network):
    answers, validated = {"a": "1,5", "b": "0.25", "c": "0", "clinic": "East"}, analysis["graph"]
    assessment, placed = place_new(network, validated, list_of_one(answers, network.cohort.choices))
    assert assessment.risk == assess(validated, answers).risk
    assert placed.values[["a", "b"]].iloc[0].tolist() == [1.5, 0.25]
    assert (
        placed.similar.positions.tolist() == similar_women(validated.model, placed.values).positions.tolist()
    )
    assert placed.home == np.bincount(network.homes[placed.similar.positions[:3]]).argmax()


def test_a_typed_parity_is_of_earlier_births_though_the_file_counted_this_pregnancy():
    rows = np.arange(120)
    file = pd.DataFrame({"Parity": 1 + rows % 4, "ill": rows % 5 == 0})
    table = read_table(file, choices=ReadingChoices().with_column("Parity", from_one=True))
    analysis = validate(make_cohort(table, "ill", ["Parity"]), ["logistic"], CrossValidation(2, 1))
    network = patient_network(*network_inputs(analysis))
    for births in (0, 2):
        her = typed_woman({"Parity": str(births)}, network.cohort)
        assessment, placed = place_new(network, analysis["logistic"], her)
        assert assessment.values["Parity"].tolist() == [births]
        assert set(file["Parity"][placed.similar.positions]) == {births + 1}


def test_a_new_woman_is_not_placed_on_a_guess(analysis, network):
    def place(**answers):
        return place_new(network, analysis["graph"], list_of_one(answers, network.cohort.choices))[1]

    assert place(a="high", b="0", c="0", clinic="east") is None
    assert place(a="1") is None
    assert place(b="0", c="0", clinic="east").home is None


def test_a_category_that_defines_a_neighbourhood_places_her():
    clinic = pd.Categorical.from_codes(np.arange(300) % 3, ["east", "north", "west"])
    analysis = validate(
        cohort_of({"clinic": clinic}, np.arange(300) < 60), ["logistic"], CrossValidation(2, 1)
    )
    network = patient_network(*network_inputs(analysis))
    _, placed = place_new(
        network, analysis["logistic"], list_of_one({"clinic": "west"}, network.cohort.choices)
    )
    assert network.neighbourhoods.each[placed.home].name == ["clinic: west"]


@pytest.mark.parametrize(
    ("events", "drawn", "over_sampled"), [(1000, 40, False), (50, 10, True), (6, 6, True)]
)
def test_a_sample_keeps_the_share_affected_unless_too_few_would_be_seen(events, drawn, over_sampled):
    cohort = cohort_of(np.random.default_rng(0).normal(size=(5000, 2)), np.arange(5000) < events)
    network = patient_network(cohort, most=200)
    assert len(set(network.positions)) == 200
    assert (cohort.outcome[network.positions].sum(), network.over_sampled) == (drawn, over_sampled)


def test_the_test_women_are_the_later_ones_or_one_fold():
    cohort = replace(planted(400)[0], dates=np.repeat([2020.0, 2021.0], [280, 120]))
    by_date = validate(cohort, ["logistic"], DateSplit())["logistic"]
    assert np.array_equal(in_first_test(by_date), cohort.dates == 2021)
    by_folds = validate(cohort, ["logistic"], CrossValidation(4, 2))["logistic"]
    assert in_first_test(by_folds).sum() == 100
