"""Every figure for one screener at one threshold."""

from dataclasses import dataclass

import numpy as np

from gravida.cohorts.cohort import Cohort
from gravida.decisions.operating_point import OperatingPoint
from gravida.decisions.rules import DEFAULT_RULE, Rule
from gravida.errors import InputError
from gravida.metrics.calibration import Calibration
from gravida.metrics.confusion import Confusion
from gravida.metrics.estimate import Estimate
from gravida.metrics.intervals import Rates, net_benefit_interval, rates
from gravida.reading.table import Table
from gravida.validation.adjustment import require_prevalence
from gravida.validation.comparators import Comparators, as_screeners, score_comparators
from gravida.validation.external import ExternalValidation
from gravida.validation.screeners import Screener

# A rule's own flag: its scores are 1 and 0.
AS_IT_FLAGS = Rule("risk", 0.5)


@dataclass(frozen=True)
class Evaluation:
    auroc: Estimate
    calibration: Calibration
    youden_j: float
    point: OperatingPoint
    population: Confusion[float]
    """The point's counts, at the prevalence that the figures are for."""
    rates: Rates
    net_benefit: float
    """NaN where no threshold of risk gives the cost of a false alarm."""
    net_benefit_interval: Estimate


def operating_point(screener: Screener, rule: Rule) -> OperatingPoint:
    """A threshold of risk means nothing for a marker, nor a marker's for a risk: each gets the default."""
    if screener.scale == "rule":
        rule = AS_IT_FLAGS
    elif rule.name in ("risk", "marker") and rule.name != screener.scale:
        rule = DEFAULT_RULE
    elif rule.name == "marker":
        rule = Rule("marker", screener.sign * rule.value)
    return screener.held_out.point(rule, rule.threshold(screener.held_out.curve))


def evaluate(
    screener: Screener, rule: Rule = DEFAULT_RULE, point: OperatingPoint | None = None
) -> Evaluation:
    """A model brings its own operating point, since its threshold comes from its training women."""
    held_out, is_risk = screener.held_out, screener.scale == "risk"
    point = point or operating_point(screener, rule)
    population = point.counts.at_prevalence(held_out.prevalence)
    cost_at = point.threshold if is_risk else rule.value if rule.name == "risk" else np.nan
    return Evaluation(
        held_out.auroc,
        screener.calibration,
        float(held_out.curve.counts.youden_j.max()),
        point,
        population,
        rates(point.counts, held_out.prevalence, point.effects),
        float(population.net_benefit(cost_at)),
        net_benefit_interval(point.counts, cost_at, held_out.prevalence, point.effects),
    )


def evaluate_given(
    table: Table, cohort: Cohort, chosen: Comparators, rule: Rule, prevalence: float | None
) -> dict[Screener, Evaluation]:
    """With no model fitted."""
    if not (chosen.own or chosen.published):
        raise InputError("Say what to evaluate: risks, markers or published models.")
    if prevalence is not None:
        require_prevalence(prevalence)
    given = (
        c.weighted_to(prevalence) for c in as_screeners(score_comparators(table, cohort, chosen), cohort)
    )
    return {screener: evaluate(screener, rule) for screener in given}


def evaluate_external(external: ExternalValidation) -> Evaluation:
    rule = Rule("risk", external.threshold)
    return evaluate(external.screener, point=external.screener.held_out.point(rule, external.threshold))
