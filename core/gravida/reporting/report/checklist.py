"""The items of TRIPOD+AI (Collins et al., BMJ 2024;385:e078378), filled where software can know."""

from collections.abc import Mapping

import pandas as pd

from gravida.reporting.report.methods import tested_women
from gravida.spec.results import Results

YOURS = "For the authors"
ABOUT_CHECKLIST = (
    "Filled where software can know the answer. For each item's own words, see Collins et al., "
    "BMJ 2024;385:e078378."
)


def tripod_checklist(results: Results, numbers: Mapping[str, str], has_findings: bool) -> pd.DataFrame:
    """`numbers` has the number of each table and figure, by its title. One with no rows is not among them."""

    def see(*places: str) -> str:
        found = (place if place.startswith("Methods") else numbers.get(place) for place in places)
        return "; ".join(filter(None, found))

    cohort, chosen = results.cohort, results.chosen
    recipe, analysed = chosen.model.recipe, cohort.take(chosen.model.analysed)
    named = [cohort.choices.title(column) for column in results.subgroups]
    groups = f"Subgroups: {', '.join(named)}" if results.subgroups else f"Not examined. {YOURS}"
    gaps = "It needs every value." if recipe.imputation == "complete-cases" else "Gaps are imputed and named."
    centres = "Results by centre" if cohort.centres is not None else "No centre was named"
    updates = {"Methods: Models": recipe.start, "Methods: Threshold": chosen.adjustment}
    updating = see(*(place for place, done in updates.items() if done)) or "The model was not updated"
    rebalanced = recipe.smote or recipe.weight != 1
    source = f"SIMULATED. {cohort.name}" if cohort.simulated else cohort.name
    tested = "" if results.tested_on_all else f". Tested on {tested_women(results)}"
    items = (
        ("1–4", "Title, abstract, background, objectives", YOURS),
        ("5a", "Source of the data", f"{source}. Its origin: {YOURS.lower()}"),
        ("5b", "Dates", _years(results)),
        ("6a", "Setting", YOURS),
        (
            "6b",
            "Eligibility",
            f"Exclusions: {see('Flow of participants')}. Entry to the cohort: {YOURS.lower()}",
        ),
        ("6c", "Treatments received", YOURS),
        ("7", "Preparing the data", see("How the file was read", "Methods: Predictors")),
        ("8a", "The outcome", f"Methods: Participants. How and when it was recorded: {YOURS.lower()}"),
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
        ("20a", "Flow of participants", see("Flow of participants")),
        ("20b", "Their characteristics", see("The women, by outcome", "Followed against lost")),
        ("21", "Women and events", f"{len(analysed):,} women, {analysed.events:,} events{tested}"),
        (
            "22",
            "The full model",
            see("The equation") or "It has no equation; the saved analysis holds it, as patient data",
        ),
        (
            "23a",
            "Performance",
            see(
                "Performance in held-out women",
                "Who is flagged",
                "In the second cohort",
                "Corrected for optimism",
            ),
        ),
        (
            "25–26",
            "Interpretation and limitations",
            YOURS + ("; see the findings" if has_findings else ""),
        ),
        (
            "27a",
            "Poor or absent inputs in use",
            f"{gaps} An impossible value, or a woman unlike the cohort, gets no estimate",
        ),
        ("27b–c", "Users, and next steps", YOURS),
    )
    return pd.DataFrame(items, columns=["Item", "Topic", "Where, or what"])


def _years(results: Results) -> str:
    dates = pd.Series(results.cohort.dates, dtype=float).dropna()
    return f"{int(dates.min())} to {int(dates.max())}, in the date column" if len(dates) else YOURS
