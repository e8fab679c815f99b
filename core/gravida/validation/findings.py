"""What a user should know before she trusts a result. Each finding has a code and a remedy."""

from dataclasses import dataclass

from gravida.cohorts.cohort import Cohort
from gravida.validation.analysis import Analysis

STEADY_EVENTS = 100
MANY_GAPS = 0.5


@dataclass(frozen=True)
class Finding:
    code: str
    message: str
    remedy: str


def cohort_findings(cohort: Cohort) -> list[Finding]:
    findings = []
    if cohort.simulated:
        findings.append(
            Finding("simulated", "These women are simulated.", "Use the results for learning only.")
        )
    if cohort.events < STEADY_EVENTS:
        message = f"With {cohort.events} affected women, every figure is uncertain."
        findings.append(Finding("few_events", message, "Keep to a few predictors, and quote the intervals."))
    gaps = cohort.values.isna().mean()
    for name, share in gaps[gaps > MANY_GAPS].items():
        message = f"'{name}' is missing for {share:.0%} of women."
        findings.append(Finding("many_gaps", message, "Consider leaving it out."))
    return findings


def analysis_findings(analysis: Analysis) -> list[Finding]:
    findings = [Finding("model_failed", why, "The other models stand.") for why in analysis.failures.values()]
    for validated in analysis.models.values():
        if validated.held_out.auroc.low <= 0.5:
            message = f"{validated.model.recipe.label} is not shown to beat chance."
            findings.append(Finding("no_better_than_chance", message, "Do not use it for a woman's care."))
    return findings
