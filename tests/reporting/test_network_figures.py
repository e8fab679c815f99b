import json
from dataclasses import replace

import numpy as np
import pytest

from gravida.assessment.network import in_first_test, patient_network, surroundings
from gravida.models.splits import CentreSplit
from gravida.reporting.network.figures import network_drawing, surroundings_drawing
from gravida.reporting.network.wording import describe_drawn, describe_marks, network_verdict, women_table
from gravida.validation.analysis import validate
from tests.invented import cohort_of, planted


@pytest.fixture(scope="module")
def validated():
    cohort, _ = planted(300, unknown=0.1, gaps=0.05)
    numbered = replace(cohort, values=cohort.values.set_axis(np.arange(300) + 2))
    return validate(numbered, ["logistic"])["logistic"]


@pytest.fixture(scope="module")
def network(validated):
    return patient_network(validated.model.cohort)


def symbols_in_file_order(drawing):
    nodes = sorted(drawing.nodes, key=lambda node: int(node["label"].split()[1]))
    return [drawing.symbols[node["group"]] for node in nodes]


def test_each_woman_bears_her_own_outcome_flag_and_fold(validated, network, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    symbols = symbols_in_file_order(network_drawing(network, validated))
    names = [{1: "Affected", 0: "Unaffected"}.get(y, "Lost to follow-up") for y in network.cohort.outcome]
    assert [symbol["label"] for symbol in symbols] == names
    flagged = validated.cohort_risk >= validated.operating_point.threshold
    assert [symbol["ringed"] for symbol in symbols] == flagged.tolist()
    assert [symbol["shape"] == "triangle" for symbol in symbols] == in_first_test(validated).tolist()
    assert list(tmp_path.iterdir()) == []


def test_a_higher_risk_is_never_a_smaller_mark(validated, network):
    drawing = network_drawing(network, validated, by_risk=True, mark_flagged=False, mark_test=False)
    symbols = symbols_in_file_order(drawing)
    sizes = np.array([symbol["size"] for symbol in symbols])[np.argsort(validated.cohort_risk)]
    assert (np.diff(sizes) >= 0).all()
    assert len(set(sizes)) == len(drawing.legend) == 4
    assert all(symbol in drawing.legend for symbol in symbols)


def test_a_larger_cohort_sends_no_more():
    def sent(women):
        validated = validate(planted(women)[0], ["logistic"])["logistic"]
        return len(json.dumps(vars(network_drawing(patient_network(validated.model.cohort, 200), validated))))

    assert sent(4000) < 1.1 * sent(400)


def test_over_sampling_is_stated_and_its_shares_are_not_quoted_as_risks():
    cohort = cohort_of({"a": np.arange(4000.0)}, np.arange(4000) < 40)
    network = patient_network(cohort, most=200)
    assert "200 of the 4,000" in describe_drawn(network)
    assert "5.0% of those drawn, against 1.0% of the cohort" in describe_drawn(network)
    assert "times as likely" in network_verdict(network)
    assert "%" not in network_verdict(network)


def test_noise_is_not_called_clustering():
    assert "not clearly" in network_verdict(patient_network(planted(300, effect=0)[0]))


def test_a_sample_with_nobody_to_compare_says_so():
    outcome = np.repeat([1, 0, np.nan], [5, 2, 9993])
    assert "Too few" in network_verdict(patient_network(cohort_of({"a": np.arange(1e4)}, outcome), most=100))


def test_her_place_shows_outcomes_and_no_record(validated):
    drawing = surroundings_drawing(surroundings(validated.model, planted(1, seed=9)[0].values))
    *others, her = drawing.nodes
    assert (her["label"], her["x"], her["y"], len(others)) == ("This woman", 0, 0, 20)
    assert {node["label"] for node in others} <= {"Affected", "Unaffected", "Lost to follow-up"}


def test_the_table_has_a_column_for_each_woman_under_her_row_number(validated):
    values = validated.model.cohort.values
    gap = int(np.flatnonzero(values["a"].isna())[0])
    whole = int(np.flatnonzero(values.notna().all(axis=1))[0])
    table = women_table(validated, np.array([gap, whole])).set_index("Row")
    assert table.loc["a", str(gap + 2)] == "–"
    assert float(table.loc["a", str(whole + 2)]) == round(values["a"].iloc[whole], 4)
    assert table.loc["clinic", str(whole + 2)] == values["clinic"].iloc[whole]


def test_a_held_out_centre_is_not_called_the_later_women():
    cohort, _ = planted(600)
    by_centre = validate(replace(cohort, centres=cohort.values["clinic"].array), ["logistic"], CentreSplit())
    assert "the triangles are the women of the first." in describe_marks(by_centre["logistic"], True)
    assert set(cohort.values["clinic"][in_first_test(by_centre["logistic"])]) == {"east"}
