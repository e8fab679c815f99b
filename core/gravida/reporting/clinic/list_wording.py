"""A scored clinic list in a clinician's words, for the screen and its download."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from gravida.arrays import Flags, Floats
from gravida.assessment.from_visit import extra_variables, measures_needed
from gravida.assessment.scoring import score_women, unmodelled_factors
from gravida.clinical.alerts import MID_PREGNANCY, URGENT_FIRST, late_pressure, raised_glucose
from gravida.clinical.dating import TERM_DAYS, as_date
from gravida.clinical.note_wording import in_words
from gravida.clinical.plan import GLUCOSE_WEEKS, Plan
from gravida.clinical.policy import ASPIRIN_RULES, GLUCOSE_RULES, Policy
from gravida.clinical.published.kinds import POSITIVE, Guideline
from gravida.clinical.screening import TEMPLATE, absent_measures, blank_headers, screening
from gravida.clinical.visits import Visits
from gravida.clinical.worst_readings import Triage
from gravida.cohorts.cohort import Cohort
from gravida.matching.columns import Matching, require_answers
from gravida.matching.identity import identifying_columns
from gravida.matching.match import field as matched_field
from gravida.notes import Note
from gravida.reading.summary import rows_set_aside
from gravida.reading.table import Table
from gravida.reporting.clinic.date_wording import DATED_BY, short_date, weeks_and_days
from gravida.reporting.clinic.file_wording import describe_assumed, describe_checks, describe_unused
from gravida.reporting.clinic.local_wording import describe_predictors, unit_model_name
from gravida.reporting.clinic.plan_wording import ASPIRIN, GLUCOSE, Timing, course
from gravida.reporting.clinic.visit_wording import VERDICTS, stamp
from gravida.reporting.wording import percent
from gravida.validation.analysis import ValidatedModel
from gravida.variables.known import MEASURES

MOST_SHOWN = 1000
BESIDE_GUIDELINES = "A low risk here does not overrule the guidelines, so score the list by them too."


@dataclass(frozen=True, eq=False)
class ClinicList:
    headline: str
    about_the_file: str
    everyone: pd.DataFrame
    """In the file's order."""
    shown: pd.DataFrame
    """Urgent alerts, then other alerts, then the women who need a look. It has only what fits a row."""
    table: Table
    typed: Mapping[str, Any]
    """The columns of `everyone` that a spreadsheet should hold as risks or dates."""
    stamp: str

    @property
    def order(self) -> str:
        cut = f" These are the first {len(self.shown):,}." if len(self.shown) < len(self.everyone) else ""
        return f"Women with an alert come first.{cut} The download has everyone, in the file's order."


@dataclass
class _Results:
    """A list's columns, as they are gathered."""

    words: dict[str, Any]
    typed: dict[str, Any] = field(default_factory=dict)
    only_in_download: set[str] = field(default_factory=set)
    counts: dict[str, Flags] = field(default_factory=dict)
    """The groups of women who need a look."""

    def add_risks(self, header: str, risks: Floats) -> None:
        self.words[header], self.typed[header] = [*map(percent, risks)], risks

    def add_to_download(self, header: str, words: Any) -> None:
        self.words[header] = words
        self.only_in_download.add(header)


def screened_list(matching: Matching, policy: Policy | None = None) -> ClinicList:
    return _clinic_list(*_by_guidelines(matching, policy), stamp(policy or Policy()))


def scored_list(validated: ValidatedModel, matching: Matching, policy: Policy | None = None) -> ClinicList:
    policy = policy or Policy()
    checked, results, about = _by_model(validated, matching, policy, validated.model.recipe.label)
    return _clinic_list(checked, results, f"{BESIDE_GUIDELINES} {about}", stamp(policy))


def unit_list(validated: ValidatedModel, version: int, matching: Matching, policy: Policy) -> ClinicList:
    """By the guidelines, with the unit's published model beside them."""
    require_answers(without_model(matching).questions)
    checked, results, about = _by_guidelines(matching, policy)
    _, own, weighs = _by_model(validated, matching, policy, f"the unit's model, version {version}")
    notes = _each(
        lambda hers, models: f"{hers} The unit's model: {models}".strip() if models else hers,
        np.asarray(results.words.pop("Note")),
        np.asarray(own.words["Note"]),
    )
    results.words |= own.words | {"Note": notes}
    results.typed |= own.typed
    results.counts |= {f"{what} by the unit's model": whom for what, whom in own.counts.items() if whom.any()}
    about += f" A low risk by the unit's model does not overrule the guidelines. {weighs}"
    return _clinic_list(checked, results, about, stamp(policy, unit_model_name(version, validated)))


def without_model(matching: Matching) -> Matching:
    """A model's matching does not ask about a column that only the guidelines read. This one does."""
    return replace(matching, own={})


def unit_headers(cohort: Cohort) -> list[str]:
    """Of a blank list for the guidelines and the unit's model."""
    measures = [matched_field(key) for key in measures_needed(cohort) if key not in TEMPLATE.values()]
    return list(dict.fromkeys([*blank_headers(), *(v.name for v in (*measures, *extra_variables(cohort)))]))


def _by_guidelines(matching: Matching, policy: Policy | None) -> tuple[Triage, _Results, str]:
    screened = screening(matching, policy)
    plan, women = screened.plan, screened.triage.worst
    results = _dates(women)
    results.words |= {"Aspirin": _aspirin(plan), "Glucose": _glucose(plan)}
    results.counts["meeting a guideline's criteria"] = np.any(
        [v == POSITIVE for v in plan.verdicts.values()], axis=0
    )
    for model, risks in plan.risks.items():
        basis = "US birth certificates" if model.fitted else model.short_name
        results.add_risks(f"{model.topic} ({basis})", risks.risk)
        if model.cutoff is None:
            continue
        high, none, cutoff = plan.is_high(model), np.isnan(risks.risk), f"1 in {plan.policy.cutoff:,} or more"
        results.add_to_download(cutoff, np.select([none, high], ["", "yes"], "no"))
        results.counts |= {} if none.all() else {f"with a {model.outcome} risk of {cutoff}": high}
        results.counts |= {"with no estimate of that risk": none} if 0 < none.sum() < len(none) else {}
    for guideline, codes in plan.verdicts.items():
        header = f"{guideline.topic}, {guideline.source.split()[0]}"
        results.add_to_download(header, _verdicts(guideline, codes, women))
    notes = screened.queries + screened.factor_notes + screened.her_own(screened.risk_notes, "needs")
    never = {model.outcome for model, risks in plan.risks.items() if np.isnan(risks.risk).all()}
    results.words["Note"] = notes.worded(lambda hers: in_words(_said_of_her(hers, never)))
    absent = [
        MEASURES[key].in_sentence for key in absent_measures(matching).values() if key != "other_autoimmune"
    ]
    lacks = f"Not in the file, and so unknown for everyone: {', '.join(absent)}." if absent else ""
    return screened.triage, results, f"{lacks} {describe_assumed(screened.triage)}"


def _by_model(
    validated: ValidatedModel, matching: Matching, policy: Policy, name: str
) -> tuple[Triage, _Results, str]:
    require_answers(matching.questions)
    scored, model = score_women(validated, matching, policy.dating), validated.model
    outcome, threshold = model.cohort.outcome_title, percent(validated.operating_point.threshold)
    results = _dates(scored.triage.worst)
    results.add_risks(f"Risk of {outcome} ({name})", scored.risk)
    results.words |= {
        f"Flagged, from {threshold}": scored.flags_in_words,
        "Note": (scored.notes + unmodelled_factors(model.cohort, scored.triage.worst)).worded(in_words),
    }
    results.counts = {
        f"flagged for {outcome} (from a risk of {threshold})": scored.flagged,
        "with no estimate": np.isnan(scored.risk),
    }
    return scored.triage, results, describe_predictors(model.cohort)


def _said_of_her(notes: Sequence[Note], never: Collection[str]) -> list[Note]:
    """An empty column already says that nobody has its risk."""
    return [note for note in notes if not (note.code == "no_published_risk" and note.variable in never)]


def _each(words: Callable[..., Any], *columns: np.ndarray) -> np.ndarray:
    """Women who are alike in these columns are worded once."""
    codes = pd.DataFrame(dict(enumerate(columns))).groupby([*range(len(columns))], dropna=False).ngroup()
    _, first, codes = np.unique(codes, return_index=True, return_inverse=True)
    return np.array([words(*(column[at] for column in columns)) for at in first], object)[codes]


def _dates(women: Visits) -> _Results:
    calendar = women.calendar
    if calendar is None or np.isnan(calendar.days).all():
        return _Results({})
    due = calendar.day_of(TERM_DAYS)
    results = _Results({"Gestation": _each(weeks_and_days, calendar.days), "Due": _each(short_date, due)})
    results.words["Gestation"][calendar.in_doubt] += " (check)"
    results.typed["Due"] = _each(lambda day: None if np.isnan(day) else as_date(day), due)
    results.add_to_download("Dated", _each(lambda basis: DATED_BY.get(basis, ""), calendar.dated_by))
    return results


def _aspirin(plan: Plan) -> np.ndarray:
    """Without a policy, the rules that would offer it."""
    calendar, regimens = plan.women.calendar, {n: r.regimen for n, r in ASPIRIN_RULES.items() if r.regimen}
    assert calendar is not None

    def by_policy(code: str, days: float, visit: float, *others: str) -> str:
        regimen, timing = regimens[plan.policy.aspirin], Timing(days, visit)
        if code == "offer":
            return f"Offer {course(regimen, timing)}"
        said = f"Markers {timing.marker_dates}" if code == "await_markers" else ASPIRIN[code]
        return f"{said}; {offering(others)} would offer" if "offer" in others else said

    def offering(codes: Sequence[str]) -> str:
        return ", ".join(
            r.authority for r, code in zip(regimens.values(), codes, strict=True) if code == "offer"
        )

    def by_all(days: float, *codes: str) -> str:
        if "offer" not in codes:
            return next(ASPIRIN[c] for c in ASPIRIN if c in codes)
        start = max(r.start for r, code in zip(regimens.values(), codes, strict=True) if code == "offer")
        return f"Offer by {offering(codes)}" + ("" if days >= 7 * start else f", from {start} weeks")

    if not plan.policy.aspirin:
        return _each(by_all, calendar.days, *plan.aspirin.values())
    return _each(
        by_policy, plan.aspirin[plan.policy.aspirin], calendar.days, calendar.visit, *plan.aspirin.values()
    )


def _glucose(plan: Plan) -> np.ndarray:
    """Without a policy, by NICE, since the other rule tests everyone."""
    calendar, prefix = plan.women.calendar, "" if plan.policy.glucose else "NICE: "
    assert calendar is not None

    def words(code: str, days: float, visit: float) -> str:
        dates = Timing(days, visit).glucose_dates
        if code == "routine" and days > 7 * GLUCOSE_WEEKS[1]:
            return f"{prefix}Test now, unless done"
        dated = {"routine": f"Test {dates}", "early": f"Test now, and {dates}"} if dates else {}
        return prefix + dated.get(code, GLUCOSE[code])

    codes = plan.glucose[plan.policy.glucose or "nice"]
    said = _each(words, codes, calendar.days, calendar.visit)
    for name, others in plan.glucose.items():
        said[(others == "review") & (codes != "review")] += f"; {GLUCOSE_RULES[name]} would review it now"
    return said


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


def _clinic_list(checked: Triage, results: _Results, about: str, stamped: str) -> ClinicList:
    matching, women, empty = checked.matching, checked.worst, checked.empty
    table, sugar, identity = matching.table, raised_glucose(women), identifying_columns(matching)
    words = pd.DataFrame({**identity, "Alerts": _alerts(women), **results.words}, table.values.index)
    words.loc[empty, list(results.words)] = [""] * (len(results.words) - 1) + [in_words([Note("no_values")])]
    groups = {what: whom & ~empty for what, whom in results.counts.items()}
    groups |= {"with a glucose to review": sugar} if sugar.any() else {}
    order = checked.gravest_first(np.any([*groups.values()], axis=0))
    found = [_count_of_alerts(checked), *(f"{whom.sum():,} {what}" for what, whom in groups.items())]
    headline = f"{_counted((~empty).sum(), 'woman', 'women')}: {', '.join(found)}. "
    headline += describe_checks(checked, ~empty)
    if empty.any():
        headline += f" Also {_counted(empty.sum(), 'row', 'rows')} with no values."
    about = " ".join(filter(None, (rows_set_aside(table), describe_unused(matching), about.strip())))
    shown = words.iloc[order[:MOST_SHOWN]].drop(columns=list(results.only_in_download))
    return ClinicList(headline, about, words, shown, table, results.typed, stamped)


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
