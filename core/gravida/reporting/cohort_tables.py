"""A file and a cohort, in tables."""

import math
from collections import Counter
from dataclasses import replace

import pandas as pd

from gravida.arrays import Flags
from gravida.cohorts.baseline import compare_groups, is_symmetric
from gravida.cohorts.cohort import Cohort
from gravida.cohorts.findings import STEADY_EVENTS
from gravida.metrics.sample_size import ASSUMED_SHARE
from gravida.reading.choices import ReadingChoices
from gravida.reading.conditions import Condition
from gravida.reading.headers import read_header
from gravida.reading.summary import column_summary
from gravida.reading.table import Table
from gravida.reporting.wording import UNDEFINED, figure, four_figures, percent
from gravida.variables.known import MEASURES
from gravida.variables.variable import Kind, Variable
from gravida.wording import in_natural_order, listed, quoted

FEWEST_SHOWN = 5
"""A summary of fewer women comes too near to showing their own values."""
MOST_PATTERNS = 10
KINDS: dict[Kind, str] = {
    "number": "number",
    "binary": "yes or no",
    "category": "category",
    "date": "date",
    "text": "text",
}


def with_unit(variable: Variable) -> str:
    """Its name, and its unit where the name does not state it."""
    stated = not variable.unit or read_header(variable.name).unit == variable.unit
    return variable.name if stated else f"{variable.name} ({variable.unit})"


def titles(cohort: Cohort) -> dict[Variable, str]:
    """For a reader: the user's own name for each. Failing that, a known variable whose header is a code,
    such as "mage", goes by its clinical name."""
    claims = Counter(variable.measure for variable in cohort.variables)

    def title(variable: Variable) -> str:
        coded = variable.measure and claims[variable.measure] == 1 and " " not in variable.name
        usual = MEASURES[variable.measure].label if coded else variable.name
        return with_unit(
            replace(variable, name=(cohort.choices.column(variable.name).label or "").strip() or usual)
        )

    named = _told_apart({variable.name: title(variable) for variable in cohort.variables})
    return {variable: named[variable.name] for variable in cohort.variables}


def level_titles(cohort: Cohort) -> dict[Variable, dict[str, str]]:
    """For each variable: its levels, each with the user's own name for it, or else with itself."""
    return {
        v: _told_apart({level: cohort.choices.level_title(v.name, level) for level in v.levels})
        for v in cohort.variables
    }


def _told_apart(named: dict[str, str]) -> dict[str, str]:
    uses = Counter(named.values())
    return {
        own: title if uses[title] == 1 or title == own else f"{title} [{own}]" for own, title in named.items()
    }


def describe_condition(condition: Condition, choices: ReadingChoices) -> str:
    """With any plain names."""
    value = condition.value and choices.level_title(condition.column, condition.value)
    return str(replace(condition, column=choices.title(condition.column), value=value))


def titles_by_name(cohort: Cohort) -> dict[str, str]:
    return {variable.name: title for variable, title in titles(cohort).items()}


def describe_recount(table: Table | None, name: str) -> str:
    recounted = table is not None and table.choices.column(name).from_one
    return f"Previous births are counted: the file's {quoted(name)}, less 1." if recounted else ""


def column_table(table: Table) -> pd.DataFrame:
    columns = column_summary(table).replace({"kind": KINDS}).round(2)
    columns.insert(2, "known", [MEASURES[v.measure].label if v.measure else "" for v in table.variables])
    return columns.set_axis(["Column", "Read as", "Known as", "Unit", "Missing", "Mean"], axis="columns")


def change_table(table: Table) -> pd.DataFrame:
    rows = [
        (change.column or "The whole file", change.message, f"{change.count:,}" if change.count else "")
        for change in table.changes
    ]
    return pd.DataFrame(rows, columns=["Where", "What was done", "Times"])


def predictor_table(cohort: Cohort) -> pd.DataFrame:
    rows, levels = [], level_titles(cohort)
    for variable, title in titles(cohort).items():
        column = cohort.values[variable.name]
        gaps = f"{column.isna().sum():,} ({percent(column.isna().mean())})" if column.hasnans else "none"
        rows.append((title, _values(variable, column, levels[variable]), gaps))
    return pd.DataFrame(rows, columns=["Predictor", "Values", "Missing"])


def _values(variable: Variable, column: pd.Series, levels: dict[str, str]) -> str:
    if variable.kind == "category":
        return ", ".join(levels[level] for level in in_natural_order(variable.levels))
    if variable.kind == "binary":
        return f"{percent(column.mean())} yes"
    return "{} to {}, median {}".format(*map(four_figures, column.agg(["min", "max", "median"])))


def flow_table(cohort: Cohort) -> pd.DataFrame:
    """From the file's rows to the women whose outcome is known."""
    remaining = len(cohort) + sum(step.women for step in cohort.excluded)
    rows = [("In the file", "", f"{remaining:,}", "")]
    for step in cohort.excluded:
        remaining -= step.women
        note = f"{step.unknown:,} with no value stayed" if step.unknown else ""
        rows.append(
            (
                f"Excluded: {describe_condition(step.quotable, cohort.choices)}",
                f"{step.women:,}",
                f"{remaining:,}",
                note,
            )
        )
    lost, known = cohort.unknown_outcomes, cohort.labelled.sum()
    rows.append(("Outcome unknown", f"{lost:,}", f"{known:,}", "Never counted as unaffected" if lost else ""))
    split = f"{cohort.events:,} affected, {known - cohort.events:,} unaffected"
    rows.append(("Analysed", "", f"{known:,}", split))
    return pd.DataFrame(rows, columns=["Step", "Left out", "Women", "Note"])


def baseline_table(cohort: Cohort) -> pd.DataFrame:
    return _compared(
        cohort, {"Unaffected": cohort.outcome == 0, "Affected": cohort.outcome == 1}, overall=True
    )


def follow_up_table(cohort: Cohort) -> pd.DataFrame:
    """With no rows where nobody was lost."""
    shown = cohort if cohort.unknown_outcomes else cohort.only(())
    return _compared(shown, {"Followed": cohort.labelled, "Lost": ~cohort.labelled})


def _compared(cohort: Cohort, groups: dict[str, Flags], overall: bool = False) -> pd.DataFrame:
    """Two groups, after a column for both together if `overall`."""
    first, second = groups.values()
    shown, rows, named = {"Overall": first | second} | groups if overall else groups, [], level_titles(cohort)
    for variable, title in titles(cohort).items():
        column = cohort.values[variable.name]
        parts, both = [column[group] for group in shown.values()], column[first | second]
        difference = compare_groups(variable, *parts[-2:])
        p = "<0.001" if difference.p < 0.001 else figure(difference.p, 3 if difference.p < 0.1 else 2)
        ending = (f"{both.isna().sum():,}", p, difference.test)
        if variable.kind == "number":
            symmetric = is_symmetric(both)
            label = f"{title}, {'mean (SD)' if symmetric else 'median (quartiles)'}"
            whole = both.round().equals(both)
            spread = both.std()
            middles = [_middle(part, symmetric, spread, whole) for part in parts]
            # Counts such as parity can have the same quartiles in groups that clearly differ.
            if not symmetric and middles[-2] == middles[-1] != UNDEFINED:
                label = f"{label}; mean"
                middles = [
                    f"{middle}; {figure(part.mean())}" for middle, part in zip(middles, parts, strict=True)
                ]
        elif variable.kind == "binary":
            label, middles = f"{title}, n (%)", [_count(part, 1) for part in parts]
        else:
            label, middles = f"{title}, n (%)", [""] * len(parts)
        # With the other group's figure, the overall one would give a hidden one away.
        hidden = overall and min(part.count() for part in parts) in range(1, FEWEST_SHOWN)
        rows.append((label, *([UNDEFINED, *middles[1:]] if hidden and middles[0] else middles), *ending))
        # A level that very few women have would point to them.
        rare = [level for level in variable.levels if (both == level).sum() < FEWEST_SHOWN]
        levels = {named[variable][v]: [v] for v in in_natural_order(variable.levels) if v not in rare}
        for label, pooled in (levels | ({"Rarer levels": rare} if rare else {})).items():
            counts = [_count(part, *pooled) for part in parts]
            rows.append((f"\u2003{label}", *([UNDEFINED, *counts[1:]] if hidden else counts), "", "", ""))
    headings = [f"{name} (n = {group.sum():,})" for name, group in shown.items()]
    return pd.DataFrame(rows, columns=["Variable", *headings, "Missing", "p", "Test"])


def _middle(column: pd.Series, symmetric: bool, spread: float, whole: bool) -> str:
    if column.count() < FEWEST_SHOWN:
        return UNDEFINED
    decimals = max(1, 1 - math.floor(math.log10(spread / 2))) if 0 < spread < math.inf else 1
    if symmetric:
        return f"{figure(column.mean(), decimals)} ({figure(column.std(), decimals)})"
    low, middle, high = (
        figure(value, 0 if whole and value % 1 == 0 else decimals)
        for value in column.quantile([0.25, 0.5, 0.75])
    )
    return f"{middle} ({low} to {high})"


def _count(column: pd.Series, *values: str | int) -> str:
    known, count = column.count(), column.isin(values).sum()
    return f"{count:,} ({percent(count / known)})" if known >= FEWEST_SHOWN else UNDEFINED


def gap_table(cohort: Cohort) -> pd.DataFrame:
    """Which predictors are missing together, the commonest pattern first."""
    gaps = cohort.values.isna().set_axis(titles(cohort).values(), axis="columns")
    gaps = gaps.loc[:, gaps.any()]
    patterns = [("Nothing", len(cohort))]
    if len(gaps.columns):
        counts = gaps.value_counts()
        lacking = counts.index.to_frame().to_numpy(bool)
        shown = zip(lacking[:MOST_PATTERNS], counts, strict=False)
        patterns = [(listed(list(gaps.columns[lacks])) or "Nothing", women) for lacks, women in shown]
        if others := counts.iloc[MOST_PATTERNS:].sum():
            patterns.append(("Other patterns", others))
    rows = [(label, f"{women:,}", percent(women / len(cohort))) for label, women in patterns]
    return pd.DataFrame(rows, columns=["Missing", "Women", "Share"])


def describe_sample_size(cohort: Cohort) -> str:
    women, events = cohort.mothers_among(cohort.labelled), cohort.mothers_among(cohort.outcome == 1)
    this = "Counting each mother once, this" if cohort.distinct_mothers < len(cohort) else "This"
    has = f"{this} cohort has {women:,} with a known outcome, {events:,} of them affected"
    if not cohort.variables:
        return f"Testing an existing score takes at least {STEADY_EVENTS} affected women. {has}."
    size = cohort.sample_size
    enough = "enough" if women >= size.women else f"{size.women - women:,} too few"
    if women >= size.women and events < STEADY_EVENTS:
        enough += f" to fit a model, though it takes {STEADY_EVENTS} affected women to test one precisely"
    return (
        f"For {size.parameters} {'parameter' if size.parameters == 1 else 'parameters'} at a prevalence of "
        f"{percent(cohort.prevalence)}, Riley's minimum is {size.women:,} women, about "
        f"{math.ceil(size.women * cohort.prevalence):,} of them affected. {has}: {enough}. This assumes a "
        f"Cox-Snell R² of {size.r_squared:.2g} ({ASSUMED_SHARE:.0%} of the largest possible) and a "
        "regression model; more flexible models need more women."
    )
