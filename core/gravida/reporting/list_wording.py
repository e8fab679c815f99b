"""A scored clinic list in a clinician's words, for the screen and its download."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from gravida.assessment.scoring import score_without_alerts
from gravida.clinical.alerts import MID_PREGNANCY, URGENT_FIRST, late_pressure, raised_glucose
from gravida.clinical.checklist import open_questions, present
from gravida.clinical.competing_risks import CUTOFF, question
from gravida.clinical.guidelines import GUIDELINES, POSITIVE, Guideline
from gravida.clinical.screening import (
    TEMPLATE,
    absent_measures,
    describe_unused,
    possible_matches,
    screening,
    unused_columns,
)
from gravida.clinical.urgent_columns import (
    alerting_values,
    beyond_doubt,
    remark_notes,
    require_nothing_passed_over,
)
from gravida.clinical.visits import Visits, read_visits
from gravida.cohorts.identity import who_they_are
from gravida.cohorts.matching import source_name
from gravida.cohorts.measures import MEASURES
from gravida.cohorts.questions import Question
from gravida.cohorts.summary import rows_set_aside
from gravida.cohorts.table import Table
from gravida.cohorts.variables import Variable
from gravida.notes import joined, marked
from gravida.reporting.local_wording import HIGH_RISK, all_it_weighs, unweighed
from gravida.reporting.visit_wording import VERDICTS
from gravida.reporting.wording import one_in, percent
from gravida.validation.analysis import ValidatedModel

MOST_SHOWN = 1000
MOST_QUESTIONS = 6
MAY_BE_CONSIDERED = "Criteria not met, but aspirin may be considered"
BESIDE_GUIDELINES = "A low risk here does not overrule the guidelines, so score the list by them too."


@dataclass(frozen=True)
class Unmatched:
    """What the guidelines need and the file lacks, and the unused columns that may hold it."""

    summary: str
    absent: str
    matches: tuple[Question, ...]


@dataclass(frozen=True, eq=False)
class ClinicList:
    headline: str
    about_the_file: str
    everyone: pd.DataFrame
    """In the file's order."""
    shown: pd.DataFrame
    """Urgent alerts, then other alerts, then the women who need a look."""
    unmatched: Unmatched | None = None

    @property
    def order(self) -> str:
        cut = f" These are the first {len(self.shown):,}." * (len(self.shown) < len(self.everyone))
        return f"Women with an alert come first.{cut} The download has everyone, in the file's order."


def screened_list(table: Table) -> ClinicList:
    screened = screening(table)
    rows, women = screened.rows, screened.women
    risk, cutoff = rows["preterm_preeclampsia_risk"], f"{one_in(CUTOFF)} or more"
    meets, high = (rows[[g.name for g in GUIDELINES]] == POSITIVE).any(axis=1), risk >= CUTOFF
    results = {
        **{f"{g.topic}, {g.title.split()[0]}": _verdicts(g, rows[g.name], women) for g in GUIDELINES},
        "Preterm pre-eclampsia": risk.map(percent),
        cutoff: high.map({True: "yes", False: "no"}).where(risk.notna(), ""),
        "Note": joined(_grounds(rows, women), rows["note"].to_numpy()),
    }
    counts = {"meeting a guideline's criteria": meets}
    counts |= {f"with a preterm pre-eclampsia risk of {cutoff}": high} if risk.notna().any() else {}
    counts |= {"with no estimate of that risk": risk.isna()} if 0 < risk.count() < len(risk) else {}
    return replace(_clinic_list(table, [], women, results, counts), unmatched=_unmatched(table))


def _verdicts(guideline: Guideline, codes: pd.Series, women: Visits) -> pd.Series:
    words = codes.map(VERDICTS)
    return words.mask(guideline.may_be_considered(women, codes.to_numpy(str)), MAY_BE_CONSIDERED)


def _unmatched(table: Table) -> Unmatched | None:
    if not (absent := [MEASURES[key].label for key in absent_measures(table).values()]):
        return None
    return Unmatched(
        f"{describe_unused(table, 6)}The file lacks {len(absent)} of the {len(TEMPLATE)} answers.",
        f"Not in the file, so unknown for everyone: {'; '.join(absent)}.",
        tuple(possible_matches(table)),
    )


def _grounds(rows: pd.DataFrame, women: Visits) -> list[str]:
    """Her risk factors, and what is still to ask her."""
    factors = present((factor for g in GUIDELINES for factor in g.factors), women)
    lacking = {question(key) for key in MEASURES if key not in women.faults and women.is_unknown(key).all()}
    questions = open_questions({g: rows[g.name].to_numpy(str) for g in GUIDELINES}, women)
    # Her own gaps come before those of the whole file.
    to_ask = marked(dict(sorted(questions.items(), key=lambda asked: asked[0] in lacking)), "; ")
    return joined(marked(factors, "; ", "Risk factors: {}."), map(cache(_to_settle), to_ask))


def _to_settle(questions: str) -> str:
    first, rest = (parts := questions.split("; "))[:MOST_QUESTIONS], parts[MOST_QUESTIONS:]
    return questions and f"To settle: {'; '.join(first)}{f', and {len(rest)} more' * bool(rest)}."


def scored_list(validated: ValidatedModel, table: Table) -> ClinicList:
    require_nothing_passed_over(table)
    rows, women, model = score_without_alerts(validated, table), alerting_values(table), validated.model
    outcome, threshold = model.cohort.outcome_title, percent(validated.operating_point.threshold)
    history = read_visits(table, beyond_doubt(table, ["twins", *(key for f in HIGH_RISK for key in f.needs)]))
    results = {
        f"Risk of {outcome} ({model.recipe.label})": rows["risk"].map(percent),
        f"Flagged, from {threshold}": rows["flagged"],
        "Note": joined(remark_notes(women), unweighed(model.cohort, history), rows["note"].to_numpy()),
    }
    counts = {
        f"flagged for {outcome} (from a risk of {threshold})": rows["flagged"] == "yes",
        "with no estimate": rows["risk"].isna(),
    }
    scored = _clinic_list(table, model.cohort.variables, women, results, counts)
    about = f"{scored.about_the_file} {BESIDE_GUIDELINES} {all_it_weighs(model.cohort.variables)}"
    return replace(scored, about_the_file=about.strip())


def _clinic_list(
    table: Table,
    own: Sequence[Variable],
    women: Visits,
    results: Mapping[str, Any],
    counts: Mapping[str, pd.Series],
) -> ClinicList:
    """`own` are a local model's variables, and `counts` the groups of women who need a look."""
    alerts, urgent = np.full(len(women), "", object), np.zeros(len(women), bool)
    confirmed = np.zeros(len(women), int)
    for alert in URGENT_FIRST:
        raised = alert.applies(women)
        urgent |= raised & alert.urgent
        confirmed += raised & (alert.code != "check_value")
        for at in np.flatnonzero(raised).tolist():
            alerts[at] += "; " * bool(alerts[at]) + "URGENT: " * alert.urgent + alert.headline(women, at)
    alerts[late_pressure(women)] += f". From {MID_PREGNANCY} weeks, this pressure needs assessment TODAY"
    shown, sugar = alerts.copy(), raised_glucose(women)
    for at in np.flatnonzero(sugar).tolist():
        shown[at] += (
            "; " * bool(shown[at]) + f"To review: fasting glucose {women['fasting_glucose'][at]:.1f} mmol/L"
        )
    words = pd.DataFrame({**who_they_are(table), "Alerts": shown, **results}, table.values.index)
    unused = {*unused_columns(table), *table.identifiers} - {source_name(table, variable) for variable in own}
    # Such a row may be a subheading, or a woman who has yet to be seen.
    empty = (table.cells.drop(columns=list(unused)) == "").all(axis=1).to_numpy() & (shown == "")
    words.loc[empty, list(results)] = [""] * (len(results) - 1) + ["This row has no values."]
    groups = {what: whom.to_numpy() & ~empty for what, whom in counts.items()}
    groups |= {"with a glucose to review": sugar} if sugar.any() else {}
    order = np.lexsort(
        (empty, ~np.any([*groups.values()], axis=0), shown == "", -confirmed, ~late_pressure(women), ~urgent)
    )
    found = [
        f"{(alerts != '').sum():,} with an alert" + f" ({urgent.sum():,} URGENT)" * bool(urgent.any()),
        *(f"{whom.sum():,} {what}" for what, whom in groups.items()),
    ]
    headline = f"{_counted((~empty).sum(), 'woman', 'women')}: {', '.join(found)}."
    headline += f" Also {_counted(empty.sum(), 'row', 'rows')} with no values." * bool(empty.any())
    return ClinicList(headline, rows_set_aside(table), words, words.iloc[order[:MOST_SHOWN]])


def _counted(count: int, one: str, many: str) -> str:
    return f"1 {one}" if count == 1 else f"{count:,} {many}"
