"""What validation shows that a user must not overlook."""

from collections.abc import Sequence

import numpy as np

from gravida.cohorts.cohort import Cohort
from gravida.cohorts.findings import Finding, repeat_findings
from gravida.metrics.calibration import has_log_odds
from gravida.metrics.discrimination import in_mixed_centres
from gravida.metrics.intervals import share_affected
from gravida.validation.analysis import Analysis
from gravida.validation.external import ExternalValidation
from gravida.validation.held_out import HeldOutPredictions
from gravida.validation.screeners import Screener
from gravida.wording import listed, quoted

COMMON_GAPS = 0.1


def analysis_findings(analysis: Analysis) -> list[Finding]:
    findings = [Finding("model_failed", why, "The other models stand.") for why in analysis.failures.values()]
    findings += _cases_only(analysis.cohort, next(iter(analysis.models.values())).held_out)
    findings += _common_gaps(analysis) + _under_corrected(analysis)
    for validated in analysis.models.values():
        if notice := validated.model.notice:
            findings.append(Finding("model_notice", f"{validated.model.recipe.label}: {notice}", ""))
        if validated.held_out.may_be_chance:
            message = f"{validated.model.recipe.label} is not shown to beat chance."
            findings.append(Finding("no_better_than_chance", message, "Do not use it for a woman's care."))
        findings += _miscalibration(
            validated.adjusted(None).held_out,
            f"{validated.model.recipe.label} gave the held-out women",
            "Check its calibration in your own clinic before you quote a risk.",
        )
    return findings


def _common_gaps(analysis: Analysis) -> list[Finding]:
    known = analysis.cohort.take(analysis.cohort.labelled)
    imputations = {validated.model.recipe.imputation for validated in analysis.models.values()}
    if (share := known.women_with_gaps / len(known)) <= COMMON_GAPS or "multiple" in imputations:
        return []
    cost = (
        "Leaving them out loses precision, and may bias the results."
        if "complete-cases" in imputations
        else "Filling each gap once treats a guess as if it had been measured."
    )
    message = f"{share:.0%} of the women with an outcome lack at least one predictor. {cost}"
    return [Finding("common_gaps", message, "Use multiple imputation, and compare the results.")]


def _under_corrected(analysis: Analysis) -> list[Finding]:
    """A resample holds two thirds of the women, and a model that remembers them does well on those again."""
    return [
        Finding(
            "under_corrected",
            f"{analysis[name].model.recipe.label} fits its own women so closely that Harrell's bootstrap "
            "corrects it too little.",
            "Quote its held-out figures, or the .632+ AUROC.",
        )
        for name, optimism in analysis.optimism.items()
        if optimism.harrell["auroc"] > optimism.corrected_auroc + 0.05
    ]


def _cases_only(cohort: Cohort, held_out: HeldOutPredictions) -> list[Finding]:
    if held_out.centres is None:
        return []
    rows = held_out.rows[(held_out.outcome == 1) & ~in_mixed_centres(held_out.outcome, held_out.centres)]
    if not len(rows):
        return []
    # A saved analysis does not know its centres' names.
    names = [] if cohort.centres is None else [quoted(str(n)) for n in cohort.centres[rows].dropna().unique()]
    message = (
        f"Every woman with an outcome is affected in {listed(names) if names else 'some centres'}. With "
        f"nobody there to rank them against, those {len(rows):,} are left out of the AUROC and the ROC curve."
    )
    remedy = "They still train the models and count in the other figures. Check how they were recruited."
    return [Finding("cases_only_centre", message, remedy)]


def external_findings(external: ExternalValidation) -> list[Finding]:
    """At a stated prevalence the second cohort may be sampled by outcome too, and then shows nothing."""
    screener, remedy = external.screener, "Recalibrate it before you quote a risk in that population."
    findings = [
        Finding(found.code, f"In the second cohort: {found.message}", "Remove any that were entered twice.")
        for found in repeat_findings(external.cohort)
    ]
    if external.stated_prevalence:
        return findings
    return findings + _miscalibration(screener.held_out, f"{screener.label} gave the second cohort", remedy)


def _miscalibration(held_out: HeldOutPredictions, who_gave_whom: str, remedy: str) -> list[Finding]:
    """Where the mean risk is outside the interval of the share affected, and off by a fifth or more."""
    share, expected = share_affected(held_out.outcome, held_out.mothers), float(held_out.risk.mean())
    if share.low <= expected <= share.high or 0.8 < share.value / expected < 1.25:
        return []
    message = (
        f"{who_gave_whom} risks that are too {'low' if expected < share.value else 'high'}: "
        f"{expected:.1%} on average, where {share.value:.1%} were affected."
    )
    return [Finding("miscalibrated", message, remedy)]


def comparator_findings(comparators: Sequence[Screener]) -> list[Finding]:
    findings = [Finding("comparator", f"{c.label}: {c.note}", "") for c in comparators if c.note]
    for comparator in comparators:
        findings += _certain_risks(comparator)
        if comparator.held_out.auroc.value < 0.5:
            message = f"{comparator.label} ranks affected women lower: its AUROC is under 0.5."
            findings.append(
                Finding("backwards", message, "Check its direction, and which outcome is the event.")
            )
    return findings


def _certain_risks(comparator: Screener) -> list[Finding]:
    [risk], outcome = comparator.held_out.risk[:1], comparator.held_out.outcome
    if comparator.scale != "risk" or not (certain := ~has_log_odds(risk)).any():
        return []
    message = (
        f"{comparator.label} is exactly 0 or 1 for {certain.sum():,} women, and wrongly so for "
        f"{np.sum(certain & (risk != outcome)):,}. Such a risk has no log-odds, so these women are left out "
        "of the calibration intercept, slope and curve."
    )
    return [Finding("certain_risks", message, "If the risks were rounded, export them with more digits.")]
