import numpy as np
import pytest

from gravida.cohorts.simulated import hypertension
from gravida.cohorts.simulated.registry import SIMULATORS, simulate
from gravida.reading.table import read_table


@pytest.mark.parametrize("name", SIMULATORS)
def test_a_cohort_is_seeded_marked_and_read_without_a_question(name):
    women = simulate(name, 2000, seed=1).women
    assert women.equals(simulate(name, 2000, seed=1).women)
    assert not women.equals(simulate(name, 2000, seed=2).women)
    table = read_table(women.to_csv(index=False).encode(), "simulated.csv")
    assert table.simulated
    assert not table.questions


@pytest.mark.parametrize("name", SIMULATORS)
def test_outcomes_follow_the_true_risk(name):
    simulation = simulate(name, 100_000)
    outcome = simulation.women[SIMULATORS[name].OUTCOME].map({"yes": 1.0, "no": 0.0}).to_numpy()
    high = simulation.true_risk > np.quantile(simulation.true_risk, 0.8)
    assert np.nanmean(outcome[high]) == pytest.approx(simulation.true_risk[high].mean(), rel=0.15)


def test_the_hypertension_cohort_has_the_papers_marginals():
    """Lee et al., Table 1."""
    women = simulate("hypertension", 200_000).women
    assert women[hypertension.OUTCOME].isna().mean() == pytest.approx(57 / 1404, rel=0.05)
    assert (women["Age (years)"].mean(), women["Age (years)"].std()) == pytest.approx((32.3, 4.0), abs=0.1)
    assert (women["BMI before pregnancy (kg/m²)"] > 30).mean() == pytest.approx(76 / 1347, rel=0.1)
    counts = {hypertension.OUTCOME: 33, "Nulliparous": 692, "Previous pre-eclampsia": 12, "Diabetes": 17}
    for name, count in (counts | {"Chronic hypertension": 11}).items():
        assert (women[name].dropna() == "yes").mean() == pytest.approx(count / 1347, rel=0.1)
