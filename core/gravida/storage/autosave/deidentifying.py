"""Which columns a piece of work needs the values of, and its choices without any identifier's value."""

from dataclasses import replace

from gravida.cohorts.columns import Exclusion
from gravida.reading.choices import ReadingChoices
from gravida.reading.notation import find_name
from gravida.reading.table import Table
from gravida.spec.history import History
from gravida.spec.run import without_identifiers
from gravida.spec.spec import Spec
from gravida.storage.autosave.kept_table import to_withhold

BY_VALUE = ("is", "is not")


def mothers(history: History) -> set[str]:
    return {spec.columns.mother for spec in history.specs if spec.columns.mother}


def withheld_from(table: Table, history: History) -> dict[str, bool]:
    """A count of bacteria looks like a hospital number, until she uses it as a measurement."""
    measured: set[str | None] = set()
    for spec in filter(None, (history.spec, history.fitted)):
        columns, choices = spec.columns, spec.source.choices if spec.source else ReadingChoices()
        measured |= {columns.outcome, columns.date, columns.centre, *columns.predictors, *spec.subgroups}
        measured |= {*spec.baseline, *(column.name for column in spec.comparators.own)}
        measured |= {e.column for e in columns.exclusions if e.comparison in ("above", "below")}
        measured |= {item for items in choices.sums.values() for item in items}
        measured |= {c.column for d in choices.definitions.values() for c in d.conditions if c.value}
    return to_withhold(table, mothers(history), [name for name in measured if name])


def discreet(history: History, table: Table | None) -> History:
    """A column that is now known to be an identifier may have been quoted in an earlier choice."""
    if table is None:
        return history
    by_value = any(e.comparison in BY_VALUE for spec in history.specs for e in spec.columns.exclusions)
    withheld = withheld_from(table, history) if by_value else {}

    def exclusion(number: int, given: Exclusion) -> Exclusion:
        # It stays, and is refused until she gives the value again, so no woman comes back in unseen.
        names_her = given.comparison in BY_VALUE and find_name(given.column, withheld)
        return Exclusion(given.column, given.comparison, f"withheld value {number}") if names_her else given

    def scrubbed(spec: Spec) -> Spec:
        exclusions = tuple(exclusion(*numbered) for numbered in enumerate(spec.columns.exclusions, 1))
        source, second = without_identifiers(spec.source, table), without_identifiers(spec.second, table)
        return replace(spec, source=source, second=second).with_columns(exclusions=exclusions)

    return History(
        tuple(map(scrubbed, history.specs)), history.position, history.fitted and scrubbed(history.fitted)
    )
