"""A plan in words: what each rule advises for one woman, with her own dates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isnan

from gravida.assessment.visit import VisitResult
from gravida.clinical.alerts import unconfirmed_hypertension
from gravida.clinical.checklist import Checklist
from gravida.clinical.note_wording import in_words
from gravida.clinical.plan import GLUCOSE_WEEKS
from gravida.clinical.policy import ASPIRIN_RULES, GLUCOSE_RULES
from gravida.clinical.published.competing_risks import MARKER_DAYS
from gravida.clinical.published.kinds import Regimen, RiskModel
from gravida.clinical.visits import Visits
from gravida.reporting.clinic.card_wording import chance
from gravida.reporting.clinic.date_wording import between, short_date, weeks_and_days
from gravida.wording import listed

MOST_NAMED = 3
# A plan's code, in the few words of a list's row.
ASPIRIN = {
    "offer": "Offer",
    "late": "Review: meets the criteria, but is past the weeks for starting",
    "high_factor": "Review: high-risk factor",
    "open": "Not settled",
    "consider": "May be considered",
    "await_markers": "Wait for markers",
    "no": "Not advised",
}
GLUCOSE = {
    "has_diabetes": "Has diabetes",
    "confirm": "Check for diabetes now",
    "review": "Review her glucose now",
    "early": "Test now",
    "routine": "Test at {} to {} weeks".format(*GLUCOSE_WEEKS),
    "open": "Not settled",
    "no": "No test advised",
}
TO_ACT_ON = ("offer", "late", "high_factor", "confirm", "review", "early", "routine")
CHECK_CAUTIONS = "Ask about allergy, asthma, bleeding, ulcer and liver disease."


@dataclass(frozen=True)
class Advice:
    rule: str
    code: str
    headline: str
    why: str = ""
    also: str = ""
    """Where another rule disagrees, and what to check."""

    @property
    def tone(self) -> str:
        return "act" if self.code in TO_ACT_ON else "rest" if self.code in ("no", "has_diabetes") else "open"


@dataclass(frozen=True)
class Timing:
    """One woman's gestation and the day of her visit. Either may be NaN."""

    days: float
    visit: float

    @classmethod
    def of(cls, woman: Visits) -> "Timing":
        return cls(woman.days[0], woman.calendar.visit[0] if woman.calendar else float("nan"))

    def day_of(self, days: int) -> float:
        return self.visit + days - self.days

    def at(self, week: int) -> str:
        day = short_date(self.day_of(7 * week))
        return f"{week} weeks ({day})" if day else f"{week} weeks"

    @property
    def glucose_dates(self) -> str:
        first, last = (7 * week for week in GLUCOSE_WEEKS)
        return between(max(self.day_of(first), self.visit), self.day_of(last)) if self.days <= last else ""

    @property
    def marker_dates(self) -> str:
        """For a woman who is still too early for them."""
        first, last = MARKER_DAYS
        return between(self.day_of(first), self.day_of(last)) if self.days < first else ""


def course(regimen: Regimen, timing: Timing) -> str:
    """Its dose, start and stop."""
    start = "now" if timing.days >= 7 * regimen.start else timing.at(regimen.start)
    return f"{regimen.dose}, from {start} until {timing.at(regimen.stop) if regimen.stop else 'the birth'}"


def aspirin_advice(result: VisitResult) -> tuple[Advice, ...]:
    """The policy's own, or every rule's while there is no policy."""
    each = {name: _aspirin(result, name) for name in ASPIRIN_RULES}
    if not (chosen := each.get(result.plan.policy.aspirin)):
        return tuple(each.values())
    others = [_disagreement(other, chosen) for other in each.values() if other is not chosen]
    cautions = CHECK_CAUTIONS if chosen.code in ("offer", "late", "consider", "high_factor") else ""
    unasked = [factor for factor, [unknown] in result.plan.unasked.items() if unknown]
    if unasked and chosen.code in ("no", "await_markers", "consider"):
        others.append(f"High-risk factors not yet answered: {_few(unasked)}.")
    return (replace(chosen, also=" ".join(filter(None, (*others, cautions)))),)


def glucose_advice(result: VisitResult) -> tuple[Advice, ...]:
    each = {name: _glucose(result, name) for name in GLUCOSE_RULES}
    if not (chosen := each.get(result.plan.policy.glucose)):
        return tuple(each.values())
    urgent = [other for other in each.values() if other.code == "review" != chosen.code]
    return (
        replace(chosen, also=" ".join(f"{other.rule} would review her glucose now." for other in urgent)),
    )


def _disagreement(other: Advice, chosen: Advice) -> str:
    if other.code == "offer" != chosen.code:
        return f"{other.rule} would offer it."
    if other.code == "consider" and chosen.code == "no":
        return f"{other.rule} says that it may be considered."
    return f"{other.rule} would not offer it." if (other.code, chosen.code) == ("no", "offer") else ""


def _aspirin(result: VisitResult, name: str) -> Advice:
    plan, rule, timing = result.plan, ASPIRIN_RULES[name], Timing.of(result.woman)
    [code], regimen = plan.aspirin[name], rule.regimen
    assert regimen is not None
    high = [factor for factor, [has] in plan.high_risk.items() if has]
    if isinstance(rule, RiskModel):
        why = _by_risk(result, rule, code)
        why += f" High risk: {_few(high)}." if high and code == "offer" else ""
    else:
        why = _by_checklist(_checklist(result, name))
    headline = ASPIRIN[code]
    if code == "offer":
        headline = f"Offer {course(regimen, timing)}"
        why += f" {regimen.remark}" if timing.days > MARKER_DAYS[1] else ""
    elif code == "high_factor":
        whose = "a guideline" if isinstance(rule, RiskModel) else "another guideline"
        headline = f"Review: high risk by {whose} ({_few(high)})"
    elif code == "await_markers":
        headline = f"Not on history alone; measure her markers {timing.marker_dates}"
    return Advice(regimen.authority, code, headline, why.strip())


def _by_risk(result: VisitResult, model: RiskModel, code: str) -> str:
    risks, cutoff = result.plan.risks[model], f"1 in {result.plan.policy.cutoff:,}"
    if isnan(risk := risks.risk[0]):
        needs = [note.variable for note in risks.notes.of(0) if note.code == "needs"]
        return f"The model needs: {_few(needs)}." if needs else in_words(risks.notes.of(0))
    if result.plan.is_high(model)[0]:
        return f"Her risk, {chance(risk)}, reaches the cut-off of {cutoff}."
    below = f"Her risk is {'just ' if chance(risk) == cutoff else ''}below {cutoff}"
    return (
        f"{below}, but her pressure comes first."
        if unconfirmed_hypertension(result.woman)[0]
        else f"{below}."
    )


def _by_checklist(checklist: Checklist) -> str:
    if checklist.questions:
        return f"To settle it: {_few(checklist.questions)}."
    if not checklist.guideline.moderate:
        return f"{'; '.join(checklist.high)}." if checklist.high else "She has none of its risk factors."
    if checklist.high:
        return f"High risk: {'; '.join(checklist.high)}."
    count = "Moderate factors" if checklist.moderate[1:] else "Only one moderate factor"
    return (
        f"{count}: {'; '.join(checklist.moderate)}."
        if checklist.moderate
        else "She has none of its risk factors."
    )


def _glucose(result: VisitResult, name: str) -> Advice:
    [code], timing, is_nice = result.plan.glucose[name], Timing.of(result.woman), name == "nice"
    checklist = _checklist(result, "nice_gdm")
    window = "at {} to {} weeks".format(*GLUCOSE_WEEKS) + (
        f" ({dates})" if (dates := timing.glucose_dates) else ""
    )
    test, headline, why = "75 g tolerance test" if is_nice else "Glucose screening", GLUCOSE[code], ""
    if code in ("early", "routine") and timing.days > 7 * GLUCOSE_WEEKS[1]:
        headline, why = f"{test} now, unless it was done", f"She is past {GLUCOSE_WEEKS[1]} weeks."
    elif code == "early":
        now = "75 g tolerance test or self-monitoring now" if is_nice else "Test for existing diabetes now"
        headline, why = f"{now}; if normal, test again {window}", "She has had gestational diabetes."
    elif code == "routine":
        headline, why = f"{test} {window}", _by_checklist(checklist) if is_nice else "Everyone is screened."
        if result.woman.is_unknown("previous_gdm")[0]:
            why += " Test now if she has had gestational diabetes."
        elif checklist.high and not is_nice:
            why += " With risk factors, ACOG also tests for existing diabetes at booking."
    elif code == "review":
        why = (
            "NICE diagnoses gestational diabetes from a fasting glucose of 5.6 mmol/L."
            if is_nice
            else "The ADA calls such a value early abnormal glucose metabolism."
        )
    elif code == "confirm":
        why = "Her glucose is in the diabetic range, or could not be read."
    elif code == "has_diabetes":
        headline = "No screening test: she has diabetes already"
    else:
        why = _by_checklist(checklist)
    return Advice(GLUCOSE_RULES[name], code, headline, why)


def describe_markers_due(woman: Visits) -> str:
    dates = Timing.of(woman).marker_dates
    return dates and "Markers count from {} to {}: {}.".format(*map(weeks_and_days, MARKER_DAYS), dates)


def _checklist(result: VisitResult, name: str) -> Checklist:
    return next(checklist for checklist in result.checklists if checklist.guideline.name == name)


def _few(names: Sequence[str]) -> str:
    return listed(names, MOST_NAMED)
