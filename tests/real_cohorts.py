"""Public cohorts, with the columns that are known early in pregnancy."""

import pandas as pd

from gravida.cohorts.building import make_cohort
from gravida.cohorts.columns import Exclusion
from gravida.reading.table import read_table
from tests.shared_files import shared

OPT = ("opt_trial.csv", ["Age", "BMI", "Black", "Hypertension", "Diabetes", "Use.Tob", "Prev.preg"])
CAMBRIDGE = (
    "cambridge_baby_growth.xlsx",
    ["Mother's age (years)", "Mother's pre-pregnancy BMI (kg/m2)", "Mother's height (cm)", "Parity"],
)
BIRTHS_2022 = ("us_births_2022.csv.gz", ["mage", "mheight", "wt_pre", "interval", "plurality"])
BIRTHS_2014 = ("us_births_2014.csv.gz", ["mager", "m_ht_in", "pwgt_r", "priorlive", "dplural", "cig_0"])
FIRST_BIRTHS = ("us_first_births_2022.csv.gz", ["age", "bmi", "hispanic", "smoker"])
BIRTHS_2024 = ("us_births_2024.csv.gz", ["age", "race", "bmi", "plurality"])


def real_cohort(source, outcome, also=(), without=()):
    """`also` are more predictors. Women with a yes in a column of `without` are left out."""
    file, predictors = source
    exclusions = [Exclusion(column, "is", "yes") for column in without]
    return make_cohort(
        read_table(shared(f"data/{file}")), outcome, [*predictors, *also], exclusions=exclusions
    )


def births_as_a_list(source):
    """With what the file's own description settles: that of first births holds only singleton first ones."""
    births = pd.read_csv(shared(f"data/{source[0]}"))
    return births.assign(parity=0, fetuses=1) if source is FIRST_BIRTHS else births
