import io
import json
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from gravida.assessment.network import in_first_test, network_inputs, patient_network
from gravida.decisions.rules import Rule
from gravida.models.splits import CrossValidation
from gravida.reporting.network.colouring import FLAG, FOLD, OUTCOME, RISK, colouring
from gravida.reporting.network.export import export_map
from gravida.reporting.network.figures import network_drawing
from gravida.reporting.network.printed import map_figure, neighbourhood_figure, neighbourhood_table
from gravida.reporting.network.wording import describe_drawn, described, network_verdict, women_table
from gravida.spec.results import Results
from gravida.validation.analysis import validate
from tests.invented import cohort_of, planted


def analysed(cohort):
    return validate(cohort, ["logistic"], CrossValidation(2, 1))


@pytest.fixture(scope="module")
def analysis():
    cohort, _ = planted(300, unknown=0.1, gaps=0.05)
    return analysed(replace(cohort, values=cohort.values.set_axis(np.arange(300) + 2)))


@pytest.fixture(scope="module")
def validated(analysis):
    return analysis["logistic"]


@pytest.fixture(scope="module")
def network(analysis):
    return patient_network(*network_inputs(analysis))


def drawn(network, validated, by=OUTCOME):
    return network_drawing(network, described(network, validated), colouring(validated, by))


def marks(network, validated, by, field="label"):
    """In the order of the file."""
    drawing = drawn(network, validated, by)
    nodes = sorted(drawing.nodes, key=lambda node: int(node["label"]))
    return np.array([drawing.symbols[node["group"]][field] for node in nodes])


def test_each_woman_bears_her_own_outcome_flag_and_fold(validated, network, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    outcome, flagged = network.cohort.outcome, validated.cohort_risk >= validated.operating_point.threshold
    names = [{1: "Affected", 0: "Unaffected"}.get(y, "Lost to follow-up") for y in outcome]
    assert marks(network, validated, OUTCOME).tolist() == names
    by_flag = marks(network, validated, FLAG)
    assert np.array_equal(by_flag == "Missed", (outcome == 1) & ~flagged)
    assert np.array_equal(by_flag == "False alarm", (outcome == 0) & flagged)
    assert np.array_equal(marks(network, validated, FOLD) != "Training", in_first_test(validated))
    assert list(tmp_path.iterdir()) == []


def test_any_predictor_colours_the_women(validated, network):
    a, *_, clinic = network.cohort.variables
    values = network.cohort.values
    assert (
        marks(network, validated, clinic).tolist()
        == values["clinic"].astype(object).fillna("Not known").tolist()
    )
    known = values["a"].notna().to_numpy()
    sizes = marks(network, validated, a, "size")[known][np.argsort(values["a"].to_numpy()[known])]
    assert (np.diff(sizes) >= 0).all()
    assert len(set(sizes)) == 4


@pytest.mark.parametrize("prevalence", [None, 0.005])
def test_the_bands_of_risk_follow_a_stated_prevalence(validated, network, prevalence):
    sizes = marks(network, validated.at_prevalence(prevalence), RISK, "size")
    assert (np.diff(sizes[np.argsort(validated.cohort_risk)]) >= 0).all()
    assert len(set(sizes)) == 4


def test_a_stated_prevalence_gives_the_shares_of_the_population(validated, network):
    cohort = network.cohort
    per_case, per_other = 0.01 / cohort.events, 0.99 / (cohort.outcome == 0).sum()
    for one in described(network, validated.at_prevalence(0.01)):
        cases, counted = one.neighbourhood.affected, one.neighbourhood.counted
        assert one.share.value == pytest.approx(
            cases * per_case / (cases * per_case + (counted - cases) * per_other)
        )


def test_a_risk_that_is_not_flagged_never_reads_as_the_threshold(validated):
    position = int(np.argmax(validated.cohort_risk))
    hers = float(validated.cohort_risk[position])
    at, under = (
        women_table(validated.with_rule(Rule("risk", threshold)), np.array([position])).iloc[1:3, 1].tolist()
        for threshold in (hers, hers + 1e-7)
    )
    assert (at[1], under[1]) == ("Yes", "No")
    assert at[0] != under[0]


def test_a_larger_cohort_sends_no_more():
    def sent(women):
        analysis = analysed(planted(women)[0])
        network = patient_network(*network_inputs(analysis), most=200)
        return len(json.dumps(vars(drawn(network, analysis["logistic"]))))

    assert sent(4000) < 1.1 * sent(400)


def test_over_sampling_is_stated_and_changes_no_share():
    network = patient_network(cohort_of({"a": np.arange(4000.0)}, np.arange(4000) < 40), most=200)
    assert "5.0% of those drawn, against 1.0% of the cohort" in describe_drawn(network)
    assert np.sum([(one.affected, one.counted) for one in network.neighbourhoods.each], axis=0).tolist() == [
        40,
        4000,
    ]


def test_noise_gets_no_figure_in_the_headline():
    analysis = analysed(planted(300, effect=0)[0])
    verdict = network_verdict(patient_network(*network_inputs(analysis)), analysis["logistic"])
    assert not any(map(str.isdigit, verdict))


def test_a_small_group_gets_a_count_and_no_percentage():
    analysis = analysed(cohort_of({"a": 1.0 * (np.arange(300) < 22)}, np.arange(300) % 150 < 15))
    results = Results(analysis, analysis["logistic"])
    assert neighbourhood_table(results).iloc[:, 2:4].to_numpy().tolist() == [
        ["15 of 22", "–"],
        ["15 of 278", "5%"],
    ]
    assert "%" not in network_verdict(patient_network(analysis.cohort), results.chosen)


def test_the_reports_figure_has_no_mark_for_any_woman(analysis, validated, network):
    figure = neighbourhood_figure(Results(analysis, validated))
    assert [trace.fill for trace in figure.data] == ["toself"] * len(network.territories)


def test_the_export_has_every_woman_in_her_place_and_keeps_names_as_text():
    name = "<b>$x$ & y"
    levels = pd.Categorical.from_codes(np.arange(100) % 2, ["_no", "<i>"])
    analysis = analysed(cohort_of({name: levels}, np.arange(100) < 20, simulated=True))
    network, validated = patient_network(analysis.cohort), analysis["logistic"]
    figure = map_figure(
        network, described(network, validated), colouring(validated, *analysis.cohort.variables)
    )
    places = [complex(*xy) for t in figure.data if t.mode == "markers" for xy in zip(t.x, t.y, strict=True)]
    assert set(places) == set(network.places)
    svg = ElementTree.fromstring(export_map(figure, "svg"))
    assert {name, "_no", "<i>", "Simulated data"} <= set(svg.itertext())
    assert len(svg.findall(".//{*}use")) == 100 + 2
    assert Image.open(io.BytesIO(export_map(figure, "png"))).width > 4000


def test_the_table_has_a_column_for_each_woman_under_her_row_number(validated):
    values = validated.model.cohort.values
    gap = int(np.flatnonzero(values["a"].isna())[0])
    whole = int(np.flatnonzero(values.notna().all(axis=1))[0])
    table = women_table(validated, np.array([gap, whole])).set_index("Row")
    assert table.loc["a", str(gap + 2)] == "–"
    assert float(table.loc["a", str(whole + 2)]) == round(values["a"].iloc[whole], 4)
    assert table.loc["clinic", str(whole + 2)] == values["clinic"].iloc[whole]
