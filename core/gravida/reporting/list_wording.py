"""A scored clinic list in a clinician's words, for the screen and its download."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from gravida.arrays import Flags
from gravida.assessment.scoring import score_women
from gravida.clinical.alerts import MID_PREGNANCY, URGENT_FIRST, late_pressure, raised_glucose
from gravida.clinical.checklist import open_questions, present
from gravida.clinical.competing_risks import CUTOFF, question
from gravida.clinical.guidelines import GUIDELINES, POSITIVE, Guideline
from gravida.clinical.note_wording import in_words
from gravida.clinical.screening import TEMPLATE, Screening, absent_measures, screening
from gravida.clinical.visits import Visits
from gravida.clinical.worst_readings import Triage
from gravida.cohorts.measures import MEASURES
from gravida.cohorts.summary import rows_set_aside
from gravida.cohorts.wording import listed, quoted
from gravida.matching.columns import Matching, require_answers
from gravida.matching.identity import who_they_are
from gravida.notes import Note, Notes
from gravida.reporting.local_wording import all_it_weighs, unweighed
from gravida.reporting.visit_wording import VERDICTS
from gravida.reporting.wording import one_in, percent
from gravida.validation.analysis import ValidatedModel

MOST_SHOWN = 1000
MOST_NAMED = 6
MAY_BE_CONSIDERED = "Criteria not met, but aspirin may be considered"
BESIDE_GUIDELINES = "A low risk here does not overrule the guidelines, so score the list by them too."


@dataclass(frozen=True, eq=False)
class ClinicList:
    headline: str
    about_the_file: str
    everyone: pd.DataFrame
    """In the file's order."""
    shown: pd.DataFrame
    """Urgent alerts, then other alerts, then the women who need a look."""

    @property
    def order(self) -> str:
        cut = f" These are the first {len(self.shown):,}." if len(self.shown) < len(self.everyone) else ""
        return f"Women with an alert come first.{cut} The download has everyone, in the file's order."


def screened_list(matching: Matching) -> ClinicList:
    screened = screening(matching)
    women, risk, cutoff = screened.triage.worst, screened.preterm.risk, f"{one_in(CUTOFF)} or more"
    meets = np.any([verdicts == POSITIVE for verdicts in screened.verdicts.values()], axis=0)
    high, none = risk >= CUTOFF, np.isnan(risk)
    results = {
        **{f"{g.topic}, {g.title.split()[0]}": _verdicts(g, v, women) for g, v in screened.verdicts.items()},
        "Preterm pre-eclampsia": [*map(percent, risk)],
        cutoff: np.select([none, high], ["", "yes"], "no"),
        "Note": (screened.queries + _grounds(screened) + screened.risk_notes).worded(in_words),
    }
    counts = {"meeting a guideline's criteria": meets}
    counts |= {} if none.all() else {f"with a preterm pre-eclampsia risk of {cutoff}": high}
    counts |= {"with no estimate of that risk": none} if 0 < none.sum() < len(risk) else {}
    absent = len(absent_measures(matching))
    lacks = f"The file lacks {absent} of the {len(TEMPLATE)} answers." if absent else ""
    return _clinic_list(screened.triage, results, counts, lacks)


def scored_list(validated: ValidatedModel, matching: Matching) -> ClinicList:
    require_answers(matching.questions)
    scored, model = score_women(validated, matching), validated.model
    outcome, threshold = model.cohort.outcome_title, percent(validated.operating_point.threshold)
    results = {
        f"Risk of {outcome} ({model.recipe.label})": [*map(percent, scored.risk)],
        f"Flagged, from {threshold}": scored.flags_in_words,
        "Note": (scored.notes + unweighed(model.cohort, scored.triage.worst)).worded(in_words),
    }
    counts = {
        f"flagged for {outcome} (from a risk of {threshold})": scored.flagged,
        "with no estimate": np.isnan(scored.risk),
    }
    about = f"{BESIDE_GUIDELINES} {all_it_weighs(model.cohort.variables)}"
    return _clinic_list(scored.triage, results, counts, about)


def describe_checks(checked: Triage, women: Flags | None = None) -> str:
    """No alert means nothing for a vital sign that was not read."""
    readings = {name: read if women is None else read[women] for name, read in checked.checked.items()}
    done = [
        name if read.all() else f"{name} (in {read.sum():,})" for name, read in readings.items() if read.any()
    ]
    undone = [name for name, read in readings.items() if not read.any()]
    parts = {"Checked": done, "Not checked": undone}
    return " ".join(f"{heading}: {', '.join(names)}." for heading, names in parts.items() if names)


def describe_unused(matching: Matching, most: int = MOST_NAMED) -> str:
    named = who_they_are(matching)
    unused = [quoted(name) for name in matching.unused if name not in named]
    return f"Not used: {listed(unused, most)}." if unused else ""


def _verdicts(guideline: Guideline, codes: np.ndarray, women: Visits) -> np.ndarray:
    return np.where(
        guideline.may_be_considered(women, codes), MAY_BE_CONSIDERED, pd.Series(codes).map(VERDICTS)
    )


def _grounds(screened: Screening) -> Notes:
    """Her risk factors, and what is still to ask her."""
    women = screened.triage.worst
    factors = present((factor for g in GUIDELINES for factor in g.factors), women)
    lacking = {question(key) for key in MEASURES if key not in women.faults and women.is_unknown(key).all()}
    # Her own gaps come before those of the whole file.
    to_ask = sorted(open_questions(screened.verdicts, women).items(), key=lambda asked: asked[0] in lacking)
    flags = {Note("risk_factor", name): has for name, has in factors.items()}
    return Notes.where(len(women), flags | {Note("to_settle", name): whom for name, whom in to_ask})


def _alerts(women: Visits) -> tuple[np.ndarray, np.ndarray]:
    """In words, and how grave the gravest is. A value that cannot be read may be worse than a mild one."""
    words, gravity = np.full(len(women), "", object), np.zeros(len(women), int)
    for alert in URGENT_FIRST:
        raised, opening = alert.applies(women), "URGENT: " if alert.urgent else ""
        gravity[raised] += 100 if alert.urgent else 5 if alert.code == "check_value" else 1
        for at in np.flatnonzero(raised).tolist():
            words[at] = "; ".join(filter(None, (words[at], opening + alert.headline(women, at))))
    words[late_pressure(women)] += f". From {MID_PREGNANCY} weeks, this pressure needs assessment TODAY"
    return words, gravity + 10 * late_pressure(women)


def _clinic_list(
    checked: Triage, results: Mapping[str, Any], counts: Mapping[str, Flags], about: str
) -> ClinicList:
    """`counts` are the groups of women who need a look."""
    matching, women = checked.matching, checked.worst
    table, (alerts, gravity), sugar = matching.table, _alerts(women), raised_glucose(women)
    for at in np.flatnonzero(sugar).tolist():
        review = f"To review: fasting glucose {women['fasting_glucose'][at]:.1f} mmol/L"
        alerts[at] = "; ".join(filter(None, (alerts[at], review)))
    words = pd.DataFrame({**who_they_are(matching), "Alerts": alerts, **results}, table.values.index)
    # Such a row may be a subheading, or a woman who has yet to be seen.
    empty = (table.cells.filter(matching.used) == "").all(axis=1).to_numpy() & (alerts == "")
    words.loc[empty, list(results)] = [""] * (len(results) - 1) + [in_words([Note("no_values")])]
    groups = {what: whom & ~empty for what, whom in counts.items()}
    groups |= {"with a glucose to review": sugar} if sugar.any() else {}
    order = np.lexsort((empty, ~np.any([*groups.values()], axis=0), alerts == "", -gravity))
    found = [_count_of_alerts(checked), *(f"{whom.sum():,} {what}" for what, whom in groups.items())]
    headline = f"{_counted((~empty).sum(), 'woman', 'women')}: {', '.join(found)}. "
    headline += describe_checks(checked, ~empty)
    if empty.any():
        headline += f" Also {_counted(empty.sum(), 'row', 'rows')} with no values."
    about = " ".join(filter(None, (rows_set_aside(table), describe_unused(matching), about)))
    return ClinicList(headline, about, words, words.iloc[order[:MOST_SHOWN]])


def _count_of_alerts(checked: Triage) -> str:
    raised = {alert: alert.applies(checked.worst) for alert in URGENT_FIRST}
    alerted = np.any([*raised.values()], axis=0).sum()
    urgent = np.any([whom for alert, whom in raised.items() if alert.urgent], axis=0).sum()
    count = f"{alerted:,} with an alert ({urgent:,} URGENT)" if urgent else f"{alerted:,} with an alert"
    if checked.checked["blood pressure"].any():
        return count
    return f"NO blood pressure was read, {count}" if alerted else "NO blood pressure was read"


def _counted(count: int, one: str, many: str) -> str:
    return f"1 {one}" if count == 1 else f"{count:,} {many}"
