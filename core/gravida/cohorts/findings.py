"""What a user should know before she trusts a result. Each finding has a code and a remedy."""

from dataclasses import dataclass

from gravida.cohorts.cohort import Cohort

STEADY_EVENTS = 100
MANY_GAPS = 0.5


@dataclass(frozen=True)
class Finding:
    code: str
    message: str
    remedy: str


def outcome_findings(events: int) -> list[Finding]:
    if events >= STEADY_EVENTS:
        return []
    message = f"With {events} affected women, every figure is uncertain."
    return [Finding("few_events", message, "Keep to a few predictors, and quote the intervals.")]


def cohort_findings(cohort: Cohort) -> list[Finding]:
    findings = outcome_findings(cohort.events)
    if cohort.simulated:
        findings.append(Finding("simulated", "These women are simulated.", "Use the results to learn only."))
    gaps = cohort.values.isna().mean()
    for name, share in gaps[gaps > MANY_GAPS].items():
        message = f'"{name}" is missing for {share:.0%} of women.'
        findings.append(Finding("many_gaps", message, "Consider leaving it out."))
    return findings
