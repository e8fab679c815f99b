"""What validation shows that a user must not overlook."""

from collections.abc import Sequence

from gravida.cohorts.findings import Finding
from gravida.metrics.intervals import wilson
from gravida.validation.analysis import Analysis
from gravida.validation.contenders import Contender
from gravida.validation.external import ExternalValidation
from gravida.validation.held_out import HeldOutPredictions


def analysis_findings(analysis: Analysis) -> list[Finding]:
    findings = [Finding("model_failed", why, "The other models stand.") for why in analysis.failures.values()]
    for validated in analysis.models.values():
        if notice := getattr(validated.model.estimator, "notice_", ""):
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


def external_findings(external: ExternalValidation) -> list[Finding]:
    """At a stated prevalence the second cohort may be sampled by outcome too, and then shows nothing."""
    contender, remedy = external.contender, "Recalibrate it before you quote a risk in that population."
    if external.stated_prevalence:
        return []
    return _miscalibration(contender.held_out, f"{contender.label} gave the second cohort", remedy)


def _miscalibration(held_out: HeldOutPredictions, who_gave_whom: str, remedy: str) -> list[Finding]:
    """Where the mean risk is outside the interval of the share affected, and off by a fifth or more."""
    share, expected = wilson(held_out.outcome.sum(), len(held_out.outcome)), float(held_out.risk.mean())
    if share.low <= expected <= share.high or 0.8 < share.value / expected < 1.25:
        return []
    message = (
        f"{who_gave_whom} risks that are too {'low' if expected < share.value else 'high'}: "
        f"{expected:.1%} on average, where {share.value:.1%} were affected."
    )
    return [Finding("miscalibrated", message, remedy)]


def comparator_findings(comparators: Sequence[Contender]) -> list[Finding]:
    findings = [Finding("comparator", f"{c.label}: {c.note}", "") for c in comparators if c.note]
    for comparator in comparators:
        if comparator.held_out.auroc.value < 0.5:
            message = f"{comparator.label} ranks affected women lower: its AUROC is under 0.5."
            findings.append(
                Finding("backwards", message, "Check its direction, and which outcome is the event.")
            )
    return findings
