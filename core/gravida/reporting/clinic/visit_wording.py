"""A visit's result in words, the same on screen, in the note and in print."""

from dataclasses import dataclass
from datetime import date
from importlib.metadata import version

import numpy as np

from gravida.assessment.from_visit import extra_variables
from gravida.assessment.visit import LocalResult, VisitResult
from gravida.clinical.alerts import RAISED_GLUCOSE, Alert, is_late, raised_glucose, unlikely_bmi
from gravida.clinical.checklist import Checklist
from gravida.clinical.note_wording import in_words
from gravida.clinical.published.kinds import NEGATIVE, NOT_APPLICABLE, POSITIVE, UNDETERMINED, RiskModel
from gravida.clinical.published.registry import FACTORS
from gravida.clinical.visits import Visits
from gravida.reporting.clinic.card_wording import Card, percent_and_one_in
from gravida.reporting.clinic.local_wording import local_card
from gravida.reporting.wording import figure, headed_lists, one_in
from gravida.variables.known import MEASURES, level_label

VERDICTS = {
    POSITIVE: "Criteria met",
    NEGATIVE: "Criteria not met",
    UNDETERMINED: "Undetermined",
    NOT_APPLICABLE: "Does not apply",
}


@dataclass(frozen=True)
class VisitWords:
    summary: str
    alerts: tuple[Alert, ...]
    queries: tuple[str, ...]
    checklists: tuple[Card, ...]
    cautions: tuple[str, ...]
    risks: tuple[Card, ...]
    local: Card | None
    given: tuple[str, ...]
    unknown: tuple[str, ...]
    stamp: str
    example: bool


def visit_words(result: VisitResult, local: LocalResult | None, example: bool = False) -> VisitWords:
    woman = result.woman
    keys = [key for key in woman.faults if not _given_another_way(woman, key)]
    asked, own_card = {MEASURES[key].label: describe_value(woman, key) for key in keys}, None
    if local:
        hers, extra = local.assessment.values.iloc[0], extra_variables(local.validated.model.cohort)
        asked |= {v.name: v.written(hers[v.name]) for v in extra if v.name in hers}
        own_card = local_card(local, woman, _precedence_warning(result, bool(local.assessment.flagged)))
    return VisitWords(
        summary(woman),
        result.alerts,
        _queries(woman),
        tuple(map(_checklist_card, result.checklists)),
        result.cautions,
        tuple(_risk_card(model, result) for model in result.risks),
        own_card,
        tuple(f"{label}: {value}" for label, value in asked.items() if value),
        tuple(label for label, value in asked.items() if not value),
        f"Gravida {version('gravida')}, {date.today():%d %B %Y}. Not a certified medical device.",
        example,
    )


def describe_value(woman: Visits, key: str) -> str:
    """With its unit; "" where it is unknown."""
    measure, value = MEASURES[key], woman.values[key][0]
    if woman.is_unknown(key)[0]:
        return ""
    if measure.kind == "category":
        return "no" if value == "none" else level_label(value)
    if measure.unit == "weeks":
        return "{}+{} weeks".format(*divmod(round(value * 7), 7))
    if (reading := woman.reading_behind(key, 0)) and (typed := reading.in_other_unit(0)):
        return f"{value:.3g} {measure.unit} ({typed})"
    return f"{measure.variable().written(value)} {measure.unit}".strip()


def summary(woman: Visits) -> str:
    """The values that were worked out or converted, so that a slip shows at once."""
    pressure = f"{woman['systolic'][0]:.0f}/{woman['diastolic'][0]:.0f} mmHg"
    mean_pressure, fetuses, births = woman.mean_arterial_pressure[0], woman["fetuses"][0], woman["parity"][0]
    parts = (
        *(describe_value(woman, key) for key in ("age", "gestation")),
        f"{fetuses:.0f} fetuses" if fetuses > 1 else "",
        "" if np.isnan(births) else f"para {births:.0f}",
        *(describe_value(woman, key) for key in ("ethnicity", "height", "weight")),
        "" if np.isnan(woman["bmi_before"][0]) else f"BMI {_bmi(woman['bmi_before'][0])} before pregnancy",
        "" if np.isnan(woman["bmi"][0]) else f"BMI {_bmi(woman['bmi'][0])}",
        "" if np.isnan(mean_pressure) else f"{pressure}, mean arterial pressure {mean_pressure:.0f}",
    )
    return " · ".join(filter(None, parts))


def _bmi(value: float) -> str:
    """A 30.04 that counts as over 30 must not read as 30.0."""
    limits = {factor.limit for factor in FACTORS if factor.needs == ("bmi",)}
    return f"{value:.2f}" if round(value, 1) in limits and value % 1 else f"{value:.1f}"


def _given_another_way(woman: Visits, key: str) -> bool:
    """Left blank because she has the same marker in its other form."""
    return woman.is_unknown(key)[0] and not woman.is_unknown(MEASURES[key].other_form or key)[0]


def _queries(woman: Visits) -> tuple[str, ...]:
    """What raises no alert, but puts the results in doubt."""
    bmi, gestation, glucose = woman["bmi"][0], describe_value(woman, "gestation"), woman["fasting_glucose"][0]
    queries = {
        unlikely_bmi: f"Her BMI works out at {bmi:.1f}. Check her height and weight, and their units.",
        is_late: f"She is at {gestation}. What follows is for early pregnancy.",
        raised_glucose: f"Her fasting glucose is {glucose:.1f} mmol/L. {RAISED_GLUCOSE}",
    }
    return tuple(query for holds, query in queries.items() if holds(woman)[0])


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


def _precedence_warning(result: VisitResult, high: bool) -> str:
    advised = result.seems_to_overrule(high)
    if result.alerts:
        named = "; ".join(alert.title.partition(" (")[0].lower() for alert in result.alerts)
        also = ", as do the guidelines" if advised else ""
        return f"Whatever this risk, the alert above stands ({named}){also}."
    return "This risk does not overrule the guidelines above." if advised else ""


def _risk_card(model: RiskModel, result: VisitResult) -> Card:
    risks, named = result.risks[model], (model.topic, model.source)
    risk, note, high = float(risks.risk[0]), in_words(risks.notes.of(0)), bool(model.is_high(risks)[0])
    if np.isnan(risk):
        return Card(*named, "No estimate", "none", (note,))
    side, basis = "At or above" if high else "Below", ""
    if risks.history_risk is not None:
        moms = [f"{name} {figure(mom)} MoM" for name, [mom] in risks.moms.items() if not np.isnan(mom)]
        alone = f"From history alone, {one_in(risks.history_risk[0])}. {'; '.join(moms)}."
        basis = alone if moms else "From her history alone: no marker was given."
    if model.fitted:
        similar = model.fitted.most_like(result.woman).outcome
        basis = f"Of the {len(similar)} real women most like her, {similar.sum():.0f} had {model.outcome}."
    against = (
        f"{side} {one_in(model.cutoff)}, the usual cut-off for offering {model.advice}."
        if model.cutoff
        else ""
    )
    lines = (against, basis, note)
    tone, standing = POSITIVE if high else "none", _precedence_warning(result, high)
    return Card(*named, percent_and_one_in(risk), tone, tuple(filter(None, lines)), risk, standing)
