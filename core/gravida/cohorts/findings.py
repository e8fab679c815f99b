"""What a user should know before she trusts a result. Each finding has a code and a remedy."""

import re
from dataclasses import dataclass, replace

import pandas as pd

from gravida.cohorts import leaks
from gravida.cohorts.cohort import Cohort
from gravida.cohorts.columns import ALL_DIFFERENT
from gravida.cohorts.exclusions import usual_exclusions
from gravida.cohorts.far_values import far_rows
from gravida.reading.headers import header_words
from gravida.reading.notation import folded
from gravida.reading.table import Table
from gravida.variables.variable import Variable
from gravida.wording import in_rows, listed, quoted

STEADY_EVENTS = 100
MANY_GAPS = 0.5
MANY_LOST = 0.2
_ASPIRIN = re.compile(r"aspirin|acetylsalicyl")
_NOT_TAKEN = re.compile(r"\b(no|not|non|none|never|nil|0|placebo|unknown|declined|allerg\w*|eligib\w*)\b")


@dataclass(frozen=True)
class Finding:
    code: str
    message: str
    remedy: str


def cohort_findings(
    cohort: Cohort, table: Table | None = None, analysed: Cohort | None = None
) -> list[Finding]:
    """The gravest first. Given its table, the columns outside the cohort are searched too.

    `analysed` are the women whom a model learned from, where it left some out.
    """
    findings = [*_leaks(cohort), *repeat_findings(cohort), *_size(cohort, analysed), *_treated(cohort, table)]
    gaps = cohort.values.isna().mean()
    for name, share in gaps[gaps > MANY_GAPS].items():
        message = f"{quoted(str(name))} is missing for {share:.0%} of women."
        findings.append(Finding("many_gaps", message, "Consider leaving it out."))
    numbers = cohort.values[cohort.labelled].select_dtypes("number")
    for name in numbers.columns[numbers.min() == numbers.max()]:
        message = f"{quoted(name)} is the same for every woman with an outcome, so it can predict nothing."
        findings.append(Finding("one_value", message, "Leave it out."))
    for name in (q.column for q in (table.possible_codes if table else ()) if q.column in cohort.values):
        message = f"{quoted(name)} is used as a number, and may be codes for categories."
        findings.append(Finding("possible_codes", message, "Say which kind it is."))
    for name, rows in far_rows(cohort).items():
        where = f", in {in_rows(rows)}" if cohort.numbered_by == "row" else ""
        message = f"{quoted(name)} has {len(rows):,} far beyond its other values{where}."
        findings.append(
            Finding("far_values", message, "Check for slips. While a model learns, such values are capped.")
        )
    return findings


def table_findings(cohort: Cohort, table: Table) -> list[Finding]:
    """For a cohort whose predictors are not chosen yet: every column is tried as one."""
    usable = [v for v in table.variables if v.is_usable and v.name != cohort.outcome_name]
    values = table.values.loc[cohort.values.index, [v.name for v in usable]]
    every = replace(cohort, variables=tuple(usable), values=values)
    return [*_leaks(every), *repeat_findings(cohort), *_size(cohort), *_treated(cohort, table)]


def exclusion_findings(cohort: Cohort, table: Table) -> list[Finding]:
    """For whoever is choosing exclusions: chronic hypertension rules out the gestational kind."""
    known, findings = cohort.take(cohort.labelled), []
    for label, exclusion in usual_exclusions(table).items():
        variable, column = table.variable(exclusion.column), table.values[exclusion.column]
        if variable.name not in (cohort.outcome_name, *cohort.values) and leaks.rules_out(
            variable, column.loc[known.values.index], known.outcome == 1
        ):
            message = f"No woman with a yes for {quoted(variable.name)} is affected, so perhaps none can be."
            findings.append(Finding("rules_out", message, f"Consider the exclusion “{label}”."))
    return findings


def _leaks(cohort: Cohort) -> list[Finding]:
    known = cohort.take(cohort.labelled)
    affected = known.outcome == 1
    found: dict[str, list[str]] = {code: [] for code in _LEAKS}
    for variable in cohort.variables:
        column = known.values[variable.name]
        signs = {
            "identifier_predictor": leaks.is_running_number(variable, cohort.values[variable.name]),
            "after_outcome": leaks.named_as_late(variable),
            "gives_away": leaks.values_give_away(variable, column, affected),
            "gaps_give_away": leaks.gaps_give_away(column, affected),
            "rules_out": leaks.rules_out(variable, column, affected),
        }
        for code in (code for code in signs if signs[code]):
            found[code].append(quoted(variable.name))
    return [
        Finding(code, message.format(listed(found[code], 30)), remedy)
        for code, (message, remedy) in _LEAKS.items()
        if found[code]
    ]


_LEAKS = {
    "gives_away": (
        "The outcome can almost be read from {}.",
        "Leave out what follows from the outcome, or its diagnosis or treatment.",
    ),
    "gaps_give_away": (
        "The outcome shows in who has a value for {}.",
        "Leave out what is recorded because of the outcome.",
    ),
    "after_outcome": (
        "Known only late in pregnancy or after the birth, to judge by the name: {}.",
        "Predict only from what is known at the first visit.",
    ),
    "identifier_predictor": (
        "A running number, and no measurement: {}.",
        "Leave it out of the predictors.",
    ),
    "rules_out": (
        "No woman with a yes in {} is affected.",
        "If the outcome cannot apply to such women, exclude them.",
    ),
}


def _size(cohort: Cohort, analysed: Cohort | None = None) -> list[Finding]:
    findings, used = [], analysed or cohort
    women, events = used.mothers_among(used.labelled), used.mothers_among(used.outcome == 1)
    if cohort.variables and women < (needed := used.sample_size.women):
        message = (
            f"{women:,} women with {events:,} affected are too few for these predictors: "
            f"Riley's minimum is {needed:,}."
        )
        remedy = "Use fewer predictors or more women, and quote the intervals."
        findings.append(Finding("few_events", message, remedy))
    elif events < STEADY_EVENTS:
        message = f"With {events} affected women, every figure is uncertain."
        findings.append(Finding("few_events", message, "Keep to a few predictors, and quote the intervals."))
    if (lost := cohort.unknown_outcomes / len(cohort)) > MANY_LOST:
        message = f"{lost:.0%} of the women have no outcome, and they may differ from the rest."
        findings.append(Finding("many_lost", message, "Compare the followed with the lost, and report it."))
    if cohort.simulated:
        findings.append(Finding("simulated", "These women are simulated.", "Use the results to learn only."))
    return findings


def _treated(cohort: Cohort, table: Table | None) -> list[Finding]:
    variables = cohort.variables if table is None else table.variables
    values = cohort.values if table is None else table.values.loc[cohort.values.index]
    treated = [finding for v in variables for finding in _aspirin(v, values[v.name])]
    return treated[:1]


def repeat_findings(cohort: Cohort) -> list[Finding]:
    if not cohort.mothers_sign:
        return []
    message = (
        f"Rows that {cohort.mothers_sign} seem to be one woman's. The {len(cohort):,} rows form "
        f"{cohort.distinct_mothers:,} such groups. Each is held out whole, and the intervals allow for it."
    )
    remedy = (
        "Remove any row that was entered twice. If the groups are wrong, name the mother's identifier; "
        f'"{ALL_DIFFERENT}" says that every row is a different woman.'
    )
    return [Finding("repeated_women", message, remedy)]


def _aspirin(variable: Variable, column: pd.Series) -> list[Finding]:
    words = header_words(variable.name)
    named = bool(_ASPIRIN.search(words)) and not _NOT_TAKEN.search(words)
    if variable.kind == "category":
        levels = [level for level in variable.levels if named or _ASPIRIN.search(folded(level))]
        treated = column.isin([level for level in levels if not _NOT_TAKEN.search(folded(level))]).sum()
    elif named or (variable.kind == "binary" and words in ("asa", "lda")):
        treated = 0 if variable.kind == "text" else column.count() - (column == 0).sum()
    else:
        treated = 0
    if not treated:
        return []
    message = (
        f"By {quoted(variable.name)}, {treated:,} of the women took aspirin. It prevents some pre-eclampsia, "
        "so their outcomes understate the untreated risk."
    )
    return [Finding("aspirin", message, "Report it, and compare the results with those women excluded.")]
