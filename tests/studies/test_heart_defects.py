import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from gravida.cohorts.columns import Columns
from gravida.cohorts.simulated.heart_defects import INCOME, OLDER, OUTCOME, SUMS
from gravida.cohorts.simulated.registry import simulate
from gravida.errors import InputError
from gravida.reading.table import read_table
from gravida.studies.heart_defects.protocol import STUDY
from gravida.studies.runner import run_study

COLUMNS = Columns("CHD", predictors=("x1", "x2"))


def study_of(separation, women=3000, repeats=5):
    """A file like the paper's own: numbers, and a 0/1 outcome."""
    rng = np.random.default_rng(0)
    affected = np.arange(women) < women / 10
    x1, x2 = (rng.normal(size=(2, women)) + np.outer([separation, 0], affected)).round(1)
    table = read_table(pd.DataFrame({"x1": x1, "x2": x2, "CHD": affected.astype(int)}))
    return run_study("heart-defects", table, COLUMNS, repeats=repeats).results


@pytest.fixture(scope="module")
def separated():
    return study_of(2)


def test_two_normal_classes_give_their_known_figures(separated):
    """Two SDs apart, the best cut has a balanced accuracy of Phi(1), and the AUROC is Phi(2 / sqrt 2)."""
    assert list(separated.models) == list(STUDY.published)
    for figures in separated.models.values():
        assert figures["auroc"] == pytest.approx(norm.cdf(np.sqrt(2)), abs=0.03)
        assert figures["balanced_accuracy"] == pytest.approx(norm.cdf(1), abs=0.04)


def test_noise_gives_about_a_half():
    for figures in study_of(0, repeats=3).models.values():
        assert (figures["auroc"], figures["balanced_accuracy"]) == pytest.approx((0.5, 0.5), abs=0.06)


def test_the_tables_agree_and_set_the_papers_auc_beside_balanced_accuracy(separated):
    quartiles, _, percentiles = (exhibit.table for exhibit in separated.exhibits)
    assert quartiles["Upper quartile"].tolist() == percentiles["75%"].tolist()
    assert (percentiles["Lowest"] < percentiles["Highest"]).all()
    published = quartiles.groupby("Measure")["Published median"]
    assert published.get_group("Balanced accuracy").tolist() == [0.8187, 0.8149, 0.7986]
    assert published.get_group("AUROC").isna().all()


def test_the_simulated_cohort_has_the_papers_size_marginals_and_indicators():
    women = simulate("heart-defects").women
    cohort = STUDY.cohort(read_table(women), None)
    assert (len(cohort), cohort.events, len(cohort.variables)) == (33_831, 78, 9)
    assert cohort.simulated
    assert cohort.values[OLDER].mean() == pytest.approx(0.241, abs=0.01)
    shares = cohort.values[INCOME].value_counts(normalize=True).sort_index()
    assert shares.tolist() == pytest.approx([0.111, 0.272, 0.363, 0.193, 0.062], abs=0.01)
    medicines = (women[list(SUMS["Medication"])] == "yes").sum(axis=1)
    assert cohort.values["Medication"].tolist() == medicines.tolist()


def test_another_file_must_name_its_columns():
    women = simulate("heart-defects", 50).women.rename(columns={OUTCOME: "CHD"})
    with pytest.raises(InputError, match="Name its outcome"):
        run_study("heart-defects", read_table(women))
