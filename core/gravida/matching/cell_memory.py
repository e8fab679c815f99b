"""Reading again only the boxes of a form that have changed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

import pyarrow as pa

from gravida.reading.columns.column import Column

# By a cell's text: each way in which it was read, with the result.
Readings = dict[str, list[tuple[object, Column]]]


@dataclass(eq=False)
class CellMemory:
    """One visitor's. It holds her values, so it keeps only the cells of its last use."""

    _last: Readings = field(default_factory=dict)
    _now: Readings = field(default_factory=dict)

    @contextmanager
    def in_use(self) -> Iterator[None]:
        token = _IN_USE.set(self)
        try:
            yield
        finally:
            _IN_USE.reset(token)
            self._last, self._now = self._now, {}


_IN_USE: ContextVar[CellMemory | None] = ContextVar("cell_memory", default=None)


def read_or_recall(cells: pa.Array, way: object, read: Callable[[], Column]) -> Column:
    """`way` is all else on which `read` depends."""
    if (memory := _IN_USE.get()) is None or len(cells) != 1:
        return read()
    now = memory._now.setdefault(text := cells[0].as_py(), [])
    earlier = (column for known, column in (*now, *memory._last.get(text, ())) if known == way)
    now.append((way, column := next(earlier, None) or read()))
    return column
