"""What a rule advises about aspirin and about glucose, as a code for each woman."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gravida.arrays import Flags
from gravida.clinical.alerts import raised_glucose, unconfirmed_diabetes, unconfirmed_hypertension
from gravida.clinical.checklist import present
from gravida.clinical.policy import ASPIRIN_RULES, GLUCOSE_RULES, Policy
from gravida.clinical.published.competing_risks import MARKER_DAYS
from gravida.clinical.published.kinds import POSITIVE, UNDETERMINED, Guideline, RiskModel, Risks
from gravida.clinical.published.registry import GUIDELINES, MODELS, RISK_MODELS
from gravida.clinical.published.us_gestational_diabetes import RAISED_HBA1C
from gravida.clinical.visits import Visits

HIGH_RISK = [factor for rule in GUIDELINES if rule.regimen for factor in rule.high]
GLUCOSE_WEEKS = (24, 28)
# The ADA's early abnormal glucose metabolism: a fasting glucose in mmol/L, and the week until which it holds.
EARLY_GLUCOSE, EARLY_WEEKS = 6.1, 15
# ASPRE (Rolnik et al., NEJM 2017;377:613): whom it enrolled, and its odds ratio with its 95% interval.
TRIAL_RISK, TRIAL_ODDS_RATIO = 0.01, (0.38, 0.20, 0.74)


@dataclass(frozen=True, eq=False)
class Plan:
    women: Visits
    policy: Policy
    verdicts: Mapping[Guideline, np.ndarray]
    risks: Mapping[RiskModel, Risks]

    @cached_property
    def high_risk(self) -> dict[str, Flags]:
        """Who has a factor that any aspirin guideline counts as high."""
        return present(HIGH_RISK, self.women)

    @cached_property
    def unasked(self) -> dict[str, Flags]:
        """Of whom such a factor is not known."""
        facts = (part for factor in HIGH_RISK for part in factor.parts or [factor])
        return {fact.label: np.isnan(fact.present(self.women)) for fact in facts}

    @cached_property
    def aspirin(self) -> dict[str, np.ndarray]:
        """By each rule's name."""
        return {name: self._aspirin(name) for name in ASPIRIN_RULES}

    @cached_property
    def glucose(self) -> dict[str, np.ndarray]:
        return {name: self._glucose(name) for name in GLUCOSE_RULES}

    def cutoff(self, model: RiskModel) -> float | None:
        return 1 / self.policy.cutoff if model.cutoff else None

    def is_high(self, model: RiskModel) -> Flags:
        return self.risks[model].risk >= (self.cutoff(model) or np.inf)

    def _aspirin(self, name: str) -> np.ndarray:
        """A rule that does not advise it never hides a factor that another counts as high."""
        rule, women = ASPIRIN_RULES[name], self.women
        has_high_factor = np.any([*self.high_risk.values()], axis=0)
        if isinstance(rule, Guideline):
            verdicts = self.verdicts[rule]
            conditions = {
                "offer": verdicts == POSITIVE,
                "high_factor": has_high_factor,
                "open": verdicts == UNDETERMINED,
                "consider": rule.may_be_considered(women, verdicts),
            }
        else:
            assert isinstance(rule, RiskModel)
            conditions = {
                "offer": self.is_high(rule),
                "high_factor": has_high_factor,
                "open": np.isnan(self.risks[rule].risk) | unconfirmed_hypertension(women),
                "await_markers": women.days < MARKER_DAYS[0],
            }
        assert rule.regimen is not None
        is_past = women.days > 7 * (rule.regimen.latest_start or rule.regimen.stop or np.inf)
        conditions = {"late": conditions["offer"] & is_past, **conditions}
        return np.select(list(conditions.values()), list(conditions), "no")

    def _glucose(self, name: str) -> np.ndarray:
        women, checklist = self.women, MODELS["nice_gdm"]
        assert isinstance(checklist, Guideline)
        verdicts, is_nice = self.verdicts[checklist], name == "nice"
        abnormal = (women["fasting_glucose"].round(2) >= EARLY_GLUCOSE) | (
            women["hba1c"].round(2) >= RAISED_HBA1C
        )
        conditions = {
            "has_diabetes": women["diabetes"] == 1,
            "confirm": unconfirmed_diabetes(women),
            "review": raised_glucose(women) if is_nice else abnormal & ~(women["gestation"] >= EARLY_WEEKS),
            "early": women["previous_gdm"] == 1,
            "routine": (verdicts == POSITIVE) | (not is_nice),
            "open": verdicts == UNDETERMINED,
        }
        return np.select(list(conditions.values()), list(conditions), "no")


def make_plan(women: Visits, policy: Policy) -> Plan:
    verdicts = {guideline: guideline.verdicts(women) for guideline in GUIDELINES}
    return Plan(women, policy, verdicts, {model: model.risks(women) for model in RISK_MODELS})


def with_aspirin(woman: Visits, risk: float) -> tuple[float, ...] | None:
    """Her risk of preterm pre-eclampsia and its interval, only if she is like the women of the trial."""
    is_hypertensive = (woman["chronic_hypertension"] == 1) | unconfirmed_hypertension(woman)
    if not (risk > TRIAL_RISK and MARKER_DAYS[0] <= woman.days[0] <= MARKER_DAYS[1]) or is_hypertensive[0]:
        return None
    return tuple(ratio * risk / (1 - risk + ratio * risk) for ratio in TRIAL_ODDS_RATIO)
