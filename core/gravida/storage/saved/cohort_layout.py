"""Where each part of a cohort goes in an archive, and the way back."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd

from gravida.cohorts.cohort import Cohort, Excluded
from gravida.cohorts.columns import Columns
from gravida.cohorts.exclusions import stated_as_read
from gravida.reading.choices import ReadingChoices
from gravida.spec.serialising import from_json
from gravida.storage.saved.archive import Archive
from gravida.validation.comparators import Scores
from gravida.validation.second_cohort import SecondCohort
from gravida.variables.variable import Variable


def store_cohort(cohort: Cohort) -> Archive:
    """Without row numbers or dates, either of which could lead back to a woman."""
    columns = [
        cohort.values[v.name].cat.codes if v.kind == "category" else cohort.values[v.name]
        for v in cohort.variables
    ]
    arrays = {"values": np.array(columns, dtype=float), "outcome": cohort.outcome}
    if cohort.mothers is not None:
        arrays["mothers"] = cohort.mothers
    if cohort.centres is not None:
        arrays["centres"] = cohort.centres.codes
    described = {
        "name": cohort.name,
        "outcome": cohort.outcome_name,
        "outcome_label": cohort.outcome_label,
        "event": cohort.event,
        "simulated": cohort.simulated,
        "women": len(cohort),
        "mothers_sign": cohort.mothers_sign,
        "events": cohort.events,
        "centres": None if cohort.centres is None else cohort.centres.categories.tolist(),
        "named": {role: getattr(cohort.named, role) for role in ("date", "mother", "centre")},
        "variables": [asdict(variable) for variable in cohort.variables],
        "excluded": [asdict(step) for step in cohort.excluded],
    }
    return Archive({"cohort": described, "reading": cohort.choices.for_another_file().to_json()}, arrays)


def restore_cohort(archive: Archive) -> Cohort:
    described = archive.manifest["cohort"]
    variables = from_json(tuple[Variable, ...], described["variables"])
    columns = {
        v.name: pd.Categorical.from_codes(column.astype(int), v.levels) if v.kind == "category" else column
        for v, column in zip(variables, archive.arrays["values"], strict=True)
    }
    choices = ReadingChoices.from_json(archive.manifest["reading"])
    centres = described.get("centres")
    return Cohort(
        name=described["name"],
        variables=variables,
        values=pd.DataFrame(columns, index=pd.RangeIndex(1, described["women"] + 1)),
        outcome_name=described["outcome"],
        outcome_label=described.get("outcome_label", ""),
        event=described["event"],
        outcome=archive.arrays["outcome"],
        mothers=archive.arrays.get("mothers"),
        mothers_sign=described.get("mothers_sign", ""),
        centres=pd.Categorical.from_codes(archive.arrays["centres"], centres) if centres else None,
        named=Columns(**described.get("named", {})),
        simulated=described["simulated"],
        excluded=tuple(_excluded(step, choices) for step in described.get("excluded", ())),
        numbered_by="saved woman",
        choices=choices,
    )


def _excluded(saved: dict[str, Any], choices: ReadingChoices) -> Excluded:
    step: Excluded = from_json(Excluded, saved)
    if "as_read" in saved["exclusion"] or step.variable is None:
        return step
    return replace(
        step, exclusion=stated_as_read(step.exclusion, step.variable, choices.column(step.variable.name))
    )


def store_second(second: SecondCohort) -> Archive:
    cohort = store_cohort(second.cohort)
    described = {"unapplied": [asdict(step) for step in second.unapplied], "renamed": dict(second.renamed)}
    return Archive({**cohort.manifest, **described}, {**cohort.arrays, "unreadable": second.unreadable})


def restore_second(archive: Archive) -> SecondCohort:
    cohort = restore_cohort(archive)
    unapplied = tuple(_excluded(step, cohort.choices) for step in archive.manifest["unapplied"])
    return SecondCohort(cohort, archive.arrays["unreadable"], unapplied, archive.manifest["renamed"])


def store_scores(scores: tuple[Scores, ...]) -> Archive:
    described = [{name: part for name, part in vars(s).items() if name != "values"} for s in scores]
    return Archive({"comparators": described}, {"values": np.array([s.values for s in scores])})


def restore_scores(archive: Archive) -> tuple[Scores, ...]:
    return tuple(
        Scores(
            **{**described, "factors": described["factors"] and tuple(described["factors"])}, values=values
        )
        for described, values in zip(archive.manifest["comparators"], archive.arrays["values"], strict=True)
    )
