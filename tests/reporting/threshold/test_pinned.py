from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binomtest

from gravida.cohorts.examples import EXAMPLES
from gravida.decisions.rules import Rule
from gravida.models.splits import CrossValidation
from gravida.reporting.threshold.pinned import pinned_table
from gravida.spec.describing import results_of
from gravida.validation.analysis import validate
from gravida.validation.screeners import Screener


@pytest.fixture(scope="module")
def model():
    return validate(EXAMPLES["opt-trial"].cohort(), ["logistic"], CrossValidation(repeats=1))["logistic"]


def with_pins(model, *pins, comparators=()):
    results = results_of(model)
    return replace(results, spec=results.spec.with_flagging(pinned=pins), comparators=comparators)


def test_no_pin_gives_no_table(model):
    assert pinned_table(with_pins(model)) is None


@pytest.mark.parametrize("prevalence", [None, 0.06])
def test_each_row_is_a_direct_count_weighed_at_the_chosen_cost_ratio(model, prevalence):
    model = model.with_rule(Rule("cost_ratio", 9)).at_prevalence(prevalence)
    women = model.held_out
    rule = Screener("rule", "Rule", "rule", replace(women, risk=1.0 * (women.rows % 3 == 0)[None]))
    table = pinned_table(with_pins(model, 0.05, 0.03, comparators=(rule,)))
    assert table["Threshold"].tolist() == ["Chosen: from 10%", "Pinned: from 3%", "Pinned: from 5%", "Rule"]
    affected = women.outcome == 1
    share = prevalence or affected.mean()
    flags = [*(women.risk[0] >= risk for risk in (0.1, 0.03, 0.05)), women.rows % 3 == 0]
    for (_, row), flagged in zip(table.iterrows(), flags, strict=True):
        found, alarms = share * flagged[affected].mean(), (1 - share) * flagged[~affected].mean()
        counted = row[["Flagged", "Found", "Missed"]].astype(float).tolist()
        assert counted == pytest.approx(1000 * np.array([found + alarms, found, share - found]), abs=0.5)
        benefit = row["Net benefit at a cost ratio of 9"].split()[0].replace("−", "-")
        assert float(benefit) == pytest.approx(1000 * (found - alarms / 9), abs=0.051)
        for name, group in (("Sensitivity", affected), ("False-positive rate", ~affected)):
            test = binomtest(flagged[group].sum(), group.sum())
            low, high = test.proportion_ci(method="wilson")
            shown = [float(word.strip("(%)")) / 100 for word in row[name].split() if word != "to"]
            assert shown == pytest.approx([test.statistic, low, high], abs=0.00051)


def test_only_the_rule_in_force_is_called_cross_fitted(model):
    table = pinned_table(with_pins(model, model.operating_point.threshold))
    assert table["Figures"].tolist() == ["Cross-fitted", "Apparent"]
