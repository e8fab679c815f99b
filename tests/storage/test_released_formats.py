"""A file of each released format, which must always open, whole. Never regenerate one."""

from pathlib import Path

import pytest

from gravida import CrossValidation, Rule, open_analysis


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
