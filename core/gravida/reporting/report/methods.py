"""The methods, in words that follow from what was done."""

from gravida.cohorts.far_values import far_rows
from gravida.models.catalogue import model_kind
from gravida.models.encoding import in_column_order, variable_of_column
from gravida.models.multiple_imputation import POOLED_FITS
from gravida.models.preparation import IMPUTATIONS
from gravida.models.splits import INNER_FOLDS, CentreSplit, CrossValidation, DateSplit
from gravida.reporting.cohort_tables import describe_condition, describe_sample_size, titles, with_unit
from gravida.reporting.models.model_wording import (
    describe_date_cut,
    describe_makeup,
    describe_second_women,
    describe_unapplied,
)
from gravida.reporting.threshold.lookup import matching_rules
from gravida.reporting.threshold.wording import cost_ratio_words
from gravida.reporting.wording import describe_rule, describe_split, describe_tuned, figure, one_in, percent
from gravida.spec.results import Results
from gravida.validation.analysis import ValidatedModel
from gravida.validation.external import ExternalValidation
from gravida.validation.screeners import model_screener
from gravida.wording import quoted

CLUSTERED = (
    "Every interval and test of performance is clustered by mother: those of AUROCs by Obuchowski's method, "
    "those of rates by their design effect, the calibration band by a sandwich variance, and the bootstrap "
    "by resampling mothers. The tests that compare the women's characteristics are not."
)


def methods(results: Results) -> dict[str, str]:
    """A paragraph under each heading."""
    return {
        "Participants and outcome": _participants(results),
        "Predictors and missing data": _predictors(results),
        "Sample size": describe_sample_size(results.cohort.take(results.chosen.model.analysed)),
        "Models": " ".join(
            [*map(_model, results.analysis.models.values()), _fitting(results), *_unlike(results)]
        ),
        "Validation": _validation(results),
        "Threshold": _threshold(results),
        "Odds ratios": _odds_ratios(results),
        **({"External validation": _external(results.external)} if results.external else {}),
    }


def _participants(results: Results) -> str:
    cohort = results.cohort
    excluded = [f"{describe_condition(s.quotable, cohort.choices)} ({s.women:,})" for s in cohort.excluded]
    text = f"Women were excluded where: {'; '.join(excluded)}." if excluded else "No woman was excluded."
    named = f"{cohort.outcome_label}, in the column " if cohort.outcome_label else ""
    text += f' The outcome was {named}"{cohort.outcome_name}", with "{cohort.event}" as the event.'
    if definitions := cohort.choices.definitions:
        defined = (f"{quoted(name)} was yes where {definition}" for name, definition in definitions.items())
        text += (
            f" From the file's columns, {'; '.join(defined)}. A defined value was unknown where a value "
            "that it needed was missing, unless its other conditions settled it."
        )
    if cohort.unknown_outcomes:
        text += (
            f" Women with no recorded outcome ({cohort.unknown_outcomes:,}) were never counted as "
            "unaffected, and are in no measure of performance."
        )
    return text


def _predictors(results: Results) -> str:
    cohort, recipe = results.cohort, results.chosen.model.recipe
    named = (
        title if title == with_unit(variable) else f"{title}, in the column {quoted(variable.name)}"
        for variable, title in titles(cohort).items()
    )
    text = f"The candidate predictors were: {'; '.join(named)}.".replace("?.", "?")
    text += (
        " Measurements were cut into intervals."
        if recipe.discretise
        else " Measurements were kept continuous."
    )
    text += (
        " In the training data, predictors were standardised. Extreme values were capped (winsorised) where "
        "they inflated a predictor's variance by half or more. The caps lay beyond its 1st and 99th "
        "centiles, by the distance between those centiles. In the final fit, that applied to"
    )
    capped = [cohort.choices.title(name) for name in far_rows(cohort.take(recipe.admits(cohort)))]
    text += f": {'; '.join(capped)}." if capped else " no predictor."
    if not cohort.women_with_gaps:
        return f"{text} No value was missing."
    known = cohort.take(cohort.labelled)
    return (
        f"{text} Of the {len(known):,} women with a known outcome, {known.women_with_gaps:,} lacked "
        f"at least one value. {_imputation(recipe.imputation)}"
    )


def _imputation(name: str) -> str:
    if name == "complete-cases":
        return "They were left out of both fitting and testing (complete-case analysis)."
    if name != "multiple":
        return f"Gaps were imputed once, by {IMPUTATIONS[name]}, from the training data alone."
    return (
        "Gaps were taken to be missing at random. Within each training set, they were multiply imputed by "
        "chained equations with predictive mean matching, from the other predictors and the outcome. Each "
        f"model was fitted to {POOLED_FITS} completed copies, and its scores were averaged. A held-out or "
        "new woman's gaps were given their expected values by chained equations that do not use the outcome."
    )


def _odds_ratios(results: Results) -> str:
    found = results.odds_ratios
    text = (
        "Odds ratios came from a separate, unpenalised logistic regression on all the candidate predictors, "
        "with each category's commonest level as its reference."
    )
    if found.imputations:
        text += (
            f" It was fitted to {found.imputations} imputations, made with the outcome, and pooled by "
            "Rubin's rules with Barnard and Rubin's degrees of freedom."
        )
    else:
        women = "complete cases" if found.left_out else "all the women"
        text += f" It was fitted to {women}, with Wald intervals."
    return text + (" Its variance was the sandwich estimate, by mother." if found.by_mother else "")


def _model(validated: ValidatedModel) -> str:
    recipe = validated.model.recipe
    kind, tuned = model_kind(recipe.kind), describe_tuned(recipe)
    text = f"{recipe.label}: {kind.summary[0].lower()}{kind.summary[1:]}"
    if tuned and len(kind.grid) > 1:
        text += f" Of {len(kind.grid)} settings, tuning chose: {tuned}. {kind.settings_mean}".rstrip()
    if makeup := describe_makeup(validated.model):
        text += f" {makeup}"
    if hasattr(validated.model.estimator, "entered_"):
        scorer = validated.model.trained.scorer
        entered = [column for each in (scorer, *scorer.others) for column in each.estimator.entered_]
        variables = validated.model.cohort.variables
        named = titles(validated.model.cohort)
        names = dict.fromkeys(
            named[in_column_order(variables)[variable_of_column(variables)[column]]] for column in entered
        )
        text += f" Its final fit kept {len(names)} of the {len(variables)} predictors"
        text += f": {'; '.join(names)}." if names else "."
    if recipe.weight != 1 and kind.takes_weight:
        text += f" Affected women had a training weight of {recipe.weight:g}."
    return text


def _fitting(results: Results) -> str:
    model, recipes = results.chosen.model, [v.model.recipe for v in results.analysis.models.values()]
    margins = {r.label: model_kind(r.kind).margin for r in recipes if len(model_kind(r.kind).grid) > 1}
    usual, *others = sorted(set(margins.values())) or [model_kind(model.recipe.kind).margin]
    wider = "; ".join(f"{margin:g} for {label}" for label, margin in margins.items() if margin != usual)
    within = f"within {usual:g} of the best" + (f" ({wider})" if others else "")
    text = (
        f"Settings were tuned in {INNER_FOLDS} stratified inner folds, taking the simplest setting "
        f"whose log-likelihood was {within}. Scores were "
        "calibrated to risks by an unweighted logistic fit to the inner out-of-fold scores."
    )
    if model.selection:
        text += (
            " Predictors were ranked by four methods, pooled by geometric mean, and eliminated "
            f"backwards, which kept: {'; '.join(titles(model.cohort).values())}."
        )
    if model.recipe.smote:
        text += " The classes were evened out by SMOTE, in training data only."
    return text


def _unlike(results: Results) -> list[str]:
    """The rest of the methods follow the final model. Another may have been fitted differently."""
    final, sentences = results.chosen.model.recipe, []
    for other in (validated.model.recipe for validated in results.analysis.models.values()):
        ways = {
            "imputation": f"gaps were filled by {IMPUTATIONS[other.imputation]}",
            "discretise": f"measurements were {'cut into intervals' if other.discretise else 'continuous'}",
            "select": f"predictors were {'' if other.select else 'not '}eliminated backwards",
            "smote": f"SMOTE was {'' if other.smote else 'not '}used",
        }
        if own := [words for name, words in ways.items() if getattr(other, name) != getattr(final, name)]:
            sentences.append(f"For {other.label}, unlike the final model, {'; '.join(own)}.")
    return sentences


def _validation(results: Results) -> str:
    split, cohort = results.chosen.split, results.cohort
    text = f"Models were tested by {describe_split(split)}, all on the same women."
    if results.comparators:
        text += " Each comparator was tested on those of them for whom it gives a value."
    if read := [f"{quoted(name)} as {label}" for name, label in results.guidelines_columns.items()]:
        text += f" The published ones took what they needed from: {'; '.join(read)}."
    if isinstance(split, DateSplit):
        text += (
            f" The test held the latest {tested_women(results)}. {describe_date_cut(results.chosen)}".rstrip()
        )
    if isinstance(split, CentreSplit):
        text += " The AUROC is the mean of the centres' own, weighted by their affected women."
        text += " A centre with only one outcome has none."
    if cohort.mothers_sign:
        text += (
            f" Rows that {cohort.mothers_sign} were taken to be one mother's, which gave "
            f"{cohort.distinct_mothers:,} groups among the {len(cohort):,} rows."
        )
    if cohort.mothers is not None:
        text += " A mother's pregnancies were kept together"
        text += ", by the date of her last." if isinstance(split, DateSplit) else "."
    text += " Every step above was repeated within each training set. AUROC intervals are DeLong's"
    if isinstance(split, CrossValidation) and split.repeats > 1:
        text += ", averaged over repeats and widened by the spread between them"
    text += "; rates have Wilson's, and net benefit a normal approximation."
    if any(comparator.scale == "rule" for comparator in results.comparators):
        text += " Paired differences in rates have Agresti and Min's intervals."
    if results.chosen.held_out.mothers is not None:
        text += f" {CLUSTERED}"
    return (
        f"{text} Calibration is given as intercept, slope, observed over expected "
        "and Brier score, and clinical value as net benefit. "
        f"The final models were then fitted on all the women who were analysed.{_bootstrap(results)}"
    )


def _bootstrap(results: Results) -> str:
    if not results.analysis.optimism:
        return ""
    drawn = "women" if results.chosen.held_out.mothers is None else "mothers"
    return (
        f" Their optimism was estimated from {results.spec.bootstrap:,} bootstrap resamples of the {drawn}, "
        "in each of which every step was repeated, with imputation, any selection, tuning and calibration. "
        "It was corrected by Harrell's method, and the AUROC also by Efron and Tibshirani's .632+."
    )


def _external(external: ExternalValidation) -> str:
    clustered = "" if external.screener.held_out.mothers is None else "Intervals are clustered by mother. "
    return (
        f"{external.screener.label} was applied, with its threshold and without refitting, to the "
        f"{external.cohort.labelled.sum():,} women with a known outcome in {external.cohort.name}. "
        f"{clustered}{describe_second_women(external)} {describe_unapplied(external)}"
    ).strip()


def tested_women(results: Results) -> str:
    outcome = results.chosen.held_out.outcome
    return f"{len(outcome):,} women with a known outcome, {outcome.sum():,.0f} of them affected"


def _threshold(results: Results) -> str:
    chosen, point = results.chosen, results.chosen.operating_point
    how = f"set by {describe_rule(point.rule)}" if point.cross_fitted else "as chosen by the authors"
    for label, rule in matching_rules(model_screener(chosen), results.comparators).items():
        if point.rule == rule:
            how = f"set to flag as many women as the {label} does"
    text = (
        f"{chosen.model.recipe.label} flags a woman from a risk of {percent(point.threshold)} "
        f"({one_in(point.threshold)}), {how}. That weighs one missed case as "
        f"{cost_ratio_words(point.threshold)} false alarms. "
    )
    if point.cross_fitted:
        text += "The rule was applied anew in each training set, so its figures are cross-fitted."
        if isinstance(chosen.split, DateSplit):
            used = point.rule.threshold(chosen.held_out.training_curves[0][0])
            text += f" The earlier women gave a threshold of {100 * used:.4g}%, used in the test."
    else:
        text += "It was placed with the held-out results in view, so its figures are apparent."
    if adjustment := chosen.adjustment:
        source = (
            f"by recalibration to {adjustment.recalibrated_to}"
            if adjustment.recalibrated_to
            else "for sampling by outcome"
        )
        text += (
            f" Its risks, predictive values and net benefit are adjusted {source}, "
            f"to a prevalence of {percent(adjustment.prevalence)} "
            f"(log-odds: intercept {figure(adjustment.intercept, 3)}, slope "
            f"{figure(adjustment.slope, 3)})."
        )
    return text
