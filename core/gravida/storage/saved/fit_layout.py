"""Where each part of a validated model goes in an archive, and the way back. No estimator is stored."""

from dataclasses import asdict, astuple, replace
from functools import partial

import numpy as np
import pandas as pd

from gravida.arrays import Floats
from gravida.cohorts.cohort import Cohort
from gravida.errors import InputError
from gravida.estimators.risk_map import RiskMap
from gravida.metrics.clusters import clusters
from gravida.metrics.confusion import Confusion
from gravida.metrics.discrimination import RocCurve
from gravida.models.fitting import Deferred, FittedModel, Trained, train_again
from gravida.models.recipe import Recipe
from gravida.models.selection import Selection
from gravida.models.splits import Split
from gravida.parallel import run_apart
from gravida.spec.fits import Fit
from gravida.spec.serialising import as_json, from_json
from gravida.storage.saved.archive import Archive
from gravida.validation.analysis import ValidatedModel
from gravida.validation.held_out import HeldOutPredictions

CHECKED_WOMEN = 200
SAME_RISK = 1e-6
HELD_OUT = ("rows", "folds", "risk", "unlike")


class Moved(InputError):
    """Today's software does not give the risks that were stored."""


def store_fit(fit: Fit) -> Archive:
    """As it was fitted: a threshold and an adjustment are the spec's."""
    if isinstance(fit, str):
        return Archive({"failure": fit}, {})
    fit = fit.adjusted(None)
    model, held_out, selection = fit.model, fit.held_out, fit.model.selection
    arrays = {f"held_out/{name}": getattr(held_out, name) for name in HELD_OUT}
    for repeat, curves in enumerate(held_out.training_curves):
        for fold, curve in enumerate(curves):
            arrays[f"curves/{repeat}-{fold}"] = np.array([curve.thresholds, *astuple(curve.counts)])
    described = {
        "recipe": as_json(model.recipe),
        "split": as_json(fit.split),
        "seed": fit.seed,
        "was_tuned": fit.was_tuned,
        "risk_map": asdict(model.risk_map),
        "notice": model.notice,
        "neighbours_share": model.neighbours_share,
        "ranks": selection and selection.ranks.to_dict("split"),
        "elimination": selection and [*zip(selection.curve.index.tolist(), selection.curve, strict=True)],
    }
    check = model.training.checked_risks if isinstance(model.training, Deferred) else checked_risks(model)
    return Archive(described, {**arrays, "score": model.out_of_fold_score, "check": check})


def restore_fit(archive: Archive, cohort: Cohort) -> Fit:
    """Its estimator is trained again when it first scores a woman, and checked then."""
    described, arrays = archive.manifest, archive.arrays
    if "failure" in described:
        return described["failure"]
    ranks, split = described["ranks"], from_json(Split, described["split"])
    selection = ranks and Selection(pd.DataFrame(**ranks), pd.Series(dict(described["elimination"])))
    recipe, risk_map = from_json(Recipe, described["recipe"]), RiskMap(**described["risk_map"])

    def stored(training: Trained | Deferred) -> FittedModel:
        about = (described["notice"], described.get("neighbours_share"))
        return FittedModel(recipe, cohort, selection, training, risk_map, arrays["score"], *about)

    def train() -> Trained:
        again = stored(run_apart(partial(train_again, cohort, recipe, selection)))
        if not change_in(checked_risks(again), arrays["check"]) <= SAME_RISK:
            raise Moved(f"{again.recipe.label} gives other risks with today's software. Fit it again.")
        return again.trained

    held_out = restore_held_out(archive, cohort, split)
    validated = ValidatedModel(stored(Deferred(train, arrays["check"])), split, held_out)
    return replace(validated, seed=described["seed"], was_tuned=described["was_tuned"])


def restore_held_out(archive: Archive, cohort: Cohort, split: Split) -> HeldOutPredictions:
    rows, folds, risk, unlike = (archive.arrays[f"held_out/{name}"] for name in HELD_OUT)

    def curve(repeat: int, fold: int) -> RocCurve:
        thresholds, *counts = archive.arrays[f"curves/{repeat}-{fold}"]
        return RocCurve(thresholds, Confusion(*counts))

    curves = tuple(tuple(curve(repeat, f) for f in range(folds.max() + 1)) for repeat in range(len(folds)))
    outcome, mothers = cohort.outcome[rows], clusters(cohort.mothers, rows)
    return HeldOutPredictions(rows, outcome, folds, risk, unlike, curves, mothers=mothers).under(split)


def checked_risks(model: FittedModel) -> Floats:
    """Those of women spread through the cohort."""
    values = model.cohort.values
    return model.predict(values.iloc[:: max(len(values) // CHECKED_WOMEN, 1)]).risk


def change_in(now: Floats | float, stored: Floats | float) -> float:
    return float(np.abs(np.subtract(now, stored)).max())
