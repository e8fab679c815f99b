"""The cohorts that ship with Gravida."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files

import pandas as pd

from gravida.cohorts.building import make_cohort
from gravida.cohorts.cohort import Cohort
from gravida.cohorts.columns import Exclusion
from gravida.cohorts.example_lines import WOMEN
from gravida.cohorts.simulated import hypertension
from gravida.cohorts.simulated.registry import simulate
from gravida.reading.table import Table, read_table


@dataclass(frozen=True)
class Example:
    title: str
    women: str
    """Who they are, in a line."""
    credit: str
    source: Callable[[], bytes | pd.DataFrame]
    outcome: str
    predictors: tuple[str, ...]
    date: str | None = None
    exclusions: tuple[Exclusion, ...] = ()

    @property
    def about(self) -> str:
        return f"{self.women} {self.credit}"

    def table(self) -> Table:
        return read_table(self.source(), self.title)

    def cohort(self) -> Cohort:
        return make_cohort(
            self.table(), self.outcome, self.predictors, date=self.date, exclusions=self.exclusions
        )


EXAMPLES = {
    "us-births": Example(
        "US births, 2022",
        WOMEN["us-births"],
        "20,000 rows of the CDC's natality file, by the R package LSTbook, under the MIT licence.",
        files("gravida_assets").joinpath("examples/us_births_2022.csv.gz").read_bytes,
        "Gestational diabetes",
        (
            "Age (years)",
            "Height (cm)",
            "BMI before pregnancy (kg/m²)",
            "Nulliparous",
            "Twins or more",
            "Chronic hypertension",
        ),
        exclusions=(Exclusion("Diabetes before pregnancy", "is", "yes"),),
    ),
    "opt-trial": Example(
        "OPT trial",
        WOMEN["opt-trial"],
        "Michalowicz et al., NEJM 2006;355:1885. From the R package medicaldata, under the MIT licence.",
        files("gravida_assets").joinpath("examples/opt_trial.csv").read_bytes,
        "Pre-eclampsia",
        (
            "Age (years)",
            "BMI (kg/m²)",
            "Black",
            "Chronic hypertension",
            "Diabetes",
            "Smoker",
            "Previous pregnancy",
        ),
    ),
    "hypertension": Example(
        "Simulated hypertension cohort",
        WOMEN["hypertension"],
        "They are shaped like the cohort of Lee et al., Scientific Reports 2022;12:15793.",
        lambda: simulate("hypertension").women,
        hypertension.OUTCOME,
        hypertension.SELECTED,
        hypertension.YEAR,
    ),
}
