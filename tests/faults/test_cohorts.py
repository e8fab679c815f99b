"""Cohorts whose results were once wrong."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn.metrics import roc_auc_score

from gravida import (
    CentreSplit,
    Columns,
    Exclusion,
    InputError,
    ReadingChoices,
    Recipe,
    make_cohort,
    open_analysis,
    read_table,
    run_study,
    validate,
)
from gravida.cohorts.building import cohort_of
from gravida.cohorts.exclusions import would_leave_out
from gravida.cohorts.findings import cohort_findings
from gravida.metrics.bootstrap import bootstrap
from gravida.reading.questions import OpenQuestion
from gravida.reporting.exhibits import beside_published
from gravida.reporting.models.model_tables import difference_table, model_table
from gravida.reporting.report.methods import CLUSTERED, methods
from gravida.spec.results import Results
from gravida.storage.saved.cohort_layout import restore_cohort, store_cohort
from gravida.storage.saved.files import to_bytes
from gravida.validation.comparators import Comparators, OwnColumn
from gravida.validation.own_point import own_point, sensitivity_beside
from gravida_cli.results import print_analysis
from tests.cli.commands import gravida
from tests.faults import FAULTS
from tests.invented import compare, planted, validate_externally
from tests.real_cohorts import CAMBRIDGE
from tests.shared_files import shared

MEASURED = ("Age (years)", "BMI (kg/m²)", "Systolic (mmHg)", "Platelets")


def printed(*arguments):
    run = gravida(*arguments, "--json")
    assert run.code == 0, run.err
    return json.loads(run.out)


def validated(file, *options):
    return printed("validate", FAULTS / file, "--outcome", "PE", "--predictors", *options)


def codes(result):
    return [finding["code"] for finding in result["findings"]]


@pytest.mark.parametrize(
    ("file", "predictors"),
    [
        ("repeated-women.csv", ("Age", "Height", "Weight")),
        ("twice.csv", MEASURED),
    ],
)
def test_repeated_women_do_not_make_noise_predict(file, predictors):
    result = validated(file, *predictors, "--model", "graph")
    assert "repeated_women" in codes(result)
    assert result["models"]["graph"]["auroc_low"] < 0.5
    assert result["models"]["graph"]["auroc"] < 0.65


def test_eleven_rows_of_one_affected_woman_are_one_event():
    file = FAULTS / "eleven-rows-each.csv"
    assert make_cohort(read_table(file), "PE", ["Age (years)"]).distinct_mothers == 20
    run = gravida("validate", file, "--outcome", "PE", "--predictors", "Age (years)")
    assert (run.code, "--mother" in run.err) == (2, True)


def test_every_row_can_be_declared_a_different_woman():
    result = validated("twice.csv", *MEASURED, "--model", "graph", "--mother", "none")
    assert "repeated_women" not in codes(result)
    assert result["models"]["graph"]["auroc"] > 0.75


def test_copies_narrow_no_interval_of_evaluate():
    once, twice = (
        printed("evaluate", FAULTS / file, "--outcome", "PE", "--marker", "Platelets", "higher")
        for file in ("once.csv", "twice.csv")
    )
    assert twice["Platelets"]["auroc_low"] == pytest.approx(once["Platelets"]["auroc_low"])
    assert ("repeated_women" in codes(once), "repeated_women" in codes(twice)) == (False, True)


def test_the_report_and_a_second_cohort_follow_the_mothers():
    women = pd.read_csv(FAULTS / "repeated-women.csv")
    analysis = validate(make_cohort(read_table(women[:160]), "PE", ["Weight", "Age"]), ["logistic"])
    external = validate_externally(analysis["logistic"], read_table(women[160:]))
    assert len(set(external.screener.held_out.mothers)) == 30
    assert CLUSTERED in methods(Results(analysis, analysis["logistic"]))["Validation"]


def test_a_centre_of_cases_alone_is_left_out_of_the_auroc():
    three, four = (
        validated(file, "Systolic (mmHg)", "--model", "logistic", "--centre", "Centre")
        for file in ("three-centres.csv", "cases-only-centre.csv")
    )
    for figure in ("auroc", "auroc_low"):
        assert four["models"]["logistic"][figure] == pytest.approx(three["models"]["logistic"][figure])
    assert four["models"]["logistic"]["auroc"] == pytest.approx(0.687, abs=5e-4)
    assert ("cases_only_centre" in codes(three), "cases_only_centre" in codes(four)) == (False, True)


def test_centres_that_each_have_one_outcome_are_refused():
    women = pd.DataFrame(
        {"Centre": np.repeat([*"abcd"], 20), "x": np.arange(80) % 7, "PE": np.arange(80) // 40}
    )
    with pytest.raises(InputError, match="No centre has both"):
        validate(make_cohort(read_table(women), "PE", ["x"], centre="Centre"), ["logistic"], CentreSplit())


def test_by_centre_a_rule_does_as_well_as_a_model_of_that_rule_alone():
    rng, centre = np.random.default_rng(0), np.repeat([0, 1, 2], 400)
    flag = rng.random(1200) < np.array([0.05, 0.2, 0.6])[centre]
    affected = rng.random(1200) < np.array([0.03, 0.1, 0.3])[centre] * (1 + 1.5 * flag)
    women = pd.DataFrame({"Centre": np.array([*"abc"])[centre], "Flag": 1 * flag, "PE": 1 * affected})
    table = read_table(women)
    cohort = make_cohort(table, "PE", ["Flag"], centre="Centre")
    analysis = validate(cohort, ["logistic"], CentreSplit())
    [rule] = compare(table, cohort, Comparators(own=(OwnColumn("Flag", "higher"),)), analysis)
    own = own_point(rule.held_out)
    assert own.sensitivity.value == pytest.approx(flag[affected].mean())
    assert sensitivity_beside(analysis["logistic"].held_out, rule.held_out) == pytest.approx(
        own.sensitivity.value
    )
    areas = [roc_auc_score(affected[centre == c], flag[centre == c]) for c in range(3)]
    within = np.average(areas, weights=np.bincount(centre[affected]))
    assert (1 + own.sensitivity.value - own.false_positive_rate) / 2 == pytest.approx(within)


def test_risks_rounded_to_zero_do_not_drag_the_slope():
    result = printed("evaluate", FAULTS / "zero-risks.csv", "--outcome", "y", "--risk", "exact", "r")
    assert result["exact"]["calibration_slope"] == pytest.approx(1.04, abs=0.005)
    assert result["r"]["calibration_slope"] == pytest.approx(1.04, abs=0.1)
    assert codes(result) == ["certain_risks"]
    women = pd.read_csv(FAULTS / "zero-risks.csv")
    slope = bootstrap(women["y"].to_numpy(float), women["r"].to_numpy(), resamples=200).slope
    assert slope.low < slope.value == pytest.approx(result["r"]["calibration_slope"])
    assert slope.low < 1.04 < slope.high


def test_risks_of_only_zero_and_one_have_no_slope():
    assert np.isnan(bootstrap(np.array([0.0, 1, 0, 1]), np.array([0.0, 1, 1, 0]), resamples=20).slope.value)


@pytest.mark.parametrize(
    ("direction", "rule", "threshold", "flagged"),
    [
        ("lower", ["--youden"], 20, None),
        ("lower", ["--threshold", 20], 20, (3, 0)),
        ("lower", ["--threshold", 0.5], 0.5, (0, 0)),
        ("higher", ["--threshold", 20], 20, (1, 3)),
    ],
)
def test_a_markers_threshold_is_in_its_own_values(direction, rule, threshold, flagged):
    options = ("--outcome", "PE", "--marker", "PlGF", direction, *rule)
    marker = printed("evaluate", FAULTS / "lower-marker.csv", *options)["PlGF"]
    assert marker["threshold"] == threshold
    assert flagged in (None, (marker["tp"], marker["fp"]))


def test_an_exclusion_keeps_its_women_when_parity_is_recounted():
    table = read_table(shared(f"data/{CAMBRIDGE[0]}"))
    recounted = table.read_with(ReadingChoices().with_column("Parity", from_one=True))
    columns = Columns(
        "Gestational diabetes?", None, ("Parity",), exclusions=(Exclusion("Parity", "above", "1"),)
    )
    before, after = cohort_of(table, columns), cohort_of(recounted, columns)
    second_births = table.values.index[table.values["Parity"] == 2]
    assert (len(second_births), second_births.isin(after.values.index).sum()) == (374, 0)
    assert before.values.index.equals(after.values.index)
    assert cohort_of(table, after.columns).values.index.equals(after.values.index)

    saved, earlier = store_cohort(after), store_cohort(after)
    # Before the limit as read was stored, the value itself was of the column as read.
    earlier.manifest["cohort"]["excluded"][0]["exclusion"] = {
        "column": "Parity",
        "comparison": "above",
        "value": "0",
    }
    for cohort in (after, restore_cohort(saved), restore_cohort(earlier)):
        [step] = cohort.excluded
        assert (step.women, step.exclusion.value) == ((table.values["Parity"] > 1).sum(), "1")
        assert would_leave_out(step, pd.Series([0.0, 1, np.nan])).tolist() == [False, True, False]

    from_zero = read_table(pd.DataFrame({"Parity": [0, 0, 1, 2], "GDM": [0, 1, 0, 1]}))
    assert len(make_cohort(from_zero, "GDM", None, exclusions=[after.excluded[0].exclusion])) == 2


def test_an_exclusion_is_read_as_its_column_is():
    file = b"Gestation (weeks),Score,PE\n12.2,1,0\n12.3,2,1\n12.4,7,0\n13.0,3,1\n"
    choices = ReadingChoices().with_column("Gestation (weeks)", weeks_and_days=True)
    table = read_table(file, choices=choices.with_column("Score", missing=("7",)))
    assert (
        len(make_cohort(table, "PE", None, exclusions=[Exclusion("Gestation (weeks)", "above", "12.3")])) == 2
    )
    with pytest.raises(InputError, match="is missing"):
        make_cohort(table, "PE", None, exclusions=[Exclusion("Score", "is", "7")])


def test_a_study_gives_the_counts_behind_its_rates():
    table = read_table(shared("data/visceral_fat_study.csv"))
    columns = Columns("gestational dm", predictors=("age (years)", "central armellini fat (mm)"))
    run = run_study("gestational-diabetes", table, columns)
    for found in run.results.models.values():
        assert (found["affected"], found["unaffected"]) == (1, 12)
        for rate, part, whole in (("sensitivity", "found", 1), ("false_positive_rate", "false_alarms", 12)):
            wilson = tuple(binomtest(int(found[part]), whole).proportion_ci(method="wilson"))
            assert (found[f"{rate}_low"], found[f"{rate}_high"]) == pytest.approx(wilson, abs=1e-9)
    assert "of 1 affected" in run.results.headline
    assert "of 12 unaffected" in beside_published(run)["Counted from"].iloc[-1]


def test_two_recipes_of_one_kind_are_both_compared(capsys):
    cohort, recipes = planted(300)[0], [Recipe("logistic"), Recipe("logistic", discretise=True)]
    analysis = validate(cohort, [*recipes, "logistic"])
    assert list(analysis.models) == ["logistic", "logistic-2"]
    for model, recipe in zip(analysis.models.values(), recipes, strict=True):
        assert model.held_out.auroc == validate(cohort, [recipe])["logistic"].held_out.auroc
    results = Results(analysis, analysis["logistic-2"])
    assert model_table(results.screeners)["Model"].nunique() == 2
    assert len(difference_table(results.screeners)) == 1
    print_analysis(results, as_json=True)
    areas = {name: model["auroc"] for name, model in json.loads(capsys.readouterr().out)["models"].items()}
    assert areas == {
        name: pytest.approx(model.held_out.auroc.value) for name, model in analysis.models.items()
    }
    assert open_analysis(to_bytes(results.chosen)).model().model.recipe.discretise


def test_a_predictor_that_may_be_codes_is_asked_about_or_named():
    codes = np.random.default_rng(0).choice(5, 400, p=[0.5, 0.25, 0.13, 0.08, 0.04])
    table = read_table(
        pd.DataFrame({"Race": codes, "grupa": codes, "PE": np.arange(400) % 5 == 0})
        .to_csv(index=False)
        .encode()
    )
    with pytest.raises(OpenQuestion):
        make_cohort(table, "PE", ["Race"])
    assert "possible_codes" in [f.code for f in cohort_findings(make_cohort(table, "PE", ["grupa"]), table)]
