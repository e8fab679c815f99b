"""`python -m tests.benchmarks.features`: the newer features, on a small cohort and on ten times as many."""

import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

import gravida
from tests.benchmarks.__main__ import print_row
from tests.real_cohorts import FIRST_BIRTHS, births_as_a_list

SIZES = (1500, 15_000)
OUTCOME, PREDICTORS = "gestational_diabetes", ["age", "bmi", "hispanic", "smoker"]
START = "us-gestational-diabetes"


def timed(work):
    started = perf_counter()
    work()
    return perf_counter() - started


def measure(women, folder):
    """For each feature, its seconds in Python and as a whole command."""
    births = births_as_a_list(FIRST_BIRTHS).sample(women, random_state=3)
    births.loc[births.index[::7], "bmi"] = None
    births.to_csv(file := folder / "births.csv", index=False)
    cohort = gravida.make_cohort(gravida.read_table(file), OUTCOME, PREDICTORS)
    validate = ("validate", file, "--outcome", OUTCOME, "--predictors", *PREDICTORS, "--model", "logistic")
    multiple = gravida.Recipe("logistic", imputation="multiple")
    features = {
        "Screening, with the ready-made risks": (lambda: gravida.screen(file), ("screen", file)),
        "Logistic regression": (lambda: gravida.validate(cohort, "logistic"), validate),
        "The same, and building on a ready-made model": (
            lambda: gravida.validate(cohort, "logistic", build_on=START),
            (*validate, "--build-on", START),
        ),
        "With multiple imputation": (
            lambda: gravida.validate(cohort, multiple),
            (*validate, "--imputation", "multiple"),
        ),
        "With 50 bootstrap fits": (
            lambda: gravida.validate(cohort, "logistic", bootstrap=50),
            (*validate, "--bootstrap", "50"),
        ),
        "With the report, in HTML and Word": (
            lambda: gravida.validate(cohort, "logistic").report(folder / "report"),
            (*validate, "--report", folder / "report"),
        ),
    }

    def command(arguments):
        subprocess.run(
            [Path(sys.executable).with_name("gravida"), *arguments], check=True, capture_output=True
        )

    return {
        name: (timed(call), timed(lambda a=words: command(a))) for name, (call, words) in features.items()
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        results = [measure(women, Path(scratch)) for women in SIZES]
    print_row("Seconds", *(f"{way}, {women:,} women" for women in SIZES for way in ("Python", "Command")))
    print_row(*["---"] * 5)
    for name in results[0]:
        print_row(name, *(f"{seconds:.1f}" for result in results for seconds in result[name]))
