"""Whether a new file is a corrected one, which keeps her choices, or the start of other work."""

from contextlib import suppress
from dataclasses import dataclass, replace

from gravida.errors import InputError
from gravida.progress import Progress
from gravida.reading.choices import ReadingChoices
from gravida.reading.notation import folded
from gravida.reading.table import Table, read_table
from gravida.spec.run import Run
from gravida.spec.spec import Source

LEAST_SHARED = 0.5


@dataclass(frozen=True, eq=False)
class Arrival:
    source: Source
    table: Table
    is_correction: bool


def read_arrival(source: Source, content: bytes, before: Run | None, progress: Progress) -> Arrival:
    """`source` has no choices, unless the file could not be read without some."""
    earlier = before.spec.source.choices if before and before.spec.source else None
    if before and earlier and source.choices == ReadingChoices() != earlier:
        with suppress(InputError):
            if _resembles(table := read_table(content, source.name, earlier.lenient(), progress), before):
                return Arrival(replace(source, choices=earlier.lenient()), table, True)
    table = read_table(content, source.name, source.choices, progress)
    if not (before and earlier and _resembles(table, before)):
        return Arrival(source, table, False)
    # It is laid out in another way, so only what was said of its columns carries over.
    choices = source.choices.over(earlier)
    return Arrival(replace(source, choices=choices), table.read_with(choices), True)


def _resembles(table: Table, before: Run) -> bool:
    earlier, columns = before.attempt("table"), before.spec.columns
    named = [name for name in (columns.outcome, *columns.predictors) if name]
    expected = {*map(folded, named if earlier is None else earlier.cells)}
    return len(expected & {*map(folded, table.columns)}) > LEAST_SHARED * len(expected)
