"""The one reader: a file as a hospital keeps it, typed, with an account of every change and every doubt."""

import difflib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import pandas as pd
import pyarrow as pa

from gravida.cohorts.choices import ColumnChoices, ReadingChoices
from gravida.cohorts.questions import Change, OpenQuestion, Question, listed, quoted
from gravida.cohorts.reading.clinical import check_pressures, derive_bmi, split_pressures
from gravida.cohorts.reading.columns import Column, read_column, text_column
from gravida.cohorts.reading.headers import looks_like_identifier
from gravida.cohorts.reading.layout import find_table
from gravida.cohorts.reading.notation import amount_of, find_name, folded
from gravida.cohorts.reading.numbers import Conventions
from gravida.cohorts.reading.sources import read_grid
from gravida.cohorts.variables import Variable
from gravida.errors import InputError


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    variables: tuple[Variable, ...]
    """The file's columns, and those made from them: the halves of 120/80, and BMI."""
    values: pd.DataFrame = field(repr=False)
    """Indexed by the row's number as a spreadsheet shows it. A cell that cannot be read yet is a gap."""
    cells: pd.DataFrame = field(repr=False)
    """The file's own columns, exactly as typed."""
    choices: ReadingChoices
    changes: tuple[Change, ...]
    questions: tuple[Question, ...]
    suggestions: tuple[Question, ...]
    """Columns that may be known measures. A suggestion blocks nothing, and does nothing until confirmed."""
    identifiers: tuple[str, ...]
    sheets: tuple[str, ...]
    columns: Mapping[str, Column] = field(repr=False)
    conventions: Conventions = field(repr=False)

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def simulated(self) -> bool:
        name = find_name("simulated", self.columns)
        return bool(name and self.variable(name).kind == "binary" and (self.values[name] == 1).all())

    def variable(self, name: str) -> Variable:
        if found := find_name(name, self.columns):
            return self.columns[found].variable
        names = {folded(other): other for other in self.columns}
        close = [quoted(names[key]) for key in difflib.get_close_matches(folded(name), names)]
        hint = (
            f"Did you mean {listed(close)}?" if close else f"It has {listed([*map(quoted, self.columns)])}."
        )
        raise InputError(f"The file has no column {quoted(name)}. {hint}")

    def settled(self, name: str) -> Variable:
        """A column that is about to be used. Raises the first question that stands in its way."""
        variable = self.variable(name)
        for question in (
            *(q for q in self.questions if not q.column),
            *self.columns[variable.name].questions,
        ):
            raise OpenQuestion(question)
        return variable


def read_table(
    source: str | Path | bytes | pd.DataFrame,
    name: str = "",
    choices: ReadingChoices = ReadingChoices(),  # noqa: B008 (it is frozen)
) -> Table:
    """Reads CSV or TSV (also gzipped or zipped), xlsx, xls, ods, SPSS, Stata, Parquet or a data frame."""
    grid = read_grid(source, choices.sheet)
    layout = find_table(grid, choices)
    conventions = _conventions(layout.cells, grid.delimiter, choices)
    columns: dict[str, Column] = {}
    identifiers = []
    for header, cells in layout.cells.items():
        chosen = choices.column(header)
        if chosen.identifier or (chosen.identifier is None and looks_like_identifier(header, cells)):
            identifiers.append(header)
            columns[header] = text_column(header, cells)
            # The choices are saved, so they may hold nothing from such a column.
            if chosen != ColumnChoices():
                choices = choices.with_column(header, **vars(ColumnChoices(identifier=chosen.identifier)))
        elif (
            not chosen.kind
            and (halves := split_pressures(header, cells))
            and not halves.keys() & layout.cells
        ):
            split = Change(header, "Split into systolic and diastolic pressure", len(cells))
            columns[header] = replace(text_column(header, cells), changes=(split,))
            for half, part in halves.items():
                columns[half] = read_column(
                    half, part, layout.rows, choices.column(half), conventions, "mmHg"
                )
        else:
            unit = layout.units.get(header, "")
            columns[header] = read_column(header, cells, layout.rows, chosen, conventions, unit)
    columns = check_pressures(columns, layout.rows, choices)
    questions = (*layout.questions, *(q for column in columns.values() for q in column.questions))
    columns |= derive_bmi(columns)
    index = pd.Index(layout.rows, name="row")
    return Table(
        name=name or (Path(source).name if isinstance(source, str | Path) else "Table"),
        variables=tuple(column.variable for column in columns.values()),
        values=pd.DataFrame({key: column.values for key, column in columns.items()}, index, copy=False),
        cells=pd.DataFrame(
            {key: pd.array(cells, "str") for key, cells in layout.cells.items()}, index, copy=False
        ),
        choices=choices,
        changes=(*layout.changes, *(change for column in columns.values() for change in column.changes)),
        questions=questions,
        suggestions=tuple(column.suggestion for column in columns.values() if column.suggestion),
        identifiers=tuple(identifiers),
        sheets=grid.sheets,
        columns=columns,
        conventions=conventions,
    )


def _conventions(cells: Mapping[str, pa.Array], delimiter: str, choices: ReadingChoices) -> Conventions:
    head = {
        cell for column in cells.values() for cell in column[:100].to_pylist() if "," in cell or "." in cell
    }
    proven = frozenset(amount.mark for cell in head if (amount := amount_of(folded(cell))) and amount.mark)
    usual = proven == {"."} or (delimiter != ";" and not proven)
    point = choices.decimal == "." if choices.decimal else usual
    return Conventions(choices.decimal, proven, point or not delimiter, choices.day_first)
