"""What validation shows that a user must not overlook."""

from collections.abc import Sequence

from gravida.cohorts.findings import Finding
from gravida.validation.analysis import Analysis
from gravida.validation.contenders import Contender


def analysis_findings(analysis: Analysis) -> list[Finding]:
    findings = [Finding("model_failed", why, "The other models stand.") for why in analysis.failures.values()]
    for validated in analysis.models.values():
        if notice := getattr(validated.model.estimator, "notice_", ""):
            findings.append(Finding("model_notice", f"{validated.model.recipe.label}: {notice}", ""))
        if validated.held_out.may_be_chance:
            message = f"{validated.model.recipe.label} is not shown to beat chance."
            findings.append(Finding("no_better_than_chance", message, "Do not use it for a woman's care."))
    return findings


def comparator_findings(comparators: Sequence[Contender]) -> list[Finding]:
    findings = [Finding("comparator", f"{c.label}: {c.note}", "") for c in comparators if c.note]
    for comparator in comparators:
        if comparator.held_out.auroc.value < 0.5:
            message = f"{comparator.label} ranks affected women lower: its AUROC is under 0.5."
            findings.append(
                Finding("backwards", message, "Check its direction, and which outcome is the event.")
            )
    return findings
