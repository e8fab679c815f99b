"""Reading again only the boxes of a form that have changed."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

import pyarrow as pa

from gravida.arrays import Ints
from gravida.reading.choices import ColumnChoices
from gravida.reading.columns.column import Column, read_column
from gravida.reading.columns.numbers import Conventions


@dataclass(eq=False)
class CellMemory:
    """One visitor's. It holds her values, so it keeps only the cells of its last use."""

    _last: dict[str, Column] = field(default_factory=dict)
    _now: dict[str, Column] = field(default_factory=dict)

    @contextmanager
    def in_use(self) -> Iterator[None]:
        token = _IN_USE.set(self)
        try:
            yield
        finally:
            _IN_USE.reset(token)
            self._last, self._now = self._now, {}


_IN_USE: ContextVar[CellMemory | None] = ContextVar("cell_memory", default=None)


def read_or_recall(
    name: str, cells: pa.Array, rows: Ints, choices: ColumnChoices, conventions: Conventions
) -> Column:
    if (memory := _IN_USE.get()) is None or len(cells) != 1:
        return read_column(name, cells, rows, choices, conventions)
    key = repr((name, cells[0].as_py(), int(rows[0]), choices, conventions))
    known = memory._now.get(key) or memory._last.get(key)
    memory._now[key] = column = known or read_column(name, cells, rows, choices, conventions)
    return column
