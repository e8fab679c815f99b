"""Validated models, known by all that they depend on and by nothing else."""

from collections.abc import Mapping
from dataclasses import replace
from hashlib import sha256

import numpy as np

from gravida.arrays import Ints
from gravida.cohorts.cohort import Cohort
from gravida.errors import InputError
from gravida.models.encoding import encode, in_column_order
from gravida.models.recipe import Recipe, disambiguated
from gravida.models.splits import NEVER_HELD_OUT, CrossValidation, DateSplit, Split
from gravida.progress import Progress
from gravida.spec.serialising import as_json, content_key
from gravida.spec.spec import Fitting
from gravida.spec.store import Store
from gravida.validation.analysis import Analysis, ValidatedModel, validate_each

Fit = ValidatedModel | str
"""A model, or why it could not be fitted."""


def women_digest(cohort: Cohort) -> str:
    """Of what a fit reads. Neither a name for the outcome, nor a unit, nor the predictors' order is in it."""
    variables = [(v.name, v.kind, v.levels) for v in in_column_order(cohort.variables)]
    digest = sha256(repr(variables).encode())
    for array in (encode(cohort.values, cohort.variables), cohort.outcome, cohort.mothers):
        if array is not None:
            # Gaps have several bit patterns, and zero has two.
            digest.update(np.ascontiguousarray(np.where(np.isnan(array), np.inf, array) + 0.0).data)
    return digest.hexdigest()


def folds_digest(cohort: Cohort, split: Split) -> str:
    """Of who is held out by a date or a centre. Empty where the cohort has no such column."""
    column = cohort.dates if isinstance(split, DateSplit) else cohort.centres
    if isinstance(split, CrossValidation) or column is None:
        return ""
    try:
        return _digest_of(split.assign(cohort, 0)[0, cohort.labelled])
    except InputError:
        return "none"


def saved_folds_digest(cohort: Cohort, rows: Ints, folds: Ints) -> str:
    """The same, from held-out women, for a saved cohort that has lost its dates."""
    everyone = np.full(len(cohort), NEVER_HELD_OUT)
    everyone[rows] = folds[0]
    return _digest_of(everyone[cohort.labelled])


def fit_keys(women: str, folds: str, fitting: Fitting) -> dict[str, str]:
    """By each model's name."""
    return {
        r.name: content_key("fit", women, folds, _chosen(r), fitting.split, fitting.seed)
        for r in disambiguated(fitting.recipes)
    }


def model_key(women: str, validated: ValidatedModel) -> str:
    """Of what scores a new woman, however it was tested."""
    return content_key("model", women, _chosen(validated.model.recipe))


def find_fit(store: Store, key: str, cohort: Cohort) -> Fit | None:
    """One whose risks have moved with the software is as good as not fitted."""
    if (fit := store.get("fit", key)) is None and key in store.stand_ins:
        store.put("fit", key, fit := store.stand_ins[key](cohort))
    return None if isinstance(fit, ValidatedModel) and fit.model.has_moved else fit


def fit_missing(
    store: Store, keys: dict[str, str], cohort: Cohort, fitting: Fitting, progress: Progress
) -> None:
    """A model that failed before is tried again."""
    recipes = disambiguated(fitting.recipes)
    missing = [r for r in recipes if not isinstance(find_fit(store, keys[r.name], cohort), ValidatedModel)]
    if not missing:
        return
    fitted = validate_each(cohort, missing, fitting.split, fitting.seed, progress)
    if not fitted.models and len(missing) == len(recipes):
        raise InputError(" ".join(fitted.failures.values()))
    for name, fit in {**fitted.models, **fitted.failures}.items():
        store.put("fit", keys[name], fit)


def assemble(cohort: Cohort, fitting: Fitting, fits: Mapping[str, Fit]) -> Analysis:
    """The fits, as those of this cohort, which may know more about its columns than theirs did."""
    recipes = {recipe.name: recipe for recipe in disambiguated(fitting.recipes)}
    models = {name: _of(fit, cohort, recipes[name]) for name, fit in fits.items() if not isinstance(fit, str)}
    return Analysis(cohort, models, {name: fit for name, fit in fits.items() if isinstance(fit, str)})


def _of(fit: ValidatedModel, cohort: Cohort, recipe: Recipe) -> ValidatedModel:
    tuned = replace(recipe, tuned=fit.model.recipe.tuned)
    return replace(fit, model=replace(fit.model, candidates=cohort, recipe=tuned))


def _chosen(recipe: Recipe) -> object:
    """These keys are on disk, and must outlive a new field of `Recipe`."""
    return as_json(replace(recipe, weight=float(recipe.weight)), exclude_defaults=True)


def _digest_of(folds: Ints) -> str:
    return sha256(np.ascontiguousarray(folds, np.int64).data).hexdigest()
