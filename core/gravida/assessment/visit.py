"""All that can be said of one clinic visit."""

from dataclasses import astuple, dataclass

import numpy as np

from gravida.assessment.reasons import Reason, deciding_gaps, reasons
from gravida.assessment.scoring import Assessment, score_women
from gravida.assessment.similar import SimilarWomen, similar_women
from gravida.assessment.uncertainty import Jackknife
from gravida.clinical.alerts import Alert, her_alerts
from gravida.clinical.checklist import Checklist, checklist
from gravida.clinical.competing_risks import PretermRisks, preterm_risks
from gravida.clinical.guidelines import GUIDELINES
from gravida.clinical.visits import Visits
from gravida.cohorts.table import Table
from gravida.cohorts.variables import Variable
from gravida.matching.columns import match_columns
from gravida.metrics.estimate import Estimate
from gravida.validation.analysis import ValidatedModel


@dataclass(frozen=True, eq=False)
class LocalResult:
    validated: ValidatedModel
    assessment: Assessment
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


def assess_locally(validated: ValidatedModel, her: Table, refits: Jackknife | None) -> LocalResult:
    """`her` is the form as a list of one. `refits` are of the unadjusted model."""
    model = validated.model
    assessment = score_women(validated, match_columns(her, model.cohort)).first()
    if assessment.risk is None:
        return LocalResult(validated, assessment)
    values = assessment.values
    interval = refits.interval(values) if refits else None
    if interval and validated.adjustment:
        interval = Estimate(*validated.adjustment(np.array(astuple(interval))).tolist())
    return LocalResult(
        validated,
        assessment,
        interval,
        tuple(reasons(model, values)),
        similar_women(model, values),
        tuple(deciding_gaps(model, values, validated.operating_point.threshold)),
    )
