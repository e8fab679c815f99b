"""One variable that is needed, and the column that holds it."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa

from gravida.matching.values import read_as, scale_for
from gravida.reading.choices import ColumnChoices
from gravida.reading.columns.column import Column
from gravida.reading.columns.derived import pressure_halves
from gravida.reading.formats.grid import TEXT
from gravida.reading.headers import read_header
from gravida.reading.questions import Question
from gravida.reading.table import Table
from gravida.variables.known import MEASURES
from gravida.variables.variable import Variable

Role = Literal["known", "further", "predictor", "exclusion", "outcome"]


@dataclass(frozen=True, eq=False)
class Match:
    table: Table
    variable: Variable
    role: Role
    """A known variable, a further reading of one, or a part of a fitted model."""
    column: str | None = None
    learned: pd.Series | None = None
    """The values that the model was fitted on."""
    follows_from: tuple[str, ...] = ()
    """Where it has no column: the keys of the known variables from which it is worked out."""
    question: Question | None = None
    """One without whose answer the column cannot be read."""

    @property
    def is_readable(self) -> bool:
        return self.column is not None and self.question is None

    @property
    def source(self) -> Column:
        assert self.column is not None
        return self.table.columns[self.column]

    @property
    def source_name(self) -> str:
        return self.source.variable.name

    @property
    def choices(self) -> ColumnChoices:
        return self.table.choices.column(self.source_name)

    @property
    def header(self) -> str:
        return header_of(self.table, self.source_name)

    @cached_property
    def cells(self) -> pa.Array:
        """As they were typed: for either half of 120/80, the whole."""
        as_found = self.table.untyped.layout
        if self.header not in as_found.cells:
            return self.table.columns[self.source_name].cells
        if len(as_found.rows) == len(self.table):
            return as_found.cells[self.header]
        cells = pa.array(self.table.cells[self.header], TEXT)
        return cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells

    @property
    def stated_unit(self) -> str:
        """Also of a column that was not read as numbers, since most of its cells hold words."""
        name, written, wanted = self.source_name, self.source.variable.unit, self.variable.unit
        declared = self.choices.unit or self.table.untyped.layout.units.get(name) or read_header(name).unit
        # A cell in a unit of some other thing is that woman's slip, and not the column's unit.
        scale = scale_for(self.variable, name, written) if wanted and written not in ("", wanted) else None
        is_slip = wanted and written != wanted and not (scale and wanted in scale.units)
        return declared if is_slip else written or declared

    @cached_property
    def unit(self) -> str:
        """That of its bare numbers."""
        return self.stated_unit or self.variable.unit or self.choices.model_unit or ""

    @cached_property
    def read(self) -> Column:
        """Typed as the variable is, and in its unit."""
        return read_as(self.variable, self.table, self.source, self.unit)

    @cached_property
    def levels(self) -> pd.DataFrame:
        """For each text of the column, the commonest first: its `women`, and its `level`, or ""."""
        read, encoded = self.read, self.source.cells.dictionary_encode()
        _, first, women = np.unique(encoded.indices.to_numpy(), return_index=True, return_counts=True)
        values = pd.Series(read.values[first])
        named = values.map({0: "no", 1: "yes"}) if self.variable.kind == "binary" else values.astype(object)
        unread = np.isin(first, list(read.faults))
        texts = pd.DataFrame({"women": women, "level": named.where(~unread, "")})
        texts = texts.set_axis([text.strip() for text in encoded.dictionary.to_pylist()]).dropna()
        texts = texts.groupby(level=0).agg({"women": "sum", "level": "first"})
        return texts.sort_values("women", ascending=False, kind="stable")


@cache
def field(key: str) -> Variable:
    """A known variable, as the guidelines take it."""
    measure = MEASURES[key]
    variable = measure.variable(f"{measure.label} ({measure.unit})" if measure.unit else measure.label)
    return replace(variable, levels=(*variable.levels, *measure.more_levels))


def header_of(table: Table, name: str) -> str:
    """In the file, where a pressure's two halves are one column."""
    if name in table.cells:
        return name
    return next((header for header in table.cells if name in pressure_halves(header)), name)
