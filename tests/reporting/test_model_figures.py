from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from gravida.models.splits import CentreSplit, CrossValidation, DateSplit
from gravida.reporting.models.model_figures import (
    calibration_detail,
    calibration_figure,
    drawn_table,
    precision_recall_figure,
    risk_distribution_figure,
    roc_figure,
)
from gravida.reporting.models.model_tables import (
    AUROC,
    difference_table,
    model_table,
    subgroup_table,
    with_differences,
)
from gravida.reporting.models.model_wording import comparison_verdict, headline_verdict
from gravida.reporting.report.drawing import Drawing
from gravida.validation.analysis import validate
from gravida.validation.screeners import Screener, given_predictions, model_screener
from gravida.validation.standing import standing_of
from tests.invented import planted


def detail(screeners, simulated):
    return calibration_detail(screeners[0], simulated)


FIGURES = (roc_figure, precision_recall_figure, calibration_figure, detail, risk_distribution_figure)
COHORT, RISK = planted(900)


def given(label, scores, scale="risk", cohort=COHORT):
    held_out = given_predictions(cohort, np.asarray(scores, float), np.arange(len(cohort)), label)
    return Screener(label, label, scale, held_out)


TRUTH, RULE = given("<b>truth", RISK), given("rule", RISK > 0.3, "rule")
MARKER = given("marker", COHORT.values["b"], "marker")


def test_the_curves_enclose_scikit_learns_areas_and_a_rule_is_a_point():
    _, roc, point = roc_figure([TRUTH, RULE], False).data
    assert np.trapezoid(roc.y, roc.x) == pytest.approx(roc_auc_score(COHORT.outcome, RISK), abs=0.002)
    assert point.y == pytest.approx([np.mean(RISK[COHORT.outcome == 1] > 0.3)], abs=1e-6)
    assert roc.name == "&lt;b&gt;truth"
    _, curve, point = precision_recall_figure([TRUTH, RULE], False).data
    assert curve.y.mean() == pytest.approx(average_precision_score(COHORT.outcome, RISK), abs=0.01)
    assert point.y == pytest.approx([COHORT.outcome[RISK > 0.3].mean()], abs=1e-6)


@pytest.mark.parametrize("draw", FIGURES)
def test_a_figure_does_not_grow_with_the_cohort(draw):
    cohort, risk = planted(30_000)
    small, large = (drawn_table(draw([c], False)) for c in (TRUTH, given("large", risk, cohort=cohort)))
    assert 0 < len(large) <= 1.2 * len(small) < 500


@pytest.mark.parametrize("draw", FIGURES)
@pytest.mark.parametrize("screener", [RULE, MARKER, given("zero", 0 * RISK), given("all", COHORT.outcome)])
def test_degenerate_scores_are_drawn_and_marked_simulated(draw, screener):
    assert "Simulated data" in [note.text for note in draw([screener], True).layout.annotations]


def test_calibration_is_zoomed_to_the_risks_that_occur():
    cohort, risk = planted(5000, base=-4, effect=0.5)
    assert calibration_figure([given("rare", risk, cohort=cohort)], False).layout.xaxis.range[1] < risk.max()


def test_only_a_risk_has_a_calibration_and_fewer_women_are_shown():
    table = model_table([MARKER, given("part", np.where(np.arange(900) < 600, RISK, np.nan))])
    assert list(table["Women"]) == ["600", "900"]
    assert list(table["Calibration slope"] == "–") == [False, True]


@pytest.mark.parametrize(
    ("split", "valid"), [(DateSplit(), True), (CrossValidation(3, 1), False), (CentreSplit(), False)]
)
def test_delongs_p_is_given_only_for_fixed_scores(split, valid):
    cohort = replace(COHORT, dates=2000.0 + np.arange(900) // 90, centres=COHORT.values["clinic"].array)
    model = model_screener(validate(cohort, ["logistic"], split)["logistic"])
    assert ("DeLong's p" in difference_table([model, MARKER])) == valid
    assert list(subgroup_table(model, cohort.values["clinic"], cohort)["Group"]) == ["east", "north", "west"]


def test_verdicts():
    twin = given("twin", RISK / 2)
    assert list(difference_table([TRUTH, twin]).iloc[0, -2:]) == ["1.000", "no clear difference"]
    assert comparison_verdict([TRUTH, twin]).startswith("No clear difference")
    assert comparison_verdict([MARKER, TRUTH]).startswith("<b>truth ranks women best")
    apart = [given("one", np.where(np.arange(900) % 2 == side, RISK, np.nan)) for side in (0, 1)]
    assert list(difference_table(apart)["Reading"]) == ["too few women in common"]


def test_the_table_and_the_headline_compare_each_with_the_leader():
    standing = standing_of([MARKER, TRUTH])
    behind = roc_auc_score(COHORT.outcome, COHORT.values["b"]) - roc_auc_score(COHORT.outcome, RISK)
    table = with_differences(model_table(standing.screeners), standing).set_index("Model")
    value, low, _, high = (
        table["Difference in AUROC"]["marker"].replace("−", "-").replace("(", "")[:-1].split()
    )
    assert float(low) < float(value) == round(behind, 3) < float(high) < 0
    assert headline_verdict(standing).startswith(TRUTH.label)
    level = headline_verdict(standing_of([MARKER, TRUTH, given("twin", RISK / 2)]))
    assert [label in level for label in ("truth", "twin", "marker")] == [True, True, False]


def test_one_models_calibration_can_be_exported():
    assert Drawing(calibration_detail(TRUTH, False)).svg().count('id="axes_') == 2


def test_two_models_are_compared_also_where_a_comparator_leads():
    analysis = validate(COHORT, ["logistic", "naive-bayes"], CrossValidation(3, 1))
    models = [*map(model_screener, analysis.models.values())]
    assert len(difference_table([given("perfect", COHORT.outcome), *models])) == 3


def test_subgroups_hold_every_woman_and_name_none():
    groups = pd.Series(["north"] * 500 + [None] * 388 + ["Ann", "Bea", "Cat"] * 4)
    table = subgroup_table(TRUTH, groups[::-1], COHORT)
    assert list(table["Group"]) == ["north", "Smaller groups, together", "Not recorded"]
    assert list(table["Women"]) == ["500", "12", "388"]
    assert table[AUROC][0].startswith(f"{roc_auc_score(COHORT.outcome[:500], RISK[:500]):.2f}")
    assert table[AUROC][1] == "too few to say"
    assert list(subgroup_table(TRUTH, COHORT.values["c"], COHORT)["Women"].astype(int)) == pytest.approx(
        [300] * 3, abs=1
    )


def test_a_model_meets_a_rule_at_the_rules_own_false_alarms():
    flagged = np.quantile(RISK, 0.95) <= RISK
    verdict = comparison_verdict([TRUTH, replace(given("its own top", 1.0 * flagged), scale="rule")])
    found = f"{flagged[COHORT.outcome == 1].mean():.1%}"
    assert "lead" not in verdict
    assert f"finds {found} of affected women" in verdict
    assert verdict.endswith(f"about as many, {found}.")
