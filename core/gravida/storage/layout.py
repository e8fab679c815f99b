"""Where each part of a validated model goes in an archive, and the way back."""

from dataclasses import asdict, astuple
from typing import Any

import numpy as np
import pandas as pd

from gravida.cohorts.choices import ReadingChoices
from gravida.cohorts.cohort import Cohort, Excluded
from gravida.cohorts.columns import Exclusion
from gravida.cohorts.exclusions import stated_as_read
from gravida.cohorts.variables import Variable
from gravida.metrics.clusters import clusters
from gravida.metrics.confusion import Confusion
from gravida.metrics.discrimination import RocCurve
from gravida.models.recipe import Recipe
from gravida.models.splits import CentreSplit, CrossValidation, DateSplit, Split
from gravida.storage.archive import Archive
from gravida.validation.held_out import HeldOutPredictions

SPLITS: dict[str, type[Split]] = {
    "cross-validation": CrossValidation,
    "date": DateSplit,
    "centre": CentreSplit,
}


def store_cohort(cohort: Cohort) -> Archive:
    """Without row numbers or dates, either of which could lead back to a woman."""
    columns = [
        cohort.values[v.name].cat.codes if v.kind == "category" else cohort.values[v.name]
        for v in cohort.variables
    ]
    arrays = {"values": np.array(columns, dtype=float), "outcome": cohort.outcome}
    if cohort.mothers is not None:
        arrays["mothers"] = cohort.mothers
    described = {
        "name": cohort.name,
        "outcome": cohort.outcome_name,
        "outcome_label": cohort.outcome_label,
        "event": cohort.event,
        "simulated": cohort.simulated,
        "women": len(cohort),
        "mothers_sign": cohort.mothers_sign,
        "events": cohort.events,
        "variables": [asdict(variable) for variable in cohort.variables],
        "excluded": [asdict(step) for step in cohort.excluded],
    }
    return Archive({"cohort": described, "reading": cohort.choices.for_another_file().to_json()}, arrays)


def restore_cohort(archive: Archive) -> Cohort:
    described = archive.manifest["cohort"]
    variables = tuple(map(_variable, described["variables"]))
    columns = {
        v.name: pd.Categorical.from_codes(column.astype(int), v.levels) if v.kind == "category" else column
        for v, column in zip(variables, archive.arrays["values"], strict=True)
    }
    choices = ReadingChoices.from_json(archive.manifest["reading"])
    return Cohort(
        name=described["name"],
        variables=variables,
        values=pd.DataFrame(columns, index=pd.RangeIndex(1, described["women"] + 1)),
        outcome_name=described["outcome"],
        outcome_label=described.get("outcome_label", ""),
        event=described["event"],
        outcome=archive.arrays["outcome"],
        mothers=archive.arrays.get("mothers"),
        mothers_sign=described.get("mothers_sign", ""),
        simulated=described["simulated"],
        excluded=tuple(_excluded(step, choices) for step in described.get("excluded", ())),
        numbered_by="saved woman",
        choices=choices,
    )


def _variable(described: dict[str, Any]) -> Variable:
    codes = tuple((code, label) for code, label in described.get("codes", ()))
    return Variable(**{**described, "levels": tuple(described["levels"]), "codes": codes})


def _excluded(step: dict[str, Any], choices: ReadingChoices) -> Excluded:
    variable = _variable(step["variable"]) if step.get("variable") else None
    exclusion = Exclusion(**step["exclusion"])
    if "as_read" not in step["exclusion"] and variable:
        exclusion = stated_as_read(exclusion, variable, choices.column(variable.name))
    return Excluded(exclusion, int(step["women"]), int(step["unknown"]), variable)


def store_recipe(recipe: Recipe) -> dict[str, Any]:
    """It is saved alone, so without what told it from the others."""
    return {name: value for name, value in asdict(recipe).items() if name not in ("number", "variant")}


def store_validation(split: Split, held_out: HeldOutPredictions) -> Archive:
    arrays = {f"held_out/{name}": getattr(held_out, name) for name in ("rows", "folds", "risk", "unlike")}
    for repeat, curves in enumerate(held_out.training_curves):
        for fold, curve in enumerate(curves):
            arrays[f"curves/{repeat}-{fold}"] = np.array([curve.thresholds, *astuple(curve.counts)])
    design = next(name for name, kind in SPLITS.items() if isinstance(split, kind))
    return Archive({"split": {"design": design, **asdict(split)}, "auroc": asdict(held_out.auroc)}, arrays)


def restore_split(archive: Archive) -> Split:
    settings = dict(archive.manifest["split"])
    return SPLITS[settings.pop("design")](**settings)


def restore_held_out(archive: Archive) -> HeldOutPredictions:
    rows, folds, risk, unlike = (archive.arrays[f"held_out/{n}"] for n in ("rows", "folds", "risk", "unlike"))

    def curve(repeat: int, fold: int) -> RocCurve:
        thresholds, *counts = archive.arrays[f"curves/{repeat}-{fold}"]
        return RocCurve(thresholds, Confusion(*counts))

    curves = tuple(tuple(curve(repeat, f) for f in range(folds.max() + 1)) for repeat in range(len(folds)))
    outcome, mothers = archive.arrays["outcome"][rows], clusters(archive.arrays.get("mothers"), rows)
    held_out = HeldOutPredictions(rows, outcome, folds, risk, unlike, curves, mothers=mothers)
    return held_out.under(restore_split(archive))
