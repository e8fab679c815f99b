"""Another file's women, with the variables, exclusions and outcome of a model's own cohort."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from gravida.arrays import Flags
from gravida.clinical.predictors import left_out, read_women
from gravida.clinical.visits import Visits, read_visits
from gravida.cohorts.building import make_cohort, outcome_values
from gravida.cohorts.cohort import Cohort, Excluded
from gravida.cohorts.mothers.overlap import with_same_number, with_same_values
from gravida.errors import InputError
from gravida.matching.columns import Matching, match_columns, require_answers
from gravida.models.splits import LEAST_EVENTS_A_SIDE, require_events
from gravida.reading.notation import YES_NO_OR_DIGIT, find_name, folded
from gravida.reading.questions import Answer, OpenQuestion, Question
from gravida.reading.table import Table
from gravida.wording import in_rows, listed, quoted


@dataclass(frozen=True, eq=False)
class SecondCohort:
    cohort: Cohort
    unreadable: Flags
    """Its women who have a value that cannot be used."""
    unapplied: tuple[Excluded, ...]
    renamed: Mapping[str, str]


def second_cohort(
    first: Cohort,
    table: Table,
    outcome: str | None = None,
    event: str | None = None,
    first_table: Table | None = None,
) -> SecondCohort:
    """A cohort holds no identifiers, so they are compared only if `first_table` is at hand."""
    matching = match_columns(table, first, outcome or first.outcome_name)
    require_answers(matching.model_questions)
    visits = read_visits(matching)
    women = read_women(matching, visits, first.variables)
    second, unapplied = _eligible(matching, visits, first, event)
    eligible = women.values.index.isin(second.values.index)
    second = replace(second, variables=first.variables, values=women.values[eligible])
    require_events(second, LEAST_EVENTS_A_SIDE, "in the second cohort", "Use a larger one.")
    if first_table is not None:
        _require_new_women(with_same_number(first, first_table, second, table), "the record numbers")
    _require_new_women(with_same_values(first.values, second.values), "some or all of the very values")
    columns = {variable.name: match.column for variable, match in matching.own.items()}
    renamed = {ours: theirs for ours, theirs in columns.items() if theirs and not find_name(theirs, [ours])}
    return SecondCohort(second, women.unreadable.noted[eligible], unapplied, renamed)


def _eligible(
    matching: Matching, visits: Visits, first: Cohort, event: str | None
) -> tuple[Cohort, tuple[Excluded, ...]]:
    """The second cohort's women and outcomes, and the exclusions that could not be applied."""
    table, stays, counted, unapplied = matching.table, np.ones(len(matching.table), bool), [], []
    for step in first.excluded:
        out, unknown = left_out(matching, visits, step)
        # "Hospital is not North" tells where the first cohort was recruited.
        if unknown.all() or (step.variable and step.variable.kind == "category" and (out | unknown).all()):
            unapplied.append(step)
        else:
            counted.append(
                replace(step, women=int((stays & out).sum()), unknown=int((stays & unknown).sum()))
            )
            stays &= ~out
    if not stays.any():
        raise InputError("The first cohort's exclusions leave no women in the second. Check its columns.")
    # One by a gap needs a column of the same name. One by a date tells only when the first was recruited.
    gaps = (step for step in unapplied if step.exclusion.comparison == "is missing")
    by_name = [step for step in gaps if find_name(step.exclusion.column, table.columns)]
    [outcome] = (match.source.variable.name for match in matching.own.values() if match.role == "outcome")
    table = table if stays.all() else table.take(stays)
    event = event or table.choices.column(outcome).event or _same_event(first, table, outcome)
    second = make_cohort(table, outcome, None, event, exclusions=[step.exclusion for step in by_name])
    return (
        replace(second, excluded=(*counted, *second.excluded)),
        tuple(step for step in unapplied if step not in by_name),
    )


def _same_event(first: Cohort, table: Table, outcome: str) -> str | None:
    """The first's event, where both spell the outcome alike. The 1 of 0/1 is not the 1 of 1/2."""
    levels, word = outcome_values(table, outcome), folded(first.event)
    spelled_alike = word in map(folded, levels)
    if table.variable(outcome).kind != "binary":
        return first.event if spelled_alike and word not in YES_NO_OR_DIGIT else None
    if spelled_alike or YES_NO_OR_DIGIT.get(word) == 1:
        return first.event
    if word not in YES_NO_OR_DIGIT and not word.isdecimal():
        return None
    # A 0 that marked the affected may stand for this file's yes, or for its no.
    message = (
        f"In the first cohort, {quoted(first.event)} marked an affected woman. "
        f"Say which of {listed([*map(quoted, levels)])} does in {quoted(outcome)}."
    )
    answers = tuple(Answer(f"{level} is affected", "event", level, outcome) for level in reversed(levels))
    raise OpenQuestion(Question("event", outcome, message, (), answers))


def _require_new_women(rows: list[int], same: str) -> None:
    if rows:
        raise InputError(
            f"{len(rows):,} women of the second cohort have {same} of women whom the model "
            f"learned from ({in_rows(rows)}). Some may match by chance, "
            "but not so many, and the test would flatter it. Use a file without the first cohort's women."
        )
