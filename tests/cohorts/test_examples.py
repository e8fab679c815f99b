import pytest

from gravida.cohorts.examples import EXAMPLES


def test_the_real_example_has_the_trials_counts():
    cohort = EXAMPLES["opt-trial"].cohort()
    assert (len(cohort), cohort.events, cohort.unknown_outcomes, cohort.simulated) == (823, 52, 28, False)


def test_the_simulated_example_says_so_and_can_be_split_by_date():
    cohort = EXAMPLES["hypertension"].cohort()
    assert (len(cohort), len(cohort.variables), cohort.simulated) == (1404, 11, True)
    assert (cohort.dates >= 2018).mean() == pytest.approx(376 / 1347, abs=0.03)
