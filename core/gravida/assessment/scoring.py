"""Risks and flags for new women: one, or a whole list."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from gravida.arrays import Flags
from gravida.clinical.urgent_columns import alert_notes
from gravida.clinical.visits import field, read_visits
from gravida.cohorts.cohort import Cohort, Excluded
from gravida.cohorts.exclusions import would_leave_out
from gravida.cohorts.identity import own_identifier
from gravida.cohorts.matching import source_name
from gravida.cohorts.measures import MEASURES
from gravida.cohorts.table import Table
from gravida.cohorts.variables import Variable
from gravida.cohorts.women import Women, read_woman, read_women
from gravida.notes import joined, marked
from gravida.validation.analysis import ValidatedModel

FOLLOWS_FROM = {
    "black": "ethnicity",
    "nulliparous": "parity",
    "previous_pregnancy": "parity",
    "twins": "fetuses",
}
UNLIKE = "No estimate: unlike anyone in the cohort."
TOO_FEW_VALUES = "No estimate: too few of her values are known."
NOT_FOR = "This model is not for women with: {}. Her answer is not known."
SIMULATED = "From a model of simulated data: not for care."


@dataclass(frozen=True, eq=False)
class Assessment:
    risk: float | None
    flagged: bool | None
    note: str
    """Why there is no estimate, or what the reader of one must know."""
    values: pd.DataFrame
    """Her values as they were read, in one row."""


def assess(validated: ValidatedModel, answers: Mapping[str, object]) -> Assessment:
    """One woman, from her values as numbers or as typed. A value left out is a gap."""
    woman = read_woman(answers, validated.model.cohort.variables)
    risk, flagged, note = score_women(validated, woman).iloc[0]
    given = not np.isnan(risk)
    return Assessment(float(risk) if given else None, flagged == "yes" if given else None, note, woman.values)


def score(validated: ValidatedModel, table: Table) -> pd.DataFrame:
    """Her identifier, `risk`, `flagged` and `note`. A bad row gets its note, and the others are scored."""
    scored = score_without_alerts(validated, table)
    return scored.assign(note=joined(alert_notes(table), scored["note"].to_numpy()))


def score_without_alerts(validated: ValidatedModel, table: Table) -> pd.DataFrame:
    cohort = validated.model.cohort
    women = _listed_women(table, cohort.variables)
    unchecked = pd.DataFrame(index=range(len(women)))
    for step in cohort.excluded:
        out, unchecked[criterion(step)] = _held_against(step, table)
        women = replace(women, problems=tuple(np.where(out, not_for_her(step), women.problems).tolist()))
    scored = score_women(validated, women)
    doubts = np.where(scored["risk"].notna(), marked(unchecked, "; ", NOT_FOR), "")
    scored["note"] = joined(scored["note"].to_numpy(), doubts)
    # Where the file's rows were not all women, pasting the results back would misalign them.
    rows = {"row": scored.index} if (np.diff(scored.index) > 1).any() else {}
    return pd.DataFrame((own_identifier(table) or rows) | dict(scored.items()))


def _listed_women(table: Table, variables: Sequence[Variable]) -> Women:
    """An answer that has no column, but follows from another, is worked out as on the form."""
    lacking = [v for v in variables if v.measure in FOLLOWS_FROM and not source_name(table, v)]
    derived = [v for v in lacking if source_name(table, field(FOLLOWS_FROM[v.measure]))]
    women = read_women(table, [v for v in variables if v not in derived])
    if not derived:
        return women
    visits = read_visits(table, [FOLLOWS_FROM[v.measure] for v in derived])
    values = women.values.assign(**{v.name: visits[v.measure] for v in derived})
    return replace(women, values=values, problems=tuple(joined(women.problems, visits.problems)))


def _held_against(step: Excluded, table: Table) -> tuple[Flags, Flags]:
    """The women whom an exclusion fits, and those of whom the table does not say."""
    if not (step.variable and source_name(table, step.variable)):
        return np.zeros(len(table), bool), np.ones(len(table), bool)
    read = read_women(table, [step.variable])
    values = read.values[step.variable.name]
    # A level that the cohort never had is not the one that it kept.
    other = ~read.usable & (step.variable.kind == "category" and step.exclusion.comparison == "is not")
    return would_leave_out(step, values) | other, values.isna().to_numpy()


def score_women(validated: ValidatedModel, women: Women) -> pd.DataFrame:
    cohort, values = validated.model.cohort, women.values
    prediction = validated.model.predict(values)
    gaps, outside = values.isna(), outside_range(cohort, values)
    problems = np.asarray(women.problems, dtype=object)
    refusal = np.select(
        [problems != "", gaps.to_numpy().mean(axis=1) > _most_gaps(cohort), prediction.unlike],
        ["No estimate: " + problems, TOO_FEW_VALUES, UNLIKE],
        "",
    )
    given = refusal == ""
    notes = (
        refusal,
        marked(outside, ", ", "Outside the cohort's range: {}."),
        np.where(given, marked(gaps, ", ", "Missing, and filled in from the cohort: {}."), ""),
        np.where(given & cohort.simulated, SIMULATED, ""),
    )
    flagged = np.where(prediction.risk >= validated.operating_point.threshold, "yes", "no")
    return pd.DataFrame(
        {
            "risk": np.where(given, prediction.risk, np.nan),
            "flagged": np.where(given, flagged, ""),
            "note": joined(*notes),
        },
        index=values.index,
    )


def criterion(step: Excluded) -> str:
    """An exclusion, by its variable's clinical name where it has one."""
    if not (step.variable and step.variable.measure):
        return str(step.exclusion)
    named = replace(step.exclusion, column=MEASURES[step.variable.measure].label)
    return f"{named} {step.variable.unit}".strip().removesuffix(" is yes")


def not_for_her(step: Excluded) -> str:
    return f"women like her were left out of this model ({criterion(step)})."


def outside_range(cohort: Cohort, values: pd.DataFrame) -> pd.DataFrame:
    """Which values lie beyond any that the model learned from."""
    names = [variable.name for variable in cohort.variables if variable.kind != "category"]
    seen, hers = cohort.values[names].to_numpy(float)[cohort.labelled], values[names].to_numpy(float)
    return pd.DataFrame((hers < np.fmin.reduce(seen)) | (hers > np.fmax.reduce(seen)), columns=names)


def _most_gaps(cohort: Cohort) -> float:
    """Half her values may be missing, or more where validation covered such women, but never all."""
    shares = cohort.values.isna().to_numpy().mean(axis=1)
    return min(max(0.5, float(np.quantile(shares, 0.99))), 1 - 0.5 / len(cohort.variables))
