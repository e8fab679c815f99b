"""A scored clinic list, for the screen."""

import pandas as pd

from gravida.clinical.guidelines import GUIDELINES, POSITIVE
from gravida.reporting.visit_wording import VERDICTS
from gravida.reporting.wording import percent
from gravida.validation.analysis import ValidatedModel

MOST_SHOWN = 1000
HEADINGS = {
    **{guideline.name: f"{guideline.outcome}, {guideline.title.split()[0]}" for guideline in GUIDELINES},
    "preterm_preeclampsia_risk": "Preterm pre-eclampsia",
    **{name: name.capitalize() for name in ("alerts", "risk", "flagged", "note")},
}


def describe_screening(rows: pd.DataFrame) -> str:
    positive = (rows[[guideline.name for guideline in GUIDELINES]] == POSITIVE).any(axis=1).sum()
    alerts = (rows["alerts"] != "").sum()
    return f"Of {len(rows):,} women, {alerts:,} have an alert and {positive:,} meet a guideline's criteria."


def describe_scores(rows: pd.DataFrame, validated: ValidatedModel) -> str:
    flagged, outcome = (rows["flagged"] == "yes").sum(), validated.model.cohort.outcome_name
    alerts, unscored = rows["note"].str.startswith("ALERT").sum(), rows["risk"].isna().sum()
    return (
        f"Of {len(rows):,} women, {flagged:,} are flagged for {outcome}, {unscored:,} have no estimate and "
        f"{alerts:,} have an alert."
    )


def on_screen(rows: pd.DataFrame) -> pd.DataFrame:
    """The first thousand, with alerts at the top and at the front."""
    if "alerts" in rows:
        first, *others = rows.columns.drop("alerts")
        rows = rows.sort_values("alerts", key=lambda alerts: alerts == "", kind="stable")[
            [first, "alerts", *others]
        ]
        rows = rows.head(MOST_SHOWN).assign(
            alerts=lambda shown: shown["alerts"].str.replace(" ", ", ").str.replace("_", " ")
        )
    rows = rows.head(MOST_SHOWN).replace({guideline.name: VERDICTS for guideline in GUIDELINES})
    risks = {name: rows[name].map(percent) for name in ("risk", "preterm_preeclampsia_risk") if name in rows}
    return rows.assign(**risks).rename(columns=HEADINGS)
