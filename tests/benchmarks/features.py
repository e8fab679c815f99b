"""`python -m tests.benchmarks.features`: the newer features, on a small cohort and on ten times as many."""

import subprocess
import tempfile
from pathlib import Path
from time import perf_counter

import gravida
from tests.benchmarks import features_on_pages as named
from tests.benchmarks.__main__ import print_row
from tests.benchmarks.features_on_pages import OUTCOME, PREDICTORS, RESAMPLES, on_pages
from tests.browser.driving import GRAVIDA
from tests.real_cohorts import FIRST_BIRTHS, births_as_a_list

SIZES = (1500, 15_000)
START = "us-gestational-diabetes"


def timed(work, *arguments):
    started = perf_counter()
    work(*arguments)
    return perf_counter() - started


def births_file(women, folder):
    births = births_as_a_list(FIRST_BIRTHS).sample(women, random_state=3)
    births.loc[births.index[::7], "bmi"] = None
    births.to_csv(file := folder / "births.csv", index=False)
    return file


def in_python(file):
    cohort, saved = gravida.make_cohort(gravida.read_table(file), OUTCOME, PREDICTORS), file.with_name("p")
    small = gravida.ReadingChoices().define("Small", gravida.Condition("birth_weight_g", "below", "2500"))
    # The first fit loads the libraries, as the dashboard has before her first click.
    analysis = gravida.validate(cohort, "logistic", seed=1)
    both = gravida.validate(cohort, "logistic", build_on=START, seed=1)
    calls = {
        named.SCREENING: lambda: gravida.screen(file),
        named.READING: lambda: gravida.read_table(file),
        named.DEFINING: lambda: gravida.read_table(file, choices=small),
        named.FITTING: lambda: gravida.validate(cohort, ["graph", "logistic", "spline-logistic"]),
        named.ODDS: lambda: analysis["logistic"].odds_ratios(),
        named.GUIDELINE: lambda: gravida.evaluate(file, OUTCOME, published=["nice_gdm"]).summary(),
        named.SAVING: lambda: gravida.save(analysis, saved),
        named.BUILDING_ON: lambda: gravida.validate(cohort, "logistic", build_on=START),
        named.IMPUTING: lambda: gravida.validate(cohort, gravida.Recipe("logistic", imputation="multiple")),
        named.REPORT: lambda: both.report(file.with_name("from python")),
        named.BOOTSTRAP: lambda: both.bootstrapped(RESAMPLES),
        named.REOPENING: lambda: gravida.open_analysis(saved),
    }
    return {name: timed(call) for name, call in calls.items()}


def as_commands(file):
    validate, saved = (
        ("validate", file, "--outcome", OUTCOME, "--predictors", *PREDICTORS),
        file.with_name("c"),
    )
    logistic = (*validate, "--model", "logistic")
    both = (*logistic, "--build-on", START)
    commands = {
        named.SCREENING: ("screen", file),
        named.READING: ("inspect", file),
        named.DEFINING: ("inspect", file, "--define", "Small", "birth_weight_g", "below", "2500"),
        named.FITTING: (*validate, "--model", "graph", "logistic", "spline-logistic"),
        named.ODDS: logistic,
        named.GUIDELINE: ("evaluate", file, "--outcome", OUTCOME, "--published", "nice_gdm"),
        named.SAVING: (*logistic, "--save", saved),
        named.BUILDING_ON: both,
        named.IMPUTING: (*logistic, "--imputation", "multiple"),
        named.REPORT: (*both, "--report", file.with_name("from a command")),
        named.BOOTSTRAP: (*both, "--bootstrap", str(RESAMPLES)),
        named.REOPENING: ("rerun", saved, file),
    }

    def run(words):
        subprocess.run([GRAVIDA, *words], check=True, capture_output=True)

    return {name: timed(run, words) for name, words in commands.items()}


def main():
    columns, silences = [], []
    for women in SIZES:
        with tempfile.TemporaryDirectory() as scratch:
            file = births_file(women, Path(scratch))
            waits = on_pages(file)
            silences += [(silent, name, women) for name, (_, silent) in waits.items()]
            columns += [{name: wait for name, (wait, _) in waits.items()}, as_commands(file), in_python(file)]
    print_row("Seconds", *(f"{way}, {women:,}" for women in SIZES for way in ("Page", "Command", "Python")))
    print_row(*["---"] * (1 + len(columns)))
    for name in columns[0]:
        print_row(name, *(f"{column[name]:.1f}" if name in column else "" for column in columns))
    print("\nThe longest wait on a page with no bar: {:.1f} s ({}, {:,} women).".format(*max(silences)))


if __name__ == "__main__":
    main()
