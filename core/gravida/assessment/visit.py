"""All that can be said of one clinic visit."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass, replace

import numpy as np

from gravida.assessment.from_visit import answers_from
from gravida.assessment.reasons import Reason, deciding_gaps, reasons
from gravida.assessment.scoring import Assessment, assess, not_for_her
from gravida.assessment.similar import SimilarWomen, similar_women
from gravida.assessment.uncertainty import Jackknife
from gravida.clinical.alerts import Alert, her_alerts
from gravida.clinical.checklist import Checklist, checklist
from gravida.clinical.competing_risks import PretermRisks, preterm_risks
from gravida.clinical.guidelines import GUIDELINES
from gravida.clinical.visits import Visits
from gravida.cohorts.cohort import Excluded
from gravida.cohorts.exclusions import would_leave_out
from gravida.cohorts.variables import Variable
from gravida.cohorts.women import read_woman
from gravida.metrics.estimate import Estimate
from gravida.validation.analysis import ValidatedModel


@dataclass(frozen=True, eq=False)
class LocalResult:
    validated: ValidatedModel
    assessment: Assessment
    unchecked: tuple[Excluded, ...]
    """The model's exclusions that her answers do not settle."""
    interval: Estimate | None = None
    reasons: tuple[Reason, ...] = ()
    similar: SimilarWomen | None = None
    deciding: tuple[Variable, ...] = ()
    """The values that she lacks, and on which her flag turns."""


@dataclass(frozen=True, eq=False)
class VisitResult:
    woman: Visits
    alerts: tuple[Alert, ...]
    checklists: tuple[Checklist, ...]
    preterm: PretermRisks


def assess_visit(woman: Visits) -> VisitResult:
    return VisitResult(
        woman,
        her_alerts(woman),
        tuple(checklist(guideline, woman) for guideline in GUIDELINES),
        preterm_risks(woman),
    )


def assess_locally(
    validated: ValidatedModel, woman: Visits, others: Mapping[str, object], refits: Jackknife | None
) -> LocalResult:
    """`others` holds the variables that the form does not know. `refits` are of the unadjusted model."""
    model = validated.model
    answers = {**others, **answers_from(woman, model.cohort.variables)}
    assessment = assess(validated, {v.name: answers.get(v.name) for v in model.cohort.variables})
    left_out = {step: _is_left_out(woman, others, step) for step in model.cohort.excluded}
    unchecked = tuple(step for step, out in left_out.items() if out is None)
    if step := next(filter(left_out.get, left_out), None):
        assessment = replace(assessment, risk=None, flagged=None, note=f"No estimate: {not_for_her(step)}")
    if assessment.risk is None:
        return LocalResult(validated, assessment, unchecked)
    values = assessment.values
    interval = refits.interval(values) if refits else None
    if interval and validated.adjustment:
        interval = Estimate(*validated.adjustment(np.array(astuple(interval))).tolist())
    return LocalResult(
        validated,
        assessment,
        unchecked,
        interval,
        tuple(reasons(model, values)),
        similar_women(model, values),
        tuple(deciding_gaps(model, values, validated.operating_point.threshold)),
    )


def _is_left_out(woman: Visits, others: Mapping[str, object], step: Excluded) -> bool | None:
    """None where the form does not say."""
    if (variable := step.variable) is None:
        return None
    answers = {variable.name: others.get(variable.name), **answers_from(woman, [variable])}
    hers = read_woman(answers, [variable]).values[variable.name].dropna()
    return None if hers.empty else bool(would_leave_out(step, hers)[0])
