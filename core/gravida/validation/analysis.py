"""Validating models side by side, on the same folds of the same women."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from gravida.arrays import Flags, Floats, Ints
from gravida.checks import checked
from gravida.cohorts.cohort import Cohort
from gravida.decisions.operating_point import OperatingPoint
from gravida.decisions.rules import Rule
from gravida.errors import InputError
from gravida.metrics.clusters import clusters
from gravida.metrics.discrimination import RocCurve
from gravida.models.catalogue import DEFAULT_KINDS, model_kind
from gravida.models.encoding import content_order
from gravida.models.fitting import FittedModel, Prediction, RiskFunction, fit
from gravida.models.odds_ratios import OddsRatios, odds_ratios
from gravida.models.recipe import Recipe, disambiguated
from gravida.models.splits import NEVER_HELD_OUT, CrossValidation, Split
from gravida.models.training import require_feasible
from gravida.parallel import run_all
from gravida.progress import Progress, no_progress, stage
from gravida.validation.adjustment import Adjustment, for_prevalence
from gravida.validation.held_out import HeldOutPredictions
from gravida.validation.optimism import Optimism, bootstrap_optimism

DEFAULT_SPLIT = CrossValidation()


@dataclass(frozen=True, eq=False)
class ValidatedModel:
    """A model fitted on the whole cohort, the evidence for it, and the rule by which it flags."""

    model: FittedModel
    split: Split
    held_out: HeldOutPredictions
    chosen_rule: Rule | None = None
    adjustment: Adjustment | None = None
    """Already applied to `model` and `held_out`."""
    unadjusted: "ValidatedModel | None" = None
    seed: int = 0
    """That of the split."""
    was_tuned: bool = True
    """Or were its estimator's settings given?"""

    @property
    def rule(self) -> Rule:
        """The user's, or else the kind's own."""
        return self.chosen_rule or model_kind(self.model.recipe.kind).rule

    @cached_property
    def operating_point(self) -> OperatingPoint:
        threshold = self.rule.threshold(self.model.training_curve)
        return self.held_out.point(self.rule, threshold)

    @property
    def cohort_risk(self) -> Floats:
        """For each woman of the cohort, a risk that did not know her outcome."""
        risk = self.model.out_of_fold_risk.copy()
        risk[self.held_out.rows] = self.held_out.risk.mean(axis=0)
        return risk

    @property
    def recipe_as_given(self) -> Recipe:
        """For repeating the whole fit, with any tuning."""
        return replace(self.model.recipe, tuned=None) if self.was_tuned else self.model.recipe

    def odds_ratios(self, progress: Progress = no_progress) -> OddsRatios:
        """Of its candidate predictors, from a plain logistic regression whatever its own kind."""
        recipe = self.model.recipe
        return odds_ratios(self.model.candidates, recipe.imputation == "multiple", recipe.seed, progress)

    def optimism(self, resamples: int, progress: Progress = no_progress) -> Optimism:
        """Of the model as it was fitted, before any adjustment."""
        return bootstrap_optimism(self.adjusted(None).model, self.recipe_as_given, resamples, progress)

    def __repr__(self) -> str:
        auroc, threshold = self.held_out.auroc, self.operating_point.threshold
        tested = f"AUROC {auroc.value:.2f} ({auroc.low:.2f} to {auroc.high:.2f})"
        return f"<{self.model.recipe.label}: {tested}, flags from a risk of {threshold:.2%}>"

    @checked
    def with_rule(self, rule: Rule | None) -> "ValidatedModel":
        return replace(self, chosen_rule=rule)

    def adjusted(self, adjustment: Adjustment | None) -> "ValidatedModel":
        """In place of any earlier adjustment."""
        plain = (self.unadjusted or self).with_rule(self.chosen_rule)
        if adjustment is None:
            return plain
        model, held_out = adjustment.of_model(plain.model), adjustment.of_predictions(plain.held_out)
        return replace(plain, model=model, held_out=held_out, adjustment=adjustment, unadjusted=plain)

    def like(self, other: "ValidatedModel") -> "ValidatedModel":
        """With the other's rule and stated prevalence. A recalibration belongs to its own model."""
        return self.with_rule(other.chosen_rule).at_prevalence(other.stated_prevalence)

    @property
    def stated_prevalence(self) -> float | None:
        """The user's, for a case-control sample. That of a second cohort is not one."""
        return self.adjustment.prevalence if self.adjustment and not self.adjustment.recalibrated_to else None

    @checked
    def at_prevalence(self, prevalence: float | None) -> "ValidatedModel":
        """For a case-control sample: risks for a population in which this share is affected."""
        sampled = float(self.model.cohort.outcome[self.model.analysed].mean())
        return self.adjusted(None if prevalence is None else for_prevalence(sampled, prevalence))


@dataclass(frozen=True, eq=False)
class Analysis:
    cohort: Cohort
    models: Mapping[str, ValidatedModel]
    """By `Recipe.name`: the kind, and for its second recipe "logistic-2"."""
    failures: Mapping[str, str]
    """Why a model that was asked for is not among the models."""
    optimism: Mapping[str, Optimism] = field(default_factory=dict)
    """Each model's, where a bootstrap was run."""

    def __getitem__(self, name: str) -> ValidatedModel:
        return self.models[name]

    @property
    def ranking(self) -> list[str]:
        return sorted(self.models, key=lambda name: -self.models[name].held_out.auroc.value)

    def bootstrapped(self, resamples: int, progress: Progress = no_progress) -> "Analysis":
        count = len(self.models)
        optimism = {
            name: validated.optimism(resamples, stage(progress, done / count, (done + 1) / count))
            for done, (name, validated) in enumerate(self.models.items() if resamples else ())
        }
        return replace(self, optimism=optimism)


@dataclass(frozen=True, eq=False)
class _FoldResult:
    prediction: Prediction
    training_curve: RocCurve
    kept: RiskFunction | None


def validate(
    cohort: Cohort,
    models: Sequence[str | Recipe] = DEFAULT_KINDS,
    split: Split = DEFAULT_SPLIT,
    seed: int = 0,
    progress: Progress = no_progress,
) -> Analysis:
    """Repeat each model's whole fit in every fold, then fit it on everyone."""
    listed = [Recipe(model, seed) if isinstance(model, str) else model for model in models]
    if not listed:
        raise InputError("Choose at least one model.")
    analysis = validate_each(cohort, disambiguated(listed), split, seed, progress)
    if not analysis.models:
        raise InputError(" ".join(analysis.failures.values()))
    return analysis


def validate_each(
    cohort: Cohort, named: Sequence[Recipe], split: Split, seed: int, progress: Progress
) -> Analysis:
    """Even if every one of them fails."""
    recipes = {recipe.name: recipe for recipe in named}
    folds = _assign(cohort, named, split, seed)
    failures = {
        name: why for name in recipes if (why := _attempt(partial(_require_suitable, cohort), recipes[name]))
    }
    recipes = {name: recipe for name, recipe in recipes.items() if name not in failures}
    tests = [repeat == fold for repeat in folds for fold in range(folds.max() + 1)]
    order = content_order(cohort)
    jobs: list[Callable[[Recipe], Any]] = [
        *(partial(_fit_fold, cohort, order, test, place <= folds.max()) for place, test in enumerate(tests)),
        partial(fit, cohort),
    ]
    results = run_all(
        [partial(_attempt, job, recipe) for job in jobs for recipe in recipes.values()], progress
    )

    validated = {}
    for position, name in enumerate(recipes):
        *fold_results, model = own = results[position :: len(recipes)]
        if reasons := [result for result in own if isinstance(result, str)]:
            failures[name] = reasons[0]
        else:
            held_out = _gather(cohort, folds, fold_results).under(split)
            validated[name] = ValidatedModel(
                replace(model, candidates=cohort),
                split,
                held_out,
                seed=seed,
                was_tuned=recipes[name].tuned is None,
            )
    return Analysis(cohort, validated, failures)


def _assign(cohort: Cohort, recipes: Sequence[Recipe], split: Split, seed: int) -> Ints:
    """Under complete cases, a woman with a gap is never tested, and counts towards no fold's events."""
    admitted, *others = (recipe.admits(cohort) for recipe in recipes)
    if any((other != admitted).any() for other in others):
        raise InputError(
            "Models are compared on the same women. Use complete cases for all of them, or none."
        )
    if admitted.all():
        return split.assign(cohort, seed)
    try:
        folds = split.assign(replace(cohort, outcome=np.where(admitted, cohort.outcome, np.nan)), seed)
    except InputError as error:
        raise InputError(f"Only {admitted.sum():,} women have every predictor. {error}") from None
    return np.where(admitted, folds, NEVER_HELD_OUT)


def _require_suitable(cohort: Cohort, recipe: Recipe) -> None:
    require_feasible(cohort, recipe)
    if recipe.start:
        recipe.start.require_fitting(cohort)


def _fit_fold(cohort: Cohort, order: Ints, test: Flags, in_first_repeat: bool, recipe: Recipe) -> _FoldResult:
    # A fit sorts its women, which is quick when they are in order already.
    model = fit(cohort.take(order[~test[order]]), recipe)
    kept = model.risk if in_first_repeat and not model_kind(recipe.kind).memorises else None
    return _FoldResult(model.predict(cohort.values[test & cohort.labelled]), model.training_curve, kept)


def _attempt(job: Callable[[Recipe], Any], recipe: Recipe) -> Any:
    """The job's result, or why it failed: one model's failure costs no other model its result."""
    try:
        return job(recipe)
    except InputError as error:
        return str(error) if recipe.label in str(error) else f"{recipe.label}: {error}"
    except Exception as error:
        # A library's message may quote a patient's values, so only its type is passed on.
        return f"{recipe.label} could not be fitted to this cohort ({type(error).__name__})."


def _gather(cohort: Cohort, folds: Ints, results: Sequence[_FoldResult]) -> HeldOutPredictions:
    rows = np.flatnonzero((folds[0] != NEVER_HELD_OUT) & cohort.labelled)
    folds, per_repeat = folds[:, rows], folds.max() + 1
    risk, unlike = np.empty(folds.shape), np.empty(folds.shape, dtype=bool)
    for position, result in enumerate(results):
        repeat, fold = divmod(position, per_repeat)
        risk[repeat, folds[repeat] == fold] = result.prediction.risk
        unlike[repeat, folds[repeat] == fold] = result.prediction.unlike
    curves = [result.training_curve for result in results]
    by_repeat = tuple(
        tuple(curves[start : start + per_repeat]) for start in range(0, len(curves), per_repeat)
    )
    mothers, fits = clusters(cohort.mothers, rows), tuple(result.kept for result in results if result.kept)
    return HeldOutPredictions(
        rows, cohort.outcome[rows], folds, risk, unlike, by_repeat, mothers=mothers, fits=fits
    )
