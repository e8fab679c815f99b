"""The spec and results of models that were validated without a spec: by a library call, or in format 1."""

from dataclasses import replace

from gravida.models.recipe import disambiguated
from gravida.spec.fits import assemble, model_key, women_digest
from gravida.spec.results import Results
from gravida.spec.spec import Fitting, Source, Spec
from gravida.validation.analysis import Analysis, ValidatedModel


def results_of(validated: Analysis | ValidatedModel, chosen: ValidatedModel | None = None) -> Results:
    """Of several models, the one that ranks women best is taken forward, unless one is `chosen`."""
    if isinstance(validated, Analysis):
        chosen = chosen or validated[validated.ranking[0]]
        models = {**validated.models, chosen.model.recipe.name: chosen}
    else:
        chosen, models = validated, {validated.model.recipe.name: validated}
    cohort, adjustment = chosen.model.candidates, chosen.adjustment
    recipes = disambiguated([model.recipe_as_given for model in models.values()])
    names = dict(zip(models, (recipe.name for recipe in recipes), strict=True))
    fitting = Fitting(tuple(recipes), chosen.split, chosen.seed)
    forward = names[chosen.model.recipe.name]
    spec = Spec(Source(cohort.name, choices=cohort.choices), cohort.columns, fitting, forward)
    spec = spec.with_flagging(rule=chosen.chosen_rule, prevalence=chosen.stated_prevalence)
    if adjustment and adjustment.recalibrated_to:
        key = model_key(women_digest(cohort), chosen)
        spec = spec.with_flagging(saved_recalibration=adjustment, saved_for=key)
    fits = {names[name]: model.adjusted(None).with_rule(None) for name, model in models.items()}
    optimism = {names[n]: o for n, o in validated.optimism.items()} if isinstance(validated, Analysis) else {}
    spec = replace(spec, bootstrap=max((each.resamples for each in optimism.values()), default=0))
    return Results(replace(assemble(cohort, fitting, fits), optimism=optimism), chosen, spec)
