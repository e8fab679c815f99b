"""The long waits, against the first release, which is installed from this repository's history.

Each job is a program that runs in a fresh process, on every core, and prints its seconds and an AUROC.
"""

import compileall
import io
import os
import subprocess
import sys
import tarfile
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path
from time import perf_counter

from gravida import simulate
from gravida.cohorts.simulated.hypertension import OUTCOME, SELECTED
from tests.benchmarks.harness import Comparison, in_a_new_process

RELEASE = "60d729e"
TARGET = 3
TURNS = 3
# The libraries are loaded first, as they are while a visitor reads the Start page.
FIT = f"""
import sys, time, gravida, sklearn.linear_model, sklearn.tree
from gravida import CrossValidation, make_cohort, read_table, validate
file, kinds, repeats = sys.argv[1], sys.argv[2].split(), int(sys.argv[3])
started = time.perf_counter()
cohort = make_cohort(read_table(file), {OUTCOME!r}, {SELECTED!r})
analysis = validate(cohort, kinds, CrossValidation(repeats=repeats))
print(time.perf_counter() - started, analysis[kinds[0]].held_out.auroc.value)
"""
THEN_REPORT = """
import dataclasses, json
from gravida.reporting.report.document import write_report
from gravida.reporting.threshold.lookup import Exploration
model = analysis[kinds[0]]
if hasattr(analysis, "report"):
    from gravida.spec.describing import results_of as subject
    from gravida.validation.screeners import model_screener as screener
else:
    from gravida.reporting.report.subject import Subject as subject
    from gravida.validation.contenders import model_contender as screener
started = time.perf_counter()
json.dumps(dataclasses.asdict(Exploration([screener(model)]).lookup))
write_report(subject(analysis, model))
print(time.perf_counter() - started, 0)
"""


def install_release(folder):
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=Path(__file__).parents[2])
    with tarfile.open(fileobj=io.BytesIO(archive)) as source:
        source.extractall(folder / "source", filter="data")
    build = "import setuptools; setuptools.setup()"
    command = [sys.executable, "-c", build, "-q", "build_py", "--build-lib", folder / "release"]
    subprocess.run(command, cwd=folder / "source", check=True, capture_output=True)
    compileall.compile_dir(folder / "release", quiet=1)
    return {"PYTHONPATH": str(folder / "release")}


def python(program, *arguments, env):
    """The whole process's seconds, and the lines that it printed."""
    started, command = perf_counter(), [sys.executable, "-c", program, *map(str, arguments)]
    printed = subprocess.run(command, env=os.environ | env, capture_output=True, text=True, check=True).stdout
    return perf_counter() - started, printed.splitlines()


def command(*arguments, env):
    module = "gravida_dashboard.cli" if env else "gravida_cli.main"
    return python(f"import sys, {module} as m; sys.exit(m.main())", *arguments, env=env)[0], None


def figures(program, *arguments, env):
    """For each job of the program, its seconds and its AUROC."""
    return [tuple(map(float, line.split())) for line in python(program, *arguments, env=env)[1]]


def fit(file, env):
    return figures(FIT, file, "graph logistic", 3, env=env)[0]


def cohort_file(folder, women):
    simulate("hypertension", women, seed=23).women[[*SELECTED, OUTCOME]].to_csv(folder / "w.csv", index=False)
    return folder / "w.csv"


def timed(work, ours, theirs):
    (seconds, auroc), (before, auroc_before) = ours, theirs
    agreement = f"AUROC {auroc:.3f} and {auroc_before:.3f}" if auroc else ""
    return Comparison(work, "the first release", seconds, before, TARGET, agreement)


def in_turns(work, job, sides):
    """The turn with the median ratio."""
    turns = [timed(work, *(job(env=env) for env in sides)) for _ in range(TURNS)]
    return sorted(turns, key=lambda turn: turn.ratio)[TURNS // 2]


def a_million(file, sides):
    job = partial(figures, FIT + THEN_REPORT, file, "logistic lightgbm", 1)
    (ours, peak), (theirs, peak_before) = (in_a_new_process(partial(job, env=env)) for env in sides)
    fitting = timed("A million women: logistic regression and LightGBM, 5 folds", ours[0], theirs[0])
    memory = f"peak memory {peak / 2**30:.1f} and {peak_before / 2**30:.1f} GB"
    return [fitting, replace(timed("Then sliders and report", ours[1], theirs[1]), agreement=memory)]


def run():
    with tempfile.TemporaryDirectory() as scratch:
        folder, results = Path(scratch), []
        sides = ({}, install_release(folder))
        for women in (1400, 20_000):
            file = cohort_file(folder, women)
            results.append(in_turns(f"File to validated models, {women:,} women", partial(fit, file), sides))
            whole = partial(command, "validate", file, "--outcome", OUTCOME, "--predictors", *SELECTED)
            results.append(in_turns("The same as a command", whole, sides))
        study = (command("study", "hypertension", "--repeats", 100, env=env) for env in sides)
        results.append(timed("Lee's whole study, 100 repeats", *study))
        return results + a_million(cohort_file(folder, 1_000_000), sides)
