"""A visit's result in words, the same on screen, in the note and in print."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from importlib.metadata import version
from math import floor, isnan

from gravida.assessment.from_visit import extra_variables
from gravida.assessment.visit import LocalResult, VisitResult
from gravida.clinical.alerts import RAISED_GLUCOSE, Alert, is_late, raised_glucose, unlikely_bmi
from gravida.clinical.checklist import Checklist
from gravida.clinical.dating import TERM_DAYS
from gravida.clinical.note_wording import in_words
from gravida.clinical.policy import ASPIRIN_RULES, Policy
from gravida.clinical.published.kinds import NEGATIVE, NOT_APPLICABLE, POSITIVE, UNDETERMINED
from gravida.clinical.published.registry import FACTORS, RISK_MODELS
from gravida.clinical.visits import Visits
from gravida.reporting.clinic.card_wording import Card, RiskCard
from gravida.reporting.clinic.date_wording import describe_dating, long_date, weeks_and_days
from gravida.reporting.clinic.local_wording import local_card
from gravida.reporting.clinic.pictures import (
    Neighbours,
    Thousand,
    local_neighbours,
    real_neighbours,
    thousand_women,
)
from gravida.reporting.clinic.plan_wording import (
    Advice,
    Timing,
    aspirin_advice,
    course,
    glucose_advice,
    is_too_late,
)
from gravida.reporting.clinic.risk_wording import precedence_warning, risk_card
from gravida.reporting.wording import headed_lists
from gravida.variables.known import MEASURES, level_label, on_form

VERSION = version("gravida")
# Any one of each is enough, so the record does not call the others unknown.
ALTERNATIVES = {"age", "birth_date"}, {"gestation", *on_form("dating", "more_dating")}
VERDICTS = {
    POSITIVE: "Criteria met",
    NEGATIVE: "Criteria not met",
    UNDETERMINED: "Undetermined",
    NOT_APPLICABLE: "Does not apply",
}


@dataclass(frozen=True)
class VisitWords:
    dating: str
    summary: str
    alerts: tuple[Alert, ...]
    queries: tuple[str, ...]
    policy: str
    """Its name, or "" while none is chosen."""
    aspirin: tuple[Advice, ...]
    """The policy's advice, or that of every rule. Likewise for glucose."""
    glucose: tuple[Advice, ...]
    course: str
    """Of the aspirin that the policy offers her."""
    timing: Timing
    due: str
    checklists: tuple[Card, ...]
    cautions: tuple[str, ...]
    risks: tuple[RiskCard, ...]
    local: tuple[RiskCard, ...]
    neighbours: tuple[Neighbours, ...]
    thousand: Thousand | None
    given: tuple[str, ...]
    denied: tuple[str, ...]
    """The questions that were answered no."""
    unknown: tuple[str, ...]
    stamp: str
    example: bool


def visit_words(
    result: VisitResult, local: Sequence[LocalResult] = (), example: bool = False, one_by_one: bool = True
) -> VisitWords:
    """Without `one_by_one`, the similar women of a local cohort are only counted."""
    woman, plan, timing = result.woman, result.plan, Timing.of(result.woman)
    keys = [key for key in MEASURES if key in woman.faults and not _given_another_way(woman, key)]
    asked = {MEASURES[key].label: describe_value(woman, key) for key in keys if key != "birth_date"}
    for each in local:
        hers, extra = each.assessment.values.iloc[0], extra_variables(each.validated.model.cohort)
        names = each.validated.model.cohort.choices
        asked |= {
            names.title(v.name): names.level_title(v.name, v.written(hers[v.name]))
            for v in extra
            if v.name in hers
        }
    aspirin, rule = aspirin_advice(result), ASPIRIN_RULES.get(plan.policy.aspirin)
    offered = rule.regimen if rule and aspirin[0].code == "offer" else None
    with_risk = [model for model, risks in plan.risks.items() if not isnan(risks.risk[0])]
    return VisitWords(
        dating=describe_dating(woman),
        summary=summary(woman),
        alerts=result.alerts,
        queries=_queries(woman),
        policy=policy_name(plan.policy),
        aspirin=aspirin,
        glucose=glucose_advice(result),
        course=course(offered, timing) if offered and not is_too_late(offered, timing) else "",
        timing=timing,
        due=long_date(timing.day_of(TERM_DAYS)),
        checklists=tuple(map(_checklist_card, result.checklists)),
        cautions=result.cautions,
        risks=tuple(risk_card(model, result) for model in plan.risks),
        local=tuple(
            local_card(e, woman, precedence_warning(result, bool(e.assessment.flagged))) for e in local
        ),
        neighbours=(
            *(local_neighbours(each, one_by_one) for each in local if each.similar),
            *(real_neighbours(model, model.fitted.most_like(woman)) for model in with_risk if model.fitted),
        ),
        thousand=thousand_women(result, next(model for model in RISK_MODELS if model.regimen)),
        given=tuple(f"{label}: {value}" for label, value in asked.items() if value not in ("", "no")),
        denied=tuple(label for label, value in asked.items() if value == "no"),
        unknown=tuple(label for label, value in asked.items() if not value),
        stamp=stamp(plan.policy),
        example=example,
    )


def policy_name(policy: Policy) -> str:
    if not (rule := ASPIRIN_RULES.get(policy.aspirin)) or not rule.regimen:
        return ""
    return rule.regimen.authority + (f" model, from 1 in {policy.cutoff:,}" if rule in RISK_MODELS else "")


def stamp(policy: Policy) -> str:
    today, named = date.today(), f"policy {policy.version}" if policy.aspirin else "no unit policy"
    return f"{today.day} {today:%B %Y}. Gravida {VERSION}, {named}. Not a certified medical device."


def describe_value(woman: Visits, key: str) -> str:
    """With its unit; "" where it is unknown."""
    measure, value = MEASURES[key], woman.values[key][0]
    if woman.is_faulty(key)[0] and (woman.is_unknown(key)[0] or measure.kind == "date" or key in woman.usual):
        return "could not be used"
    if woman.is_unknown(key)[0]:
        return ""
    if measure.kind == "date":
        return long_date(value)
    if measure.kind == "category":
        return "no" if value == "none" else level_label(value)
    if measure.unit == "weeks":
        return f"{weeks_and_days(value * 7)} weeks"
    if key == "age":
        # Rounded down, so that 34.96 does not read as a guideline's 35.
        return f"{floor(round(10 * value, 6)) / 10:g} years when due"
    if key in woman.usual and (mean := woman.usual[key][0]) < value:
        return f"mean {mean:.0f}, highest {value:.0f} mmHg"
    if (reading := woman.reading_behind(key, 0)) and (typed := reading.in_other_unit(0)):
        return f"{value:.3g} {measure.unit} ({typed})"
    return f"{measure.variable().written(value)} {measure.unit}".strip()


def summary(woman: Visits) -> str:
    """The values that were worked out or converted, so that a slip shows at once."""
    usual, fetuses, births = woman.at_usual_pressure(), woman["fetuses"][0], woman["parity"][0]
    pressure = f"{usual['systolic'][0]:.0f}/{usual['diastolic'][0]:.0f}"
    is_mean = any(usual[key][0] != woman[key][0] for key in woman.usual)
    has_pressure = not (isnan(usual.mean_arterial_pressure[0]) or woman.is_faulty("systolic", "diastolic")[0])
    parts = (
        "" if woman.is_unknown("age")[0] else describe_value(woman, "age"),
        f"{fetuses:.0f} fetuses" if fetuses > 1 else "",
        "" if isnan(births) else f"para {births:.0f}",
        *(describe_value(woman, key) for key in ("height", "weight") if not woman.is_unknown(key)[0]),
        "" if isnan(woman["bmi_before"][0]) else f"BMI {_bmi(woman['bmi_before'][0])} before pregnancy",
        "" if isnan(woman["bmi"][0]) else f"BMI {_bmi(woman['bmi'][0])}",
        f"{'mean BP' if is_mean else 'BP'} {pressure}" if has_pressure else "",
    )
    return ", ".join(filter(None, parts))


def _bmi(value: float) -> str:
    """A 30.04 that counts as over 30 must not read as 30.0."""
    limits = {factor.limit for factor in FACTORS if factor.needs == ("bmi",)}
    return f"{value:.2f}" if round(value, 1) in limits and value % 1 else f"{value:.1f}"


def _given_another_way(woman: Visits, key: str) -> bool:
    """Left blank because she has the same thing in another form."""
    others = next((keys for keys in ALTERNATIVES if key in keys), {MEASURES[key].other_form or key})
    is_blank = woman.is_unknown(key)[0] and not woman.is_faulty(key)[0]
    return is_blank and not all(woman.is_unknown(other)[0] for other in others)


def _queries(woman: Visits) -> tuple[str, ...]:
    """What raises no alert, but puts the results in doubt."""
    bmi, gestation, glucose = woman["bmi"][0], describe_value(woman, "gestation"), woman["fasting_glucose"][0]
    queries = {
        unlikely_bmi: f"Her BMI works out at {bmi:.1f}. Check her height and weight, and their units.",
        is_late: f"She is at {gestation}. What follows is for early pregnancy.",
        raised_glucose: f"Her fasting glucose is {glucose:.1f} mmol/L. {RAISED_GLUCOSE}",
    }
    of_dates = [in_words([note]) for note in woman.calendar.notes.of(0)] if woman.calendar else []
    unused = [MEASURES[key].in_sentence for key in woman.faults if woman.is_faulty(key)[0]]
    return (
        *(query for holds, query in queries.items() if holds(woman)[0]),
        *of_dates,
        *headed_lists({"Not used, until it is corrected": unused}, ", "),
    )


def _checklist_card(checklist: Checklist) -> Card:
    guideline, verdict = checklist.guideline, checklist.verdict
    high = "High risk" if guideline.moderate else "Risk factors"
    lines = headed_lists({high: checklist.high, "Moderate": checklist.moderate})
    lines += headed_lists({"To settle it": checklist.questions})
    if verdict == POSITIVE:
        lines.insert(0, f"The guideline advises {guideline.advice}.")
    elif verdict == NOT_APPLICABLE:
        lines = list(checklist.why_not)
    elif checklist.may_consider:
        considered = f"{guideline.treatment} may be considered"
        lines.insert(0, f"For this factor alone, the guideline says that {considered}.")
    elif verdict == NEGATIVE:
        lines.append("It takes one high or two moderate factors." if lines else "No risk factor was found.")
    tone = UNDETERMINED if checklist.caveats else verdict
    return Card(guideline.topic, guideline.source, VERDICTS[verdict], tone, (*lines, *checklist.caveats))
