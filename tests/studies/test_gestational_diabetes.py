import numpy as np
import pandas as pd
import pytest

from gravida.cohorts.columns import Columns
from gravida.cohorts.simulated.gestational_diabetes import CODED, OUTCOME
from gravida.cohorts.simulated.registry import simulate
from gravida.errors import InputError
from gravida.metrics.discrimination import auroc
from gravida.reading.table import read_table
from gravida.studies.gestational_diabetes.exhibits import RATES, sensitivity_along_curve
from gravida.studies.gestational_diabetes.protocol import STUDY, without_the_mostly_missing
from gravida.studies.runner import run_study
from tests.invented import cohort_of, planted


def on(cohort, **options):
    table = read_table(cohort.values.assign(outcome=cohort.outcome), "own")
    return run_study(
        STUDY.name, table, Columns("outcome", predictors=tuple(cohort.values)), **options
    ).results


def table(results, title):
    return next(exhibit.table for exhibit in results.exhibits if exhibit.title.startswith(title))


@pytest.fixture(scope="module")
def results():
    return on(planted(500, gaps=0.1, unknown=0.05)[0])


def test_the_simulated_cohort_has_the_papers_marginals():
    """Qiu et al., Table 1."""
    women = simulate(STUDY.name, 100_000).women
    numbers = {"Age (years)": (30.53, 3.93), "BMI (kg/m²)": (20.9, 2.6), "Years married": (3.93, 3.69)}
    for name, expected in numbers.items():
        assert (women[name].mean(), women[name].std()) == pytest.approx(expected, rel=0.06)
    for name, share in {OUTCOME: 0.14, "Aged over 35": 0.13, "Non-native": 0.12}.items():
        assert (women[name].dropna() == "yes").mean() == pytest.approx(share, abs=0.006)
    for result in CODED:
        codes = women[f"{result.name} code"]
        assert (codes.mean(), codes.var()) == pytest.approx((result.mean, result.variance), abs=0.015)
    assert women.isna().sum().sum() / len(women) == pytest.approx(530 / 4378, rel=0.03)
    assert len(STUDY.papers_cohort(read_table(women[:500], "simulated")).variables) == 49


def test_variables_then_women_with_over_half_missing_are_dropped():
    gap = np.nan
    columns = {"full": [1, 2, gap, 4, 5], "half": [1, gap, gap, 4, 5], "sparse": [1, gap, gap, gap, 5]}
    kept = without_the_mostly_missing(cohort_of(columns, [0, 1, 0, 1, gap]))
    assert (list(kept.values), list(kept.values.index)) == (["full", "half"], [0, 1, 3])
    with pytest.raises(InputError, match="Every predictor is missing"):
        without_the_mostly_missing(cohort_of({"sparse": [1, gap, gap]}, [0, 1, 0]))


def test_the_area_under_the_drawn_curve_is_the_auroc_even_with_ties():
    cohort, risk = planted(2000)
    curve = sensitivity_along_curve(cohort.outcome, risk.round(1))
    assert np.trapezoid(curve, RATES) == pytest.approx(auroc(cohort.outcome, risk.round(1)), abs=0.002)


def test_all_six_methods_find_a_planted_signal(results):
    folds = table(results, "Six methods").query("Women == 'Cross-validation'")
    assert len(folds) == len(results.models) == 6
    assert folds["AUROC"].between(0.62, 0.87).all()
    assert set(STUDY.published["hybrid"]) <= set(results.models["hybrid"])


def test_a_higher_weight_flags_more_women(results):
    sweep = table(results, "The hybrid at each").query("Women == 'Cross-validation'")
    assert sweep["Training weight"].tolist() == [1, 1.5, 5, 10, 100, 1000]
    assert sweep["Sensitivity"].is_monotonic_increasing
    assert sweep["Sensitivity"].iloc[0] < 0.3 < 0.9 < sweep["Sensitivity"].iloc[-1]


def test_each_mean_difference_is_the_area_of_its_curve(results):
    curves = table(results, "Differences in").groupby("Comparison", sort=False)["Difference in sensitivity"]
    areas = curves.apply(np.trapezoid, RATES).to_numpy()
    assert table(results, "Mean differences")["Mean difference"].to_numpy() == pytest.approx(areas, abs=0.01)


def test_charts_name_columns_of_numbers(results):
    for exhibit in results.exhibits:
        if chart := exhibit.chart:
            assert {chart.x, chart.by or chart.x} <= set(exhibit.table)
            assert all(
                map(pd.api.types.is_float_dtype, exhibit.table[[chart.y, *(chart.between or ())]].dtypes)
            )


def test_noise_is_called_noise():
    results = on(planted(900, effect=0, base=-1)[0])
    folds = table(results, "Six methods").query("Women == 'Cross-validation'")
    assert folds["AUROC"].to_numpy() == pytest.approx(0.5, abs=0.07)
    assert "None of the hybrid's three members" in results.headline


def test_the_fewest_events_allowed_fill_ten_folds():
    heard = []
    cohort = cohort_of({"a": np.random.default_rng(0).normal(size=60)}, np.arange(60) < 15)
    results = on(cohort, full=True, progress=heard.append)
    assert table(results, "Six methods")["AUROC"].notna().all()
    assert len(heard) > 30
    assert heard[-1] == 1
