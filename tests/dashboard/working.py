"""A workspace, driven as the pages drive it, on small invented files."""

import numpy as np
import pandas as pd

from gravida import Columns, CrossValidation, Exclusion, Recipe
from gravida.reading.choices import ReadingChoices
from gravida.spec.spec import Fitting
from gravida.storage.autosave.kept import WRITER
from gravida_dashboard.state.workspace import Workspace

COLUMNS = Columns("ill", None, ("marker", "mheight"), exclusions=(Exclusion("site", "above", "5"),))


def women(count=240, seed=0, shift=0.0, year=2018):
    rng = np.random.default_rng(seed)
    marker, other = rng.normal(size=(2, count)).round(3)
    return pd.DataFrame(
        {
            "Name": [f"Surname{seed}x{n}, Given" for n in range(count)],
            "MRN": [f"H{700_000 + 1000 * seed + n}" for n in range(count)],
            "seen": pd.date_range(f"{year}-01-01", periods=count).strftime("%Y-%m-%d"),
            "marker": marker,
            "-other": other,
            "mheight": rng.integers(58, 71, count),
            "site": np.arange(count) % 7,
            "-ward": rng.choice(["east", "west"], count),
            "ill": (rng.random(count) < 1 / (1 + np.exp(0.7 - shift - 1.8 * marker))).astype(int),
        }
    )


def file_of(frame):
    return frame.to_csv(index=False).encode()


FILE = file_of(women())
SECOND, THIRD = file_of(women(seed=1, shift=1, year=2022)), file_of(women(seed=2, shift=-0.6, year=2022))


def fitting(*kinds, split=CrossValidation(2, 1)):  # noqa: B008 (it is frozen)
    return Fitting(tuple(map(Recipe, kinds or ["logistic"])), split)


def finish(space):
    while jobs := [job for job in (space.reading, space.fitting) if job and job.awaited]:
        jobs[0].wait(60)
        space.collect()
    space.collect()
    return space


def written():
    WRITER.submit(int).result()


def upload(space, content=FILE, name="ward.csv"):
    space.read_upload(content, name)
    return finish(space)


def fit(space, *kinds, **how):
    space.fit(fitting(*kinds, **how))
    return finish(space)


def fitted_workspace(*kinds):
    space = upload(Workspace())
    space.choose(columns=COLUMNS)
    return fit(space, *kinds)


def recalibrate(space, content=SECOND, name="later.csv"):
    space.add_second(content, name, ReadingChoices())
    space.edit(lambda spec: spec.recalibrated(space.work.chosen.model.recipe.name))


def restarted(space):
    """With nothing but what is on disk."""
    written()
    later = Workspace()
    later.carry_on(space.work.autosave.name)
    return finish(later)
