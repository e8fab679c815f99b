"""A scored clinic list in a clinician's words, for the screen and its download."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from gravida.arrays import Flags
from gravida.assessment.scoring import score_without_alerts
from gravida.clinical.alerts import URGENT_FIRST, late_pressure
from gravida.clinical.checklist import open_questions, present
from gravida.clinical.competing_risks import CUTOFF, question
from gravida.clinical.guidelines import GUIDELINES, POSITIVE
from gravida.clinical.screening import describe_columns, listed_visits, screening
from gravida.clinical.urgent_columns import alerting_values, remark_notes, require_urgent_columns_settled
from gravida.clinical.visits import Visits
from gravida.cohorts.measures import MEASURES
from gravida.cohorts.summary import rows_set_aside
from gravida.cohorts.table import Table
from gravida.notes import joined, marked
from gravida.reporting.visit_wording import VERDICTS
from gravida.reporting.wording import one_in, percent
from gravida.validation.analysis import ValidatedModel

MOST_SHOWN = 1000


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
        cut = f" These are the first {len(self.shown):,}." * (len(self.shown) < len(self.everyone))
        return f"Women with an alert come first.{cut} The download has everyone, in the file's order."


def screened_list(table: Table) -> ClinicList:
    women = listed_visits(table)
    rows = screening(table, women)
    risk, cutoff = rows["preterm_preeclampsia_risk"], f"{one_in(CUTOFF)} or more"
    meets, high = (rows[[g.name for g in GUIDELINES]] == POSITIVE).any(axis=1), risk >= CUTOFF
    results = {
        **{f"{g.topic}, {g.title.split()[0]}": rows[g.name].map(VERDICTS) for g in GUIDELINES},
        "Preterm pre-eclampsia": risk.map(percent),
        cutoff: high.map({True: "yes", False: "no"}).where(risk.notna(), ""),
        "Note": joined(_grounds(rows, women), rows["note"].to_numpy()),
    }
    found = f"{meets.sum():,} meeting a guideline's criteria"
    if risk.notna().any():
        found += f", {high.sum():,} with a preterm pre-eclampsia risk of {cutoff}"
    about = f"{describe_columns(table)} {rows_set_aside(table)}"
    words = rows.iloc[:, :1].assign(**results)
    return _with_alerts(words, women, (meets | high).to_numpy(), found, about)


def _grounds(rows: pd.DataFrame, women: Visits) -> list[str]:
    """Her risk factors, and what is still to ask her. What the whole file lacks is said once, above it."""
    factors = present(dict.fromkeys(factor for g in GUIDELINES for factor in g.factors), women)
    lacking = {question(key) for key in MEASURES if key not in women.faults and women.is_unknown(key).all()}
    questions = open_questions({g: rows[g.name].to_numpy(str) for g in GUIDELINES}, women)
    hers = {text: whom for text, whom in questions.items() if text not in lacking}
    return joined(marked(factors, "; ", "Risk factors: {}."), marked(hers, "; ", "To settle: {}."))


def scored_list(validated: ValidatedModel, table: Table) -> ClinicList:
    require_urgent_columns_settled(table)
    rows, women = score_without_alerts(validated, table), alerting_values(table)
    risk, flagged, note = (rows.pop(name) for name in ("risk", "flagged", "note"))
    words = (rows if rows.shape[1] else rows.assign(Row=rows.index)).assign(
        Risk=risk.map(percent), Flagged=flagged, Note=joined(remark_notes(women), note.to_numpy())
    )
    found = (
        f"{(flagged == 'yes').sum():,} flagged for {validated.model.cohort.outcome_name} "
        f"(from a risk of {percent(validated.operating_point.threshold)}), "
        f"{risk.isna().sum():,} with no estimate"
    )
    return _with_alerts(words, women, (flagged != "no").to_numpy(), found, rows_set_aside(table))


def _with_alerts(words: pd.DataFrame, women: Visits, stands_out: Flags, found: str, about: str) -> ClinicList:
    alerts, urgent = np.full(len(women), "", object), np.zeros(len(women), bool)
    for alert in URGENT_FIRST:
        raised = alert.applies(women)
        urgent |= raised & alert.urgent
        for at in np.flatnonzero(raised).tolist():
            alerts[at] += "; " * bool(alerts[at]) + "URGENT: " * alert.urgent + alert.headline(women, at)
    words.insert(1, "Alerts", alerts)
    order = np.lexsort((~stands_out, alerts == "", ~late_pressure(women), ~urgent))
    count = "1 woman" if len(words) == 1 else f"{len(words):,} women"
    alerted = f"{(alerts != '').sum():,} with an alert" + f" ({urgent.sum():,} URGENT)" * bool(urgent.any())
    return ClinicList(f"{count}: {alerted}, {found}.", about, words, words.iloc[order[:MOST_SHOWN]])
