"""The items of TRIPOD+AI (Collins et al., BMJ 2024;385:e078378), filled where software can know."""

from collections.abc import Collection

import pandas as pd

from gravida.reporting.report.equation import equation
from gravida.reporting.report.findings import all_findings
from gravida.reporting.report.methods import tested_women
from gravida.spec.results import Results

YOURS = "For the authors"


def tripod_checklist(results: Results, titles: Collection[str]) -> pd.DataFrame:
    """`titles` are those of the report's tables, since one with no rows is left out."""

    def see(*places: str) -> str:
        return "; ".join(place for place in places if place in titles or place.startswith("Methods"))

    cohort, chosen = results.cohort, results.chosen
    recipe = chosen.model.recipe
    groups = f"Subgroups: {', '.join(results.subgroups)}" if results.subgroups else f"Not examined. {YOURS}"
    centres = "Results by centre" if cohort.centres is not None else "No centre was named"
    updating = "Methods: Threshold" if chosen.adjustment else "The model was not updated"
    rebalanced = recipe.smote or recipe.weight != 1
    source = f"SIMULATED. {cohort.name}" if cohort.simulated else cohort.name
    tested = "" if results.tested_on_all else f". Tested on {tested_women(results)}"
    items = (
        ("1–4", "Title, abstract, background, objectives", YOURS),
        ("5a", "Source of the data", f"{source}. Its origin: {YOURS.lower()}"),
        ("5b", "Dates", _years(results)),
        ("6a", "Setting", YOURS),
        ("6b", "Eligibility", f"Exclusions: Methods and flow. Entry to the cohort: {YOURS.lower()}"),
        ("6c", "Treatments received", YOURS),
        ("7", "Preparing the data", see("How the file was read", "Methods: Predictors")),
        ("8a", "The outcome", f"“{cohort.outcome_title}”. Its definition and timing: {YOURS.lower()}"),
        ("8b–c", "Who assessed it, and blinding", YOURS),
        ("9a", "Choice of predictors", f"Methods: Predictors, Models. The reasons: {YOURS.lower()}"),
        ("9b–c", "How predictors were measured", YOURS),
        ("10", "Sample size", "Methods: Sample size"),
        ("11", "Missing data", see("Methods: Predictors", "Patterns of gaps")),
        ("12a", "How the data were divided", "Methods: Validation"),
        ("12b", "Handling of predictors", "Methods: Predictors"),
        ("12c", "Models, tuning, internal validation", "Methods: Models, Validation"),
        ("12d, 23b", "Differences between clusters", centres),
        ("12e", "Measures of performance", "Methods: Validation"),
        ("12f, 24", "Updating", updating),
        ("12g", "How predictions were made", "By the fitted model, from held-out women's predictors alone"),
        (
            "13",
            "Class imbalance",
            f"{'Rebalanced' if rebalanced else 'Only each model’s own weights'}; calibrated afterwards",
        ),
        ("14", "Fairness", groups),
        ("15", "The model's output", "A risk, and a flag. Methods: Threshold"),
        (
            "16, 20c",
            "Training against evaluation data",
            f"In a second cohort. How it differs: {YOURS.lower()}"
            if results.external
            else "Both come from this cohort",
        ),
        (
            "17–18e, 19",
            "Ethics, funding, conflicts, protocol, registration, data sharing, public involvement",
            YOURS,
        ),
        ("18f", "Code", "Running it again"),
        ("20a", "Flow of participants", "Flow"),
        ("20b", "Their characteristics", see("By outcome", "Followed against lost")),
        ("21", "Women and events", f"{int(cohort.labelled.sum()):,} women, {cohort.events:,} events{tested}"),
        (
            "22",
            "The full model",
            "The equation"
            if equation(chosen.model) is not None
            else "It has no equation; the saved analysis holds it, as patient data",
        ),
        ("23a", "Performance", "Performance; At the threshold"),
        (
            "25–26",
            "Interpretation and limitations",
            YOURS + ("; see the findings" if all_findings(results) else ""),
        ),
        (
            "27a",
            "Poor or absent inputs in use",
            "Gaps are imputed and named. An impossible value, or a woman unlike the cohort, gets no estimate",
        ),
        ("27b–c", "Users, and next steps", YOURS),
    )
    return pd.DataFrame(items, columns=["Item", "Topic", "Where, or what"])


def _years(results: Results) -> str:
    dates = pd.Series(results.cohort.dates, dtype=float).dropna()
    return f"{int(dates.min())} to {int(dates.max())}, in the date column" if len(dates) else YOURS
