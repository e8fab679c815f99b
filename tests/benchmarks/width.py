"""`python -m tests.benchmarks.width [NAME...]`: every kind of model and every command, on cohorts that
nothing was tuned to. A cell gives processor seconds on one core, and their ratio to the bare calls'."""

import os
import resource
import subprocess
import sys
from argparse import ArgumentParser
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from unittest import mock

import numpy as np
import pandas as pd
from scipy.special import expit
from threadpoolctl import threadpool_limits

from gravida import CrossValidation, InputError, Recipe, make_cohort, read_table, save, validate
from gravida.models import fitting
from gravida.models.catalogue import CATALOGUE
from gravida.models.training import Scorer, require_feasible
from tests.clinical.test_screening import CASES

ESTIMATOR_CALLS = ((fitting, "train_scorer"), (fitting, "out_of_fold_scores"), (Scorer, "__call__"))
LONGEST_SECONDS = 30
ONE_CORE = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "LOKY_MAX_CPU_COUNT"), "1")
COMMANDS = {
    "inspect": "inspect women.csv --outcome outcome",
    "validate": "validate women.csv --outcome outcome --model logistic --predictors {predictors}",
    "score": "score model.gravida new.csv",
    "evaluate": "evaluate women.csv --outcome outcome --risk risk",
    "screen": "screen clinic.csv",
    "report": "validate women.csv --outcome outcome --model logistic --report out --predictors {predictors}",
}


@dataclass(frozen=True)
class Shape:
    women: int
    columns: int = 12
    gaps: float = 0.05

    def __str__(self):
        return f"{self.women:,} x {self.columns}"

    @property
    def predictors(self):
        return [f"x{column}" for column in range(self.columns)]


WARM_UP = Shape(120)
SHAPES = (Shape(500), Shape(5000), Shape(50_000), Shape(2000, columns=150, gaps=0.25))


@cache
def invent(shape):
    """The women, and a fifth as many more. Of six columns, four are measured, one is yes/no and one has four
    levels; all are correlated, and about one woman in ten is affected."""
    rng, count = np.random.default_rng(shape.women), shape.women * 6 // 5
    hidden = rng.normal(size=(shape.columns, count)) + 0.5 * rng.normal(size=count)
    risk = expit(-2.8 + 0.7 * hidden[0] + 0.2 * hidden[1] ** 2 + 0.5 * hidden[2] + 0.6 * (hidden[4] > 1))
    columns = [(50 + 8 * column).round(1) for column in hidden]
    columns[4::6] = np.where(hidden[4::6] > 1, "yes", "no")
    columns[5::6] = np.array(["north", "east", "south", "west"])[np.digitize(hidden[5::6], (-1, 0, 1))]
    values = pd.DataFrame(dict(zip(shape.predictors, columns, strict=True)))
    values = values.mask(rng.random(values.shape) < shape.gaps)
    return pd.concat(
        [values, pd.DataFrame({"risk": risk, "outcome": 1 * (rng.random(count) < risk)})], axis=1
    )


@cache
def cohorts(shape):
    everyone = make_cohort(
        read_table(invent(shape).to_csv(index=False).encode()), "outcome", shape.predictors
    )
    trains = np.arange(len(everyone)) < shape.women
    return everyone.take(trains), everyone.take(~trains)


def time_kind(kind, shape):
    """The time of one fit and the new women's risks, and the part of it spent inside the estimator."""
    (cohort, new), inside = cohorts(shape), []

    def timed(call):
        def wrapper(*arguments):
            earlier, started, result = len(inside), process_time(), call(*arguments)
            # It takes the place of any timed calls that it made itself.
            inside[earlier:] = [process_time() - started]
            return result

        return wrapper

    with ExitStack() as patches:
        for home, name in ESTIMATOR_CALLS:
            patches.enter_context(mock.patch.object(home, name, timed(getattr(home, name))))
        started = process_time()
        fitting.fit(cohort, Recipe(kind)).predict(new.values)
        return process_time() - started, sum(inside)


def kind_cells(kind):
    if not CATALOGUE[kind].installed:
        return ["not installed"] * len(SHAPES)
    time_kind(kind, WARM_UP)
    cells, seconds_a_woman = [], 0
    for shape in SHAPES:
        try:
            require_feasible(cohorts(shape)[0], Recipe(kind))
        except InputError:
            cells.append("refused")
            continue
        if (predicted := seconds_a_woman * shape.women) > LONGEST_SECONDS and shape is SHAPES[2]:
            cells.append(f"skipped, about {predicted:.0f}")
            continue
        ours, bare = time_kind(kind, shape)
        cells.append(cell(ours, bare))
        seconds_a_woman = ours / shape.women
    return cells


def write_files(shape, folder):
    women = invent(shape)
    women[: shape.women].to_csv(folder / "women.csv", index=False)
    women[shape.women :].to_csv(folder / "new.csv", index=False)
    visits = CASES.head(13).sample(shape.women, replace=True, random_state=0, ignore_index=True)
    clinic = pd.concat([visits.drop(columns="id"), women[: shape.women][shape.predictors]], axis=1)
    clinic.to_csv(folder / "clinic.csv", index_label="id")
    model = validate(cohorts(shape)[0], ["logistic"], CrossValidation(folds=2, repeats=1))["logistic"]
    save(model, folder / "model.gravida")


def time_process(folder, *arguments):
    def spent():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = spent()
    subprocess.run(arguments, cwd=folder, env=os.environ | ONE_CORE, check=True, capture_output=True)
    return spent() - before


def command_cell(name, shape, folder):
    arguments = COMMANDS[name].format(predictors=" ".join(shape.predictors)).split()
    ours = time_process(folder, Path(sys.executable).with_name("gravida"), *arguments)
    return cell(
        ours, time_process(folder, sys.executable, Path(__file__).with_name("width_baseline.py"), name)
    )


def cell(ours, bare):
    return f"{ours:.{2 if ours < 1 else 1}f} ({ours / bare:.1f}x)"


def print_row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def main():
    parser = ArgumentParser(prog="python -m tests.benchmarks.width")
    parser.add_argument("names", nargs="*", metavar="NAME", help="kinds and commands; by default, all")
    alone = [name for name, kind in CATALOGUE.items() if not kind.needs_start]
    names = parser.parse_args().names or [*alone, *COMMANDS]
    if unknown := set(names) - {*CATALOGUE, *COMMANDS}:
        parser.error(f"no {', '.join(sorted(unknown))}: choose from {', '.join([*CATALOGUE, *COMMANDS])}")
    print_row("Women x columns", *SHAPES)
    print_row(*["---"] * (len(SHAPES) + 1))
    with threadpool_limits(1), TemporaryDirectory() as scratch:

        @cache
        def folder(shape):
            (made := Path(scratch, str(shape))).mkdir()
            write_files(shape, made)
            return made

        for name in names:
            if name in CATALOGUE:
                print_row(name, *kind_cells(name))
            else:
                label = "validate --report" if name == "report" else name
                print_row(f"`gravida {label}`", *(command_cell(name, s, folder(s)) for s in SHAPES))


if __name__ == "__main__":
    main()
