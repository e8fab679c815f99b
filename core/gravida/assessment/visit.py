"""All that can be said of one clinic visit."""

from dataclasses import astuple, dataclass

import numpy as np

from gravida.assessment.reasons import Reason, deciding_gaps, reasons
from gravida.assessment.scoring import Assessment, score_women
from gravida.assessment.similar import SimilarWomen, similar_women
from gravida.assessment.uncertainty import Jackknife
from gravida.clinical.alerts import Alert, her_alerts
from gravida.clinical.checklist import Checklist, checklist
from gravida.clinical.plan import Plan, make_plan
from gravida.clinical.policy import ASPIRIN_RULES, Policy
from gravida.clinical.published.kinds import POSITIVE, UNDETERMINED
from gravida.clinical.visits import Visits
from gravida.matching.columns import match_columns
from gravida.metrics.estimate import Estimate
from gravida.reading.table import Table
from gravida.validation.analysis import ValidatedModel
from gravida.variables.variable import Variable

USUALLY_RAISE = (
    *("previous_preeclampsia", "previous_gestational_hypertension", "previous_gdm", "systolic", "diastolic"),
    *("chronic_hypertension", "diabetes", "kidney_disease", "sle_or_aps"),
)
MUCH_LOWER = 0.8


@dataclass(frozen=True, eq=False)
class LocalResult:
    validated: ValidatedModel
    assessment: Assessment
    interval: Estimate | None = None
    reasons: tuple[Reason, ...] = ()
    similar: SimilarWomen | None = None
    deciding: tuple[Variable, ...] = ()
    """The values that she lacks, and on which her flag turns."""
    version: int | None = None
    """Where it is the unit's published model. Its similar women are then only counted."""

    @property
    def falsely_reassuring(self) -> list[Variable]:
        """Those by which the model lowers her risk, though they usually raise it."""
        raised = (r for r in self.reasons if r.typical is not None and float(r.hers) > r.typical)
        return [r.variable for r in raised if r.variable.measure in USUALLY_RAISE and r.ratio < MUCH_LOWER]


@dataclass(frozen=True, eq=False)
class VisitResult:
    plan: Plan
    alerts: tuple[Alert, ...]
    checklists: tuple[Checklist, ...]

    @property
    def woman(self) -> Visits:
        return self.plan.women

    @property
    def cautions(self) -> tuple[str, ...]:
        """Those of every rule whose advice may be for her."""
        advising = (
            name for name, [code] in self.plan.aspirin.items() if code in ("offer", "late", "consider")
        )
        return tuple(dict.fromkeys(ASPIRIN_RULES[name].cautions for name in advising))

    def seems_to_overrule(self, risk_is_high: bool) -> bool:
        """Only a low risk could seem to overrule a guideline."""
        return not risk_is_high and any(c.verdict in (POSITIVE, UNDETERMINED) for c in self.checklists)


def assess_visit(woman: Visits, policy: Policy | None = None) -> VisitResult:
    plan = make_plan(woman, policy or Policy())
    checklists = tuple(checklist(guideline, woman, verdicts) for guideline, verdicts in plan.verdicts.items())
    return VisitResult(plan, her_alerts(woman), checklists)


def assess_locally(
    validated: ValidatedModel, her: Table, refits: Jackknife | None, version: int | None = None
) -> LocalResult:
    """`her` is the form as a list of one. `refits` are of the unadjusted model."""
    model = validated.model
    assessment = score_women(validated, match_columns(her, model.cohort)).first()
    if assessment.risk is None:
        return LocalResult(validated, assessment, version=version)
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
        version,
    )
