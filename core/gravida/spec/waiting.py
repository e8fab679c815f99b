"""The choices that do not fit the file in hand. They stay in the spec, for a file that fits."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from gravida.cohorts.columns import ALL_DIFFERENT
from gravida.reading.notation import find_name, folded
from gravida.reading.table import Table
from gravida.spec.spec import Spec
from gravida.wording import quoted


@dataclass(frozen=True)
class Waiting:
    role: str
    """What the column was chosen as."""
    column: str

    def __str__(self) -> str:
        return f"{quoted(self.column)}, {self.role}"


def applied_to(spec: Spec, table: Table) -> tuple[Spec, tuple[Waiting, ...]]:
    """The spec without the columns that the table lacks, and those columns."""
    waiting: list[Waiting] = []

    def has(name: str | None, role: str) -> bool:
        if lacking := name and not find_name(name, table.columns):
            waiting.append(Waiting(role, name or ""))
        return not lacking

    def present(names: Iterable[str], role: str) -> tuple[str, ...]:
        return tuple(name for name in names if has(name, role))

    chosen, compared = spec.columns, spec.comparators
    no_mothers = folded(chosen.mother or "") == ALL_DIFFERENT
    columns = replace(
        chosen,
        outcome=chosen.outcome if has(chosen.outcome, "the outcome") else None,
        predictors=present(chosen.predictors, "a predictor"),
        exclusions=tuple(e for e in chosen.exclusions if has(e.column, "by which women were excluded")),
        date=chosen.date if has(chosen.date, "the date") else None,
        centre=chosen.centre if has(chosen.centre, "the centre") else None,
        mother=chosen.mother if no_mothers or has(chosen.mother, "the mother's identifier") else None,
    )
    own = tuple(column for column in compared.own if has(column.name, "a comparator"))
    applied = replace(
        spec,
        columns=columns,
        comparators=replace(compared, own=own),
        subgroups=present(spec.subgroups, "a subgroup"),
        baseline=present(spec.baseline, "in the baseline table"),
    )
    return applied, tuple(waiting)
