"""`python -m tests.benchmarks.scale`: time and memory on large cohorts, each in a process of its own."""

import json
from dataclasses import asdict
from time import perf_counter

import numpy as np

from gravida import CrossValidation, make_cohort, read_table, simulate, validate
from gravida.cohorts.simulated.hypertension import OUTCOME, SELECTED
from gravida.reporting.report.document import write_report
from gravida.reporting.threshold.lookup import Exploration
from gravida.spec.results import Results
from gravida.validation.screeners import model_screener
from tests.benchmarks.harness import in_a_new_process
from tests.real_cohorts import BIRTHS_2014, real_cohort

ONCE = CrossValidation(repeats=1)


def graph_on_births(women):
    cohort = real_cohort(BIRTHS_2014, "urf_phyper").take(np.arange(women))
    started = perf_counter()
    auroc = validate(cohort, ["graph"], ONCE)["graph"].held_out.auroc.value
    return f"{perf_counter() - started:.1f} s", f"AUROC {auroc:.3f}"


def everything(women):
    """The default models, then the sliders' table and every figure, by way of the report."""
    content = simulate("hypertension", women, seed=5).women[[*SELECTED, OUTCOME]].to_csv(index=False).encode()
    started = perf_counter()
    analysis = validate(make_cohort(read_table(content), OUTCOME, SELECTED), split=ONCE)
    fitted = perf_counter()
    sliders = json.dumps(asdict(Exploration([model_screener(analysis["graph"])]).lookup))
    report = write_report(Results(analysis, analysis["graph"]))
    times = f"{fitted - started:.0f} s, then {perf_counter() - fitted:.0f} s"
    return times, f"sliders {len(sliders) / 1000:.0f} kB, report {len(report.html) / 1000:.0f} kB"


if __name__ == "__main__":
    print("| Work | Women | Time | Peak memory | Result |\n" + "|---" * 5 + "|")
    for label, work, sizes in (
        ("The network, 5 folds, on real births", graph_on_births, (10_000, 100_000)),
        (
            "The network and logistic regression, 5 folds; then sliders and report",
            everything,
            (10_000, 1_000_000),
        ),
    ):
        for women in sizes:
            (time, result), peak = in_a_new_process(work, women)
            print(f"| {label} | {women:,} | {time} | {peak / 2**30:.2f} GB | {result} |", flush=True)
