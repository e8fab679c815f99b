"""A file of each released format, which must always open, whole. Never regenerate one."""

from pathlib import Path

import pytest

from gravida import CrossValidation, Rule, open_analysis
from gravida.storage.saved.files import to_bytes


def test_version_1():
    """Simulated women; the figures are those that were shown when it was saved."""
    saved = open_analysis(Path(__file__).with_name("version1.gravida"))
    validated = saved.model()
    cohort, point = validated.model.cohort, validated.operating_point
    assert (len(cohort), cohort.events, cohort.unknown_outcomes, cohort.simulated) == (1186, 28, 45, True)
    assert cohort.variables[-1].levels == ("north", "south", "west")
    assert cohort.mothers is not None
    assert [(str(step.exclusion), step.women) for step in cohort.excluded] == [
        ("Chronic hypertension is yes", 14)
    ]
    assert saved.choices.column("Haemoglobin (g/dL)").missing == ("999",)
    assert (validated.split, validated.rule) == (CrossValidation(3, 2), Rule("sensitivity", 0.8))
    assert validated.stated_prevalence == 0.05
    assert validated.held_out.auroc.value == pytest.approx(0.61798068)
    assert (point.threshold, point.counts.tp, point.counts.fp) == (pytest.approx(0.043782924), 23, 710)


def test_version_1_scores_as_its_own_release_did_and_still_does_once_saved_anew():
    opened = open_analysis(Path(__file__).with_name("version1.gravida"))
    for saved in (opened, open_analysis(to_bytes(opened.results))):
        model = saved.model().model
        risk = model.predict(model.cohort.values).risk
        assert risk[[1, 2, 3, 502]] == pytest.approx(
            [0.059981146, 0.055931673, 0.074269297, 0.043301798], abs=1e-6
        )
        assert risk.mean() == pytest.approx(59.294251267 / 1186, abs=1e-6)


@pytest.mark.parametrize(
    ("name", "threshold", "risks"),
    [
        (None, 0.01789184, [0.018704159, 0.056777946, 0.023131219]),
        ("graph", 0.019891303, [0.015780427, 0.050339501, 0.023969042]),
    ],
)
def test_version_2(name, threshold, risks):
    """Likewise, with two models, two comparators, and a recalibration to a second cohort."""
    saved = open_analysis(Path(__file__).with_name("version2.gravida"), name)
    validated, results = saved.model(), saved.results
    assert (len(results.cohort), results.cohort.events, validated.rule) == (700, 16, Rule("sensitivity", 0.8))
    aurocs = {screener.name: round(screener.held_out.auroc.value, 2) for screener in results.screeners}
    assert aurocs == {"logistic": 0.68, "graph": 0.61, "PlGF (pg/mL)": 0.75, "acog": 0.54}
    assert (results.external.cohort.events, validated.adjustment.recalibrated_to) == (30, "b.csv")
    assert validated.operating_point.threshold == pytest.approx(threshold, abs=1e-6)
    assert validated.model.predict(results.cohort.values).risk[1:4] == pytest.approx(risks, abs=1e-6)


def test_a_support_vector_machine_of_the_first_release_gives_its_risks():
    """Its solver stops at a tolerance, so any change in its arithmetic shows. It is of the OPT trial."""
    assert not open_analysis(Path(__file__).with_name("version1_svm.gravida")).changed
