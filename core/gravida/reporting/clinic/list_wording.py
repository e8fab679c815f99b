"""A scored clinic list in a clinician's words, for the screen and its download."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from gravida.arrays import Flags
from gravida.assessment.scoring import score_women, unmodelled_factors
from gravida.clinical.alerts import MID_PREGNANCY, URGENT_FIRST, late_pressure, raised_glucose
from gravida.clinical.note_wording import in_words
from gravida.clinical.published.kinds import POSITIVE, Guideline
from gravida.clinical.screening import TEMPLATE, absent_measures, screening
from gravida.clinical.visits import Visits
from gravida.clinical.worst_readings import Triage
from gravida.matching.columns import Matching, require_answers
from gravida.matching.identity import identifying_columns
from gravida.notes import Note
from gravida.reading.summary import rows_set_aside
from gravida.reporting.clinic.file_wording import describe_checks, describe_unused
from gravida.reporting.clinic.local_wording import describe_predictors
from gravida.reporting.clinic.visit_wording import VERDICTS
from gravida.reporting.wording import one_in, percent
from gravida.validation.analysis import ValidatedModel

MOST_SHOWN = 1000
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
    women, verdicts = screened.triage.worst, screened.verdicts
    results: dict[str, Any] = {
        f"{g.topic}, {g.source.split()[0]}": _verdicts(g, codes, women) for g, codes in verdicts.items()
    }
    counts = {"meeting a guideline's criteria": np.any([v == POSITIVE for v in verdicts.values()], axis=0)}
    for model, risks in screened.risks.items():
        basis = " (US births)" if model.fitted else ""
        results[model.outcome[0].upper() + model.outcome[1:] + basis] = [*map(percent, risks.risk)]
        if model.cutoff is None:
            continue
        high, none, cutoff = model.is_high(risks), np.isnan(risks.risk), f"{one_in(model.cutoff)} or more"
        results[cutoff] = np.select([none, high], ["", "yes"], "no")
        counts |= {} if none.all() else {f"with a {model.outcome} risk of {cutoff}": high}
        counts |= {"with no estimate of that risk": none} if 0 < none.sum() < len(none) else {}
    results["Note"] = (screened.queries + screened.factor_notes + screened.risk_notes).worded(in_words)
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
        "Note": (scored.notes + unmodelled_factors(model.cohort, scored.triage.worst)).worded(in_words),
    }
    counts = {
        f"flagged for {outcome} (from a risk of {threshold})": scored.flagged,
        "with no estimate": np.isnan(scored.risk),
    }
    about = f"{BESIDE_GUIDELINES} {describe_predictors(model.cohort.variables)}"
    return _clinic_list(scored.triage, results, counts, about)


def _verdicts(guideline: Guideline, codes: np.ndarray, women: Visits) -> np.ndarray:
    considered = f"Criteria not met, but {guideline.treatment} may be considered"
    return np.where(guideline.may_be_considered(women, codes), considered, pd.Series(codes).map(VERDICTS))


def _alerts(women: Visits) -> np.ndarray:
    words = np.full(len(women), "", object)
    for alert in URGENT_FIRST:
        opening = "URGENT: " if alert.urgent else ""
        for at in np.flatnonzero(alert.applies(women)).tolist():
            words[at] = "; ".join(filter(None, (words[at], opening + alert.headline(women, at))))
    words[late_pressure(women)] += f". From {MID_PREGNANCY} weeks, this pressure needs assessment TODAY"
    for at in np.flatnonzero(raised_glucose(women)).tolist():
        review = f"To review: fasting glucose {women['fasting_glucose'][at]:.1f} mmol/L"
        words[at] = "; ".join(filter(None, (words[at], review)))
    return words


def _clinic_list(
    checked: Triage, results: Mapping[str, Any], counts: Mapping[str, Flags], about: str
) -> ClinicList:
    """`counts` are the groups of women who need a look."""
    matching, women, empty = checked.matching, checked.worst, checked.empty
    table, sugar, identity = matching.table, raised_glucose(women), identifying_columns(matching)
    words = pd.DataFrame({**identity, "Alerts": _alerts(women), **results}, table.values.index)
    words.loc[empty, list(results)] = [""] * (len(results) - 1) + [in_words([Note("no_values")])]
    groups = {what: whom & ~empty for what, whom in counts.items()}
    groups |= {"with a glucose to review": sugar} if sugar.any() else {}
    order = checked.gravest_first(np.any([*groups.values()], axis=0))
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
