"""The words for every note about a woman."""

from collections.abc import Sequence
from itertools import groupby

from gravida.clinical.alerts import ALERTS, LATE_PRESSURE, RAISED_GLUCOSE
from gravida.clinical.published.registry import RISK_MODELS
from gravida.notes import Note
from gravida.wording import quoted

MOST_TO_SETTLE = 6
SENTENCES = {
    "alert_further": "Her {variable} alert is from {column}.",
    "alert_doubtful": "Her {variable} alert is from the worst that {typed} could mean: check it.",
    "alert_in_text": "An alert is from {typed}, under {column}: check that it is today's.",
    "alert_supposed": "That alert holds if {typed}, under {column}, is today's {variable}.",
    "late_pressure": LATE_PRESSURE,
    "raised_glucose": f"Her fasting glucose is raised. {RAISED_GLUCOSE}",
    "crl_too_long": "A crown-rump length over {value} mm does not date a pregnancy, so it is not used.",
    "crl_may_be_cm": "Her crown-rump length is that of 6 weeks or so. If it is in cm, give it in mm.",
    "scan_date_unused": (
        "Her scan date is not used without a crown-rump length. A gestation is that on the day of the visit."
    ),
    "embryo_age_unknown": "Her transfer date is not used, because the embryo's age in days is not known.",
    "dates_disagree": "Her dates differ from each other by more than {value} days: check them.",
    "age_needs_dates": "Her birth date gives her age when due only once the pregnancy is dated.",
    "seen_today": "She has no visit date, so today's is used.",
    "no_pressure": "No blood pressure was read.",
    "no_values": "This row has no values.",
    "no_published_risk": "No estimate for {variable}.",
    "no_risk": "No estimate:",
    "excluded": "women like her were left out of this model ({variable}).",
    "too_few_values": "too few of her values are known.",
    "unlike_anyone": "unlike anyone in the cohort.",
    "simulated": "From a model of simulated data: not for care.",
    **{code: sentence for model in RISK_MODELS for code, sentence in model.wording.items()},
}
# Several notes of one of these codes share a sentence.
LISTS = {
    "alert": ("ALERT: {}.", "; "),
    "risk_factor": ("Risk factors: {}.", "; "),
    "to_settle": ("To settle: {}.", "; "),
    "needs": ("It needs: {}.", "; "),
    "marker_mistimed": ("Left out: {}.", "; "),
    "outside_range": ("Outside the cohort's range: {}.", ", "),
    "filled_in": ("Missing, and filled in from the cohort: {}.", ", "),
    "stood_in": ("Not given, so taken from her weight today: {}.", ", "),
    "exclusion_unknown": ("This model is not for women with: {}. Her answer is not known.", "; "),
    "not_for_her": ("US birth certificates do not record what puts her at high risk: {}.", "; "),
    "likely_higher": ("Her risk of {value} is likely higher, because the figure leaves out: {}.", "; "),
    "holds_without": ("The risk of {value} holds only if she has none of these: {}.", "; "),
    "counted_as_usual": ("For {value}, these count as for the average woman: {}.", "; "),
    "unweighed": ("This model does not weigh what puts her at high risk: {}.", "; "),
}
_TITLES = {alert.code: alert.title.lower() for alert in ALERTS}


def in_words(notes: Sequence[Note]) -> str:
    sentences = []
    # Two models' notes of one code are about different outcomes.
    for (code, _), alike in groupby(notes, lambda note: (note.code, note.code != "alert" and note.value)):
        sentences += _sentences(code, list(alike))
    return " ".join(dict.fromkeys(sentences))


def _sentences(code: str, notes: list[Note]) -> list[str]:
    if code == "unreadable":
        # Both halves of a pressure have one fault.
        shared = groupby(notes, lambda note: note.detail)
        return [f"{', '.join(note.variable for note in alike)}: {why}." for why, alike in shared]
    if code in LISTS:
        form, between = LISTS[code]
        items = [_TITLES[note.value] if code == "alert" else note.variable for note in notes]
        if code == "to_settle" and len(items) > MOST_TO_SETTLE:
            items[MOST_TO_SETTLE:] = [f"and {len(items) - MOST_TO_SETTLE} more"]
        return [form.format(between.join(items), value=notes[0].value)]
    return [SENTENCES[code].format(**vars(n), typed=quoted(n.value), column=quoted(n.detail)) for n in notes]
