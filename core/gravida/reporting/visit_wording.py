"""A visit's result in words, the same on screen, in the note and in print."""

from dataclasses import dataclass
from datetime import date
from importlib.metadata import version

import numpy as np

from gravida.assessment.from_visit import asked_apart
from gravida.assessment.visit import LocalResult, VisitResult
from gravida.clinical import competing_risks
from gravida.clinical.alerts import MID_PREGNANCY, RAISED_GLUCOSE, Alert, raised_glucose
from gravida.clinical.checklist import Checklist
from gravida.clinical.guidelines import (
    ASPIRIN_CAUTIONS,
    NEGATIVE,
    NICE_GDM,
    NOT_APPLICABLE,
    POSITIVE,
    UNDETERMINED,
)
from gravida.clinical.note_wording import in_words
from gravida.clinical.visits import Visits
from gravida.cohorts.measures import MEASURES, level_label
from gravida.reporting.card_wording import Card, both_ways, listing, written
from gravida.reporting.local_wording import local_card
from gravida.reporting.wording import figure, one_in

VERDICTS = {
    POSITIVE: "Criteria met",
    NEGATIVE: "Criteria not met",
    UNDETERMINED: "Undetermined",
    NOT_APPLICABLE: "Does not apply",
}
OTHER_FORM = {
    "map_mom": "systolic",
    "uterine_pi_mom": "uterine_pi",
    "uterine_pi": "uterine_pi_mom",
    "plgf_mom": "plgf",
    "plgf": "plgf_mom",
    "plgf_analyser": "plgf_mom",
}
# Beyond these, a slip of unit is likelier than the BMI.
LIKELY_BMI = (15, 50)


@dataclass(frozen=True)
class VisitWords:
    summary: str
    alerts: tuple[Alert, ...]
    queries: tuple[str, ...]
    checklists: tuple[Card, ...]
    cautions: tuple[str, ...]
    preterm: Card
    local: Card | None
    given: tuple[str, ...]
    unknown: tuple[str, ...]
    stamp: str
    example: bool


def visit_words(result: VisitResult, local: LocalResult | None, example: bool = False) -> VisitWords:
    woman = result.woman
    asked = {MEASURES[key].label: describe_value(woman, key) for key in woman.faults if not _moot(woman, key)}
    if local:
        hers = local.assessment.values.iloc[0]
        own = [variable for variable in asked_apart(local.validated.model.cohort) if variable.name in hers]
        asked |= {variable.name: written(variable, hers[variable.name]) for variable in own}
    raised = [c.guideline.cautions for c in result.checklists if c.verdict == POSITIVE or c.may_consider]
    high_preterm = bool(result.preterm.risk[0] >= competing_risks.CUTOFF)
    raised += [ASPIRIN_CAUTIONS] * high_preterm
    return VisitWords(
        summary(woman),
        result.alerts,
        _queries(woman),
        tuple(_checklist_card(checklist, woman) for checklist in result.checklists),
        tuple(filter(None, dict.fromkeys(raised))),
        _preterm_card(result, _what_stands(result, high_preterm)),
        local_card(local, woman, _what_stands(result, bool(local.assessment.flagged))) if local else None,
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
    return f"{written(measure.variable(), value)} {measure.unit}".strip()


def summary(woman: Visits) -> str:
    """The values that were worked out or converted, so that a slip shows at once."""
    pressure = f"{woman['systolic'][0]:.0f}/{woman['diastolic'][0]:.0f} mmHg"
    mean_pressure, fetuses, births = woman.mean_arterial_pressure[0], woman["fetuses"][0], woman["parity"][0]
    parts = (
        *(describe_value(woman, key) for key in ("age", "gestation")),
        f"{fetuses:.0f} fetuses" * bool(fetuses > 1),
        "" if np.isnan(births) else f"para {births:.0f}",
        *(describe_value(woman, key) for key in ("ethnicity", "height", "weight")),
        "" if np.isnan(woman["bmi_before"][0]) else f"BMI {_bmi(woman['bmi_before'][0])} before pregnancy",
        "" if np.isnan(woman["bmi"][0]) else f"BMI {_bmi(woman['bmi'][0])}",
        "" if np.isnan(mean_pressure) else f"{pressure}, mean arterial pressure {mean_pressure:.0f}",
    )
    return " · ".join(filter(None, parts))


def _bmi(value: float) -> str:
    """A 30.04 that counts as over 30 must not read as 30.0."""
    return f"{value:.2f}" if round(value, 1) in (30, 35) and value % 1 else f"{value:.1f}"


def _moot(woman: Visits, key: str) -> bool:
    """Left blank because she has the same marker in its other form."""
    return key in OTHER_FORM and woman.is_unknown(key)[0] and not woman.is_unknown(OTHER_FORM[key])[0]


def _queries(woman: Visits) -> tuple[str, ...]:
    """What raises no alert, but puts the results in doubt."""
    (low, high), bmi, queries = LIKELY_BMI, woman["bmi"][0], []
    if bmi < low or bmi > high:
        queries.append(f"Her BMI works out at {bmi:.1f}. Check her height and weight, and their units.")
    if woman["gestation"][0] >= MID_PREGNANCY:
        queries.append(
            f"She is at {describe_value(woman, 'gestation')}. What follows is for early pregnancy."
        )
    if raised_glucose(woman)[0]:
        queries.append(f"Her fasting glucose is {woman['fasting_glucose'][0]:.1f} mmol/L. {RAISED_GLUCOSE}")
    return tuple(queries)


def _checklist_card(checklist: Checklist, woman: Visits) -> Card:
    guideline, verdict = checklist.guideline, checklist.verdict
    high = "High risk" if guideline.moderate else "Risk factors"
    lines = listing(
        {high: checklist.high, "Moderate": checklist.moderate, "To settle it": checklist.questions}
    )
    if verdict == POSITIVE:
        lines.insert(0, f"The guideline advises {guideline.advice}.")
    elif verdict == NOT_APPLICABLE:
        lines = ["She has diabetes already."]
    elif checklist.may_consider:
        lines.insert(0, "For this factor alone, the guideline says that aspirin may be considered.")
    elif verdict == NEGATIVE:
        lines.append("It takes one high or two moderate factors." if lines else "No risk factor was found.")
    doubted = guideline is NICE_GDM and verdict == NEGATIVE and raised_glucose(woman)[0]
    lines += ["But see her fasting glucose, above."] * bool(doubted)
    tone = UNDETERMINED if doubted else verdict
    return Card(guideline.topic, guideline.title, VERDICTS[verdict], tone, tuple(lines))


def _what_stands(result: VisitResult, high: bool) -> str:
    """Only a low risk could seem to overrule a guideline."""
    advised = not high and any(
        checklist.verdict in (POSITIVE, UNDETERMINED) for checklist in result.checklists
    )
    if result.alerts:
        named = "; ".join(alert.title.partition(" (")[0].lower() for alert in result.alerts)
        return f"Whatever this risk, the alert above stands ({named}){', as do the guidelines' * advised}."
    return "This risk does not overrule the guidelines above." * advised


def _preterm_card(result: VisitResult, standing: str) -> Card:
    preterm, named = result.preterm, (competing_risks.OUTCOME, competing_risks.SOURCE)
    risk, note = float(preterm.risk[0]), in_words(preterm.notes.of(0))
    if np.isnan(risk):
        return Card(*named, "No estimate", "none", (note,))
    measured = zip(competing_risks.MARKERS, preterm.moms[0], strict=True)
    moms = [f"{marker} {figure(mom)} MoM" for marker, mom in measured if not np.isnan(mom)]
    high = risk >= competing_risks.CUTOFF
    lines = (
        f"{'At or above' if high else 'Below'} {one_in(competing_risks.CUTOFF)}, "
        "the usual cut-off for offering aspirin.",
        f"From history alone, {one_in(preterm.history_risk[0])}. {'; '.join(moms)}."
        if moms
        else "From her history alone: no marker was given.",
        note,
    )
    return Card(
        *named, both_ways(risk), POSITIVE if high else "none", tuple(filter(None, lines)), risk, standing
    )
